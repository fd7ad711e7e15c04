#include "ui/tui/widgets/heatmap.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <wchar.h>

double heatmap_sample(const Axis *axis, int index, int count) {
    if (axis->choices)
        return round(axis_value(axis, (index + 0.5) / count));
    return clamp(axis_value(axis, count > 1 ? index / (count - 1.0) : 0.5), axis->low, axis->high);
}

static double sample_index(const Axis *axis, double share, int count) {
    return axis->choices ? min_int((int)(share * count), count - 1) : share * (count - 1);
}

/* From 0 for the darkest to 1, for a share of the way along the scale. */
static double tone(const Heatmap *map, double share) {
    double even = map->reversed ? 1 - share : share;
    double skewed = even / (1 + map->skew * (1 - even));
    if (map->wanted.low >= map->wanted.high)
        return skewed;
    double value = axis_value(&map->scale, share);
    return value >= map->wanted.low && value <= map->wanted.high ? 0.6 + 0.4 * skewed
                                                                 : 0.3 * skewed;
}

void heatmap_balance(Heatmap *map) {
    double *tones = allocate((size_t)map->rows * map->columns, sizeof *tones);
    int count = 0;
    map->skew = 0;
    for (int i = 0; i < map->rows * map->columns; i++)
        if (!isnan(map->values[i]))
            tones[count++] = tone(map, clamp(axis_share(&map->scale, map->values[i]), 0, 1));
    sort_ascending(tones, count);
    /* This moves the median, within limits, into the second quarter of the ramp. */
    double median = count ? clamp(tones[count / 2], 0.16, 0.97) : 0.5,
           wanted = clamp(median, 0.25, 0.5);
    map->skew = (median / wanted - 1) / (1 - median);
    free(tones);
}

/* The tone, or NAN. `across` and `up` are shares of the plot. */
static double brightness(const Plot *plot, const Heatmap *map, double across, double up) {
    double x = sample_index(&plot->x, across, map->columns);
    double y = sample_index(&plot->y, up, map->rows);
    if (isnan(map->values[lround(y) * map->columns + lround(x)]))
        return NAN;
    double total = 0, weights = 0;
    for (int row = (int)y; row <= min_int((int)y + 1, map->rows - 1); row++)
        for (int column = (int)x; column <= min_int((int)x + 1, map->columns - 1); column++) {
            double value = map->values[row * map->columns + column];
            double weight = (1 - fabs(column - x)) * (1 - fabs(row - y));
            if (!isnan(value)) {
                total += weight * value;
                weights += weight;
            }
        }
    return tone(map, clamp(axis_share(&map->scale, total / weights), 0, 1));
}

/* The shares of an axis that a cell stands for: its own, or those of all the choices in it. */
typedef struct {
    double first, step;
    int count;
} CellShares;

static CellShares shares_at(const Axis *axis, int samples, int cells, double share) {
    if (!axis->choices || samples <= cells)
        return (CellShares){share, 0, 1};
    int cell = (int)(share * cells);
    int first = (int)ceil((double)cell * samples / cells - 0.5);
    int end = (int)ceil((cell + 1.0) * samples / cells - 0.5);
    return (CellShares){(first + 0.5) / samples, 1.0 / samples, end - first};
}

/* Of choices that share a cell the brightest shows, so that no good one is hidden. */
static double brightest(const Plot *plot, const Heatmap *map, double across, double up) {
    CellShares x = shares_at(&plot->x, map->columns, plot->area.width, across);
    CellShares y = shares_at(&plot->y, map->rows, plot->area.height, up);
    double most = NAN;
    for (int i = 0; i < x.count; i++)
        for (int j = 0; j < y.count; j++)
            most = fmax(most, brightness(plot, map, x.first + i * x.step, y.first + j * y.step));
    return most;
}

static void draw_pixels(Canvas canvas, int x, int y, Ramp ramp, double upper, double lower) {
    if (isnan(upper) && isnan(lower)) {
        draw_glyph(canvas, x, y, L'╱', STYLE(INK_BORDER));
    } else if (theme_colours() == 256) {
        Ink top = isnan(upper) ? INK_PAPER : ramp_ink(ramp, upper);
        Ink bottom = isnan(lower) ? INK_PAPER : ramp_ink(ramp, lower);
        draw_glyph(canvas, x, y, top == bottom || !theme_unicode() ? ' ' : L'▀',
                   STYLE(top, bottom));
    } else {
        const wchar_t *shades = theme_unicode() ? L" ·░▒▓█" : L" .:-=%#";
        double share = (fmin(upper, lower) + fmax(upper, lower)) / 2;
        int count = (int)wcslen(shades);
        draw_glyph(canvas, x, y, shades[min_int((int)(share * count), count - 1)],
                   STYLE(ramp_ink(ramp, 0.15 + 0.7 * share)));
    }
}

void heatmap_draw(const Plot *plot, const Heatmap *map) {
    Canvas area = plot->area;
    /* Choices keep to whole cells, in line with their labels and marks. */
    double half = plot->y.choices ? 0 : 0.25;
    for (int y = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++) {
            double across = (x + 0.5) / area.width;
            draw_pixels(area, x, y, map->ramp,
                        brightest(plot, map, across, 1 - (y + 0.5 - half) / area.height),
                        brightest(plot, map, across, 1 - (y + 0.5 + half) / area.height));
        }
}

void heatmap_legend(Canvas panel, const Heatmap *map) {
    enum { MOST_SWATCHES = 16, LEAST_SWATCHES = 2 };
    double detail = (map->scale.high - map->scale.low) / 10;
    Numeral low = number_within(map->scale.low, detail),
            high = number_within(map->scale.high, detail);
    int labels = text_width(low.text) + text_width(high.text) + 4;
    int swatches = min_int(panel.width - 2 - labels, min_int(panel.width / 4, MOST_SWATCHES)),
        y = panel.height - 1;
    if (swatches < LEAST_SWATCHES) {
        if (labels - 1 <= panel.width)
            draw_format(panel, 1, y, STYLE(INK_DIM), "%s…%s", low.text, high.text);
        return;
    }
    int x = draw_format(panel, 1, y, STYLE(INK_DIM), " %s ", low.text);
    for (int i = 0; i < swatches; i++) {
        double share = tone(map, i / (swatches - 1.0));
        if (theme_colours() == 256)
            draw_glyph(panel, x++, y, L'■', STYLE(ramp_ink(map->ramp, share)));
        else
            draw_pixels(panel, x++, y, map->ramp, share, share);
    }
    draw_format(panel, x, y, STYLE(INK_DIM), " %s ", high.text);
}
