// How features tell each other things. What is posted to an address in one phase can be collected in any
// later one, in an order that does not depend on the order of the declarations.
#include "runtime/base/hash.h"
#include "runtime/layout/machine.h"

#include <stdlib.h>

static uint64_t address_of(const Value *channel, const Value *point) {
    uint64_t address = XXH3_64bits(channel->text, strlen(channel->text));
    for (int k = 0; k < 3; k++)
        address = vfr_hash_mix(address, (VfrScalar){.as_WIDE = point->numbers[k] + 0.0}.as_WORD);
    return address;
}

bool vfr_machine_post(Machine *machine, const Value *operands) {
    Letter letter = {address_of(&operands[0], &operands[1]), machine->key, machine->letters.count,
                     operands[2]};
    machine->fuel -= (int64_t)(sizeof letter + strlen(operands[0].text)) / 4;
    return VFR_PUSH(machine->allocator, machine->letters, letter) || VFR_FAIL_MEMORY(machine->error);
}

static int compare_letters(const void *left, const void *right) {
    const Letter *a = left, *b = right;
    if (a->address != b->address) return a->address < b->address ? -1 : 1;
    if (a->sender != b->sender) return a->sender < b->sender ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

void vfr_machine_deliver(Machine *machine) {
    if (machine->delivered == machine->letters.count) return;
    machine->delivered = machine->letters.count;
    qsort(machine->letters.items, machine->delivered, sizeof(Letter), compare_letters);
}

bool vfr_machine_collect(Machine *machine, const VfrLayoutNode *node, const Value *operands, Value *result) {
    const Letter *letters = machine->letters.items;
    uint64_t address = address_of(&operands[0], &operands[1]);
    size_t first = 0, end = machine->delivered;
    machine->fuel -= (int64_t)strlen(operands[0].text) / 4;
    while (first < end) {
        size_t middle = (first + end) / 2;
        if (letters[middle].address < address)
            first = middle + 1;
        else
            end = middle;
    }
    while (end < machine->delivered && letters[end].address == address) end++;
    Value *items = vfr_machine_list(machine, node, NULL, end - first, result);
    for (size_t i = first; items && i < end; i++) items[i - first] = letters[i].value;
    return items != NULL;
}
