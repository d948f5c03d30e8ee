// The JSON half of a glTF 2.0 file: one scene, whose data lies in one binary buffer.
// Everything here is in glTF's own frame, with Y up.
#ifndef VFR_COMPILER_EXPORT_GLTF_DOCUMENT_H
#define VFR_COMPILER_EXPORT_GLTF_DOCUMENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A zeroed document is empty. Running out of memory is remembered, and reported by gltf_print.
typedef struct {
    struct cJSON *root, *last_mesh;
    int material_count, array_count, mesh_count; // since cJSON counts a list by walking it
    uint64_t expanded_size;                      // of the buffer that compressed arrays are decoded into
    bool has_byte_normals, failed;
} GltfDocument;

typedef struct {
    const char *name;
    double colour[4]; // linear red, green, blue and alpha
    double roughness;
    bool is_water; // it is blended by its alpha, and seen from below too
} GltfMaterial;

typedef enum {
    GLTF_SHORT_INDICES,
    GLTF_LONG_INDICES,
    GLTF_FLOAT_VECTORS,
    GLTF_BYTE_NORMALS,
    GLTF_BYTE_COLOURS
} GltfElement;

size_t gltf_stride(GltfElement element);

// A tightly packed array in the buffer.
typedef struct {
    GltfElement element;
    uint64_t offset, size, count;
    const float *low, *high; // the bounds that positions must state; otherwise NULL
    bool is_compressed;      // `offset` and `size` are then those of what gltf_compress made
} GltfArray;

// Accessors, and a material. With `normals` of -1, it has only positions and indices.
typedef struct {
    int positions, normals, colours, indices, material;
} GltfPrimitive;

// A node with no mesh.
typedef struct {
    const char *name, *kind, *tag;
    uint64_t id;
    double translation[3], size[3];
    double facing[3]; // where its +Z points, with its +X level; zero to leave it unturned
} GltfPlace;

// These return the index of the material, and of the accessor.
int gltf_add_material(GltfDocument *document, const GltfMaterial *material);
int gltf_add_array(GltfDocument *document, const GltfArray *array);

// Primitives go to the mesh that was added last, which must get at least one. A node's `kind` may be NULL.
void gltf_add_mesh_node(GltfDocument *document, const char *name, const char *kind,
                        const double translation[3]);
void gltf_add_primitive(GltfDocument *document, const GltfPrimitive *primitive);

// A node of the kind `route`, whose mesh is one line strip through an accessor's positions.
void gltf_add_route(GltfDocument *document, const char *name, const double translation[3], int positions);
void gltf_add_place(GltfDocument *document, const GltfPlace *place);

// Completes the document. Returns its text, for cJSON_free, or NULL if memory ran out.
char *gltf_print(GltfDocument *document, const char *scene_name, uint64_t buffer_size);
void gltf_free(GltfDocument *document);

#endif
