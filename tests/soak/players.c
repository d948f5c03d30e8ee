#include "tests/soak/players.h"

enum { FRAMES_PER_EDIT = 6, FRAMES_PER_QUESTION = 3 };

static void pick_near(Player *player, const double middle[3], double reach, double point[3]) {
    for (int k = 0; k < 3; k++) point[k] = middle[k] + random_between(&player->random, -reach, reach);
}

static VfrHit look_around(Player *player) {
    VfrError error = {0};
    VfrHit hit;
    double direction[3];
    pick_near(player, (double[3]){0}, 1, direction);
    REQUIRE(vfr_cast_ray(player->game->collider, player->position, direction, 20, &hit, &error), &error);
    REQUIRE(hit.distance >= 0 && hit.distance <= 20, NULL);
    REQUIRE(hit.outcome != VFR_HIT || fabs(distance_between(hit.normal, (double[3]){0}) - 1) < 1e-6, NULL);
    return hit;
}

static VfrEdit pick_edit(Player *player) {
    static const VfrOperation operations[] = {VFR_DIG,  VFR_DIG,  VFR_DIG,  VFR_DIG,  VFR_DIG,
                                              VFR_FILL, VFR_FILL, VFR_UNDO, VFR_UNDO, VFR_REDO};
    Random *random = &player->random;
    VfrEdit edit = vfr_default_edit();
    edit.operation = operations[random_below(random, COUNT_OF(operations))];
    edit.has_tick = true, edit.tick = vfr_tick(player->game->host.cave);
    if (edit.operation == VFR_UNDO || edit.operation == VFR_REDO) return edit;
    pick_near(player, look_around(player).centre, 0.5, edit.at);
    pick_near(player, edit.at, 2, edit.to);
    pick_near(player, (double[3]){1, 1, 1}, 0.8, edit.sides);
    edit.shape = (VfrEditShape)random_below(random, VFR_SHAPE_BRUSH);
    edit.radius = random_magnitude(random, 0.2, random_below(random, 20) ? 1.2 : 4);
    edit.wave = random_below(random, 10) ? 0 : 0.3;
    return edit;
}

static bool find_pool(void *context, const VfrMarker *marker) {
    VfrEdit *edit = context;
    if (strcmp(marker->kind, "pool") != 0) return true;
    *edit = vfr_default_edit();
    edit->operation = VFR_SET_LEVEL;
    memcpy(edit->at, marker->position, sizeof edit->at);
    return false;
}

static void visit_around(Player *player, const VfrVisitor *visitor) {
    VfrError error = {0};
    VfrBox box;
    for (int k = 0; k < 3; k++) box.low[k] = player->position[k] - 12, box.high[k] = player->position[k] + 12;
    REQUIRE(vfr_cave_visit(player->game->host.cave, &box, visitor, &error), &error);
}

static VfrSubstance substance_at(VfrCave *cave, const double point[3]) {
    VfrError error = {0};
    VfrPointInfo answer;
    REQUIRE(vfr_query_points(cave, point, 1, &answer, &error), &error);
    return answer.substance;
}

// The client guesses at a dig or a fill, and is then told what the server made of it.
static void serve(Game *game, VfrEdit edit) {
    VfrError error = {0};
    VfrEditResult guess = vfr_default_edit_result(), result = guess, echo = guess;
    bool is_guessed = edit.operation == VFR_DIG || edit.operation == VFR_FILL;
    edit.is_provisional = true;
    if (is_guessed) REQUIRE(vfr_edit(game->client.cave, &edit, &guess, &error), &error);
    edit.is_provisional = false;
    REQUIRE(vfr_edit(game->host.cave, &edit, &result, &error), &error);
    if (result.outcome == VFR_REFUSED) {
        if (is_guessed && guess.outcome != VFR_REFUSED)
            REQUIRE(vfr_edit_drop(game->client.cave, edit.id, &error), &error);
        return;
    }
    // The rock may have moved since, by less than a metre.
    if (is_guessed && result.outcome == VFR_APPLIED && edit.shape == VFR_SHAPE_SPHERE && edit.radius > 1)
        REQUIRE((substance_at(game->host.cave, edit.at) == VFR_ROCK) == (edit.operation == VFR_FILL), NULL);
    REQUIRE(vfr_edit_decode(result.bytes, result.byte_count, &edit, NULL, &error), &error);
    REQUIRE(vfr_edit(game->client.cave, &edit, &echo, &error), &error);
    REQUIRE(echo.revision == result.revision && echo.hash == result.hash, NULL);
}

void *mine(void *argument) {
    Player *player = argument;
    for (int frame = 0; frame < player->game->effort.frames_per_round; frame += FRAMES_PER_EDIT) {
        VfrEdit edit = pick_edit(player);
        if (!random_below(&player->random, 30)) {
            VfrVisitor visitor = vfr_default_visitor();
            visitor.context = &edit, visitor.marker = find_pool;
            visit_around(player, &visitor);
            edit.at[2] += random_between(&player->random, -0.5, 0.1);
        }
        edit.id = 1 + random_below(&player->random, VFR_FIRST_PICKED_ID - 1);
        serve(player->game, edit);
        wait_for((double)FRAMES_PER_EDIT / FRAMES_PER_SECOND);
    }
    return NULL;
}

static bool check_formation(void *context, const VfrFormation *formation) {
    (void)context;
    REQUIRE(formation->cone_count >= 1 && formation->cone_count <= VFR_MOST_CONES, NULL);
    return true;
}

static void check_snapshot(void *context, const void *bytes, size_t byte_count) {
    (void)context;
    REQUIRE(byte_count > 4 && memcmp(bytes, "\x89VFE", 4) == 0, NULL);
}

static void ask_once(Player *player, VfrPose *pose) {
    VfrCave *cave = player->game->host.cave;
    VfrError error = {0};
    VfrHit hit = look_around(player);
    VfrCapsule body = {.half_axis = {0, 0, 0.5}, .radius = 0.3};
    pick_near(player, hit.centre, 0.5, body.centre);
    VfrWaterInfo water;
    char name[256];
    REQUIRE(vfr_sweep(player->game->collider, &body, (double[3]){1, 0, -1}, 2, &hit, &error), &error);
    REQUIRE(vfr_query_water(cave, body.centre, 1, &water, &error), &error);
    REQUIRE(!water.is_water || water.depth >= 0, NULL);
    REQUIRE(vfr_name_at(cave, body.centre, name, sizeof name, &error), &error);

    double moved[3], resting[3];
    REQUIRE(vfr_pose_set(pose, vfr_tick(cave), &error), &error);
    REQUIRE(vfr_pose_points(pose, body.centre, 1, moved, NULL, &error), &error);
    REQUIRE(vfr_unpose_points(pose, moved, 1, resting, &error), &error);
    REQUIRE(distance_between(resting, body.centre) <= VFR_UNPOSE_ERROR, NULL);

    if (random_below(&player->random, 20)) return;
    VfrVisitor visitor = vfr_default_visitor();
    visitor.formation = check_formation;
    visit_around(player, &visitor);
    REQUIRE(vfr_find_contacts(player->game->collider, &body, 1, &hit, &error), &error);
    REQUIRE(vfr_snapshot_write(cave, check_snapshot, NULL, &error), &error);
}

void *ask(void *argument) {
    Player *player = argument;
    VfrError error = {0};
    VfrPose *pose = vfr_pose_create(player->game->host.cave, &error);
    REQUIRE(pose, &error);
    for (int frame = 0; frame < player->game->effort.frames_per_round; frame += FRAMES_PER_QUESTION) {
        ask_once(player, pose);
        player->game->queries++;
        wait_for((double)FRAMES_PER_QUESTION / FRAMES_PER_SECOND);
    }
    vfr_pose_destroy(pose);
    return NULL;
}
