/* Columns of every role, on screen. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "tests/ui/tui/driver.h"
#include "ui/tui/views/surfaces/surfaces.h"
#include "ui/tui/views/views.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

static App *app;

static void end(void) {
    app_free(app);
}

TestSuite(campaign_screen, .fini = end, .timeout = 300);

static void open_lab(void) {
    app = screen_open(NULL);
    CAIRN_OK("new", "lab.cairn", "--context", "humidity", "-p", "temp=20..80:1", "-p",
             "loading=1..5", "--label", "ELN", "--maximize", "yield", "--limits", "yield=0..100",
             "--require", "0.1<=impurity<=1.5", "--compute", "cost=2*loading+temp/100", "--seed",
             "1");
    app_open(app, session_open("lab.cairn", &(Error){0}));
}

static const Trial *trial(int id) {
    screen_settle(app);
    const Trial *found = study_find(session_study(app->session), id);
    cr_assert(found, "no trial %d: %s", id, app->message);
    return found;
}

static double value(int id, const char *outcome) {
    return trial(id)->values[setup_find_outcome(&app_study(app)->setup, outcome)];
}

static double setting(int id, const char *name) {
    return trial(id)->point[space_find(&app_study(app)->setup.space, name, &(Error){0})];
}

static void add_results(const char *humidity, int count, int first_yield) {
    for (int i = 0; i < count; i++)
        screen_keys(app, until_end(format_text(
                             "A '%d' Tab '0.%d' Tab '%s' Tab Tab '%d' Tab '%d' Enter",
                             first_yield + 3 * i, 2 + i, humidity, 25 + 9 * i, 1 + i * 3 % 5)));
    screen_settle(app);
}

Test(campaign_screen, the_first_suggestion_asks_for_the_context) {
    open_lab();
    screen_expect(app, "", "context not known yet");
    screen_expect(app, "n", "The context at hand");
    screen_expect(app, "Enter", "humidity is needed");
    screen_expect(app, "'78' Enter", "context humidity=78");
    cr_expect_eq(setting(1, "humidity"), 78);
    screen_expect(app, "C '40' Enter n", "2 pending");
    cr_expect_eq(setting(2, "humidity"), 40);
    screen_expect(app, "b '2' Tab Tab Tab Tab '55' Enter", "4 pending");
    cr_expect(setting(3, "humidity") == 55 && setting(4, "humidity") == 55);
}

Test(campaign_screen, values_come_one_at_a_time_and_enter_finds_the_rest) {
    open_lab();
    screen_expect(app, "C '70' Enter b '3' Enter", "3 pending");
    const char *form = screen_expect(app, "Enter", "Result of trial 1");
    cr_expect(strstr(form, "│ impurity ") && !strstr(form, "│ cost "));
    screen_expect(app, "Enter Enter", "at least one value is needed");
    screen_expect(app, "'45' Tab Tab '71' Tab 'AB-107' Enter", "awaiting impurity for trial 1");
    cr_expect(setting(1, "humidity") == 71 && isnan(value(1, "impurity")));
    cr_expect_str_eq(trial_label(trial(1), "ELN"), "AB-107");
    cr_expect_float_eq(value(1, "cost"), 2 * setting(1, "loading") + setting(1, "temp") / 100,
                       1e-12);
    screen_expect(app, "Enter Enter '0.4' Enter Enter '60' Enter Enter", "3 done");
    cr_expect_null(study_best(app_study(app), 0));
    const char *table = screen_expect(app, "2", "AB-107");
    assert_contains(table, "awaited");
    screen_expect(app, "Enter", "In already: yield=45");
    screen_expect(app, "'0.8' Enter Enter", "In already: yield=60");
    screen_expect(app, "'failed' Enter Enter '50' Enter", "3 done");
    cr_expect(value(1, "impurity") == 0.8 && value(2, "yield") == 50 && value(3, "yield") == 60);
    cr_expect_null(strstr(screen_text(app, 80, 24), "awaiting"));
    screen_expect(app, "Enter", "Add a trial of your own");
}

Test(campaign_screen, failed_alone_fails_the_trial) {
    open_lab();
    screen_expect(app, "n '70' Enter", "1 pending");
    screen_expect(app, "Enter Enter 'failed' Enter", "0 done, 1 pending");
    screen_expect(app, "Enter 'failed' Enter", "1 failed");
    screen_expect(app, "C '20' Enter r", "1 pending");
    cr_expect(setting(2, "humidity") == 20 && setting(2, "temp") == setting(1, "temp"));
}

Test(campaign_screen, one_key_changes_the_best_and_the_pictures) {
    open_lab();
    add_results("30", 5, 80);
    add_results("80", 5, 40);
    screen_expect(app, "g '50' Tab '3' Enter", "best yield 52");
    const Surfaces *surfaces = surfaces_of(app);
    double humid = surfaces->readout.detail.posterior.mean;
    int position = app->position;
    screen_expect(app, "C '30' Enter", "best yield 92");
    cr_expect_gt(surfaces->readout.detail.posterior.mean, humid + 20);
    cr_expect_eq(app->position, position, "looking saves nothing");
    screen_expect(app, "2", "★ 5");
    screen_expect(app, "End e Tab Tab '79' Enter", "context humidity=79");
}

Test(campaign_screen, the_cursor_never_chooses_a_context) {
    open_lab();
    add_results("30", 3, 80);
    add_results("80", 3, 40);
    screen_expect(app, "", "temp → · loading ↑");
    screen_expect(app, "z", "every parameter is on an axis");
    screen_expect(app, "x", "humidity → · loading ↑");
    screen_expect(app, "S-Left S-Left S-Left c", "1 pending");
    cr_expect_eq(setting(7, "humidity"), 80);
}

Test(campaign_screen, a_new_level_of_a_context_is_added_and_can_be_undone) {
    app = screen_open(session_of("a.cairn", WORDS("x=0..1"), 0));
    screen_expect(app, "S 'add context' Enter 'substrate' Enter n 'ArBr' Enter", "substrate=ArBr");
    screen_expect(app, "Enter '5' Enter C 'ArCl' Enter", "context substrate=ArCl");
    screen_expect(app, "u", "context substrate=ArBr");
    screen_expect(app, "U n", "1 pending");
    assert_contains(CAIRN_OK("export", "a.cairn"), "ArCl");
}

Test(campaign_screen, each_role_has_only_the_panels_that_are_true_of_it) {
    open_lab();
    add_results("50", 6, 60);
    cr_expect_null(strstr(screen_expect(app, "g '50' Tab '3' Enter", "EI in spec"), "JES"));
    const char *bounded = screen_expect(app, "o", "bright: from 0.1 to 1.5");
    cr_expect(strstr(bounded, "Uncertainty") && !strstr(bounded, "nats"));
    const char *exact = screen_expect(app, "o", "Exact cost");
    assert_contains(exact, "exactly     6.5");
    cr_expect(!strstr(exact, "Uncertainty") && !strstr(exact, "nats"));
    assert_contains(screen_text(app, 80, 24), "exactly 6.5");
    screen_expect(app, "S 'only track' Enter", "impurity");
    cr_expect_null(strstr(screen_expect(app, "o o", "Predicted impurity"), "in spec"));
}

Test(campaign_screen, columns_are_added_midway_and_change_their_role) {
    app = screen_open(session_of("a.cairn", WORDS("x=0..1", "z=0..1"), 0));
    screen_expect(app, "A '5' Tab '0.5' Tab '0.25' Enter S 'tracked' Enter 'pd' Enter",
                  "awaiting pd for trial 1");
    screen_expect(app, "Enter '12' Enter S 'computed' Enter 'cost=4*x' Tab Right Enter",
                  "minimize cost");
    screen_keys(app, "S 'set limits' Enter 'y=0..100' Enter S 'set known' Enter 'y=0' Enter S "
                     "'hunch' Enter 'x=0.2..0.4' Enter");
    screen_expect(app, "S 'add label' Enter 'ELN' Enter S 'make a context' Down Enter Enter",
                  "context z=0.25");
    screen_expect(app, "S 'set target' Enter 'pd=10..20' Enter", "target pd=10..20");
    const Setup *setup = &app_study(app)->setup;
    cr_expect(value(1, "pd") == 12 && value(1, "cost") == 2);
    cr_expect(setup->outcomes[0].most == 100 && setup->outcomes[0].has_noise);
    cr_expect(setup->hunch_count == 1 && setup->label_count == 1);
    screen_keys(app, "S 'remove hunch' Enter S 'change limits' Enter 'y=' Enter");
    setup = &app_study(app)->setup;
    cr_expect(!setup->hunch_count && !setup->outcomes[0].has_limits);
}

Test(campaign_screen, epochs_have_context_labels_and_several_curves) {
    app = screen_open(NULL);
    CAIRN_OK("new", "net.cairn", "-p", "lr=0..1", "--context", "data=a,b", "--label", "job",
             "--minimize", "loss", "--track", "memory", "--compute", "cost=2*lr", "--epochs", "4");
    app_open(app, session_open("net.cairn", &(Error){0}));
    screen_expect(app, "n 'b' Enter", "context data=b");
    screen_expect(app, "Enter '0.9' Enter '12' Tab Tab 'j7' Enter", "best loss 0.9");
    cr_expect_eq(trial_curve(trial(1), 1).points[0].value, 12);
    cr_expect_str_eq(trial_label(trial(1), "job"), "j7");
    screen_expect(app, "n Enter '0.95' Enter Enter", "awaiting memory for trial 2");
    screen_expect(app, "Enter", "In already: loss=0.95");
    cr_expect_null(strstr(screen_expect(app, "'14' Enter", "memory"), "awaiting"));
    cr_expect_eq(trial_curve(trial(2), 1).points[0].value, 14);
    cr_expect_null(strstr(screen_expect(app, "C 'a' Enter", "context data=a"), "best loss"));
}

Test(campaign_screen, a_target_range_is_drawn_between_two_rules_and_has_no_gains) {
    app = screen_open(NULL);
    CAIRN_OK("new", "v.cairn", "-p", "x=0..10", "--target", "visc=2000..4000", "--seed", "1");
    app_open(app, session_open("v.cairn", &(Error){0}));
    for (int x = 1; x < 10; x += 2)
        screen_keys(app, until_end(format_text("A '%d' Tab '%d' Enter", 70 * x * x, x)));
    cr_expect_null(strstr(screen_expect(app, "", "★"), "nats"));
    const Plot *plot = &surfaces_of(app)->plots[0];
    for (int value = 2000; value <= 4000; value += 1000) {
        int column, row;
        cr_assert(plot_cell(plot, 0.3, value, &column, &row));
        const Cell *cell = canvas_cell(plot->area, column, row);
        bool ruled = cell[0].style.ink == INK_GOAL || cell[1].style.ink == INK_GOAL;
        cr_expect_eq(ruled, value != 3000, "at %d", value);
    }
}

Test(campaign_screen, a_run_s_context_is_the_one_shown) {
    static char *const COMMAND[] = {"sh", "-c", "echo cairn: y=$0", "{x}", NULL};
    App *watcher = screen_open(session_of("a.cairn", WORDS("x=0..1"), 0));
    screen_keys(watcher, "S 'add context' Enter 'load' Enter");
    screen_run(
        watcher,
        (RunOptions){.command = COMMAND, .budget = 2, .workers = 1, .fixed = (double[]){NAN, 7}});
    screen_expect(watcher, "", "context load=7");
    assert_contains(screen_await(watcher, "", "the run is over"), "2 done");
    screen_close(watcher);
    app = screen_open(NULL);
}

Test(campaign_screen, a_batch_leads_on_to_its_run_sheet) {
    open_lab();
    screen_expect(app, "b '6' Tab Tab Tab Right Enter", "Suggest a batch");
    assert_contains(screen_expect(app, "'60' Enter", "Write a run sheet"), "6 pending");
    screen_expect(app, "'monday.xlsx' Tab Right Enter", "wrote monday.xlsx");
    cr_expect_eq(strncmp(file_content(temp_path("monday.xlsx"), NULL), "PK", 2), 0);
    cr_expect_not_null(trial_label(trial(6), "well"));
}

/* Fills the open form's line with that label. */
static void fill(const char *label, const char *text) {
    const char *focused = until_end(format_text("│ %s ", label));
    for (int tries = 0; tries < 60; tries++, screen_keys(app, "Tab")) {
        const char *line = strstr(screen_text(app, 80, 24), focused);
        if (line && strstr(line, "›") && strstr(line, "›") < strchr(line, '\n')) {
            screen_keys(app, until_end(format_text("'%s'", text)));
            return;
        }
    }
    cr_assert_fail("no line is called %s", label);
}

Test(campaign_screen, the_new_study_form_takes_every_role_at_80x24) {
    app = screen_open(NULL);
    temp_file("ligands.csv", "ligand,price\nA,1\nB,4\n");
    temp_file("old.csv", "p1,p2,ligand,yield\n1,2,A,10\n5,5,B,60\n8,3,A,35\n3,7,B,50\n");
    screen_keys(app, "n 'all' Enter 'yield' Enter 'cost' Enter 'ligand=A,B'");
    for (int i = 1; i <= 7; i++)
        screen_keys(app, until_end(format_text("Tab 'p%d=0..9'", i)));
    fill("target", "visc=2000..4000");
    fill("require", "0<=impurity<=1.5");
    fill("context", "humidity; day=Mon,Tue");
    fill("tracked outcome", "pd");
    fill("computed outcome", "cost=ligand.price*p1");
    fill("label", "ELN; operator");
    fill("limits", "yield=0..100");
    fill("known noise", "yield=2");
    fill("descriptors", "ligand=ligands.csv");
    fill("hunch", "p1=2..4; ligand=B");
    fill("source", "old.csv");
    screen_expect(app, "Enter", "sources old.csv");
    const Setup *setup = &app_study(app)->setup;
    cr_expect(setup->space.count == 10 && setup->outcome_count == 5 && !setup->constraint_count);
    cr_expect(setup->label_count == 2 && setup->hunch_count == 2);
}

Test(campaign_screen, a_table_becomes_a_source_midway_and_is_removed) {
    app = screen_open(session_of("a.cairn", WORDS("x=0..1"), 0));
    temp_file("old.csv", "x,y\n0.1,1\n0.5,6\n0.8,3\n0.3,5\n");
    assert_contains(screen_expect(app, "S 'add source' Enter 'old.csv' Enter", "sources old.csv ("),
                    "from the sources alone");
    screen_expect(app, "S 'remove source' Enter", "there is no result yet");
}
