/* The command line, the screen and the report say the same, and what they say is true. */
#include "models/support/memory.h"
#include "tests/ui/tui/driver.h"
#include "ui/tui/views/surfaces/surfaces.h"
#include "ui/tui/views/views.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

static App *app;

static void end(void) {
    if (app)
        app_free(app);
}

TestSuite(agreement, .fini = end, .timeout = 300);

static void show(const char *file, const View *view) {
    end();
    Error error;
    Session *session = session_open(temp_path(file), &error);
    cr_assert(session, "%s", error.message);
    app = screen_open(session);
    app->view = view;
}

static void import(const char *file, const char *table) {
    CAIRN_OK("import", file, temp_file("rows.csv", table));
}

/* The first line that holds `mark`. */
static const char *line_with(const char *text, const char *mark) {
    const char *start = strstr(text, mark);
    cr_assert(start, "no %s in %s", mark, text);
    while (start > text && start[-1] != '\n')
        start--;
    return until_end(strndup(start, strcspn(start, "\n")));
}

Test(agreement, the_list_the_trials_view_and_the_report_show_the_same_flags) {
    static const char *const FLAGS[] = {"excluded",
                                        "outside the space",
                                        "breaks a constraint",
                                        "better than the best",
                                        "misses a bound",
                                        "penalty",
                                        "suspect"};
    /* Each trial's x tells its row apart; the bits are its flags. */
    static const struct {
        const char *x;
        unsigned flags;
    } TRIALS[] = {{"0.111", 1},  {"1.222", 2 | 4 | 8}, {"0.933", 4}, {"0.444", 16},
                  {"0.555", 32}, {"0.666", 16 | 64},   {"0.177", 0}};
    CAIRN_OK("new", "a", "-p", "x=0..1", "--maximize", "y", "--require", "cost<=5", "--constraint",
             "x<=0.9");
    import("a", "x,y,cost\n0.111,10,1\n1.222,19,2\n0.933,12,3\n0.444,13,6\n0.555,-1e50,4\n0.666,"
                "1e9,7\n0.177,14,1\n0.2,11,2\n0.3,15,3\n0.7,16,4\n0.8,12.5,2\n");
    CAIRN_OK("exclude", "a", "1");
    const char *outputs[] = {CAIRN_OK("list", "a"), strstr(CAIRN_OK("report", "a", "-"), "<table>"),
                             NULL};
    show("a", &TRIALS_VIEW);
    outputs[2] = screen_text(app, 129, 40);
    for (int k = 0; k < COUNT_OF(outputs); k++)
        for (int i = 0; i < COUNT_OF(TRIALS); i++) {
            const char *row = line_with(outputs[k], TRIALS[i].x);
            for (int flag = 0; flag < COUNT_OF(FLAGS); flag++)
                cr_expect_eq(!strstr(row, FLAGS[flag]), !(TRIALS[i].flags >> flag & 1), "%s: %s",
                             FLAGS[flag], row);
        }
}

Test(agreement, a_long_report_keeps_the_best_and_the_flagged_trials) {
    char *table = until_end(allocate(3000, 32)), *at = stpcpy(table, "x,y\n0.25,9.5\n7.5,3\n");
    for (int i = 0; i < 2100; i++)
        at += sprintf(at, "%g,%d\n", 0.5 + i / 1e4, i % 9);
    CAIRN_OK("new", "a", "-p", "x=0..1", "--maximize", "y");
    import("a", table);
    const char *rows = strstr(CAIRN_OK("report", "a", "-"), "the other 100.");
    cr_assert(rows);
    assert_contains(line_with(rows, ">0.25<"), ">best<");
    assert_contains(line_with(rows, ">7.5<"), "outside the space");
}

Test(agreement, a_better_result_outside_the_space_is_named_but_never_the_best) {
    CAIRN_OK("new", "a", "-p", "t=0..100", "--maximize", "y");
    import("a", "t,y\n10,21\n95,99\n30,43\n50,62\n20,35\n");
    CAIRN_OK("space", "a", "-p", "t=0..60");
    const char *status = CAIRN_OK("status", "a");
    assert_contains(status, "best 62, in trial 4");
    assert_contains(status, "outside today's space: 99 in trial 2");
    show("a", &SURFACES_VIEW);
    const char *screen = screen_expect(app, "", "best 62 · 99 outside the space");
    assert_contains(screen, "62 measured in trial 4");
    assert_contains(screen, "outside the space: 99 in trial 2");
    assert_contains(screen_expect(app, "2 =", "★ 4"), "─ 62 ╯");
    cr_assert_eq(app->trial, 4);

    CAIRN_OK("space", "a", "-p", "t=62..90");
    cr_assert_null(strstr(CAIRN_OK("list", "a"), "best"));
    for (int i = 0; VIEWS[i]; i++) {
        show("a", VIEWS[i]);
        if (!VIEWS[i]->suits || VIEWS[i]->suits(app))
            cr_expect_null(strstr(screen_text(app, 160, 48), "· best "), "%s", VIEWS[i]->name);
    }
}

Test(agreement, the_front_leaves_out_what_lies_outside_the_space) {
    CAIRN_OK("new", "a", "-p", "t=0..60", "--maximize", "y", "--minimize", "cost");
    import("a", "t,y,cost\n10,21,2\n95,70,1\n30,43,5\n50,40,6\n");
    show("a", &FRONT_VIEW);
    assert_contains(screen_expect(app, "", "2 on the front"), "×");
}

/* The green share of the bars in the panel that has this caption, and the chance printed there. */
static void compare_chance(const char *caption, const char *what) {
    const char *screen = screen_text(app, 200, 70), *line = line_with(screen, caption);
    const char *figure = strstr(line, caption) + strlen(caption);
    double printed = strtod(figure + (*figure == '>'), NULL), green = 0, total = 0;
    int bottom = 0;
    for (const char *at = screen; at < strstr(screen, caption); at++)
        bottom += *at == '\n';
    const Grid *grid = &app->grid;
    for (int y = bottom - 1; grid->cells[y * grid->width].codes[0] == L'│'; y--)
        for (const Cell *cell = &grid->cells[y * grid->width + 1]; cell->codes[0] != L'│'; cell++) {
            int eighths = (int)cell->codes[0] - L'▀';
            if (eighths < 1 || eighths > 8)
                continue;
            green += cell->style.ink == INK_GOOD ? eighths : 0;
            total += cell->style.paper == ink_washed(INK_MODEL, WASH_DEEP) ? 8 : eighths;
        }
    cr_expect_float_eq(100 * green / total, printed, 1.5, "%s\n%s", what, screen);
}

Test(agreement, the_chance_that_is_printed_is_the_area_that_is_shaded) {
    static const char *const GOALS[][4] = {
        {"--maximize", "y", "--require", "cost<=1000"},
        {"--minimize", "y", "--require", "cost<=1000"},
        {"--target", "y=47", "--require", "cost<=1000"},
        {"--maximize", "y", "--require", "cost<=5"},
        {"--minimize", "cost", "--require", "y>=50"},
    };
    static const char *const PLACES[] = {"0.02", "0.35", "0.55", "0.7", "1"};
    for (int i = 0; i < COUNT_OF(GOALS); i++) {
        const char *file = until_end(format_text("%d.cairn", i));
        CAIRN_OK("new", file, "-p", "x=0..1", GOALS[i][0], GOALS[i][1], GOALS[i][2], GOALS[i][3]);
        import(file, "x,y,cost\n0.1,31,2\n0.1,38,2.5\n0.3,42,3.1\n0.45,58,4.6\n0.45,51,4.2\n0.6,64,"
                     "5.9\n0.8,55,7\n0.9,failed,\n");
        show(file, &SURFACES_VIEW);
        for (int k = 0; k < COUNT_OF(PLACES); k++) {
            const char *what =
                until_end(format_text("%s %s at %s", GOALS[i][0], GOALS[i][3], PLACES[k]));
            screen_settle(app);
            screen_keys(app, until_end(format_text("g '%s' Enter", PLACES[k])));
            compare_chance("beats best: ", what);
            screen_keys(app, "o");
            compare_chance("in spec: ", what);
            screen_keys(app, "o");
        }
    }
}

Test(agreement, a_slice_shows_what_an_either_or_rule_forbids) {
    CAIRN_OK("new", "a", "-p", "a=0..9:1", "-p", "b=0..9:1", "-p", "c=0..9:1", "--maximize", "y",
             "--constraint", "a==0 or c==0");
    import("a", "a,b,c,y\n0,1,5,3\n0,8,2,5\n4,4,0,6\n8,2,0,4\n");
    show("a", &SURFACES_VIEW);
    const char *screen = screen_expect(app, "", "4 done");
    cr_assert_null(strstr(screen, "╱"), "%s", screen);
    screen = screen_expect(app, "g '5' Tab '5' Tab '5' Enter", "ruled out by a constraint");
    assert_contains(screen, "╱");
    assert_contains(screen, "beats best: 0%");
}

Test(agreement, a_product_of_zero_is_no_mixture) {
    CAIRN_OK("new", "a", "-p", "a=0..9", "-p", "b=0..9", "-p", "c=0..9", "--maximize", "y",
             "--constraint", "a*c==0");
    import("a", "a,b,c,y\n0,1,5,3\n0,8,2,5\n4,4,0,6\n8,2,0,4\n");
    show("a", &SURFACES_VIEW);
    screen_settle(app);
    screen_expect(app, "g '5' Tab '5' Tab '5' Enter", "ruled out by a constraint");
}

Test(agreement, a_chance_is_never_certain) {
    CAIRN_OK("new", "a", "-p", "x=0..10", "--maximize", "y");
    import("a", "x,y\n0,0\n1,1\n2,2\n3,3\n4,4\n5,5\n6,6\n12,12\n13,13\n14,14\n");
    show("a", &SURFACES_VIEW);
    screen_settle(app);
    screen_expect(app, "g '10' Enter", "beats best: >99%");
    assert_contains(CAIRN_OK("predict", "a", "x=10"), "over 99%");
}

Test(agreement, an_untried_level_has_no_bar) {
    CAIRN_OK("new", "a", "-p", "x=0..9", "-p", "s=p,q,new", "--maximize", "y");
    import("a", "x,s,y\n1,p,10\n3,p,13\n5,p,15\n8,p,18\n2,q,2\n4,q,4\n6,q,6\n9,q,9\n");
    show("a", &INSIGHT_VIEW);
    screen_expect(app, "", "untried");
    screen_text(app, 80, 24);
    screen_keys(app, "Down");
    screen_text(app, 80, 24);
    int marks = 0;
    for (int i = 4 * app->grid.width; i < 21 * app->grid.width; i++)
        marks += i % app->grid.width > 17 && app->grid.cells[i].codes[0] == '?';
    cr_assert_eq(marks, 1);
    assert_contains(CAIRN_OK("report", "a", "-"), "untried</text>");
}

/* Where another process's `ask` puts the next trial of a copy of the study. */
static void ask_elsewhere(const char *acquisition, double point[2]) {
    const char *copy = until_end(format_text("%s%d.cairn", acquisition, app->position));
    CAIRN_OK("fork", "a", copy);
    json_t *asked =
        json_loads(CAIRN_OK("ask", copy, "--acquisition", acquisition, "--json"), 0, NULL);
    cr_assert_eq(json_unpack(asked, "{s{sFsF}}", "params", "a", &point[0], "b", &point[1]), 0);
    json_decref(asked);
}

static void compare_markers(void) {
    enum { FIRST_GAIN_PLOT = 2 };
    show("a", &SURFACES_VIEW);
    const char *screen = screen_text(app, 200, 60);
    double point[2];
    for (int gain = 0; gain < GAIN_KINDS; gain++) {
        const Plot *plot = &surfaces_of(app)->plots[FIRST_GAIN_PLOT + gain];
        int column, row;
        ask_elsewhere(acquisition_name(acquisition_of_gain(gain)), point);
        cr_assert(plot_cell(plot, point[0], point[1], &column, &row));
        cr_expect_eq(canvas_cell(plot->area, column, row)->codes[0], L'◆', "gain %d at %g, %g\n%s",
                     gain, point[0], point[1], screen);
    }
    ask_elsewhere("auto", point);
    for (int i = 0; i < 2 && !pending_trial(app); i++)
        assert_contains(screen,
                        until_end(format_text("│ %c  %s ", "ab"[i], number_exact(point[i]).text)));
}

Test(agreement, the_marker_is_where_ask_puts_the_trial) {
    CAIRN_OK("new", "a", "-p", "a=0..1", "-p", "b=1..1000:log", "--minimize", "y", "--seed", "4");
    import("a", "a,b,y\n0.1,2,9\n0.9,5,7\n0.5,30,2\n0.5,30,2.4\n0.2,700,6\n0.8,400,8\n0.4,90,3\n0."
                "65,12,4\n");
    compare_markers();
    CAIRN_OK("space", "a", "--constraint", "a+b/1000>=0.55");
    compare_markers();
    CAIRN_OK("ask", "a", "-n", "2");
    compare_markers();
}

Test(agreement, remarks_of_many_lines_are_shown_whole_and_hold_up_no_key) {
    app = screen_open(session_of(NULL, WORDS("x=0..1"), 0));
    char text[1000] = "";
    for (int i = 1; i <= 25; i++)
        sprintf(text + strlen(text), "%sremark %d.", i > 1 ? "\n" : "", i);
    app_say(app, INK_ACCENT, "%s", text);
    assert_contains(screen_text(app, 80, 24), "↓ more");
    screen_keys(app, "Down Down Down Down Down Down Down");
    assert_contains(screen_text(app, 80, 24), "remark 25.");
    cr_assert_null(strstr(screen_expect(app, "Enter", "Starting points"), "Add a trial"));
    app_say(app, INK_ACCENT, "%s", text);
    cr_assert_null(strstr(screen_expect(app, "n", "1 pending"), "remark"));
}
