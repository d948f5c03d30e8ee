#include "runtime/stream/stored.h"

#include <string.h>

static VfrBox bounds_of(const VfrTileMesh *mesh) {
    // A fourth lane, which is part of the normal, makes each step one vector operation.
    float low[4] = {INFINITY, INFINITY, INFINITY, INFINITY},
          high[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        float at[4];
        memcpy(at, &mesh->vertices[i], sizeof at);
        for (int k = 0; k < 4; k++) low[k] = VFR_MIN(low[k], at[k]), high[k] = VFR_MAX(high[k], at[k]);
    }
    VfrVertex corners[2] = {{.position = {low[0], low[1], low[2]}},
                            {.position = {high[0], high[1], high[2]}}};
    VfrBox box;
    for (int k = 0; k < 3; k++)
        box.low[k] = vfr_vertex_coordinate(mesh, &corners[0], k),
        box.high[k] = vfr_vertex_coordinate(mesh, &corners[1], k);
    return box;
}

VfrStoredTile *vfr_store_tile(VfrPages *pages, const VfrPatch *patch, uint64_t hash, unsigned seams) {
    const VfrTileMesh *mesh = &patch->mesh;
    VfrStoredTile *tile =
        vfr_allocate(&pages->allocator, 1, sizeof *tile + patch->moved_count * sizeof *tile->moved);
    if (!tile || !vfr_pages_take(pages, mesh->vertex_count, 3 * mesh->triangle_count, &tile->range))
        return vfr_free(&pages->allocator, tile), NULL;
    tile->patch = *patch;
    tile->bounds = bounds_of(mesh);
    tile->hash = hash;
    tile->seams = seams;
    tile->holders = 1;
    if (patch->rim) tile->patch.rim = memcpy(&tile->rim, patch->rim, sizeof tile->rim);
    if (patch->moved_count)
        tile->patch.moved = memcpy(tile->moved, patch->moved, patch->moved_count * sizeof *tile->moved);
    if (!tile->range.blocks) return tile;
    VfrTileMesh *copy = &tile->patch.mesh;
    copy->vertices =
        memcpy(tile->range.vertices, mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices);
    copy->surfaces =
        memcpy(tile->range.surfaces, mesh->surfaces, mesh->vertex_count * sizeof *mesh->surfaces);
    copy->indices =
        memcpy(tile->range.indices, mesh->indices, 3 * mesh->triangle_count * sizeof *mesh->indices);
    return tile;
}

VfrStoredTile *vfr_hold_tile(VfrStoredTile *tile) {
    if (tile) tile->holders++;
    return tile;
}

void vfr_drop_tile(VfrPages *pages, VfrStoredTile *tile) {
    if (!tile || --tile->holders) return;
    if (tile->shore) vfr_drop_tile(pages, tile->shore->tile);
    vfr_free(&pages->allocator, tile->shore);
    vfr_pages_give_back(pages, &tile->range);
    vfr_free(&pages->allocator, tile);
}
