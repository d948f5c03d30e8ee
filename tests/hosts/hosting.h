// Loads a recipe as a host does, and meshes all of it with the kernels that the runtime took.
#ifndef VFR_TESTS_HOSTS_HOSTING_H
#define VFR_TESTS_HOSTS_HOSTING_H

#include "runtime/api/handles.h"
#include "runtime/bake/bake.h"
#include "runtime/include/vfr_jit.h"
#include "tests/jit/testing.h"

#include "lang/base/arena.h"

// These three fail the test on any error.
VfrRecipeDefinition read_recipe(Arena *arena, const char *path);
VfrRecipe *load_with(VfrRecipeDefinition file, const VfrKernels *kernels);
VfrBakeReport bake_recipe(const VfrRecipe *recipe);

// The default definition, for the same bytes.
VfrJitDefinition jit_for(VfrRecipeDefinition file);

#endif
