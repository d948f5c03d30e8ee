// The machine's memory, and checked ways into it.
#include "runtime/layout/machine.h"

enum { MAX_LIST_BYTES = 512 << 20, FIRST_WORDS = 1024 };

bool vfr_machine_grow(Machine *machine, Words *words, size_t more) {
    const Words *other = words == &machine->heap ? &machine->stack : &machine->heap;
    if (words->count + more + other->count > MAX_LIST_BYTES / sizeof(Word))
        return MACHINE_FAIL(machine, VFR_ERROR_LIMIT, "laying out the recipe needs more than %d MB of lists",
                            MAX_LIST_BYTES >> 20);
    if (!VFR_RESERVE(machine->allocator, *words, VFR_MAX(words->count + more, FIRST_WORDS)))
        return VFR_FAIL_MEMORY(machine->error);
    // What is allocated past the limit goes unused, so that reaching it leads here again.
    words->capacity = VFR_MIN(words->capacity, MAX_LIST_BYTES / sizeof(Word) - other->count);
    return true;
}

bool vfr_machine_list(Machine *machine, const Word *words, size_t size, size_t count, Word *list) {
    Words *heap = &machine->heap;
    if (!make_room(machine, heap, size)) return false;
    memcpy(heap->items + heap->count, words, size * sizeof *words);
    *list = reference(heap->count, count);
    heap->count += size;
    machine->fuel -= (int64_t)size;
    return true;
}

bool vfr_machine_gather(Machine *machine, size_t start, size_t count, Word *list) {
    size_t size = machine->stack.count - start;
    machine->stack.count = start;
    return vfr_machine_list(machine, machine->stack.items + start, size, count, list);
}

const Word *vfr_machine_words(Machine *machine, Word reference, uint64_t count) {
    if (place_of(reference) + count > machine->heap.count) return (void)MACHINE_MALFORMED(machine), NULL;
    return machine->heap.items + place_of(reference);
}

const char *vfr_machine_text(Machine *machine, Word text) {
    if (!(text.number >= 0 && text.number < machine->module->text_count))
        return (void)MACHINE_MALFORMED(machine), NULL;
    return machine->module->texts[(uint32_t)text.number];
}

// Of the outermost `count` scopes.
static const char *path_of(Machine *machine, size_t count) {
    Scope *scopes = machine->scopes.items;
    for (; count && !scopes[count - 1].name; machine->fuel--) count--;
    if (!count) return machine->outer_name;
    Scope *scope = &scopes[count - 1];
    const char *outer = scope->path ? NULL : path_of(machine, count - 1);
    if (!outer) return scope->path;
    size_t used = strlen(outer), length = strlen(scope->name);
    char *path = vfr_arena_allocate(&machine->layout->names, used + length + 2, 1);
    if (!path) return (void)VFR_FAIL_MEMORY(machine->error), NULL;
    spend(machine, 2 + (used + length) / 4);
    memcpy(path, outer, used + 1);
    if (used) path[used++] = '.';
    memcpy(path + used, scope->name, length + 1);
    return scope->path = path;
}

const char *vfr_machine_name(Machine *machine) {
    return path_of(machine, machine->scopes.count);
}
