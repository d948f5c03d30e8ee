#include "compiler/export/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

cJSON *member(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

const char *text_member(const cJSON *object, const char *name) {
    const char *text = cJSON_GetStringValue(member(object, name));
    return text ? text : "";
}

void put_hash(cJSON *object, const char *name, uint64_t hash) {
    char text[17];
    snprintf(text, sizeof text, "%016" PRIx64, hash);
    cJSON_AddStringToObject(object, name, text);
}

uint64_t hash_member(const cJSON *object, const char *name) {
    return strtoull(text_member(object, name), NULL, 16);
}

void put_whole(cJSON *object, const char *name, uint64_t number) {
    char text[24];
    snprintf(text, sizeof text, "%" PRIu64, number);
    cJSON_AddRawToObject(object, name, text);
}
