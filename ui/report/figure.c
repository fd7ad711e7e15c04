#include "ui/report/figure.h"

#include "models/support/stats.h"
#include "ui/present/printable.h"
#include "ui/report/html.h"

#include <math.h>
#include <string.h>

enum { TOP = 10, RIGHT = 16, BOTTOM = 42, LETTER = 7, BAR_PITCH = 24 };

static double unit_of(const Axis *axis, double value) {
    double unit = axis_share(axis, value);
    return isnan(unit) ? 0 : clamp(unit, 0, 1);
}

static double x_of(const Figure *figure, double x) {
    return figure->left + unit_of(&figure->x, x) * (figure->width - figure->left - RIGHT);
}

static double y_of(const Figure *figure, double y) {
    return figure->height - BOTTOM - unit_of(&figure->y, y) * (figure->height - BOTTOM - TOP);
}

/* Cuts a text to `room` columns, and keeps the whole as a tip. */
static void put_label(FILE *out, const char *place, const char *text, int room) {
    const char *end = text;
    uint32_t code;
    for (int width = 0; *end && (room -= width) > 0;)
        end += text_decode(end, &code, &width);
    fprintf(out, "<text class='name' %s>", place);
    if (*end)
        html_element(out, "title", "%s", text);
    html_element(out, "tspan", "%.*s%s", (int)(end - text), text, *end ? "\u2026" : "");
    fputs("</text>", out);
}

static void open_svg(FILE *out, int width, int height, const char *title) {
    fprintf(out, "<svg viewBox='0 0 %d %d' role='img' aria-label='", width, height);
    markup_text(out, title);
    fputs("'>", out);
}

void figure_begin(Figure *figure, const char *title) {
    FILE *out = figure->out;
    Ticks across, up;
    axis_ticks(&figure->x, clamp_int(figure->width / 70, 5, 12), &across);
    axis_ticks(&figure->y, 7, &up);
    int longest = 0;
    for (int i = 0; i < up.count; i++)
        longest = max_int(longest, (int)strlen(up.labels[i]));
    figure->left = LETTER * longest + (figure->y.name ? 32 : 10);
    int floor_at = figure->height - BOTTOM;
    open_svg(out, figure->width, figure->height, title);
    for (int i = 0; i < up.count; i++) {
        double y = y_of(figure, up.values[i]);
        fprintf(out,
                "<path class='grid' d='M%.0f %.1fH%d'/>"
                "<text x='%.0f' y='%.1f' text-anchor='end'>%s</text>",
                figure->left, y, figure->width - RIGHT, figure->left - 6, y + 4, up.labels[i]);
    }
    for (int i = 0; i < across.count; i++) {
        double x = x_of(figure, across.values[i]);
        fprintf(out,
                "<path class='grid' d='M%.1f %dV%d'/>"
                "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>",
                x, TOP, floor_at + 4, x, floor_at + 18, across.labels[i]);
    }
    char place[128];
    snprintf(place, sizeof place, "x='%.0f' y='%d' text-anchor='middle'",
             (figure->left + figure->width - RIGHT) / 2, figure->height - 5);
    if (figure->x.name)
        put_label(out, place, figure->x.name, (figure->width - 60) / LETTER);
    snprintf(place, sizeof place, "transform='translate(12 %d) rotate(-90)' text-anchor='middle'",
             (TOP + floor_at) / 2);
    if (figure->y.name)
        put_label(out, place, figure->y.name, floor_at / LETTER);
    fputc('\n', out);
}

void figure_end(const Figure *figure) {
    fputs("</svg>\n", figure->out);
}

void figure_dot(const Figure *figure, double x, double y, const char *style, char *tip) {
    bool beyond =
        x < figure->x.low || x > figure->x.high || y < figure->y.low || y > figure->y.high;
    fprintf(figure->out, "<circle class='dot %s' cx='%.1f' cy='%.1f' r='%s'>",
            beyond ? "beyond" : style, x_of(figure, x), y_of(figure, y),
            strstr(style, "best") ? "4.5" : "3.2");
    if (tip)
        html_take(figure->out, "title", tip);
    fputs("</circle>\n", figure->out);
}

void figure_line(const Figure *figure, const double *x, const double *y, int count,
                 const char *style) {
    if (!count)
        return;
    fprintf(figure->out, "<path class='line %s' d='", style);
    for (int i = 0; i < count; i++)
        fprintf(figure->out, "%c%.1f %.1f", i ? 'L' : 'M', x_of(figure, x[i]), y_of(figure, y[i]));
    fputs(count == 1 ? "h1'/>\n" : "'/>\n", figure->out);
}

void figure_band(const Figure *figure, double x_low, double x_high, double y_low, double y_high) {
    double left = x_of(figure, fmax(x_low, figure->x.low)),
           right = x_of(figure, fmin(x_high, figure->x.high));
    double top = y_of(figure, fmin(y_high, figure->y.high)),
           bottom = y_of(figure, fmax(y_low, figure->y.low));
    if (left < right && top < bottom)
        fprintf(figure->out,
                "<rect class='band' x='%.1f' y='%.1f' width='%.1f' height='%.1f'><title>in "
                "spec</title></rect>\n",
                left, top, right - left, bottom - top);
}

void figure_bars(FILE *out, int width, const Bar *bars, int count, const char *title) {
    int letters = 0, figures = 0;
    for (int i = 0; i < count; i++) {
        letters = max_int(letters, text_width(bars[i].label));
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
