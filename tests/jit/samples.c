// Edge cases lie where an operation changes its behaviour: at zeros, subnormals and infinities,
// where floats stop having fractions, and at the limits of conversions and shifts.
#include "tests/jit/samples.h"

#include "runtime/base/hash.h"
#include "runtime/base/memory.h"

#include <float.h>

const Form forms[] = {
#define X(op, R, A, B, C, value) {VFR_OP_##op, VFR_##R, {VFR_##A, VFR_##B, VFR_##C}},
    VFR_FORMS(X)
#undef X
};
const size_t form_count = VFR_COUNT_OF(forms);

enum { HIGHEST_CONVERTED = 0x7fffff80 };

// clang-format off
#define REAL_EDGES \
    0.0, -0.0, 1, -1, NAN, INFINITY, -INFINITY, 0.5, -0.5, 2, 3, 0.1, -2.5, 62.75, 63, 64, \
    FLT_TRUE_MIN, -FLT_TRUE_MIN, FLT_MIN, FLT_MAX, -FLT_MAX, 0x1p23 - 0.5, 0.5 - 0x1p23, 0x1p23 + 1, \
    HIGHEST_CONVERTED, 0x1p31, -0x1p31, -0x1p31 - 256
static const double float_edges[] = {REAL_EDGES, 1 - FLT_EPSILON / 2};
static const double wide_edges[] = {
    REAL_EDGES, DBL_TRUE_MIN, -DBL_TRUE_MIN, DBL_MAX, 0x1p52 - 0.5, 0.5 - 0x1p52, 0x1p52 + 1,
    HIGHEST_CONVERTED + 1.0, 1 + 0x1p-24, 1 + 0x3p-24, 0x1p-150, 0x1.ffffffp127,
};
static const double int_edges[] = {
    0, 1, -1, 2, 3, 16, 31, 32, 33, 0xffff, 0x1000001, 0x1000003, HIGHEST_CONVERTED, INT32_MAX, INT32_MIN,
};
static const double bool_edges[] = {0, 1};
static const double word_edges[] = {0, 1, 31, 32, 33, 63};
// clang-format on

static const struct {
    const double *values;
    size_t count;
} edges[VFR_TYPE_COUNT] = {
    [VFR_BOOL] = {bool_edges, VFR_COUNT_OF(bool_edges)},
    [VFR_INT] = {int_edges, VFR_COUNT_OF(int_edges)},
    [VFR_FLOAT] = {float_edges, VFR_COUNT_OF(float_edges)},
    [VFR_WIDE] = {wide_edges, VFR_COUNT_OF(wide_edges)},
    [VFR_WORD] = {word_edges, VFR_COUNT_OF(word_edges)},
};

static const uint64_t word_patterns[] = {0, UINT64_MAX, 0x9e3779b97f4a7c15};

size_t edge_count(VfrType type) {
    return edges[type].count;
}

double sample_at(VfrType type, uint64_t index) {
    if (index < edges[type].count) return edges[type].values[index];
    VfrScalar random = {.as_WORD = vfr_hash_mix(type, index)};
    // Random bits are nearly always huge or tiny, so most reals are of an everyday size instead.
    double everyday = (double)(int64_t)random.as_WORD * 0x1p-57;
    switch (type) {
    case VFR_BOOL: return random.as_INT % 2;
    case VFR_INT: return (int32_t)random.as_INT;
    case VFR_FLOAT: return index % 4 ? (float)everyday : random.as_FLOAT;
    case VFR_WIDE: return index % 4 ? everyday : random.as_WIDE;
    default: return random.as_INT % 64;
    }
}

VfrScalar sample_value(VfrType type, unsigned variant, double sample) {
    VfrScalar value = {0};
    switch (type) {
    case VFR_BOOL: value.as_BOOL = VFR_TRUTH(sample > 0); break;
    case VFR_INT: value.as_INT = (uint32_t)(int32_t)sample; break;
    case VFR_FLOAT: value.as_FLOAT = (float)sample; break;
    case VFR_WIDE: value.as_WIDE = sample; break;
    default:
        value.as_WORD = vfr_low_ones((float)sample) ^ word_patterns[variant % VFR_COUNT_OF(word_patterns)];
    }
    return value;
}

// Conversion saturates short of the highest int, so what lies above is converted apart.
static DraftValue draft_whole_int(Draft *draft, DraftValue sample) {
    DraftValue limit = draft_number(draft, VFR_WIDE, HIGHEST_CONVERTED);
    DraftValue raised = draft_add(draft, VFR_OP_MAX, VFR_WIDE, sample, limit, 0);
    DraftValue excess = draft_add(draft, VFR_OP_SUBTRACT, VFR_WIDE, raised, limit, 0);
    DraftValue low = draft_add(draft, VFR_OP_CONVERT, VFR_INT, sample, 0, 0);
    return draft_add(draft, VFR_OP_ADD, VFR_INT, low, draft_add(draft, VFR_OP_CONVERT, VFR_INT, excess, 0, 0),
                     0);
}

DraftValue draft_sample_value(Draft *draft, VfrType type, unsigned variant, DraftValue sample) {
    if (type == VFR_WIDE) return sample;
    if (type == VFR_INT) return draft_whole_int(draft, sample);
    if (type == VFR_BOOL)
        return draft_add(draft, VFR_OP_LESS, type, draft_number(draft, VFR_WIDE, 0), sample, 0);
    DraftValue narrow = draft_add(draft, VFR_OP_CONVERT, VFR_FLOAT, sample, 0, 0);
    if (type == VFR_FLOAT) return narrow;
    DraftValue ones = draft_add(draft, VFR_OP_LOW_ONES, type, narrow, 0, 0);
    return draft_add(draft, VFR_OP_XOR, type, ones,
                     draft_constant(draft, type, sample_value(type, variant, 0)), 0);
}

bool same_output(VfrType type, VfrScalar a, VfrScalar b) {
    return a.as_WORD == b.as_WORD || (type == VFR_FLOAT && isnan(a.as_FLOAT) && isnan(b.as_FLOAT));
}

VfrScalar output_at(VfrType type, const void *array, size_t lane) {
    size_t size = type == VFR_FLOAT ? sizeof(VfrFLOAT) : sizeof(VfrWORD);
    VfrScalar value = {0};
    memcpy(&value, (const char *)array + lane * size, size);
    return value;
}
