// An expression is a chain of `let`s that may each use any earlier one, so that parts are shared.
#include "tests/compiler/families.h"

#define CONDITIONS \
    "$v < $o|$v <= $o|$v > $o|$v >= $o|$v == $o|$v != $o|not ($v < $o)|$v < $o and $v > $o|" \
    "$v <= $o or not ($v <= $o)|($v < $o) != ($v < $o)"
#define EVERYDAY "0|1|(-1)|2|0.5|$u|$u|($u * 4)|($u * 4)"
#define EXTREME \
    "1e38|3e38|(-2e38)|1e19|1e30|1e300|(-1e300)|1e7|(-16777216)|1e-7|1e-15|(-1e-19)|1e-23|1e-30|1e-38|" \
    "(-1e-44)|1e-310"
#define OPERATIONS \
    "$v + $o|$v - $o|$o - $v|$v * $o|$v * $v|$v / $o|$o / $v|-$v|abs($v)|sqrt($v)|sqrt(abs($v))|$v ^ 2|" \
    "$v ^ 3|floor($v)|min($v, $o)|min($o, $v)|max($v, $o)|max($o, $v)|if $c { $v } else { $o }|" \
    "if $c { $o } else { $v }|sin($v)|cos($v * $k)|noise(($v, $o, $o), $k)|noise(p / 1 m * $k + $v)|" \
    "noise(q * $k, $v)|hash($v, $o)|bounded($v, $o, $o)|[$o, $v, $o][$v]|" \
    "((if $c { p } else { origin + ($v, $o, $o) * 1 m }) - origin).x / 1 m"
#define POLYNOMIAL_OPERATIONS \
    "$v + $o|$v + $v|$v - $o|$o - $v|$v * $k|$v * $v|$v * $l|$v / $l|$v / $k|-$v|abs($v)|sqrt($v)|$v ^ 2|" \
    "length(($v, $o))|min($v, $o)|max($o, $v)|clamp($v, $k, $k)|if $c { $v } else { $o }|$v + $d|$v * $d|" \
    "$d - $v|length(($v, $o)) - $o|$o - sqrt($v)"

// `$v` is a value that is not a constant, `$l` one of the shape's own, `$k` a constant, `$o` either,
// `$c` a condition, `$d` bounded detail and `$e` a step of the chain.
static const Rule common_rules[] = {
    {'l', "x|x|x|y|z|wide.x|wide.y|(p.x / 1 m)|(x - $u)|(x * $u + y)|(x + z * $u)|(y - x + z)|width|(width * "
          "8 - a)|a|b|c"},
    {'o', "$v|$l|$k"},
    {'c', CONDITIONS},
    {'d', "(noise(q) * $u)|(sin($v) * $u)|bounded($v, $u, $o)|hash($v)"},
};

static const Rule family_rules[][2] = {
    [FAMILY_TAME] = {{'k', EVERYDAY}, {'e', OPERATIONS}},
    [FAMILY_WILD] = {{'k', EVERYDAY "|" EVERYDAY "|" EXTREME},
                     {'e', OPERATIONS "|$v * 1e38 * $k|($v - $v) / $v|$v * 0|1 / $v * $v|$v * $k|$v + $k"}},
    [FAMILY_POLYNOMIALS] = {{'k', EVERYDAY "|" EVERYDAY "|" EVERYDAY "|" EVERYDAY "|1000|(-1e5)|" EXTREME},
                            {'e', POLYNOMIAL_OPERATIONS}},
};

static bool load_expression(Subject *subject, Family family) {
    Arena *arena = &subject->arena;
    Random *random = &subject->random;
    Rule rules[COUNT_OF(common_rules) + 4] = {{'v', "$l"}, family_rules[family][0], family_rules[family][1]};
    memcpy(rules + 3, common_rules, sizeof common_rules);
    const char *statements = "", *earlier = "$l", *last = "";
    for (int step = 0, steps = (int)random_magnitude(random, 1, 14); step < steps; step++) {
        last = arena_format(arena, "v%d", step);
        statements = arena_format(arena, "%s  let %s = %s\n", statements, last,
                                  expand_pattern(arena, random, rules, "$e"));
        earlier = arena_format(arena, "%s|%s|$l", earlier, last);
        // The newest value is the likeliest operand, so that most steps reach the result.
        rules[0].choices = earlier;
        for (int i = 0; i < 2 * step + 3; i++)
            rules[0].choices = arena_format(arena, "%s|%s", rules[0].choices, last);
    }
    const char *arguments = expand_pattern(arena, random, rules, "$k, $k, $k");
    if (!subject_load(subject, expression_recipe(subject, statements, last, arguments))) return false;

    // One with no surface is given one, by taking away its value somewhere.
    double point[3];
    if (subject_surface_point(subject, point)) return true;
    double level = subject_value(subject, point);
    if (!isfinite(level)) return true;
    const char *shifted = arena_format(arena, "%s - (%.17g)", last, level);
    return subject_load(subject, expression_recipe(subject, statements, shifted, arguments));
}

static bool load_solid(Subject *subject) {
    Arena *arena = &subject->arena;
    if (random_below(&subject->random, 2)) subject->size = random_magnitude(&subject->random, 1e-3, 1e4);
    subject->width = subject->size / 64;
    return subject_load(subject, arena_format(arena, "%scarve { shape: %s }\n",
                                              recipe_opening(arena, subject->origin, subject->size),
                                              expand_pattern(arena, &subject->random, NULL, "$S")));
}

bool random_subject(Subject *subject, Family family, uint64_t seed) {
    *subject = (Subject){.random = {seed, (uint64_t)family << 32}, .size = 2};
    random_origin(&subject->random, subject->origin);
    subject->width = 0.25 * (double)random_below(&subject->random, 4);
    return family == FAMILY_SOLIDS ? load_solid(subject) : load_expression(subject, family);
}
