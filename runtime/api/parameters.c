// The params that a host can set.
#include "runtime/api/handles.h"

const VfrParameter *vfr_recipe_parameters(const VfrRecipe *recipe, size_t *count) {
    if (count) *count = recipe ? recipe->module.settable_count : 0;
    return recipe ? recipe->module.settable : NULL;
}
