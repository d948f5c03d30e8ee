#include "compiler/render/meshes.h"

static const VfrAllocator c_library = {0};

enum { TABLE_WIDTH = 1024, TABLE_SLOT = 20 }; // the width is moving.glsl's; the slot is past the renderer's

static void describe(GLuint slot, GLint count, GLenum type, GLsizei stride, size_t offset) {
    glEnableVertexAttribArray(slot);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    glVertexAttribPointer(slot, count, type, type != GL_FLOAT, stride, (const void *)offset);
}

static void add_flows(const Mesh *mesh, const Piece *piece) {
    glBindBuffer(GL_ARRAY_BUFFER, mesh->buffers[2]);
    glBufferData(GL_ARRAY_BUFFER, piece->vertex_count * sizeof *piece->flows, piece->flows, GL_STATIC_DRAW);
    describe(4, 3, GL_FLOAT, sizeof(PieceFlow), offsetof(PieceFlow, flow.coordinates));
    describe(5, 3, GL_FLOAT, sizeof(PieceFlow), offsetof(PieceFlow, flow.velocity));
    describe(6, 1, GL_FLOAT, sizeof(PieceFlow), offsetof(PieceFlow, flow.strength));
    describe(7, 4, GL_UNSIGNED_BYTE, sizeof(PieceFlow), offsetof(PieceFlow, colour));
}

bool meshes_add(Meshes *meshes, const Piece *piece) {
    if (!VFR_RESERVE(&c_library, *meshes, meshes->count + 1)) return false;
    Mesh *mesh = &meshes->items[meshes->count++];
    *mesh = (Mesh){piece->origin, vfr_box_grown(&piece->box, piece->reach), .moves = piece->reach > 0,
                   .index_count = (GLsizei)(3 * piece->triangle_count), .is_water = piece->is_water};
    glGenVertexArrays(1, &mesh->array);
    glGenBuffers(VFR_COUNT_OF(mesh->buffers), mesh->buffers);
    glBindVertexArray(mesh->array);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, piece->vertex_count * sizeof *piece->vertices, piece->vertices,
                 GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, mesh->index_count * sizeof *piece->indices, piece->indices,
                 GL_STATIC_DRAW);
    describe(0, 3, GL_FLOAT, sizeof(PieceVertex), offsetof(PieceVertex, position));
    describe(1, 3, GL_FLOAT, sizeof(PieceVertex), offsetof(PieceVertex, normal));
    describe(2, 4, GL_UNSIGNED_BYTE, sizeof(PieceVertex), offsetof(PieceVertex, colour));
    describe(3, 4, GL_UNSIGNED_BYTE, sizeof(PieceVertex), offsetof(PieceVertex, finish));
    if (piece->flows) add_flows(mesh, piece);
    return glGetError() != GL_OUT_OF_MEMORY;
}

void meshes_remove(Meshes *meshes, size_t index) {
    Mesh *mesh = &meshes->items[index];
    glDeleteVertexArrays(1, &mesh->array);
    glDeleteBuffers(VFR_COUNT_OF(mesh->buffers), mesh->buffers);
    *mesh = meshes->items[--meshes->count];
}

void meshes_keep(Meshes *meshes, size_t count) {
    while (meshes->count > count) meshes_remove(meshes, meshes->count - 1);
}

void meshes_free(Meshes *meshes) {
    meshes_keep(meshes, 0);
    vfr_free(&c_library, meshes->items);
    glDeleteTextures(1, &meshes->table);
}

void meshes_pose(Meshes *meshes, const float *table, size_t row_count, Vector origin) {
    GLsizei lines = (GLsizei)(row_count / TABLE_WIDTH), rest = (GLsizei)(row_count % TABLE_WIDTH);
    if (!meshes->table) glGenTextures(1, &meshes->table);
    meshes->table_origin = origin;
    glActiveTexture(GL_TEXTURE0 + TABLE_SLOT);
    glBindTexture(GL_TEXTURE_2D, meshes->table);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, TABLE_WIDTH, lines + 1, 0, GL_RGBA, GL_FLOAT, NULL);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, TABLE_WIDTH, lines, GL_RGBA, GL_FLOAT, table);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, lines, rest, 1, GL_RGBA, GL_FLOAT,
                    table + 4 * (row_count - (size_t)rest));
    glActiveTexture(GL_TEXTURE0);
}

VfrBox meshes_box(const Meshes *meshes) {
    VfrBox box = VFR_EMPTY_BOX;
    for (size_t i = 0; i < meshes->count; i++) vfr_box_include(&box, &meshes->items[i].box);
    return box;
}

double meshes_horizon(const Meshes *meshes, Vector eye) {
    VfrBox all = meshes_box(meshes);
    return length(box_size(&all)) + length(minus(box_centre(&all), eye));
}

void set_projection(const Projection *projection) {
    const Camera *camera = &projection->camera;
    set_vector("view_right", camera->right);
    set_vector("view_up", camera->up);
    set_vector("view_forward", camera->forward);
    glUniform2f(uniform("view_spread"), (float)camera->spread[0], (float)camera->spread[1]);
    glUniform2f(uniform("view_range"), (float)projection->near, (float)projection->far);
    glUniform1i(uniform("view_is_parallel"), projection->is_parallel);
}

static bool may_be_seen(const VfrBox *box, const Projection *projection) {
    const Camera *camera = &projection->camera;
    if (projection->only && !vfr_boxes_touch(box, projection->only)) return false;
    Vector centre = minus(box_centre(box), camera->eye);
    for (int side = 0; side < 4; side++) {
        double spread = camera->spread[side / 2];
        Vector outward = scaled(side / 2 ? camera->up : camera->right, side % 2 ? 1 : -1);
        if (!projection->is_parallel) outward = moved(outward, camera->forward, -spread);
        if (dot(centre, outward) - box_reach(box, outward) > (projection->is_parallel ? spread : 0))
            return false;
    }
    return dot(centre, camera->forward) - box_reach(box, camera->forward) < projection->far;
}

void meshes_draw(const Meshes *meshes, const Projection *projection) {
    set_projection(projection);
    if (meshes->table) glUniform1i(uniform("motion_table"), TABLE_SLOT);
    for (size_t i = 0; i < meshes->count; i++) {
        const Mesh *mesh = &meshes->items[i];
        if (mesh->is_water != projection->is_of_water || !may_be_seen(&mesh->box, projection)) continue;
        set_vector("origin", minus(mesh->origin, projection->camera.eye));
        if (meshes->table) {
            set_vector("origin_in_table", minus(mesh->origin, meshes->table_origin));
            glUniform1i(uniform("moves"), mesh->moves);
        }
        glBindVertexArray(mesh->array);
        glDrawElements(GL_TRIANGLES, mesh->index_count, GL_UNSIGNED_INT, NULL);
    }
}
