#include "tests/runtime/recipes.h"

#include <math.h>
#include <string.h>

static const Rule solid_rules[] = {
    {'D', "($u, $u, $f)|($f, $u, $u)|east|north|up"},
    {'P', "origin + ($u, $u, $u) * size"},
    {'L', "$f * size"},
    {'V', "($f, $f, $f) * size"},
    {'A', "$u * 180 deg"},
    {'B', "sphere($P, $L)|ellipsoid($P, $V)|capsule($P, $P, $L / 2)|box($P, $V * 2)|torus($P, $L, $L / 3)|"
          "bounded_quadric($P, size, ($u, $u, $f), ($u, $u, $u), $u)"},
    {'R', "$B|rotate($B, $A, $P, $D)"},
    {'T', "$R|$R|$R|bumpy($R, $L / 4, $L * 2, $u)|rippled($R, $L / 8, $D / size)|hollow($R, $L / 4)|"
          "magnified($R, $M)|move($R, ($u, $u, $u) * size)"},
    {'M', "1000|0.001|1e12|1e-12"},
    {'S', "$T|$T|$T|$T|union([$T, $T])|intersect([$T, $T])|subtract($T, $T)|blend($R, $R, $L / 2)"},
    {0},
};

static const char shapes[] =
    "shape torus(p: point, at: point, major: length, minor: length) {\n"
    "  let q = p - at\n"
    "  length((length(q.xy) - major, q.z)) - minor\n"
    "}\n"
    "shape bounded_quadric(p: point, at: point, unit: length, squares, products, level: number) {\n"
    "  let q = (p - at) / unit\n"
    "  max(dot(squares, q * q) + dot(products, q * q.yzx) - level / 4, dot(q, q) - 1) * unit\n"
    "}\n"
    "shape bumpy(p: point, shape: shape, depth: length, wavelength: length, key: number) {\n"
    "  let fade = 1 - bounded(filter_width() / wavelength, 0, 1)\n"
    "  shape(p) + noise(p / wavelength, key) * (depth * fade)\n"
    "}\n"
    "shape rippled(p: point, shape: shape, depth: length, wave) { shape(p) + sin(dot(p, wave) * 9) * depth "
    "}\n"
    "shape hollow(p: point, shape: shape, wall: length) { abs(shape(p)) - wall / 2 }\n"
    "shape magnified(p: point, shape: shape, factor: number) { shape(p) * factor }\n";

typedef struct {
    Arena *arena;
    Random *random;
    const Rule *rules;
    LIST(char) text;
} Writer;

static const char *choices_for(const Rule *rules, char letter) {
    while (rules && rules->letter && rules->letter != letter) rules++;
    return rules ? rules->choices : NULL;
}

static const char *choose(Writer *writer, char letter) {
    Random *random = writer->random;
    if (letter == 'u' || letter == 'f') {
        double number = random_between(random, letter == 'u' ? -1 : 0.125, 1);
        return arena_format(writer->arena, "(%.6f)",
                            random_below(random, 3) ? number : round(number * 8) / 8);
    }
    const char *choices = choices_for(writer->rules, letter);
    if (!choices) choices = choices_for(solid_rules, letter);
    size_t count = 1;
    for (const char *next = choices; *next; next++) count += *next == '|';
    for (size_t skipped = random_below(random, count); skipped; skipped--)
        choices += strcspn(choices, "|") + 1;
    return choices;
}

static void write_choice(Writer *writer, const char *choice) {
    for (; *choice && *choice != '|'; choice++) {
        if (*choice == '$')
            write_choice(writer, choose(writer, *++choice));
        else
            APPEND(writer->arena, writer->text, *choice);
    }
}

const char *expand_pattern(Arena *arena, Random *random, const Rule *rules, const char *pattern) {
    Writer writer = {arena, random, .rules = rules};
    write_choice(&writer, pattern);
    APPEND(arena, writer.text, '\0');
    return writer.text.items;
}

const char *recipe_opening(Arena *arena, const double origin[3], double size) {
    return arena_format(arena, "cave 1\n%slet origin: point = (%.17g, %.17g, %.17g) m\nlet size = %.17g m\n",
                        shapes, origin[0], origin[1], origin[2], size);
}

void random_origin(Random *random, double origin[3]) {
    static const double distances[] = {0, 50, 6e6};
    double distance = distances[random_below(random, COUNT_OF(distances))];
    for (int k = 0; k < 3; k++) {
        origin[k] = round(distance * random_between(random, 0.9, 1.1));
        if (random_below(random, 2)) origin[k] = 0 - origin[k];
    }
}
