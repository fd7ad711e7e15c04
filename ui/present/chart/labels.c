#include "ui/present/chart/labels.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/printable.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* False if the series has no label, or no point in sight. */
static bool label_place(const Chart *chart, const ChartSeries *series, Placed *placed) {
    for (int i = series->count - 1; series->pen.label && i >= 0; i--) {
        ChartPoint point = series->points[i];
        if (series->kind == SERIES_POINTS)
            return chart_place(chart, &series->pen, point, placed);
        if (series->kind == SERIES_SPANS)
            point.x = point.high;
        if (series->kind == SERIES_RULE && isnan(point.x))
            point.x = chart->x.high;
        else if (series->kind == SERIES_RULE)
            point.y = chart->y.high;
        if (chart_place(chart, &PEN(0), point, placed) && !placed->marker)
            return true;
    }
    return false;
}

int chart_label_margin(const Chart *chart) {
    int margin = 0;
    for (const ChartSeries *series = chart->series; series < chart->series + chart->count; series++)
        if (series->kind != SERIES_RULE && series->kind != SERIES_POINTS &&
            label_place(chart, series, &(Placed){0}))
            margin = max_int(margin, text_width(series->pen.label) + 1);
    return margin;
}

/* Two corners share the width. A part's amount goes whole, as half a number would be false. */
static double corner_width(const char *label, LabelRoom room) {
    double width = text_width(label) * room.letter, most = floor(room.width / 2) - room.letter;
    const char *gap = strrchr(label, ' ');
    return fmin(most, width > most && gap ? width - text_width(gap + 1) * room.letter : width);
}

/* A text that stands alone keeps its place. In a table's cell, it is left out unless it fits. */
static bool place_text(const Chart *chart, const Pen *pen, Placed placed, LabelRoom room,
                       ChartLabel *label) {
    double width = text_width(pen->label) * room.letter, most = room.width + room.margin;
    if (axis_has_cells(&chart->x) && !pen->flush)
        most = room.width / (chart->x.high - chart->x.low);
    if (chart_is_ternary(chart))
        width = corner_width(pen->label, room);
    double x = placed.across * room.width - (pen->flush         ? 0
                                             : pen->flush_right ? width
                                                                : width / 2),
           y = (1 - placed.up) * room.height - room.line / 2;
    *label = (ChartLabel){.pen = pen,
                          .x = fmax(fmin(x, room.width + room.margin - width), 0),
                          .y = fmax(fmin(y, room.height - room.line), 0),
                          .width = width};
    if (room.in_cells) {
        label->x = floor(label->x + 0.5);
        label->y = floor(label->y + 0.5 + 1e-9);
    }
    return width <= most || !axis_has_cells(&chart->x);
}

/* To the right of its place; or, with no room there, above it and to the left. */
static ChartLabel wanted_label(const Pen *pen, Placed placed, LabelRoom room) {
    double x = placed.across * room.width, y = (1 - placed.up) * room.height - room.line / 2;
    if (room.in_cells) {
        x = fmin(floor(x), room.width - 1) + 1;
        y = floor(y + 0.5);
    }
    ChartLabel label = {
        .pen = pen, .x = x + room.letter, .y = y, .width = text_width(pen->label) * room.letter};
    if (label.x + label.width > room.width + room.margin) {
        label.x = fmax(x - room.in_cells - room.letter - label.width, 0);
        label.y -= room.line;
    }
    label.y = fmax(fmin(label.y, room.height - room.line), 0);
    return label;
}

static bool share_columns(const ChartLabel *a, const ChartLabel *b) {
    return a->x <= b->x + b->width && b->x <= a->x + a->width;
}

ChartLabel *chart_labels(const Chart *chart, LabelRoom room, int *count) {
    ChartLabel *wanted = allocate(chart->count, sizeof *wanted);
    double *heights = allocate(chart->count, sizeof *heights);
    int *order = allocate(chart->count, sizeof *order), found = 0;
    for (int i = chart->count - 1; i >= 0; i--) {
        Placed placed;
        if (chart->series[i].pen.marker != ' ' && label_place(chart, &chart->series[i], &placed)) {
            heights[found] = placed.up;
            wanted[found++] = wanted_label(&chart->series[i].pen, placed, room);
        }
    }
    order_descending(heights, found, order);
    /* Down from the top, and then back up from the bottom edge. */
    for (int i = 0; i < found; i++)
        for (int k = 0; k < i; k++)
            if (share_columns(&wanted[order[i]], &wanted[order[k]]))
                wanted[order[i]].y = fmax(wanted[order[i]].y, wanted[order[k]].y + room.line);
    ChartLabel *labels = allocate(chart->count, sizeof *labels);
    *count = 0;
    for (int i = found - 1; i >= 0; i--) {
        ChartLabel label = wanted[order[i]];
        label.y = fmin(label.y, room.height - room.line);
        for (int k = 0; k < *count; k++)
            if (share_columns(&label, &labels[k]))
                label.y = fmin(label.y, labels[k].y - room.line);
        if (label.y > -1e-6)
            labels[(*count)++] = label;
    }
    for (const ChartSeries *text = chart->series; text < chart->series + chart->count; text++) {
        Placed placed;
        *count += text->pen.marker == ' ' && label_place(chart, text, &placed) &&
                  place_text(chart, &text->pen, placed, room, &labels[*count]);
    }
    free(order);
    free(heights);
    free(wanted);
    return labels;
}
