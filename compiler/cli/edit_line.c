#include "compiler/cli/edit_line.h"

#include "compiler/cli/values.h"

#include <stddef.h>

#define MOST_WHOLE 0x1p53

// A field belongs to some operations, and to some shapes of those that have one.
enum {
    DIG = 1 << VFR_DIG,
    FILL = 1 << VFR_FILL,
    SHAPED = DIG | FILL,
    HISTORY = 1 << VFR_UNDO | 1 << VFR_REDO,
    SPHERE = 1 << VFR_SHAPE_SPHERE,
    CAPSULE = 1 << VFR_SHAPE_CAPSULE,
    BOX = 1 << VFR_SHAPE_BOX,
    BLAST = 1 << VFR_SHAPE_BLAST,
    BRUSH = 1 << VFR_SHAPE_BRUSH,
    ANY = 255
};

typedef enum {
    CHOICE,
    NUMBER,
    TRIPLE,
    QUATERNION,
    WHOLE,
    SECONDS,
    FLAG,
    BRUSH_NAME,
    MATERIAL,
    ONLY,
    SPARE
} Kind;

typedef struct {
    const char *name;
    Kind kind;
    size_t offset;
    unsigned operations, shapes;
    bool is_needed;
} Field;

#define AT(member) offsetof(VfrEdit, member)

static const Field fields[] = {
    {"op", CHOICE, 0, ANY, ANY, true},
    {"shape", CHOICE, 0, SHAPED, ANY, false},
    {"at", TRIPLE, AT(at), SHAPED | 1 << VFR_SET_LEVEL, ANY, true},
    {"radius", NUMBER, AT(radius), SHAPED, SPHERE | CAPSULE | BLAST, true},
    {"to", TRIPLE, AT(to), SHAPED, CAPSULE, true},
    {"size", TRIPLE, AT(sides), SHAPED, BOX, true},
    {"turn", QUATERNION, AT(turn), SHAPED, BOX | BRUSH, false},
    {"brush", BRUSH_NAME, 0, SHAPED, BRUSH, true},
    {"scale", NUMBER, AT(scale), SHAPED, BRUSH, false},
    {"material", MATERIAL, 0, FILL, ANY, false},
    {"only", ONLY, 0, DIG, ANY, false},
    {"spare", SPARE, 0, DIG, ANY, false},
    {"target", WHOLE, AT(target), HISTORY, ANY, false},
    {"id", WHOLE, AT(id), ANY, ANY, false},
    {"revision", WHOLE, AT(revision), ANY, ANY, false},
    {"time", SECONDS, AT(tick), ANY, ANY, false},
    {"wave", NUMBER, AT(wave), SHAPED, ANY, false},
    {"fixed", FLAG, AT(is_fixed), DIG, SPHERE | CAPSULE, false},
    {"dry_run", FLAG, AT(is_dry_run), ANY, ANY, false},
    {"refuse_clipping", FLAG, AT(refuses_clipping), ANY, ANY, false},
};

static const char *const operations[] = {"dig", "fill", "undo", "redo", "level", NULL};
static const char *const shapes[] = {"sphere", "capsule", "box", "blast", "brush", NULL};

static bool refuse(const InputLine *line, const char *field, const char *format, ...) PRINTF_LIKE(3);

// It points at the field's name, where that can be found.
static bool refuse(const InputLine *line, const char *field, const char *format, ...) {
    Arena *arena = &line->job->session.arena;
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_format_list(arena, format, arguments);
    va_end(arguments);
    const char *at = strstr(line->text, arena_format(arena, "\"%s\"", field));
    return refuse_line(line, at ? at : skip_spaces(line->text), message);
}

static const char *suggest(const InputLine *line, const Suggestion *suggestion) {
    return suggestion->best
               ? arena_format(&line->job->session.arena, "; did you mean `%s`?", suggestion->best)
               : "";
}

// Programs often write null for what they leave out.
static const cJSON *given(const cJSON *object, const char *name) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, name);
    return cJSON_IsNull(item) ? NULL : item;
}

// -1 if it is none of them.
static int choice_of(const cJSON *item, const char *const *names) {
    for (int i = 0; cJSON_IsString(item) && names[i]; i++)
        if (!strcmp(item->valuestring, names[i])) return i;
    return -1;
}

static bool read_kind(const InputLine *line, const cJSON *object, VfrEdit *edit) {
    int operation = choice_of(given(object, "op"), operations);
    int shape = given(object, "shape")   ? choice_of(given(object, "shape"), shapes)
                : given(object, "brush") ? VFR_SHAPE_BRUSH
                : given(object, "size")  ? VFR_SHAPE_BOX
                : given(object, "to")    ? VFR_SHAPE_CAPSULE
                                         : VFR_SHAPE_SPHERE;
    if (operation < 0)
        return refuse(line, "op",
                      "an edit needs an `op` of \"dig\", \"fill\", \"undo\", \"redo\" or \"level\"");
    if (shape < 0)
        return refuse(line, "shape", "`shape` is \"sphere\", \"capsule\", \"box\", \"blast\" or \"brush\"");
    edit->operation = (VfrOperation)operation, edit->shape = (VfrEditShape)shape;
    return true;
}

static bool read_numbers(const cJSON *list, double *numbers, int count) {
    if (!cJSON_IsArray(list) || cJSON_GetArraySize(list) != count) return false;
    for (const cJSON *item = list->child; item; item = item->next) {
        if (!cJSON_IsNumber(item)) return false;
        *numbers++ = item->valuedouble;
    }
    return true;
}

// Two materials can have one name.
static bool read_material(const InputLine *line, const char *field, const cJSON *item, uint64_t *set,
                          uint32_t *first) {
    if (!cJSON_IsString(item))
        return refuse(line, field, "a material is given by its name, such as \"limestone\"");
    VfrCaveInfo cave = vfr_cave_info(line->job->cave);
    Suggestion suggestion = {.word = item->valuestring};
    bool is_found = false;
    for (uint32_t i = (uint32_t)cave.material_count; i--;) {
        suggestion_consider(&suggestion, cave.materials[i].name);
        if (!strcmp(cave.materials[i].name, item->valuestring))
            is_found = true, *first = i, set[i / 64] |= (uint64_t)1 << i % 64;
    }
    return is_found || refuse(line, field, "the recipe uses no material `%s`%s", item->valuestring,
                              suggest(line, &suggestion));
}

static bool read_spared(const InputLine *line, const Field *field, const cJSON *list, VfrEdit *edit) {
    uint64_t named[COUNT_OF(edit->spared_materials)] = {0};
    uint32_t first;
    if (!cJSON_IsArray(list))
        return refuse(line, field->name, "`%s` is a list of materials' names", field->name);
    for (const cJSON *item = list->child; item; item = item->next)
        if (!read_material(line, field->name, item, named, &first)) return false;
    for (size_t i = 0; i < vfr_cave_info(line->job->cave).material_count; i++)
        if ((named[i / 64] >> i % 64 & 1) == (field->kind == SPARE))
            edit->spared_materials[i / 64] |= (uint64_t)1 << i % 64;
    return true;
}

static bool read_field(const InputLine *line, const Field *field, const cJSON *item, VfrEdit *edit) {
    void *target = (char *)edit + field->offset;
    const char *name = field->name;
    double number = item->valuedouble;
    switch (field->kind) {
    case CHOICE: return true;
    case NUMBER:
        *(double *)target = number;
        return cJSON_IsNumber(item) ||
               refuse(line, name, "`%s` is a number with no quotes or unit, such as 1.5", name);
    case TRIPLE:
        return read_numbers(item, target, 3) ||
               refuse(line, name, "`%s` is three numbers in metres, such as [1.5, 2, 4]", name);
    case QUATERNION:
        return read_numbers(item, target, 4) ||
               refuse(line, name, "`%s` is a quaternion, [x, y, z, w]", name);
    case WHOLE:
        if (!cJSON_IsNumber(item) || !(number >= 0 && number < MOST_WHOLE && number == floor(number)))
            return refuse(line, name, "`%s` is a whole number, from 0 up to 2^53", name);
        return *(uint64_t *)target = (uint64_t)number, true;
    case SECONDS:
        return (edit->has_tick = cJSON_IsNumber(item) && tick_at(number, target)) ||
               refuse(line, name, "`%s` is a number of seconds, from 0", name);
    case FLAG:
        *(bool *)target = cJSON_IsTrue(item);
        return cJSON_IsBool(item) || refuse(line, name, "`%s` is true or false", name);
    case BRUSH_NAME:
        edit->brush = vfr_brush_id(cJSON_GetStringValue(item));
        return cJSON_IsString(item) ||
               refuse(line, name, "`%s` is the name of a `brush` in the recipe", name);
    case MATERIAL:
        return read_material(line, name, item, (uint64_t[COUNT_OF(edit->spared_materials)]){0},
                             &edit->material);
    default: return read_spared(line, field, item, edit);
    }
}

static bool check_names(const InputLine *line, const cJSON *object) {
    for (const cJSON *item = object->child; item; item = item->next) {
        Suggestion suggestion = {.word = item->string};
        bool is_known = false;
        for (size_t i = 0; i < COUNT_OF(fields); i++) is_known |= !strcmp(fields[i].name, item->string);
        for (size_t i = 0; !is_known && i < COUNT_OF(fields); i++)
            suggestion_consider(&suggestion, fields[i].name);
        if (!is_known)
            return refuse(line, item->string, "an edit has no field `%s`%s", item->string,
                          suggest(line, &suggestion));
        if (cJSON_GetObjectItemCaseSensitive(object, item->string) != item)
            return refuse(line, item->string, "`%s` is given twice", item->string);
    }
    return true;
}

static bool read_object(const InputLine *line, const cJSON *object, VfrEdit *edit) {
    if (!check_names(line, object) || !read_kind(line, object, edit)) return false;
    for (const Field *field = fields; field < fields + COUNT_OF(fields); field++) {
        const cJSON *item = given(object, field->name);
        bool fits_operation = field->operations >> edit->operation & 1,
             fits = fits_operation && field->shapes >> edit->shape & 1;
        const char *what =
            fits_operation && field->shapes != ANY ? shapes[edit->shape] : operations[edit->operation];
        if (item && !fits) return refuse(line, field->name, "this %s takes no `%s`", what, field->name);
        if (!item && fits && field->is_needed)
            return refuse(line, field->name, "this %s needs `%s`", what, field->name);
        if (item && !read_field(line, field, item, edit)) return false;
    }
    edit->has_revision = given(object, "revision") != NULL;
    return true;
}

bool parse_edit(const InputLine *line, VfrEdit *edit) {
    const char *start = skip_spaces(line->text), *end = start;
    cJSON *object = *start == '{' ? cJSON_ParseWithOpts(start, &end, false) : NULL;
    *edit = vfr_default_edit();
    bool done;
    if (!object)
        done = refuse_line(line, start + VFR_MIN((size_t)(end - start), strlen(start)),
                           "an edit is a whole JSON object on one line, such as {\"op\": \"dig\", \"at\": "
                           "[0, 0, 0], \"radius\": 2}");
    else if (*skip_spaces(end))
        done = refuse_line(line, skip_spaces(end), "a line holds one edit, and nothing after it");
    else
        done = read_object(line, object, edit);
    cJSON_Delete(object);
    return done;
}
