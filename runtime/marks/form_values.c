// Saves depend on every bit of these values, so they never change.
#include "runtime/base/hash.h"
#include "runtime/marks/form.h"

enum { RUN = 256, RIDGES = 9 };

typedef struct {
    float x[RUN], y[RUN], z[RUN];
} Offsets;

static void capsule_values(const VfrForm *form, const Offsets *q, float *restrict values, size_t count) {
    float x = (float)(form->size[0] * VFR_EDIT_QUANTUM), y = (float)(form->size[1] * VFR_EDIT_QUANTUM);
    float z = (float)(form->size[2] * VFR_EDIT_QUANTUM), radius = (float)(form->radius * VFR_EDIT_QUANTUM);
    float squared = x * x + y * y + z * z, per_squared = squared > 0 ? 1 / squared : 0;
    for (size_t i = 0; i < count; i++) {
        float along = (q->x[i] * x + q->y[i] * y + q->z[i] * z) * per_squared;
        along = along > 0 ? along : 0;
        along = along < 1 ? along : 1;
        float a = q->x[i] - along * x, b = q->y[i] - along * y, c = q->z[i] - along * z;
        values[i] = sqrtf(a * a + b * b + c * c) - radius;
    }
}

static void box_values(const VfrForm *form, const Offsets *q, float *restrict values, size_t count) {
    VfrTurn turn = vfr_form_turn(form);
    for (int k = 0; k < 3; k++) {
        float x = (float)turn.axes[k][0], y = (float)turn.axes[k][1], z = (float)turn.axes[k][2];
        float half = (float)(form->size[k] * (VFR_EDIT_QUANTUM / 2));
        for (size_t i = 0; i < count; i++) {
            float past = fabsf(q->x[i] * x + q->y[i] * y + q->z[i] * z) - half;
            values[i] = k && values[i] > past ? values[i] : past;
        }
    }
}

// Ridges run across the sphere in ways that follow from its place and size. They depend on the direction
// alone, so each ray from the middle leaves the blast once, and it leaves no rock floating.
static void blast_values(const VfrForm *form, Offsets *q, float *restrict values, size_t count) {
    static const float frequencies[RIDGES] = {0.55f, 0.7f, 0.85f, 1.2f, 1.5f, 1.9f, 2.6f, 3.4f, 4.5f};
    static const float shares[RIDGES] = {0.2f, 0.18f, 0.16f, 0.12f, 0.1f, 0.08f, 0.06f, 0.05f, 0.04f};
    // VFR_RIDGE_STEEPNESS is twice the sum of the products of these.
    const float rounder = 0x1.8p23f;
    float radius = (float)(form->radius * VFR_EDIT_QUANTUM);
    for (size_t i = 0; i < count; i++) {
        float length = sqrtf(q->x[i] * q->x[i] + q->y[i] * q->y[i] + q->z[i] * q->z[i]);
        float shrink = 1 / (length + 1e-9f);
        q->x[i] *= shrink, q->y[i] *= shrink, q->z[i] *= shrink;
        values[i] = length - radius;
    }
    uint64_t key = (uint64_t)form->radius;
    for (int k = 0; k < 3; k++) key = vfr_hash_mix(key, (uint64_t)form->at[k]);
    for (int ridge = 0; ridge < RIDGES; ridge++) {
        uint64_t bits = vfr_hash_mix(key, (uint64_t)ridge);
        float way[3], phase = (float)(bits >> 48) * 0x1p-16f;
        for (int k = 0; k < 3; k++) way[k] = (float)(bits >> 16 * k & 0xffff) - 32767.5f;
        float scale = frequencies[ridge] / sqrtf(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]);
        float x = way[0] * scale, y = way[1] * scale, z = way[2] * scale;
        float height = 2 * shares[ridge] * (float)vfr_form_roughness(form);
        for (size_t i = 0; i < count; i++) {
            float turns = q->x[i] * x + q->y[i] * y + q->z[i] * z + phase;
            values[i] += fabsf(turns - ((turns + rounder) - rounder)) * height;
        }
    }
}

void VFR_VARIANT(vfr_form_values)(const VfrForm *form, const double *const at[3], float *restrict values,
                                  size_t count) {
    Offsets q;
    float *offsets[3] = {q.x, q.y, q.z};
    for (size_t first = 0; first < count; first += RUN) {
        size_t size = VFR_MIN(count - first, RUN);
        for (int k = 0; k < 3; k++) {
            double origin = (double)form->at[k] * VFR_EDIT_QUANTUM;
            for (size_t i = 0; i < size; i++) offsets[k][i] = (float)(at[k][first + i] - origin);
        }
        if (form->shape == VFR_SHAPE_BOX)
            box_values(form, &q, values + first, size);
        else if (form->shape == VFR_SHAPE_BLAST)
            blast_values(form, &q, values + first, size);
        else
            capsule_values(form, &q, values + first, size);
    }
}
