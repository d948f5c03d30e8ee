// One shape under test: compiled from a recipe, laid out, and ready to evaluate.
#ifndef VFR_TESTS_COMPILER_SUBJECT_H
#define VFR_TESTS_COMPILER_SUBJECT_H

#include "tests/runtime/recipes.h"
#include "tests/runtime/scene.h"

typedef struct {
    Arena arena;
    Random random;
    const char *text;
    double origin[3], size; // where it is worth sampling
    double width;           // the filter width to evaluate it at
    VfrModule module;
    VfrLayout layout;
    VfrRoutine routines[VFR_EVALUATOR_COUNT];
    void *scratch;
} Subject;

// Compiles a recipe with one feature, in place of any earlier one. False if the layout refuses it for
// being NaN everywhere.
bool subject_load(Subject *subject, const char *text);
void subject_free(Subject *subject);

// A recipe for a shape whose value in metres is `expression`, after `statements`. Both may use the
// position from `origin` as the floats `x`, `y`, `z` and `q`, the wide position `wide`, the filter
// width `width`, and the instance's numbers `a`, `b` and `c`, which `arguments` gives.
const char *expression_recipe(Subject *subject, const char *statements, const char *expression,
                              const char *arguments);

// A subject of that kind at the origin, with a, b, c = 2, 3, 0.
void subject_from_expression(Subject *subject, const char *expression);

// `count` is a multiple of VFR_MAX_LANES.
void subject_evaluate(Subject *subject, VfrEvaluator evaluator, const double *settings,
                      const double *const *inputs, void *const *outputs, size_t count);
float subject_value(Subject *subject, const double point[3]);

// Near the subject's origin, and often at round coordinates.
void subject_random_point(Subject *subject, double point[3]);

// A point within rounding of where the sign changes. If it finds none, it is false and gives any point.
bool subject_surface_point(Subject *subject, double point[3]);

// Fails the test, showing the recipe.
void subject_fail(const Subject *subject, const char *format, ...) PRINTF_LIKE(2);

#endif
