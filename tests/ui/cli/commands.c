/* The study and correction commands, run as a user runs them. */
#include "models/support/memory.h"
#include "tests/support/support.h"
#include "ui/cli/command.h"
#include "ui/cli/output.h"

#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

TestSuite(commands, .timeout = 300);

static void new_plain(const char *file) {
    CAIRN_OK("new", file, "-p", "x=0..1", "--maximize", "y", "--seed", "137");
}

Test(commands, json_has_the_shapes_that_scripts_expect) {
    CAIRN_OK("new", "a", "-p", "bath ph=8..9.8:0.1", "-p", "溶媒=\"a\"\"b\",THF", "--maximize",
             "y");
    cr_assert_str_eq(CAIRN_OK("best", "a", "--json"), "{\"measured\":null,\"predicted\":null}\n");
    cr_assert_str_eq(CAIRN_OK("ask", "a", "--json", "--fix", "bath ph=8.3", "--fix=溶媒=a\"b"),
                     "{\"trial\":1,\"params\":{\"bath ph\":8.3,\"溶媒\":\"a\\\"b\"}}\n");
    CAIRN_OK("tell", "a", "1", "-1.5e-3", "--set", "溶媒=thf");
    cr_assert_str_eq(CAIRN_OK("best", "a", "--json"),
                     "{\"measured\":{\"trial\":1,\"params\":{\"bath ph\":8.3,\"溶媒\":\"THF\"},"
                     "\"value\":-0.0015},\"predicted\":null}\n");
    CAIRN_OK("add", "a", "bath ph=9", "溶媒=THF", "y=2");
    CAIRN_OK("add", "a", "bath ph=9.5", "溶媒=THF", "y=1");
    const char *best = CAIRN_OK("best", "a", "--json");
    assert_contains(best, "\"value\":2},\"predicted\":{\"params\":{\"bath ph\":");
    cr_assert(strstr(best, "},\"mean\":") && strstr(best, ",\"low\":") &&
              strstr(best, ",\"high\":"));
}

Test(commands, resuming_with_a_seed_does_not_replay_the_start) {
    new_plain("a");
    new_plain("b");
    const char *first = CAIRN_OK("ask", "a", "-n3", "--json");
    const char *second = CAIRN_OK("ask", "a", "-n", "3", "--json");
    cr_assert_str_eq(until_end(format_text("%s%s", first, second)),
                     CAIRN_OK("ask", "b", "-n", "6", "--json"));
}

Test(commands, a_small_space_gives_what_remains_and_then_status_3) {
    CAIRN_OK("new", "a", "-p", "n=1..2:int", "--minimize", "y");
    Ran ran = CAIRN("ask", "a", "-n", "5");
    assert_refused(ran, 0, "only 2 of the 5");
    cr_assert_eq(CAIRN("ask", "a").status, 3);
    assert_contains(CAIRN_OK("ask", "a", "--repeat", "1", "--json"), "{\"trial\":3,");
}

Test(commands, replicates_show_their_count_mean_and_spread) {
    new_plain("a");
    CAIRN_OK("add", "a", "x=0.5", "y=61");
    CAIRN_OK("add", "a", "x=0.5", "y=66");
    assert_contains(CAIRN_OK("best", "a"), "2 replicates: mean 63.5, spread 3.54");
    assert_contains(CAIRN_OK("list", "a"), "2 replicates: mean 63.5, spread 3.54");
    assert_contains(CAIRN_OK("best", "a", "--json"),
                    "{\"count\":2,\"mean\":63.5,\"spread\":3.5355");
}

Test(commands, nan_and_inf_are_failures_and_never_best) {
    new_plain("a");
    CAIRN_OK("ask", "a", "-n", "4");
    assert_contains(CAIRN_OK("tell", "a", "1", "nan"), "failed");
    CAIRN_OK("tell", "a", "2", "1");
    CAIRN_OK("tell", "a", "3", "inf");
    CAIRN_OK("tell", "a", "4", "-inf");
    assert_contains(CAIRN_OK("best", "a"), "y=1 in trial 2");
    assert_contains(CAIRN_OK("status", "a"), "4 trials: 1 done, 3 failed");
}

Test(commands, old_data_outside_the_bounds_is_kept_and_flagged) {
    CAIRN_OK("new", "a", "-p", "T=20..80:60", "--maximize", "y");
    assert_contains(CAIRN_OK("add", "a", "T=95", "y=9"), "outside the space");
    assert_contains(CAIRN_OK("list", "a"), "95  9  outside the space");
    const char *asked = CAIRN_OK("ask", "a", "-n", "3", "--json");
    cr_assert(strstr(asked, "\"T\":20}") && strstr(asked, "\"T\":80}") && !strstr(asked, "95"));
}

Test(commands, a_slip_is_edited_excluded_or_undone_and_stays_in_the_history) {
    new_plain("a");
    CAIRN_OK("add", "a", "x=0.1", "y=90");
    CAIRN_OK("add", "a", "x=0.2", "y=850");
    assert_contains(CAIRN_OK("edit", "a", "2", "85.0"), "y=85, was y=850");
    assert_contains(CAIRN_OK("best", "a"), "y=90 in trial 1");
    CAIRN_OK("undo", "a");
    assert_contains(CAIRN_OK("best", "a"), "y=850 in trial 2");
    CAIRN_OK("exclude", "a", "2");
    CAIRN_OK("note", "a", "2", "a", "slip");
    assert_contains(CAIRN_OK("best", "a"), "y=90 in trial 1");
    assert_contains(CAIRN_OK("list", "a", "-n", "1"), "850  excluded  a slip");
    assert_contains(CAIRN_OK("history", "a"), "undone  edited trial 2");
    CAIRN_OK("fork", "a", "b", "--at", "4");
    assert_contains(CAIRN_OK("list", "b"), "0.2  85\n");
    CAIRN_OK("rewind", "a", "2");
    assert_contains(CAIRN_OK("status", "a"), "1 trial: 1 done");
}

Test(commands, a_penalty_is_kept_and_flagged) {
    CAIRN_OK("new", "a", "-p", "x=0..1", "--minimize", "y");
    CAIRN_OK("add", "a", "x=0.1", "y=0.31");
    CAIRN_OK("add", "a", "x=0.2", "y=0.29");
    CAIRN_OK("add", "a", "x=0.3", "y=1e50");
    assert_contains(CAIRN_OK("list", "a"), "1e+50  penalty");
}

Test(commands, a_run_is_judged_by_its_best_epoch_or_its_last) {
    CAIRN_OK("new", "a", "-p", "lr=0.1..1", "--minimize", "loss", "--epochs", "3");
    CAIRN_OK("add", "a", "lr=0.5", "loss=0.6,0.4,0.7");
    assert_contains(CAIRN_OK("best", "a", "--json"), "\"value\":0.4,\"epoch\":2,\"status\"");
    CAIRN_OK("space", "a", "--last-epoch");
    assert_contains(CAIRN_OK("best", "a"), "loss=0.7 in trial 1 at epoch 3");
    assert_contains(CAIRN_OK("ask", "a", "--json", "--budget", "1"),
                    ",\"from_epoch\":0,\"to_epoch\":1}");
    CAIRN_OK("tell", "a", "2", "-");
    assert_contains(CAIRN_OK("thaw", "a", "2", "--to", "3"), "until epoch 3");
    CAIRN_OK("freeze", "a", "2");
    CAIRN_OK("drop", "a", "2");
    assert_contains(CAIRN_OK("status", "a"), "1 done, 1 dropped");
}

Test(commands, several_objectives_follow_the_order_of_new_and_have_a_front) {
    CAIRN_OK("new", "a", "-p", "x=0..1", "--require", "mass<=5", "--minimize", "cost", "--maximize",
             "y");
    CAIRN_OK("ask", "a", "-n", "4");
    assert_refused(CAIRN("tell", "a", "1", "1", "1", "1", "1"), 2, "only cost, y, mass");
    CAIRN_OK("tell", "a", "1", "1", "1", "1");
    CAIRN_OK("tell", "a", "2", "y=3", "mass=1", "cost=2");
    CAIRN_OK("tell", "a", "3", "3", "2", "1");
    CAIRN_OK("tell", "a", "4", "0", "9", "6");
    const char *front = strstr(CAIRN_OK("best", "a", "--json"), "\"front\":[{\"trial\":1,");
    cr_assert(front && !strstr(front, "\"trial\":3") && !strstr(front, "\"trial\":4"));
    assert_contains(front, "\"values\":{\"cost\":2,\"y\":3,\"mass\":1}");
    assert_contains(CAIRN_OK("list", "a"), "misses a bound");
}

Test(commands, a_study_is_made_from_tables_whole_or_not_at_all) {
    temp_file("rows.csv", "t,s\n20,a\n40,b\n60,a\n");
    temp_file("done.csv", "t,s,y\n20,a,1.5\n40,b,2.5\n");
    temp_file("bad.csv", "t,s,y\n20,a,1.5\n40,z,2.5\n");
    temp_file("about.csv", "s,mass\na,1\nb,2\n");
    assert_refused(
        CAIRN("new", "a", "--candidates", "rows.csv", "--from", "bad.csv", "--maximize", "y"), 1,
        "line 3");
    cr_assert(access(temp_path("a"), F_OK));
    assert_contains(CAIRN_OK("new", "a", "--candidates", "rows.csv", "--from", "done.csv",
                             "--descriptors", "s=about.csv", "--maximize", "y"),
                    "descriptors");
    cr_assert_str_eq(CAIRN_OK("ask", "a", "-n", "2", "--sheet", "-"),
                     "trial,t,s,y,note,reason\n3,60,a,,,\"Starting point 3 of 5, spread evenly: it "
                     "covers t=60 and s=a.\"\n");
    CAIRN_OK("space", "a", "-p", "time=1..9", "--backfill", "time=5");
    CAIRN_OK("undo", "a");
    assert_contains(CAIRN_OK("space", "a"), "candidates   3");
}

Test(commands, bad_input_names_its_cause_and_leaves_no_file) {
    assert_refused(CAIRN("new", "a", "-p", "x=0..1"), 2, "needs an objective");
    assert_refused(CAIRN("new", "a", "-p", "x=1..0", "--maximize", "y"), 2, "low bound");
    assert_refused(CAIRN("new", "a", "-p", "x=0..1", "-p", "x=0..2", "--maximize", "y"), 2,
                   "x is given twice");
    assert_refused(CAIRN("new", "a", "-p", "x=0..1", "--maximize", "--seed", "1"), 2,
                   "needs its NAME");
    assert_refused(CAIRN("new", "a", "-p", "x=0..1", "--maximize", "y", "--seed", "-1"), 2,
                   "--seed must");
    assert_refused(CAIRN("new", "a", "-p", "x=0..1", "--maximise", "y"), 2,
                   "did you mean --maximize?");
    assert_refused(CAIRN("ask", "a"), 1, "cannot open a");
    cr_assert(access(temp_path("a"), F_OK));
    new_plain("a");
    assert_refused(CAIRN("new", "a", "-p", "z=0..1", "--maximize", "y"), 1, "already exists");
    assert_refused(CAIRN("aks", "a"), 2, "did you mean 'ask'?");
    assert_refused(CAIRN("ask"), 2, "usage: cairn ask FILE");
    assert_refused(CAIRN("ask", "a", "-n", "0"), 2, "from 1 to 1000");
    assert_refused(CAIRN("ask", "a", "--acquisition", "dc-mfpi"), 2, "studies with epochs");
    assert_refused(CAIRN("ask", "a", "--fix", "x=7"), 2, "x=7 lies outside the space");
    assert_refused(CAIRN("tell", "a", "first", "1"), 2, "TRIAL must be");
    assert_refused(CAIRN("tell", "a", "7", "1"), 1, "no trial 7");
    assert_refused(CAIRN("add", "a", "x=0.5", "-85,3"), 2, "comma");
    assert_refused(CAIRN("--weights", "none", "ask", "a"), 1, "none");
    assert_refused(CAIRN("space", "a", "--backfill", "t=1"), 2, "given with -p");
    assert_contains(CAIRN_OK("history", "a", "-n", "1"), "created the study");
}

Test(commands, names_that_sqlite_treats_specially_are_plain_files) {
    static const char *const NAMES[] = {":memory:", "file:a?mode=ro"};
    for (int i = 0; i < COUNT_OF(NAMES); i++) {
        new_plain(NAMES[i]);
        CAIRN_OK("add", NAMES[i], "x=0.5", "y=1");
        assert_contains(CAIRN_OK("best", NAMES[i]), "y=1 in trial 1");
    }
}

Test(commands, output_that_cannot_be_written_is_a_failure) {
    new_plain("a");
    const char *argv[] = {"sh", "-c", "\"$0\" best a --json >/dev/full", build_path("cairn"), NULL};
    assert_refused(run_program(argv), 1, "cannot write the output");
}

Test(commands, escape_sequences_never_reach_the_terminal) {
    CAIRN_OK("new", "a", "-p", "s\033[2J=a\033]0;x\a,b\xc2\x9b", "--maximize", "y\r");
    const char *outputs[] = {CAIRN_OK("ask", "a"),
                             CAIRN_OK("ask", "a", "--json"),
                             CAIRN_OK("tell", "a", "1", "1"),
                             CAIRN_OK("note", "a", "1", "\033[31m\a"),
                             CAIRN_OK("list", "a"),
                             CAIRN_OK("status", "a"),
                             CAIRN_OK("best", "a"),
                             CAIRN_OK("space", "a"),
                             CAIRN_OK("history", "a"),
                             CAIRN("add", "a", "\033c\x9b=1").err};
    for (int i = 0; i < COUNT_OF(outputs); i++)
        cr_assert_null(strpbrk(outputs[i], "\033\a\r\x9b"), "output %d", i);
    cr_assert_str_eq(until_end(printable("é\n\033\xc2\x9b\xff")), "é\\n\\x1b\\u009b\\xff");
}

Test(commands, columns_line_up_under_wide_characters) {
    CAIRN_OK("new", "a", "-p", "s=水,water", "--maximize", "y");
    CAIRN_OK("add", "a", "s=水", "y=1");
    CAIRN_OK("add", "a", "s=water", "y=2");
    cr_assert_str_eq(CAIRN_OK("list", "a"), "trial  status  s      y  remarks\n"
                                            "1      done    水     1\n"
                                            "2      done    water  2  best\n");
}

Test(commands, every_command_has_help_with_an_example) {
    const char *overview = CAIRN_OK("--help");
    cr_assert_str_eq(CAIRN_OK("help"), overview);
    cr_assert_str_eq(CAIRN_OK("--version"), "cairn " CAIRN_VERSION "\n");
    for (const CommandGroup *group = COMMAND_GROUPS; group->title; group++)
        for (const Command *const *command = group->commands; *command; command++) {
            assert_contains(overview, (*command)->help);
            assert_contains(CAIRN_OK((*command)->name, "--help"), "Examples:\n  cairn");
        }
}

static int count_lines(const char *text) {
    int lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

Test(commands, a_condition_holds_among_candidates) {
    temp_file("c.csv", "opt,m\nsgd,0.9\nsgd,0.5\nadam,0.9\nadam,0.5\n");
    CAIRN_OK("new", "a", "--candidates", "c.csv", "--when", "m if opt=sgd", "--maximize", "y");
    const char *asked = CAIRN_OK("ask", "a", "-n", "9", "--json");
    cr_assert_eq(count_lines(asked), 3);
    assert_contains(asked, "{\"opt\":\"adam\"}");
    CAIRN_OK("new", "b", "--candidates", "c.csv", "--maximize", "y");
    CAIRN_OK("space", "b", "-p", "b=0..1", "--backfill", "b=0.3", "--when", "b if opt=adam");
    asked = CAIRN_OK("ask", "b", "-n", "9", "--json");
    assert_contains(asked, "{\"opt\":\"sgd\",\"m\":0.9}");
    assert_contains(asked, "{\"opt\":\"adam\",\"m\":0.9,\"b\":0.3}");
}

Test(commands, categories_are_compared_by_label_and_never_by_place) {
    CAIRN_OK("new", "a", "-p", "a=DMF,THF", "-p", "b=THF,water", "--constraint", "a != b",
             "--maximize", "y");
    const char *asked = CAIRN_OK("ask", "a", "-n", "9", "--json");
    cr_assert_eq(count_lines(asked), 3);
    cr_assert_null(strstr(asked, "\"a\":\"THF\",\"b\":\"THF\""));
    const char *const wrong[] = {"n<=20", "n==1", "2*n<x", "x==n", "n==x", "n==32 or n"};
    for (int i = 0; i < COUNT_OF(wrong); i++)
        assert_refused(CAIRN("new", "b", "-p", "n=16,32,auto", "-p", "x=0..9", "--constraint",
                             wrong[i], "--maximize", "y"),
                       2, "n is a category");
}

Test(commands, a_failed_outcome_leaves_the_others) {
    CAIRN_OK("new", "a", "-p", "x=0..1", "--maximize", "y", "--minimize", "cost");
    CAIRN_OK("add", "a", "x=0.5", "y=3", "cost=nan");
    assert_contains(CAIRN_OK("export", "a"), "1,done,0.5,3,");
}

Test(commands, options_name_parameters_as_everything_else_does) {
    new_plain("a");
    CAIRN_OK("add", "a", "x=0.5", "y=3");
    CAIRN_OK("space", "a", "-p", "Time (h) = 1..4", "--backfill", "time=2");
    assert_contains(CAIRN_OK("export", "a"), "1,done,0.5,2,3\n");
    assert_refused(CAIRN("ask", "a", "--fix", "x=0.2", "--fix", "X=0.4"), 2, "given twice");
}

Test(commands, a_new_study_takes_the_options_that_its_table_asks_for) {
    temp_file("t.csv", "lr,epoch,y\n0.1,4,1\n0.1,9,2\n,4,3\n0.5,4,3\n");
    CAIRN_OK("new", "a", "--from", "t.csv", "--epochs", "10", "--minimize", "y", "--first-epoch",
             "0", "--set", "lr=0.2");
    assert_contains(CAIRN_OK("export", "a"), "2,frozen,0.2,5,3\n");
}

Test(commands, a_category_that_does_not_apply_has_none_of_its_levels) {
    CAIRN_OK("new", "a", "-p", "metal=none,Pd", "-p", "ligand=PPh3,XPhos", "-p", "t=20,80",
             "--when", "ligand if metal=Pd", "--constraint", "ligand!=PPh3 or t<50", "--maximize",
             "y");
    const char *asked = CAIRN_OK("ask", "a", "-n", "9", "--json");
    cr_assert_eq(count_lines(asked), 5);
    assert_contains(asked, "{\"metal\":\"none\",\"t\":80}");
}

Test(commands, the_shells_are_told_what_may_come_next) {
    assert_contains(CAIRN_OK("__complete", "--", "rew"), "\nrewind:");
    assert_contains(CAIRN_OK("__complete", "--", "ask", "a", "--j"), "\n--json:");
    assert_contains(CAIRN_OK("__complete", "--", "ask", "a", "--acquisition=j"), "\njes\n");
    cr_assert_str_eq(CAIRN_OK("__complete", "--", "ask", "-n", "3", ""), "study\n");
    cr_assert_str_eq(CAIRN_OK("__complete", "--", "--weights", "w", "import", "a", ""), "file\n");
    cr_assert_str_eq(CAIRN_OK("__complete", "--", "run", "a", "--", "cat", "--help"), "rest\n");
    cr_assert_null(strstr(CAIRN_OK("help"), "complete"));
}
