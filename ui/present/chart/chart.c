#include "ui/present/chart/chart.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const SeriesKind SERIES_LAYERS[SERIES_KIND_COUNT] = {
    SERIES_MAP,  SERIES_BAND,   SERIES_AREA, SERIES_DENSITY, SERIES_SPANS,
    SERIES_RULE, SERIES_CURSOR, SERIES_LINE, SERIES_STEPS,   SERIES_POINTS};

static const double MARGINAL_HEIGHT = 0.2;

static void *keep(Chart *chart, void *copy) {
    if (copy)
        APPEND(chart->copies, chart->copy_count, copy);
    return copy;
}

static Axis keep_axis(Chart *chart, Axis axis) {
    axis.name = keep(chart, duplicate_text(axis.name));
    if (axis.labels) {
        int count = (int)(axis.high + 0.5);
        const char **labels = keep(chart, allocate(count, sizeof *labels));
        for (int i = 0; i < count; i++)
            labels[i] = keep(chart, duplicate_text(axis.labels[i]));
        axis.labels = labels;
    }
    return axis;
}

Chart *chart_new(Axis x, Axis y) {
    Chart *chart = allocate(1, sizeof *chart);
    chart->x = keep_axis(chart, x);
    chart->y = keep_axis(chart, y);
    chart->bounds_x = chart->bounds_y = (Axis){.low = -INFINITY, .high = INFINITY};
    return chart;
}

static Numeral corner_amount(const Axis *part) {
    return number_on_scale(part->high, part->high - part->low);
}

Chart *chart_ternary(Axis left, Axis right, Axis top) {
    Chart *chart = chart_new((Axis){.high = 1}, (Axis){.low = -TERNARY_FOOT, .high = 1});
    chart->right_part = keep_axis(chart, right);
    chart->top_part = keep_axis(chart, top);
    const Axis *parts[] = {&left, &right};
    for (int i = 0; i < COUNT_OF(parts); i++) {
        char *text = format_text("%s %s", parts[i]->name, corner_amount(parts[i]).text);
        chart_text(chart, PEN(.ink = INK_TEXT, .label = text), i, -0.8 * TERNARY_FOOT);
        free(text);
    }
    /* On either side of the apex, where a narrow plot has room for each but not for both. */
    chart_text(chart, PEN(.ink = INK_TEXT, .label = top.name, .flush_right = true), 0.44, 0.97);
    chart_text(chart, PEN(.ink = INK_TEXT, .label = corner_amount(&top).text, .flush = true), 0.56,
               0.97);
    return chart;
}

void chart_free(Chart *chart) {
    if (!chart)
        return;
    for (int i = 0; i < chart->count; i++)
        free(chart->series[i].points);
    for (int i = 0; i < chart->copy_count; i++)
        free(chart->copies[i]);
    free(chart->copies);
    free(chart->series);
    free(chart);
}

/* Lasts until the next is added. */
static ChartSeries *add_series(Chart *chart, SeriesKind kind, Pen pen) {
    pen.name = keep(chart, duplicate_text(pen.name));
    pen.label = keep(chart, duplicate_text(pen.label));
    APPEND(chart->series, chart->count, (ChartSeries){.kind = kind, .pen = pen});
    return &chart->series[chart->count - 1];
}

static void add_point(ChartSeries *series, double x, double y, double low, double high) {
    APPEND(series->points, series->count, (ChartPoint){.x = x, .y = y, .low = low, .high = high});
}

static ChartSeries *add_pairs(Chart *chart, SeriesKind kind, Pen pen, const double *x,
                              const double *y, int count) {
    ChartSeries *series = add_series(chart, kind, pen);
    for (int i = 0; i < count; i++)
        add_point(series, x[i], y[i], NAN, NAN);
    return series;
}

void chart_line(Chart *chart, Pen pen, const double *x, const double *y, int count) {
    add_pairs(chart, SERIES_LINE, pen, x, y, count);
}

void chart_segment(Chart *chart, Pen pen, double x0, double y0, double x1, double y1) {
    chart_line(chart, pen, (double[]){x0, x1}, (double[]){y0, y1}, 2);
}

void chart_steps(Chart *chart, Pen pen, const double *x, const double *y, int count) {
    add_pairs(chart, SERIES_STEPS, pen, x, y, count);
}

void chart_band(Chart *chart, Pen pen, const double *x, const double *low, const double *high,
                int count) {
    pen.wash = pen.wash ?: WASH_MEDIUM;
    ChartSeries *series = add_series(chart, SERIES_BAND, pen);
    for (int i = 0; i < count; i++)
        add_point(series, x[i], NAN, low[i], high[i]);
}

void chart_area(Chart *chart, Pen pen, const double *x, const double *y, int count) {
    pen.wash = pen.wash ?: axis_has_cells(&chart->x) ? WASH_DEEP : WASH_PALE;
    add_pairs(chart, SERIES_AREA, pen, x, y, count);
}

void chart_marginal(Chart *chart, Pen pen, const double *x, const double *y, int count) {
    pen.wash = pen.wash ?: WASH_DEEP;
    add_pairs(chart, SERIES_AREA, pen, x, y, count)->height = MARGINAL_HEIGHT;
}

void chart_density(Chart *chart, Pen pen, const Density *density) {
    pen.wash = pen.wash ?: WASH_DEEP;
    ChartSeries *series = add_series(chart, SERIES_DENSITY, pen);
    series->green = (Density){.low = density->low, .high = density->high, .share = density->share};
    for (int i = 0; i < density->count; i++)
        add_point(series, NAN, density->mass[i], density->borders[i], density->borders[i + 1]);
}

static bool same_text(const char *a, const char *b) {
    return a && b ? !strcmp(a, b) : a == b;
}

/* A chart of many curves has a series or two for each, so only the latest are searched. */
static ChartSeries *series_with(Chart *chart, SeriesKind kind, Pen pen) {
    enum { SEARCHED = 16 };
    for (int i = chart->count - 1; i >= max_int(chart->count - SEARCHED, 0); i--) {
        const Pen *other = &chart->series[i].pen;
        if (chart->series[i].kind == kind && other->ink == pen.ink && other->marker == pen.marker &&
            other->strong == pen.strong && other->wash == pen.wash &&
            other->measured == pen.measured && same_text(other->name, pen.name) && !other->label &&
            !pen.label)
            return &chart->series[i];
    }
    return add_series(chart, kind, pen);
}

void chart_span(Chart *chart, Pen pen, double y, double from, double to) {
    add_point(series_with(chart, SERIES_SPANS, pen), NAN, y, fmin(from, to), fmax(from, to));
}

void chart_map(Chart *chart, const Heatmap *map) {
    Heatmap copy = *map;
    copy.scale = keep_axis(chart, map->scale);
    copy.values =
        keep(chart, duplicate(map->values, (size_t)map->rows * map->columns, sizeof(double)));
    add_series(chart, SERIES_MAP, PEN(.name = map->scale.name))->map = copy;
}

void chart_point(Chart *chart, Pen pen, double x, double y, int trial) {
    if (!isfinite(x) || !isfinite(y))
        return;
    ChartSeries *series = series_with(chart, SERIES_POINTS, pen);
    add_point(series, x, y, NAN, NAN);
    series->points[series->count - 1].trial = trial;
}

void chart_text(Chart *chart, Pen pen, double x, double y) {
    pen.marker = ' ';
    chart_point(chart, pen, x, y, 0);
}

void chart_rule(Chart *chart, Pen pen, Along along, double value) {
    if (isfinite(value))
        add_point(add_series(chart, SERIES_RULE, pen), along == ALONG_X ? value : NAN,
                  along == ALONG_Y ? value : NAN, NAN, NAN);
}

void chart_specification(Chart *chart, const Outcome *outcome, Along along) {
    Pen target = {.name = "target", .ink = INK_GOAL};
    *(along == ALONG_X ? &chart->bounds_x : &chart->bounds_y) =
        (Axis){.low = outcome->low, .high = outcome->high};
    chart_rule(chart, PEN(.name = "lower bound", .ink = INK_BAD), along, outcome->low);
    chart_rule(chart, PEN(.name = "upper bound", .ink = INK_BAD), along, outcome->high);
    if (outcome->goal == GOAL_TARGET)
        chart_rule(chart, target, along, outcome->target);
    if (outcome->goal == GOAL_TARGET && outcome->has_range)
        chart_rule(chart, target, along, outcome->target_end);
}

void chart_cursor(Chart *chart, double x, double y) {
    if (isfinite(x))
        add_point(add_series(chart, SERIES_CURSOR, PEN(.name = "cursor", .ink = INK_DIM)), x, y,
                  NAN, NAN);
}

static void widen(Axis *axis, const Axis *other) {
    axis->low = fmin(axis->low, other->low);
    axis->high = fmax(axis->high, other->high);
    axis->log &= other->log;
}

void charts_share_y(Chart *const *charts, int count) {
    for (int i = 0; i < count * count; i++)
        widen(&charts[i / count]->y, &charts[i % count]->y);
}

const Heatmap *chart_heatmap(const Chart *chart) {
    for (int i = 0; i < chart->count; i++)
        if (chart->series[i].kind == SERIES_MAP)
            return &chart->series[i].map;
    return NULL;
}

void charts_share_colours(Chart *const *charts, int count) {
    for (int i = 0; i < count * count; i++) {
        Heatmap *map = (Heatmap *)chart_heatmap(charts[i / count]);
        const Heatmap *other = chart_heatmap(charts[i % count]);
        if (map && other) {
            widen(&map->scale, &other->scale);
            map->skew = fmin(map->skew, other->skew);
        }
    }
}

/* A log axis has no place for 0, which lies off its low end. */
static double share_on(const Axis *axis, double value) {
    return axis->log && value <= 0 ? -INFINITY : axis_share(axis, value);
}

static bool is_within(double share) {
    return share > -1e-9 && share < 1 + 1e-9;
}

bool chart_place(const Chart *chart, const Pen *pen, ChartPoint point, Placed *placed) {
    double across = share_on(&chart->x, point.x), up = share_on(&chart->y, point.y);
    if (isnan(across) || isnan(up))
        return false;
    *placed = (Placed){.across = clamp(across, 0, 1),
                       .up = clamp(up, 0, 1),
                       .marker = pen->marker,
                       .ink = pen->ink};
    if (pen->measured && (point.x < chart->bounds_x.low || point.x > chart->bounds_x.high ||
                          point.y < chart->bounds_y.low || point.y > chart->bounds_y.high)) {
        placed->ink = INK_BAD;
        placed->marker = pen->marker ? L'⊘' : 0;
    }
    if (!is_within(up))
        placed->marker = up > 1 ? L'△' : L'▽';
    else if (!is_within(across))
        placed->marker = across > 1 ? L'▷' : L'◁';
    return pen->marker != ' ' || placed->marker == ' ';
}

double chart_height(const Chart *chart, const ChartSeries *series, int index) {
    double y = series->points[index].y;
    return !isfinite(y) ? NAN : series->height > 0 ? y * series->height : share_on(&chart->y, y);
}

static double mass_between(const ChartSeries *series, double from, double to) {
    double total = 0;
    for (int i = 0; i < series->count && from < to; i++) {
        ChartPoint bar = series->points[i];
        if (bar.low >= from && bar.low < to && bar.high <= to) /* Also a bar of no width. */
            total += bar.y;
        else if (bar.high > from && bar.low < to)
            total += bar.y * (fmin(to, bar.high) - fmax(from, bar.low)) / (bar.high - bar.low);
    }
    return total;
}

void chart_columns(const Chart *chart, const ChartSeries *series, int count, double *heights,
                   double *greens) {
    const Density *green = &series->green;
    bool tails = green->share > 0;
    double tallest = 0;
    for (int i = 0; i < count; i++) {
        double from = i || !tails ? axis_value(&chart->x, (double)i / count) : -INFINITY;
        double to = i + 1 < count || !tails ? axis_value(&chart->x, (i + 1.0) / count) : INFINITY;
        heights[i] = mass_between(series, from, to);
        greens[i] =
            green->share * mass_between(series, fmax(from, green->low), fmin(to, green->high));
        tallest = fmax(tallest, heights[i]);
    }
    for (int i = 0; i < count && tallest > 0; i++) {
        heights[i] /= tallest;
        greens[i] /= tallest;
    }
}

bool chart_clip(double from[2], double to[2]) {
    double first = 0, last = 1, change[2];
    for (int i = 0; i < 2; i++) {
        change[i] = to[i] - from[i];
        if (!isfinite(change[i]) || (change[i] == 0 && !is_within(from[i])))
            return false;
        if (change[i] != 0) {
            double enter = -from[i] / change[i], leave = (1 - from[i]) / change[i];
            first = fmax(first, fmin(enter, leave));
            last = fmin(last, fmax(enter, leave));
        }
    }
    for (int i = 0; i < 2; i++) {
        to[i] = from[i] + last * change[i];
        from[i] += first * change[i];
    }
    return first <= last;
}
