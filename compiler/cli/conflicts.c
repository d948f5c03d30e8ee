// Options that are each right, but do not go together.
#include "compiler/cli/options.h"

static const char *output_conflict(const Options *options) {
    const VfrSelection *selection = &options->selection;
    if (!options->output) return NULL;
    if (options->target && !has_ending(options->output, ".o")) return "--target goes with -o FILE.o";
    bool chooses = selection->region || selection->shard_count || selection->part != VFR_PART_ALL ||
                   options->overrides.has_seed || options->overrides.cell != 0;
    return chooses && is_compiled_path(options->output)
               ? "this file serves the whole recipe; give --seed, --cell, --part, --region or --shard when "
                 "you mesh it"
               : NULL;
}

static const char *bake_conflict(const Options *options) {
    if (!(options->command->takes & TAKES_OUTPUT)) return NULL;
    if (is_folder_path(options->output))
        return options->has_eye    ? "a bake serves every viewer, so it takes no --eye"
               : options->has_time ? "a bake is at rest, so it takes no --time"
                                   : NULL;
    if (options->levels) return "--levels goes with -o FOLDER/";
    return options->is_compressed && !has_ending(options->output, ".glb")
               ? "--compress goes with -o FILE.glb or -o FOLDER/"
               : NULL;
}

static const char *view_conflict(const Options *options) {
    const VfrSelection *selection = &options->selection;
    if (options->command->takes & (TAKES_WINDOW | TAKES_PAGE))
        return options->back_end == BACK_END_REFERENCE
                   ? "this command streams as a game does, by --backend jit or interp"
                   : NULL;
    if (!options->has_eye)
        return options->view_distance != 0 || options->error != 0
                   ? "--view-distance and --error go with --eye"
                   : NULL;
    if (options->output && is_compiled_path(options->output))
        return "a compiled recipe has no viewer; give --eye when you mesh it";
    if (options->picture.view != VIEW_INSIDE) return "--eye goes only with --view inside";
    if (options->overrides.is_distant) return "a view chooses its own detail, so --eye takes no --distant";
    return selection->part == VFR_PART_COLLISION
               ? "collision has one level of detail; choose it with --region, not --eye"
               : NULL;
}

static const char *save_conflict(const Options *options) {
    if (options->has_time && options->output && is_compiled_path(options->output))
        return "a compiled recipe is for every moment; give --time when you mesh it";
    if (!options->save)
        return options->command->takes & NEEDS_SAVE ? "`edit` needs --save FILE"
               : options->carries_over              ? "--carry-over goes with --save"
                                                    : NULL;
    if (options->output && is_compiled_path(options->output))
        return "a compiled recipe holds no edits; give --save when you mesh it";
    return options->seed_count ? "a save is for one seed, so --save takes no --seeds" : NULL;
}

static const char *picture_conflict(const Options *options) {
    const PictureOptions *picture = &options->picture;
    if (picture->view > VIEW_OUTSIDE && (picture->has_camera || picture->has_look))
        return "--camera and --look go only with --view inside or outside";
    if (picture->view == VIEW_OUTSIDE && picture->has_look && !picture->has_camera)
        return "--view outside takes --look only with --camera";
    if (picture->view == VIEW_PASSAGE && !picture->place) return "--view passage needs --at NAME";
    if (picture->view == VIEW_PASSAGE && options->seed_count)
        return "--view passage shows one seed; use --seed";
    if (options->seed_count && options->overrides.has_seed) return "give --seed or --seeds, not both";
    bool coincide = picture->has_camera && picture->has_look;
    for (int k = 0; k < 3; k++) coincide &= picture->camera[k] == picture->look[k];
    return coincide ? "--look must be a point away from --camera" : NULL;
}

const char *options_conflict(const Options *options) {
    static const char *(*const checks[])(const Options *) = {output_conflict, view_conflict, picture_conflict,
                                                             save_conflict, bake_conflict};
    const char *conflict = NULL;
    for (size_t i = 0; i < COUNT_OF(checks) && !conflict; i++) conflict = checks[i](options);
    return conflict;
}
