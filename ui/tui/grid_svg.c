#include "ui/tui/grid_svg.h"

#include "models/support/memory.h"
#include "ui/present/chart/svg_chart.h"
#include "ui/tui/widgets/plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

enum { CELL_WIDTH = 8, CELL_HEIGHT = 19, MARGIN = 8, HEADING_HEIGHT = 40, TITLE_MIDDLE = 6 };

static SvgBox box_of(Rect rect) {
    return (SvgBox){.x = rect.x * CELL_WIDTH,
                    .y = rect.y * CELL_HEIGHT,
                    .width = rect.width * CELL_WIDTH,
                    .height = rect.height * CELL_HEIGHT};
}

static bool is_border(uint32_t code) {
    return code == L'─' || code == L'│' || (code >= L'╭' && code <= L'╰');
}

static bool is_bar(uint32_t code) {
    return code == L'─' || code == L'━' || code == L'■';
}

/* Keys and scroll bars are of no use on paper, and borders are drawn apart. */
static bool is_left_out(const Grid *grid, int x, int y) {
    uint32_t code = grid->cells[y * grid->width + x].codes[0];
    const PanelRecord *panel = grid_panel_at(grid, x, y);
    Rect rect = panel ? panel->rect : (Rect){0};
    bool on_border = panel && (x == rect.x || y == rect.y || x == rect.x + rect.width - 1 ||
                               y == rect.y + rect.height - 1);
    return grid_hotspot(grid, x, y) || code == L'┃' || (on_border && is_border(code));
}

/* Where a run of one style ends. Words that are one space apart stay together. */
static int run_end(const Grid *grid, int first, int y) {
    const Cell *row = &grid->cells[y * grid->width];
    int end = first + 1;
    for (int x = end; x < grid->width && x <= end + 1 && !is_left_out(grid, x, y); x++) {
        bool bar = is_bar(row[first].codes[0]);
        if (row[x].codes[0] == ' ' && !bar)
            continue;
        if (row[x].style.ink != row[first].style.ink ||
            row[x].style.flags != row[first].style.flags ||
            (bar ? row[x].codes[0] != row[first].codes[0] : is_bar(row[x].codes[0])))
            break;
        end = x + 1;
    }
    return end;
}

static void put_run(const Svg *svg, const Cell *cells, Rect rect, const PanelRecord *panel) {
    SvgBox box = box_of(rect);
    double middle = box.y + box.height / 2;
    if (is_bar(cells->codes[0])) {
        box.height = cells->codes[0] == L'─' ? 1.5 : cells->codes[0] == L'━' ? 4 : 8;
        box.y = middle - box.height / 2;
        svg_rect(svg, box, cells->style.ink, "rx='1'");
        return;
    }
    char *text = allocate((size_t)rect.width * CELL_CODES * 4 + 1, 1), *end = text;
    for (int x = 0; x < rect.width; x++)
        for (int k = 0; k < CELL_CODES && cells[x].codes[k]; k++)
            end += u8_uctomb((uint8_t *)end, cells[x].codes[k], 4);
    Phrase look = phrase_of("%s", cells->style.flags & BOLD ? "font-weight='bold'" : "");
    bool on_border =
        panel && (rect.y == panel->rect.y || rect.y == panel->rect.y + panel->rect.height - 1);
    if (on_border && rect.x + rect.width + 2 >= panel->rect.x + panel->rect.width) {
        phrase_add(&look, " text-anchor='end'");
        box.x += box.width + 6;
    }
    /* A view lays its text out in columns, so that needs a fixed-width face. */
    if (!on_border)
        phrase_add(&look, " font-family='DejaVu Sans Mono,Menlo,Consolas,monospace'");
    svg_text(svg, box.x, on_border ? box.y + TITLE_MIDDLE : middle, INFINITY, cells->style.ink,
             look.text, text);
    free(text);
}

static void put_cells(const Grid *grid, const Svg *svg) {
    for (int y = 0; y < grid->height; y++)
        for (int x = 0, end; x < grid->width; x = end) {
            const Cell *cell = &grid->cells[y * grid->width + x];
            end = x + 1;
            if (cell->codes[0] == ' ' || is_left_out(grid, x, y))
                continue;
            end = run_end(grid, x, y);
            put_run(svg, cell, (Rect){.x = x, .y = y, .width = end - x, .height = 1},
                    grid_panel_at(grid, x, y));
        }
}

/* A rule under each title, and no box: the axes already frame a chart. */
static void put_panel(const Svg *svg, const PanelRecord *panel) {
    SvgBox box = box_of(panel->rect);
    double y = box.y + CELL_HEIGHT - 2;
    svg_line(svg, box.x + 10, y, box.x + box.width - 10, y, panel->lit ?: INK_BORDER,
             panel->lit ? "stroke-width='1.6'" : "stroke-width='.8'");
    svg_text(svg, box.x + 10, box.y + TITLE_MIDDLE, box.width - 20, panel->ink,
             "font-weight='bold' font-size='14'", panel->title.text);
}

void grid_write_svg(const Grid *grid, const Svg *svg, const char *title, const char *facts) {
    double width = grid->width * CELL_WIDTH, top = MARGIN + (facts ? HEADING_HEIGHT : 0);
    svg_begin(svg, width + 2 * MARGIN, grid->height * CELL_HEIGHT + top + MARGIN, title);
    if (facts) {
        svg_text(svg, MARGIN + 10, MARGIN + 14, width / 3, INK_STRONG,
                 "font-weight='bold' font-size='18'", title);
        svg_text(svg, MARGIN + width - 10, MARGIN + 14, width / 2, INK_DIM, "text-anchor='end'",
                 facts);
    }
    fprintf(svg->out, "<g transform='translate(%d %.0f)'>\n", MARGIN, top);
    for (int i = 0; i < grid->panel_count; i++)
        put_panel(svg, &grid->panels[i]);
    for (const PlotRecord *plot = grid->plots; plot < grid->plots + grid->plot_count; plot++) {
        SvgBox box = box_of(plot->whole);
        box.y += 4;
        svg_chart(svg, plot->chart, box,
                  (plot->labels & LABEL_X ? 0 : SVG_BARE_X) |
                      (plot->labels & LABEL_ALIGNED ? SVG_ALIGNED : 0) |
                      (grid->plot_count == 1 ? SVG_LEGEND : 0));
    }
    put_cells(grid, svg);
    fputs("</g>\n", svg->out);
    svg_end(svg);
}
