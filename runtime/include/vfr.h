/* libvfr: streams the meshes of a compiled cave recipe, and answers questions about it.
 *
 *     VfrError error;
 *     VfrRecipeDefinition file = vfr_default_recipe();
 *     file.bytes = bytes, file.byte_count = byte_count;       // of a .vfr
 *     VfrRecipe *recipe = vfr_recipe_load(&file, &error);
 *     VfrCave *cave = vfr_cave_create(recipe, NULL, &error);  // NULL for the defaults
 *     VfrStream *stream = vfr_stream_create(cave, NULL, &error);
 *
 *     VfrViewer viewer = vfr_default_viewer();
 *     VfrViewerId player;
 *     vfr_viewer_add(stream, &viewer, &player, &error);
 *     while (playing) {
 *         memcpy(viewer.position, eye, sizeof viewer.position);
 *         vfr_viewer_update(stream, player, &viewer, &error);
 *         VfrTransaction change;
 *         while (vfr_stream_poll(stream, &change, &error) == VFR_POLL_CHANGED) {
 *             for (size_t i = 0; i < change.removed_count; i++) destroy_mesh(change.removed[i]);
 *             for (size_t i = 0; i < change.added_count; i++) create_mesh(&change.added[i]);
 *         }
 *     }
 *     vfr_stream_destroy(stream), vfr_cave_destroy(cave), vfr_recipe_destroy(recipe);
 *
 * Lengths are metres. Z is up, Y is north and X is east. Triangles wind counter-clockwise seen from the air.
 *
 * A function that can fail returns NULL or false and fills in `error`, which may be NULL; what it was called
 * on stays usable. The library never prints or exits, has no global state, and leaves the floating-point mode
 * as it found it. Start each definition from its vfr_default_ function, which sets `size`, so that a host
 * keeps working with a later library. Destroy streams before their cave, and caves before their recipe; NULL
 * may be destroyed.
 */
#ifndef VFR_H
#define VFR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef VFR_API
#if defined(_WIN32) && defined(VFR_BUILDING_SHARED)
#define VFR_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define VFR_API __attribute__((visibility("default")))
#else
#define VFR_API
#endif
#endif

// Defines vfr_default_NAME(), which returns that struct with its defaults. It is compiled into the host, and
// vfr_reset_NAME writes only as many bytes as `size` says, so a later library's struct may be longer.
#define VFR_DEFINE_DEFAULT(Type, name) \
    static inline Type vfr_default_##name(void) { \
        Type definition; \
        definition.size = sizeof definition; \
        vfr_reset_##name(&definition); \
        return definition; \
    }

#ifdef __cplusplus
extern "C" {
#endif

// ---- Errors and memory ----

typedef enum {
    VFR_OK,
    VFR_ERROR_MEMORY,
    VFR_ERROR_FORMAT,      // the bytes are not a .vfr that this version reads
    VFR_ERROR_REQUIREMENT, // a `require` in the recipe does not hold
    VFR_ERROR_ARITHMETIC,  // the recipe computes a NaN or an infinity, or indexes outside a list
    VFR_ERROR_LIMIT,
    VFR_ERROR_UNBOUNDED, // a feature has no end, and nothing says where to stop meshing
    VFR_ERROR_SYSTEM,
    VFR_ERROR_ROUTE,    // a route cannot be walked
    VFR_ERROR_ARGUMENT, // such as a NaN position, or a definition with no size
    VFR_ERROR_STALE,    // what the id named is gone
    VFR_ERROR_KERNELS,  // they are for another recipe, version or processor
    VFR_ERROR_MOTION    // it could fold the rock, pinch a route or throw a player
} VfrStatus;

// A place in a recipe's source. Lines and columns count characters from 1; line 0 means nowhere.
typedef struct {
    uint32_t file, line, column, length;
} VfrSite;

typedef struct {
    VfrStatus status;
    VfrSite site;
    char message[400];
} VfrError;

// `resize` behaves as realloc does, frees when `size` is 0, and may be called from any thread.
// A zeroed allocator uses the C library.
typedef struct {
    void *(*resize)(void *context, void *block, size_t size);
    void *context;
} VfrAllocator;

// Closed, and aligned with the axes.
typedef struct {
    double low[3], high[3];
} VfrBox;

// ---- Recipes ----

// A loaded .vfr. It never changes, and any number of caves may share it.
typedef struct VfrRecipe VfrRecipe;

// A recipe's shapes in machine code: from vfr_jit.h, or from an object file that `vfrc emit` wrote.
typedef struct VfrKernels VfrKernels;

typedef struct {
    uint32_t size;
    const void *bytes; // not needed after loading
    size_t byte_count;
    const VfrKernels *kernels; // must outlive the recipe; NULL to interpret, with the same results
    VfrAllocator allocator;    // for the recipe, its caves and their streams
} VfrRecipeDefinition;

VFR_API void vfr_reset_recipe(VfrRecipeDefinition *definition);
VFR_DEFINE_DEFAULT(VfrRecipeDefinition, recipe)
VFR_API VfrRecipe *vfr_recipe_load(const VfrRecipeDefinition *definition, VfrError *error);
VFR_API void vfr_recipe_destroy(VfrRecipe *recipe);

// The name of a site's file, relative to the recipe's folder, or NULL if the site is nowhere.
VFR_API const char *vfr_recipe_file(const VfrRecipe *recipe, VfrSite site);

// A value for a recipe's `param`, in metres, radians and seconds. A bool is 0 or 1.
typedef struct {
    const char *name;
    double value[3];
    uint32_t count; // of the numbers that are used: 1, or a vector's 2 or 3
} VfrParameter;

// The parameters that a cave's definition can set, with their defaults: NaN for one that is not a constant.
// The recipe owns them.
VFR_API const VfrParameter *vfr_recipe_parameters(const VfrRecipe *recipe, size_t *count);

// ---- Caves ----

// A recipe laid out for one seed. An endless one is laid out as it is explored, and forgets what is left
// behind. Any number of threads may use a cave at once.
typedef struct VfrCave VfrCave;

typedef struct {
    uint32_t size;
    bool has_seed; // or else the recipe's own is used
    uint64_t seed;
    double cell; // the lattice spacing of collision; 0 for the recipe's
    const VfrParameter *parameters;
    size_t parameter_count;
} VfrCaveDefinition;

VFR_API void vfr_reset_cave(VfrCaveDefinition *definition);
VFR_DEFINE_DEFAULT(VfrCaveDefinition, cave)
VFR_API VfrCave *vfr_cave_create(const VfrRecipe *recipe, const VfrCaveDefinition *definition,
                                 VfrError *error);
VFR_API void vfr_cave_destroy(VfrCave *cave);

// A material and its finish. Nothing here changes a position or an index.
typedef struct {
    const char *name;
    float colour[3], accent[3]; // linear RGB where a vertex's tone is 0, and where it is 255
    float pattern_scale;        // the size in metres of the grain that is finer than the mesh
    float lamination;           // from 0 for even grain to 1 for fine level layers
    float roughness, wetness;   // from 0 to 1
    float moss;                 // how much of what faces up is covered, from 0 to 1
} VfrMaterial;

typedef struct {
    uint64_t seed;
    double cell;
    VfrBox bounds; // where meshing stops
    bool is_endless;
    const VfrMaterial *materials; // owned by the cave
    size_t material_count;
} VfrCaveInfo;

VFR_API VfrCaveInfo vfr_cave_info(const VfrCave *cave);

// ---- Meshes ----

enum { VFR_TILE_CELLS = 32 };

// A tile is 32 cells each way. Its cells are 2^level of the cave's, and its position counts tiles of that
// size.
typedef struct {
    int32_t position[3];
    int32_t level;
} VfrTileKey;

typedef struct {
    float position[3]; // in cells from the tile's corner, and exact; 0 to 32 but for thin formations
    float normal[3];   // of unit length, into the air
} VfrVertex;

// What a vertex is made of. Where two materials meet it is a mixture, so that their border is smooth.
typedef struct {
    uint8_t material, other; // among the cave's
    uint8_t share;           // of `other`, in 255ths; at most 127
    uint8_t tone;            // of the finish's pattern, from its colour at 0 to its accent at 255
} VfrSurface;

// Wet rock has a pool's material as its `other`, with a share of 127 at and under the level. On water, the
// tone is the depth in these units, so a finish goes from its colour at the shore to its accent in the deeps.
#define VFR_DEPTH_OF_TONE 0.02 // metres

// Ids are never 0 in both fields. An index is reused, with a new generation, and stays below the most that
// there have been at once, so it can index the host's own array.
typedef struct {
    uint32_t index, generation;
} VfrTileId;

// Meshes lie in a few large pages, so that a renderer needs only one set of buffers and one indirect draw for
// each.
typedef struct {
    uint32_t index;                           // small; it names the same page while any tile lies in that
    uint32_t vertex_capacity, index_capacity; // a page with other capacities is a new one
} VfrPage;

typedef enum {
    VFR_LAYER_VIEW,      // what is drawn, at many levels of detail
    VFR_LAYER_COLLISION, // the lattice at the cave's cell, with no thin formations
    VFR_LAYER_WATER      // one whole pool, whose edge is vertices of the view; it reaches far out of its tile
} VfrLayer;

// One mesh. A vertex lies at (32 * key.position + position) * cell, which neighbours agree on to the bit.
// The arrays stay valid until the poll after the one that removes the tile.
typedef struct {
    VfrTileId id;
    VfrLayer layer;
    VfrTileKey key;
    double cell;
    VfrBox bounds; // of the vertices, wherever motion takes them
    const VfrVertex *vertices;
    const VfrSurface *surfaces; // one for each vertex
    const uint32_t *indices;    // three for each triangle, counted from the tile's first vertex
    uint32_t vertex_count, triangle_count;
    uint32_t lattice_triangle_count; // these come first; the rest are the closed shells of thin formations
    VfrPage page;
    uint32_t first_vertex, first_index; // within the page
    uint64_t hash;                      // of the geometry: the same on every machine
} VfrTile;

// ---- Streaming ----

// Keeps the meshes that some viewers need. Its functions may be called from any thread, but for those that
// take a transaction, which one thread calls at a time.
typedef struct VfrStream VfrStream;

// A host's job system. `submit` has `run(argument)` called once, soon, on any thread but not within `submit`
// itself. A job takes a few milliseconds at most, and every one must be run, even while the stream is
// destroyed.
typedef struct {
    void (*submit)(void *context, void (*run)(void *argument), void *argument);
    void *context;
} VfrJobSystem;

#define VFR_PIXEL 0.000614   // radians
#define VFR_LEAST_ERROR 0.02 // metres

typedef struct {
    uint32_t size;
    // The threads to start, or the most jobs to submit at once. With 0, work is done only in vfr_stream_work.
    uint32_t workers;
    VfrJobSystem jobs;       // zeroed for the stream's own threads
    size_t memory_budget;    // bytes of meshes; a view is made coarser if it would need more than half
    bool refuses_to_coarsen; // such a view is an error instead
    bool omits_formations;   // the thin ones, for a host that draws instances of its own from vfr_cave_visit
    // An edit that touches more tiles finer than the cell than this is published without them, and they
    // return later. With 0 every edit is published soonest, and the rock around it flickers.
    uint32_t most_fine_repairs;
} VfrStreamDefinition;

VFR_API void vfr_reset_stream(VfrStreamDefinition *definition);
VFR_DEFINE_DEFAULT(VfrStreamDefinition, stream)
VFR_API VfrStream *vfr_stream_create(VfrCave *cave, const VfrStreamDefinition *definition, VfrError *error);
VFR_API void vfr_stream_destroy(VfrStream *stream);

typedef struct {
    uint32_t index, generation;
} VfrViewerId;

typedef struct {
    uint32_t size;
    double position[3];
    double velocity[3];   // a second; what lies ahead is made first, and collision reaches further that way
    double load_radius;   // how far it sees; 0 for collision alone, as on a server
    double retain_radius; // meshes that it no longer needs are kept this far, in case it does again
    double collision_radius; // 0 for none
    double error;            // the most that the mesh may seem to be off the true rock, in units of VFR_PIXEL
} VfrViewer;

VFR_API void vfr_reset_viewer(VfrViewer *definition);
VFR_DEFINE_DEFAULT(VfrViewer, viewer)
VFR_API bool vfr_viewer_add(VfrStream *stream, const VfrViewer *viewer, VfrViewerId *id, VfrError *error);
// Work for a place that the viewer has left is cancelled.
VFR_API bool vfr_viewer_update(VfrStream *stream, VfrViewerId id, const VfrViewer *viewer, VfrError *error);
VFR_API bool vfr_viewer_remove(VfrStream *stream, VfrViewerId id, VfrError *error);

// Apply all of it between two frames, removals first, and the view is never seen with a crack or a hole. Its
// arrays are valid until the next poll.
typedef struct {
    const VfrTileId *removed;
    const VfrTile *added;
    size_t removed_count, added_count;
} VfrTransaction;

typedef enum {
    VFR_POLL_FAILED,  // `error` says why; the stream goes on as far as it can
    VFR_POLL_WORKING, // there is nothing yet
    VFR_POLL_SETTLED, // the host has all that the viewers need
    VFR_POLL_CHANGED  // here is a transaction
} VfrPollResult;

// Takes the next transaction. It never waits.
VFR_API VfrPollResult vfr_stream_poll(VfrStream *stream, VfrTransaction *transaction, VfrError *error);

// The same, but does or waits for the work, so it is never VFR_POLL_WORKING. For loading screens and tools.
VFR_API VfrPollResult vfr_stream_wait(VfrStream *stream, VfrTransaction *transaction, VfrError *error);

// The same, but only until the cave's edits so far are published. Call it in place of vfr_stream_poll to have
// a dig drawn in the frame in which it was made.
VFR_API VfrPollResult vfr_stream_catch_up(VfrStream *stream, VfrTransaction *transaction, VfrError *error);

// Does one job on this thread. False if there is none to do at present.
VFR_API bool vfr_stream_work(VfrStream *stream);

typedef struct {
    uint32_t size;                           // set this to its sizeof
    uint64_t tiles, triangles, vertices;     // in the view as last published
    uint64_t hash;                           // of that view: the sum of its tiles'
    uint64_t collision_tiles;                // as last published
    uint64_t tiles_made, field_evaluations;  // since the start
    uint64_t layouts;                        // that the cave has run
    uint64_t queued;                         // jobs that wait or run
    uint64_t pages, page_bytes, mesh_bytes;  // the last is the part of the pages that is in use
    uint64_t scratch_bytes, structure_bytes; // the workers' own memory, and the octree's
    double coarsening; // by which the budget multiplies each viewer's error; 1 if it is met
} VfrCounters;

VFR_API bool vfr_stream_counters(VfrStream *stream, VfrCounters *counters, VfrError *error);

// ---- Points ----
//
// No query needs a stream or a mesh, and any thread may ask. An answer is the same to the bit on every
// machine, singly or in a batch, whatever was asked before. Queries ignore the cave's `bounds`.

typedef enum { VFR_AIR, VFR_ROCK, VFR_WATER } VfrSubstance;

typedef struct {
    VfrSubstance substance;
    uint32_t material; // of rock or water, among the cave's
    uint64_t feature;  // the shape that decides the point, or 0 in untouched rock
} VfrPointInfo;

// `points` holds x, y and z for each of `count`. Neighbours in the array that lie close together share work.
VFR_API bool vfr_query_points(VfrCave *cave, const double *points, size_t count, VfrPointInfo *answers,
                              VfrError *error);

typedef struct {
    bool is_water;         // the rest is zero unless it is
    uint64_t pool;         // an id that stays the same when other features change
    double level;          // of the surface
    double depth;          // from that level to the bed under the point
    double shore_distance; // on the map, to the nearest place where the surface meets rock
} VfrWaterInfo;

// More about points that may be water.
VFR_API bool vfr_query_water(VfrCave *cave, const double *points, size_t count, VfrWaterInfo *answers,
                             VfrError *error);

// Copies the name of the feature that holds a point, such as "hall" or "wing.cell", or "" if none does. Where
// cavities overlap it is a place before a passage, and then the largest. It fails if `size` bytes are too
// few.
VFR_API bool vfr_name_at(VfrCave *cave, const double point[3], char *name, size_t size, VfrError *error);

// The same for the `feature` of an answer or a hit, given the position where it was found.
VFR_API bool vfr_feature_name(VfrCave *cave, uint64_t feature, const double position[3], char *name,
                              size_t size, VfrError *error);

// ---- Collision ----
//
//     VfrCollider *collider = vfr_collider_create(cave, NULL, &error);
//     VfrCapsule body = {{x, y, z}, {0, 0, 0.54}, 0.34};
//     VfrHit hit;
//     vfr_sweep(collider, &body, velocity, speed * seconds, &hit, &error);
//     memcpy(body.centre, hit.centre, sizeof body.centre); // as far as it could go

// Answers rays and sweeps with the very triangles of VFR_LAYER_COLLISION and of the thin formations. It makes
// them a few cells at a time, just where it is asked, and remembers them. Any number of threads may use it at
// once. Destroy it before its cave.
typedef struct VfrCollider VfrCollider;

typedef struct {
    uint32_t size;
    size_t memory_budget; // bytes that it may remember, for each thread that asks at the same time
} VfrColliderDefinition;

VFR_API void vfr_reset_collider(VfrColliderDefinition *definition);
VFR_DEFINE_DEFAULT(VfrColliderDefinition, collider)
VFR_API VfrCollider *vfr_collider_create(VfrCave *cave, const VfrColliderDefinition *definition,
                                         VfrError *error);
VFR_API void vfr_collider_destroy(VfrCollider *collider);

// All within `radius` of the line from centre - half_axis to centre + half_axis. With no axis it is a sphere,
// and with no radius either, a point.
typedef struct {
    double centre[3], half_axis[3], radius;
} VfrCapsule;

#define VFR_LEAST_RADIUS 0.001 // metres, of any body but a point
#define VFR_SKIN 1e-6          // metres by which a body stops short of rock, so that it can start from there
enum {
    VFR_MOST_REACH_IN_CELLS = 16384, // 4,096 m at the usual cell
    VFR_MOST_BODY_IN_CELLS = 128     // from end to end
};

typedef enum {
    VFR_CLEAR,       // it meets nothing
    VFR_HIT,         // it moves by `distance`, and then touches rock
    VFR_OVERLAPPING, // it starts partly in rock, and moving by `depth` along `normal` clears the deepest part
    VFR_BURIED // its centre starts in rock, or its axis passes through some; there is no way out to give
} VfrOutcome;

typedef struct {
    VfrOutcome outcome;
    uint32_t material;
    double distance;  // that it can move: all its reach if it is clear, and 0 if it starts in rock
    double centre[3]; // where that leaves it
    // The rest, and the material, are zero if it is clear or buried.
    double position[3], normal[3]; // on the rock, and of unit length into the air
    double depth;
    uint64_t feature;   // the shape whose surface this is
    double velocity[3]; // of the rock there, a second; see vfr_motion.h
} VfrHit;

// A direction may have any length but zero. A reach may be 0, which tests for overlap.
VFR_API bool vfr_cast_ray(VfrCollider *collider, const double from[3], const double direction[3],
                          double reach, VfrHit *hit, VfrError *error);
VFR_API bool vfr_ground_below(VfrCollider *collider, const double point[3], double reach, VfrHit *hit,
                              VfrError *error);
VFR_API bool vfr_sweep(VfrCollider *collider, const VfrCapsule *body, const double direction[3], double reach,
                       VfrHit *hit, VfrError *error);

typedef struct {
    VfrCapsule body; // a point, for a ray
    double direction[3], reach;
    bool ignores_formations; // the thin ones
} VfrCast;

// Rays and sweeps in a batch. If one is wrong, the message gives its index, and none is answered.
VFR_API bool vfr_cast_many(VfrCollider *collider, const VfrCast *casts, size_t count, VfrHit *hits,
                           VfrError *error);

// Finds where each body at rest sinks deepest into the true rock, with all the relief that is too fine for
// collision: for a hand on a wall, say. The outcome is never VFR_HIT. To find rock that is merely near, add
// to the radius, and take that from the depth.
VFR_API bool vfr_find_contacts(VfrCollider *collider, const VfrCapsule *bodies, size_t count, VfrHit *hits,
                               VfrError *error);

// ---- Meaning ----

// The standard library makes these kinds:
//   chamber, junction  the middle of the floor; `size` is the full extent
//   mouth, station     the floor of a passage at its ends, and at a quarter, half and three quarters
//                      of its length; `facing` is along it, inward at a mouth; `size` is width, 0, height;
//                      `tag` is from, quarter, half, three_quarters or to
//   arm                a passage or shaft where it ends at a place; `facing` is away from the place
//   shaft, entrance    the top of a shaft; where a cave meets the open air
//   sky                the ground, where the world has open air above; `size` is what is worth seeing
//   pool               the middle of a designed pool's surface; `size` is its extent and its depth
//   survey             a survey's station; `tag` is its name, and `size` that of the passage there
//   marker             a point that the recipe asked for; `facing` is the surface's normal
typedef struct {
    uint64_t id;      // stays the same when other features change
    const char *name; // of the feature that made it, with those that hold it: "hall", "wing.cell"
    const char *kind, *tag;
    double position[3];
    float facing[3], size[3];
} VfrMarker;

// A node of the cave's graph: a chamber, a junction, an entrance, or anywhere else that a passage ends.
typedef struct {
    uint64_t id; // follows from its position
    double position[3];
    const VfrMarker *marker; // of kind chamber, junction, entrance or survey; NULL if it has none
    uint32_t passage_count;  // of the ends that meet here
} VfrPlace;

// The centre line of a passage or a shaft, as a surveyor would draw it. Lines that meet share an end exactly.
typedef struct {
    const char *name;
    const double (*points)[3];
    size_t point_count; // 2 or more
} VfrCentreLine;

// An edge of the graph.
typedef struct {
    uint64_t id;        // follows from its points
    uint64_t places[2]; // at its first point and its last
    double length;
    VfrCentreLine line;
} VfrPassage;

// A capsule that stands on its lower end, in metres. `grade` is rise over run.
typedef struct {
    double radius, height, step, grade;
} VfrWalker;

// A way that the recipe promises can be walked, once any plugs are dug out.
typedef struct {
    const char *name;
    VfrSite site;
    VfrWalker walker;
    bool is_protected;
    const double (*points)[3]; // along the middle of the floor, at most 25 cm apart
    size_t point_count;        // 2 or more
    double wade;               // no pool is deeper than this along it
} VfrRoute;

// Two spheres and all between them. For an engine that has only capsules, use the larger radius.
typedef struct {
    double ends[2][3], radii[2];
} VfrCone;

enum { VFR_MOST_CONES = 16 };

// A thin formation, which VFR_LAYER_COLLISION leaves out, as simple shapes that together hold all of it.
typedef struct {
    uint64_t id; // the `feature` of a hit on it
    const char *name;
    uint32_t material, cone_count;
    double root[3];
    VfrCone cones[VFR_MOST_CONES];
} VfrFormation;

// Any function may be NULL. One returns false to end the visit, and may ask other queries meanwhile. What it
// is shown, with all that that points to, lasts only until it returns, as an endless cave forgets.
typedef struct {
    uint32_t size;
    void *context;
    bool (*marker)(void *context, const VfrMarker *marker);
    bool (*place)(void *context, const VfrPlace *place);
    bool (*passage)(void *context, const VfrPassage *passage);
    bool (*route)(void *context, const VfrRoute *route);
    bool (*formation)(void *context, const VfrFormation *formation);
} VfrVisitor;

enum { VFR_MOST_VISIT_IN_CELLS = 16384 }; // east to west and north to south, in an endless cave

// Shows each thing that touches the box, whole and once, in an order that is the same on every machine. A
// formation may be shown that only comes near. The box may be infinite, within the limit above.
VFR_API void vfr_reset_visitor(VfrVisitor *definition);
VFR_DEFINE_DEFAULT(VfrVisitor, visitor)
VFR_API bool vfr_cave_visit(VfrCave *cave, const VfrBox *box, const VfrVisitor *visitor, VfrError *error);

typedef struct {
    bool holds;
    double position[3]; // unless it holds: where the first fault is,
    VfrError fault;     // and what it is, with a remedy
} VfrRouteVerdict;

// Walks the route's walker over this cave's collision triangles and formations, as `vfrc check` does. The
// route may be one from a visit, or the host's own. A broken route is a verdict, and no failure.
VFR_API bool vfr_route_check(VfrCave *cave, const VfrRoute *route, VfrRouteVerdict *verdict, VfrError *error);

// ---- Edits ----
//
//     VfrEdit dig = vfr_default_edit();
//     memcpy(dig.at, hit.position, sizeof dig.at);
//     dig.radius = 1;
//     VfrEditResult result = vfr_default_edit_result();
//     if (vfr_edit(cave, &dig, &result, &error)) gold += result.removed[ore];
//
// An edit counts from the moment that its call returns: every query sees it, and streams publish it in one
// transaction. Any thread may edit. A call that fails, and an edit that is refused, change nothing.

#define VFR_EDIT_QUANTUM (1.0 / 1024) // metres; an edit's lengths are rounded to this
#define VFR_FIRST_PICKED_ID ((uint64_t)1 << 52)
#define VFR_LEAST_EDIT 0.01 // metres, of a radius or a side

enum {
    VFR_MOST_EDIT_IN_CELLS = 256,  // from end to end: 64 m at the usual cell
    VFR_MOST_DEBRIS_IN_CELLS = 16, // the longest piece that falls when it is cut loose
    VFR_UNDO_HORIZON = 1024,       // the latest digs and fills that can be undone
    VFR_MOST_PROVISIONAL_EDITS = 256,
    VFR_MOST_EDIT_BYTES = 192,
    VFR_MATERIAL_SLOTS = 256
};

// VFR_SET_LEVEL takes only `at`: a spot that a pool of the recipe covers on the map, and its new level.
typedef enum { VFR_DIG, VFR_FILL, VFR_UNDO, VFR_REDO, VFR_SET_LEVEL } VfrOperation;

typedef enum {
    VFR_SHAPE_SPHERE,  // at, radius
    VFR_SHAPE_CAPSULE, // at, to, radius
    VFR_SHAPE_BOX,     // at, sides, turn
    VFR_SHAPE_BLAST,   // at, radius: rough, within the sphere, and holding one of 0.72 of its radius
    VFR_SHAPE_BRUSH    // at, brush, scale, turn: a `brush` of the recipe, with its origin moved to `at`
} VfrEditShape;

#define VFR_OWN_ROCK UINT32_MAX // as a fill's material: the world's `rock`

typedef struct {
    uint32_t size;
    VfrOperation operation;
    // An edit whose id has been applied before does nothing. Ids are below VFR_FIRST_PICKED_ID: a player's
    // number times 2^32, plus a count, will do. With 0 the cave picks one.
    uint64_t id;
    bool has_revision; // it is refused unless the cave is at `revision`
    uint64_t revision;
    uint64_t target; // the id to undo or redo; 0 for the latest that can be

    VfrEditShape shape;
    double at[3], to[3], sides[3], radius, scale;
    double turn[4];    // a quaternion: x, y, z, w
    uint64_t brush;    // from vfr_brush_id
    uint32_t material; // of a fill
    // A dig leaves material m if bit m % 64 of word m / 64 is set.
    uint64_t spared_materials[VFR_MATERIAL_SLOTS / 64];

    // The rest is for this call alone, and is neither sent nor saved.
    bool is_dry_run;          // gives the result, and changes nothing
    bool is_provisional;      // see vfr_edit_drop
    bool refuses_clipping;    // it is refused if it cannot be done whole
    const VfrCapsule *bodies; // a fill is refused if it would touch one
    size_t body_count;

    // These are for moving rock, and are sent and saved; see vfr_motion.h.
    bool has_tick; // or else it takes the cave's; set it in an edit that is to be encoded
    bool is_fixed; // a dig, by a sphere or a capsule, that stays where it is while rock moves through it
    int64_t tick;  // at which the shape is where it says
    double wave;   // from 0 to 1: the strength of a wave that starts from `at`
} VfrEdit;

VFR_API void vfr_reset_edit(VfrEdit *definition);
VFR_DEFINE_DEFAULT(VfrEdit, edit)
VFR_API uint64_t vfr_brush_id(const char *name);

typedef enum { VFR_APPLIED, VFR_CLIPPED, VFR_REFUSED } VfrEditOutcome;

typedef enum {
    VFR_NO_REASON,
    // Why an edit is clipped, or refused for that:
    VFR_PROTECTED,     // it meets a protected route's support or corridor, or an `undiggable` shape
    VFR_OUT_OF_BOUNDS, // it comes within half a cell of the world's `bounds`
    VFR_SPARED_MATERIAL,
    // Why else it is refused:
    VFR_WOULD_BURY,
    VFR_DUPLICATE,
    VFR_TOO_EARLY,    // its revision is yet to come: send it again after those between
    VFR_TOO_LATE,     // its revision has passed
    VFR_NO_SUCH_EDIT, // there is none to undo or redo within the horizon
    VFR_CONFLICT      // a later edit, which still stands, overlaps the one to undo or redo
} VfrEditReason;

typedef enum { VFR_DEBRIS_ROCK, VFR_DEBRIS_FORMATION, VFR_DEBRIS_MARKER } VfrDebrisKind;

// Something that an edit has cut loose, and that is no longer in the cave.
typedef struct {
    VfrDebrisKind kind;
    uint32_t material;  // that most of it is
    uint64_t id;        // of a formation or a marker
    double position[3]; // the middle of a piece of rock, a formation's root, or the marker's own
    VfrBox bounds;
    double volume; // of a piece of rock, which `removed` includes
} VfrDebris;

typedef struct {
    uint32_t size;
    // Set these two to get the debris. What does not fit is counted, but not given.
    VfrDebris *debris;
    size_t debris_capacity, debris_count;

    VfrEditOutcome outcome;
    VfrEditReason reason;
    uint64_t id;
    uint64_t other_id;       // the edit that is undone or redone, or that conflicts
    uint64_t revision, hash; // of the cave afterwards, as in VfrEditState
    VfrBox bounds;           // of all that changed
    // Cubic metres of each material: a cell's volume for each lattice point that changed.
    double removed[VFR_MATERIAL_SLOTS], added[VFR_MATERIAL_SLOTS];
    // The edit as it was applied, with its id and its revision, for a server to send to every client. It is
    // empty unless the cave's revision has advanced.
    uint8_t bytes[VFR_MOST_EDIT_BYTES];
    size_t byte_count;
    double wave; // the strength of the wave that it started, which is less if others overlap that
} VfrEditResult;

VFR_API void vfr_reset_edit_result(VfrEditResult *definition);
VFR_DEFINE_DEFAULT(VfrEditResult, edit_result)

// `result` may be NULL. A refusal is a result, and no failure. If the cave has a save, the edit is on disk
// before anything sees it.
VFR_API bool vfr_edit(VfrCave *cave, const VfrEdit *edit, VfrEditResult *result, VfrError *error);

// Provisional edits count in neither.
typedef struct {
    uint64_t revision; // how many edits have been applied, undoing and redoing included
    uint64_t hash;     // of the recipe's geometry, the seed and the edits that stand; it costs nothing to ask
    size_t provisional_count;
} VfrEditState;

VFR_API bool vfr_edit_state(VfrCave *cave, VfrEditState *state, VfrError *error);

// ---- Several players ----
//
// A client applies its own dig or fill with `is_provisional` and an id, and sends it to the server. It shows
// at once, after all other edits. The server applies it, and sends the result's bytes to every client. When a
// client applies those, they replace its provisional edit of that id. If the server refuses, the client drops
// it.

VFR_API bool vfr_edit_drop(VfrCave *cave, uint64_t id, VfrError *error);

// An edit's wire form, with a checksum. Decoding sets all but `size` and what is for one call alone. With
// `used` it says how many bytes it took, and without, it must take all.
VFR_API bool vfr_edit_encode(const VfrEdit *edit, uint8_t bytes[VFR_MOST_EDIT_BYTES], size_t *byte_count,
                             VfrError *error);
VFR_API bool vfr_edit_decode(const void *bytes, size_t byte_count, VfrEdit *edit, size_t *used,
                             VfrError *error);

// Gives all of a cave's edits, with what can be undone, for a player who joins late or has drifted. `take` is
// called once, and the bytes last until it returns.
VFR_API bool vfr_snapshot_write(VfrCave *cave,
                                void (*take)(void *context, const void *bytes, size_t byte_count),
                                void *context, VfrError *error);

// Replaces a cave's edits, and those in its save, with a snapshot of the same world. Provisional edits stay,
// but for those that it confirms.
VFR_API bool vfr_snapshot_read(VfrCave *cave, const void *bytes, size_t byte_count, VfrError *error);

// ---- Saves ----

typedef struct {
    uint32_t size;
    const char *path;  // in UTF-8
    bool is_read_only; // its edits are loaded, and later ones are not saved
    bool carries_over; // a save of another recipe, seed or cell is taken as far as it can be, and not refused
} VfrSaveDefinition;

typedef struct {
    uint32_t size; // set this to its sizeof
    bool was_created, was_carried_over;
    uint64_t dropped_bytes; // of a last edit that was cut short, and so never acknowledged
    // When it is carried over, every hole and fill stays where it is, but for these:
    uint64_t dropped_edits;     // the recipe no longer has their brush, or they are now too large
    uint64_t without_material;  // are now of the world's `rock`
    uint64_t broken_formations; // of the new recipe, which old holes touch
} VfrSaveReport;

VFR_API void vfr_reset_save(VfrSaveDefinition *definition);
VFR_DEFINE_DEFAULT(VfrSaveDefinition, save)

// Loads a save into a cave that has no edits, and from then on saves each edit until the cave is destroyed. A
// file that is missing is created, with the cave's edits if it has any. One writer has a save at a time, and
// another fails at once. A failure leaves the file as it was. `report` may be NULL.
VFR_API bool vfr_save_open(VfrCave *cave, const VfrSaveDefinition *definition, VfrSaveReport *report,
                           VfrError *error);

#ifdef __cplusplus
}
#endif

#endif
