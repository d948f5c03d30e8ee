// One table gives each option's spelling, its help, the commands that take it and what it sets.
#include "compiler/cli/option_table.h"
#include "compiler/bake/blocks.h"
#include "compiler/cli/values.h"
#include "compiler/export/mesh_file.h"

#include <string.h>

enum { MOST_CHECKED_SEEDS = 100000 };

const char *const back_end_names[] = {"jit", "interp", "reference", NULL};
const char *const shell_names[] = {"bash", "zsh", "fish", NULL};
static const char *const stage_names[] = {"ir", "layout", "llvm", "asm", NULL};
const char *const part_names[] = {"rock", "water", "collision", NULL};
static const char *const view_names[] = {"inside", "outside", "plan", "section", "passage", NULL};

typedef enum {
    TEMPLATE,
    DEFINE,
    SEED,
    CELL,
    SAVE,
    CARRY_OVER,
    MOMENT,
    OUTPUT,
    PICTURE_OUTPUT,
    RECIPE_OUTPUT,
    PAGE_OUTPUT,
    DEPFILE,
    VIEW,
    AT,
    CAMERA,
    LOOK,
    FIGURE,
    SEEDS,
    PICTURE_SEEDS,
    SIZE,
    REGION,
    DISTANT,
    EYE,
    VIEW_DISTANCE,
    ERROR_PIXELS,
    TARGET,
    SHARD,
    PART,
    LEVELS,
    COMPRESS,
    RUNS,
    STAGE,
    BACKEND,
    WORKERS,
    LANES,
    NO_CACHE,
    CHECK,
    STDIO,
    JSON,
    HELP
} OptionId;

// Rows may share a name, if no command takes more than one of them.
static const Option table[] = {
    [TEMPLATE] = {"template", 0, TAKES_TEMPLATE, "NAME", "Start from this example; first_cave unless set"},
    [DEFINE] = {"define", 'D', TAKES_RECIPE, "NAME=VALUE", "Set a `param`, as in -D depth=3m"},
    [SEED] = {"seed", 0, TAKES_RECIPE, "N", "Use this seed: a whole number, 0 or more"},
    [CELL] = {"cell", 0, TAKES_RECIPE, "LENGTH", "Use this lattice spacing, with its unit, as in 50cm"},
    [SAVE] = {"save", 0, TAKES_SAVE, "FILE", "With the edits in this save"},
    [CARRY_OVER] = {"carry-over", 0, TAKES_SAVE, NULL,
                    "Take a save of another recipe, seed or cell into this one"},
    [MOMENT] = {"time", 0, TAKES_TIME, "SECONDS",
                "With the rock as it is at this moment; at rest unless set"},
    [OUTPUT] = {"output", 'o', TAKES_OUTPUT, "FILE",
                "Write this .glb, .obj, .ply, .stl, .vfr, .o or .glsl file, or FOLDER/"},
    [PICTURE_OUTPUT] = {"output", 'o', TAKES_PICTURE, "FILE", "Write this .png file"},
    [RECIPE_OUTPUT] = {"output", 'o', TAKES_SURVEY, "FILE", "Write this .cave file"},
    [PAGE_OUTPUT] = {"output", 'o', TAKES_PAGE, "FOLDER", "Write the page's files in this folder"},
    [DEPFILE] = {"depfile", 0, TAKES_OUTPUT, "FILE",
                 "Also write the files that were read, as a rule for make"},
    [VIEW] = {"view", 0, TAKES_PICTURE, "NAME",
              "Draw inside (the default), outside, plan, section or passage"},
    [AT] = {"at", 0, TAKES_PICTURE | TAKES_WINDOW | TAKES_PAGE, "NAME",
            "Show this chamber, passage or other named place"},
    [CAMERA] = {"camera", 0, TAKES_PICTURE | TAKES_WINDOW | TAKES_PAGE, "X,Y,Z",
                "Put the camera here, in metres"},
    [LOOK] = {"look", 0, TAKES_PICTURE | TAKES_WINDOW | TAKES_PAGE, "X,Y,Z",
              "Point the camera at this, in metres"},
    [FIGURE] = {"figure", 0, TAKES_PICTURE, NULL, "Stand a person 1.76 m tall in the view"},
    [SEEDS] = {"seeds", 0, TAKES_SEEDS, "A..B", "Check each of these seeds, up to 100000"},
    [PICTURE_SEEDS] = {"seeds", 0, TAKES_PICTURE, "A..B", "Show each of these seeds, at most 64"},
    [SIZE] = {"size", 0, TAKES_PICTURE | TAKES_WINDOW, "WxH",
              "Pixels, from 64 to 4096 each way; 1280x720 unless set"},
    [REGION] = {"region", 0, TAKES_SELECTION | TAKES_PICTURE, "X0,Y0,Z0,X1,Y1,Z1",
                "Only the tiles that touch this box, in metres"},
    [DISTANT] = {"distant", 0, TAKES_SELECTION | TAKES_PICTURE, NULL,
                 "Leave out what the recipe makes only `within_sight`"},
    [EYE] = {"eye", 0, TAKES_SELECTION | TAKES_PICTURE, "X,Y,Z",
             "The levels of detail that a viewer here is streamed"},
    [VIEW_DISTANCE] = {"view-distance", 0, TAKES_SELECTION | TAKES_PICTURE | TAKES_WINDOW | TAKES_PAGE,
                       "METRES", "How far that viewer sees; 3000 unless set"},
    [ERROR_PIXELS] = {"error", 0, TAKES_SELECTION | TAKES_PICTURE | TAKES_WINDOW | TAKES_PAGE, "PIXELS",
                      "The error allowed in that view; a pixel is 0.000614 rad"},
    [TARGET] = {"target", 0, TAKES_OUTPUT, "NAME", "Compile the kernels of a .o file for this system"},
    [SHARD] = {"shard", 0, TAKES_SELECTION, "K/N", "Only the Kth of N disjoint parts, from 1"},
    [PART] = {"part", 0, TAKES_SELECTION, "NAME",
              "Only rock, water, or collision, which is the plain lattice"},
    [LEVELS] = {"levels", 0, TAKES_OUTPUT, "N", "Give a bake N levels of detail, from 1 to 8; 4 unless set"},
    [COMPRESS] = {"compress", 0, TAKES_OUTPUT, NULL, "Compress a .glb or a bake, by EXT_meshopt_compression"},
    [RUNS] = {"runs", 0, TAKES_RUNS, "N", "Mesh N times, from 1, and report the fastest"},
    [STAGE] = {"stage", 0, TAKES_STAGE, "NAME", "Print ir (the default), layout, llvm or asm"},
    [BACKEND] = {"backend", 0, TAKES_BACK_END, "NAME",
                 VFR_HAS_JIT ? "Evaluate by jit (the default), interp or reference"
                             : "Evaluate by interp (the default) or reference"},
    [WORKERS] = {"workers", 0, TAKES_BACK_END, "N",
                 "Use N threads, from 1 to 256; one for each core unless set"},
    [LANES] = {"lanes", 0, TAKES_BACK_END | TAKES_STAGE, "N",
               "Use vectors of 4, 8 or 16 lanes; the widest unless set"},
    [NO_CACHE] = {"no-cache", 0, TAKES_BACK_END, NULL, "Neither read nor write compiled kernels"},
    [CHECK] = {"check", 0, TAKES_FILES, NULL, "Change nothing, and fail if a file is not formatted"},
    [STDIO] = {"stdio", 0, TAKES_STDIO, NULL,
               "Talk on stdin and stdout, as it always does; editors pass this"},
    [JSON] = {"json", 0, TAKES_JSON, NULL, "Print the result as one JSON object"},
    [HELP] = {"help", 'h', ~0u, NULL, "Show this text"},
};

const Option *next_option(const Command *command, const Option *previous) {
    for (const Option *option = previous ? previous + 1 : table; option < table + COUNT_OF(table); option++)
        if (option->set & command->takes || option == &table[HELP]) return option;
    return NULL;
}

const char *const *choices_of(const Option *option) {
    static const char *const *const choices[COUNT_OF(table)] = {
        [VIEW] = view_names, [PART] = part_names, [STAGE] = stage_names, [BACKEND] = back_end_names};
    return choices[option - table];
}

const char *nearest_option(const char *word) {
    Suggestion suggestion = {.word = word};
    for (size_t i = 0; i < COUNT_OF(table); i++) suggestion_consider(&suggestion, table[i].name);
    return suggestion.best;
}

static bool is_spelt(const Option *option, const char *text, const char **value) {
    size_t length = strcspn(text, "=");
    if (option->letter == text[1]) return *value = text[2] ? text + 2 : NULL, true;
    *value = text[length] ? text + length + 1 : NULL;
    return text[1] == '-' && strlen(option->name) == length - 2 &&
           !strncmp(option->name, text + 2, length - 2);
}

const Option *find_option(const Command *command, const char *text, const char **value) {
    EACH_OPTION(option, command) {
        if (is_spelt(option, text, value)) return option;
    }
    for (const Option *option = table; option < table + COUNT_OF(table); option++)
        if (is_spelt(option, text, value)) return option;
    return NULL;
}

static bool parse_size(const char *text, PictureOptions *picture) {
    uint64_t width;
    const char *by = parse_whole(text, LEAST_PICTURE_SIDE, MOST_PICTURE_SIDE, &width);
    picture->width = (unsigned)width;
    return by && *by == 'x' && parse_count(by + 1, LEAST_PICTURE_SIDE, MOST_PICTURE_SIDE, &picture->height);
}

static bool parse_seeds(const char *text, uint64_t most, Options *options) {
    uint64_t last;
    const char *end = parse_whole(text, 0, UINT64_MAX - most, &options->first_seed);
    if (!end || strncmp(end, "..", 2) != 0) return false;
    end = parse_whole(end + 2, options->first_seed, options->first_seed + most - 1, &last);
    options->seed_count = (unsigned)(last - options->first_seed + 1);
    return end && !*end;
}

static bool parse_shard(const char *text, VfrSelection *selection) {
    uint64_t shard;
    const char *slash = parse_whole(text, 1, UINT32_MAX, &shard);
    selection->shard = (uint32_t)shard - 1;
    return slash && *slash == '/' &&
           parse_count(slash + 1, (unsigned)shard, UINT32_MAX, &selection->shard_count);
}

static bool parse_part(const char *text, VfrSelection *selection) {
    unsigned part;
    bool is_known = parse_choice(text, part_names, &part);
    selection->part = (VfrPart)(VFR_PART_ROCK + part);
    return is_known;
}

static bool suits_output(OptionId id, const char *path) {
    MeshFormat format;
    bool is_emitted = is_compiled_path(path) || mesh_format_of(path, &format);
    switch (id) {
    case PICTURE_OUTPUT: return has_ending(path, ".png");
    case RECIPE_OUTPUT: return has_ending(path, ".cave");
    case PAGE_OUTPUT: return *path && !is_emitted && !has_ending(path, ".html");
    default: return is_emitted || is_folder_path(path);
    }
}

bool apply_option(Options *options, const Option *option, const char *value, Arena *arena) {
    const char *end;
    OptionId id = (OptionId)(option - table);
    switch (id) {
    case DEFINE: APPEND(arena, options->assignments, value); return value[0] != '=' && strchr(value, '=');
    case SEED:
        options->overrides.has_seed = true;
        return (end = parse_whole(value, 0, UINT64_MAX, &options->overrides.seed)) && !*end;
    case CELL: return parse_length(value, &options->overrides.cell);
    case SAVE: options->save = portable_path(arena, value); return *value != '\0';
    case CARRY_OVER: options->carries_over = true; return true;
    case MOMENT: options->has_time = true; return parse_time(value, &options->tick);
    case OUTPUT:
    case PICTURE_OUTPUT:
    case RECIPE_OUTPUT:
    case PAGE_OUTPUT: return suits_output(id, options->output = portable_path(arena, value));
    case VIEW: return parse_choice(value, view_names, &options->picture.view);
    case TEMPLATE: options->template = value; return true;
    case AT: options->picture.place = value; return true;
    case CAMERA: options->picture.has_camera = true; return parse_point(value, options->picture.camera);
    case LOOK: options->picture.has_look = true; return parse_point(value, options->picture.look);
    case FIGURE: options->picture.has_figure = true; return true;
    case SEEDS: return parse_seeds(value, MOST_CHECKED_SEEDS, options);
    case PICTURE_SEEDS: return parse_seeds(value, MOST_SEEDS, options);
    case SIZE: return parse_size(value, &options->picture);
    case DEPFILE: options->dependency_file = portable_path(arena, value); return true;
    case REGION: options->selection.region = &options->region; return parse_region(value, &options->region);
    case DISTANT: options->overrides.is_distant = true; return true;
    case EYE: options->has_eye = true; return parse_point(value, options->eye);
    case VIEW_DISTANCE: return parse_distance(value, &options->view_distance);
    case ERROR_PIXELS: return parse_numbers(value, 1, &options->error) && options->error > 0;
    case TARGET: options->target = value; return true;
    case SHARD: return parse_shard(value, &options->selection);
    case PART: return parse_part(value, &options->selection);
    case LEVELS: return parse_count(value, 1, MOST_BAKE_LEVELS, &options->levels);
    case COMPRESS: options->is_compressed = true; return true;
    case RUNS: return parse_count(value, 1, 1000000, &options->runs);
    case STAGE: return parse_choice(value, stage_names, &options->stage);
    case BACKEND:
        options->has_back_end = true;
        return parse_choice(value, back_end_names, &options->back_end);
    case WORKERS: return parse_count(value, 1, VFR_MAX_WORKERS, &options->workers);
    case LANES: return parse_count(value, 4, 16, &options->lanes) && !(options->lanes & (options->lanes - 1));
    case NO_CACHE: options->no_cache = true; return true;
    case CHECK: options->only_checks = true; return true;
    case STDIO: return true;
    default: options->json = true; return true;
    }
}
