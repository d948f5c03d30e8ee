// One file for each kernel, named by its key: a checksum, the key again, then the object. Files
// are replaced whole and checked when read, so concurrent runs need no lock. A file's modification
// time is the time of its last use.
#include "compiler/jit/cache.h"

#include "compiler/export/output_file.h"
#include "runtime/base/hash.h"
#include "runtime/format/kernels.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <llvm-c/Core.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define ENTRY_SUFFIX ".kernel"

typedef struct {
    XXH128_canonical_t checksum; // of the object
    char key[JIT_KEY_DIGITS];
    char object[];
} Entry;

static void hash_part(XXH3_state_t *state, const void *bytes, size_t size) {
    XXH3_128bits_update(state, &size, sizeof size);
    XXH3_128bits_update(state, bytes, size);
}

JitKey jit_cache_key(const VfrKernel *kernel, const JitTarget *target) {
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    const char *texts[] = {VFR_BACK_END_HASH, target->triple, target->processor, target->features};
    for (size_t i = 0; i < VFR_COUNT_OF(texts); i++) hash_part(&state, texts[i], strlen(texts[i]));
    unsigned numbers[4] = {target->lanes};
    LLVMGetVersion(&numbers[1], &numbers[2], &numbers[3]);
    hash_part(&state, numbers, sizeof numbers);
    VfrKernelsHash programs = vfr_hash_kernels(kernel, 1);
    hash_part(&state, &programs, sizeof programs);
    XXH128_hash_t hash = XXH3_128bits_digest(&state);
    JitKey key;
    snprintf(key.text, sizeof key.text, "%016llx%016llx", (unsigned long long)hash.high64,
             (unsigned long long)hash.low64);
    return key;
}

static bool entry_path(char path[PATH_MAX], const char *folder, const JitKey *key) {
    return *folder && snprintf(path, PATH_MAX, "%s/%s" ENTRY_SUFFIX, folder, key->text) < PATH_MAX;
}

static Entry entry_header(const JitKey *key, const char *object, size_t size) {
    Entry header;
    XXH128_canonicalFromHash(&header.checksum, XXH3_128bits(object, size));
    memcpy(header.key, key->text, sizeof header.key);
    return header;
}

// An entry is code that will run, so one that another user could have written is no use.
static bool may_be_entry(const struct stat *file) {
    return S_ISREG(file->st_mode) && (file->st_uid == geteuid() || file->st_uid == 0) &&
           !(file->st_mode & (S_IWGRP | S_IWOTH)) && file->st_size > (off_t)sizeof(Entry) &&
           file->st_size <= JIT_CACHE_BYTES;
}

static LLVMMemoryBufferRef read_entry(int descriptor, const JitKey *key) {
    struct stat file;
    if (fstat(descriptor, &file) || !may_be_entry(&file)) return NULL;
    LLVMMemoryBufferRef object = NULL;
    Entry *entry = malloc(file.st_size);
    if (entry && read(descriptor, entry, file.st_size) == file.st_size) {
        size_t size = file.st_size - sizeof *entry;
        Entry expected = entry_header(key, entry->object, size);
        if (!memcmp(entry, &expected, sizeof expected))
            object = LLVMCreateMemoryBufferWithMemoryRangeCopy(entry->object, size, key->text);
    }
    free(entry);
    return object;
}

LLVMMemoryBufferRef jit_cache_read(const char *folder, const JitKey *key) {
    char path[PATH_MAX];
    if (!entry_path(path, folder, key)) return NULL;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return NULL;
    LLVMMemoryBufferRef object = read_entry(descriptor, key);
    if (object) futimens(descriptor, NULL);
    close(descriptor);
    return object;
}

static void create_parents(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

void jit_cache_write(const char *folder, const JitKey *key, LLVMMemoryBufferRef object) {
    char path[PATH_MAX];
    if (!entry_path(path, folder, key)) return;
    size_t size = LLVMGetBufferSize(object);
    Entry *entry = malloc(sizeof *entry + size);
    if (!entry) return;
    *entry = entry_header(key, LLVMGetBufferStart(object), size);
    memcpy(entry->object, LLVMGetBufferStart(object), size);
    create_parents(path);
    VfrError ignored;
    struct stat file;
    if (output_file_replace(path, entry, sizeof *entry + size, &ignored) && !stat(path, &file))
        chmod(path, file.st_mode & ~(mode_t)(S_IWGRP | S_IWOTH));
    free(entry);
}

typedef struct {
    char name[JIT_KEY_DIGITS + sizeof ENTRY_SUFFIX];
    struct timespec used;
    uint64_t size;
} Listing;

static bool is_entry_name(const char *name) {
    return strspn(name, "0123456789abcdef") == JIT_KEY_DIGITS && !strcmp(name + JIT_KEY_DIGITS, ENTRY_SUFFIX);
}

static int most_recent_first(const void *first, const void *second) {
    struct timespec a = ((const Listing *)first)->used, b = ((const Listing *)second)->used;
    if (a.tv_sec != b.tv_sec) return a.tv_sec > b.tv_sec ? -1 : 1;
    return (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

void jit_cache_trim(const char *folder, uint64_t byte_limit) {
    DIR *directory = opendir(folder);
    if (!directory) return;
    int descriptor = dirfd(directory);
    const VfrAllocator allocator = {0};
    VFR_ARRAY(Listing) entries = {0};
    for (const struct dirent *item; descriptor >= 0 && (item = readdir(directory));) {
        struct stat file;
        if (!is_entry_name(item->d_name) || fstatat(descriptor, item->d_name, &file, 0)) continue;
        Listing entry = {.used = file.st_mtim, .size = file.st_size};
        memcpy(entry.name, item->d_name, sizeof entry.name);
        if (!VFR_PUSH(&allocator, entries, entry)) break;
    }
    if (entries.count) qsort(entries.items, entries.count, sizeof *entries.items, most_recent_first);
    uint64_t total = 0;
    for (size_t i = 0; i < entries.count; i++) {
        total += entries.items[i].size;
        if (total > byte_limit) unlinkat(descriptor, entries.items[i].name, 0);
    }
    vfr_free(&allocator, entries.items);
    closedir(directory);
}
