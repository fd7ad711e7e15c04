#include "sessions/report/plot.h"

#include "core/insight.h"
#include "models/base/memory.h"
#include "models/base/stats.h"
#include "sessions/report/html.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TOP = 10, RIGHT = 16, BOTTOM = 42, LETTER = 7, BAR_PITCH = 24, MAX_TICKS = 16 };
/* Keeps the span of any two values finite. */
static const double LARGEST = 1e300;

Axis axis_spanning(const char *name, const double *values, int count, int clip) {
    double *sorted = allocate(count, sizeof *sorted);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (isfinite(values[i]))
            sorted[kept++] = clamp(values[i], -LARGEST, LARGEST);
    sort_ascending(sorted, kept);
    int first = 0, last = max_int(0, kept - 1);
    double lower = quantile_of(sorted, last + 1, 0.25), upper = quantile_of(sorted, last + 1, 0.75);
    bool by_ratio = sorted[0] > 0 && upper > 100 * sorted[0];
    double reach =
        by_ratio ? 1e4 * upper
                 : 8 * fmax(upper - lower, clip > 0 ? lower - sorted[0] : sorted[last] - upper);
    while (clip > 0 && reach > 0 && sorted[last] > upper + reach)
        last--;
    while (clip < 0 && reach > 0 && sorted[first] < lower - reach)
        first++;
    Axis axis = {name, sorted[first], sorted[last], .log = by_ratio && clip >= 0};
    free(sorted);
    if (axis.log) {
        double margin = exp(0.05 * (log(axis.high) - log(axis.low)));
        return (Axis){name, fmax(axis.low / margin, 1 / LARGEST), fmin(axis.high * margin, LARGEST),
                      true};
    }
    double margin = 0.05 * (axis.high > axis.low ? axis.high - axis.low
                            : axis.low           ? fabs(axis.low)
                                                 : 1);
    return (Axis){name, axis.low - margin, axis.high + margin};
}

static double unit_of(const Axis *axis, double value) {
    double unit = axis->log ? (log(value) - log(axis->low)) / (log(axis->high) - log(axis->low))
                            : (value - axis->low) / (axis->high - axis->low);
    return isnan(unit) ? 0 : clamp(unit, 0, 1);
}

static double x_of(const Plot *plot, double x) {
    return plot->left + unit_of(&plot->x, x) * (plot->width - plot->left - RIGHT);
}

static double y_of(const Plot *plot, double y) {
    return plot->height - BOTTOM - unit_of(&plot->y, y) * (plot->height - BOTTOM - TOP);
}

typedef struct {
    double values[MAX_TICKS];
    Numeral labels[MAX_TICKS];
    int count, longest;
} Ticks;

/* About `wanted` round numbers: powers of ten on a wide logarithmic axis. */
static Ticks ticks_of(const Axis *axis, int wanted) {
    bool decades = axis->log && axis->high >= 100 * axis->low;
    double low = decades ? log10(axis->low) : axis->low,
           high = decades ? log10(axis->high) : axis->high;
    double rough = (high - low) / wanted, step = pow(10, floor(log10(rough)));
    step *= rough > 7 * step ? 10 : rough > 3.2 * step ? 5 : rough > 1.4 * step ? 2 : 1;
    step = decades || axis->whole ? fmax(step, 1) : step;
    Ticks ticks = {0};
    for (; ticks.count < MAX_TICKS; ticks.count++) {
        double at = (ceil(low / step - 1e-9) + ticks.count) * step;
        if (!(at <= high + 1e-9 * step))
            break;
        ticks.values[ticks.count] = decades ? pow(10, at) : at;
        ticks.labels[ticks.count] = insight_number(ticks.values[ticks.count], decades ? 0 : step);
        ticks.longest = max_int(ticks.longest, (int)strlen(ticks.labels[ticks.count].text));
    }
    return ticks;
}

/* Cuts a text to `room` characters, and keeps the whole as a tip. */
static void put_label(FILE *out, const char *place, const char *text, int room) {
    const char *end = text;
    for (int letters = 0; *end && (letters < room || (*end & 0xc0) == 0x80); end++)
        letters += (*end & 0xc0) != 0x80;
    fprintf(out, "<text class='name' %s>", place);
    if (*end)
        html_element(out, "title", "%s", text);
    html_element(out, "tspan", "%.*s%s", (int)(end - text), text, *end ? "\u2026" : "");
    fputs("</text>", out);
}

static void open_svg(FILE *out, int width, int height, const char *title) {
    fprintf(out, "<svg viewBox='0 0 %d %d' role='img' aria-label='", width, height);
    html_text(out, title);
    fputs("'>", out);
}

void plot_begin(Plot *plot, const char *title) {
    FILE *out = plot->out;
    Ticks across = ticks_of(&plot->x, clamp_int(plot->width / 90, 4, 10)),
          up = ticks_of(&plot->y, 5);
    plot->left = LETTER * up.longest + (plot->y.name ? 32 : 10);
    int floor_at = plot->height - BOTTOM;
    open_svg(out, plot->width, plot->height, title);
    for (int i = 0; i < up.count; i++) {
        double y = y_of(plot, up.values[i]);
        fprintf(out,
                "<path class='grid' d='M%.0f %.1fH%d'/>"
                "<text x='%.0f' y='%.1f' text-anchor='end'>%s</text>",
                plot->left, y, plot->width - RIGHT, plot->left - 6, y + 4, up.labels[i].text);
    }
    for (int i = 0; i < across.count; i++) {
        double x = x_of(plot, across.values[i]);
        fprintf(out,
                "<path class='grid' d='M%.1f %dV%d'/>"
                "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>",
                x, TOP, floor_at + 4, x, floor_at + 18, across.labels[i].text);
    }
    char place[128];
    snprintf(place, sizeof place, "x='%.0f' y='%d' text-anchor='middle'",
             (plot->left + plot->width - RIGHT) / 2, plot->height - 5);
    if (plot->x.name)
        put_label(out, place, plot->x.name, (plot->width - 60) / LETTER);
    snprintf(place, sizeof place, "transform='translate(12 %d) rotate(-90)' text-anchor='middle'",
             (TOP + floor_at) / 2);
    if (plot->y.name)
        put_label(out, place, plot->y.name, floor_at / LETTER);
    fputc('\n', out);
}

void plot_end(const Plot *plot) {
    fputs("</svg>\n", plot->out);
}

void plot_dot(const Plot *plot, double x, double y, const char *style, char *tip) {
    bool beyond = x < plot->x.low || x > plot->x.high || y < plot->y.low || y > plot->y.high;
    fprintf(plot->out, "<circle class='dot %s' cx='%.1f' cy='%.1f' r='%s'>",
            beyond ? "beyond" : style, x_of(plot, x), y_of(plot, y),
            strstr(style, "best") ? "4.5" : "3.2");
    if (tip)
        html_take(plot->out, "title", tip);
    fputs("</circle>\n", plot->out);
}

void plot_line(const Plot *plot, const double *x, const double *y, int count, const char *style) {
    if (!count)
        return;
    fprintf(plot->out, "<path class='line %s' d='", style);
    for (int i = 0; i < count; i++)
        fprintf(plot->out, "%c%.1f %.1f", i ? 'L' : 'M', x_of(plot, x[i]), y_of(plot, y[i]));
    fputs(count == 1 ? "h1'/>\n" : "'/>\n", plot->out);
}

void plot_bars(FILE *out, int width, const Bar *bars, int count, const char *title) {
    int letters = 0, figures = 0;
    for (int i = 0; i < count; i++) {
        letters = max_int(letters, (int)strlen(bars[i].label));
        figures = max_int(figures, (int)strlen(bars[i].figure));
    }
    letters = min_int(letters, width * 2 / 5 / LETTER);
    int left = (letters + 3) * LETTER, room = width - left - (figures + 2) * LETTER;
    open_svg(out, width, count * BAR_PITCH + 4, title);
    for (int i = 0; i < count; i++) {
        int top = 4 + i * BAR_PITCH;
        double length = fmax(2, room * bars[i].share);
        char place[64];
        snprintf(place, sizeof place, "x='%d' y='%d' text-anchor='end'", left - 8, top + 12);
        put_label(out, place, bars[i].label, letters);
        fprintf(out,
                "<rect class='bar%s' x='%d' y='%d' width='%.1f' height='16' rx='2'/>"
                "<text x='%.1f' y='%d'>%s</text>\n",
                bars[i].best ? " best" : "", left, top, length, left + length + 6, top + 12,
                bars[i].figure);
    }
    fputs("</svg>\n", out);
}
