#include "models/support/memory.h"
#include "tests/ui/tui/driver.h"
#include "ui/tui/dispatch.h"
#include "ui/tui/views/surfaces/surfaces.h"
#include "ui/tui/views/views.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static App *app;

static void end(void) {
    app_free(app);
}

TestSuite(screens, .fini = end, .timeout = 300);

static void open_lab(void) {
    app = screen_open(session_of("lab.cairn", WORDS("temp=20..80:1", "solvent=DMF,THF"), 0));
}

static void add_result(const char *value, const char *temp) {
    screen_keys(app, until_end(format_text("A '%s' Tab '%s' Tab 'THF' Enter", value, temp)));
}

static const Trial *trial(int id) {
    screen_settle(app);
    const Trial *found = study_find(session_study(app->session), id);
    cr_assert(found, "no trial %d: %s", id, app->message);
    return found;
}

Test(screens, every_surface_and_read_out_is_there_at_both_sizes) {
    app = screen_demo("branin");
    screen_expect(app, "", "Starting points");
    const char *wide = screen_expect(app, "Space Space Space Space Space Space Space", "7 done");
    const char *narrow = screen_text(app, 80, 24);
    const char *both[] = {"Predicted f",     "PES",         "MES",   "JES",
                          "f at the cursor", "Best so far", "Next",  "◆",
                          "beats best: ",    "space step",  "q quit"};
    for (int i = 0; i < COUNT_OF(both); i++) {
        assert_contains(wide, both[i]);
        assert_contains(narrow, both[i]);
    }
    assert_contains(wide, "Uncertainty");
    assert_contains(screen_expect(app, "t", "Truth"), "Regret");
}

Test(screens, the_marked_choice_is_the_trial_that_is_asked) {
    app = screen_demo("hills");
    screen_expect(app, "Space Space Space Space Space", "5 done");
    const char *keys[] = {"P", "M", "J", "n"};
    for (int i = 0; i < COUNT_OF(keys); i++) {
        const Choices *choices = current_choices(app, app_state(app, &SURFACES_VIEW));
        double marked = proposal_of(i < GAIN_KINDS ? &choices->rules[i] : &choices->next)->point[0];
        screen_expect(app, keys[i], "1 pending");
        cr_assert_eq(app_trial(app)->point[0], marked);
        screen_expect(app, "Space", "done");
    }
}

Test(screens, the_rule_that_picks_the_next_trial_is_singled_out) {
    app = screen_demo("hills");
    cr_assert_null(strstr(screen_expect(app, "Space Space a", "Starting point 3"), "◆"));
    screen_expect(app, "Space Space", "PES ●");
    cr_assert_null(strstr(screen_expect(app, "a", "MES ●"), "PES ●"));
}

Test(screens, one_result_or_equal_results_still_draw) {
    app = screen_open(session_of(NULL, WORDS("x=0..1"), 0));
    screen_expect(app, "n Enter '7' Enter", "●");
    screen_expect(app, "n Enter '7' Enter n Enter '7' Enter", "the same");
}

Test(screens, a_refused_value_keeps_what_was_typed) {
    open_lab();
    assert_contains(screen_expect(app, "n Enter '85,3' Enter", "has a comma"), "85,3 ");
    screen_keys(app, "Left Backspace '.' Enter");
    cr_assert_eq(trial(1)->values[0], 85.3);
}

Test(screens, a_failed_save_keeps_what_was_typed) {
    open_lab();
    screen_expect(app, "n Enter '12.75'", "Result of trial 1");
    CAIRN_OK("tell", "lab.cairn", "1", "3");
    assert_contains(screen_expect(app, "Enter", "Result of trial 1"), "12.75");
    cr_assert_eq(trial(1)->values[0], 3);
}

Test(screens, a_value_typed_ahead_of_a_failed_ask_lands_nowhere) {
    app = screen_open(session_of(NULL, WORDS("a=x,y"), 0));
    screen_expect(app, "n n", "2 pending");
    screen_expect(app, "n Enter '5' Enter", "0 done, 2 pending");
    cr_assert_eq(app->message_ink, INK_BAD);
}

Test(screens, escape_cancels_a_suggestion) {
    open_lab();
    screen_expect(app, "n Escape", "cancelled");
    cr_assert_eq(app_study(app)->count, 0);
}

Test(screens, the_table_shows_plans_replicates_and_flags) {
    open_lab();
    add_result("61", "50");
    screen_expect(app, "2 r Enter '66' Enter", "2× 63.5 ± 3.5");
    screen_expect(app, "r Enter '64' Tab '95' Enter", "50 → 95");
    screen_expect(app, "", "outside the space");
    add_result("-1e50", "30");
    screen_expect(app, "", "penalty");
    screen_expect(app, "N 'spilt' Enter X", "excluded");
    cr_assert_str_eq(trial(4)->note, "spilt");
    screen_expect(app, "Home e '99.5' Enter", "best 99.5");
    screen_expect(app, "f", "1 failed");
    screen_expect(app, "u", "best 99.5");
    screen_expect(app, "U n d", "dropped");
    cr_assert_eq(trial(1)->status, TRIAL_FAILED);
}

Test(screens, a_batch_holds_or_shares_a_factor) {
    open_lab();
    screen_expect(app, "b '3' Tab 'solvent=THF' Enter", "3 pending");
    screen_expect(app, "b '2' Tab Tab 'temp' Enter", "5 pending");
    for (int id = 1; id <= 3; id++)
        cr_assert_eq(trial(id)->point[1], 1);
    cr_assert_eq(trial(4)->point[0], trial(5)->point[0]);
    screen_keys(app, "Enter '1' Enter Enter '2' Enter");
    cr_assert_eq(study_count(app_study(app), TRIAL_DONE), 2);
}

Test(screens, the_cursor_is_moved_by_keys_and_mouse_and_can_be_run) {
    open_lab();
    screen_expect(app, "g '50' Tab 'DMF' Enter", "DMF");
    screen_expect(app, "Right Right Up c", "1 pending");
    cr_assert(trial(1)->point[0] == 52 && trial(1)->point[1] == 1);
    Canvas area = ((Surfaces *)app_state(app, &SURFACES_VIEW))->plots[0].area;
    app_key(app, &(Key){KEY_CLICKED, .x = area.x + area.width / 4, .y = area.y + area.height - 1});
    screen_keys(app, "c");
    cr_assert(fabs(trial(2)->point[0] - 35) <= 1 && trial(2)->point[1] == 0);
}

Test(screens, the_space_and_constraints_can_change_midway) {
    open_lab();
    add_result("5", "70");
    screen_expect(app, "S 'add constraint' Enter 'temp<=60' Enter", "╱");
    screen_expect(app, "g '75' Enter c", "rule out");
    screen_expect(app, "S 'add parameter' Enter 'time=1..9' Tab '5' Enter", "time");
    cr_assert_eq(trial(1)->point[2], 5);
    screen_keys(app, "S 'temp=' Enter 'temp=20..90' Enter S 'remove' Enter");
    cr_assert(app_study(app)->setup.space.params[0].high == 90 &&
              !app_study(app)->setup.constraint_count);
    screen_expect(app, "y u u u", "1 done");
}

Test(screens, a_slice_of_a_mixture_keeps_its_sum) {
    app = screen_open(session_of(NULL, WORDS("a=0..100:1", "b=0..100:1", "c=0..100:1"), 0));
    screen_expect(app, "S 'add constraint' Enter 'a+b+c==100' Enter g '10' Tab '20' Enter c",
                  "1 pending");
    cr_assert(trial(1)->point[0] == 10 && trial(1)->point[1] == 20 && trial(1)->point[2] == 70);
    const Slice *slice = ((Surfaces *)app_state(app, &SURFACES_VIEW))->slice;
    int allowed = 0, count = slice->rows * slice->columns;
    for (int i = 0; i < count; i++)
        allowed += !isnan(slice->layers[LAYER_MEAN][i]);
    cr_assert_float_eq((double)allowed / count, 0.5, 0.08, "%d of %d", allowed, count);
}

Test(screens, scrubbing_shows_the_past_and_changes_nothing_until_rewound) {
    app = screen_demo("hills");
    const char *then = strstr(screen_expect(app, "Space Space Space Space", "4 done"), "╭ PES");
    const char *surfaces =
        until_end(format_text("%.*s", (int)(strstr(then, "at the cursor") - then), then));
    screen_expect(app, "Space Space", "6 done");
    screen_expect(app, "[ [", surfaces);
    screen_expect(app, "Space", "this is the past");
    screen_expect(app, "]", "5 done");
    screen_expect(app, "Escape", "6 done");
    screen_expect(app, "[ [ [ R", "3 done");
    screen_expect(app, ": 'undo' Enter", "6 done");
}

Test(screens, a_demo_is_saved_and_the_history_forks) {
    app = screen_demo("hills");
    screen_expect(app, "Space Space s 'kept' Enter", "kept.cairn · maximize");
    screen_expect(app, "Space S-Tab", "measured trial 3");
    screen_expect(app, "Up Up s Enter", "kept-fork.cairn · maximize f · 1 done");
    assert_contains(CAIRN_OK("export", "kept.cairn"), "3,done");
}

Test(screens, tables_and_reports_go_out_and_come_in) {
    open_lab();
    temp_file("old.csv", "temp;solvent;y\n30;DMF;1,5\n40;THF;2,5\n");
    screen_expect(app, "i 'old.csv' Enter", "2 done · best 2.5");
    screen_expect(app, "n W Enter", "wrote");
    screen_expect(app, "w Enter", "wrote");
    screen_expect(app, "H Enter", "wrote");
    assert_contains(file_content(temp_path("lab-sheet.csv"), NULL), "\n3,");
    assert_contains(file_content(temp_path("lab.csv"), NULL), "40,THF,2.5");
    assert_contains(file_content(temp_path("lab.html"), NULL), "<svg");
}

Test(screens, keys_are_read_while_a_table_is_and_changes_wait_for_it) {
    open_lab();
    cr_assert_eq(mkfifo("slow.csv", 0600), 0);
    screen_keys(app, "i 'slow.csv' Enter 2 Escape n");
    cr_assert(app->view == &TRIALS_VIEW && jobs_state(app->jobs).holds_keys);
    temp_file("slow.csv", "temp,solvent,y\n30,DMF,1.5\n");
    screen_expect(app, "", "1 done, 1 pending");
    cr_assert_eq(trial(1)->values[0], 1.5);
}

Test(screens, a_refused_table_comes_back_at_the_line_that_mends_it) {
    open_lab();
    temp_file("old.csv", "temp,solvent,y\n30,DMF,not seen\n40,THF,2\n");
    const char *screen = screen_expect(app, "i 'old.csv' Enter", "“read");
    assert_contains(screen, "\"not seen=0\"");
    cr_assert_not(strstr(screen, "--read"), "%s", screen);
    screen_expect(app, "'\"not seen=7\"' Enter", "2 done · best 7");
    temp_file("bare.csv", "50,DMF,8\n60,THF,9\n");
    screen_expect(app, "i 'bare.csv' Enter", "“columns”");
    screen_expect(app, "'temp,solvent,y' Enter", "4 done · best 9");
}

Test(screens, a_new_parameter_s_old_value_is_asked_for_in_the_form_s_terms) {
    open_lab();
    add_result("5", "30");
    screen_expect(app, "S 'add param' Enter 'time=1..9' Enter", "“so far it was”");
    screen_keys(app, "'time=4' Enter");
    cr_assert_eq(trial(1)->point[2], 4);
}

Test(screens, a_demo_imports_too_and_a_refused_export_keeps_its_name) {
    app = screen_demo("hills");
    temp_file("old.csv", "x,f\n3,1.25\n");
    screen_expect(app, "i 'old.csv' Enter", "1 done · best 1.25");
    screen_expect(app, "H 'no/such.html' Enter", "cannot write");
    screen_expect(app, "C-a Delete Delete Delete Enter", "wrote such.html");
}

Test(screens, keys_typed_ahead_reach_the_study_that_is_being_made) {
    app = screen_open(NULL);
    temp_file("old.csv", "t,y\n30,1\n40,2\n55,3\n");
    screen_expect(app, "t 'old.csv' Enter 'made' Enter 'y' Enter Enter n", "3 done, 1 pending");
}

Test(screens, every_kind_of_demo_is_in_sight_at_80x24) {
    app = screen_open(NULL);
    for (int recent = 0; recent <= 7; recent++) {
        const char *screen = screen_text(app, 80, 24);
        assert_contains(screen, "hills");
        assert_contains(screen, "curves-hard");
        assert_contains(screen, "race-curves");
        app_open(app, session_of(until_end(format_text("%d.cairn", recent)), WORDS("x=0..1"), 0));
        app_open(app, NULL);
    }
}

Test(screens, a_form_says_when_it_has_more_lines_than_fit) {
    app = screen_open(NULL);
    cr_assert_not(strstr(screen_expect(app, "n", "seed"), "↓ more"));
    assert_contains(screen_text(app, 80, 24), "↓ more");
}

Test(screens, a_newcomer_makes_a_study_with_enter_alone) {
    app = screen_open(NULL);
    screen_expect(app, "Enter 'mine' Enter 'yield' Enter 'cost' Enter 'temp=80..' Enter Enter",
                  "New study");
    cr_assert_neq(access("mine.cairn", F_OK), 0);
    screen_expect(app, "'90' Enter 'base=K,Na' Enter Enter",
                  "mine.cairn · maximize yield, minimize cost");
    screen_expect(app, "n Enter '80' Enter '3' Enter n Enter '70' Enter '2' Enter o",
                  "Predicted cost");
    cr_assert(trial(1)->values[0] == 80 && trial(1)->values[1] == 3);
    screen_expect(app, "Escape", "recent");
}

Test(screens, a_typed_formula_is_stepped) {
    app = screen_open(NULL);
    screen_expect(app, "f 'x+z' Enter", "Optimise a formula");
    screen_expect(app, "Backspace 'y' Enter Space", "1 done");
    cr_assert_float_eq(trial(1)->values[0], trial(1)->point[0] + trial(1)->point[1], 1e-12);
}

Test(screens, epochs_are_typed_by_hand_too) {
    app = screen_open(session_of(NULL, WORDS("x=0..1"), 4));
    screen_keys(app, "A '0.5 - 0.7' Tab '0.25' Enter e '0.9' Tab '3' Enter");
    cr_assert(trial(1)->curve_count == 2 && trial(1)->curve[1].value == 0.9, "%s", app->message);
    screen_keys(app, "n Enter '0.95' Enter");
    screen_expect(app, "", "best 0.95");
}

Test(screens, the_manual_lists_every_action) {
    const char *manual = until_end(format_text("%s%s", file_content("share/doc/screens.md", NULL),
                                               file_content("share/doc/teaching.md", NULL)));
    open_lab();
    for (int i = 0; VIEWS[i]; i++) {
        ActionGroup groups[MAX_GROUPS];
        app->view = VIEWS[i];
        for (int group = dispatch_groups(app, groups) - 1; group >= 0; group--)
            for (const KeyAction *action = groups[group].actions; action->name; action++)
                cr_expect(strstr(manual, until_end(format_text("| %s |", action->name))), "%s",
                          action->name);
    }
}

Test(screens, a_value_typed_with_nothing_pending_never_acts_as_keys) {
    open_lab();
    add_result("50", "30");
    screen_expect(app, "Enter '1e-5' Enter", "Add a trial of your own");
    cr_assert_eq(trial(1)->values[0], 50);
}

Test(screens, a_study_is_made_from_a_table_of_old_results) {
    temp_file("old.csv", "Temp (°C);Solvent;Yield (%)\n60;DMF;41,5\n80;THF;<LOD\n100;DMF;72\n");
    app = screen_open(NULL);
    screen_expect(app, "t 'old.csv' Enter 'mine' Enter 'yield' Enter Enter", "gives no number");
    cr_assert_neq(access("mine.cairn", F_OK), 0);
    screen_expect(app, "'<LOD=0' Enter", "mine.cairn · maximize yield · 3 done");
    cr_assert_eq(trial(1)->values[0], 41.5);
    screen_expect(app, "S", "Solvent=DMF,THF");
}

Test(screens, an_objective_is_turned_round_or_given_a_target) {
    open_lab();
    screen_expect(app, "S 'minimize' Enter", "minimize y");
    screen_keys(app, "S 'target' Enter 'y=7' Enter");
    cr_assert_eq(app_study(app)->setup.outcomes[0].target, 7);
}

Test(screens, a_slip_is_pointed_out_as_it_is_typed) {
    open_lab();
    screen_keys(app, "S 'constraint' Enter 'temp<=50' Enter");
    add_result("61", "70");
    screen_expect(app, "", "Saved trial 1. It breaks a constraint");
    screen_expect(app, "2 Down", "breaks a constraint");
}
