// The interpreter's loops, expanded from the table of operations. Compiled for each instruction set.
#include "runtime/interpreter/interpreter.h"

#define X(op, R, A, B, C, value) \
    VFR_ALWAYS_INLINE Vfr##R lane_##op##_##R##_##A(Vfr##A a, Vfr##B b, Vfr##C c) { \
        (void)b, (void)c; \
        return (value); \
    }
VFR_FORMS(X)
#undef X

// The compiler puts steps of one kind together, so each kind runs for as long as it lasts. A vector's loop
// has a fixed length, and so needs no set-up and no remainder.
#define DEFINE_RUN(name, R, A, B, C, value) \
    static inline void vector_##name(Vfr##R *restrict result, const Vfr##A *restrict first, \
                                     const Vfr##B *restrict second, const Vfr##C *restrict third) { \
        for (size_t i = 0; i < VFR_MAX_LANES; i++) { \
            Vfr##A a = first[i]; \
            Vfr##B b = VFR_##B == VFR_NONE ? 0 : second[i]; \
            Vfr##C c = VFR_##C == VFR_NONE ? 0 : third[i]; \
            result[i] = (value); \
        } \
    } \
    static inline const VfrStep *run_##name(const VfrStep *next, char *registers, size_t count) { \
        do { \
            VfrStep step = *next++; \
            Vfr##R *result = (void *)(registers + step.result), *end = result + count; \
            const char *a = registers + step.operands[0], *b = registers + step.operands[1], \
                       *c = registers + step.operands[2]; \
            do { \
                vector_##name(result, (const void *)a, (const void *)b, (const void *)c); \
                a += step.strides[0], b += step.strides[1], c += step.strides[2]; \
            } while ((result += VFR_MAX_LANES) < end); \
        } while (next->kind == VFR_##name); \
        return next; \
    }

#define X(op, R, A, B, C, value) DEFINE_RUN(FORM_##op##_##R##_##A, R, A, B, C, lane_##op##_##R##_##A(a, b, c))
VFR_FORMS(X)
#undef X

#define OPERANDS_0(inner) inner, a
#define OPERANDS_1(inner) a, inner
#define X(outer, side, inner, T) \
    DEFINE_RUN(PAIR_##outer##_##side##_##inner, T, T, T, T, \
               lane_##outer##_##T##_##T(OPERANDS_##side(lane_##inner##_##T##_##T(b, c, 0)), 0))
VFR_PAIRS(X)
#undef X

static void run_batch(const VfrStep *step, char *registers, const double *const *inputs, size_t first,
                      size_t count) {
    for (;;) {
        switch (step->kind) {
#define X(op, R, A, B, C, value) \
    case VFR_FORM_##op##_##R##_##A: step = run_FORM_##op##_##R##_##A(step, registers, count); break;
            VFR_FORMS(X)
#undef X
#define X(outer, side, inner, T) \
    case VFR_PAIR_##outer##_##side##_##inner: \
        step = run_PAIR_##outer##_##side##_##inner(step, registers, count); \
        break;
            VFR_PAIRS(X)
#undef X
        case VFR_STEP_INPUT:
            memcpy(registers + step->result, inputs[step->operands[0]] + first, count * sizeof(double));
            step++;
            break;
        default: return;
        }
    }
}

// Each is written as if it were wide, and the next overwrites what was too much.
static void broadcast(const VfrRoutine *routine, const VfrScalar *values, char *registers) {
    for (uint32_t i = 0; i < routine->invariant_count; i++) {
        uint32_t source = routine->invariants[i], size = vfr_lane_size(routine->program->code[source].type);
        uint64_t bits = values[source].as_WORD;
        bits |= size == 4 ? bits << 32 : 0;
        for (size_t lane = 0; lane < VFR_MAX_LANES; lane++) memcpy(registers + lane * 8, &bits, 8);
        registers += VFR_MAX_LANES * size;
    }
}

void VFR_VARIANT(vfr_interpret)(const VfrRoutine *routine, void *scratch, const VfrScalar *uniforms,
                                const double *settings, const double *const *inputs, void *const *outputs,
                                size_t count) {
    const VfrProgram *program = routine->program;
    VfrScalar *values = scratch;
    char *registers = (char *)(values + program->invariant_length + 1);
    registers += -(uintptr_t)registers % VFR_CACHE_LINE;
    vfr_program_run(&(VfrProgram){.code = program->code, .length = program->invariant_length}, uniforms,
                    settings, NULL, values);
    broadcast(routine, values, registers);
    for (size_t first = 0; first < count; first += VFR_BATCH) {
        size_t lanes = VFR_MIN(count - first, VFR_BATCH);
        run_batch(routine->steps, registers, inputs, first, lanes);
        for (uint32_t i = 0; i < program->output_count; i++) {
            uint32_t source = program->outputs[i];
            size_t size = vfr_lane_size(program->code[source].type);
            size_t length = source < program->invariant_length ? VFR_MAX_LANES : lanes;
            for (size_t lane = 0; lane < lanes; lane += length)
                memcpy((char *)outputs[i] + (first + lane) * size, registers + routine->outputs[i],
                       length * size);
        }
    }
}
