// Plays examples/barrow.cave with no renderer: finds its markers, walks its route from the spawn, digs
// through whatever is in the way, and then tries its pick on the vault's walls.
//
//   vfrc emit examples/barrow.cave -o barrow.vfr && quest barrow.vfr
#include "recipe_file.h"

#include <math.h>
#include <string.h>

enum { MOST_LOOT = 64, MOST_PATH_POINTS = 4096, MOST_DIGS = 50 };

typedef struct {
    double spawn[3], loot[MOST_LOOT][3], path[MOST_PATH_POINTS][3];
    size_t loot_count, path_count;
    VfrWalker walker;
} Level;

// Chambers and passages have markers too. Those that the recipe asked for are of the kind "marker".
static bool take_marker(void *context, const VfrMarker *marker) {
    Level *level = context;
    if (strcmp(marker->kind, "marker") != 0) return true;
    if (!strcmp(marker->tag, "spawn")) memcpy(level->spawn, marker->position, sizeof level->spawn);
    if (!strcmp(marker->tag, "loot") && level->loot_count < MOST_LOOT)
        memcpy(level->loot[level->loot_count++], marker->position, sizeof marker->position);
    return true;
}

static bool take_route(void *context, const VfrRoute *route) {
    Level *level = context;
    if (strcmp(route->name, "main") != 0 || route->point_count > MOST_PATH_POINTS) return true;
    memcpy(level->path, route->points, route->point_count * sizeof *route->points);
    level->path_count = route->point_count;
    level->walker = route->walker;
    return true;
}

static double distance(const double a[3], const double b[3]) {
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static void dig(VfrCave *cave, const VfrHit *hit) {
    VfrEdit edit = vfr_default_edit();
    memcpy(edit.at, hit->position, sizeof edit.at);
    edit.radius = 1;
    VfrEditResult result = vfr_default_edit_result();
    check(vfr_edit(cave, &edit, &result, &error));
    double volume = 0;
    for (int i = 0; i < VFR_MATERIAL_SLOTS; i++) volume += result.removed[i];
    printf("dug %.1f m3 of %s\n", volume, vfr_cave_info(cave).materials[hit->material].name);
}

// The body hovers a step above the floor, and so needs no code for slopes and stones.
static VfrCapsule body_over(const double foot[3], VfrWalker walker) {
    double half = (walker.height - walker.step) / 2;
    return (VfrCapsule){
        {foot[0], foot[1], foot[2] + walker.step + half}, {0, 0, half - walker.radius}, walker.radius};
}

static bool walk(VfrCave *cave, VfrCollider *collider, const Level *level, VfrCapsule *body) {
    size_t next = 1;
    for (int digs = 0; next < level->path_count && digs < MOST_DIGS;) {
        VfrCapsule goal = body_over(level->path[next], level->walker);
        double way[3];
        for (int k = 0; k < 3; k++) way[k] = goal.centre[k] - body->centre[k];
        VfrHit hit;
        check(vfr_sweep(collider, body, way, distance(goal.centre, body->centre), &hit, &error));
        memcpy(body->centre, hit.centre, sizeof body->centre);
        if (hit.outcome == VFR_CLEAR)
            next++;
        else
            dig(cave, &hit), digs++;
    }
    return next == level->path_count;
}

int main(int count, char **arguments) {
    if (count != 2) return fputs("usage: quest FILE.vfr\n", stderr), 2;
    VfrRecipe *recipe = load_recipe(arguments[1]);
    VfrCave *cave = vfr_cave_create(recipe, NULL, &error);
    check(cave);
    VfrCollider *collider = vfr_collider_create(cave, NULL, &error);
    check(collider);

    static Level level;
    VfrVisitor visitor = vfr_default_visitor();
    visitor.context = &level, visitor.marker = take_marker, visitor.route = take_route;
    VfrBox bounds = vfr_cave_info(cave).bounds;
    check(vfr_cave_visit(cave, &bounds, &visitor, &error));
    if (!level.path_count) return fputs("error: the cave has no route called `main`\n", stderr), 1;

    VfrCapsule body = body_over(level.spawn, level.walker);
    bool has_arrived = walk(cave, collider, &level, &body);
    size_t found = 0;
    for (size_t i = 0; i < level.loot_count; i++) found += distance(level.loot[i], body.centre) < 2;
    char place[64];
    check(vfr_name_at(cave, body.centre, place, sizeof place, &error));
    printf("%s in `%s`, with %zu of %zu loot in reach\n", has_arrived ? "arrived" : "stuck", place, found,
           level.loot_count);

    for (int side = -1; side <= 1; side += 2) {
        VfrHit hit;
        check(vfr_cast_ray(collider, body.centre, (double[]){0, side, 0}, 10, &hit, &error));
        if (hit.outcome == VFR_HIT) dig(cave, &hit);
    }
    vfr_collider_destroy(collider);
    vfr_cave_destroy(cave);
    vfr_recipe_destroy(recipe);
    return !has_arrived;
}
