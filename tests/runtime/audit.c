#include "tests/runtime/audit.h"

bool audit_add_tile(void *context, const VfrTileMesh *mesh, VfrError *error) {
    Audit *audit = context;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        if (mesh->indices[i] >= mesh->vertex_count)
            return VFR_FAIL(error, VFR_ERROR_LIMIT, "an index is too high");
        AuditVertex vertex;
        for (int k = 0; k < 3; k++)
            vertex.steps[k] = (int64_t)mesh->key.position[k] * VFR_TILE_CELLS * VFR_EDGE_STEPS +
                              (int64_t)(mesh->vertices[mesh->indices[i]].position[k] * VFR_EDGE_STEPS);
        TableEntry *entry = table_enter(&audit->numbers, &audit->arena, &vertex, sizeof vertex);
        if (!entry->number) {
            APPEND(&audit->arena, audit->vertices, vertex);
            entry->number = audit->vertices.count;
        }
        APPEND(&audit->arena, audit->corners, (uint32_t)entry->number - 1);
    }
    return true;
}

static void find_normal(const Audit *audit, const uint32_t corners[3], int64_t normal[3]) {
    int64_t sides[2][3];
    for (int i = 0; i < 2; i++)
        for (int k = 0; k < 3; k++)
            sides[i][k] =
                audit->vertices.items[corners[1 + i]].steps[k] - audit->vertices.items[corners[0]].steps[k];
    for (int k = 0; k < 3; k++)
        normal[k] =
            sides[0][(k + 1) % 3] * sides[1][(k + 2) % 3] - sides[0][(k + 2) % 3] * sides[1][(k + 1) % 3];
}

const char *audit_fault(Audit *audit) {
    Table edges = {0}; // from a directed edge to its triangle's third corner
    uint32_t *triangles_at = NEW_ARRAY(&audit->arena, uint32_t, audit->vertices.count);
    uint32_t *neighbour = NEW_ARRAY(&audit->arena, uint32_t, audit->vertices.count);
    for (size_t i = 0; i < audit->corners.count; i += 3) {
        const uint32_t *corners = audit->corners.items + i;
        int64_t normal[3];
        find_normal(audit, corners, normal);
        if (!normal[0] && !normal[1] && !normal[2]) return "a triangle has no area";
        for (int k = 0; k < 3; k++) {
            uint32_t edge[2] = {corners[k], corners[(k + 1) % 3]};
            if (table_find(&edges, edge, sizeof edge)) return "two triangles run the same way along an edge";
            table_enter(&edges, &audit->arena, edge, sizeof edge)->number = corners[(k + 2) % 3];
            triangles_at[edge[0]]++;
            neighbour[edge[0]] = edge[1];
        }
    }
    // Stepping from triangle to triangle around a vertex must come back, having met them all.
    for (uint32_t vertex = 0; vertex < audit->vertices.count; vertex++) {
        uint32_t edge[2] = {vertex, neighbour[vertex]}, met = 0;
        do {
            const TableEntry *next = table_find(&edges, edge, sizeof edge);
            if (!next) return "an edge has no opposite";
            edge[1] = (uint32_t)next->number;
        } while (++met < triangles_at[vertex] && edge[1] != neighbour[vertex]);
        if (edge[1] != neighbour[vertex]) return "an edge has no opposite";
        if (met < triangles_at[vertex]) return "two sheets meet at a vertex";
    }
    return NULL;
}

// By the divergence theorem along X. Triangles face the air, so that of a cavity comes out negative.
double audit_volume(const Audit *audit) {
    double total = 0;
    for (size_t i = 0; i < audit->corners.count; i += 3) {
        int64_t normal[3], x = 0;
        find_normal(audit, audit->corners.items + i, normal);
        for (int k = 0; k < 3; k++)
            x += audit->vertices.items[audit->corners.items[i + k]].steps[0] -
                 audit->vertices.items[0].steps[0];
        total -= (double)x * (double)normal[0] / 6;
    }
    return total / pow(VFR_EDGE_STEPS, 3);
}
