#include "models/support/memory.h"
#include "tests/support/support.h"
#include "ui/present/wording.h"
#include "ui/tui/keyboard.h"
#include "ui/tui/widgets/editor.h"
#include "ui/tui/widgets/heatmap.h"
#include "ui/tui/widgets/panel.h"
#include "ui/tui/widgets/plot.h"

#include <criterion/criterion.h>
#include <float.h>
#include <math.h>
#include <string.h>

static Grid grid;

static void begin(void) {
    theme_set(256, true);
}

static void end(void) {
    grid_free(&grid);
}

TestSuite(widgets, .init = begin, .fini = end, .timeout = 300);

static void assert_grid(const char *expected) {
    plots_paint(&grid);
    cr_assert_str_eq(until_end(grid_text(&grid)), expected);
}

Test(widgets, text_is_clipped_and_wide_characters_stay_whole) {
    Canvas canvas = grid_reset(&grid, 7, 4);
    draw_text(canvas, 0, 0, STYLE(0), "overflowing");
    draw_text(canvas, 0, 1, STYLE(0), "日本語です");
    draw_text(canvas, 0, 2, STYLE(0), "日本語");
    draw_text(canvas, 1, 2, STYLE(0), "ab");
    draw_text(canvas, -1, 3, STYLE(0), "日e\u0301x");
    draw_text(canvas, 0, 4, STYLE(0), "below");
    assert_grid("overfl…\n日本語…\n ab 語 \n e\u0301x    \n");
}

Test(widgets, control_characters_never_reach_a_cell) {
    draw_text(grid_reset(&grid, 12, 1), 0, 0, STYLE(0), "\033[2J\a\xc2\x9b\xff\xe2\x80\xae\n\x7f");
    assert_grid("\uFFFD[2J\uFFFD\uFFFD\uFFFD\uFFFD \uFFFD  \n");
}

Test(widgets, ascii_stands_in_and_keeps_columns_in_line) {
    theme_set(0, false);
    draw_text(panel_box(grid_reset(&grid, 9, 3), 0, "é"), 0, 0, STYLE(0), "日★→⠁x");
    assert_grid("+ ? ----+\n|? *>'x |\n+-------+\n");
}

Test(widgets, wraps_between_words_and_within_long_ones) {
    cr_assert_eq(draw_wrapped(grid_reset(&grid, 5, 4), 0, STYLE(0), "to be unbroken\nx y z w"), 5);
    assert_grid("to be\nunbro\nken  \nx y z\n");
}

static const char *labels_of(Axis axis, int wanted) {
    Ticks ticks;
    Phrase labels = {0};
    axis_ticks(&axis, wanted, &ticks);
    for (int i = 0; i < ticks.count; i++)
        phrase_add(&labels, "%s ", ticks.labels[i]);
    return until_end(duplicate_text(labels.text));
}

Test(widgets, ticks_are_round_and_distinct) {
    cr_assert_str_eq(labels_of((Axis){20, 80}, 3), "20 40 60 80 ");
    cr_assert_str_eq(labels_of((Axis){-0.25, 0.31}, 3), "-0.2 0 0.2 ");
    cr_assert_str_eq(labels_of((Axis){1e-3, 1, .log = true}, 4), "0.001 0.01 0.1 1 ");
    cr_assert_str_eq(labels_of((Axis){1000.01, 1000.03}, 2), "1000.01 1000.02 1000.03 ");
    cr_assert_str_eq(labels_of((Axis){0, 2, .whole = true}, 9), "0 1 2 ");
    cr_assert_neq(strlen(labels_of((Axis){-DBL_MAX, DBL_MAX}, 4)), 0);
}

Test(widgets, a_vertical_axis_has_enough_labels_and_spaces_them_evenly) {
    for (int height = 3; height <= 30; height++)
        for (int top = 3; top <= 100; top++) {
            Canvas canvas = grid_reset(&grid, 20, height);
            Plot plot = plot_axes(canvas, (Axis){0, 1}, (Axis){-1, top}, LABEL_Y);
            plots_paint(&grid);
            int labels = 0, last = 0, least = height, most = 0;
            for (int y = 0; y < height; y++) {
                if (canvas_cell(canvas, plot.area.x - 2, y)->codes[0] == ' ')
                    continue;
                least = labels && y - last < least ? y - last : least;
                most = labels && y - last > most ? y - last : most;
                last = y;
                labels++;
            }
            cr_assert(labels >= 1 + (height > 3) + (height >= 24) && (least >= most || least >= 3),
                      "%s", until_end(grid_text(&grid)));
        }
}

Test(widgets, a_legend_with_no_room_for_colours_still_gives_the_range) {
    Canvas panel = grid_reset(&grid, 13, 1);
    panel_box(panel, 0, "");
    heatmap_legend(panel, &(Heatmap){.scale = {-3.1, -0.02}});
    assert_grid("╰-3.1…-0.02─╯\n");
}

Test(widgets, lines_are_braille_and_skip_what_is_not_finite) {
    Plot plot = plot_axes(grid_reset(&grid, 4, 2), (Axis){0, 1}, (Axis){0, 1}, 0);
    chart_segment(plot.chart, PEN(0), -1e6, 1, 1e6, 1);
    chart_segment(plot.chart, PEN(0), 0, NAN, NAN, INFINITY);
    chart_point(plot.chart, PEN(0), 1, 0, 0);
    assert_grid("⠉⠉⠉⠉\n   ⢀\n");
}

Test(widgets, a_histogram_shows_density_whatever_the_bars_widths) {
    Plot plot = plot_axes(grid_reset(&grid, 3, 1), (Axis){0, 3}, (Axis){0, 1}, 0);
    chart_density(
        plot.chart, PEN(0),
        &(Density){.borders = (double[]){0, 1, 3}, .mass = (double[]){0.5, 0.5}, .count = 2});
    assert_grid("▆▃▃\n");
}

Test(widgets, a_heat_map_shades_without_colour_and_hatches_gaps) {
    theme_set(0, true);
    Plot plot = plot_axes(grid_reset(&grid, 8, 1), (Axis){0, 1}, (Axis){0, 1}, 0);
    chart_map(plot.chart, &(Heatmap){(double[]){0, 0.5, 1, NAN}, 4, 1, {0, 1}});
    assert_grid(" ·░▒██"
                "█╱\n");
}

Test(widgets, levels_that_share_a_cell_show_the_brightest) {
    theme_set(0, true);
    for (int bright = 0; bright < 5; bright++) {
        double values[5] = {0};
        values[bright] = 1;
        Axis levels = {-0.5, 4.5, .choices = &(Param){0}};
        Plot plot = plot_axes(grid_reset(&grid, 1, 2), (Axis){0, 1}, levels, 0);
        chart_map(plot.chart, &(Heatmap){values, 1, 5, {0, 1}});
        assert_grid(bright < 2 ? " \n█\n" : "█\n \n");
    }
}

Test(widgets, the_editor_works_on_whole_characters) {
    Editor editor = {0};
    editor_set(&editor, "old");
    editor_key(&editor, &(Key){KEY_PASTED, .text = "日e\u0301 two"});
    const char *keys[] = {"C-w", "Left", "Backspace", "Home", "Delete", "é"};
    for (int i = 0; i < COUNT_OF(keys); i++) {
        Key key = key_named(keys[i]);
        cr_assert(editor_key(&editor, &key));
    }
    cr_assert_str_eq(editor.text, "é ");
    editor_free(&editor);
}

static void note_key(void *seen, const Key *key) {
    if (key->kind == KEY_PRESSED)
        phrase_add(seen, "%s ", key->name);
    else if (key->kind == KEY_PASTED)
        phrase_add(seen, "<%s> ", key->text);
    else
        phrase_add(seen, "@%d,%d ", key->x, key->y);
}

Test(widgets, bytes_become_keys_however_they_arrive) {
    static const char BYTES[] =
        "é \r\n\x7f\b\022\033[A\033[1;2C\033[Z\033[<0;300;5M\033[<0;300;5m\033[<64;1;1M"
        "\033[200~q\r1\033[201~\033[99;9z\033q\033";
    for (size_t piece = 1; piece < sizeof BYTES; piece += sizeof BYTES - 2) {
        Phrase seen = {0};
        Keyboard *keyboard = keyboard_new("xterm-256color", note_key, &seen);
        for (size_t at = 0; at < sizeof BYTES - 1; at += piece)
            keyboard_feed(keyboard, BYTES + at, piece);
        cr_assert(isfinite(keyboard_deadline(keyboard)));
        keyboard_flush(keyboard);
        cr_assert_str_eq(seen.text, "é Space Enter Enter Backspace Backspace C-r Up S-Right S-Tab "
                                    "@299,4 WheelUp <q 1> Escape q Escape ");
        keyboard_free(keyboard);
    }
}

Test(widgets, an_outcome_s_axis_leaves_out_wild_values_only_at_a_bad_end) {
    const double values[] = {-1e50, 4, 5, NAN, 6, 7, 8, 9, 1e9};
    Axis most = axis_of_outcome(&(Outcome){.goal = GOAL_MAXIMIZE}, values, 9);
    Axis least = axis_of_outcome(&(Outcome){.goal = GOAL_MINIMIZE}, values + 1, 8);
    Axis near = axis_of_outcome(&(Outcome){.goal = GOAL_TARGET}, values, 9);
    cr_expect(most.low > -1e9 && most.high > 1e9);
    cr_expect(least.low < 4 && least.high > 9 && least.high < 10);
    cr_expect(near.low > 3 && near.low < 4 && near.high > 9 && near.high < 10);
}

Test(widgets, results_that_crowd_at_a_bound_leave_the_others_on_its_axis) {
    const double values[] = {22, 35, 44, 44.9, 45, 45, 45, 45, 45, 45, 45.1, 52, 63, 1e9};
    Axis axis = axis_of_outcome(&(Outcome){.goal = GOAL_BOUND}, values, COUNT_OF(values));
    cr_expect(axis.low < 22 && axis.high > 63 && axis.high < 70);
}

Test(widgets, backspace_empties_a_line_a_whole_character_at_a_time) {
    Editor editor = {0};
    Key backspace = key_named("Backspace");
    editor_set(&editor, "a水e\u0301");
    const char *const LEFT[] = {"a水", "a", "", ""};
    for (int i = 0; i < 4; i++) {
        editor_key(&editor, &backspace);
        cr_expect_str_eq(editor.text, LEFT[i]);
    }
    editor_free(&editor);
}
