#include "runtime/motion/flow.h"

#include "runtime/base/vector.h"

enum { RUN = 128 };

const double *vfr_origin_of_flows(const VfrLayout *layout) {
    for (size_t i = 0; i < layout->motions.count; i++)
        if (layout->motions.items[i].role == VFR_FLOW) return layout->motions.items[i].anchor;
    return NULL;
}

// Either way the result lies along the surface. Crossed with the normal, a gradient goes round its contours,
// and so gathers nowhere.
static void add_current(const VfrMotionPlan *plan, Vector current, Vector normal, float strength,
                        VfrFlow *flow) {
    current = plan->turns ? cross(normal, current) : moved(current, normal, -dot(current, normal));
    if (!(dot(current, current) < 1e12)) return;
    for (int k = 0; k < 3; k++) flow->velocity[k] += (float)current.at[k] * strength;
    if (strength > flow->strength) flow->strength = strength, flow->material = plan->material;
}

static void add_flow(VfrSampler *sampler, const VfrMotionPlan *plan, const VfrTileMesh *mesh, size_t first,
                     VfrFlow *flows) {
    size_t count = VFR_MIN(mesh->vertex_count - first, RUN);
    double offsets[3][RUN];
    float strengths[RUN], currents[3][RUN], most = 0;
    for (size_t i = 0; i < vfr_padded_count(count); i++) {
        double strength = 1;
        for (int k = 0; k < 3; k++) {
            offsets[k][i] = vfr_vertex_coordinate(mesh, &mesh->vertices[first + VFR_MIN(i, count - 1)], k) -
                            plan->anchor[k];
            double within = clamped((plan->half_size[k] - fabs(offsets[k][i])) / plan->fade, 0, 1);
            strength *= VFR_FADE(within * within);
        }
        strengths[i] = (float)strength, most = VFR_MAX(most, strengths[i]);
    }
    if (most == 0) return;
    vfr_run_plan(sampler, plan, VFR_SHIFT, 0, 1, (const double *[]){offsets[0], offsets[1], offsets[2]},
                 (void *[]){currents[0], currents[1], currents[2]}, count);
    for (size_t i = 0; i < count; i++) {
        const float *normal = mesh->vertices[first + i].normal;
        if (strengths[i] > 0)
            add_current(plan, (Vector){{currents[0][i], currents[1][i], currents[2][i]}},
                        (Vector){{normal[0], normal[1], normal[2]}}, strengths[i], &flows[first + i]);
    }
}

void vfr_find_flows(VfrSampler *sampler, const VfrTileMesh *mesh, VfrFlow *flows) {
    const VfrLayout *layout = &sampler->world->layout;
    const double *origin = vfr_origin_of_flows(layout);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        flows[i] = (VfrFlow){0};
        for (int k = 0; origin && k < 3; k++)
            flows[i].coordinates[k] = (float)(vfr_vertex_coordinate(mesh, &mesh->vertices[i], k) - origin[k]);
    }
    for (size_t i = 0; i < layout->motions.count; i++)
        for (size_t first = 0; layout->motions.items[i].role == VFR_FLOW && first < mesh->vertex_count;
             first += RUN)
            add_flow(sampler, &layout->motions.items[i], mesh, first, flows);
}
