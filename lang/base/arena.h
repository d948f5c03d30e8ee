// The compiler's memory: freed all at once, and the process ends if it runs out.
#ifndef VFR_LANG_BASE_ARENA_H
#define VFR_LANG_BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>

typedef struct {
    struct ArenaBlock *newest, *large;
    size_t left;          // words of the newest block
    size_t size, largest; // bytes of all its blocks, and of one
} Arena;

// Returns zeroed memory, aligned for a double or a pointer.
void *arena_allocate(Arena *arena, size_t size);
void arena_free(Arena *arena);
void arena_release(Arena *arena, void *memory, size_t size); // frees it at once if it is large

// How large it would be if its largest list doubled once more.
static inline size_t arena_demand(const Arena *arena) {
    return arena->size + 2 * arena->largest;
}

// The copy is followed by a zero byte, so it serves for text too.
void *arena_copy(Arena *arena, const void *bytes, size_t size);

// To MinGW's GCC, plain `printf` means an old one with no %zu.
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#elif defined(__GNUC__) || defined(__clang__)
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index)
#endif

char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_format_list(Arena *arena, const char *format, va_list arguments);

#define NEW(arena, Type) ((Type *)arena_allocate(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (count)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define LIST(Type) \
    struct { \
        Type *items; \
        size_t count, capacity; \
    }

// `item` must not itself change the list.
#define APPEND(arena, list, item) \
    ((list).count == (list).capacity \
         ? arena_grow(arena, (void *)&(list).items, &(list).capacity, sizeof *(list).items) \
         : (void)0, \
     (list).items[(list).count++] = (item))

void arena_grow(Arena *arena, void *items, size_t *capacity, size_t item_size);

#endif
