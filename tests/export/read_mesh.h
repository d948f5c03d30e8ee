// Reads the four formats back as separate triangles in the recipe's frame, and asserts that the
// counts and lengths that a file states are true.
#ifndef VFR_TESTS_EXPORT_READ_MESH_H
#define VFR_TESTS_EXPORT_READ_MESH_H

#include "compiler/export/mesh_file.h"

#include <cJSON.h>

typedef struct {
    double position[3], normal[3];
    double albedo[3]; // in a .glb, the material's colour times the vertex's
    int material;
} ReadVertex;

typedef struct {
    VFR_ARRAY(ReadVertex) vertices, corners; // three corners a triangle
    char *bytes;
    size_t size;
    cJSON *json; // of a .glb
} ReadMesh;

ReadMesh read_mesh(const char *path, MeshFormat format);
void read_mesh_free(ReadMesh *mesh);

// The item at a path such as "meshes/0/name", or NULL.
const cJSON *json_at(const cJSON *json, const char *path);

#endif
