/* One chart, as cells, as SVG and as CSV. */
#include "models/support/memory.h"
#include "models/support/random.h"
#include "tests/support/support.h"
#include "ui/present/chart/csv.h"
#include "ui/present/chart/svg_chart.h"
#include "ui/present/chart/svg_map.h"
#include "ui/tui/widgets/plot.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

static Grid grid;
static char *written;
static size_t written_size;

static void begin(void) {
    theme_set(TRUE_COLOURS, true);
}

static void end(void) {
    grid_free(&grid);
}

TestSuite(charts, .init = begin, .fini = end, .timeout = 300);

static const Axis UNIT = {.high = 1};

static Chart *place(int width, int height, Axis x, Axis y, int labels) {
    return plot_axes(grid_reset(&grid, width, height), x, y, labels).chart;
}

static const char *painted(void) {
    plots_paint(&grid);
    return until_end(grid_text(&grid));
}

static const char *finish(FILE *out) {
    fclose(out);
    return until_end(written);
}

static const char *as_svg(const Chart *chart) {
    Svg svg = {.out = open_memstream(&written, &written_size)};
    svg_chart(&svg, chart, (SvgBox){.width = 400, .height = 300}, 0);
    return finish(svg.out);
}

static const char *as_csv(const Chart *chart) {
    FILE *out = open_memstream(&written, &written_size);
    csv_chart(out, "p", chart);
    return finish(out);
}

Test(charts, points_off_the_scale_and_out_of_specification_are_marked) {
    Chart *chart = place(5, 4, UNIT, (Axis){.low = 1, .high = 100, .log = true}, LABEL_X);
    Pen pen = {.marker = L'●', .measured = true};
    chart_specification(chart, &(Outcome){.low = -INFINITY, .high = 3}, ALONG_Y);
    chart_point(chart, pen, 0.1, 2, 0);
    chart_point(chart, pen, 0.3, 10, 0);
    chart_point(chart, pen, 0.5, 0, 0);
    chart_point(chart, pen, 7, 10, 0);
    assert_contains(painted(), " log↑\n ⊘  ▷\n●┈▽┈┈\n");
    cr_expect_eq(grid.cells[6].style.ink, INK_BAD);
}

Test(charts, a_line_stays_whole_over_a_band_whichever_is_stated_first) {
    Chart *chart = place(3, 3, UNIT, UNIT, 0);
    chart_segment(chart, PEN(.ink = INK_GOOD), 0, 0.5, 1, 0.5);
    chart_band(chart, PEN(.ink = INK_MODEL), (double[]){0, 1}, (double[]){0, 0}, (double[]){1, 1},
               2);
    chart_cursor(chart, 0.5, NAN);
    cr_assert_str_eq(painted(), " │ \n⠤⠤⠤\n │ \n");
    for (int i = 0; i < 9; i++)
        cr_expect_eq(grid.cells[i].style.paper, ink_washed(INK_MODEL, WASH_MEDIUM));
}

Test(charts, labels_of_lines_that_end_together_keep_apart) {
    Chart *chart = chart_new(UNIT, UNIT);
    chart_segment(chart, PEN(.label = "one"), 0, 0.5, 1, 0.5);
    chart_segment(chart, PEN(.label = "two"), 0, 0.5, 1, 0.5);
    plot_chart(grid_reset(&grid, 12, 3), chart, 0);
    cr_assert_str_eq(painted(), "            \n⠤⠤⠤⠤⠤⠤⠤⠤ two\n         one\n");
}

Test(charts, labels_keep_the_order_of_their_lines) {
    Chart *chart = chart_new(UNIT, UNIT);
    chart_segment(chart, PEN(.label = "b"), 0, 0.02, 1, 0.02);
    chart_segment(chart, PEN(.label = "c"), 0, 0.01, 1, 0.01);
    chart_segment(chart, PEN(.label = "a"), 0, 0.03, 1, 0.03);
    plot_chart(grid_reset(&grid, 6, 4), chart, 0);
    cr_assert_str_eq(painted(), "      \n     a\n     b\n⣀⣀⣀⣀ c\n");
}

Test(charts, an_axis_that_is_not_linear_says_so) {
    Chart *chart = place(60, 9, (Axis){.low = -1.5, .high = 5, .knee = 0.2, .name = "gain"},
                         (Axis){.low = 1e-3, .high = 1, .log = true, .name = "lr"}, LABEL_BOTH);
    const char *screen = painted(), *svg = as_svg(chart);
    assert_contains(screen, "log↑");
    assert_contains(screen, "asinh→");
    assert_contains(svg, ">lr (log scale)<");
    assert_contains(svg, ">gain (asinh scale)<");
    cr_expect_float_eq(axis_value(&chart->x, axis_share(&chart->x, 0.7)), 0.7, 1e-12);
}

Test(charts, shared_scales_span_every_chart) {
    Chart *charts[2];
    for (int i = 0; i < 2; i++) {
        Axis own = {.low = i, .high = 2 + 3 * i};
        charts[i] = chart_new(UNIT, own);
        chart_map(charts[i],
                  &(Heatmap){.values = (double[]){1}, .columns = 1, .rows = 1, .scale = own});
    }
    charts_share_y(charts, 2);
    charts_share_colours(charts, 2);
    for (int i = 0; i < 2; i++) {
        cr_expect(charts[i]->y.low == 0 && charts[i]->y.high == 5);
        cr_expect(chart_heatmap(charts[i])->scale.low == 0 &&
                  chart_heatmap(charts[i])->scale.high == 5);
        chart_free(charts[i]);
    }
}

Test(charts, the_csv_is_tidy_and_in_the_data_s_units) {
    Axis levels = axis_of_labels((const char *[]){"a,b", "=SUM(1)"}, 2);
    levels.name = "ligand";
    Chart *chart = place(9, 9, (Axis){.low = 1, .high = 100, .log = true, .name = "t"}, levels, 0);
    chart_map(chart, &(Heatmap){.values = (double[]){1, NAN, -3, 4},
                                .columns = 2,
                                .rows = 2,
                                .scale = {.high = 4, .name = "yield"}});
    chart_point(chart, PEN(.name = "result"), 250, 0, 7);
    chart_span(chart, PEN(.name = "range"), 0, 2, 5);
    chart_point(chart, PEN(0), 3, 1, 0);
    cr_assert_str_eq(as_csv(chart), "p,yield,,t,1,ligand,\"a,b\",,,1\n"
                                    "p,yield,,t,1,ligand,'=SUM(1),,,-3\n"
                                    "p,yield,,t,100,ligand,'=SUM(1),,,4\n"
                                    "p,result,7,t,250,ligand,\"a,b\",,,\n"
                                    "p,range,,t,,ligand,\"a,b\",2,5,\n");
}

Test(charts, a_legend_names_only_what_is_drawn) {
    Chart *chart = place(9, 9, UNIT, UNIT, 0);
    chart_segment(chart, PEN(.name = "absent"), 0, NAN, 1, NAN);
    chart_segment(chart, PEN(.name = "a<b"), 0, 0, 1, 1);
    Svg svg = {.out = open_memstream(&written, &written_size)};
    svg_chart(&svg, chart, (SvgBox){.width = 400, .height = 300}, SVG_LEGEND);
    const char *text = finish(svg.out);
    assert_contains(text, ">a&#60;b</text>");
    cr_assert_null(strstr(text, "absent</text>"));
}

/* Of the path that starts at `path`, whose loops may be holes. */
static double area_of(const char *path) {
    double area = 0;
    char *at = strstr(path, "d='") + 3;
    while (*at == 'M') {
        double first_x = strtod(at + 1, &at), first_y = strtod(at, &at), x = first_x, y = first_y;
        for (bool closed = false; !closed;) {
            closed = *at == 'z';
            double next_x = closed ? first_x : strtod(at, &at),
                   next_y = closed ? first_y : strtod(at, &at);
            area += (x * next_y - next_x * y) / 2;
            x = next_x;
            y = next_y;
        }
        at++;
    }
    return fabs(area);
}

Test(charts, a_map_s_contours_enclose_what_reaches_their_level) {
    enum { SIDE = 8, CELL = 50 };
    const char *labels[SIDE] = {"a", "b", "c", "d", "e", "f", "g", "h"};
    Chart *chart = place(9, 9, axis_of_labels(labels, SIDE), axis_of_labels(labels, SIDE), 0);
    Random random = random_seeded(1, 0);
    for (int repeat = 0; repeat < 20; repeat++) {
        double values[SIDE * SIDE];
        int counts[3] = {0};
        for (int i = 0; i < SIDE * SIDE; i++) {
            int kind = random_below(&random, 3);
            values[i] = kind == 2 ? NAN : (double)kind;
            counts[kind]++;
        }
        Svg svg = {.out = open_memstream(&written, &written_size)};
        svg_map(&svg, chart,
                &(Heatmap){.values = values, .columns = SIDE, .rows = SIDE, .scale = UNIT},
                (SvgBox){.width = SIDE * CELL, .height = SIDE * CELL});
        const char *lowest = strstr(finish(svg.out), "<path fill");
        cr_expect_float_eq(area_of(lowest), (counts[0] + counts[1]) * CELL * CELL, 1);
        cr_expect_float_eq(area_of(strstr(lowest + 1, "<path fill")), counts[1] * CELL * CELL, 1);
    }
}
