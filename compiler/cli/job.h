// One run of a command, and the steps that commands share. A step that fails leaves a diagnostic.
#ifndef VFR_COMPILER_CLI_JOB_H
#define VFR_COMPILER_CLI_JOB_H

#include "compiler/cli/options.h"
#include "compiler/export/json.h"
#include "compiler/export/output_file.h"
#include "compiler/jit/jit.h"
#include "compiler/module/module.h"
#include "runtime/atlas/district.h"
#include "runtime/bake/bake.h"
#include "runtime/route/verify.h"

// What --eye asks for, cut down to the selection.
typedef struct {
    struct VfrAtlas *atlas;
    VfrStream *stream; // holds the meshes' arrays
    TileMeshes meshes;
    VfrBox box;
    double cell; // the finest that floats are too coarse for, or else the world's
    double error;
    VfrBakeReport report;
    VfrCounters counters;
} View;

// What shows the world at --time.
typedef struct {
    VfrSampler *sampler;
    const VfrEdits *cut; // the world's edits, if they have fixed cuts
    VFR_ARRAY(VfrVertex) vertices;
    uint64_t hash_change;
} Poser;

struct Job {
    Options options;
    Session session;
    cJSON *result; // what --json prints
    Bytes bytes;   // of the .vfr, through which every command goes
    VfrModule module;
    bool is_from_source;
    double start_ms;
    Jit *jit;
    VfrPool *pool;
    VfrWorld *world;
    VfrCave *cave;
    VfrPlan plan;
    View view;
    Poser poser;
};

bool job_load_module(Job *job);
bool job_start_back_end(Job *job);
// The interpreter unless --backend is set, since one layout does not repay compiling its kernels.
bool job_start_checking(Job *job);
VfrWorldDefinition job_world_definition(const Job *job);
// These two replace the world and the plan of an earlier call.
bool job_make_world(Job *job);
bool job_plan(Job *job);
bool job_has_features(Job *job); // fails if its world has nothing to mesh
bool job_check_place(Job *job);  // that the world has the place of --at
const VfrParameter *job_host_parameters(Job *job);
void job_release(Job *job);

// Turns the runtime's error into a diagnostic, and is false.
bool job_fail(Job *job, const VfrError *error);
bool job_fail_at(Job *job, DiagnosticCode code, VfrSite site, const char *message);

// inputs.c: fails if writing this path would replace a file that the command reads.
bool job_spares_inputs(Job *job, const char *output);

// depfile.c: writes the rule, if --depfile asks for one, without putting it in place.
bool job_stage_dependencies(Job *job, OutputFile **file);

// save.c: these need the back end. The second gives the world the edits of --save.
bool job_open_cave(Job *job, bool writes);
bool job_apply_save(Job *job);
bool job_edit_world(const Job *job, VfrWorld *world, VfrError *error); // another world, on any thread
bool job_refuse_save(Job *job, const VfrError *error);                 // as job_fail, for vfr_save_open

// time.c: the first gives the world --time, once it has its edits. A posed mesh lasts until the next.
bool job_set_time(Job *job);
void job_release_time(Job *job);
bool job_pose_mesh(Job *job, VfrTileMesh *mesh, VfrError *error);

// motion.c
void report_motion(Job *job);
bool emit_shader(Job *job);
const char *job_motion_shader(Job *job); // NULL if nothing moves or flows

// object.c
bool emit_object(Job *job);
bool job_compile_for_web(Job *job, Text *object);

// bake.c
bool emit_bake(Job *job);

// eye.c: needs the back end, and replaces the view of an earlier call.
bool job_make_view(Job *job);
void job_release_view(Job *job);
void report_view(Job *job);

// render.c: a function of a module that lies beside vfrc, or NULL.
void *job_load_function(Job *job, const char *module_name, const char *function_name);

// network.c: says nothing of a world with no centre lines.
void report_network(Job *job);

// routes.c: false if any of the world's routes is broken. Given the result's list, it also shows their
// margins.
bool job_verify_routes(Job *job, cJSON *list);
cJSON *reading_as_json(VfrMeasure measure, VfrReading reading);
void print_reading(VfrMeasure measure, VfrReading reading); // with no line end

// seeds.c: needs the back end.
bool job_check_seeds(Job *job);

// report.c
void add_rounded(cJSON *object, const char *name, double number); // to thousandths
void report_number(Job *job, const char *name, double number);
void report_geometry(Job *job, const VfrBakeReport *mesh);
void report_mesh(Job *job, const VfrBakeReport *mesh);
bool flush_output(void); // on failure, says why on stderr
void report_outcome(Job *job, bool done);

// progress.c: a bar on stderr, if that is a terminal.
typedef struct {
    size_t done, total;
    const char *things;
    double next_ms;
    bool is_shown;
} Progress;

Progress start_progress(size_t total, const char *things);
void advance_progress(Progress *progress);
void end_progress(const Progress *progress);

// The commands.
bool run_new(Job *job);
bool run_import(Job *job);
bool run_check(Job *job);
bool run_emit(Job *job);
bool run_index(Job *job);
bool run_bench(Job *job);
bool run_query(Job *job);
bool run_edit(Job *job);
bool run_render(Job *job);
bool run_view(Job *job);
bool run_page(Job *job);
bool run_dump(Job *job);
bool run_explain(Job *job);

#endif
