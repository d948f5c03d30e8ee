#include "compiler/render/survey.h"

#include "compiler/render/chart.h"
#include "compiler/render/figure.h"
#include "compiler/render/lettering.h"
#include "compiler/render/places.h"
#include "runtime/route/verify.h"

#include <stdio.h>

enum { MOST_LABELS = 200, BAR_PARTS = 5 };

typedef struct {
    const Survey *survey;
    const Scene *scene;
    const VfrLayout *layout;
    cairo_t *page;
    Chart chart;
    double em; // the size of ordinary lettering, by which all else is spaced
    VfrBox labels[MOST_LABELS];
    const char *label_texts[MOST_LABELS];
    int label_count;
} Sheet;

// The largest of 1, 2 and 5 times a power of ten that is not above the number.
static double round_down(double number) {
    double power = pow(10, floor(log10(number)));
    return power * (number >= 5 * power ? 5 : number >= 2 * power ? 2 : 1);
}

static Vector on_page(const Chart *chart, Vector point) {
    Vector offset = scaled(minus(point, chart->centre), chart->pixels_per_metre);
    return (Vector){chart->width / 2.0 + dot(offset, chart->right),
                    chart->height / 2.0 - dot(offset, chart->up), 0};
}

// The middle of the strip across the scene that has most floor, and of equal ones the most central.
static Vector fullest_cut(const Scene *scene, Vector across) {
    enum { STRIPS = 15 };
    Vector centre = box_centre(&scene->box);
    double width = 2 * box_reach(&scene->box, across) / STRIPS, floors[STRIPS] = {0};
    for (const Piece *piece = scene->pieces.items; piece < scene->pieces.items + scene->pieces.count;
         piece++) {
        for (size_t i = 0; i < piece->vertex_count; i++) {
            double offset = dot(minus(piece_position(piece, i), centre), across) / width;
            floors[(int)clamp(offset + STRIPS / 2.0, 0, STRIPS - 1)] +=
                fmax(piece->vertices[i].normal[2], 0) / (1 + fabs(offset) / STRIPS);
        }
    }
    int best = STRIPS / 2;
    for (int strip = 0; strip < STRIPS; strip++)
        if (floors[strip] > floors[best]) best = strip;
    return moved(centre, across, (best + 0.5 - STRIPS / 2.0) * width);
}

// A passage is cut along its line. Otherwise the cut joins the chief room to the one that adds most to it.
static void choose_cut(Sheet *sheet, const VfrBox *box) {
    const VfrMarker *chief = chief_marker(sheet->layout, sheet->survey->place);
    Vector size = box_size(box), along = size.x >= size.y ? (Vector){1, 0, 0} : (Vector){0, 1, 0};
    sheet->chart.centre = chief ? VECTOR_OF(chief->position) : fullest_cut(sheet->scene, right_of(along));
    if (chief && is_kind(chief, "station")) along = VECTOR_OF(chief->facing);
    double best = 0;
    for (size_t i = 0; chief && !sheet->survey->place && i < sheet->layout->markers.count; i++) {
        const VfrMarker *other = &sheet->layout->markers.items[i];
        Vector offset = minus(VECTOR_OF(other->position), sheet->chart.centre);
        double gain = is_room(other) ? hypot(offset.x, offset.y) * length(VECTOR_OF(other->size)) : 0;
        if (gain > best) best = gain, along = offset;
    }
    along = cross(UP, right_of(along));
    sheet->chart.right = scaled(along, along.x + along.y / 2 < 0 ? -1 : 1);
    sheet->chart.up = UP;
}

// Leaves a margin all round, and more below for the scale bar.
static void frame(Sheet *sheet) {
    Chart *chart = &sheet->chart;
    VfrBox box = sheet->survey->place ? place_box(sheet->layout, sheet->survey->place) : sheet->scene->box;
    chart->centre = box_centre(&box);
    if (!chart->is_plan) choose_cut(sheet, &box);
    VfrBox span = scene_span(sheet->scene, &box, chart->centre, (Vector[]){chart->right, chart->up, UP});
    Vector size = box_size(&span), middle = box_centre(&span);
    chart->pixels_per_metre = fmin(fmax(chart->width - 8 * sheet->em, 16) / size.x,
                                   fmax(chart->height - 9 * sheet->em, 16) / size.y);
    chart->centre = moved(moved(chart->centre, chart->right, middle.x), chart->up,
                          middle.y - 0.5 * sheet->em / chart->pixels_per_metre);
    chart->contour_interval = round_down(fmax(25 / chart->pixels_per_metre, box_size(&box).z / 30));
}

static void find_levels(Sheet *sheet) {
    VfrBox floors = VFR_EMPTY_BOX;
    for (size_t i = 0; i < sheet->layout->markers.count; i++) {
        const VfrMarker *marker = &sheet->layout->markers.items[i];
        if (is_room(marker)) box_include_point(&floors, VECTOR_OF(marker->position));
    }
    if (vfr_box_is_empty(&floors)) floors = sheet->scene->box;
    sheet->chart.levels[0] = floors.low[2] - 2, sheet->chart.levels[1] = floors.high[2] + 2;
}

static void use_pen(const Sheet *sheet, double ems, double opacity) {
    cairo_set_source_rgba(sheet->page, 0.1, 0.09, 0.08, opacity);
    cairo_set_line_width(sheet->page, fmax(ems * sheet->em, 1));
    cairo_set_line_join(sheet->page, CAIRO_LINE_JOIN_MITER);
}

// A label that would cover an earlier one tries a line lower and a line higher, and is then left out.
// So is a name that is there already, as all the parts of a network have one name.
static void add_label(Sheet *sheet, Vector at, Lettering lettering, const char *text, const char *note) {
    double half = text_width(sheet->page, lettering, text) / 2 + 0.2 * sheet->em;
    if (at.x < 0 || at.x > sheet->chart.width || at.y < 2 * sheet->em ||
        at.y > sheet->chart.height - 4 * sheet->em)
        return;
    for (int i = 0; i < sheet->label_count; i++)
        if (!strcmp(sheet->label_texts[i], text)) return;
    for (int attempt = 0; attempt < 3 && sheet->label_count < MOST_LABELS; attempt++) {
        double y = at.y + 1.3 * sheet->em * (attempt == 2 ? -1 : attempt);
        VfrBox box = {{at.x - half, y - 0.85 * lettering.size, 0},
                      {at.x + half, y + (note ? 1.2 : 0.25) * sheet->em, 0}};
        bool is_free = true;
        for (int i = 0; i < sheet->label_count; i++) is_free &= !vfr_boxes_touch(&box, &sheet->labels[i]);
        if (!is_free) continue;
        sheet->label_texts[sheet->label_count] = text;
        sheet->labels[sheet->label_count++] = box;
        write_text(sheet->page, lettering, at.x, y, text);
        if (note)
            write_text(sheet->page, (Lettering){0.85 * sheet->em, .alignment = 0.5}, at.x,
                       y + 1.05 * sheet->em, note);
        return;
    }
}

// A name goes under the floor on a section, and beside a narrow place on a plan, where it hides only rock.
static void label_marker(Sheet *sheet, const VfrMarker *marker) {
    char level[40];
    snprintf(level, sizeof level, "%s%.1f m", marker->position[2] < -0.05 ? "−" : "",
             fabs(marker->position[2]));
    Vector at = on_page(&sheet->chart, VECTOR_OF(marker->position));
    const Chart *chart = &sheet->chart;
    double off_cut = fabs(dot(minus(VECTOR_OF(marker->position), chart->centre), cross(UP, chart->right)));
    bool is_chamber = is_kind(marker, "chamber"),
         is_near = chart->is_plan || off_cut < fmax(marker->size[0], 4) / 2;
    if (!is_near && (sheet->survey->place || !(is_chamber || is_kind(marker, "entrance")))) return;
    Lettering lettering = {sheet->em * (is_chamber && is_near ? 1.05 : 0.85), 0.5,
                           .is_bold = is_chamber && is_near};
    if (!chart->is_plan) {
        at.y += 1.5 * sheet->em;
    } else if (is_kind(marker, "station") || is_kind(marker, "junction")) {
        Vector aside = is_room(marker) ? (Vector){0, -1, 0} : right_of(VECTOR_OF(marker->facing));
        double reach = marker->size[0] / 2 * chart->pixels_per_metre + 0.9 * sheet->em +
                       fabs(aside.x) * text_width(sheet->page, lettering, marker->name) / 2;
        at = plus(at, (Vector){aside.x * reach, 0.3 * sheet->em - aside.y * reach, 0});
    }
    add_label(sheet, at, lettering, marker->name, is_chamber && sheet->chart.is_plan ? level : NULL);
}

// Those that the recipe asked for, as diamonds.
static void draw_markers(const Sheet *sheet) {
    double half = 0.35 * sheet->em;
    for (size_t i = 0; i < sheet->layout->markers.count; i++) {
        const VfrMarker *marker = &sheet->layout->markers.items[i];
        if (!is_kind(marker, "marker")) continue;
        Vector at = on_page(&sheet->chart, VECTOR_OF(marker->position));
        cairo_new_path(sheet->page);
        for (int corner = 0; corner < 4; corner++)
            cairo_line_to(sheet->page, at.x + half * cos(corner * M_PI / 2),
                          at.y + half * sin(corner * M_PI / 2));
        cairo_close_path(sheet->page);
        cairo_set_source_rgb(sheet->page, 1, 0.75, 0.1);
        cairo_fill_preserve(sheet->page);
        use_pen(sheet, 0.06, 1);
        cairo_stroke(sheet->page);
    }
}

static void draw_labels(Sheet *sheet) {
    static const char *const kinds[] = {"chamber", "entrance", "junction", "shaft", "station"};
    static const char *const numerals[MOST_STOPS] = {"1", "2", "3", "4", "5"};
    const VfrMarker *stops[MOST_STOPS];
    int stop_count =
        sheet->survey->numbers_stops ? passage_stops(sheet->layout, sheet->survey->place, stops) : 0;
    for (int i = 0; i < stop_count; i++)
        add_label(
            sheet,
            plus(on_page(&sheet->chart, VECTOR_OF(stops[i]->position)), (Vector){0, 0.4 * sheet->em, 0}),
            (Lettering){1.2 * sheet->em, 0.5, .is_bold = true}, numerals[i], NULL);
    for (size_t kind = 0; kind < VFR_COUNT_OF(kinds) - (stop_count > 0); kind++) {
        for (size_t i = 0; i < sheet->layout->markers.count && sheet->label_count < MOST_LABELS; i++) {
            const VfrMarker *marker = &sheet->layout->markers.items[i];
            if (!is_kind(marker, kinds[kind]) || !*marker->name) continue;
            if (!is_kind(marker, "station") || is_middle_station(marker)) label_marker(sheet, marker);
        }
    }
    for (size_t i = 0; sheet->chart.is_plan && i < sheet->layout->markers.count; i++) {
        const VfrMarker *marker = &sheet->layout->markers.items[i];
        if (!is_kind(marker, "marker")) continue;
        Vector above =
            plus(on_page(&sheet->chart, VECTOR_OF(marker->position)), (Vector){0, -0.7 * sheet->em, 0});
        add_label(sheet, above, (Lettering){0.75 * sheet->em, .alignment = 0.5},
                  *marker->name ? marker->name : marker->tag, NULL);
    }
}

// Returns its length in metres.
static double draw_scale_bar(const Sheet *sheet) {
    const Chart *chart = &sheet->chart;
    double em = sheet->em, metres = round_down(chart->width / (3 * chart->pixels_per_metre));
    double left = round(1.5 * em), top = round(chart->height - 1.6 * em),
           width = metres * chart->pixels_per_metre;
    for (int part = 0; part < BAR_PARTS; part++) {
        cairo_rectangle(sheet->page, left + width * part / BAR_PARTS, top + 0.5, width / BAR_PARTS,
                        round(0.4 * em));
        cairo_set_source_rgb(sheet->page, part % 2, part % 2, part % 2);
        cairo_fill_preserve(sheet->page);
        use_pen(sheet, 0, 1);
        cairo_stroke(sheet->page);
    }
    char text[40];
    snprintf(text, sizeof text, "%g m", metres);
    Lettering lettering = {0.85 * em, .alignment = 0.5};
    write_text(sheet->page, lettering, left, top - 0.4 * em, "0");
    write_text(sheet->page, lettering, left + width, top - 0.4 * em, text);
    return metres;
}

// On a section it shows north as it lies on a plan whose foot is the cut.
static void draw_north_arrow(const Sheet *sheet) {
    const Chart *chart = &sheet->chart;
    double em = sheet->em, x = chart->width - 2.6 * em, y = 3.4 * em,
           turn = atan2(chart->right.y, chart->right.x);
    for (int side = -1; side <= 1; side += 2) {
        cairo_save(sheet->page);
        cairo_translate(sheet->page, x, y);
        cairo_rotate(sheet->page, turn);
        cairo_move_to(sheet->page, 0, -1.4 * em);
        cairo_line_to(sheet->page, 0.5 * em * side, 1.2 * em);
        cairo_line_to(sheet->page, 0, 0.7 * em);
        cairo_close_path(sheet->page);
        cairo_restore(sheet->page);
        use_pen(sheet, 0.06, 1);
        if (side < 0) cairo_fill_preserve(sheet->page);
        cairo_stroke(sheet->page);
    }
    write_text(sheet->page, (Lettering){em, 0.5, .is_bold = true}, x + 2.1 * em * sin(turn),
               y - 2.1 * em * cos(turn) + 0.35 * em, "N");
}

static void draw_levels(const Sheet *sheet) {
    const Chart *chart = &sheet->chart;
    double interval = round_down(7 * sheet->em / chart->pixels_per_metre);
    double reach = (chart->height / 2.0 - 4 * sheet->em) / chart->pixels_per_metre;
    for (int64_t step = llround(ceil((chart->centre.z - reach) / interval));
         (double)step * interval < chart->centre.z + reach; step++) {
        double level = (double)step * interval, y = round(on_page(chart, (Vector){0, 0, level}).y) + 0.5;
        char text[40];
        snprintf(text, sizeof text, "%s%.10g m", step < 0 ? "−" : "", fabs(level));
        cairo_move_to(sheet->page, 0, y);
        cairo_line_to(sheet->page, chart->width, y);
        use_pen(sheet, 0, 0.1);
        cairo_stroke(sheet->page);
        write_text(sheet->page, (Lettering){.size = 0.75 * sheet->em}, 0.4 * sheet->em, y - 0.3 * sheet->em,
                   text);
    }
}

// Finds the level floor in the cut that has most room above it, under a roof if there is any.
static bool find_standing_room(const Sheet *sheet, Vector *feet) {
    const Chart *chart = &sheet->chart;
    const Scene *scene = sheet->scene;
    double best = 0, half = chart->height / 2.0 / chart->pixels_per_metre;
    for (int column = 8; column < chart->width - 8; column += 4) {
        Vector top =
            moved(chart->centre, chart->right, (column - chart->width / 2.0) / chart->pixels_per_metre);
        top.z += half;
        for (Hit hit = scene_cast(scene, top, scaled(UP, -1)); hit.distance < 2 * half;
             hit = scene_cast_past(scene, top, scaled(UP, -1), &hit)) {
            double room = scene_cast(scene, scene_lift(scene, &hit), UP).distance;
            double merit = (isinf(room) ? 0.1 : room) * pow(hit.normal.z, 16);
            if (!hit.is_from_rock && room > FIGURE_HEIGHT && merit > best &&
                scene_is_air(scene, moved(hit.position, UP, 0.5)))
                best = merit, *feet = hit.position;
        }
    }
    return best > 0;
}

// With nowhere to stand, the figure goes beside the scale bar.
static void draw_figure(const Sheet *sheet, double bar_metres) {
    const Chart *chart = &sheet->chart;
    double em = sheet->em, scale = chart->pixels_per_metre;
    Vector feet = {0}, at = {4 * em + (bar_metres + 0.35) * scale, chart->height - 1.15 * em, 0};
    if (!chart->is_plan && find_standing_room(sheet, &feet))
        at = on_page(chart, feet);
    else
        write_text(sheet->page, (Lettering){.size = 0.75 * em}, at.x + 0.35 * scale + 0.3 * em, at.y,
                   "1.76 m");
    figure_draw(sheet->page, at.x, at.y, scale);
}

static void draw_title(const Sheet *sheet) {
    const Chart *chart = &sheet->chart;
    Vector ahead = cross(UP, chart->right);
    char text[80];
    if (chart->is_plan)
        snprintf(text, sizeof text, "Plan, with contours every %g m", chart->contour_interval);
    else
        snprintf(text, sizeof text, "Section, looking %03ld°",
                 lround(atan2(ahead.x, ahead.y) * 180 / M_PI + 360) % 360);
    const char *name = sheet->survey->place ? sheet->survey->place : sheet->scene->world->module->name;
    double right = chart->width - 1.2 * sheet->em, bottom = chart->height - 1.1 * sheet->em;
    write_text(sheet->page, (Lettering){1.3 * sheet->em, 1, .is_bold = true}, right, bottom - 1.3 * sheet->em,
               name);
    write_text(sheet->page, (Lettering){0.85 * sheet->em, .alignment = 1}, right, bottom, text);
}

static void mark_fault(Sheet *sheet, const VfrRouteReport *report) {
    Vector at = on_page(&sheet->chart, VECTOR_OF(report->at_fault.position));
    cairo_new_path(sheet->page);
    cairo_arc(sheet->page, at.x, at.y, 0.8 * sheet->em, 0, 2 * M_PI);
    use_pen(sheet, 0.25, 1);
    cairo_set_source_rgb(sheet->page, 0.85, 0.05, 0.05);
    cairo_stroke(sheet->page);
    add_label(sheet, plus(at, (Vector){0, -1.3 * sheet->em, 0}), (Lettering){sheet->em, 0.5, .is_bold = true},
              vfr_measure_name(report->fault), NULL);
}

// A route is a blue line, dashed if it is broken.
static bool draw_route(Sheet *sheet, const VfrRoute *route, VfrError *error) {
    VfrRouteReport report;
    if (!vfr_route_verify(sheet->scene->world, route, &report, error)) return false;
    cairo_save(sheet->page);
    cairo_new_path(sheet->page);
    for (size_t i = 0; i < route->point_count; i++) {
        Vector at = on_page(&sheet->chart, VECTOR_OF(route->points[i]));
        cairo_line_to(sheet->page, at.x, at.y);
    }
    use_pen(sheet, 0.17, 1);
    cairo_set_source_rgb(sheet->page, 0.05, 0.35, 0.85);
    cairo_set_line_join(sheet->page, CAIRO_LINE_JOIN_ROUND);
    cairo_set_dash(sheet->page, (double[]){0.7 * sheet->em, 0.3 * sheet->em}, report.holds ? 0 : 2, 0);
    cairo_stroke(sheet->page);
    cairo_restore(sheet->page);
    if (!report.holds) mark_fault(sheet, &report);
    return true;
}

bool survey_draw(const Survey *survey, const Scene *scene, cairo_t *page, Panel *panel, VfrError *error) {
    Sheet sheet = {
        survey, scene, &scene->world->layout, page,
        .chart = {.right = {1, 0, 0}, {0, 1, 0}, .width = panel->box[2], panel->box[3], survey->is_plan}};
    const Chart *chart = &sheet.chart;
    sheet.em = fmax(sqrt((double)chart->width * chart->height) / 64, 9);
    frame(&sheet);
    find_levels(&sheet);
    if (!chart_paint(chart, scene, page, error)) return false;
    if (!chart->is_plan) draw_levels(&sheet);
    for (size_t i = 0; chart->is_plan && i < sheet.layout->routes.count; i++)
        if (!draw_route(&sheet, &sheet.layout->routes.items[i], error)) return false;
    if (chart->is_plan) draw_markers(&sheet);
    draw_labels(&sheet);
    panel->scale_bar = draw_scale_bar(&sheet);
    draw_figure(&sheet, panel->scale_bar);
    draw_north_arrow(&sheet);
    if (chart->width > 48 * sheet.em) draw_title(&sheet);
    panel->pixels_per_metre = chart->pixels_per_metre;
    panel_set_camera(panel, chart->centre, cross(chart->up, chart->right));
    return true;
}
