/* SVG, in plain shapes and attributes that slide and drawing programs read too: no script, style
 * sheet or bitmap. Lengths are in pixels. The caller checks the stream for errors. */
#pragma once

#include "ui/present/colour.h"

#include <stdio.h>

/* What the pictures of one web page share. Their colours are its style sheet's, so that they follow
 * the reader's theme. */
typedef struct {
    bool inks[INK_COUNT]; /* those that have been used */
    /* NULL, or what to add to the tip of a trial's point. The caller frees that. */
    char *(*describe)(const void *context, int trial);
    const void *context;
} SvgPage;

typedef struct {
    FILE *out;
    Theme theme;
    SvgPage *page; /* NULL for a file */
} Svg;

/* An ink as the value of `fill` or `stroke`. */
typedef struct {
    char text[16];
} SvgPaint;

SvgPaint svg_paint(const Svg *svg, Ink ink);
/* The declarations, for a style sheet, that give a page's inks their colours in one theme. */
void svg_palette(FILE *out, const SvgPage *page, Theme theme);

typedef struct {
    double x, y, width, height;
} SvgBox;

enum { SVG_FONT_SIZE = 13, SVG_LETTER = 7 /* a letter's usual width */ };

/* A whole file, or an element of a web page. `title` is for those who cannot see the picture. */
void svg_begin(const Svg *svg, double width, double height, const char *title);
void svg_end(const Svg *svg);

/* Text that can never be markup, in XML or HTML. */
void markup_text(FILE *out, const char *text);

/* `attributes` are the project's own text, such as "text-anchor='end'". */
void svg_rect(const Svg *svg, SvgBox box, Ink fill, const char *attributes);
void svg_line(const Svg *svg, double x0, double y0, double x1, double y1, Ink ink,
              const char *attributes);
/* `y` is the middle of the line. Beyond `room` pixels it ends in …, and the whole is its tip. */
void svg_text(const Svg *svg, double x, double y, double room, Ink ink, const char *attributes,
              const char *text);
/* The tip of a point of that series and trial, either of which may be absent. The caller frees it.
 * NULL if there is none. */
char *svg_point_tip(const Svg *svg, const char *series, int trial);
/* The shape that a marker such as L'●' stands for, ringed in `halo`. `tip` may be NULL. */
void svg_marker(const Svg *svg, double x, double y, uint32_t marker, Ink ink, Ink halo,
                const char *tip);
