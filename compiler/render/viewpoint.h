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

// Sees the whole box from above one corner.
Camera view_from_outside(const Scene *scene, const VfrBox *box, double aspect);

#endif
