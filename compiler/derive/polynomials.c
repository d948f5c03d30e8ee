// Each form keeps this promise, with u the rounding error of its type:
//     | computed value - polynomial | <= roundings * u * size + slack
// where `size` bounds both the value and the sum of the coefficients' magnitudes. An operation rounds
// once in the point evaluator and once or twice in the coefficients, each time by at most u * size.
#include "compiler/derive/polynomials.h"

#include "compiler/graph/build.h"

#define UNDERFLOW 1e-30 // as part of a size, covers what a product loses near zero
#define FLAT 1e-15      // no leading coefficient is smaller, and no square of one underflows
#define STEEP 1e18      // no coefficient is larger, and no square of one overflows

typedef struct {
    Ref coefficients[3], size, slack; // what is absent is 0
    int degree, roundings;
} Form;

void line_start(Line *line, Graph *graph) {
    *line = (Line){graph, .intervals = {.graph = graph}};
    intervals_set(&line->intervals, VARIABLE_X, VARIABLE_FIRST_X, VARIABLE_LAST_X);
}

static void add_switch(Course *course, Ref ref) {
    for (int i = 0; i < course->switch_count; i++)
        if (course->switches[i] == ref) return;
    if (course->switch_count == MAX_SWITCHES)
        course->degree = NOT_POLYNOMIAL;
    else
        course->switches[course->switch_count++] = ref;
}

static Course find_course(Line *line, Ref ref) {
    GraphNode node = graph_node(line->graph, ref);
    if (!node.operand_count) return (Course){.degree = 1};
    if (node.op >= VFR_OP_COUNT) return (Course){.degree = 0};
    Course course = {0}, operands[3] = {{0}};
    for (int k = 0; k < node.operand_count; k++) {
        operands[k] = line_course(line, node.operands[k]);
        if (operands[k].degree > course.degree) course.degree = operands[k].degree;
    }
    if (!course.degree) return course;
    switch (node.op) {
    case VFR_OP_ADD:
    case VFR_OP_SUBTRACT:
    case VFR_OP_NEGATE:
    case VFR_OP_CONVERT: break;
    case VFR_OP_MULTIPLY: course.degree = operands[0].degree + operands[1].degree; break;
    case VFR_OP_DIVIDE:
        if (graph_depends_on(line->graph, node.operands[1], 1 << VARIABLE_X)) course.degree = NOT_POLYNOMIAL;
        break;
    case VFR_OP_SELECT: // its condition is solved by itself, and may be anything
        course.degree = operands[1].degree > operands[2].degree ? operands[1].degree : operands[2].degree;
        course.degree += !course.degree;
        add_switch(&course, ref);
        operands[0].switch_count = 0;
        break;
    case VFR_OP_MIN:
    case VFR_OP_MAX:
    case VFR_OP_ABS: add_switch(&course, ref); break;
    default: course.degree = NOT_POLYNOMIAL;
    }
    for (int k = 0; k < node.operand_count; k++)
        for (int i = 0; i < operands[k].switch_count; i++) add_switch(&course, operands[k].switches[i]);
    if (course.degree > NOT_POLYNOMIAL) course.degree = NOT_POLYNOMIAL;
    return course;
}

Course line_course(Line *line, Ref ref) {
    if (!graph_depends_on(line->graph, ref, 1 << VARIABLE_X)) return (Course){.degree = 0};
    TableEntry *entry = table_enter(&line->courses, line->graph->arena, &ref, sizeof ref);
    if (!entry->pointer) {
        Course course = find_course(line, ref);
        entry->pointer = arena_copy(line->graph->arena, &course, sizeof course);
    }
    return *(const Course *)entry->pointer;
}

static Ref add_present(Graph *g, Ref a, Ref b) {
    return a && b ? ir_add(g, a, b) : a ? a : b;
}

static Ref error_of(Graph *g, const Form *form) {
    return add_present(g, ir_times(g, form->size, form->roundings * ir_rounding(g, form->size)), form->slack);
}

// From the highest coefficient down, since those are often the same on every line.
static Ref total_magnitude(Graph *g, const Form *form) {
    Ref total = 0;
    for (int k = form->degree; k >= 0; k--) total = add_present(g, total, ir_abs(g, form->coefficients[k]));
    return total;
}

static Form of_position(Graph *g) {
    Ref first = graph_variable(g, VARIABLE_FIRST_X), last = graph_variable(g, VARIABLE_LAST_X);
    return (Form){{ir_times(g, ir_add(g, first, last), 0.5), ir_times(g, ir_subtract(g, last, first), 0.5)},
                  ir_add(g, ir_abs(g, first), ir_abs(g, last)),
                  .degree = 1,
                  .roundings = 8};
}

static Form of_detail(Line *line, Ref ref) {
    Graph *g = line->graph;
    if (!graph_depends_on(g, ref, 1 << VARIABLE_X)) return (Form){{ref}, .size = ir_abs(g, ref)};
    Interval range = interval_of(&line->intervals, ref);
    Ref size = ir_add(g, ir_abs(g, range.low), ir_abs(g, range.high));
    return (Form){{ir_times(g, ir_add(g, range.low, range.high), 0.5)},
                  ir_select(g, range.nan, ir_like(g, size, INFINITY), ir_plus(g, size, UNDERFLOW)),
                  ir_times(g, ir_subtract(g, range.high, range.low), 0.5),
                  .roundings = 2};
}

static Form sum(Graph *g, unsigned op, const Form *a, const Form *b) {
    Form form = {.size = ir_add(g, a->size, b->size),
                 .slack = add_present(g, a->slack, b->slack),
                 .degree = a->degree > b->degree ? a->degree : b->degree,
                 .roundings = 2 + (a->roundings > b->roundings ? a->roundings : b->roundings)};
    for (int k = 0; k <= form.degree; k++) {
        Ref x = a->coefficients[k], y = b->coefficients[k];
        form.coefficients[k] = x && y             ? ir_apply(g, op, x, y)
                               : x                ? x
                               : op == VFR_OP_ADD ? y
                                                  : ir_negate(g, y);
    }
    return form;
}

static Form scaled(Graph *g, unsigned op, Form form, Ref by) {
    for (int k = 0; k <= form.degree; k++) form.coefficients[k] = ir_apply(g, op, form.coefficients[k], by);
    form.size = ir_plus(g, ir_apply(g, op, form.size, ir_abs(g, by)), UNDERFLOW);
    form.slack = form.slack ? ir_apply(g, op, form.slack, ir_abs(g, by)) : 0;
    form.roundings += 2;
    return form;
}

// With errors e and f, |(A + e)(B + f) - AB| <= e (|B| + f) + |A| f. The magnitudes are taken afresh,
// since the operands' terms have often cancelled, as they do in the distance from a long axis.
static Form product(Graph *g, const Form *a, const Form *b) {
    Ref a_error = error_of(g, a), b_error = error_of(g, b), a_size = total_magnitude(g, a);
    Ref b_reach = ir_add(g, total_magnitude(g, b), b_error);
    Form form = {.size = ir_plus(g, ir_multiply(g, ir_add(g, a_size, a_error), b_reach), UNDERFLOW),
                 .slack = ir_add(g, ir_multiply(g, a_error, b_reach), ir_multiply(g, a_size, b_error)),
                 .degree = a->degree + b->degree,
                 .roundings = 3};
    for (int i = 0; i <= a->degree; i++)
        for (int k = 0; k <= b->degree; k++)
            form.coefficients[i + k] = add_present(g, form.coefficients[i + k],
                                                   ir_multiply(g, a->coefficients[i], b->coefficients[k]));
    return form;
}

static Form converted(Graph *g, VfrType type, Form form) {
    Ref error = error_of(g, &form);
    form.size = ir_plus(g, ir_convert(g, type, ir_add(g, total_magnitude(g, &form), error)), UNDERFLOW);
    form.slack = ir_convert(g, type, error);
    form.roundings = 2;
    for (int k = 0; k <= form.degree; k++) form.coefficients[k] = ir_convert(g, type, form.coefficients[k]);
    return form;
}

static const Form *form_of(Line *line, Ref ref);

static Form find_form(Line *line, Ref ref) {
    Graph *g = line->graph;
    GraphNode node = graph_node(g, ref);
    if (!line_course(line, ref).degree) return of_detail(line, ref);
    if (!node.operand_count) return of_position(g);
    Ref first = node.operands[0], second = node.operands[1];
    const Form *a = form_of(line, first);
    switch (node.op) {
    case VFR_OP_NEGATE: return scaled(g, VFR_OP_MULTIPLY, *a, ir_like(g, ref, -1));
    case VFR_OP_CONVERT: return converted(g, node.type, *a);
    case VFR_OP_ADD:
    case VFR_OP_SUBTRACT: return sum(g, node.op, a, form_of(line, second));
    default:
        if (!graph_depends_on(g, second, 1 << VARIABLE_X)) return scaled(g, node.op, *a, second);
        if (!graph_depends_on(g, first, 1 << VARIABLE_X))
            return scaled(g, node.op, *form_of(line, second), first);
        return product(g, a, form_of(line, second));
    }
}

static const Form *form_of(Line *line, Ref ref) {
    TableEntry *entry = table_enter(&line->polynomials, line->graph->arena, &ref, sizeof ref);
    if (!entry->pointer) {
        Form form = find_form(line, ref);
        entry->pointer = arena_copy(line->graph->arena, &form, sizeof form);
    }
    return entry->pointer;
}

static Ref samples_before(Graph *g, Ref root) {
    const int half = VFR_LINE_SAMPLES / 2;
    return graph_make(g, VFR_OP_LOW_ONES, VFR_WORD, (Ref[4]){ir_plus(g, ir_times(g, root, half), half + 1)});
}

// The samples at which c + b t + a t^2 is negative. The roots are found without cancellation, so they
// are exact for coefficients that differ by under 48 u of their total, which the caller allows for.
static Ref negative_samples(Graph *g, int degree, const Ref coefficients[3]) {
    Ref c = coefficients[0], b = coefficients[1], zero = ir_like(g, c, 0), flat = ir_like(g, c, FLAT);
    Ref leading = ir_select(g, ir_less(g, ir_abs(g, coefficients[degree]), flat), flat, coefficients[degree]);
    Ref inverse = ir_divide(g, ir_like(g, c, -1), leading), none = graph_mask(g, VFR_WORD, false);
    Ref flip = ir_select(g, ir_less(g, leading, zero), graph_mask(g, VFR_WORD, true), none);
    if (degree == 1) return ir_xor(g, samples_before(g, ir_multiply(g, c, inverse)), flip);
    Ref discriminant = ir_subtract(g, ir_multiply(g, b, b), ir_multiply(g, ir_times(g, leading, 4), c));
    Ref root = ir_sqrt(g, discriminant);
    Ref half_sum =
        ir_times(g, ir_add(g, b, ir_select(g, ir_less(g, b, zero), ir_negate(g, root), root)), 0.5);
    Ref between = ir_xor(g, samples_before(g, ir_multiply(g, half_sum, inverse)),
                         samples_before(g, ir_divide(g, ir_negate(g, c), half_sum)));
    return ir_xor(g, ir_select(g, ir_less(g, zero, discriminant), between, none), flip);
}

Sides polynomial_sides(Line *line, Ref ref, Levels levels, Ref *is_valid) {
    Graph *g = line->graph;
    const Form *form = form_of(line, ref);
    Ref lower[3] = {ir_convert(g, VFR_FLOAT, ir_subtract(g, form->coefficients[0], levels.low))};
    Ref upper[3] = {ir_convert(g, VFR_FLOAT, ir_subtract(g, levels.high, form->coefficients[0]))};
    Ref total = 0;
    for (int k = form->degree; k > 0; k--) {
        lower[k] = ir_convert(g, VFR_FLOAT, form->coefficients[k]);
        upper[k] = ir_negate(g, lower[k]);
        total = add_present(g, total, ir_abs(g, lower[k]));
    }
    Ref error = ir_convert(g, VFR_FLOAT, error_of(g, form));
    total = ir_add(g, ir_add(g, total, error), ir_add(g, ir_abs(g, lower[0]), ir_abs(g, upper[0])));
    // The factor on the error covers the rounding of the error's own calculation.
    Ref margin =
        ir_add(g, ir_times(g, error, 1 + 0x1p-8), ir_plus(g, ir_times(g, total, 48 * 0x1p-24), 4 * FLAT));
    lower[0] = ir_add(g, lower[0], margin);
    upper[0] = ir_add(g, upper[0], margin);
    *is_valid = ir_less(g, total, ir_like(g, total, STEEP));
    return (Sides){negative_samples(g, form->degree, lower), negative_samples(g, form->degree, upper)};
}
