#include "compiler/lower/layout.h"

#include "compiler/lower/builder.h"

static VfrDeclaredParameter declare_parameter(Member member) {
    const Type *type = member.type;
    if (!type_is_settable(type)) return (VfrDeclaredParameter){member.name, .kind = VFR_PARAMETER_FIXED};
    return (VfrDeclaredParameter){
        member.name, type->size ? VFR_PARAMETER_QUANTITY : VFR_PARAMETER_BOOL, width_of(type),
        .exponents = {type->dimension.length, type->dimension.angle, type->dimension.time}};
}

bool lower_recipe(Session *session, const Program *program, VfrModule *module) {
    Arena scratch = {0};
    LIST(const char *) files = {0};
    uint32_t *file_of_source = NEW_ARRAY(&scratch, uint32_t, session->sources.count);
    for (size_t i = 0; i < session->sources.count; i++) {
        file_of_source[i] = (uint32_t)files.count;
        const Source *source = session->sources.items[i];
        if (source->kind != SOURCE_LIBRARY) APPEND(&session->arena, files, source->name);
    }
    Builder builder = {session, &scratch,
                       .parameters =
                           NEW_ARRAY(&session->arena, VfrDeclaredParameter, program->parameters.count)};
    for (size_t i = 0; i < program->parameters.count; i++)
        builder.parameters[i] = declare_parameter(program->parameters.items[i]);
    steps_start(&builder.steps, session, &scratch, file_of_source);
    lower_routines(&builder, &program->main);
    *module = (VfrModule){
        .name = program->name,
        .texts = builder.texts.items,
        .text_count = (uint32_t)builder.texts.count,
        .files = files.items,
        .file_count = (uint32_t)files.count,
        .parameters = builder.parameters,
        .parameter_count = (uint32_t)program->parameters.count,
        .blames = builder.blames.items,
        .blame_count = (uint32_t)builder.blames.count,
        .programs = builder.programs.items,
        .program_count = (uint32_t)builder.programs.count,
        .kernels = builder.kernels.items,
        .reaches = builder.reaches.items,
        .kernel_count = (uint32_t)builder.kernels.count,
    };
    if (!session->diagnostics.count) steps_assemble(&builder.steps, module);
    arena_free(&scratch);
    return !session->diagnostics.count;
}
