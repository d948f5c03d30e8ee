// The layout program while it is being built: nested regions of steps, on registers that are mostly written
// once. As each step is made it is folded, merged with an equal one or moved out of its loop.
#ifndef VFR_COMPILER_LOWER_STEPS_H
#define VFR_COMPILER_LOWER_STEPS_H

#include "lang/session.h"
#include "runtime/format/module.h"

typedef uint32_t Reg; // 0 is none

typedef struct Step {
    uint8_t op;      // VfrLayoutOp
    bool has_effect; // so it stays although nothing reads its results
    bool allocates;  // it may leave something on the heap
    bool is_live;
    Span span; // of its site
    Reg results[3];
    uint32_t immediates[3], operand_count;
    const Reg *operands;
    struct Region *inner[2]; // of UNLESS: then and else. Of LOOP: what precedes the first turn, and a turn.
} Step;

typedef struct Region {
    LIST(Step *) steps;
    struct Region *outer;
    struct Region *ahead; // of a loop's turn: where what does not change goes
    Reg heap_top;         // if nothing that it makes on the heap is needed after it
    bool is_closed, has_effect, allocates;
} Region;

typedef struct {
    Region *region;    // NULL for a constant
    const Step *maker; // if it is written once
    uint32_t routine;
    bool is_live;
    bool has_usual; // its value is known if no param is set
    double usual;
} Register;

typedef struct {
    Region *body;
    const Reg *arguments;
    uint32_t argument_count;
    Reg results[3];
} Routine;

typedef struct {
    Session *session;
    Arena *arena;
    LIST(Register) registers;
    LIST(Routine) routines; // the first is the main one
    uint32_t routine;       // under way
    Region *region;
    Span span;       // for the steps that follow
    bool is_by_user; // they are from outside the standard library, and fail even if nothing reads them
    size_t count;
    Table known;
    LIST(VfrSite) sites;
    Table site_indices;
    const uint32_t *file_of_source;
} Steps;

void steps_start(Steps *steps, Session *session, Arena *arena, const uint32_t *file_of_source);

Reg steps_constant(Steps *steps, double value);
bool steps_value(const Steps *steps, Reg reg, double *value); // false if it is not a constant
Reg steps_variable(Steps *steps);                             // for steps_add to write, any number of times

// Adds a step as it is, with its operands copied.
Step *steps_add(Steps *steps, Step step, const Reg *operands, size_t count);

// A step that is a function of its operands and its one immediate, if it has one.
Reg steps_compute(Steps *steps, VfrLayoutOp op, uint32_t immediate, const Reg *operands, size_t count);

// From ADD to EQUAL. `b` is 0 for an operation with one operand.
Reg steps_arithmetic(Steps *steps, VfrLayoutOp op, Reg a, Reg b);
Reg steps_select(Steps *steps, Reg condition, Reg yes, Reg no);
void steps_move(Steps *steps, Reg to, Reg from);

// Steps go into a region from when it is opened until it is closed.
Region *steps_open(Steps *steps);
void steps_close(Steps *steps);

// Joins two closed regions by a condition, and gives in `results` the `count` registers of the one taken.
void steps_choose(Steps *steps, Reg condition, Region *const branches[2], const Reg *const values[2],
                  size_t count, Reg *results);

// Opens a loop's turn and gives its index. `releases` says that nothing made in a turn outlives it.
Reg steps_open_loop(Steps *steps, Reg count, bool releases);
void steps_close_loop(Steps *steps);

// An index among the module's sites; 0 for an empty span.
uint32_t steps_site(Steps *steps, Span span);

// Drops what is not needed, assigns the machine's registers, and gives the module its constants, code and
// functions.
void steps_assemble(Steps *steps, VfrModule *module);

#endif
