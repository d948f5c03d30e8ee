// A hash table from byte strings to numbers or pointers. It cannot be iterated, so nothing that the
// compiler writes can depend on an address.
#ifndef VFR_LANG_BASE_TABLE_H
#define VFR_LANG_BASE_TABLE_H

#include "lang/base/arena.h"

#include <stdint.h>

typedef struct TableEntry {
    union {
        void *pointer;
        size_t number;
    };
    size_t size;
    char key[]; // followed by a zero byte
} TableEntry;

typedef struct {
    struct TableSlot *slots;
    size_t count, capacity;
} Table;

// NULL if the key is absent.
TableEntry *table_find(const Table *table, const void *key, size_t size);

// Adds the key, with a value of zero, if it is absent. An entry never moves.
TableEntry *table_enter(Table *table, Arena *arena, const void *key, size_t size);

#endif
