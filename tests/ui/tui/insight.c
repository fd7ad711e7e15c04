/* The Insight, Trials, History and Front views. */
#include "ui/tui/views/insight/insight.h"
#include "models/support/memory.h"
#include "sessions/store/leases.h"
#include "tests/ui/tui/driver.h"
#include "ui/tui/dispatch.h"
#include "ui/tui/views/views.h"

#include <criterion/criterion.h>
#include <string.h>

static App *app;

static void end(void) {
    if (app)
        app_free(app);
}

TestSuite(insight_view, .fini = end, .timeout = 300);

/* y rises with temp all the way to its bound, and stirring does nothing. */
static void open_slope(int results) {
    app = screen_open(session_of(NULL, WORDS("stir=0..10", "temp=20..80"), 0));
    for (int i = 0; i < results; i++)
        screen_keys(app, until_end(format_text("A '%d' Tab '%d' Tab '%d' Enter", 4 * i, i * 7 % 11,
                                               20 + 2 * i)));
    app->view = &INSIGHT_VIEW;
}

Test(insight_view, answers_every_question) {
    open_slope(30);
    const char *wide = screen_expect(app, "", "At most about");
    const char *answers[] = {"At most about",       "100%",
                             "It predicts well",    "Your own choice.",
                             "The best prediction", "temp is at its upper bound"};
    cr_assert_lt(strstr(wide, "temp "), strstr(wide, "stir "));
    for (int i = 0; i < COUNT_OF(answers); i++) {
        assert_contains(wide, answers[i]);
        assert_contains(screen_text(app, 80, 24), answers[i]);
        screen_keys(app, "Down");
    }
}

Test(insight_view, a_small_window_gives_the_gist_of_each_answer) {
    open_slope(12);
    const char *screen = screen_text(app, 80, 24);
    const char *gists[] = {"│ cannot say ", "│ 100% temp ", "│ explains 9", "│ trial 12 "};
    for (int i = 0; i < COUNT_OF(gists); i++)
        assert_contains(screen, gists[i]);
    app_key(app, &(Key){.kind = KEY_CLICKED, .x = 4, .y = 10});
    assert_contains(screen_text(app, 80, 24), "Can I trust the model?");
}

Test(insight_view, a_bound_s_rule_has_its_own_value_beside_it) {
    CAIRN_OK("new", "a.cairn", "-p", "x=0..9", "--maximize", "y", "--require", "z<=41");
    CAIRN_OK("import", "a.cairn", temp_file("t.csv", "x,y,z\n1,1,10\n3,3,30\n8,8,80\n"));
    app = screen_open(session_open(temp_path("a.cairn"), &(Error){0}));
    app->view = &INSIGHT_VIEW;
    screen_keys(app, "o");
    const char *screen = screen_text(app, 80, 24);
    assert_contains(screen, "Is it in spec?");
    assert_contains(screen, "│ 41 ");
    cr_assert_not(strstr(screen, "│ 40 "));
}

Test(insight_view, predicts_at_typed_settings) {
    open_slope(12);
    screen_settle(app);
    screen_expect(app, "g '5' Tab 'hot' Enter", "hot");
    cr_assert(app->dialog.data);
    screen_expect(app, "C-u '31' Enter", "stir=5 temp=31");
    const Insight *insight = app_state(app, &INSIGHT_VIEW);
    cr_assert_float_eq(insight->answers.supposed.prediction.mean, 22, 1.5);
}

Test(insight_view, says_why_there_are_no_answers_yet) {
    open_slope(0);
    screen_settle(app);
    screen_expect(app, "g", snapshot_unready(app->model->snapshot, 0));
    cr_assert_not(app->dialog.data);
}

Test(insight_view, the_front_lists_only_unbeaten_trials) {
    CAIRN_OK("new", "a.cairn", "-p", "x=0..9", "--maximize", "yield", "--minimize", "cost");
    app = screen_open(session_open(temp_path("a.cairn"), &(Error){0}));
    screen_keys(app, "A '50' Tab '1' Tab '1' Enter A '90' Tab '5' Tab '2' Enter "
                     "A '44.4' Tab '3' Tab '3' Enter");
    screen_expect(app, "4", "2 on the front");
    const char *screen = screen_text(app, 80, 24); /* A wide one has that value on an axis. */
    cr_assert_gt(strstr(screen, "44.4"), strstr(screen, "last: added trial 3"));
    screen_expect(app, "Down", "better: yield → · cost ↓");
    cr_assert_eq(app->trial, 2);
    screen_expect(app, "Down x", "yield against cost");
    cr_assert_eq(app->trial, 1);
    screen_keys(app, "X");
    assert_contains(strstr(screen_text(app, 80, 24), "on the front"), "44.4");
}

Test(insight_view, a_study_with_epochs_has_it_as_its_last_tab) {
    CAIRN_OK("new", "a.cairn", "-p", "lr=0..1", "-p", "wd=0..1", "--minimize", "loss", "--epochs",
             "4");
    const char *table = "trial,lr,wd,epoch,loss\n";
    for (int i = 0; i < 24; i++) {
        int run = i / 2, epoch = 1 + i % 2;
        table = until_end(format_text("%s%d,%g,%g,%d,%g\n", table, run + 1, run / 11.0,
                                      run * 5 % 12 / 12.0, epoch, 2 - run / 11.0 + 1.0 / epoch));
    }
    CAIRN_OK("import", "a.cairn", temp_file("runs.csv", table));
    app = screen_open(session_open(temp_path("a.cairn"), &(Error){0}));
    screen_expect(app, "3", "no decisions yet");
    const char *wide = screen_expect(app, "5", "Which run is expected to end best?");
    assert_contains(wide, "Trial 12, lr=1 ");
    assert_contains(wide, "lr is at its upper bound, 1");
    screen_expect(app, "g C-u '0.1' Tab C-u '0.5' Enter", "lr=0.1 wd=0.5");
    const Prediction *supposed = &((const Insight *)view_state(app))->answers.supposed.prediction;
    cr_assert(supposed->epoch == 4 && supposed->median > supposed->best && supposed->better < 0.2);
    assert_contains(CAIRN_OK("insight", "a.cairn", "--json"), "\"importance\":{\"lr\":0.9");
    assert_contains(CAIRN_OK("report", "a.cairn", "-"), "Which parameters matter?");
}

Test(insight_view, answers_for_computed_outcomes_and_shows_hunches) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..1", "--context", "day", "--maximize", "y", "--compute",
             "cost=2*x", "--hunch", "x=0.6..0.8");
    CAIRN_OK("add", "s.cairn", "x=0.7", "day=1", "y=5");
    CAIRN_OK("add", "s.cairn", "x=0.2", "day=2", "y=3");
    app = screen_open(session_open(temp_path("s.cairn"), &(Error){0}));
    app->view = &INSIGHT_VIEW;
    const char *wide = screen_expect(app, "", "Hunch x=0.6..0.8");
    assert_contains(wide, "context; ");
    assert_contains(wide, "0.4 (computed)");
    assert_contains(screen_expect(app, "o", "Computed cost 0.4."), "There is no model to check");
    screen_text(app, 80, 24);
    screen_keys(app, "Down Down Down Down Down Down");
    assert_contains(screen_text(app, 80, 24), "1 of 2 results follows it");
}

Test(insight_view, levels_are_sorted_and_whole) {
    CAIRN_OK("new", "a.cairn", "-p", "s=water,2-methyltetrahydrofuran,DMF", "--maximize", "y");
    CAIRN_OK(
        "import", "a.cairn",
        temp_file("t.csv", "s,y\nwater,1\nwater,2\nDMF,5\nDMF,6\n2-methyltetrahydrofuran,9\n"));
    app = screen_open(session_open(temp_path("a.cairn"), &(Error){0}));
    app->view = &INSIGHT_VIEW;
    screen_settle(app);
    screen_text(app, 80, 24);
    screen_keys(app, "Down");
    const char *below = strstr(screen_text(app, 80, 24), "│ 2-methyltetrahydrofuran ");
    cr_assert(below && (below = strstr(below, " DMF ")) && (below = strstr(below, " water ")));
    assert_contains(below, "━");
}

Test(insight_view, its_figures_reach_a_csv) {
    CAIRN_OK("new", "a.cairn", "-p", "x=0..9", "--maximize", "y");
    CAIRN_OK("import", "a.cairn", temp_file("t.csv", "x,y\n1,1\n2,4\n5,7\n8,3\n"));
    CAIRN_OK("picture", "a.cairn", "--view", "insight", "--output", "a.csv");
    const char *series[] = {",share,x,",       ",central 90%,",          ",explained,",
                            ",predicted,95%,", ",chance of a new best,", ",best predicted,x,"};
    for (int i = 0; i < COUNT_OF(series); i++)
        assert_contains(file_content(temp_path("a.csv"), NULL), series[i]);
}

Test(insight_view, the_trials_view_says_what_another_session_is_running) {
    CAIRN_OK("new", "a.cairn", "-p", "x=0..9", "--maximize", "y");
    CAIRN_OK("ask", "a.cairn");
    app = screen_open(session_open(temp_path("a.cairn"), &(Error){0}));
    app->view = &TRIALS_VIEW;
    Session *other = session_open(temp_path("a.cairn"), &(Error){0});
    int run;
    bool taken;
    cr_assert(run_begin(other, &run, &(Error){0}));
    cr_assert(lease_take(other, &(Lease){.trial = 1, .run = run}, &taken, &(Error){0}) && taken);
    cr_assert(app_refresh(app));
    assert_contains(screen_text(app, 80, 24), "1  running");
    cr_assert(run_end(other, run, &(Error){0}));
    cr_assert(app_refresh(app));
    assert_contains(screen_text(app, 80, 24), "1  pending");
    session_close(other);
}

Test(insight_view, the_history_shows_the_best_as_it_was) {
    open_slope(3);
    app->view = &HISTORY_VIEW;
    screen_expect(app, "", "8, in trial 3");
    assert_contains(screen_expect(app, "Up", "After step 3"), "4, in trial 2");
}
