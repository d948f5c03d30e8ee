// The state of a running layout program, shared by the files that interpret it. Values carry their
// kind and every use checks it, so a program from anywhere can fail but cannot misbehave.
#ifndef VFR_LAYOUT_MACHINE_H
#define VFR_LAYOUT_MACHINE_H

#include "runtime/layout/layout.h"

// The kinds from NUMBER to TRIPLE equal their count of components.
typedef enum { VALUE_NOTHING, VALUE_NUMBER, VALUE_PAIR, VALUE_TRIPLE, VALUE_LIST, VALUE_TEXT } ValueKind;

typedef struct Value {
    ValueKind kind;
    union {
        double numbers[3];
        uint64_t words[3]; // whichever it holds
        struct {
            const struct Value *items;
            size_t count;
        };
        const char *text;
    };
} Value;

typedef struct Naming {
    const char *name;
    const struct Naming *outer;
} Naming;

// A call that waits for its phase, with all that it needs of its caller.
typedef struct {
    const VfrLayoutNode *node;
    const Value *arguments;
    const Naming *naming;
    uint64_t key;
    VfrSite user_site;
    uint32_t phase;
} Deferred;

typedef struct {
    uint64_t address, sender;
    size_t serial;
    Value value;
} Letter;

enum { PHASE_COUNT = 16 };

typedef struct {
    const VfrModule *module;
    const VfrOverrides *overrides;
    const VfrAllocator *allocator;
    VfrLayout *layout;
    VfrError *error;
    const VfrProber *prober;
    VfrArena lists;
    VFR_ARRAY(Deferred) deferred;
    uint32_t phase;
    VFR_ARRAY(Letter) letters;
    size_t earlier_features, delivered; // the features and letters made before this phase
    const Naming *naming;
    VFR_ARRAY(Value) stack;      // frames, and the operands of nodes under way
    VFR_ARRAY(VfrScalar) values; // for IR programs
    size_t frame, frame_size, global_count;
    uint64_t key, draws; // of the innermost scope
    int64_t fuel;
    uint32_t depth;
    uint32_t blamed;   // while a failure unwinds: 1 + the parameter whose argument is at fault
    VfrSite user_site; // the innermost call from outside the standard library
    bool seed_is_used;
} Machine;

bool vfr_machine_evaluate(Machine *machine, uint32_t node, Value *result);

// Runs a function whose arguments are the top `count` values of the stack.
bool vfr_machine_enter(Machine *machine, const VfrLayoutNode *node, size_t count, Value *result);
bool vfr_machine_push(Machine *machine, const VfrLayoutNode *node, const Value *values, size_t count);

// Copies the items, if there are any to copy. Returns NULL on failure.
Value *vfr_machine_list(Machine *machine, const VfrLayoutNode *node, const Value *from, size_t count,
                        Value *result);

static inline Value number(double value) {
    return (Value){.kind = VALUE_NUMBER, .numbers = {value}};
}

static inline bool is_whole(const Value *value, double least, double most) {
    double number = value->numbers[0];
    return value->kind == VALUE_NUMBER && number >= least && number <= most && number == floor(number);
}

// Whether the values have these kinds, each written as a digit.
static inline bool have_kinds(const Value *values, const char *kinds) {
    for (; *kinds; kinds++, values++)
        if ((int)values->kind != *kinds - '0') return false;
    return true;
}

static inline int compare_points(const double a[3], const double b[3]) {
    for (int k = 0; k < 3; k++)
        if (a[k] != b[k]) return a[k] < b[k] ? -1 : 1;
    return 0;
}

// Makes a list of the values on the stack above `top`.
static inline bool vfr_machine_gather(Machine *machine, const VfrLayoutNode *node, size_t top,
                                      Value *result) {
    return vfr_machine_list(machine, node, machine->stack.items + top, machine->stack.count - top, result) !=
           NULL;
}

// The names of the open features, outermost first, joined by dots. NULL if memory runs out.
const char *vfr_machine_name(Machine *machine);

void vfr_sort_markers(VfrLayout *layout);
void vfr_machine_deliver(Machine *machine);
bool vfr_machine_spread(Machine *machine, const VfrLayoutNode *node, Value points, double spacing,
                        Value *result);

// These take their node's evaluated children.
bool vfr_machine_post(Machine *machine, const Value *operands);
bool vfr_machine_collect(Machine *machine, const VfrLayoutNode *node, const Value *operands, Value *result);
bool vfr_machine_find_ways(Machine *machine, const VfrLayoutNode *node, const Value *operands, Value *result);
bool vfr_machine_defer(Machine *machine, const VfrLayoutNode *node, const Value *operands);
bool vfr_machine_serve(Machine *machine, const VfrLayoutNode *node, const Value *operands, Value *result);
bool vfr_machine_place(Machine *machine, const VfrLayoutNode *node, const Value *operands);
bool vfr_machine_set_world(Machine *machine, const VfrLayoutNode *node, const Value *operands);
bool vfr_machine_fail(Machine *machine, const VfrLayoutNode *node, const Value *pieces);

// The node's site if the user wrote it, or else that of the user's call that led there.
VfrSite vfr_machine_site(const Machine *machine, const VfrLayoutNode *node);

#define MACHINE_FAIL(machine, node, status, ...) \
    (vfr_error_set((machine)->error, status, __VA_ARGS__), \
     (machine)->error->site = vfr_machine_site(machine, node), false)
#define MACHINE_OUT_OF_FUEL(machine, node) \
    MACHINE_FAIL(machine, node, VFR_ERROR_LIMIT, "laying out the recipe takes too many steps")
#define MACHINE_MALFORMED(machine, node) \
    MACHINE_FAIL(machine, node, VFR_ERROR_FORMAT, "the compiled recipe's layout program is malformed")

#endif
