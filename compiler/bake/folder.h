// The files of a bake's folder. Names are relative to the folder, whose path ends with `/`.
//
// A file's bytes follow from the settings alone, so processes that share a folder need no word between them:
// whichever writes a file, the others would have written the same.
#ifndef VFR_COMPILER_BAKE_FOLDER_H
#define VFR_COMPILER_BAKE_FOLDER_H

#include "compiler/export/json.h"
#include "lang/base/arena.h"
#include "runtime/base/box.h"
#include "runtime/base/error.h"

#define PLAN_FILE "bake.json"
#define INDEX_FILE "index.json"
#define BLOCKS_FOLDER "blocks"

enum { BAKE_FORMAT = 1 };

bool folder_make(const char *folder, const char *name, VfrError *error); // unless it is there

// Writes a file unless it is there already. One with other bytes is an error, and is left, unless it is only
// the start of these. Given an entry, this adds the file's name, size and hash to it.
bool folder_keep(const char *folder, const char *name, const void *bytes, size_t size, cJSON *entry,
                 VfrError *error);

// A record is a JSON object that ends with a hash of itself. Reading gives NULL and a fault, such as "is
// missing", or else an object to delete, with its file described in `entry` unless that is NULL.
bool folder_keep_record(const char *folder, const char *name, const cJSON *record, VfrError *error);
cJSON *folder_read_record(const char *folder, const char *name, cJSON *entry, const char **fault);
const char *record_name(Arena *arena, const char *block_name);

// NULL if the file that an entry names is as the entry says, or has no file.
const char *folder_find_fault(const char *folder, const cJSON *entry);

// A record's box, which is written in glTF's frame.
void put_bounds(cJSON *object, const VfrBox *box); // unless it is empty
VfrBox bounds_of(const cJSON *object);

#endif
