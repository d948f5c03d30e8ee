// Members of JSON objects, in the forms that reports, bakes and glTF share.
#ifndef VFR_COMPILER_EXPORT_JSON_H
#define VFR_COMPILER_EXPORT_JSON_H

#include <cJSON.h>
#include <stdint.h>

cJSON *member(const cJSON *object, const char *name);
const char *text_member(const cJSON *object, const char *name); // "" if it is no text

// As 16 hexadecimal digits, since JSON's readers keep only 53 bits of a number.
void put_hash(cJSON *object, const char *name, uint64_t hash);
uint64_t hash_member(const cJSON *object, const char *name);

// With every digit, where cJSON would round a large one.
void put_whole(cJSON *object, const char *name, uint64_t number);

#endif
