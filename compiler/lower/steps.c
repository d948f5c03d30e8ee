// Every number in the layout is finite, so a simplification here changes no result but, at most, the sign of
// a zero. Nothing is reassociated.
#include "compiler/lower/steps.h"

enum { MAX_COEFFICIENTS = 16, MAX_SPECULATED = 4 };

void steps_start(Steps *steps, Session *session, Arena *arena, const uint32_t *file_of_source) {
    *steps = (Steps){session, arena, .file_of_source = file_of_source};
    APPEND(arena, steps->registers, (Register){0});
    APPEND(&session->arena, steps->sites, (VfrSite){0});
}

static Register *register_of(const Steps *steps, Reg reg) {
    return &steps->registers.items[reg];
}

static Reg add_register(Steps *steps, Register made) {
    made.routine = steps->routine;
    APPEND(steps->arena, steps->registers, made);
    return (Reg)steps->registers.count - 1;
}

Reg steps_constant(Steps *steps, double value) {
    uint32_t key[3] = {VFR_LAYOUT_OP_COUNT};
    memcpy(key + 1, &value, sizeof value);
    size_t *known = &table_enter(&steps->known, steps->arena, key, sizeof key)->number;
    if (!*known) *known = add_register(steps, (Register){.has_usual = true, .usual = value});
    return (Reg)*known;
}

bool steps_value(const Steps *steps, Reg reg, double *value) {
    *value = register_of(steps, reg)->usual;
    return reg && !register_of(steps, reg)->region;
}

Reg steps_variable(Steps *steps) {
    return add_register(steps, (Register){.region = steps->region});
}

static Step *add_to(Steps *steps, Region *region, Step step, const Reg *operands, size_t count) {
    step.span = steps->span;
    step.operand_count = (uint32_t)count;
    Step *added = arena_allocate(steps->arena, sizeof step + count * sizeof *operands);
    step.operands = count ? memcpy(added + 1, operands, count * sizeof *operands) : NULL;
    *added = step;
    APPEND(steps->arena, region->steps, added);
    steps->count++;
    for (; step.has_effect && region && !region->has_effect; region = region->outer)
        region->has_effect = true;
    return added;
}

Step *steps_add(Steps *steps, Step step, const Reg *operands, size_t count) {
    return add_to(steps, steps->region, step, operands, count);
}

void steps_move(Steps *steps, Reg to, Reg from) {
    steps_add(steps, (Step){VFR_LAYOUT_MOVE, .results = {to}}, &from, 1);
}

// A step can go ahead of its loop if no turn changes it, and it could not fail before a requirement would.
static Region *home_for(const Steps *steps, VfrLayoutOp op, const Reg *operands, size_t count) {
    Region *region = steps->region;
    if (!region->ahead || (vfr_layout_can_fail(op) && (region->has_effect || steps->is_by_user)))
        return region;
    for (size_t i = 0; i < count; i++)
        if (register_of(steps, operands[i])->region == region) return region;
    return region->ahead;
}

Reg steps_compute(Steps *steps, VfrLayoutOp op, uint32_t immediate, const Reg *operands, size_t count) {
    uint32_t key[3 + MAX_COEFFICIENTS] = {op, immediate};
    if (count) memcpy(key + 2, operands, count * sizeof *operands);
    size_t *known = &table_enter(&steps->known, steps->arena, key, (2 + count) * sizeof *key)->number;
    if (!*known || register_of(steps, (Reg)*known)->region->is_closed) {
        Region *home = home_for(steps, op, operands, count);
        Step step = {(uint8_t)op, .results = {(Reg)steps->registers.count}, .immediates = {immediate}};
        *known = add_register(steps, (Register){home, .maker = add_to(steps, home, step, operands, count)});
    }
    register_of(steps, (Reg)*known)->is_live |= steps->is_by_user && vfr_layout_can_fail(op);
    return (Reg)*known;
}

static bool is_number(const Steps *steps, Reg reg, double number) {
    double value;
    return steps_value(steps, reg, &value) && value == number;
}

static const Step *made_by(const Steps *steps, Reg reg, VfrLayoutOp op) {
    const Step *maker = register_of(steps, reg)->maker;
    return maker && maker->op == op ? maker : NULL;
}

// A constant or a polynomial in x, times x, plus a constant, is one step, whose parts stay out of memory.
static Reg extend_polynomial(Steps *steps, Reg product, Reg last) {
    const Step *times = made_by(steps, product, VFR_LAYOUT_MULTIPLY);
    double value;
    if (!times || register_of(steps, product)->is_live || !steps_value(steps, last, &value)) return 0;
    Reg terms[1 + MAX_COEFFICIENTS] = {times->operands[1], times->operands[0]};
    const Step *inner = made_by(steps, terms[1], VFR_LAYOUT_POLYNOMIAL);
    size_t count = 2;
    if (inner && inner->operands[0] == terms[0] && inner->operand_count <= MAX_COEFFICIENTS)
        memcpy(terms, inner->operands, (count = inner->operand_count) * sizeof *terms);
    else if (!steps_value(steps, terms[1], &value))
        return 0;
    terms[count++] = last;
    return steps_compute(steps, VFR_LAYOUT_POLYNOMIAL, 0, terms, count);
}

// Returns 0 if there is nothing simpler.
static Reg simplify(Steps *steps, VfrLayoutOp op, Reg a, Reg b) {
    const Step *negation = made_by(steps, op == VFR_LAYOUT_NEGATE ? a : b, VFR_LAYOUT_NEGATE);
    double value;
    int exponent;
    switch (op) {
    case VFR_LAYOUT_ADD:
        if (is_number(steps, a, 0) || is_number(steps, b, 0)) return is_number(steps, a, 0) ? b : a;
        return negation ? steps_arithmetic(steps, VFR_LAYOUT_SUBTRACT, a, negation->operands[0])
                        : extend_polynomial(steps, a, b);
    case VFR_LAYOUT_SUBTRACT: return is_number(steps, b, 0) ? a : 0;
    case VFR_LAYOUT_MULTIPLY:
        if (is_number(steps, a, 0) || is_number(steps, b, 0)) return steps_constant(steps, 0);
        return is_number(steps, a, 1) ? b : is_number(steps, b, 1) ? a : 0;
    case VFR_LAYOUT_DIVIDE:
        if (!steps_value(steps, b, &value) || frexp(value, &exponent) != 0.5 || exponent < -100 ||
            exponent > 100)
            return 0;
        return steps_arithmetic(steps, VFR_LAYOUT_MULTIPLY, a, steps_constant(steps, 1 / value));
    case VFR_LAYOUT_NEGATE: return negation ? negation->operands[0] : 0;
    case VFR_LAYOUT_MIN:
    case VFR_LAYOUT_MAX: return a == b ? a : 0;
    default: return 0;
    }
}

Reg steps_arithmetic(Steps *steps, VfrLayoutOp op, Reg a, Reg b) {
    Register first = *register_of(steps, a), second = *register_of(steps, b ? b : a);
    double value = vfr_layout_apply(op, first.usual, second.usual);
    bool has_usual = first.has_usual && second.has_usual && isfinite(value);
    if (has_usual && !first.region && !second.region) return steps_constant(steps, value);
    Reg result = simplify(steps, op, a, b);
    if (!result) result = steps_compute(steps, op, 0, (Reg[]){a, b}, b ? 2 : 1);
    Register *made = register_of(steps, result);
    if (has_usual && !made->has_usual) made->has_usual = true, made->usual = value;
    return result;
}

Reg steps_select(Steps *steps, Reg condition, Reg yes, Reg no) {
    if (yes == no) return yes;
    if (is_number(steps, yes, 1) && is_number(steps, no, 0)) return condition;
    return steps_compute(steps, VFR_LAYOUT_SELECT, 0, (Reg[]){condition, yes, no}, 3);
}

Region *steps_open(Steps *steps) {
    Region *region = NEW(steps->arena, Region);
    region->outer = steps->region;
    return steps->region = region;
}

void steps_close(Steps *steps) {
    steps->region->is_closed = true;
    steps->region = steps->region->outer;
}

// A few harmless steps cost less than a branch that may be mispredicted.
static bool speculate(Steps *steps, Region *const branches[2]) {
    if (branches[0]->steps.count + branches[1]->steps.count > MAX_SPECULATED) return false;
    for (int moves = 0; moves < 2; moves++) {
        for (int side = 0; side < 2; side++) {
            for (size_t i = 0; i < branches[side]->steps.count; i++) {
                Step *step = branches[side]->steps.items[i];
                Register *result = register_of(steps, step->results[0]);
                if (result->maker != step || vfr_layout_can_fail(step->op) || step->op == VFR_LAYOUT_PROGRAM)
                    return false;
                if (moves) APPEND(steps->arena, steps->region->steps, step), result->region = steps->region;
            }
        }
    }
    return true;
}

void steps_choose(Steps *steps, Reg condition, Region *const branches[2], const Reg *const values[2],
                  size_t count, Reg *results) {
    bool is_flat = speculate(steps, branches);
    Region *outer = steps->region;
    for (size_t k = 0; k < count; k++) {
        Reg yes = values[0][k], no = values[1][k];
        results[k] = is_flat || yes == no ? steps_select(steps, condition, yes, no) : steps_variable(steps);
        for (int side = 0; side < 2 && !is_flat && yes != no; side++) {
            steps->region = branches[side];
            steps_move(steps, results[k], values[side][k]);
        }
        steps->region = outer;
        const Register *test = register_of(steps, condition),
                       *taken = register_of(steps, test->usual != 0 ? yes : no);
        Register *made = register_of(steps, results[k]);
        if (test->has_usual && taken->has_usual) made->has_usual = true, made->usual = taken->usual;
    }
    if (!is_flat)
        steps_add(steps, (Step){VFR_LAYOUT_UNLESS, .inner = {branches[0], branches[1]}}, &condition, 1);
}

Reg steps_open_loop(Steps *steps, Reg count, bool releases) {
    Step *loop = steps_add(steps, (Step){.op = VFR_LAYOUT_LOOP}, &count, 1);
    loop->inner[0] = steps_open(steps);
    loop->inner[1] = steps_open(steps);
    loop->inner[1]->ahead = loop->inner[0];
    loop->inner[1]->heap_top = releases ? steps_variable(steps) : 0;
    return loop->results[0] = steps_variable(steps);
}

void steps_close_loop(Steps *steps) {
    steps_close(steps);
    steps_close(steps);
}

uint32_t steps_site(Steps *steps, Span span) {
    if (!span.start) return 0;
    size_t *index = &table_enter(&steps->site_indices, steps->arena, &span, sizeof span)->number;
    if (*index) return (uint32_t)*index;
    if (steps->sites.count == VFR_MAX_SITES) {
        if (!steps->session->diagnostics.count)
            diagnose(&steps->session->diagnostics, E_LIMIT, span, "a recipe may have %d expressions",
                     VFR_MAX_SITES);
        return 0;
    }
    Location location = source_locate(&steps->session->sources, span);
    VfrSite site = {steps->file_of_source[location.source->index], location.line, location.column,
                    location.length};
    APPEND(&steps->session->arena, steps->sites, site);
    return (uint32_t)(*index = steps->sites.count - 1);
}
