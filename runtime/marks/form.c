#include "runtime/marks/form.h"

#define ROUNDING 1e-4 // as a share of a form's size: far more than its floats can be off
#define BLAST_ROUGHNESS 0.28

VfrTurn vfr_form_turn(const VfrForm *form) {
    double x = form->turn[0], y = form->turn[1], z = form->turn[2], w = form->turn[3];
    double s = 2 / (x * x + y * y + z * z + w * w);
    return (VfrTurn){{{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
                      {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
                      {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)}}};
}

double vfr_form_roughness(const VfrForm *form) {
    return form->shape == VFR_SHAPE_BLAST ? BLAST_ROUGHNESS * form->radius * VFR_EDIT_QUANTUM : 0;
}

VfrBalls vfr_form_balls(const VfrForm *form) {
    VfrBalls balls;
    double squared = 0, least = INFINITY, radius = form->radius * VFR_EDIT_QUANTUM;
    for (int k = 0; k < 3; k++) {
        double half = form->size[k] * (VFR_EDIT_QUANTUM / 2);
        balls.middle[k] =
            (double)form->at[k] * VFR_EDIT_QUANTUM + (form->shape == VFR_SHAPE_CAPSULE ? half : 0);
        squared += half * half;
        least = VFR_MIN(least, half);
    }
    balls.outer = (radius + sqrt(squared)) * (1 + ROUNDING);
    balls.inner =
        (form->shape == VFR_SHAPE_BOX ? least : radius - vfr_form_roughness(form)) - balls.outer * ROUNDING;
    return balls;
}

VfrBox vfr_form_box(const VfrForm *form) {
    VfrBalls balls = vfr_form_balls(form);
    VfrTurn turn = form->shape == VFR_SHAPE_BOX ? vfr_form_turn(form) : (VfrTurn){{{1}, {0, 1}, {0, 0, 1}}};
    VfrBox box;
    for (int k = 0; k < 3; k++) {
        double half = form->radius;
        for (int own = 0; own < 3; own++) half += fabs(turn.axes[own][k] * form->size[own]) / 2;
        half = half * VFR_EDIT_QUANTUM + balls.outer * ROUNDING;
        box.low[k] = balls.middle[k] - half, box.high[k] = balls.middle[k] + half;
    }
    return box;
}
