// What both hosts here start with: a way to stop at an error, and a compiled recipe from a file.
#ifndef RECIPE_FILE_H
#define RECIPE_FILE_H

#include <stdio.h>
#include <stdlib.h>
#include <vfr.h>

enum { MOST_RECIPE_BYTES = 16 << 20 };

static VfrError error;

static inline void check(bool done) {
    if (done) return;
    fprintf(stderr, "error: %s\n", error.message);
    exit(1);
}

static inline VfrRecipe *load_recipe(const char *path) {
    static char bytes[MOST_RECIPE_BYTES];
    FILE *file = fopen(path, "rb");
    if (!file) perror(path), exit(1);
    VfrRecipeDefinition definition = vfr_default_recipe();
    definition.bytes = bytes;
    definition.byte_count = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    VfrRecipe *recipe = vfr_recipe_load(&definition, &error);
    check(recipe);
    return recipe;
}

#endif
