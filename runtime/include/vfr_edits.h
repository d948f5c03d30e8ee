#ifndef VFR_EDITS_H
#define VFR_EDITS_H

#include "vfr.h"

#ifdef __cplusplus
extern "C" {
#endif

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
} VfrEdit;

VFR_API VfrEdit vfr_default_edit(void);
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
} VfrEditResult;

VFR_API VfrEditResult vfr_default_edit_result(void);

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

VFR_API VfrSaveDefinition vfr_default_save(void);

// Loads a save into a cave that has no edits, and from then on saves each edit until the cave is destroyed. A
// file that is missing is created, with the cave's edits if it has any. One writer has a save at a time, and
// another fails at once. A failure leaves the file as it was. `report` may be NULL.
VFR_API bool vfr_save_open(VfrCave *cave, const VfrSaveDefinition *definition, VfrSaveReport *report,
                           VfrError *error);

#ifdef __cplusplus
}
#endif

#endif
