// A failed requirement: its message, and the argument that is to blame.
#include "runtime/layout/machine.h"

#include <stdio.h>

// A piece's form is `t` for a text, or the count of a quantity's components as a digit.
static bool write_message(Machine *machine, const VfrLayoutInstruction *instruction, char *message,
                          size_t size) {
    const uint32_t *operand = instruction->operands;
    for (const char *form = machine->module->texts[instruction->immediates[2]]; *form; form++) {
        int count = *form == '3' ? 3 : *form == '2' ? 2 : 1;
        double n[3] = {0};
        if (count > instruction->end - operand) return MACHINE_MALFORMED(machine);
        for (int k = 0; k < count; k++) n[k] = machine->registers[*operand++].number;
        const char *text = *form == 't' ? vfr_machine_text(machine, (Word){n[0]}) : "";
        if (!text) return false;
        size_t used = strlen(message);
        switch (*form) {
        case '1': snprintf(message + used, size - used, "%.6g", n[0]); break;
        case '2': snprintf(message + used, size - used, "(%.9g, %.9g)", n[0], n[1]); break;
        case '3': snprintf(message + used, size - used, "(%.9g, %.9g, %.9g)", n[0], n[1], n[2]); break;
        default: snprintf(message + used, size - used, "%s", text);
        }
    }
    return true;
}

static uint32_t site_to_blame(const Machine *machine, uint32_t parameter) {
    const VfrModule *module = machine->module;
    uint32_t site = vfr_machine_site(machine);
    for (size_t depth = machine->calls.count; parameter && depth--;) {
        const uint32_t *call = machine->calls.items[depth].call;
        uint64_t index = call ? (uint64_t)vfr_layout_decode(call).immediates[1] + parameter - 1 : UINT64_MAX;
        if (index >= module->blame_count) break;
        if (module->blames[index].site) site = module->blames[index].site;
        parameter = module->blames[index].parameter;
    }
    return site;
}

bool vfr_machine_fail(Machine *machine, const VfrLayoutInstruction *instruction) {
    char message[sizeof machine->error->message] = "";
    if (!write_message(machine, instruction, message, sizeof message)) return false;
    vfr_error_set(machine->error, instruction->immediates[0] ? VFR_ERROR_ARITHMETIC : VFR_ERROR_REQUIREMENT,
                  "%s", message);
    machine->error->site = machine->module->sites[site_to_blame(machine, instruction->immediates[1])];
    return false;
}
