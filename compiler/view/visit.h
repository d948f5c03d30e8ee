// All that lasts while the window is open, and the parts of a frame.
#ifndef VFR_COMPILER_VIEW_VISIT_H
#define VFR_COMPILER_VIEW_VISIT_H

#include "compiler/view/lamps.h"
#include "compiler/view/landmarks.h"
#include "compiler/view/overlay.h"
#include "compiler/view/reloader.h"
#include "compiler/view/scenery.h"
#include "compiler/view/tour.h"
#include "compiler/view/window.h"
#include "runtime/include/vfr.h"

#include <limits.h>
#include <sys/stat.h>

typedef struct {
    const ViewRequest *request;
    Window *window;
    Input input;
    Reloader *reloader;
    World *world;  // the last good one
    uint64_t seed; // the last that was asked for, which may have failed
    bool has_stepped_seed;
    Landmarks landmarks;

    Body body;
    Tour tour;
    size_t tour_count;
    uint64_t place; // the marker that was last gone to

    char save_path[PATH_MAX]; // empty until there is one
    struct stat save_file;    // that the world writes to, whatever has its name by now
    double tool_radius;

    Scenery scenery;
    Overlay overlay;
    Surroundings surroundings;
    bool has_gpu, needs_drawing;
    bool shows_help, shows_routes, shows_levels, shows_counters;
    struct {
        Frame frame;
        Camera camera;
        double at, seconds;
        bool was_moving;
    } drawn; // the renderer's last picture
    char notice[PATH_MAX + 400], fault[MOST_FAULT_BYTES];
} Visit;

#define SPREAD 0.9 // half the width of the window's longer side, one metre ahead

static inline Camera visit_camera(const Visit *visit) {
    const Body *body = &visit->body;
    return camera_looking(body->eye, heading(body->bearing, body->pitch), SPREAD,
                          (double)visit->input.width / visit->input.height);
}

// display.c. Both kinds of message also go to the terminal, and a fault stays until the next reload.
void say(Visit *visit, const char *format, ...) VFR_PRINTF(2);
void complain(Visit *visit, const VfrError *error);
// While the camera moves, the picture is plainer and the light changes gradually.
bool display_frame(Visit *visit, bool is_moving, VfrError *error);

// digs.c
bool digs_open_first(Visit *visit, VfrError *error);
// False if the world is to be refused, since it could not hold all of the edits.
bool digs_fit(const Visit *visit, const World *world, VfrError *error);
// Into a new world, once the last has let go of the save.
void digs_carry_over(Visit *visit);
void digs_edit(Visit *visit, VfrOperation operation, const double pointer[2]);

// controls.c
extern const char controls_help[];
bool go_to_start(Visit *visit, VfrError *error);
void obey(Visit *visit, const Order *order);
// Says whether it is in motion.
bool move_body(Visit *visit, double seconds);

#endif
