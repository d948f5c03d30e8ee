// Finds where to stand and which way to look.
#ifndef VFR_COMPILER_RENDER_VIEWPOINT_H
#define VFR_COMPILER_RENDER_VIEWPOINT_H

#include "compiler/render/scene.h"
#include "compiler/render/shot.h"

#define EYE_HEIGHT 1.65
#define WIDE_ANGLE 0.85 // a 21 mm lens

// What is known of a view beforehand; each may be NULL.
typedef struct {
    const Vector *eye, *look;
    const VfrBox *subject;
} Wishes;

// False if there is nowhere to stand.
bool find_viewpoint(const Scene *scene, Wishes wishes, double aspect, Camera *camera);

// From a passage's mouth or station. False if there is no air nearby.
bool view_along(const Scene *scene, const VfrMarker *stop, double aspect, Camera *camera);

// Sees the whole box from above one corner, looking down by `dip` radians.
Camera view_from_outside(const Scene *scene, const VfrBox *box, double dip, double aspect);

// False if no floor in view has room for a person.
bool find_figure_spot(const Scene *scene, const Shot *shot, Vector *feet);

#endif
