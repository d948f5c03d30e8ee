// Runs Survex's cavern and dump3d, with no shell, and with their files in a private folder.
#define _GNU_SOURCE

#include "compiler/survey/survey.h"
#include "lang/base/source.h"
#include "lang/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; // NOLINT(readability-redundant-declaration): only glibc declares it

enum { MAX_LISTING_BYTES = 128 << 20 }; // about a million legs

typedef struct {
    Arena *arena;
    const char *processed, *listing, *messages; // the files in the folder
    const char *complaint;                      // of dump3d
    sigset_t usual_mask;
    VfrError *error;
} Workshop;

// These hold positions already. Anything else is taken for measurements, which cavern turns into them.
static bool is_processed(const char *path) {
    static const char *const endings[] = {".3d", ".pos", ".plt", ".plf", ".sht", ".adj", ".una", ".xyz"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (has_ending(path, endings[i])) return true;
    return false;
}

static bool run_tool(const Workshop *workshop, const char *const arguments[], const char *output) {
    const char *tool = arguments[0];
    const int appending = O_WRONLY | O_CREAT | O_APPEND;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output, appending, 0600);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, workshop->messages, appending, 0600);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &workshop->usual_mask);
    pid_t child;
    int status = 0, failure = posix_spawnp(&child, tool, &files, &attributes, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    if (!failure && waitpid(child, &status, 0) < 0) failure = errno;

    VfrError *error = workshop->error;
    if (failure == ENOENT)
        return VFR_FAIL(
            error, VFR_ERROR_SYSTEM,
            "`%s` is not on the path; install Survex, with `apt-get install survex` or from survex.com",
            tool);
    if (failure) return VFR_FAIL(error, VFR_ERROR_SYSTEM, "cannot run `%s`: %s", tool, strerror(failure));
    if (WIFSIGNALED(status))
        return VFR_FAIL(error, VFR_ERROR_FORMAT, "Survex's `%s` was stopped: %s", tool,
                        strsignal(WTERMSIG(status)));
    return !WEXITSTATUS(status) || VFR_FAIL(error, VFR_ERROR_FORMAT, "Survex's `%s` refuses it", tool);
}

static char *list_in(Workshop *workshop, const char *path) {
    const char *cavern[] = {"cavern", "-qq", "--no-auxiliary-files", "-o", workshop->processed, "--",
                            path,     NULL};
    const char *dump3d[] = {"dump3d", "--legs", "--", is_processed(path) ? path : workshop->processed, NULL};
    if (!is_processed(path) && !run_tool(workshop, cavern, workshop->messages)) return NULL;
    bool is_listed = run_tool(workshop, dump3d, workshop->listing);
    size_t length;
    char *listing = read_file(workshop->arena, workshop->listing, MAX_LISTING_BYTES, &length);
    if (is_listed && !listing && errno == EFBIG)
        vfr_error_set(workshop->error, VFR_ERROR_FORMAT,
                      "Survex lists more than %d MB of it; import a part of the survey",
                      MAX_LISTING_BYTES >> 20);
    else if (is_listed && !listing)
        vfr_error_set(workshop->error, VFR_ERROR_SYSTEM, "cannot read what `dump3d` wrote: %s",
                      strerror(errno));
    // It complains on its standard output, after whatever it could list.
    const char *complaint = is_listed || !listing ? NULL : strstr(listing, "dump3d: ");
    if (complaint) workshop->complaint = complaint;
    return is_listed ? listing : NULL;
}

char *survex_list(Arena *arena, const char *path, const char **messages, VfrError *error) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent) parent = P_tmpdir;
    char *folder = arena_format(arena, "%s/vfr-XXXXXX", parent), *listing = NULL;
    Workshop workshop = {.arena = arena, .complaint = "", .error = error};
    const char *said = NULL;

    // An interruption reaches the tools at once, and this process when the folder is gone.
    sigset_t interruptions;
    sigemptyset(&interruptions);
    sigaddset(&interruptions, SIGINT);
    sigaddset(&interruptions, SIGTERM);
    sigaddset(&interruptions, SIGHUP);
    sigprocmask(SIG_BLOCK, &interruptions, &workshop.usual_mask);
    if (mkdtemp(folder)) {
        workshop.processed = arena_format(arena, "%s/survey.3d", folder);
        workshop.listing = arena_format(arena, "%s/listing", folder);
        workshop.messages = arena_format(arena, "%s/messages", folder);
        listing = list_in(&workshop, path);
        size_t length;
        said = read_file(arena, workshop.messages, MAX_LISTING_BYTES, &length);
        unlink(workshop.processed);
        unlink(workshop.listing);
        unlink(workshop.messages);
        rmdir(folder);
    } else {
        vfr_error_set(error, VFR_ERROR_SYSTEM, "cannot make a folder in `%s`: %s", parent, strerror(errno));
    }
    sigprocmask(SIG_SETMASK, &workshop.usual_mask, NULL);
    *messages = arena_format(arena, "%s%s", said ? said : "", workshop.complaint);
    return listing;
}
