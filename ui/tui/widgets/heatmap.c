#include "ui/tui/widgets/heatmap.h"

#include "models/support/stats.h"

#include <math.h>
#include <wchar.h>

/* The shares of an axis that a cell stands for: its own, or those of all the choices in it. */
typedef struct {
    double first, step;
    int count;
} CellShares;

static CellShares shares_at(const Axis *axis, int samples, int cells, double share) {
    if (!axis_has_cells(axis) || samples <= cells)
        return (CellShares){share, 0, 1};
    int cell = (int)(share * cells);
    int first = (int)ceil((double)cell * samples / cells - 0.5);
    int end = (int)ceil((cell + 1.0) * samples / cells - 0.5);
    return (CellShares){(first + 0.5) / samples, 1.0 / samples, end - first};
}

/* Of choices that share a cell the brightest shows, so that no good one is hidden. */
static double brightest(Canvas area, const Chart *chart, const Heatmap *map, double across,
                        double up) {
    CellShares x = shares_at(&chart->x, map->columns, area.width, across);
    CellShares y = shares_at(&chart->y, map->rows, area.height, up);
    double most = NAN;
    for (int i = 0; i < x.count; i++)
        for (int j = 0; j < y.count; j++)
            most = fmax(most, heatmap_tone_at(map, &chart->x, &chart->y, x.first + i * x.step,
                                              y.first + j * y.step));
    return most;
}

static void draw_pixels(Canvas canvas, int x, int y, const Heatmap *map, double upper,
                        double lower) {
    if (isnan(upper) && isnan(lower)) {
        if (!map->no_hatching)
            draw_glyph(canvas, x, y, L'╱', STYLE(INK_BORDER));
    } else if (theme_has_backgrounds()) {
        const Cell *beneath = canvas_cell(canvas, x, y);
        Ink top = !isnan(upper)               ? ramp_ink(map->ramp, upper)
                  : beneath->codes[0] == L'▀' ? beneath->style.ink
                                              : beneath->style.paper;
        Ink bottom = isnan(lower) ? beneath->style.paper : ramp_ink(map->ramp, lower);
        draw_glyph(canvas, x, y, top == bottom || !theme_unicode() ? ' ' : L'▀',
                   STYLE(top, bottom));
    } else {
        const wchar_t *shades = theme_unicode() ? L" ·░▒▓█" : L" .:-=%#";
        double share = (fmin(upper, lower) + fmax(upper, lower)) / 2;
        int count = (int)wcslen(shades);
        draw_glyph(canvas, x, y, shades[min_int((int)(share * count), count - 1)],
                   STYLE(ramp_ink(map->ramp, share)));
    }
}

void heatmap_draw(Canvas area, const Chart *chart, const Heatmap *map) {
    /* Choices keep to whole cells, in line with their labels and marks. */
    double half = axis_has_cells(&chart->y) ? 0 : 0.25;
    for (int y = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++) {
            double across = (x + 0.5) / area.width;
            draw_pixels(area, x, y, map,
                        brightest(area, chart, map, across, 1 - (y + 0.5 - half) / area.height),
                        brightest(area, chart, map, across, 1 - (y + 0.5 + half) / area.height));
        }
}

/* The columns before any caption, or else all of them, with the caption wiped. */
static int clear_border(Canvas border, int needed) {
    int clear = 0;
    while (clear < border.width && canvas_cell(border, clear, 0)->codes[0] == L'─')
        clear++;
    if (clear >= needed)
        return clear;
    if (border.width > 0)
        draw_fill(border, L'─', (canvas_cell(border, 0, 0) - 1)->style);
    return border.width;
}

void heatmap_legend(Canvas panel, const Heatmap *map) {
    enum { MOST_SWATCHES = 20, LEAST_SWATCHES = 2, ENOUGH_SWATCHES = 5 };
    double detail = (map->scale.high - map->scale.low) / 10;
    Numeral low = number_within(map->scale.low, detail);
    Phrase high = phrase_of("%s", number_within(map->scale.high, detail).text);
    if (axis_scale_name(&map->scale))
        phrase_add(&high, " %s", axis_scale_name(&map->scale));
    int labels = text_width(low.text) + text_width(high.text) + 4;
    Canvas border = canvas_part(panel, 1, panel.height - 1, panel.width - 2, 1);
    int swatches = min_int(clear_border(border, labels + ENOUGH_SWATCHES) - labels,
                           min_int(panel.width / 3, MOST_SWATCHES));
    if (swatches < LEAST_SWATCHES) {
        if (labels - 3 <= border.width)
            draw_format(border, 0, 0, STYLE(INK_DIM), "%s…%s", low.text, high.text);
        return;
    }
    int x = draw_format(border, 0, 0, STYLE(INK_DIM), " %s ", low.text);
    for (int i = 0; i < swatches; i++) {
        double share = heatmap_tone(map, i / (swatches - 1.0));
        if (theme_has_backgrounds())
            draw_glyph(border, x++, 0, L'■', STYLE(ramp_ink(map->ramp, share)));
        else
            draw_pixels(border, x++, 0, map, share, share);
    }
    draw_format(border, x, 0, STYLE(INK_DIM), " %s ", high.text);
}
