#include "lang/base/table.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct TableSlot {
    uint64_t hash;
    TableEntry *entry;
};

static struct TableSlot *probe(const Table *table, uint64_t hash, const void *key, size_t size) {
    for (size_t i = hash;; i++) {
        struct TableSlot *slot = &table->slots[i & (table->capacity - 1)];
        if (!slot->entry) return slot;
        if (slot->hash == hash && key && slot->entry->size == size && !memcmp(slot->entry->key, key, size))
            return slot;
    }
}

TableEntry *table_find(const Table *table, const void *key, size_t size) {
    return table->count ? probe(table, XXH3_64bits(key, size), key, size)->entry : NULL;
}

static void grow(Table *table, Arena *arena) {
    Table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 16;
    table->slots = NEW_ARRAY(arena, struct TableSlot, table->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].entry) *probe(table, old.slots[i].hash, NULL, 0) = old.slots[i];
    arena_release(arena, old.slots, old.capacity * sizeof *old.slots);
}

TableEntry *table_enter(Table *table, Arena *arena, const void *key, size_t size) {
    if (3 * table->count >= 2 * table->capacity) grow(table, arena);
    uint64_t hash = XXH3_64bits(key, size);
    struct TableSlot *slot = probe(table, hash, key, size);
    if (slot->entry) return slot->entry;
    *slot = (struct TableSlot){hash, arena_allocate(arena, sizeof(TableEntry) + size + 1)};
    slot->entry->size = size;
    memcpy(slot->entry->key, key, size);
    table->count++;
    return slot->entry;
}
