#include "runtime/api/handles.h"
#include "runtime/format/kernels.h"

static bool take_kernels(VfrRecipe *recipe, const VfrKernels *kernels, VfrError *error) {
    if (!kernels) return true;
    recipe->natives = vfr_choose_kernels(kernels, &recipe->module, vfr_instruction_set(0), error);
    return recipe->natives != NULL;
}

VfrRecipe *vfr_recipe_load(const VfrRecipeDefinition *definition, VfrError *error) {
    VfrRecipeDefinition file = vfr_default_recipe();
    if (!vfr_take_definition(&file, definition, error)) return NULL;
    if (!file.bytes) return (void)VFR_FAIL(error, VFR_ERROR_ARGUMENT, "the recipe's bytes are NULL"), NULL;
    VfrRecipe *recipe = vfr_allocate(&file.allocator, 1, sizeof *recipe);
    if (!recipe) return (void)VFR_FAIL_MEMORY(error), NULL;
    recipe->allocator = file.allocator;
    if (vfr_module_read(&recipe->module, file.bytes, file.byte_count, &file.allocator, error) &&
        take_kernels(recipe, file.kernels, error))
        return recipe;
    vfr_recipe_destroy(recipe);
    return NULL;
}

void vfr_recipe_destroy(VfrRecipe *recipe) {
    if (!recipe) return;
    VfrAllocator allocator = recipe->allocator;
    vfr_module_free(&recipe->module);
    vfr_free(&allocator, recipe);
}

const char *vfr_recipe_file(const VfrRecipe *recipe, VfrSite site) {
    return recipe && site.line && site.file < recipe->module.file_count ? recipe->module.files[site.file]
                                                                        : NULL;
}

const VfrParameter *vfr_recipe_parameters(const VfrRecipe *recipe, size_t *count) {
    if (count) *count = recipe ? recipe->module.settable_count : 0;
    return recipe ? recipe->module.settable : NULL;
}
