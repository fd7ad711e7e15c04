/* All that the format holds is written, read back, checksummed, undone and forked. */
#include "models/support/memory.h"
#include "sessions/store/change.h"
#include "sessions/store/schema.h"
#include "tests/sessions/store/helpers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TestSuite(format, .timeout = 300);

static void write_further(FILE *out, const Study *study) {
    fputs(study_text(study), out);
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        fprintf(out, "trial %d queued %d no_checkpoint %d seconds %g origin '%s'", trial->id,
                trial->queued, trial->no_checkpoint, trial->seconds,
                trial->origin ? trial->origin : "");
        for (int i = 0; i < trial->label_count; i++)
            fprintf(out, " %s='%s'", trial->labels[i].name, trial->labels[i].text);
        for (int i = 0; i < study->setup.outcome_count; i++) {
            OutcomeCurve curve = trial_curve(trial, i);
            fprintf(out, " %s:%d", study->setup.outcomes[i].name, trial->states[i]);
            for (int k = 0; k < curve.count; k++)
                fprintf(out, ",%d=%g", curve.points[k].epoch, curve.points[k].value);
        }
        fputc('\n', out);
    }
}

/* What study_text() has, and the rest. */
static const char *whole_text(const Study *study) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    write_further(out, study);
    for (int i = 0; i < study->source_count; i++) {
        fprintf(out, "source %d '%s' ", study->sources[i].number, study->sources[i].name);
        write_further(out, study->sources[i].study);
    }
    fclose(out);
    return until_end(text);
}

static const char *text_now(const Session *session) {
    return whole_text(session_study(session));
}

static Outcome *outcome(Change *change, int index) {
    return &change_setup(change)->outcomes[index];
}

static Trial *first(Change *change) {
    return change_trial(change, 1, &error);
}

static void add_label(Change *change) {
    Setup *setup = change_setup(change);
    APPEND(setup->labels, setup->label_count, duplicate_text("ELN"));
    trial_set_label(first(change), "ELN", "AB-\"107\" 水");
    trial_set_label(first(change), "date", "2026-03-02");
}

static void add_origin(Change *change) {
    first(change)->origin = duplicate_text("a1b2");
}

static void add_duration(Change *change) {
    first(change)->seconds = 2.5;
}

static void add_outcome(Change *change) {
    SUCCEEDS(setup_add_outcome(change_setup(change), GOAL_BOUND, "impurity<=1.5", &error));
}

static void add_objective(Change *change) {
    SUCCEEDS(setup_add_outcome(change_setup(change), GOAL_MINIMIZE, "cost", &error));
}

static void set_late_value(Change *change) {
    int index = setup_find_outcome(&session_study(change_session(change))->setup, "impurity");
    first(change)->values[index] = 0.05;
}

static void fail_a_value(Change *change) {
    first(change)->states[1] = VALUE_FAILED;
}

static void add_formula(Change *change) {
    outcome(change, 0)->formula = duplicate_text("2*x");
}

static void add_limits(Change *change) {
    outcome(change, 0)->has_limits = true;
    outcome(change, 0)->least = 0;
    outcome(change, 0)->most = INFINITY;
}

static void add_noise(Change *change) {
    outcome(change, 0)->has_noise = true;
}

static void add_range(Change *change) {
    outcome(change, 0)->goal = GOAL_TARGET;
    outcome(change, 0)->has_range = true;
    outcome(change, 0)->target_end = 40;
}

static void add_hunches(Change *change) {
    Setup *setup = change_setup(change);
    APPEND(setup->hunches, setup->hunch_count, (Hunch){.param = 0, .low = 0.6, .high = 0.7});
    APPEND(setup->hunches, setup->hunch_count, (Hunch){.param = 1, .low = 1, .high = 1});
}

static void add_context(Change *change) {
    Setup *setup = change_setup(change);
    SUCCEEDS(setup_put_spec(setup, "humidity=0..1", NULL, &error));
    Param *param = &setup->space.params[2];
    param->context = true;
    param->low = -INFINITY;
    param->high = INFINITY;
    change_add(change, (double[]){0.25, 0, 78});
}

static void add_queued(Change *change) {
    change_add(change, first(change)->point)->queued = true;
}

static void add_source(Change *change) {
    Session *other = session_of(NULL, WORDS("s=b,c", "w=1..9", "x=0..2", "v=0..1"), 3);
    bool second = session_study(change_session(change))->source_count;
    SUCCEEDS(action_add(other, WORDS("s=c", second ? "w=5" : "w=4", "x=2", "v=0", "y=0.25,0.75"),
                        false, NULL, &error));
    SUCCEEDS(change_add_source(change, second ? "last week.cairn" : "old.csv", session_study(other),
                               &error));
    session_close(other);
}

static void remove_source(Change *change) {
    SUCCEEDS(change_remove_source(change, 1, &error));
}

static void add_epoch_values(Change *change) {
    trial_set_curve_value(first(change), 1, 1, 30);
    trial_set_curve_value(first(change), 1, 2, 31);
}

static void remove_epoch_value(Change *change) {
    trial_set_curve_value(first(change), 2, 1, NAN);
}

typedef struct {
    void (*make)(Change *change);
    const char *shows; /* in the study's text afterwards */
    bool needs_earlier;
} Feature;

static const Feature FEATURES[] = {
    {add_label, "ELN='AB-\"107\" 水' date='2026-03-02'"},
    {add_origin, "origin 'a1b2'"},
    {add_duration, "seconds 2.5"},
    {add_outcome, "values 81.2 nan "},
    {set_late_value, "values 81.2 0.05 ", .needs_earlier = true},
    /* The new objective goes before the bound, which takes its value along. */
    {add_objective, "values 81.2 nan 0.05 ", .needs_earlier = true},
    {fail_a_value, "y:0 cost:1 impurity:0", .needs_earlier = true},
    {add_formula, "\"formula\":\"2*x\""},
    {add_limits, "\"least\":0.0}"},
    {add_noise, "\"known_noise\":0.0"},
    {add_range, "\"target_end\":40.0"},
    {add_hunches, "{\"param\":1,\"low\":1.0,\"high\":1.0}"},
    {add_context, "pending at 0.25 0 78"},
    {add_queued, "queued 1"},
    {add_source, "frozen at 1 4 2 0 values nan epochs 2/0/2 1:0.25 2:0.75"},
    {add_source, "source 2 'last week.cairn'", .needs_earlier = true},
    {remove_source, "y:0 cost:0 impurity:0\nsource 2", .needs_earlier = true},
};

static const Feature EPOCH_FEATURES[] = {
    {add_outcome, "y:0,1=0.5,2=0.75 impurity:0\n"},
    {add_epoch_values, "impurity:0,1=30,2=31"},
    {add_objective, "y:0,1=0.5,2=0.75 cost:0 impurity:0,1=30,2=31"},
    {remove_epoch_value, "cost:0 impurity:0,2=31"},
};

static bool decide_feature(Change *change, const Study *study, void *feature, Error *failure) {
    (void)study, (void)failure;
    ((const Feature *)feature)->make(change);
    return true;
}

static bool make(Session *session, const Feature *feature) {
    return session_change(session, ACTION_EDIT, decide_feature, (void *)feature, &error);
}

static Session *plain_study(int epochs) {
    unlink(temp_path("a.cairn"));
    Session *session = session_of("a.cairn", WORDS("x=0..1", "s=a,b"), epochs);
    SUCCEEDS(action_add(session, WORDS("x=0.5", "s=b", epochs ? "y=0.5,0.75" : "y=81.2"), false,
                        NULL, &error));
    session_close(session);
    return reopened("a.cairn");
}

static void assert_file_holds(const char *name, const char *text) {
    Session *session = reopened(name);
    cr_assert_str_eq(text_now(session), text);
    Study *copy = study_copy(session_study(session));
    session_close(session);
    cr_assert_str_eq(whole_text(copy), text);
    study_free(copy);
}

static void try_features(int epochs, const Feature *features, int count) {
    Session *session = plain_study(epochs);
    const char *texts[COUNT_OF(FEATURES) + 1] = {text_now(session)};
    for (int i = 0; i < count; i++) {
        SUCCEEDS(make(session, &features[i]));
        texts[i + 1] = text_now(session);
        assert_contains(texts[i + 1], features[i].shows);
        assert_file_holds("a.cairn", texts[i + 1]);
    }
    for (int i = count; i >= 0; i--) {
        const char *name = until_end(format_text("fork%d", i));
        SUCCEEDS(session_fork(session, temp_path(name), i + 2, &error));
        assert_file_holds(name, texts[i]);
        assert_file_holds("a.cairn", texts[i]);
        SUCCEEDS(action_undo(session, &error));
    }
    for (int i = 0; i <= count; i++) {
        SUCCEEDS(action_redo(session, &error));
        cr_assert_str_eq(text_now(session), texts[i]);
    }
    session_close(session);
}

Test(format, everything_is_kept_undone_and_forked) {
    try_features(0, FEATURES, COUNT_OF(FEATURES));
    cr_assert_str_eq(run_sql("a.cairn",
                             "SELECT y1, y2, y3 FROM trial_versions WHERE trial = 1 AND NOT source"
                             " ORDER BY position DESC LIMIT 1;"
                             "SELECT cost, impurity, humidity FROM trials LIMIT 2"),
                     "81.2|0.05|\n|0.05|\n||78.0\n");
}

Test(format, an_epoch_has_a_value_for_each_outcome) {
    try_features(4, EPOCH_FEATURES, COUNT_OF(EPOCH_FEATURES));
    cr_assert_str_eq(run_sql("a.cairn", "SELECT epoch, outcome, value FROM curves ORDER BY 1, 2"),
                     "1|y|0.5\n2|impurity|31.0\n2|y|0.75\n");
}

/* The two tests above made these when the format was released. Never remake them. */
Test(format, files_that_have_everything_still_read_the_same) {
    static const char *const NAMES[] = {"everything", "epochs"};
    for (int i = 0; i < COUNT_OF(NAMES); i++) {
        size_t size;
        const char *stem = until_end(format_text("tests/sessions/fixtures/format2/%s", NAMES[i]));
        const char *bytes = file_content(until_end(format_text("%s.cairn", stem)), &size);
        temp_bytes("a.cairn", bytes, size);
        assert_file_holds("a.cairn", file_content(until_end(format_text("%s.txt", stem)), NULL));
    }
}

Test(format, what_another_process_adds_is_kept_by_later_changes) {
    for (int i = 0; i < COUNT_OF(FEATURES); i++) {
        const Feature *feature = &FEATURES[i];
        if (feature->needs_earlier)
            continue;
        Session *newer = plain_study(0), *open = reopened("a.cairn");
        SUCCEEDS(
            action_setup(open, &(SetupEdit){.part = SETUP_REQUIRE, .text = "w<=1"}, 1, &error));
        SUCCEEDS(make(newer, feature));
        SetupEdit edits[] = {{.part = SETUP_PARAM, .text = "x=0..2"},
                             {.part = SETUP_REQUIRE, .text = "z<=1"}};
        SUCCEEDS(action_setup(open, edits, COUNT_OF(edits), &error));
        SUCCEEDS(action_edit(open, 1, &(Entry){.values = WORDS("z=0.5")}, 0, &error));
        assert_contains(text_now(open), feature->shows);
        session_close(open);
        session_close(newer);
    }
}

Test(format, an_unknown_key_or_word_is_refused_not_dropped) {
    static const char *const ADDITIONS[] = {
        "UPDATE setups SET setup = json_set(setup, '$.budget', 1)",
        "UPDATE setups SET setup = json_set(setup, '$.params[0].unit', 'K')",
        "UPDATE setups SET setup = json_set(setup, '$.params[1].levels[0].price', 1)",
        "UPDATE setups SET setup = json_set(setup, '$.outcomes[0].weight', 1)",
        "UPDATE setups SET setup = json_set(setup, '$.outcomes[0].goal', 'match')",
        "UPDATE setups SET setup = json_set(setup, '$.acquisition', 'ucb')",
        "UPDATE trial_versions SET details = '{\"well\":\"A1\"}'",
        "UPDATE trial_versions SET details = '{\"states\":{\"y\":\"doubtful\"}}'",
        "UPDATE trial_versions SET status = 'paused'",
        "UPDATE history SET kind = 'merge' WHERE position = 2",
    };
    for (int i = 0; i < COUNT_OF(ADDITIONS); i++) {
        session_close(plain_study(0));
        run_sql("a.cairn", ADDITIONS[i]);
        REFUSED(session_open(temp_path("a.cairn"), &error), "from a newer cairn");
    }
}

/* Changes each cell of a file that has everything, in turn. */
static void assert_checksum_covers(const char *table, const char *key) {
    char *columns = until_end(duplicate_text(run_sql(
        "full.cairn", until_end(format_text("SELECT name FROM pragma_table_info('%s')", table)))));
    for (const char *column; *(column = strsep(&columns, "\n"));) {
        copy_file("full.cairn", "a.cairn");
        run_sql("a.cairn",
                until_end(format_text(
                    "UPDATE %1$s SET %2$s = CASE typeof(%2$s) WHEN 'text' THEN %2$s || ' ' ELSE "
                    "coalesce(%2$s, 0) + 100 END"
                    " WHERE (%3$s) = (SELECT %3$s FROM %1$s ORDER BY position DESC LIMIT 1)",
                    table, column, key)));
        const char *path = temp_path("a.cairn");
        cr_assert_not(session_open(path, &error), "%s.%s", table, column);
    }
}

Test(format, the_checksum_covers_every_column_but_not_their_number) {
    Session *session = plain_study(4);
    for (int i = 0; i < COUNT_OF(EPOCH_FEATURES); i++)
        SUCCEEDS(make(session, &EPOCH_FEATURES[i]));
    const char *text = text_now(session);
    SUCCEEDS(action_undo(session, &error) && action_redo(session, &error));
    session_close(session);
    copy_file("a.cairn", "full.cairn");
    assert_checksum_covers("history", "position");
    assert_checksum_covers("flips", "position, target");
    assert_checksum_covers("setups", "position, source");
    assert_checksum_covers("trial_versions", "position, source, trial");
    assert_checksum_covers("curve_versions", "position, source, trial, outcome, epoch");
    assert_file_holds("full.cairn", text);

    SqlValue narrow[CELL_FIRST_PARAM + 2] = {[CELL_FIRST_PARAM] = sql_real(1), sql_real(2)};
    SqlValue wide[CELL_FIRST_PARAM + 5] = {[CELL_FIRST_PARAM] = sql_real(1),
                                           [CELL_FIRST_PARAM + 3] = sql_real(2)};
    cr_assert_eq(schema_row_hash(&(SqlRow){narrow, COUNT_OF(narrow)}, (TrialColumns){1, 1}),
                 schema_row_hash(&(SqlRow){wide, COUNT_OF(wide)}, (TrialColumns){3, 2}));
}

Test(format, views_take_awkward_names_and_the_most_levels) {
    char levels[8000] = "it's \"well\"=w0";
    for (int i = 1; i < MAX_LEVELS; i++)
        snprintf(levels + strlen(levels), sizeof levels - strlen(levels), ",w%d", i);
    Session *session = session_of(
        "a.cairn",
        WORDS("t=0..1", "T=0..9", "position=0..9", "p1=0..9", "select=\"it's\",b", levels), 0);
    SUCCEEDS(action_propose(session, (double[]){0.5, 2, 3, 4, 0, MAX_LEVELS - 1}, 0, NULL, &error));
    SUCCEEDS(action_setup(session, &(SetupEdit){SETUP_PARAM, "note=0..9", "5"}, 1, &error));
    cr_assert_str_eq(run_sql("a.cairn", "SELECT * FROM trials"),
                     "1|pending|0.5|2.0|3.0|4.0|it's|w999|5.0||0||||\n");
    session_close(session);
}

/* Runs each "$ command" in the manual's examples, and compares what it prints with what follows. */
Test(format, the_manuals_examples_print_what_it_shows) {
    char *rest = until_end(duplicate_text(file_content("share/doc/format.md", NULL)));
    const char *program = build_path("cairn");
    int examples = 0;
    for (char *block; (block = strstr(rest, "```console\n$ "));) {
        rest = strstr(block, "\n```\n");
        rest[1] = '\0';
        rest += 2;
        for (char *command = strchr(block, '$') + 2, *next; command; command = next, examples++) {
            char *end = strchr(command, '\n');
            while (end[-1] == '\\')
                end = strchr(end + 1, '\n');
            if ((next = strstr(end, "\n$ "))) {
                next[1] = '\0';
                next += 3;
            }
            char *script = until_end(format_text(
                "cairn() { \"$0\" \"$@\" >/dev/null; }; set -o pipefail; %.*s | sed 's/ *$//'",
                (int)(end - command), command));
            cr_assert_str_eq(
                output_of(run_program((const char *[]){"bash", "-c", script, program, NULL})),
                end + 1);
        }
    }
    cr_assert_geq(examples, 10);
}
