#include "lang/base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 256 << 10 };

struct ArenaBlock {
    struct ArenaBlock *older;
    double words[];
};

static double *add_block(Arena *arena, struct ArenaBlock **list, size_t bytes) {
    struct ArenaBlock *block = calloc(1, sizeof *block + bytes);
    if (!block) {
        fputs("error: out of memory\n", stderr);
        exit(1);
    }
    block->older = *list;
    *list = block;
    arena->size += bytes;
    if (bytes > arena->largest) arena->largest = bytes;
    return block->words;
}

// What is large gets a block of its own. The others are handed out from their ends downward.
void *arena_allocate(Arena *arena, size_t size) {
    size_t words = size / sizeof(double) + (size % sizeof(double) || !size);
    if (size > BLOCK_BYTES) return add_block(arena, &arena->large, size);
    if (words > arena->left) {
        add_block(arena, &arena->newest, BLOCK_BYTES);
        arena->left = BLOCK_BYTES / sizeof(double);
    }
    arena->left -= words;
    return arena->newest->words + arena->left;
}

void arena_release(Arena *arena, void *memory, size_t size) {
    if (size <= BLOCK_BYTES) return;
    struct ArenaBlock **link = &arena->large;
    while ((*link)->words != memory) link = &(*link)->older;
    struct ArenaBlock *block = *link;
    *link = block->older;
    arena->size -= size;
    free(block);
}

static void free_blocks(struct ArenaBlock *block) {
    for (struct ArenaBlock *older; block; block = older) {
        older = block->older;
        free(block);
    }
}

void arena_free(Arena *arena) {
    free_blocks(arena->newest);
    free_blocks(arena->large);
    *arena = (Arena){0};
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_allocate(arena, size + 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_format_list(Arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_allocate(arena, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_grow(Arena *arena, void *items, size_t *capacity, size_t item_size) {
    void *old, *grown = arena_allocate(arena, (*capacity ? 2 * *capacity : 4) * item_size);
    memcpy((void *)&old, items, sizeof old);
    if (*capacity) memcpy(grown, old, *capacity * item_size);
    memcpy(items, (const void *)&grown, sizeof grown);
    *capacity = *capacity ? 2 * *capacity : 4;
}
