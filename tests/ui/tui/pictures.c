/* Maximising a panel, and saving a view. */
#include "models/support/memory.h"
#include "tests/ui/tui/driver.h"
#include "ui/tui/dispatch.h"
#include "ui/tui/views/surfaces/surfaces.h"

#include <criterion/criterion.h>
#include <expat.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

static App *app;

static void end(void) {
    if (app)
        app_free(app);
}

TestSuite(pictures, .fini = end, .timeout = 300);

static void make_study(void) {
    CAIRN_OK("new", "s.cairn", "-p", "temp=20..80", "-p", "base=<b>&'x',=1+1", "--maximize",
             "yield", "--minimize", "cost", "--seed", "1");
    CAIRN_OK("import", "s.cairn",
             temp_file("rows.csv",
                       "temp,base,yield,cost\n25,<b>&'x',31,2\n40,=1+1,52,3\n55,<b>&'x',"
                       "64,5\n70,=1+1,48,4\n78,<b>&'x',20,7\n"));
}

static const char *saved(const char *name) {
    return file_content(temp_path(name), NULL);
}

static void assert_well_formed(const char *svg) {
    XML_Parser parser = XML_ParserCreate(NULL);
    bool parsed = XML_Parse(parser, svg, (int)strlen(svg), true) == XML_STATUS_OK;
    XML_ParserFree(parser);
    cr_assert(parsed, "%s", svg);
    cr_expect(!strstr(svg, "<b>") && !strstr(svg, "nan") && !strstr(svg, "inf ") &&
              !strstr(svg, "╭"));
}

Test(pictures, every_view_is_saved_without_a_terminal) {
    static const char *const VIEWS_AND_ROWS[][2] = {
        {"surfaces", "\nBest so far,best so far,,trial,3,yield,64,,,\n"},
        {"trials", "\nTrials,base,2,,,,,,,'=1+1\n"},
        {"insight", ",share,temp,"},
        {"front", "\ncost against yield,front,2,yield,52,cost,3,,,\n"},
        {"entropy", "panel,series,item,x_name,x,y_name,y,low,high,value\n"},
        {"history", "\nHistory,what,1,,,,,,,created the study\n"}};
    make_study();
    for (int i = 0; i < COUNT_OF(VIEWS_AND_ROWS); i++) {
        CAIRN_OK("picture", "s.cairn", "--view", VIEWS_AND_ROWS[i][0], "--output", "f.svg");
        assert_well_formed(saved("f.svg"));
        CAIRN_OK("picture", "s.cairn", "--view", VIEWS_AND_ROWS[i][0], "--output", "f.csv");
        assert_contains(saved("f.csv"), VIEWS_AND_ROWS[i][1]);
    }
}

Test(pictures, a_map_s_numbers_are_the_model_s_predictions) {
    make_study();
    CAIRN_OK("picture", "s.cairn", "--panel", "predicted", "--outcome", "cost", "--output",
             "f.csv");
    static const char ROW[] = "Predicted cost,cost,,temp,50,base,'=1+1,,,";
    const char *row = strstr(saved("f.csv"), ROW);
    cr_assert(row && !strstr(saved("f.csv"), "Best so far"), "%s", saved("f.csv"));
    app = screen_open(session_open(temp_path("s.cairn"), &(Error){0}));
    screen_settle(app);
    Posterior posterior;
    snapshot_predict(app->model->snapshot, 1, (double[]){50, 1}, 1, &posterior);
    cr_expect_float_eq(strtod(row + strlen(ROW), NULL), posterior.mean, 1e-3);
}

Test(pictures, a_refusal_names_the_choices_and_replaces_nothing) {
    make_study();
    assert_refused(CAIRN("picture", "s.cairn", "--view", "curves", "--output", "f.svg"), 2,
                   "it has surfaces, trials");
    assert_refused(CAIRN("picture", "s.cairn", "--panel", "zz", "--output", "f.svg"), 2,
                   "Predicted yield");
    assert_refused(CAIRN("picture", "s.cairn", "--output", "f.png"), 2, ".svg");
    assert_refused(CAIRN("picture", "s.cairn", "--output", "rows.csv"), 1, "exists");
    assert_contains(saved("rows.csv"), "temp,base,yield");
    cr_assert(access(temp_path("f.svg"), F_OK));
}

Test(pictures, each_panel_of_each_view_can_fill_the_screen) {
    const char *demos[] = {"branin", "curves-easy"};
    for (int k = 0; k < COUNT_OF(demos); k++) {
        end();
        app = screen_demo(demos[k]);
        screen_keys(app, "Space Space Space Space");
        const View *tabs[MAX_VIEWS];
        for (int tab = 0; tab < app_tabs(app, tabs); tab++) {
            screen_text(app, 80, 24);
            int count = app->grid.panel_count;
            int left_out = app->view == &SURFACES_VIEW ? 2 : 0; /* Picks and Information gain */
            for (int i = 0; i < count + left_out; i++) {
                screen_keys(app, "F");
                screen_text(app, 80, 24);
                cr_assert(app->grid.panel_count == 1 && app->grid.panels[0].rect.width == 80);
            }
            screen_keys(app, "F");
            cr_assert(count && !app->maximised, "%s", app->view->name);
            screen_keys(app, "Tab");
        }
    }
}

static void click(int x, int y) {
    app_key(app, &(Key){.kind = KEY_CLICKED, .x = x, .y = y});
    screen_text(app, 160, 48);
}

Test(pictures, a_maximised_panel_alone_takes_clicks_and_is_what_is_saved) {
    app = screen_demo("branin");
    screen_expect(app, "Space Space Space Space Space", "5 done");
    const PanelRecord *panel = app->grid.panels;
    while (strncmp(panel->title.text, "MES", 3) != 0)
        panel++;
    click(panel->rect.x + 3, panel->rect.y);
    cr_assert_null(strstr(screen_expect(app, "", "╭ MES"), "╭ PES"));
    click(42, 12); /* The hidden prediction ends here, at the highest x1. */
    cr_expect_float_eq(surfaces_of(app)->cut.through[0], -1.3, 0.3);
    screen_expect(app, "I Enter", "wrote demo-surfaces.svg");
    assert_well_formed(saved("demo-surfaces.svg"));
    cr_assert(strstr(saved("demo-surfaces.svg"), ">MES") &&
              !strstr(saved("demo-surfaces.svg"), ">PES"));
    screen_expect(app, "Escape", "╭ PES");
}

Test(pictures, the_starting_points_that_are_shown_are_those_that_are_asked) {
    app = screen_demo("branin");
    screen_expect(app, "", "to come");
    const double *shown[MOST_OPENING_POINTS];
    cr_assert_geq(opening_points(app, &surfaces_of(app)->opening, shown), 3);
    double third[] = {shown[2][0], shown[2][1]};
    screen_expect(app, "Space Space Space", "3 done");
    cr_expect(point_equal(&app_study(app)->setup.space, third, app_study(app)->trials[2].point));
}
