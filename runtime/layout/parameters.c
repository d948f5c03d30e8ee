// Checks the values that a host gives for a recipe's params, and puts them in the recipe's units.
#include "runtime/layout/machine.h"

static bool take_value(Machine *machine, const VfrDeclaredParameter *declared, const VfrParameter *given,
                       Setting *setting) {
    VfrError *error = machine->error;
    if (declared->kind == VFR_PARAMETER_FIXED)
        return VFR_FAIL(
            error, VFR_ERROR_ARGUMENT,
            "`%s` was fixed when the recipe was compiled; only quantities, vectors and bools can be "
            "set when it is loaded",
            declared->name);
    if (given->count != declared->size)
        return VFR_FAIL(error, VFR_ERROR_ARGUMENT, "`%s` takes %u number%s, but is given %u", declared->name,
                        declared->size, declared->size == 1 ? "" : "s", given->count);
    double scale = machine->overrides->has_degrees ? 1 : vfr_parameter_scale(declared);
    for (uint32_t k = 0; k < declared->size; k++) {
        double value = given->value[k];
        // A default that is handed back loses nothing on the way through radians.
        bool is_usual = declared->is_known && value == declared->usual[k] / scale;
        setting->value[k] = is_usual ? declared->usual[k] : value * scale;
        if (!isfinite(setting->value[k]))
            return VFR_FAIL(error, VFR_ERROR_ARGUMENT, "`%s` must be finite, but is given %s", declared->name,
                            isnan(value) ? "no number (NaN)" : "one too large");
        if (declared->kind == VFR_PARAMETER_BOOL && value != 0 && value != 1)
            return VFR_FAIL(error, VFR_ERROR_ARGUMENT, "`%s` is a bool, which is 0 or 1, but is given %g",
                            declared->name, value);
    }
    setting->is_given = true;
    return true;
}

bool vfr_machine_take_parameters(Machine *machine) {
    const VfrModule *module = machine->module;
    const VfrOverrides *overrides = machine->overrides;
    machine->settings = vfr_arena_allocate(&machine->arena, module->parameter_count, sizeof(Setting));
    if (!machine->settings) return VFR_FAIL_MEMORY(machine->error);
    for (size_t i = 0; i < overrides->parameter_count; i++) {
        const VfrParameter *given = &overrides->parameters[i];
        if (!given->name) return VFR_FAIL(machine->error, VFR_ERROR_ARGUMENT, "a parameter needs a name");
        uint32_t index = 0;
        while (index < module->parameter_count && strcmp(module->parameters[index].name, given->name) != 0)
            index++;
        if (index == module->parameter_count)
            return VFR_FAIL(machine->error, VFR_ERROR_ARGUMENT, "the recipe has no `param` called `%s`",
                            given->name);
        if (!take_value(machine, &module->parameters[index], given, &machine->settings[index])) return false;
    }
    return true;
}
