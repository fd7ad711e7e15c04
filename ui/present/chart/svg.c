#include "ui/present/chart/svg.h"

#include "models/support/memory.h"
#include "ui/present/printable.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

void markup_text(FILE *out, const char *text) {
    for (Character next; *text; text += next.length) {
        next = character_at(text);
        bool xml_has_it = next.code != 0xfffe && next.code != 0xffff;
        if (strchr("<>&\"'", *text))
            fprintf(out, "&#%d;", *text);
        else if ((next.safe && xml_has_it) || *text == '\n' || *text == '\t')
            fwrite(text, 1, next.length, out);
        else
            fputs("\ufffd", out);
    }
}

static void put_tip(FILE *out, const char *tip) {
    if (!tip)
        return;
    fputs("<title>", out);
    markup_text(out, tip);
    fputs("</title>", out);
}

char *svg_point_tip(const Svg *svg, const char *series, int trial) {
    if (!trial)
        return duplicate_text(series);
    const SvgPage *page = svg->page;
    char *more = page && page->describe ? page->describe(page->context, trial) : NULL;
    char *tip = format_text("%s%strial %d%s%s", series ?: "", series ? ": " : "", trial,
                            more ? "\n" : "", more ?: "");
    free(more);
    return tip;
}

SvgPaint svg_paint(const Svg *svg, Ink ink) {
    SvgPaint paint;
    if (svg->page && ink_colour(THEME_DARK, ink) != ink_colour(THEME_LIGHT, ink)) {
        svg->page->inks[ink] = true;
        snprintf(paint.text, sizeof paint.text, "var(--i%d)", ink);
    } else {
        snprintf(paint.text, sizeof paint.text, "#%06x", ink_colour(svg->theme, ink));
    }
    return paint;
}

void svg_palette(FILE *out, const SvgPage *page, Theme theme) {
    for (int ink = 0; ink < INK_COUNT; ink++)
        if (page->inks[ink])
            fprintf(out, "--i%d:#%06x;", ink, ink_colour(theme, ink));
}

void svg_begin(const Svg *svg, double width, double height, const char *title) {
    fprintf(svg->out,
            "<svg %swidth='%.0f' height='%.0f' "
            "viewBox='0 0 %.0f %.0f' role='img' font-size='%d' "
            "font-family='Helvetica Neue,Helvetica,Arial,Liberation Sans,sans-serif' "
            "stroke-linejoin='round' stroke-linecap='round'>",
            svg->page ? "" : "xmlns='http://www.w3.org/2000/svg' ", width, height, width, height,
            SVG_FONT_SIZE);
    put_tip(svg->out, title);
    fputc('\n', svg->out);
    svg_rect(svg, (SvgBox){.width = width, .height = height}, INK_PAPER, "");
}

void svg_end(const Svg *svg) {
    fputs("</svg>\n", svg->out);
}

void svg_rect(const Svg *svg, SvgBox box, Ink fill, const char *attributes) {
    fprintf(svg->out, "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s' %s/>\n", box.x,
            box.y, box.width, box.height, svg_paint(svg, fill).text, attributes);
}

void svg_line(const Svg *svg, double x0, double y0, double x1, double y1, Ink ink,
              const char *attributes) {
    fprintf(svg->out, "<path d='M%.1f %.1fL%.1f %.1f' stroke='%s' %s/>\n", x0, y0, x1, y1,
            svg_paint(svg, ink).text, attributes);
}

void svg_text(const Svg *svg, double x, double y, double room, Ink ink, const char *attributes,
              const char *text) {
    bool cut = text_width(text) * SVG_LETTER > room;
    const char *end = cut ? text : strchr(text, 0);
    for (int width = 0, used = 2; *end && (used += width) * SVG_LETTER <= room;)
        end += text_decode(end, &(uint32_t){0}, &width);
    char *shown = format_text("%.*s%s", (int)(end - text), text, cut ? "…" : "");
    fprintf(svg->out, "<text x='%.1f' y='%.1f' fill='%s' %s>", x, y + 0.35 * SVG_FONT_SIZE,
            svg_paint(svg, ink).text, attributes);
    put_tip(svg->out, cut ? text : NULL);
    markup_text(svg->out, shown);
    fputs("</text>\n", svg->out);
    free(shown);
}

#define DISC(radius, diameter)                                                           \
    "m-" #radius " 0a" #radius " " #radius " 0 1 0 " #diameter " 0a" #radius " " #radius \
    " 0 1 0-" #diameter " 0z"

/* Paths from the marker's centre. Of each pair of markers, the second is drawn in outline. */
static const struct {
    wchar_t solid, outlined;
    const char *path;
} SHAPES[] = {
    {L'·', 0, DISC(1.8, 3.6)},
    {L'•', 0, DISC(3, 6)},
    {L'●', L'○', DISC(4.2, 8.4)},
    {0, L'⊘', DISC(4.2, 8.4) "m1.2 3l6-6"},
    {L'◆', L'◇', "m0-7l7 7-7 7-7-7z"},
    {L'■', L'□', "m-4-4h8v8h-8z"},
    {L'★', L'☆', "m0-9l2.4 5.8 6.2.4-4.8 4 1.5 6.1-5.3-3.3-5.3 3.3 1.5-6.1-4.8-4 6.2-.4z"},
    {L'▲', L'△', "m0-5l5 9h-10z"},
    {L'▼', L'▽', "m0 5l5-9h-10z"},
    {L'▶', L'▷', "m5 0l-9 5v-10z"},
    {L'◀', L'◁', "m-5 0l9 5v-10z"},
    {0, L'×', "m-4-4l8 8m0-8l-8 8"},
    {0, L'+', "m-5 0h10m-5-5v10"},
    {0, L'╱', "m-3 0l6-8"},
};

void svg_marker(const Svg *svg, double x, double y, uint32_t marker, Ink ink, Ink halo,
                const char *tip) {
    FILE *out = svg->out;
    SvgPaint colour = svg_paint(svg, ink), ring = svg_paint(svg, halo);
    wchar_t wanted = marker ? (wchar_t)marker : L'·';
    int shape = 0;
    while (shape < COUNT_OF(SHAPES) && SHAPES[shape].solid != wanted &&
           SHAPES[shape].outlined != wanted)
        shape++;
    if (shape == COUNT_OF(SHAPES)) {
        fprintf(out, "<text x='%.1f' y='%.1f' fill='%s' text-anchor='middle'>&#%u;</text>\n", x,
                y + 0.35 * SVG_FONT_SIZE, colour.text, marker);
        return;
    }
    fprintf(out, "<path d='M%.1f %.1f%s' ", x, y, SHAPES[shape].path);
    if (SHAPES[shape].outlined == wanted)
        fprintf(out, "fill='%s' fill-opacity='.5' stroke='%s' stroke-width='1.6'>", ring.text,
                colour.text);
    else if (wanted == L'·')
        fprintf(out, "fill='%s' fill-opacity='.8' stroke='%s' stroke-width='.5'>", colour.text,
                ring.text);
    else
        fprintf(out, "fill='%s' stroke='%s' stroke-width='.9'>", colour.text, ring.text);
    put_tip(out, tip);
    fputs("</path>\n", out);
}
