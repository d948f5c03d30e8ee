// The command line.
#ifndef VFR_COMPILER_CLI_OPTIONS_H
#define VFR_COMPILER_CLI_OPTIONS_H

#include "compiler/render/picture.h"
#include "lang/base/files.h"
#include "lang/base/text.h"
#include "runtime/bake/plan.h"
#include "runtime/include/vfr_motion.h"

enum { EXIT_BAD_INPUT = 1, EXIT_BAD_USAGE = 2 };

#define PURPOSE "compiles .cave recipes and meshes them"
#define EXIT_STATUSES "0 done, 1 bad input or a failed check, 2 bad usage."

// Options come in sets, and each command takes some of the sets.
enum {
    TAKES_RECIPE = 1 << 0,
    TAKES_JSON = 1 << 1,
    TAKES_BACK_END = 1 << 2,
    TAKES_SELECTION = 1 << 3,
    TAKES_OUTPUT = 1 << 4,
    TAKES_RUNS = 1 << 5,
    TAKES_STAGE = 1 << 6,
    TAKES_PICTURE = 1 << 7,
    TAKES_TEMPLATE = 1 << 8,
    TAKES_SEEDS = 1 << 9,
    TAKES_SURVEY = 1 << 10,
    TAKES_FILES = 1 << 11,
    TAKES_STDIO = 1 << 12,
    TAKES_SHELL = 1 << 13,
    TAKES_SAVE = 1 << 14,
    NEEDS_SAVE = 1 << 15,
    TAKES_WINDOW = 1 << 16,
    TAKES_PAGE = 1 << 17,
    TAKES_TIME = 1 << 18,
    TAKES_BAKE = 1 << 19,
};

typedef enum { BACK_END_JIT, BACK_END_INTERPRETER, BACK_END_REFERENCE } BackEnd;
typedef enum { STAGE_IR, STAGE_LAYOUT, STAGE_LLVM, STAGE_ASSEMBLY } DumpStage;

extern const char *const back_end_names[], *const part_names[], *const shell_names[];

typedef struct Job Job;

typedef struct {
    const char *name, *operand, *summary, *details;
    unsigned takes;
    bool (*run)(Job *job);
} Command;

typedef struct {
    const Command *command, *commands;
    size_t command_count;
    const char *operand, *output, *dependency_file, *template, *target, *save;
    LIST(const char *) assignments;
    LIST(const char *) files; // the first is the operand; only some commands take more
    VfrOverrides overrides;
    VfrSelection selection;
    VfrBox region;
    bool has_eye, has_time;
    int64_t tick;
    double eye[3], view_distance, error; // the last two are 0 unless set
    PictureOptions picture;
    unsigned back_end; // a BackEnd
    unsigned stage;    // a DumpStage
    unsigned workers, lanes, runs;
    unsigned levels; // of a bake; 0 unless set
    uint64_t first_seed;
    unsigned seed_count; // 0 without --seeds
    bool json, no_cache, has_back_end, only_checks, carries_over, is_compressed;
} Options;

static inline bool is_module_path(const char *path) {
    return has_ending(path, ".vfr");
}

static inline bool is_folder_path(const char *path) {
    return has_ending(path, "/");
}

static inline bool is_compiled_path(const char *path) {
    return is_module_path(path) || has_ending(path, ".o") || has_ending(path, ".glsl");
}

// A file's name, without its folder or its ending.
static inline const char *stem_of(Arena *arena, const char *path) {
    const char *name = base_name(path), *ending = strrchr(name, '.');
    return ending && ending != name ? arena_copy(arena, name, (size_t)(ending - name)) : name;
}

// conflicts.c: says which of the options do not go together, or is NULL.
const char *options_conflict(const Options *options);

// Returns -1 if the command is to run, or else the status to exit with, having printed help or the fault.
int parse_options(Options *options, const Command *commands, size_t command_count, int count,
                  char **arguments, Arena *arena);

#endif
