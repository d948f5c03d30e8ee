#include "compiler/lower/layout.h"
#include "compiler/module/module.h"
#include "lang/check/check.h"

bool compile_recipe(Session *session, SourceText recipe, const char *const *assignments,
                    size_t assignment_count, Bytes *bytes) {
    RecipeInput input = {recipe, standard_library, standard_library_count, assignments, assignment_count};
    Syntax syntax = load_recipe(session, &input);
    const Program *program = check_recipe(session, &syntax);
    VfrModule module;
    if (!program || !lower_recipe(session, program, &module)) return false;
    *bytes = module_write(&module, &session->arena);
    return true;
}
