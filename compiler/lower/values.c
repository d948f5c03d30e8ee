// The layout's values, and their places on the heap: a list's items or a record's members side by side, with
// vectors spread out and everything else in one word.
#include "compiler/lower/builder.h"

Value *make_value(Builder *builder, const Type *type, const Reg *regs) {
    Value *value = NEW(builder->arena, Value);
    value->type = type;
    for (uint32_t k = 0; k < width_of(type); k++)
        value->regs[k] = regs ? regs[k] : steps_constant(&builder->steps, 0);
    return value;
}

const Reg *spread_values(Builder *builder, Value *const *values, size_t count, size_t *total) {
    *total = 0;
    for (size_t i = 0; i < count; i++) *total += width_of(values[i]->type);
    Reg *regs = NEW_ARRAY(builder->arena, Reg, *total), *next = regs;
    for (size_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < width_of(values[i]->type); k++) *next++ = values[i]->regs[k];
    return regs;
}

// Zero's bits are those of an empty list.
Value *make_record(Builder *builder, const Type *type, Value **items, uint32_t count) {
    Value *record = make_value(builder, type, NULL);
    record->items = items;
    record->item_count = count;
    if (!count) return record;
    size_t total;
    const Reg *words = spread_values(builder, items, count, &total);
    record->regs[0] = steps_variable(&builder->steps);
    steps_add(&builder->steps,
              (Step){VFR_LAYOUT_MAKE, .allocates = true, .results = {record->regs[0]}, .immediates = {count}},
              words, total);
    return record;
}

Value *load_value(Builder *builder, const Type *type, Reg reference, uint32_t offset) {
    Reg regs[3];
    for (uint32_t k = 0; k < width_of(type); k++)
        regs[k] = steps_compute(&builder->steps, VFR_LAYOUT_LOAD, offset + k, &reference, 1);
    return make_value(builder, type, regs);
}

static uint32_t offset_of(Builder *builder, const Type *type, uint32_t index) {
    if (type->kind == TYPE_LIST || type->kind == TYPE_RANGE) return index * width_of(type->item);
    TableEntry *entry =
        table_enter(&builder->offsets, builder->arena, (const void *)&type, sizeof(const Type *));
    if (!entry->pointer) {
        size_t count = type->kind == TYPE_RECORD ? type->function->members.count : (size_t)type->length;
        uint32_t *offsets = entry->pointer = NEW_ARRAY(builder->arena, uint32_t, count + 1);
        for (size_t i = 0; i < count; i++) offsets[i + 1] = offsets[i] + width_of(type_member(type, i));
    }
    return ((const uint32_t *)entry->pointer)[index];
}

Value *value_member(Builder *builder, const Value *from, uint32_t index) {
    static const Type component = {TYPE_QUANTITY, .size = 1};
    if (from->type->size) return make_value(builder, &component, &from->regs[index]);
    if (from->items) return from->items[index];
    return load_value(builder, type_member(from->type, index), from->regs[0],
                      offset_of(builder, from->type, index));
}

Value *value_item(Builder *builder, const Type *type, const Value *list, Reg index) {
    double at;
    if (steps_value(&builder->steps, index, &at) && at >= 0 && at < list->item_count && at == floor(at))
        return list->items[(size_t)at];
    Reg item =
        steps_compute(&builder->steps, VFR_LAYOUT_ITEM, width_of(type), (Reg[]){list->regs[0], index}, 2);
    return load_value(builder, type, item, 0);
}

Reg value_length(Builder *builder, const Value *list) {
    return list->items ? steps_constant(&builder->steps, list->item_count)
                       : steps_compute(&builder->steps, VFR_LAYOUT_COUNT, 0, list->regs, 1);
}

// Equal texts have one index, so they compare as numbers.
uint32_t text_index(Builder *builder, const char *text) {
    size_t *index = &table_enter(&builder->text_indices, builder->arena, text, strlen(text))->number;
    if (!*index) {
        APPEND(&builder->session->arena, builder->texts, intern(builder->session, text));
        *index = builder->texts.count;
    }
    return (uint32_t)*index - 1;
}

void keep_value(Builder *builder, Value *value) {
    if (value->is_kept) return;
    value->is_kept = true;
    for (uint32_t i = 0; i < value->item_count; i++) keep_value(builder, value->items[i]);
    for (uint32_t k = 0; !value->items && k < width_of(value->type); k++)
        builder->steps.registers.items[value->regs[k]].is_live = true;
}

bool is_by_user(const Builder *builder, Span span) {
    const Source *source = source_of(&builder->session->sources, span);
    return source && source->kind != SOURCE_LIBRARY;
}

void point_at(Builder *builder, const Expr *expr) {
    builder->steps.is_by_user = is_by_user(builder, expr->span);
    builder->steps.span = builder->steps.is_by_user ? expr->span : builder->user_call;
}
