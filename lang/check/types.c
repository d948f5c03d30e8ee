#include "lang/check/typed.h"

const Type *type_intern(Types *types, const Type *type) {
    size_t hint = type->kind + 3u * type->size + 13u * (uint8_t)type->dimension.length + 29u * type->is_zero +
                  31u * type->is_point + 7u * (uint8_t)type->dimension.angle;
    const Type **recent = &types->recent[hint % COUNT_OF(types->recent)];
    if (!*recent || memcmp((const void *)*recent, (const void *)type, sizeof *type) != 0)
        *recent = (const Type *)table_enter(&types->table, types->arena, type, sizeof *type)->key;
    return *recent;
}

const Type *type_plain(Types *types, TypeKind kind) {
    return type_intern(types, &(Type){.kind = (uint8_t)kind});
}

const Type *type_quantity(Types *types, Dimension dimension, int size) {
    return type_intern(types, &(Type){TYPE_QUANTITY, (uint8_t)size, .dimension = dimension});
}

const Type *type_point(Types *types) {
    return type_intern(types, &(Type){TYPE_QUANTITY, 3, .is_point = true, .dimension = LENGTH});
}

const Type *type_range(Types *types, const Type *item) {
    return type_intern(types, &(Type){TYPE_RANGE, .height = item->height + 1, .length = 2, .item = item});
}

const Type *type_list(Types *types, const Type *item, int64_t length) {
    return type_intern(types, &(Type){TYPE_LIST, .height = item->height + 1, .length = length, .item = item});
}

const Type *type_mixed(Types *types, const Type *const *items, size_t count) {
    Type type = {TYPE_MIXED, .length = (int64_t)count};
    for (size_t i = 0; i < count; i++)
        if (items[i]->height >= type.height) type.height = items[i]->height + 1;
    if (count)
        type.items = (const Type *const *)table_enter(&types->table, types->arena, (const void *)items,
                                                      count * sizeof(Type *))
                         ->key;
    return type_intern(types, &type);
}

bool dimensions_equal(Dimension a, Dimension b) {
    return a.length == b.length && a.angle == b.angle && a.time == b.time;
}

bool type_is_shape(const Type *type) {
    return type->kind == TYPE_RECORD && type->function->field;
}

const Type *type_member(const Type *type, size_t index) {
    if (type->kind == TYPE_RECORD) return type->function->members.items[index].type;
    return type->kind == TYPE_MIXED ? type->items[index] : type->item;
}

static bool is_empty_list(const Type *type) {
    return type->kind == TYPE_MIXED && !type->length;
}

const Type *type_unify(Types *types, const Type *a, const Type *b) {
    if (a == b || a->kind == TYPE_ERROR) return a;
    if (b->kind == TYPE_ERROR) return b;
    if (is_empty_list(a) && b->kind == TYPE_LIST) return type_list(types, b->item, UNKNOWN_LENGTH);
    if (is_empty_list(b) && a->kind == TYPE_LIST) return type_unify(types, b, a);
    if (a->kind != b->kind) return NULL;
    if (a->kind == TYPE_QUANTITY) {
        if (a->size != b->size) return NULL;
        if (a->is_zero || b->is_zero) return a->is_zero ? b : a;
        return !dimensions_equal(a->dimension, b->dimension) ? NULL : a->is_point ? a : b;
    }
    const Type *item =
        a->kind == TYPE_RANGE || a->kind == TYPE_LIST ? type_unify(types, a->item, b->item) : NULL;
    if (!item) return NULL;
    if (a->kind == TYPE_RANGE) return type_range(types, item);
    return type_list(types, item, a->length == b->length ? a->length : UNKNOWN_LENGTH);
}

static const Type *conform_list(Types *types, const Type *item_pattern, const Type *type) {
    if (type->kind == TYPE_LIST) {
        const Type *item = type_conform(types, item_pattern, type->item);
        return item ? type_list(types, item, type->length) : NULL;
    }
    if (type->kind != TYPE_MIXED) return NULL;
    for (int64_t i = 0; i < type->length; i++)
        if (!type_conform(types, item_pattern, type->items[i])) return NULL;
    return type;
}

const Type *type_conform(Types *types, const Type *pattern, const Type *type) {
    if (type->kind == TYPE_ERROR) return type;
    switch (pattern->kind) {
    case TYPE_ERROR: return pattern;
    case PATTERN_ANY: return type->kind == TYPE_NOTHING ? NULL : type;
    case PATTERN_SHAPE: return type_is_shape(type) ? type : NULL;
    case PATTERN_DEFINITION:
        return type->kind == TYPE_RECORD && type->function->definition == pattern->definition ? type : NULL;
    case TYPE_QUANTITY:
        return type->kind == TYPE_QUANTITY && type_unify(types, pattern, type) ? pattern : NULL;
    case TYPE_LIST: return conform_list(types, pattern->item, type);
    case TYPE_RANGE: {
        const Type *item = type->kind == TYPE_RANGE ? type_conform(types, pattern->item, type->item) : NULL;
        return item ? type_range(types, item) : NULL;
    }
    default: return pattern == type ? type : NULL;
    }
}

const char *dimension_unit(Arena *arena, Dimension dimension) {
    const char *symbols[] = {"m", "deg", "s"}, *unit = "";
    const int exponents[] = {dimension.length, dimension.angle, dimension.time};
    for (int k = 0; k < 3; k++) {
        if (exponents[k]) unit = arena_format(arena, "%s%s%s", unit, *unit ? " " : "", symbols[k]);
        if (exponents[k] && exponents[k] != 1) unit = arena_format(arena, "%s%d", unit, exponents[k]);
    }
    return unit;
}

static const char *describe_quantity(Arena *arena, const Type *type) {
    static const struct {
        Dimension dimension;
        const char *one, *many;
    } words[] = {
        {{0, 0, 0}, "a plain number", "plain numbers"},
        {{1, 0, 0}, "a length", "lengths"},
        {{2, 0, 0}, "an area", "areas"},
        {{3, 0, 0}, "a volume", "volumes"},
        {{0, 1, 0}, "an angle", "angles"},
        {{0, 0, 1}, "a time", "times"},
    };
    if (type->is_point) return "a point";
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (dimensions_equal(words[i].dimension, type->dimension))
            return type->size == 1 ? words[i].one
                                   : arena_format(arena, "a vector of %d %s", type->size, words[i].many);
    const char *unit = dimension_unit(arena, type->dimension);
    return type->size == 1 ? arena_format(arena, "a quantity in %s", unit)
                           : arena_format(arena, "a vector of %d quantities in %s", type->size, unit);
}

static const char *describe_definition(Arena *arena, const Node *definition) {
    return arena_format(arena, "%s `%s`%s", strchr("aeiou", definition->name[0]) ? "an" : "a",
                        definition->name, definition->detail == DEFINES_SHAPE ? " shape" : "");
}

const char *type_describe(Arena *arena, const Type *type) {
    switch (type->kind) {
    case TYPE_NOTHING: return "nothing";
    case TYPE_BOOL: return "true or false";
    case TYPE_TEXT: return "a text";
    case TYPE_QUANTITY: return describe_quantity(arena, type);
    case TYPE_COUNT: return "a count";
    case TYPE_RANGE:
        return arena_format(arena, "a range from %s to another", type_describe(arena, type->item));
    case TYPE_LIST: return arena_format(arena, "a list, each item %s", type_describe(arena, type->item));
    case TYPE_MIXED: return type->length ? "a list of mixed items" : "an empty list";
    case TYPE_RECORD: return describe_definition(arena, type->function->definition);
    case PATTERN_DEFINITION: return describe_definition(arena, type->definition);
    case PATTERN_SHAPE: return "a shape";
    default: return "a value";
    }
}
