#include "ui/present/chart/svg_map.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

enum { CONTOURS = 48, SMOOTH_NODES = 65, HATCH_PITCH = 9 };

/* The tones at the nodes of a lattice. Its outermost nodes repeat their neighbours' places and have
 * no tone, so that every contour closes along the edge of the plot. */
typedef struct {
    int columns, rows;
    double *across, *up; /* see node_place() */
    double *tones;       /* [rows][columns]; NAN for none */
    bool *crossed;       /* [rows][columns]: a contour has passed to the right of this node */
    const Chart *chart;
    const Heatmap *map;
    SvgBox area;
} Lattice;

/* A cell has a node just inside each of its ends, which keeps its edges sharp. */
static double *lattice_places(const Axis *axis, int samples, int *count) {
    bool cells = axis_has_cells(axis);
    int inner = cells ? 2 * samples : SMOOTH_NODES;
    double *places = allocate(inner + 2, sizeof *places);
    for (int i = 0; i < inner; i++) {
        int cell = i / 2;
        places[i + 1] = cells ? (cell + (i % 2 ? 1 - 1e-6 : 1e-6)) / samples : i / (inner - 1.0);
    }
    places[0] = places[1];
    places[inner + 1] = places[inner];
    *count = inner + 2;
    return places;
}

/* As shares of the plot. A ternary plot's lattice is drawn in to the apex, so that its sides are
 * straight. */
static void node_place(const Lattice *lattice, int node, double place[2]) {
    place[0] = lattice->across[node % lattice->columns];
    place[1] = lattice->up[node / lattice->columns];
    if (chart_is_ternary(lattice->chart)) {
        place[0] = 0.5 + (place[0] - 0.5) * (1 - place[1]);
        place[1] = axis_share(&lattice->chart->y, place[1]);
    }
}

static double tone_between(const Lattice *lattice, const double from[2], const double to[2],
                           double t) {
    return heatmap_tone_at(lattice->map, &lattice->chart->x, &lattice->chart->y,
                           from[0] + t * (to[0] - from[0]), from[1] + t * (to[1] - from[1]));
}

/* Where the level is met on the way from a node that reaches it to one that does not. The edge of a
 * gap is found by bisection. */
static void crossing(const Lattice *lattice, int in, int out, double level, double point[2]) {
    double high = lattice->tones[in], low = lattice->tones[out], from[2], to[2];
    double t = isnan(low) ? 0.5 : (high - level) / (high - low);
    node_place(lattice, in, from);
    node_place(lattice, out, to);
    bool apart = hypot(to[0] - from[0], to[1] - from[1]) > 1e-4;
    for (int halvings = 2; isnan(low) && apart && halvings < 6; halvings++)
        t += ldexp(tone_between(lattice, from, to, t) >= level ? 1 : -1, -halvings);
    point[0] = lattice->area.x + (from[0] + t * (to[0] - from[0])) * lattice->area.width;
    point[1] = lattice->area.y + (1 - from[1] - t * (to[1] - from[1])) * lattice->area.height;
}

/* Marching squares: follows one contour round, from the edge between `start` and the node to its
 * right. A point that is all but in line with its neighbours is left out. */
static void trace(FILE *out, Lattice *lattice, int start, double level) {
    const int steps[] = {1, lattice->columns, -1, -lattice->columns};
    double last[2], pending[2], next[2];
    int in = start, side = 0;
    crossing(lattice, in, in + 1, level, last);
    crossing(lattice, in, in + 1, level, pending);
    fprintf(out, "M%.1f %.1f", last[0], last[1]);
    do {
        lattice->crossed[in] |= side == 0;
        int ahead = steps[(side + 1) % 4];
        if (!(lattice->tones[in + ahead] >= level)) {
            side = (side + 1) % 4;
        } else if (!(lattice->tones[in + ahead + steps[side]] >= level)) {
            in += ahead;
        } else {
            in += ahead + steps[side];
            side = (side + 3) % 4;
        }
        crossing(lattice, in, in + steps[side], level, next);
        double dx = next[0] - last[0], dy = next[1] - last[1];
        double px = pending[0] - last[0], py = pending[1] - last[1];
        if (fabs(px * dy - py * dx) > 0.08 * hypot(dx, dy) || hypot(px, py) > hypot(dx, dy)) {
            last[0] = pending[0];
            last[1] = pending[1];
            fprintf(out, " %.1f %.1f", last[0], last[1]);
        }
        pending[0] = next[0];
        pending[1] = next[1];
    } while (in != start || side != 0);
    fputc('z', out);
}

static Ink contour_ink(const Heatmap *map, int contour) {
    return ramp_ink(map->ramp, (contour + 0.5) / CONTOURS);
}

/* All that reaches the level. Higher ones are painted over it, so no seam shows between them. */
static void fill_contour(const Svg *svg, Lattice *lattice, double level, Ink ink) {
    int nodes = lattice->rows * lattice->columns;
    lattice->crossed = allocate(nodes, sizeof *lattice->crossed);
    fprintf(svg->out, "<path fill='%s' d='", svg_paint(svg, ink).text);
    for (int i = 0; i + 1 < nodes; i++)
        if (lattice->tones[i] >= level && !(lattice->tones[i + 1] >= level) && !lattice->crossed[i])
            trace(svg->out, lattice, i, level);
    fputs("'/>\n", svg->out);
    free(lattice->crossed);
}

static void hatch(const Svg *svg, SvgBox area) {
    fprintf(svg->out, "<path stroke='%s' stroke-width='.7' stroke-linecap='butt' d='",
            svg_paint(svg, INK_BORDER).text);
    for (int along = HATCH_PITCH; along < area.width + area.height; along += HATCH_PITCH)
        fprintf(svg->out, "M%.1f %.1fL%.1f %.1f", area.x + fmax(along - area.height, 0),
                area.y + fmin(along, area.height), area.x + fmin(along, area.width),
                area.y + fmax(along - area.width, 0));
    fputs("'/>\n", svg->out);
}

void svg_map(const Svg *svg, const Chart *chart, const Heatmap *map, SvgBox area) {
    Lattice lattice = {.chart = chart, .map = map, .area = area};
    lattice.across = lattice_places(&chart->x, map->columns, &lattice.columns);
    lattice.up = lattice_places(&chart->y, map->rows, &lattice.rows);
    lattice.tones = allocate((size_t)lattice.rows * lattice.columns, sizeof *lattice.tones);
    bool gaps = false, used[CONTOURS] = {0};
    for (int i = 0; i < lattice.rows * lattice.columns; i++) {
        int column = i % lattice.columns, row = i / lattice.columns;
        bool inner = column && row && column + 1 < lattice.columns && row + 1 < lattice.rows;
        double place[2];
        node_place(&lattice, i, place);
        double tone = lattice.tones[i] = inner ? tone_between(&lattice, place, place, 0) : NAN;
        gaps |= inner && isnan(tone);
        if (!isnan(tone))
            used[clamp_int((int)(tone * CONTOURS), 0, CONTOURS - 1)] = true;
    }
    if (gaps && !map->no_hatching)
        hatch(svg, area);
    fputs("<g fill-rule='evenodd'>\n", svg->out);
    for (int i = 0; i < CONTOURS; i++)
        if (used[i])
            fill_contour(svg, &lattice, (double)i / CONTOURS, contour_ink(map, i));
    fputs("</g>\n", svg->out);
    free(lattice.tones);
    free(lattice.across);
    free(lattice.up);
}

void svg_colour_bar(const Svg *svg, const Heatmap *map, SvgBox bar) {
    int steps = (int)fmax(bar.height, 1);
    for (int i = 0, last = -1; i < steps; i++) {
        int contour =
            clamp_int((int)(heatmap_tone(map, (i + 0.5) / steps) * CONTOURS), 0, CONTOURS - 1);
        SvgBox rest = bar;
        rest.height *= 1 - (double)i / steps;
        if (contour != last)
            svg_rect(svg, rest, contour_ink(map, last = contour), "");
    }
    Ticks ticks;
    axis_ticks(&map->scale, (int)(bar.height / 36), &ticks);
    for (int i = 0; i < ticks.count; i++) {
        double x = bar.x + bar.width,
               y = bar.y + (1 - axis_share(&map->scale, ticks.values[i])) * bar.height;
        svg_line(svg, x, y, x + 3, y, INK_FAINT, "");
        svg_text(svg, x + 6, y, INFINITY, INK_DIM, "font-size='12'", ticks.labels[i]);
    }
}
