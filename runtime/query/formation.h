// Stands a few cones in for a thin shape.
#ifndef VFR_QUERY_FORMATION_H
#define VFR_QUERY_FORMATION_H

#include "runtime/mesh/mesher.h"

// Sets the formation's cones, which hold every triangle of the feature's shell. Needs the runtime's
// floating-point mode.
void vfr_fit_cones(const VfrFeature *feature, const VfrTileMesh *shell, VfrFormation *formation);

#endif
