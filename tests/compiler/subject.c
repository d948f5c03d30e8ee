// Stops short of making a world, since finding the extent of a random expression, which seldom has
// one, would take most of a test's time.
#include "tests/compiler/subject.h"

#include <inttypes.h>

static const VfrAllocator c_library = {0};

static void unload(Subject *subject) {
    vfr_layout_free(&subject->layout, &c_library);
    vfr_module_free(&subject->module);
}

bool subject_load(Subject *subject, const char *text) {
    VfrError error;
    Bytes bytes = compile_text(&subject->arena, text);
    unload(subject);
    subject->text = text;
    if (!vfr_module_read(&subject->module, bytes.items, bytes.count, &c_library, &error))
        subject_fail(subject, "%s", error.message);
    if (!vfr_layout_run(&subject->layout, &subject->module, &(VfrOverrides){0}, NULL, &c_library, &error)) {
        if (error.status != VFR_ERROR_ARITHMETIC) subject_fail(subject, "%s", error.message);
        return false;
    }
    assert_int_equal(subject->module.kernel_count, 1);
    size_t scratch_size = 0;
    for (int e = 0; e < VFR_EVALUATOR_COUNT; e++) {
        assert_true(vfr_routine_prepare(&subject->routines[e], &subject->module.kernels[0].evaluators[e],
                                        &subject->module.arena));
        scratch_size = VFR_MAX(scratch_size, vfr_routine_scratch_size(&subject->routines[e]));
    }
    subject->scratch = arena_allocate(&subject->arena, scratch_size);
    return true;
}

void subject_free(Subject *subject) {
    unload(subject);
    arena_free(&subject->arena);
}

const char *expression_recipe(Subject *subject, const char *statements, const char *expression,
                              const char *arguments) {
    return arena_format(&subject->arena,
                        "%sshape subject(p: point, a: number, b: number, c: number) {\n"
                        "  let q = (p - origin) / 1 m\n"
                        "  let x = q.x\n  let y = q.y\n  let z = q.z\n"
                        "  let wide = p / 1 m - origin / 1 m\n"
                        "  let width = filter_width() / 1 m\n"
                        "%s  (%s) * 1 m\n}\ncarve { shape: subject(%s) }\n",
                        recipe_opening(&subject->arena, subject->origin, subject->size), statements,
                        expression, arguments);
}

void subject_from_expression(Subject *subject, const char *expression) {
    *subject = (Subject){.size = 2, .width = 0.25};
    assert_true(subject_load(subject, expression_recipe(subject, "", expression, "2, 3, 0")));
}

void subject_evaluate(Subject *subject, VfrEvaluator evaluator, const double *settings,
                      const double *const *inputs, void *const *outputs, size_t count) {
    VfrInterpret *interpret = VFR_PICK_VARIANT(vfr_interpret, vfr_instruction_set(0));
    interpret(&subject->routines[evaluator], subject->scratch, subject->layout.uniforms.items, settings,
              inputs, outputs, count);
}

float subject_value(Subject *subject, const double point[3]) {
    double lanes[3][VFR_MAX_LANES] = {{point[0]}, {point[1]}, {point[2]}};
    float values[VFR_MAX_LANES];
    subject_evaluate(subject, VFR_POINT, &subject->width, (const double *[]){lanes[0], lanes[1], lanes[2]},
                     (void *[]){values}, VFR_MAX_LANES);
    return values[0];
}

void subject_random_point(Subject *subject, double point[3]) {
    bool is_round = !random_below(&subject->random, 4);
    for (int k = 0; k < 3; k++) {
        double offset = random_between(&subject->random, -1.5, 1.5);
        point[k] = subject->origin[k] + subject->size * (is_round ? round(offset * 4) / 4 : offset);
    }
}

bool subject_surface_point(Subject *subject, double point[3]) {
    double ends[2][3];
    bool has_end[2] = {false, false};
    for (int attempt = 0; attempt < 48 && !(has_end[0] && has_end[1]); attempt++) {
        subject_random_point(subject, point);
        bool is_inside = subject_value(subject, point) < 0;
        memcpy(ends[is_inside], point, sizeof *ends);
        has_end[is_inside] = true;
    }
    if (!has_end[0] || !has_end[1]) return false;
    for (int step = 0; step < 36; step++) {
        for (int k = 0; k < 3; k++) point[k] = (ends[0][k] + ends[1][k]) / 2;
        memcpy(ends[subject_value(subject, point) < 0], point, sizeof *ends);
    }
    return true;
}

void subject_fail(const Subject *subject, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\nfor seed %" PRIu64 " at a width of %.17g, in\n%s", subject->random.seed,
            subject->width, strstr(subject->text, "let origin"));
    fail();
}
