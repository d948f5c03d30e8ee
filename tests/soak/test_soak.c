// Plays two games by turns: for a moment, or for as many seconds as the argument says. See docs/testing.md.
#include "tests/soak/audit.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

enum { AUDITS = 20 };

static const double SHARE_OF_A_CORE = 0.5, MOST_GROWTH = 1.25;

static const Level levels[] = {
    {"endless", {10, 10, 5}, 20000, 60},
    {"living_wall", {-2, 0, 2}, 8, 3},
};

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static size_t audit_and_report(Game *game, double seconds) {
    Holdings held = game_audit(game);
    VfrEditState edits;
    assert_true(vfr_edit_state(game->host.cave, &edits, NULL));
    print_message("%5.0f s %-11s %6" PRIu64 " frames %5.1f km %4" PRIu64 " teleports %3" PRIu64
                  " joins %6" PRIu64 " transactions %5" PRIu64 " edits %6" PRIu64
                  " queries; MB: %.1f edits %.1f pages %.1f rest, %.1f client\n",
                  seconds, game->level.example, game->frames, game->metres / 1000, game->teleports,
                  game->joins, game->transactions, edits.revision, (uint64_t)game->queries,
                  (double)held.edits / 1e6, (double)held.pages / 1e6, (double)held.rest / 1e6,
                  (double)game->client_lender.live_bytes / 1e6);
    assert_true(edits.revision > 0);
    return held.rest;
}

static void a_moment_of_play(void **state) {
    (void)state;
    for (const Level *level = levels; level < levels + COUNT_OF(levels); level++) {
        Game game;
        game_open(&game, *level, (Effort){.load_radius = 60, .least_error = 200, .frames_per_round = 30});
        for (int round = 0; round < 2; round++) game_play_round(&game);
        audit_and_report(&game, 1);
        game_close(&game);
    }
}

static void long_play_keeps_memory_flat(void **state) {
    double seconds = *(const double *)*state;
    Game games[COUNT_OF(levels)];
    size_t most_held[COUNT_OF(levels)][2] = {{0}}; // in each half of the time
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        game_open(&games[i], levels[i], (Effort){300, 24, FRAMES_PER_SECOND, .has_jit = true});
    double start = seconds_on(CLOCK_MONOTONIC), work_before = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    for (int audit = 0; audit < AUDITS; audit++) {
        do {
            for (size_t i = 0; i < COUNT_OF(levels); i++) game_play_round(&games[i]);
            double work = seconds_on(CLOCK_PROCESS_CPUTIME_ID) - work_before;
            wait_for(start + work / SHARE_OF_A_CORE - seconds_on(CLOCK_MONOTONIC));
        } while (seconds_on(CLOCK_MONOTONIC) < start + seconds * (audit + 1) / AUDITS);
        for (size_t i = 0; i < COUNT_OF(levels); i++) {
            size_t held = audit_and_report(&games[i], seconds_on(CLOCK_MONOTONIC) - start);
            size_t *most = &most_held[i][audit >= AUDITS / 2];
            if (held > *most) *most = held;
        }
    }
    print_message("%.0f s of CPU time\n", seconds_on(CLOCK_PROCESS_CPUTIME_ID) - work_before);
    for (size_t i = 0; i < COUNT_OF(levels); i++) game_close(&games[i]);
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if ((double)most_held[i][1] > MOST_GROWTH * (double)most_held[i][0])
            fail_msg("the memory of %s grew from %zu to %zu bytes", levels[i].example, most_held[i][0],
                     most_held[i][1]);
}

int main(int count, char **arguments) {
    double seconds = count > 1 ? strtod(arguments[1], NULL) : 0;
    const struct CMUnitTest brief[] = {cmocka_unit_test(a_moment_of_play)};
    const struct CMUnitTest lasting[] = {cmocka_unit_test_prestate(long_play_keeps_memory_flat, &seconds)};
    return count > 1 ? cmocka_run_group_tests(lasting, NULL, NULL)
                     : cmocka_run_group_tests(brief, NULL, NULL);
}
