// A server and two clients, each a process, that mine one face over TCP on this machine. The second client
// joins late. Each prints its cave's hash and the rock that was mined, and they agree.
//
//   vfrc emit examples/sphere.cave -o sphere.vfr && loopback sphere.vfr
#include <netinet/in.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vfr.h>

enum { CLIENTS = 2, DIGS = 20, MOST_UNANSWERED = 4, MOST_MESSAGE_BYTES = 16 << 20 };

static VfrError error;

static void check(bool done, const char *what) {
    if (done) return;
    fprintf(stderr, "error: %s\n", what);
    exit(1);
}

// ---- The transport, which is the game's own ----

typedef enum { SNAPSHOT, EDIT, REFUSAL, FINISHED } Kind;

typedef struct {
    uint32_t kind, size;
    uint64_t number; // the server's hash after an edit, or the id of one that it refused
} Header;

static uint8_t payload[MOST_MESSAGE_BYTES];

static void send_message(int peer, Header header, const void *bytes) {
    check(send(peer, &header, sizeof header, 0) == sizeof header &&
              (!header.size || send(peer, bytes, header.size, 0) == (ssize_t)header.size),
          "cannot send");
}

static Header receive_message(int peer) {
    Header header;
    check(recv(peer, &header, sizeof header, MSG_WAITALL) == sizeof header && header.size <= sizeof payload &&
              (!header.size || recv(peer, payload, header.size, MSG_WAITALL) == (ssize_t)header.size),
          "cannot receive");
    return header;
}

// ---- Both sides ----

static double volume_of(const VfrEditResult *result) {
    double volume = 0;
    for (int material = 0; material < VFR_MATERIAL_SLOTS; material++) volume += result->removed[material];
    return volume;
}

static bool apply_bytes(VfrCave *cave, size_t size, VfrEditResult *result) {
    VfrEdit edit = vfr_default_edit();
    *result = vfr_default_edit_result();
    return vfr_edit_decode(payload, size, &edit, NULL, &error) && vfr_edit(cave, &edit, result, &error);
}

static void print_state(VfrCave *cave, const char *name, double mined) {
    VfrEditState state;
    check(vfr_edit_state(cave, &state, &error), error.message);
    printf("%s: revision %llu, hash %016llx, mined %.3f m3\n", name, (unsigned long long)state.revision,
           (unsigned long long)state.hash, mined);
}

// ---- The server ----

static void send_snapshot(void *peer, const void *bytes, size_t size) {
    send_message(*(int *)peer, (Header){SNAPSHOT, (uint32_t)size, 0}, bytes);
}

static void serve(VfrCave *cave, int door) {
    struct pollfd peers[CLIENTS];
    int joined = 0, finished = 0, edits = 0;
    double mined = 0;
    while (finished < CLIENTS) {
        if (joined < CLIENTS && edits >= joined * DIGS / 2) {
            peers[joined] = (struct pollfd){accept(door, NULL, NULL), POLLIN, 0};
            check(vfr_snapshot_write(cave, send_snapshot, &peers[joined++].fd, &error), error.message);
        }
        check(poll(peers, (nfds_t)joined, -1) > 0, "cannot wait");
        for (int from = 0; from < joined; from++) {
            if (!peers[from].revents) continue;
            Header header = receive_message(peers[from].fd);
            if (header.kind == FINISHED) {
                finished++;
                continue;
            }
            // Here a game would check that this player may do this, and give the edit the others' bodies.
            VfrEditResult result;
            edits++;
            if (!apply_bytes(cave, header.size, &result) || result.outcome == VFR_REFUSED) {
                send_message(peers[from].fd, (Header){REFUSAL, 0, header.number}, NULL);
                continue;
            }
            mined += volume_of(&result);
            for (int to = 0; to < joined; to++)
                send_message(peers[to].fd, (Header){EDIT, (uint32_t)result.byte_count, result.hash},
                             result.bytes);
        }
    }
    for (int to = 0; to < CLIENTS; to++) send_message(peers[to].fd, (Header){FINISHED, 0, 0}, NULL);
    print_state(cave, "server", mined);
}

// ---- A client ----

// The dig shows at once, and the ore is counted only when the server has confirmed it.
static void swing(VfrCave *cave, VfrCollider *collider, int server, uint64_t id) {
    VfrHit hit;
    check(vfr_cast_ray(collider, (double[]){0, 0, 0}, (double[]){1, 0, 0}, 100, &hit, &error), error.message);
    VfrEdit dig = vfr_default_edit();
    memcpy(dig.at, hit.centre, sizeof dig.at);
    dig.radius = 0.8, dig.id = id, dig.is_provisional = true;
    uint8_t bytes[VFR_MOST_EDIT_BYTES];
    size_t size = 0;
    check(vfr_edit(cave, &dig, NULL, &error) && vfr_edit_encode(&dig, bytes, &size, &error), error.message);
    send_message(server, (Header){EDIT, (uint32_t)size, id}, bytes);
}

// False once the game is over.
static bool hear(VfrCave *cave, int server, uint64_t player, double *mined) {
    Header header = receive_message(server);
    VfrEditResult result;
    if (header.kind == SNAPSHOT) check(vfr_snapshot_read(cave, payload, header.size, &error), error.message);
    if (header.kind == REFUSAL) check(vfr_edit_drop(cave, header.number, &error), error.message);
    if (header.kind != EDIT) return header.kind != FINISHED;
    check(apply_bytes(cave, header.size, &result), error.message);
    check(result.hash == header.number, "this client has drifted, and should ask for a snapshot");
    if (result.id >> 32 == player) *mined += volume_of(&result);
    return true;
}

static void play(VfrCave *cave, const struct sockaddr_in *address, uint64_t player) {
    int server = socket(AF_INET, SOCK_STREAM, 0);
    check(server >= 0 && !connect(server, (const struct sockaddr *)address, sizeof *address),
          "cannot connect");
    VfrCollider *collider = vfr_collider_create(cave, NULL, &error);
    check(collider != NULL, error.message);
    double mined = 0;
    hear(cave, server, player, &mined);
    for (uint64_t count = 0; count < DIGS;) {
        VfrEditState state;
        check(vfr_edit_state(cave, &state, &error), error.message);
        if (state.provisional_count < MOST_UNANSWERED)
            swing(cave, collider, server, player << 32 | ++count);
        else
            hear(cave, server, player, &mined);
    }
    send_message(server, (Header){FINISHED, 0, 0}, NULL);
    while (hear(cave, server, player, &mined)) continue;
    print_state(cave, player == 1 ? "client 1" : "client 2", mined);
    vfr_collider_destroy(collider);
}

int main(int count, char **arguments) {
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    check(file != NULL, "give the path of a .vfr whose cave has air at the origin");
    VfrRecipeDefinition definition = vfr_default_recipe();
    definition.bytes = payload, definition.byte_count = fread(payload, 1, sizeof payload, file);
    fclose(file);
    VfrRecipe *recipe = vfr_recipe_load(&definition, &error);
    VfrCave *cave = recipe ? vfr_cave_create(recipe, NULL, &error) : NULL;
    check(cave != NULL, error.message);

    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int door = socket(AF_INET, SOCK_STREAM, 0), status = 0;
    check(door >= 0 && !bind(door, (struct sockaddr *)&address, size) && !listen(door, CLIENTS) &&
              !getsockname(door, (struct sockaddr *)&address, &size),
          "cannot listen");
    int player = CLIENTS;
    for (pid_t child; player && (child = fork()); player--) check(child > 0, "cannot start a client");
    if (player)
        close(door), play(cave, &address, (uint64_t)player);
    else
        serve(cave, door);
    for (int own; wait(&own) > 0;) status |= own;
    vfr_cave_destroy(cave), vfr_recipe_destroy(recipe);
    return status != 0;
}
