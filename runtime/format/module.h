// A compiled recipe: kernels, and the layout program that places them. docs/format.md gives its
// encoding as a .vfr file.
#ifndef VFR_FORMAT_MODULE_H
#define VFR_FORMAT_MODULE_H

#include "runtime/format/code.h"
#include "runtime/interpreter/interpreter.h"

#define VFR_MAGIC "\x89VFR\r\n\x1a\n"
enum { VFR_MAGIC_SIZE = 8, VFR_CHECKSUM_SIZE = 8, VFR_FORMAT_VERSION = 1, VFR_MAX_PROGRAM_ARGUMENTS = 4 };
enum { VFR_MAX_KERNELS = 1000, VFR_MAX_DECODED_MB = 256 };

// Its code follows that of the one before.
typedef struct {
    uint32_t start, length;                  // in words
    uint32_t first_argument, argument_count; // registers
} VfrLayoutFunction;

// One for each argument of a call. A failed requirement moves to the argument that it is about, and on
// from there if that is a parameter of the caller, handed straight on.
typedef struct {
    uint32_t site;
    uint32_t parameter; // 1 + its index, or 0
} VfrBlame;

typedef enum { VFR_PARAMETER_FIXED, VFR_PARAMETER_QUANTITY, VFR_PARAMETER_BOOL } VfrParameterKind;

enum { VFR_EXPONENT_BIAS = 32 }; // what a file adds to a unit's exponent

// A `param`. One that is fixed has nothing but its name.
typedef struct {
    const char *name;
    uint32_t kind;        // VfrParameterKind
    uint32_t size;        // components
    int32_t exponents[3]; // of metres, degrees and seconds
    bool is_known;        // the default is a constant
    double usual[3];      // that default, in those units
} VfrDeclaredParameter;

enum { VFR_REACH_SIZE = 6 };

// The instructions of a kernel's prologue that give a guess at an instance's extent, low corner first.
typedef struct {
    uint32_t corners[VFR_REACH_SIZE];
} VfrReach;

typedef struct {
    const char *name;
    const char **texts;
    const char **files; // that sites refer to, relative to the recipe's folder
    VfrSite *sites;     // the first is nowhere: the standard library's errors point at the user's call
    double *constants;
    VfrDeclaredParameter *parameters;
    uint32_t *code;
    VfrLayoutFunction *functions; // the first is the main one
    VfrBlame *blames;
    VfrProgram *programs; // from wide numbers to one wide number
    VfrKernel *kernels;
    VfrReach *reaches; // one for each kernel
    uint32_t text_count, file_count, site_count, constant_count, parameter_count, register_count;
    uint32_t code_length, function_count, blame_count, program_count, kernel_count;

    // What every world of the module needs is prepared once, when it is read.
    VfrRoutine *routines;  // VFR_EVALUATOR_COUNT for each kernel
    VfrRoutine *prologues; // with an instance in each lane, and its reach after its uniforms
    size_t scratch_size;   // for any of the routines
    VfrParameter *settable;
    uint32_t settable_count;
    VfrArena arena;
} VfrModule;

bool vfr_is_module(const void *bytes, size_t size);

// Decodes and verifies a .vfr. The module keeps no pointer into `bytes`. On failure there is
// nothing to free.
bool vfr_module_read(VfrModule *module, const void *bytes, size_t size, const VfrAllocator *allocator,
                     VfrError *error);
void vfr_module_free(VfrModule *module);

// The reader's later steps.
bool vfr_code_verify(const VfrModule *module, VfrError *error);
bool vfr_module_prepare(VfrModule *module);

// How many of a recipe's units make one of the host's, which has radians for degrees.
double vfr_parameter_scale(const VfrDeclaredParameter *parameter);

#endif
