#define _FILE_OFFSET_BITS 64 // NOLINT(bugprone-reserved-identifier)
#include "runtime/edit/file.h"

#include <string.h>

#define IN_USE "another writer has it open"

#ifdef _WIN32

#include <windows.h>

static bool fail(VfrError *error) {
    DWORD code = GetLastError();
    char text[200] = "";
    DWORD length = FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, code, 0,
                                  text, sizeof text, NULL);
    while (length && strchr(".\r\n", text[length - 1])) text[--length] = '\0';
    return VFR_FAIL(error, VFR_ERROR_SYSTEM, "%s", code == ERROR_SHARING_VIOLATION ? IN_USE : text);
}

bool vfr_file_open(VfrFile *file, const char *path, bool writes, const VfrAllocator *allocator,
                   VfrError *error) {
    int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, NULL, 0);
    if (!length) return fail(error);
    wchar_t *wide = vfr_allocate(allocator, (size_t)length, sizeof *wide);
    if (!wide) return VFR_FAIL_MEMORY(error);
    MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, length);
    HANDLE handle = CreateFileW(wide, GENERIC_READ | (writes ? GENERIC_WRITE : 0),
                                FILE_SHARE_READ | (writes ? 0 : FILE_SHARE_WRITE), NULL,
                                writes ? OPEN_ALWAYS : OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL);
    bool done = handle != INVALID_HANDLE_VALUE || fail(error);
    vfr_free(allocator, wide);
    file->handle = (intptr_t)handle;
    return done;
}

void vfr_file_close(VfrFile file) {
    CloseHandle((HANDLE)file.handle);
}

bool vfr_file_size(VfrFile file, uint64_t *size, VfrError *error) {
    LARGE_INTEGER found;
    if (!GetFileSizeEx((HANDLE)file.handle, &found)) return fail(error);
    *size = (uint64_t)found.QuadPart;
    return true;
}

// Negative on failure.
static int64_t transfer(VfrFile file, uint64_t offset, void *bytes, size_t size, bool writes) {
    OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    DWORD wanted = (DWORD)VFR_MIN(size, 1 << 30), count;
    if (writes ? WriteFile((HANDLE)file.handle, bytes, wanted, &count, &place)
               : ReadFile((HANDLE)file.handle, bytes, wanted, &count, &place))
        return count;
    return GetLastError() == ERROR_HANDLE_EOF ? 0 : -1;
}

static bool flush(VfrFile file) {
    return FlushFileBuffers((HANDLE)file.handle);
}

bool vfr_file_truncate(VfrFile file, uint64_t size, VfrError *error) {
    return (SetFilePointerEx((HANDLE)file.handle, (LARGE_INTEGER){.QuadPart = (LONGLONG)size}, NULL,
                             FILE_BEGIN) &&
            SetEndOfFile((HANDLE)file.handle)) ||
           fail(error);
}

#else

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __wasm__
#define flock(descriptor, operation) 0 // there are no locks, so the host must see to one writer
#else
#include <sys/file.h>
#endif

static bool fail(VfrError *error) {
    return VFR_FAIL(error, VFR_ERROR_SYSTEM, "%s", errno == EWOULDBLOCK ? IN_USE : strerror(errno));
}

// A new file's name is kept by its folder. Some systems cannot flush one, and there it needs none.
static bool flush_folder(const char *path, const VfrAllocator *allocator, VfrError *error) {
    const char *slash = strrchr(path, '/');
    size_t length = slash ? (size_t)(slash - path) + 1 : 0;
    char *name = vfr_allocate(allocator, length + 2, 1);
    if (!name) return VFR_FAIL_MEMORY(error);
    memcpy(name, path, length);
    name[length] = '.';
    int folder = open(name, O_RDONLY | O_CLOEXEC);
    if (folder >= 0) fsync(folder), close(folder);
    vfr_free(allocator, name);
    return true;
}

bool vfr_file_open(VfrFile *file, const char *path, bool writes, const VfrAllocator *allocator,
                   VfrError *error) {
    // Without O_NONBLOCK, opening a pipe would wait.
    int descriptor = open(path, (writes ? O_RDWR | O_CREAT : O_RDONLY) | O_CLOEXEC | O_NONBLOCK, 0666);
    if (descriptor < 0) return fail(error);
    struct stat status;
    bool done =
        (!fstat(descriptor, &status) || fail(error)) &&
        (S_ISREG(status.st_mode) || VFR_FAIL(error, VFR_ERROR_SYSTEM, "it is not an ordinary file")) &&
        (!writes || !flock(descriptor, LOCK_EX | LOCK_NB) || fail(error)) &&
        (!writes || status.st_size || flush_folder(path, allocator, error));
    if (!done) close(descriptor);
    file->handle = descriptor;
    return done;
}

void vfr_file_close(VfrFile file) {
    close((int)file.handle);
}

bool vfr_file_size(VfrFile file, uint64_t *size, VfrError *error) {
    struct stat status;
    if (fstat((int)file.handle, &status)) return fail(error);
    *size = (uint64_t)status.st_size;
    return true;
}

// Negative on failure.
static int64_t transfer(VfrFile file, uint64_t offset, void *bytes, size_t size, bool writes) {
    ssize_t count;
    size = VFR_MIN(size, 1 << 30);
    do
        count = writes ? pwrite((int)file.handle, bytes, size, (off_t)offset)
                       : pread((int)file.handle, bytes, size, (off_t)offset);
    while (count < 0 && errno == EINTR);
    return count;
}

static bool flush(VfrFile file) {
// A file that was deleted or replaced can still be written, but nobody would find it. WASI may not count
// links.
#ifndef __wasm__
    struct stat status;
    if (!fstat((int)file.handle, &status) && !status.st_nlink) return errno = ENOENT, false;
#endif
#ifdef F_FULLFSYNC
    if (!fcntl((int)file.handle, F_FULLFSYNC)) return true;
#endif
    return !fsync((int)file.handle);
}

bool vfr_file_truncate(VfrFile file, uint64_t size, VfrError *error) {
    return !ftruncate((int)file.handle, (off_t)size) || fail(error);
}

#endif

bool vfr_file_read(VfrFile file, uint64_t offset, void *bytes, size_t size, size_t *got, VfrError *error) {
    int64_t count = 1;
    for (*got = 0; *got < size && count; *got += (size_t)count)
        if ((count = transfer(file, offset + *got, (char *)bytes + *got, size - *got, false)) < 0)
            return fail(error);
    return true;
}

bool vfr_file_write(VfrFile file, uint64_t offset, const void *bytes, size_t size, VfrError *error) {
    int64_t count;
    for (size_t done = 0; done < size; done += (size_t)count)
        if ((count = transfer(file, offset + done, (char *)bytes + done, size - done, true)) <= 0)
            return fail(error);
    return flush(file) || fail(error);
}
