// Reads -D for a compiled recipe, by compiling the assignments against a recipe of nothing but its params.
// The syntax, the units and the messages are then those of source.
#include "compiler/lower/layout.h"
#include "compiler/module/module.h"
#include "lang/base/text.h"
#include "lang/check/check.h"

#include <ctype.h>

static bool is_plain_name(const char *name) {
    for (; *name; name++)
        if ((unsigned char)*name < 0x80 && !isalnum((unsigned char)*name) && *name != '_') return false;
    return true;
}

static const char *repeated(Arena *arena, const char *text, uint32_t count) {
    return count == 1   ? text
           : count == 2 ? arena_format(arena, "(%s, %s)", text, text)
                        : arena_format(arena, "(%s, %s, %s)", text, text, text);
}

// The default is random, so that a value that depends on one is seen not to be a constant.
static const char *declaration_of(Arena *arena, const VfrDeclaredParameter *parameter) {
    static const struct {
        const char *name;
        int32_t exponents[3];
    } types[] = {{"number", {0, 0, 0}}, {"length", {1, 0, 0}}, {"area", {2, 0, 0}},
                 {"volume", {3, 0, 0}}, {"angle", {0, 1, 0}},  {"time", {0, 0, 1}}};
    if (parameter->kind == VFR_PARAMETER_BOOL)
        return arena_format(arena, "param %s: bool = random() < 0.5\n", parameter->name);
    const char *type = "any";
    const int32_t *exponents = parameter->exponents;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (!memcmp(types[i].exponents, exponents, sizeof types[i].exponents))
            type = repeated(arena, types[i].name, parameter->size);
    return arena_format(arena, "param %s: %s = %s * (1 m)^(%d) * (1 deg)^(%d) * (1 s)^(%d)\n",
                        parameter->name, type, repeated(arena, "random()", parameter->size), exponents[0],
                        exponents[1], exponents[2]);
}

static SourceText declare_parameters(Arena *arena, const VfrModule *module, const char *path) {
    Text text = {.arena = arena};
    text_add(&text, "cave 1\n");
    for (uint32_t i = 0; i < module->parameter_count; i++) {
        const VfrDeclaredParameter *parameter = &module->parameters[i];
        if (parameter->kind != VFR_PARAMETER_FIXED && is_plain_name(parameter->name))
            text_add(&text, declaration_of(arena, parameter));
    }
    return (SourceText){path, text.bytes, text.length};
}

static const VfrDeclaredParameter *find_parameter(const VfrModule *module, const char *name) {
    for (uint32_t i = 0; i < module->parameter_count; i++)
        if (!strcmp(module->parameters[i].name, name)) return &module->parameters[i];
    return NULL;
}

static VfrParameter take_value(Session *session, const Node *assignment, const VfrDeclaredParameter *wanted,
                               const VfrDeclaredParameter *given) {
    if (!wanted || !given || given->kind != wanted->kind || given->size != wanted->size ||
        memcmp(given->exponents, wanted->exponents, sizeof given->exponents) != 0) {
        diagnose(&session->diagnostics, E_TYPE, assignment->first->span,
                 "this is not of the type that `%s` had when the recipe was compiled", assignment->name);
        return (VfrParameter){0};
    }
    if (!given->is_known)
        diagnose(&session->diagnostics, E_NOT_CONSTANT, assignment->first->span,
                 "a compiled recipe's `%s` can be set only to a finite constant", assignment->name);
    return (VfrParameter){wanted->name, {given->usual[0], given->usual[1], given->usual[2]}, given->size};
}

const VfrParameter *compile_assignments(Session *session, const VfrModule *module, const char *path,
                                        const char *const *assignments, size_t count) {
    RecipeInput input = {declare_parameters(&session->arena, module, path), standard_library,
                         standard_library_count, assignments, count};
    Syntax syntax = load_recipe(session, &input);
    for (size_t i = 0; i < syntax.assignments.count; i++) {
        const Node *assignment = syntax.assignments.items[i];
        const VfrDeclaredParameter *parameter = find_parameter(module, assignment->name);
        if (!parameter || parameter->kind != VFR_PARAMETER_FIXED) continue;
        diagnose(&session->diagnostics, E_COMPILED_FILE, assignment->name_span,
                 "`%s` was fixed when the recipe was compiled", assignment->name)
            ->hint =
            "only quantities, vectors and bools can be set afterwards; give this -D when you compile it";
        return NULL;
    }
    const Program *program = check_recipe(session, &syntax);
    VfrModule assigned;
    if (!program || !lower_recipe(session, program, &assigned)) return NULL;
    VfrParameter *values = NEW_ARRAY(&session->arena, VfrParameter, count);
    for (size_t i = 0; i < count; i++) {
        const Node *assignment = syntax.assignments.items[i];
        values[i] = take_value(session, assignment, find_parameter(module, assignment->name),
                               find_parameter(&assigned, assignment->name));
    }
    return session->diagnostics.count ? NULL : values;
}
