// Only the wide functions are called, since the others read text in the user's code page.
#include "lang/base/system/system.h"

#ifdef _WIN32

#include "lang/base/system/windows_calls.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define LONG_PREFIX L"\\\\?\\"
#define LONG_SHARE_PREFIX L"\\\\?\\UNC"

enum { PREFIX_UNITS = 4, SHARE_PREFIX_UNITS = 7, MOST_PLAIN_UNITS = MAX_PATH - 13 }; // of a folder

const wchar_t *widen_path(const char *path, WidePath *room) {
    WidePath given;
    wchar_t *full = room->units + SHARE_PREFIX_UNITS;
    DWORD most = MOST_PATH_UNITS - SHARE_PREFIX_UNITS, length = 0;
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given.units, MOST_PATH_UNITS))
        length = GetFullPathNameW(given.units, most, full, NULL);
    if (!length || length >= most) return L"";
    if (length <= MOST_PLAIN_UNITS || !wcsncmp(full, LONG_PREFIX, PREFIX_UNITS)) return full;
    // A share's prefix takes the place of its first backslash.
    return full[0] == L'\\' ? wmemcpy(full + 1 - SHARE_PREFIX_UNITS, LONG_SHARE_PREFIX, SHARE_PREFIX_UNITS)
                            : wmemcpy(full - PREFIX_UNITS, LONG_PREFIX, PREFIX_UNITS);
}

int last_failure(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH: return ENOENT;
    case ERROR_ACCESS_DENIED: return EACCES;
    case ERROR_WRITE_PROTECT: return EROFS;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION: return EBUSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_INVALID_NAME: return EINVAL;
    case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
    default: return EIO;
    }
}

static char *narrow(Arena *arena, const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *bytes = arena_allocate(arena, (size_t)size + 1);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, size, NULL, NULL);
    return bytes;
}

// The console outlives the process, and other programs expect it as it was.
static UINT usual_code_page;

static void restore_console(void) {
    SetConsoleOutputCP(usual_code_page);
}

char **start_process(Arena *arena, int *count, char **arguments) {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    if ((usual_code_page = GetConsoleOutputCP()) && SetConsoleOutputCP(CP_UTF8)) atexit(restore_console);
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    if (!wide) return arguments;
    arguments = NEW_ARRAY(arena, char *, *count + 1);
    for (int i = 0; i < *count; i++) arguments[i] = narrow(arena, wide[i]);
    LocalFree(wide);
    return arguments;
}

const char *portable_path(Arena *arena, const char *path) {
    char *copy = arena_copy(arena, path, strlen(path));
    for (char *slash = copy; (slash = strchr(slash, '\\'));) *slash = '/';
    return copy;
}

bool is_absolute_path(const char *path) {
    return path[0] == '/' || (path[0] && path[1] == ':');
}

// It asks for no access, so that it stands in no other program's way.
static HANDLE open_to_ask(const char *path) {
    WidePath room;
    return CreateFileW(widen_path(path, &room), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                       NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static uint64_t joined(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

PathStatus path_status(const char *path) {
    HANDLE handle = open_to_ask(path);
    if (handle == INVALID_HANDLE_VALUE) return (PathStatus){.kind = PATH_MISSING};
    BY_HANDLE_FILE_INFORMATION about;
    PathStatus status = {.kind = PATH_STREAM};
    if (GetFileType(handle) == FILE_TYPE_DISK && GetFileInformationByHandle(handle, &about))
        status = (PathStatus){about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? PATH_FOLDER : PATH_FILE,
                              joined(about.nFileSizeHigh, about.nFileSizeLow), about.dwVolumeSerialNumber,
                              joined(about.nFileIndexHigh, about.nFileIndexLow), about.nNumberOfLinks};
    CloseHandle(handle);
    return status;
}

bool is_path_taken(const char *path) {
    WidePath room;
    return GetFileAttributesW(widen_path(path, &room)) != INVALID_FILE_ATTRIBUTES;
}

// The final name has the case that is on the disk, so paths that differ only in case come out the same.
const char *resolve_path(Arena *arena, const char *path) {
    HANDLE handle = open_to_ask(path);
    if (handle == INVALID_HANDLE_VALUE) return NULL;
    WidePath real;
    DWORD length = GetFinalPathNameByHandleW(handle, real.units, MOST_PATH_UNITS, 0);
    CloseHandle(handle);
    if (length < PREFIX_UNITS || length >= MOST_PATH_UNITS) return NULL;
    bool is_share = !wcsncmp(real.units, LONG_SHARE_PREFIX, SHARE_PREFIX_UNITS);
    const char *rest = narrow(arena, real.units + (is_share ? SHARE_PREFIX_UNITS : PREFIX_UNITS));
    return portable_path(arena, is_share ? arena_format(arena, "/%s", rest) : rest);
}

FILE *open_to_read(const char *path) {
    WidePath room;
    if (path_status(path).kind == PATH_FOLDER) return errno = EISDIR, NULL;
    return _wfopen(widen_path(path, &room), L"rb");
}

FILE *open_to_update(const char *path) {
    WidePath room;
    return _wfopen(widen_path(path, &room), L"r+b");
}

int cut_file(FILE *file, uint64_t size) {
    return _chsize_s(_fileno(file), (long long)size);
}

// A folder takes its parent's permissions, which within a profile are private.
int make_folder(const char *path, bool is_private) {
    (void)is_private;
    WidePath room;
    return CreateDirectoryW(widen_path(path, &room), NULL) ? 0 : last_failure();
}

void remove_path(const char *path) {
    WidePath room;
    const wchar_t *wide = widen_path(path, &room);
    if (!DeleteFileW(wide)) RemoveDirectoryW(wide);
}

const char *program_path(Arena *arena) {
    WidePath room;
    if (!GetModuleFileNameW(NULL, room.units, MOST_PATH_UNITS)) return NULL;
    return resolve_path(arena, portable_path(arena, narrow(arena, room.units)));
}

void set_read_only(const char *path, bool is_read_only) {
    WidePath room;
    SetFileAttributesW(widen_path(path, &room),
                       is_read_only ? FILE_ATTRIBUTE_READONLY : FILE_ATTRIBUTE_NORMAL);
}

const char *user_cache_folder(Arena *arena) {
    const wchar_t *own = _wgetenv(L"VFR_CACHE"), *shared = _wgetenv(L"LOCALAPPDATA");
    if (own && *own) return portable_path(arena, narrow(arena, own));
    return shared && *shared ? arena_format(arena, "%s/vfr", portable_path(arena, narrow(arena, shared)))
                             : NULL;
}

ptrdiff_t read_standard_input(char *buffer, unsigned size) {
    return _read(_fileno(stdin), buffer, size);
}

// A console counts only if it can be made to follow escape codes.
bool is_stderr_a_terminal(void) {
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

double clock_ms(bool of_processor) {
    FILETIME start, end, kernel, user; // in tenths of a microsecond
    if (of_processor && GetProcessTimes(GetCurrentProcess(), &start, &end, &kernel, &user))
        return (double)(joined(kernel.dwHighDateTime, kernel.dwLowDateTime) +
                        joined(user.dwHighDateTime, user.dwLowDateTime)) /
               1e4;
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart * 1e3 / (double)frequency.QuadPart;
}

#endif
