// A game, as far as streaming goes: it keeps the tiles that transactions give it, and fails the test if one
// breaks the rules of vfr.h.
#ifndef VFR_TESTS_STREAM_HOST_H
#define VFR_TESTS_STREAM_HOST_H

#include "tests/runtime/scene.h"

typedef struct {
    Arena arena;
    VfrRecipe *recipe;
    VfrCave *cave;
    VfrStream *stream;
    VfrViewer viewer;
    VfrViewerId viewer_id;
    LIST(VfrTile) tiles; // by the index of their ids; one that is gone has no triangles
    VfrError error;
} Host;

VfrStreamDefinition with_workers(uint32_t workers);
VfrViewer viewer_at(double x, double y, double z, double load_radius, double error);

// These are false, with the host's error set, on failure. Close the host either way. The second adds the
// viewer.
bool host_load(Host *host, VfrRecipeDefinition recipe, VfrCaveDefinition cave);
bool host_start(Host *host, VfrStreamDefinition stream, VfrViewer viewer);
void host_close(Host *host);

// These fail the test instead.
void host_open(Host *host, const char *text, VfrStreamDefinition stream, VfrViewer viewer);
void host_move(Host *host, double x, double y, double z);
void host_apply(Host *host, const VfrTransaction *change);
void host_settle(Host *host);
VfrCounters host_counters(Host *host);

// Applies a transaction if there is one.
VfrPollResult host_poll(Host *host);

// The sum of the hashes of a layer's tiles, each worked out again from the memory that the host was given.
uint64_t host_hash(const Host *host, VfrLayer layer);

// Whether, welded by position, every edge of a layer within `radius` of the viewer has its opposite, but for
// those in the cave's bounds.
bool host_is_closed(const Host *host, VfrLayer layer, double radius);

void tile_corner(const VfrTile *tile, size_t corner, double position[3]);

// Of unit length, or zero if the triangle has no area.
void tile_triangle_normal(const VfrTile *tile, size_t triangle, double normal[3]);

double distance_between(const double a[3], const double b[3]);

#endif
