// Several caves, or several threads, with one history.
#include "runtime/base/thread.h"
#include "tests/edit/digging.h"

static const char ore_face[] =
    "carve room { shape: sphere((-3, 0, 0) m, 4 m) }\n"
    "deposit { material: calcite, shape: capsule((0, 0, 0) m, (12, 0, 0) m, 80 cm) }\n";

static void an_edit_applies_once_and_in_its_turn(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, ore_face);
    VfrCave *client = twin_of(&subject, false);
    VfrEdit dig = dig_at(VECTOR(1, 0, 0), 1);
    dig.id = 7;
    VfrEditResult first = apply(subject.cave, dig), again = apply(subject.cave, dig);
    VfrEditResult second = apply(subject.cave, fill_at(VECTOR(1, 0, 0), 0.5, 0));
    assert_true(again.reason == VFR_DUPLICATE && again.hash == first.hash && total_of(again.removed) == 0 &&
                !again.byte_count);
    assert_true(first.byte_count <= 16);

    assert_int_equal(apply_sent(client, &second).reason, VFR_TOO_EARLY);
    assert_int_equal(apply_sent(client, &first).hash, first.hash);
    assert_int_equal(apply_sent(client, &first).reason, VFR_DUPLICATE);
    VfrEditResult taken = apply_sent(client, &second);
    assert_true(taken.hash == second.hash && taken.id == second.id);
    assert_int_equal(apply_sent(client, &second).reason, VFR_TOO_LATE);

    // A client that has put the same two in the other order has drifted.
    VfrCave *drifted = twin_of(&subject, false);
    apply(drifted, fill_at(VECTOR(1, 0, 0), 0.5, 0));
    assert_int_not_equal(apply(drifted, dig).hash, second.hash);
    vfr_cave_destroy(drifted), vfr_cave_destroy(client), subject_close(&subject);
}

static void a_provisional_edit_shows_but_does_not_count(void **state) {
    (void)state;
    Arena arena = {0};
    Subject subject = subject_open(at_home, ore_face);
    Bytes empty = snapshot_of(subject.cave, &arena);
    VfrEditState before = state_of(subject.cave);
    VfrEdit dig = dig_at(VECTOR(2, 0, 0), 1.5);
    dig.id = 1, dig.is_provisional = true;
    assert_true(total_of(apply(subject.cave, dig).removed) > 10);
    assert_int_equal(apply(subject.cave, dig).reason, VFR_DUPLICATE);
    assert_near(subject_ray(&subject, VECTOR(0, 0, 0), VECTOR(1, 0, 0), 9).distance, 3.5, 0.01);
    VfrEditState during = state_of(subject.cave);
    assert_true(during.hash == before.hash && during.revision == 0 && during.provisional_count == 1);
    assert_memory_equal(snapshot_of(subject.cave, &arena).items, empty.items, empty.count);

    apply(subject.cave, fill_at(VECTOR(2, 0, 0), 1, 0));
    assert_true(is_air(&subject, VECTOR(2, 0, 0)));
    assert_true(vfr_edit_drop(subject.cave, 1, NULL));
    assert_false(vfr_edit_drop(subject.cave, 1, NULL));
    assert_near(subject_ray(&subject, VECTOR(0, 0, 0), VECTOR(1, 0, 0), 9).distance, 1, 0.01);
    subject_close(&subject), arena_free(&arena);
}

// Time goes in ticks of 50 ms. Each client swings once a tick at the face as it sees it, and the last joins
// late.
enum { CLIENTS = 4, DELAY = 3, SWINGS = 40, JOINING = 15, TICKS = SWINGS + 2 * DELAY };

typedef struct {
    uint8_t bytes[VFR_MOST_EDIT_BYTES];
    size_t size;
} Packet;

static Packet swing(const Subject *client, Random *random, uint64_t id) {
    VfrHit hit =
        subject_ray(client, VECTOR(-1, 0, 0), plus(VECTOR(1, 0, 0), random_point(random, at_home, 0.15)), 50);
    VfrEdit dig = dig_at(vector_of(hit.position), 0.5);
    dig.id = id, dig.is_provisional = true;
    apply(client->cave, dig);
    assert_true(is_air(client, vector_of(dig.at)));
    Packet packet;
    assert_true(vfr_edit_encode(&dig, packet.bytes, &packet.size, NULL));
    return packet;
}

static void four_clients_end_with_one_hash_and_one_total_of_ore(void **state) {
    (void)state;
    static Packet requests[TICKS][CLIENTS];
    static VfrEditResult answers[TICKS][CLIENTS];
    Arena arena = {0};
    Subject server = subject_open(at_home, ore_face), clients[CLIENTS];
    uint32_t ore = material_named(server.cave, "calcite");
    double mined = 0, credited[CLIENTS] = {0};
    for (int i = 0; i < CLIENTS; i++) {
        clients[i] = (Subject){.cave = twin_of(&server, false)};
        clients[i].collider = vfr_collider_create(clients[i].cave, NULL, NULL);
    }
    Random random = {10, 0};
    for (int tick = 0; tick < TICKS; tick++) {
        for (int from = 0; from < CLIENTS && tick >= DELAY; from++) {
            const Packet *request = &requests[tick - DELAY][from];
            VfrEdit edit = vfr_default_edit();
            if (!request->size) continue;
            assert_true(vfr_edit_decode(request->bytes, request->size, &edit, NULL, NULL));
            mined += (answers[tick][from] = apply(server.cave, edit)).removed[ore];
        }
        if (tick == JOINING) {
            Bytes snapshot = snapshot_of(server.cave, &arena);
            assert_true(vfr_snapshot_read(clients[CLIENTS - 1].cave, snapshot.items, snapshot.count, NULL));
            credited[CLIENTS - 1] = mined;
        }
        for (int i = 0; i < CLIENTS - (tick < JOINING); i++) {
            for (int from = 0; from < CLIENTS && tick >= DELAY; from++)
                if (answers[tick - DELAY][from].byte_count)
                    credited[i] += apply_sent(clients[i].cave, &answers[tick - DELAY][from]).removed[ore];
            if (tick < SWINGS)
                requests[tick][i] = swing(&clients[i], &random, (uint64_t)(i + 1) << 32 | (uint64_t)tick);
        }
    }
    double missing = 0;
    for (int x = 4; x < 60; x++)
        for (int y = -3; y <= 3; y++)
            for (int z = -3; z <= 3; z++) {
                Vector point = scaled(VECTOR(x, y, z), CELL);
                bool was_ore = length_of(VECTOR(fmax(point.at[0] - 12, 0), point.at[1], point.at[2])) < 0.8;
                missing += was_ore && is_air(&server, point) ? CELL_VOLUME : 0;
            }
    assert_true(mined > 5 && mined == missing);
    uint64_t mesh = bake_cave(server.cave).hash;
    for (int i = 0; i < CLIENTS; i++) {
        VfrEditState own = state_of(clients[i].cave);
        assert_true(own.hash == state_of(server.cave).hash && own.provisional_count == 0 &&
                    credited[i] == mined);
        assert_int_equal(bake_cave(clients[i].cave).hash, mesh);
        subject_close(&clients[i]);
    }
    subject_close(&server), arena_free(&arena);
}

typedef struct {
    const Subject *subject;
    double x;
    int faults;
} Miner;

static void mine(void *context) {
    Miner *miner = context;
    for (int depth = 1; depth <= 40; depth++) {
        VfrEdit dig = dig_at(VECTOR(miner->x, 0, -0.25 * depth), 0.5);
        VfrHit hit;
        miner->faults += !vfr_edit(miner->subject->cave, &dig, NULL, NULL) ||
                         !vfr_ground_below(miner->subject->collider, dig.at, 9, &hit, NULL) ||
                         fabs(hit.distance - 0.5) > 0.05;
    }
}

static void each_thread_sees_its_edit_at_once(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, "");
    Miner miners[3];
    VfrThread threads[COUNT_OF(miners)];
    for (size_t i = 0; i < COUNT_OF(miners); i++) {
        miners[i] = (Miner){&subject, 1 + 2.0 * (double)i, 0};
        assert_true(vfr_thread_start(&threads[i], mine, &miners[i]));
    }
    for (size_t i = 0; i < COUNT_OF(miners); i++) vfr_thread_join(&threads[i]);
    for (size_t i = 0; i < COUNT_OF(miners); i++) assert_int_equal(miners[i].faults, 0);
    assert_int_equal(state_of(subject.cave).revision, 120);
    subject_close(&subject);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_applies_once_and_in_its_turn),
        cmocka_unit_test(a_provisional_edit_shows_but_does_not_count),
        cmocka_unit_test(four_clients_end_with_one_hash_and_one_total_of_ore),
        cmocka_unit_test(each_thread_sees_its_edit_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
