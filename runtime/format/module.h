// A compiled recipe: kernels, and the layout program that places them. docs/format.md gives its
// encoding as a .vfr file.
#ifndef VFR_FORMAT_MODULE_H
#define VFR_FORMAT_MODULE_H

#include "runtime/base/memory.h"
#include "runtime/ir/program.h"

#define VFR_MAGIC "\x89VFR\r\n\x1a\n"
enum { VFR_MAGIC_SIZE = 8, VFR_CHECKSUM_SIZE = 8, VFR_FORMAT_VERSION = 1 };

// The layout program is a tree of expressions over numbers, vectors, texts and lists.
// The numbering is part of the format: only append.
// X(name, least children, most children)
#define VFR_LAYOUT_OPS(X) \
    X(NUMBER, 0, 0)         /* `detail` constants from `operand`: a number or a vector */ \
    X(TEXT, 0, 0)           /* texts[operand] */ \
    X(LOCAL, 0, 0)          /* slot `operand` of this function */ \
    X(GLOBAL, 0, 0)         /* slot `operand` of the main function */ \
    X(STORE, 1, 1)          /* sets slot `operand` */ \
    X(BLOCK, 0, UINT32_MAX) /* the last child's value */ \
    X(IF, 3, 3)             /* condition, then, else */ \
    X(CALL, 0, UINT32_MAX)  /* functions[operand] */ \
    X(ARITHMETIC, 1, 2)     /* IR operation `detail`, on each component */ \
    X(PROGRAM, 0, 4)        /* programs[operand], on numbers */ \
    X(VECTOR, 2, 3)         /* from numbers */ \
    X(LIST, 0, UINT32_MAX)  /* also a range, a record or a shape's arguments */ \
    X(MEMBER, 1, 1)         /* item `operand` of a list or a vector */ \
    X(ITEM, 2, 2)           /* list, index */ \
    X(COUNT, 1, 1)          /* of a list's items */ \
    X(SEQUENCE, 2, 2)       /* the whole numbers from the first to the second */ \
    X(FOR, 2, 2)            /* list, body: the item in slot `operand`, its index in the next */ \
    X(REDUCE, 1, 2)         /* list, and a value if it is empty, by IR operation `detail` */ \
    X(SCOPE, 2, 2)  /* key, body: extends the identity; `operand` is 1 + the text of a feature's name */ \
    X(RANDOM, 0, 0) /* the scope's next number, from 0 up to 1 */ \
    X(FAIL, 0, UINT32_MAX)  /* pieces of a message; `operand` is 1 + the parameter to blame */ \
    X(PLACE, 1, UINT32_MAX) /* list of settings, arguments of kernels[operand]; `detail` is a VfrRole */ \
    X(WORLD, 3, 3)          /* seed, cell, bounds */ \
    X(DEFER, 1, UINT32_MAX) /* phase, arguments of functions[operand], which is called in that phase */ \
    X(ROCK, 1, 1)           /* the host rock's material */ \
    X(MATERIAL, 7, 7)       /* the fields of a VfrMaterial after its name; gives its number */ \
    X(MARK, 5, 5)           /* kind, tag, position, facing, size */ \
    X(POST, 3, 3)           /* channel, address, value */ \
    X(POSTED, 2, 2)         /* channel, address; gives the values from earlier phases */ \
    X(WAYS, 3, 3)           /* [from, to, cost] links, sources, target; gives [flows, links taken] */ \
    X(CENTRE_LINE, 1, 1)    /* points */ \
    X(ROUTE, 6, 6)          /* points, the fields of a VfrWalker, whether it is protected */ \
    X(RUNNING_SUMS, 1, 1)   /* numbers; gives one more, from 0 to their total */ \
    X(COUNT_UP_TO, 2, 2)    /* rising numbers, a number; gives how many are no greater */ \
    X(REGION, 0, 0)         /* the corners of the part of the world that is wanted */ \
    X(PROBE, 3, 3)          /* from, direction, reach; gives [distance, normal] of the first rock */ \
    X(SPREAD, 2, 2)         /* points, spacing; gives the indices of those that keep it */ \
    X(SIGHT, 1, 1)          /* distance; gives whether the layout is for near tiles */

typedef enum {
#define X(name, least, most) VFR_LAYOUT_##name,
    VFR_LAYOUT_OPS(X)
#undef X
        VFR_LAYOUT_OP_COUNT
} VfrLayoutOp;

// What FOR does with the values of its body, as its `detail`.
typedef enum { VFR_FOR_DISCARD, VFR_FOR_COLLECT, VFR_FOR_CONCATENATE } VfrForMode;

// What a placed shape does, and its settings.
typedef enum {
    VFR_SOLID,   // stage, material: is air or rock, and is meshed on the lattice
    VFR_THIN,    // stage, material, anchor, sides, rings: is rock, and is meshed from its surface evaluator
    VFR_DEPOSIT, // stage, material: changes the host rock's material within it
    VFR_TINT,    // stage, material: adds its value to the tone of that material, or of all the host rock
    VFR_ROLE_COUNT,
} VfrRole;

// Nodes are stored children first.
typedef struct {
    uint8_t op; // VfrLayoutOp
    uint8_t detail;
    uint32_t operand;
    uint32_t first_child, child_count; // a range of the module's `children`
    VfrSite site; // none within the standard library, so that errors point at the user's call
} VfrLayoutNode;

// Arguments arrive in the first slots.
typedef struct {
    uint32_t root, slot_count;
} VfrLayoutFunction;

typedef struct {
    const char *name;
    const char **texts;
    const char **files; // that sites refer to, relative to the recipe's folder
    double *constants;
    VfrLayoutNode *nodes;
    uint32_t *children;
    VfrLayoutFunction *functions; // the first is the main one
    VfrProgram *programs;         // from wide numbers to one wide number
    VfrKernel *kernels;
    uint32_t text_count, file_count, constant_count, node_count, function_count, program_count, kernel_count;
    VfrArena arena;
} VfrModule;

enum { VFR_MAX_PROGRAM_ARGUMENTS = 4 };

bool vfr_is_module(const void *bytes, size_t size);

// Decodes and verifies a .vfr. The module keeps no pointer into `bytes`. On failure there is
// nothing to free.
bool vfr_module_read(VfrModule *module, const void *bytes, size_t size, const VfrAllocator *allocator,
                     VfrError *error);
void vfr_module_free(VfrModule *module);

#endif
