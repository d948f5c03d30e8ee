// A third back end, for the lanes of the motion evaluator. All else that a kernel computes is in the table of
// runtime/motion/table.h. The sums around the kernels are those of runtime/motion/shifts.c.
#include "compiler/module/glsl.h"

#include "lang/base/text.h"

// A digit stands for an operand. A wide number is a float here, as all positions are near the anchor.
static const char *const expressions[VFR_OP_COUNT] = {
    [VFR_OP_ADD] = "0 + 1",     [VFR_OP_SUBTRACT] = "0 - 1",   [VFR_OP_MULTIPLY] = "0 * 1",
    [VFR_OP_DIVIDE] = "0 / 1",  [VFR_OP_NEGATE] = "-0",        [VFR_OP_ABS] = "abs(0)",
    [VFR_OP_SQRT] = "sqrt(0)",  [VFR_OP_FLOOR] = "floor(0)",   [VFR_OP_MIN] = "min(0, 1)",
    [VFR_OP_MAX] = "max(0, 1)", [VFR_OP_LESS] = "0 < 1",       [VFR_OP_LESS_EQUAL] = "0 <= 1",
    [VFR_OP_EQUAL] = "0 == 1",  [VFR_OP_SELECT] = "0 ? 1 : 2", [VFR_OP_AND] = "0 && 1",
    [VFR_OP_OR] = "0 || 1",     [VFR_OP_XOR] = "0 != 1",       [VFR_OP_CONVERT] = "0",
};

static bool declare(Text *text, const VfrProgram *program, uint32_t index) {
    VfrType type = program->code[index].type;
    text_format(text, "    %s v%u = ", type == VFR_BOOL ? "bool" : "float", index);
    return type != VFR_INT && type != VFR_WORD;
}

static bool write_values(Text *text, const VfrRoutine *routine) {
    for (uint32_t i = 0; i < routine->invariant_count; i++) {
        uint32_t index = routine->invariants[i];
        if (i % 4 == 0) text_format(text, "    vec4 r%u = vfr_row(row + %u);\n", i / 4, i / 4);
        if (!declare(text, routine->program, index)) return false;
        text_format(text, "r%u.%c%s;\n", i / 4, "xyzw"[i % 4],
                    routine -> program -> code[index].type == VFR_BOOL ? " != 0.0" : "");
    }
    return true;
}

static bool write_instruction(Text *text, const VfrProgram *program, uint32_t index) {
    const VfrInstruction *instruction = &program->code[index];
    const char *next = expressions[instruction->op];
    if (!declare(text, program, index)) return false;
    if (instruction->op == VFR_OP_INPUT)
        return text_format(text, "at.%c;\n", "xyz"[instruction->operands[0]]), true;
    for (; next && *next; next++)
        if (*next >= '0' && *next <= '2')
            text_format(text, "v%u", instruction->operands[*next - '0']);
        else
            text_format(text, "%c", *next);
    text_format(text, ";\n");
    return next != NULL;
}

static bool write_kernel(Text *text, const VfrModule *module, uint32_t kernel) {
    static const char *const parts[] = {"shift", "velocity", "slopes[0]", "slopes[1]", "slopes[2]"};
    const VfrRoutine *routine = &module->routines[kernel * VFR_EVALUATOR_COUNT + VFR_MOTION];
    const VfrProgram *program = routine->program;
    text_format(text, "void vfr_add_%u(vec3 at, int row, inout VfrMotion sum) {\n", kernel);
    bool done = write_values(text, routine);
    for (uint32_t i = program->invariant_length; done && i < program->length; i++)
        done = write_instruction(text, program, i);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const uint32_t *outputs = program->outputs + 3 * i;
        text_format(text, "    sum.%s += vec3(v%u, v%u, v%u);\n", parts[i], outputs[0], outputs[1],
                    outputs[2]);
    }
    text_format(text, "}\n\n");
    return done;
}

static const char opening[] =
    "// A cave's motion, for GLSL 3.30 or GLSL ES 3.00 with highp floats. Define this before it, to read a "
    "row of what\n"
    "// vfr_pose_table gives; positions here are measured from that call's origin:\n"
    "//     vec4 vfr_row(int row) { return texelFetch(table, ivec2(row % 1024, row / 1024), 0); }\n"
    "\n"
    "struct VfrMotion {\n"
    "    vec3 shift, velocity;\n"
    "    mat3 slopes;\n"
    "};\n\n";

static const char closing[] =
    "// `fade` is a slope and then a value. `way` is from what it fades at, in widths of the fade.\n"
    "void vfr_fade(inout vec4 fade, vec3 way, float per_width) {\n"
    "    float squared = min(dot(way, way), 1.0);\n"
    "    fade = fade * (squared * (2.0 - squared)) + vec4(way * (fade.w * 4.0 * per_width * (1.0 - "
    "squared)), 0.0);\n"
    "}\n"
    "\n"
    "vec4 vfr_find_fade(vec3 at, vec4 box, int first_guard, int guard_count) {\n"
    "    vec4 fade = vec4(0.0, 0.0, 0.0, 1.0);\n"
    "    if (box.w == 0.0) return fade;\n"
    "    vec3 within = (box.xyz - abs(at)) * box.w * (1.0 - 2.0 * step(0.0, at));\n"
    "    vfr_fade(fade, vec3(within.x, 0.0, 0.0), box.w);\n"
    "    vfr_fade(fade, vec3(0.0, within.y, 0.0), box.w);\n"
    "    vfr_fade(fade, vec3(0.0, 0.0, within.z), box.w);\n"
    "    for (int row = first_guard; row < first_guard + 4 * guard_count; row += 4) {\n"
    "        vec4 x = vfr_row(row), y = vfr_row(row + 1), z = vfr_row(row + 2);\n"
    "        mat3 axes = mat3(x.xyz, y.xyz, z.xyz);\n"
    "        vec3 along = (at - vfr_row(row + 3).xyz) * axes, half_size = vec3(x.w, y.w, z.w);\n"
    "        vfr_fade(fade, axes * (along - clamp(along, -half_size, half_size)) * box.w, box.w);\n"
    "    }\n"
    "    return fade;\n"
    "}\n"
    "\n"
    "// Takes a point of the rock at rest, and its normal, to where they are. The velocity is in metres a "
    "second.\n"
    "void vfr_move(inout vec3 position, inout vec3 normal, out vec3 velocity) {\n"
    "    int row = 1 + 4 * int(vfr_row(0).x);\n"
    "    bool is_within = false;\n"
    "    while (!is_within && (row -= 4) > 0)\n"
    "        is_within = all(lessThan(abs(position - vfr_row(row).xyz), vfr_row(row + 1).xyz));\n"
    "    velocity = vec3(0.0);\n"
    "    if (!is_within) return;\n"
    "    vec4 anchor = vfr_row(row);\n"
    "    ivec4 rows = ivec4(vfr_row(row + 2)), waves = ivec4(vfr_row(row + 3));\n"
    "    vec3 at = position - anchor.xyz;\n"
    "    vec4 fade = vfr_find_fade(at, vfr_row(row + 1), rows.x, rows.y);\n"
    "    if (fade.w <= 0.0) return;\n"
    "    VfrMotion sum = VfrMotion(vec3(0.0), vec3(0.0), mat3(0.0));\n"
    "    for (int i = -1; i < waves.z; i++) { // the region's own kernel, and then each wave's\n"
    "        int wave = waves.y + max(i, 0) * waves.w;\n"
    "        vfr_add(i < 0 ? int(anchor.w) : waves.x, i < 0 ? at : at - vfr_row(wave).xyz, i < 0 ? rows.z : "
    "wave + 1, sum);\n"
    "    }\n"
    "    mat3 m = mat3(1.0) + sum.slopes * fade.w + outerProduct(sum.shift, fade.xyz);\n"
    "    normal = normalize(mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * normal);\n"
    "    position += sum.shift * fade.w;\n"
    "    velocity = sum.velocity * fade.w;\n"
    "}\n"
    "\n"
    "// How far a position, after moving, is outside the cuts that stay fixed. Discard a fragment where it "
    "is negative.\n"
    "float vfr_distance_to_cuts(vec3 position) {\n"
    "    ivec4 counts = ivec4(vfr_row(0));\n"
    "    float least = 1e30;\n"
    "    for (int row = counts.z; row < counts.z + 2 * counts.y; row += 2) {\n"
    "        vec4 end = vfr_row(row);\n"
    "        vec3 way = vfr_row(row + 1).xyz, offset = position - end.xyz;\n"
    "        offset -= way * clamp(dot(offset, way) / max(dot(way, way), 1e-12), 0.0, 1.0);\n"
    "        least = min(least, length(offset) - end.w);\n"
    "    }\n"
    "    return least;\n"
    "}\n";

const char *module_as_glsl(Arena *arena, const VfrModule *module) {
    Text text = {.arena = arena};
    text_add(&text, opening);
    for (uint32_t i = 0; i < module->kernel_count; i++)
        if (vfr_moves_rock(module->kernels[i].kind) && !write_kernel(&text, module, i)) return NULL;
    text_format(&text, "void vfr_add(int kernel, vec3 at, int row, inout VfrMotion sum) {\n");
    for (uint32_t i = 0; i < module->kernel_count; i++)
        if (vfr_moves_rock(module->kernels[i].kind))
            text_format(&text, "    if (kernel == %u) vfr_add_%u(at, row, sum);\n", i, i);
    text_format(&text, "}\n\n%s", closing);
    return text.bytes;
}
