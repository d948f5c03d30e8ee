// Runs the evaluator suite on the batch interpreter, for each instruction set that this processor has.
#include "runtime/interpreter/interpreter.h"
#include "tests/jit/evaluator_suite.h"
#include "tests/jit/testing.h"

typedef struct {
    VfrArena arena;
    VfrInterpret *interpret;
    VfrRoutine routines[VFR_EVALUATOR_COUNT];
    void *scratch[VFR_EVALUATOR_COUNT];
} Prepared;

// cmocka's blocks have guards, so a routine that runs past its stated scratch fails when it is freed.
static void *prepare(const void *options, const VfrKernel *kernel) {
    Prepared *prepared = test_calloc(1, sizeof *prepared);
    prepared->interpret = *(VfrInterpret *const *)options;
    for (int e = 0; e < VFR_EVALUATOR_COUNT; e++) {
        assert_true(vfr_routine_prepare(&prepared->routines[e], &kernel->evaluators[e], &prepared->arena));
        prepared->scratch[e] = test_malloc(vfr_routine_scratch_size(&prepared->routines[e]));
    }
    return prepared;
}

static void run(void *context, VfrEvaluator evaluator, const VfrScalar *uniforms, const double *settings,
                const double *const *inputs, void *const *outputs, size_t count) {
    const Prepared *prepared = context;
    prepared->interpret(&prepared->routines[evaluator], prepared->scratch[evaluator], uniforms, settings,
                        inputs, outputs, count);
}

static void release(void *context) {
    Prepared *prepared = context;
    for (int e = 0; e < VFR_EVALUATOR_COUNT; e++) test_free(prepared->scratch[e]);
    vfr_arena_free(&prepared->arena);
    test_free(prepared);
}

int main(void) {
    static const char *const names[] = {
        [VFR_BASELINE] = "baseline", [VFR_AVX2] = "AVX2", [VFR_AVX512] = "AVX-512"};
    int failures = 0;
    for (unsigned set = VFR_BASELINE; set < VFR_COUNT_OF(names) && set <= vfr_instruction_set(0); set++) {
        VfrInterpret *interpret = VFR_PICK_VARIANT(vfr_interpret, set);
        failures +=
            evaluator_suite_run(&(BackEnd){names[set], (const void *)&interpret, prepare, run, release});
    }
    return failures;
}
