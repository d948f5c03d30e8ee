// What the keys and the mouse do.
#include "compiler/view/visit.h"

#include <inttypes.h>

#define WALKING_SPEED 2.5 // metres a second
#define FLYING_SPEED 6.0
#define HURRY 5.0
#define TURNING_SPEED 1.6 // radians a second
#define DRAG_TURN 3.0     // radians for the window's width

const char controls_help[] = "W A S D      Move; Shift hurries\n"
                             "Space, C     Fly up, down\n"
                             "Drag, arrows Look\n"
                             "F            Fly or walk\n"
                             "G            Walk the next route\n"
                             "Tab          Next place; Shift goes back\n"
                             "Right click  Dig; Shift fills; the wheel sizes\n"
                             "U            Undo; Shift redoes\n"
                             "N            Next seed; Shift goes back\n"
                             "R, L, I      Routes, levels of detail, counters\n"
                             "P            Print the camera\n"
                             "H, Esc       This help, close";

static bool go_to(Visit *visit, const VfrMarker *marker) {
    visit->place = marker->id;
    if (!body_place(&visit->body, visit->world->collider, VECTOR_OF(marker->position))) return false;
    body_face_open_air(&visit->body, visit->world->collider);
    return true;
}

// A cave with no places is entered at its middle.
static void go_to_middle(Visit *visit) {
    VfrCaveInfo cave = vfr_cave_info(visit->world->cave);
    Vector middle = box_centre(&cave.bounds);
    visit->body.eye = cave.is_endless || !isfinite(length(middle)) ? (Vector){0} : middle;
    body_place(&visit->body, visit->world->collider, visit->body.eye);
    body_face_open_air(&visit->body, visit->world->collider);
}

bool go_to_start(Visit *visit, VfrError *error) {
    const PictureOptions *start = &visit->request->picture;
    Body *body = &visit->body;
    *body = (Body){VECTOR_OF(start->camera), .walker = HUMAN};
    if (!landmarks_refresh(&visit->landmarks, visit->world->cave, body->eye, error)) return false;
    const VfrMarker *marker = landmarks_find(&visit->landmarks, start->place);
    if (start->place && !marker)
        return VFR_FAIL(error, NO_SUCH_VIEW,
                        "there is no place called `%s`; `vfrc render --view plan` shows their names",
                        start->place);
    if (start->has_camera && start->place)
        body_face(body, minus(moved(VECTOR_OF(marker->position), UP, HUMAN.height), body->eye));
    else if (start->has_camera)
        body_face_open_air(body, visit->world->collider);
    else if (!marker || !go_to(visit, marker))
        go_to_middle(visit);
    if (start->has_look) body_face(body, minus(VECTOR_OF(start->look), body->eye));
    return true;
}

static void step_place(Visit *visit, int step) {
    const VfrMarker *marker = landmarks_next(&visit->landmarks, visit->place, step);
    visit->tour.route = NULL;
    if (!marker) return say(visit, "There are no places to go to");
    say(visit, go_to(visit, marker) ? "At `%s`" : "There is no air at `%s`", marker->name);
}

static void step_seed(Visit *visit, int step) {
    if (visit->seed == (step < 0 ? 0 : UINT64_MAX))
        return say(visit, "There is no seed beyond %" PRIu64, visit->seed);
    visit->has_stepped_seed = true;
    reloader_ask_for_seed(visit->reloader, visit->seed += (uint64_t)step);
}

static void start_tour(Visit *visit) {
    size_t count = visit->landmarks.routes.count;
    if (!count) return say(visit, "There are no routes to walk");
    const VfrRoute *route = &visit->landmarks.routes.items[visit->tour_count++ % count];
    visit->tour = tour_start(route, &visit->body, visit->world->collider);
    say(visit, "Walking `%s`", route->name);
}

static void change_gait(Visit *visit) {
    Body *body = &visit->body;
    visit->tour.route = NULL;
    body->walker = HUMAN;
    body->walks = !body->walks, body->is_falling = false;
    if (body->walks) body_start_walking(body);
    say(visit, body->walks ? "Walking" : "Flying");
}

static void resize_tool(Visit *visit, double factor) {
    double cell = vfr_cave_info(visit->world->cave).cell;
    visit->tool_radius = clamp(visit->tool_radius * factor, cell, 32 * cell);
    say(visit, "Digs and fills have a radius of %.2f m", visit->tool_radius);
}

static void print_camera(Visit *visit) {
    Camera camera = visit_camera(visit);
    Vector look = moved(camera.eye, camera.forward, 10);
    say(visit, "--camera %.2f,%.2f,%.2f --look %.2f,%.2f,%.2f", camera.eye.x, camera.eye.y, camera.eye.z,
        look.x, look.y, look.z);
}

void obey(Visit *visit, const Order *order) {
    visit->needs_drawing = true;
    int step = order->is_shifted ? -1 : 1;
    switch (order->key) {
    case NEXT_PLACE: step_place(visit, step); break;
    case DIG: digs_edit(visit, order->is_shifted ? VFR_FILL : VFR_DIG, order->pointer); break;
    case 'u': digs_edit(visit, order->is_shifted ? VFR_REDO : VFR_UNDO, order->pointer); break;
    case LARGER_TOOL: resize_tool(visit, 1.25); break;
    case SMALLER_TOOL: resize_tool(visit, 0.8); break;
    case 'n': step_seed(visit, step); break;
    case 'f': change_gait(visit); break;
    case 'g': start_tour(visit); break;
    case 'p': print_camera(visit); break;
    case 'r': visit->shows_routes ^= true; break;
    case 'l': visit->shows_levels ^= true; break;
    case 'i': visit->shows_counters ^= true; break;
    case 'h': visit->shows_help ^= true; break;
    default: break;
    }
}

static void continue_tour(Visit *visit, double speed, double seconds) {
    TourState state = tour_advance(&visit->tour, &visit->body, visit->world->collider, speed, seconds);
    if (state == TOUR_GOES_ON) return;
    Vector feet = body_feet(&visit->body);
    say(visit, "%s `%s` at %.2f,%.2f,%.2f", state == TOUR_ENDS ? "Reached the end of" : "Stuck on",
        visit->tour.route->name, feet.x, feet.y, feet.z);
    visit->tour.route = NULL;
}

bool move_body(Visit *visit, double seconds) {
    const Input *input = &visit->input;
    Body *body = &visit->body;
    bool goes = input->forward || input->rightward || (input->upward && !body->walks);
    bool turns = input->turn[0] || input->turn[1] || input->drag[0] != 0 || input->drag[1] != 0;
    if (goes) visit->tour.route = NULL;
    bool travels = goes || body->is_falling || visit->tour.route || (body->walks && visit->world->motion);
    body_turn(body, DRAG_TURN * input->drag[0] + TURNING_SPEED * seconds * input->turn[0],
              DRAG_TURN * input->drag[1] + TURNING_SPEED * seconds * input->turn[1]);
    if (!travels) return turns;

    double speed = (body->walks ? WALKING_SPEED : FLYING_SPEED) * (input->hurries ? HURRY : 1);
    Vector forward = heading(body->bearing, body->walks ? 0 : body->pitch);
    Vector way = moved(scaled(forward, input->forward), right_of(forward), input->rightward);
    Vector velocity = scaled(unit(moved(way, UP, body->walks ? 0 : input->upward)), goes ? speed : 0);
    if (visit->tour.route) {
        continue_tour(visit, speed, seconds);
    } else if (body->walks) {
        body_walk(body, visit->world->collider, velocity, seconds);
        if (!body->walks) say(visit, "Flying, as there is no room to stand");
    } else {
        body->eye = moved(body->eye, velocity, seconds);
    }
    return true;
}
