#include "ui/present/chart/svg_chart.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/chart/labels.h"
#include "ui/present/chart/svg_map.h"
#include "ui/present/printable.h"
#include "ui/present/wording.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_HEIGHT = 15, NAME_ROOM = 20, BAR_WIDTH = 10, ALIGNED_MARGIN = 64, SLANTED_ROOM = 112 };

typedef struct {
    const Svg *svg;
    const Chart *chart;
    SvgBox box, area;
    double slant; /* the height that slanted labels add to the x axis; 0 if they are level */
} ChartLayout;

static double x_at(const ChartLayout *layout, double across) {
    return layout->area.x + clamp(across, 0, 1) * layout->area.width;
}

static double y_at(const ChartLayout *layout, double up) {
    return layout->area.y + (1 - clamp(up, 0, 1)) * layout->area.height;
}

static void end_path(const ChartLayout *layout, const char *tip) {
    fputs("'>", layout->svg->out);
    if (tip) {
        fputs("<title>", layout->svg->out);
        markup_text(layout->svg->out, tip);
        fputs("</title>", layout->svg->out);
    }
    fputs("</path>\n", layout->svg->out);
}

/* `pen` is where the path last ended. */
static void extend(const ChartLayout *layout, double pen[2], double from[2], double to[2]) {
    if (!chart_clip(from, to))
        return;
    if (!(hypot(from[0] - pen[0], from[1] - pen[1]) < 1e-9))
        fprintf(layout->svg->out, "M%.1f %.1f", x_at(layout, from[0]), y_at(layout, from[1]));
    fprintf(layout->svg->out, "L%.1f %.1f", x_at(layout, to[0]), y_at(layout, to[1]));
    pen[0] = to[0];
    pen[1] = to[1];
}

static const char *line_look(const ChartSeries *series) {
    return series->kind == SERIES_RULE     ? "stroke-width='1.2' stroke-dasharray='4 4'"
           : series->kind == SERIES_CURSOR ? "stroke-width='.7' stroke-opacity='.8'"
           : series->pen.strong            ? "stroke-width='2.2'"
                                           : "stroke-width='1.3'";
}

static void put_line(const ChartLayout *layout, const ChartSeries *series) {
    const Chart *chart = layout->chart;
    double pen[] = {NAN, NAN};
    fprintf(layout->svg->out, "<path fill='none' stroke='%s' %s d='",
            svg_paint(layout->svg, series->pen.ink).text, line_look(series));
    for (int i = 0; i < series->count; i++) {
        int next = i + 1 < series->count && isfinite(series->points[i + 1].y) ? i + 1 : i;
        double x0 = axis_share(&chart->x, series->points[i].x), y0 = chart_height(chart, series, i);
        double x1 = axis_share(&chart->x, series->points[next].x),
               y1 = chart_height(chart, series, next);
        if (series->kind == SERIES_STEPS) {
            extend(layout, pen, (double[]){x0, y0}, (double[]){x1, y0});
            x0 = x1;
        }
        if (series->kind != SERIES_STEPS || y0 != y1)
            extend(layout, pen, (double[]){x0, y0}, (double[]){x1, y1});
    }
    end_path(layout, series->pen.name);
}

static void begin_fill(const ChartLayout *layout, Ink ink, Wash wash) {
    fprintf(layout->svg->out, "<path fill='%s' d='",
            svg_paint(layout->svg, ink_washed(ink, wash)).text);
}

static double edge_of(const Chart *chart, const ChartSeries *series, int index, bool upper) {
    ChartPoint point = series->points[index];
    if (series->kind == SERIES_AREA)
        return upper ? chart_height(chart, series, index) : 0;
    return axis_share(&chart->y, upper ? point.high : point.low);
}

/* One outline for each stretch without a gap. */
static void put_band(const ChartLayout *layout, const ChartSeries *series) {
    const Chart *chart = layout->chart;
    begin_fill(layout, series->pen.ink, series->pen.wash);
    for (int first = 0, end = 0; first < series->count; first = ++end) {
        while (end < series->count && !isnan(edge_of(chart, series, end, true)) &&
               !isnan(edge_of(chart, series, end, false)))
            end++;
        for (int k = 0, length = end - first; k < 2 * length; k++) {
            int i = k < length ? first + k : end - 1 - (k - length);
            fprintf(layout->svg->out, "%c%.1f %.1f", k ? 'L' : 'M',
                    x_at(layout, axis_share(&chart->x, series->points[i].x)),
                    y_at(layout, edge_of(chart, series, i, k < length)));
        }
    }
    end_path(layout, series->pen.name);
}

static void put_block(const ChartLayout *layout, double left, double right, double low,
                      double high) {
    fprintf(layout->svg->out, "M%.1f %.1fV%.1fH%.1fV%.1fz", x_at(layout, left), y_at(layout, low),
            y_at(layout, high), x_at(layout, right), y_at(layout, low));
}

static void put_area(const ChartLayout *layout, const ChartSeries *series) {
    const Chart *chart = layout->chart;
    if (!axis_has_cells(&chart->x)) {
        put_band(layout, series);
        if (!series->height)
            put_line(layout, series);
        return;
    }
    begin_fill(layout, series->pen.ink, series->pen.wash);
    for (int i = 0; i < series->count; i++)
        if (chart_height(chart, series, i) > 0)
            put_block(layout, axis_share(&chart->x, series->points[i].x - 0.4),
                      axis_share(&chart->x, series->points[i].x + 0.4), 0,
                      chart_height(chart, series, i));
    end_path(layout, series->pen.name);
}

static void put_density(const ChartLayout *layout, const ChartSeries *series) {
    int count = (int)fmax(layout->area.width / 3, 1);
    double *heights = allocate(count, 2 * sizeof *heights);
    chart_columns(layout->chart, series, count, heights, heights + count);
    for (int green = 0; green < 1 + (series->green.share > 0); green++) {
        begin_fill(layout, green ? INK_GOOD : series->pen.ink,
                   green ? WASH_NONE : series->pen.wash);
        fprintf(layout->svg->out, "M%.1f %.1f", x_at(layout, 0), y_at(layout, 0));
        for (int i = 0; i < count; i++)
            fprintf(layout->svg->out, "V%.1fH%.1f", y_at(layout, 0.94 * heights[green * count + i]),
                    x_at(layout, (i + 1.0) / count));
        fprintf(layout->svg->out, "V%.1fz", y_at(layout, 0));
        end_path(layout, series->pen.name);
    }
    free(heights);
}

static void put_spans(const ChartLayout *layout, const ChartSeries *series) {
    const Chart *chart = layout->chart;
    double pitch = layout->area.height / (axis_has_cells(&chart->y) ? chart->y.high + 0.5 : 1);
    double half = (series->pen.marker ? 0.7 : fmin(0.36 * pitch, 9)) / layout->area.height;
    begin_fill(layout, series->pen.ink, series->pen.wash);
    for (int i = 0; i < series->count; i++) {
        ChartPoint span = series->points[i];
        double up = axis_share(&chart->y, span.y), left = axis_share(&chart->x, span.low);
        if (!isnan(up + left))
            put_block(layout, left,
                      fmax(axis_share(&chart->x, span.high), left + 1 / layout->area.width),
                      up - half, up + half);
    }
    end_path(layout, series->pen.name);
}

/* A rule, or the cursor's hairs. */
static void put_rules(const ChartLayout *layout, const ChartSeries *series) {
    const Chart *chart = layout->chart;
    double across = axis_share(&chart->x, series->points->x),
           up = axis_share(&chart->y, series->points->y);
    const char *look = line_look(series);
    Ink ink = series->kind == SERIES_CURSOR && chart_heatmap(chart) ? INK_FAINT : series->pen.ink;
    if (chart_is_ternary(chart)) { /* Its hairs follow the two slanting sides. */
        if (fmax(fabs(across - 0.5), fabs(up - 0.5)) > 0.5)
            return;
        double top = series->points->y;
        for (int side = -1; side <= 1; side += 2)
            svg_line(layout->svg, x_at(layout, across), y_at(layout, up),
                     x_at(layout, across + side * top / 2), y_at(layout, axis_share(&chart->y, 0)),
                     ink, look);
        return;
    }
    if (across >= 0 && across <= 1)
        svg_line(layout->svg, x_at(layout, across), y_at(layout, 0), x_at(layout, across),
                 y_at(layout, 1), ink, look);
    if (up >= 0 && up <= 1)
        svg_line(layout->svg, x_at(layout, 0), y_at(layout, up), x_at(layout, 1), y_at(layout, up),
                 ink, look);
}

static void put_points(const ChartLayout *layout, const ChartSeries *series) {
    bool mapped = chart_heatmap(layout->chart);
    for (int i = 0; i < series->count && series->pen.marker != ' '; i++) {
        Placed placed;
        if (!chart_place(layout->chart, &series->pen, series->points[i], &placed))
            continue;
        char *tip = svg_point_tip(layout->svg, series->pen.name, series->points[i].trial);
        svg_marker(layout->svg, x_at(layout, placed.across), y_at(layout, placed.up), placed.marker,
                   mapped ? INK_BLACK : placed.ink, mapped ? INK_WHITE : INK_PAPER, tip);
        free(tip);
    }
}

static void put_map(const ChartLayout *layout, const ChartSeries *series) {
    svg_map(layout->svg, layout->chart, &series->map, layout->area);
}

/* Over a map, an ink gives way to black or white, whichever shows. */
static Ink ink_at(const ChartLayout *layout, Ink ink, double across, double up) {
    const Chart *chart = layout->chart;
    for (int i = chart->count - 1; i >= 0 && across <= 1; i--) {
        const Heatmap *map = &chart->series[i].map;
        double tone = map->values ? heatmap_tone_at(map, &chart->x, &chart->y, across, up) : NAN;
        if (!isnan(tone))
            return ink_against(layout->svg->theme, ramp_ink(map->ramp, tone));
    }
    return ink;
}

static void put_labels(const ChartLayout *layout) {
    SvgBox area = layout->area, box = layout->box;
    int count;
    ChartLabel *labels = chart_labels(
        layout->chart,
        (LabelRoom){.width = area.width,
                    .height = area.height,
                    .margin =
                        chart_heatmap(layout->chart) ? 0 : box.x + box.width - area.x - area.width,
                    .letter = SVG_LETTER,
                    .line = LINE_HEIGHT},
        &count);
    for (const ChartLabel *label = labels; label < labels + count; label++) {
        const Pen *pen = label->pen;
        double middle = label->y + LINE_HEIGHT / 2.0;
        double anchor = pen->marker != ' ' || pen->flush ? 0 : pen->flush_right ? 1 : 0.5;
        if (layout->chart->series->kind ==
            SERIES_DENSITY) /* It may lie on bars of its own colour. */
            svg_rect(layout->svg,
                     (SvgBox){.x = area.x + label->x - 2,
                              .y = area.y + label->y,
                              .width = label->width + 4,
                              .height = LINE_HEIGHT},
                     INK_PAPER, "rx='3'");
        svg_text(layout->svg, area.x + label->x + anchor * label->width, area.y + middle,
                 chart_is_ternary(layout->chart) ? label->width + SVG_LETTER : box.width,
                 ink_at(layout, pen->ink, (label->x + label->width / 2) / area.width,
                        1 - middle / area.height),
                 phrase_of("%s%s", pen->strong ? "font-weight='bold' " : "",
                           anchor == 1 ? "text-anchor='end'"
                           : anchor    ? "text-anchor='middle'"
                                       : "")
                     .text,
                 pen->label);
    }
    free(labels);
}

static double widest_tick(const Ticks *ticks) {
    int widest = 0;
    for (int i = 0; i < ticks->count; i++)
        widest = max_int(widest, text_width(ticks->labels[i]));
    return widest * SVG_LETTER;
}

static Phrase axis_title(const Axis *axis) {
    const char *scale = axis_scale_name(axis);
    return scale ? phrase_of("%s (%s scale)", axis->name, scale) : phrase_of("%s", axis->name);
}

static void put_upright(const ChartLayout *layout, double x, const Axis *axis) {
    double y = y_at(layout, 0.5);
    svg_text(layout->svg, x, y, layout->box.height, INK_TEXT,
             phrase_of("text-anchor='middle' transform='rotate(-90 %.1f %.1f)'", x, y).text,
             axis_title(axis).text);
}

static void put_y_axis(const ChartLayout *layout, const Ticks *ticks) {
    const Axis *axis = &layout->chart->y;
    double left = layout->area.x;
    for (int i = 0; i < ticks->count; i++) {
        double y = y_at(layout, axis_share(axis, ticks->values[i]));
        if (!axis_has_cells(axis))
            svg_line(layout->svg, left - 3, y,
                     chart_heatmap(layout->chart) ? left : x_at(layout, 1), y,
                     chart_heatmap(layout->chart) ? INK_FAINT : INK_SHADE, "");
        svg_text(layout->svg, left - 7, y, left - layout->box.x - NAME_ROOM, INK_DIM,
                 "text-anchor='end' font-size='12'", ticks->labels[i]);
    }
    put_upright(layout, layout->box.x + 7, axis);
}

/* The height that cells' labels take if they are slanted, because they do not fit side by side. */
static double slant_height(const Axis *axis, double width) {
    Ticks ticks = {0};
    if (axis_has_cells(axis))
        axis_ticks(axis, MAX_TICKS, &ticks);
    double widest = widest_tick(&ticks);
    return ticks.count * (widest + 2) > width ? fmax(M_SQRT1_2 * fmin(widest, SLANTED_ROOM) - 8, 1)
                                              : 0;
}

static void put_x_axis(const ChartLayout *layout) {
    const Axis *axis = &layout->chart->x;
    double bottom = y_at(layout, 0), width = layout->area.width;
    Ticks ticks;
    axis_ticks(axis, (int)(width / (axis_has_cells(axis) ? 14 : 52)), &ticks);
    if (!axis_has_cells(axis) && widest_tick(&ticks) > 40)
        axis_ticks(axis, (int)(width / (widest_tick(&ticks) + 20)), &ticks);
    for (int i = 0; i < ticks.count; i++) {
        double x = x_at(layout, axis_share(axis, ticks.values[i]));
        svg_line(layout->svg, x, bottom, x, bottom + 4, INK_FAINT, "");
        if (layout->slant > 0)
            svg_text(layout->svg, x, bottom + 9, M_SQRT2 * (layout->slant + 10), INK_DIM,
                     phrase_of("text-anchor='end' font-size='12' transform='rotate(-45 %.1f %.1f)'",
                               x, bottom + 9)
                         .text,
                     ticks.labels[i]);
        else
            svg_text(layout->svg, x, bottom + 13, INFINITY, INK_DIM,
                     "text-anchor='middle' font-size='12'", ticks.labels[i]);
    }
    svg_text(layout->svg, x_at(layout, 0.5), layout->box.y + layout->box.height - 8,
             layout->box.width, INK_TEXT, "text-anchor='middle'", axis_title(axis).text);
}

/* For a colour bar, or for the labels of lines that reach the right edge. */
static double right_margin(const Chart *chart, double height) {
    const Heatmap *map = chart_heatmap(chart);
    if (map && !map->no_colour_bar) {
        Ticks ticks;
        axis_ticks(&map->scale, (int)(height / 36), &ticks);
        return 16 + BAR_WIDTH + widest_tick(&ticks) + (map->scale.name ? NAME_ROOM + 8 : 0);
    }
    return fmax(10, 2 + chart_label_margin(chart) * SVG_LETTER);
}

static bool has_points(const ChartSeries *series) {
    bool across_only = series->kind == SERIES_RULE || series->kind == SERIES_CURSOR;
    for (int i = 0; i < series->count; i++)
        if (across_only || isfinite(series->points[i].y) || isfinite(series->points[i].low))
            return true;
    return false;
}

/* Of a crowd of lines, only the strong ones are worth a key. */
static bool is_keyed(const Chart *chart, const ChartSeries *series) {
    enum { MOST_LINES = 6 };
    int lines = 0;
    if (!series->pen.name || series->pen.label || series->pen.no_key || !has_points(series) ||
        series->kind == SERIES_DENSITY)
        return false;
    for (const ChartSeries *other = chart->series; other < chart->series + chart->count; other++) {
        lines += other->kind == SERIES_LINE;
        if (other < series && other->pen.name && !strcmp(other->pen.name, series->pen.name))
            return false;
    }
    return series->kind != SERIES_LINE || series->pen.strong || lines <= MOST_LINES;
}

static void put_key(const Svg *svg, const Chart *chart, const ChartSeries *series, double x,
                    double y) {
    const Pen *pen = &series->pen;
    bool mapped = chart_heatmap(chart);
    if (series->kind == SERIES_POINTS)
        svg_marker(svg, x + 9, y, pen->marker, mapped ? INK_BLACK : pen->ink,
                   mapped ? INK_WHITE : INK_PAPER, NULL);
    else if (series->kind == SERIES_BAND || series->kind == SERIES_AREA ||
             series->kind == SERIES_SPANS)
        svg_rect(svg, (SvgBox){.x = x, .y = y - 5, .width = 18, .height = 10},
                 ink_washed(pen->ink, pen->wash), "");
    else
        svg_line(svg, x, y, x + 18, y, pen->ink, line_look(series));
    svg_text(svg, x + 24, y, INFINITY, INK_DIM, "font-size='12'", pen->name);
}

/* Down from the top of `box`. Returns its height, and with no `svg` only measures it. */
static double put_legend(const Svg *svg, const Chart *chart, SvgBox box) {
    enum { ROW = 20, KEY_WIDTH = 38 };
    double x = INFINITY, height = 0;
    for (const ChartSeries *series = chart->series; series < chart->series + chart->count;
         series++) {
        if (!is_keyed(chart, series))
            continue;
        double width = KEY_WIDTH + text_width(series->pen.name) * (SVG_LETTER - 1);
        if (x + width > box.width) {
            x = 0;
            height += ROW;
        }
        if (svg)
            put_key(svg, chart, series, box.x + x, box.y + height - ROW / 2.0);
        x += width;
    }
    return height;
}

void svg_chart(const Svg *svg, const Chart *chart, SvgBox box, int options) {
    static void (*const PUT[SERIES_KIND_COUNT])(const ChartLayout *, const ChartSeries *) = {
        [SERIES_MAP] = put_map,         [SERIES_BAND] = put_band,   [SERIES_AREA] = put_area,
        [SERIES_DENSITY] = put_density, [SERIES_SPANS] = put_spans, [SERIES_RULE] = put_rules,
        [SERIES_CURSOR] = put_rules,    [SERIES_LINE] = put_line,   [SERIES_STEPS] = put_line,
        [SERIES_POINTS] = put_points};
    SvgBox legend = {.x = box.x + NAME_ROOM, .width = box.width - NAME_ROOM};
    if (options & SVG_LEGEND) {
        box.height -= put_legend(NULL, chart, legend);
        legend.y = box.y + box.height;
        put_legend(svg, chart, legend);
    }
    bool x_shown = chart->x.name && !(options & SVG_BARE_X);
    double height = fmax(box.height - (x_shown ? 44 : 8), 8);
    Ticks ticks = {0};
    if (chart->y.name)
        axis_ticks(&chart->y, (int)(height / (axis_has_cells(&chart->y) ? 12 : 32)), &ticks);
    double left = chart->y.name ? fmin(widest_tick(&ticks), box.width / (chart->y.labels ? 2 : 3)) +
                                      8 + NAME_ROOM
                                : 6;
    double right = fmin(right_margin(chart, height), box.width / 3);
    if (options & SVG_ALIGNED)
        left = right = ALIGNED_MARGIN;
    double slant =
        x_shown ? fmin(slant_height(&chart->x, box.width - left - right), height / 3) : 0;
    height -= slant;
    ChartLayout layout = {.svg = svg,
                          .slant = slant,
                          .chart = chart,
                          .box = box,
                          .area = {.x = box.x + left,
                                   .y = box.y + 6,
                                   .width = fmax(box.width - left - right, 8),
                                   .height = height}};
    if (chart_is_ternary(chart)) { /* Equilateral, in the middle of its room. */
        double side = fmin(layout.area.width, 2 / sqrt(3) * height / (1 + TERNARY_FOOT));
        layout.area.x += (layout.area.width - side) / 2;
        layout.area.width = side;
    }
    fputs("<g>\n", svg->out);
    if (chart->y.name)
        put_y_axis(&layout, &ticks);
    if (x_shown)
        put_x_axis(&layout);
    if (chart->x.name)
        svg_line(svg, x_at(&layout, 0), y_at(&layout, 0), x_at(&layout, 1), y_at(&layout, 0),
                 INK_FAINT, "stroke-width='.8'");
    for (int layer = 0; layer < SERIES_KIND_COUNT; layer++)
        for (int i = 0; i < chart->count; i++)
            if (chart->series[i].kind == SERIES_LAYERS[layer])
                PUT[chart->series[i].kind](&layout, &chart->series[i]);
    put_labels(&layout);
    const Heatmap *map = chart_heatmap(chart);
    if (map && !map->no_colour_bar) {
        svg_colour_bar(svg, map,
                       (SvgBox){.x = x_at(&layout, 1) + 10,
                                .y = layout.area.y,
                                .width = BAR_WIDTH,
                                .height = height});
        if (map->scale.name)
            put_upright(&layout, x_at(&layout, 1) + right - 15, &map->scale);
    }
    fputs("</g>\n", svg->out);
}
