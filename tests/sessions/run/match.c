/* Scripts that know nothing of cairn: their own logs, and runs that cannot be paused. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "sessions/run/pattern.h"
#include "tests/sessions/run/rig.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TestSuite(run_match, .timeout = 300);

#define PLAIN "--match Epoch.(?<epoch>\\d+).*val_loss:.(?<loss>\\S+)"
#define EACH(first, last, body) "for e in $(seq " first " " last "); do " body "; done\n"
#define SAY "echo Epoch $e val_loss: $e"

typedef struct {
    const char *pattern, *log;
} Log;

/* Each has 0.5, 0.25 and 0.125 in its three epochs. */
static const Log LOGS[] = {
    {"Epoch (?<epoch>\\d+).*val_loss: (?<loss>\\S+)", /* Keras */
     "Epoch 1/3\n\r\x1b[1m1/2\x1b[0m ━━ 0s - loss: 0.9\b\b\b\r\x1b[1m2/2\x1b[0m ━━ - loss: 0.8 - "
     "val_loss: 0.5000\nEpoch 2/3\nW0000 a warning\n2/2 - loss: 0.7 - val_loss: 0.2500\r\n"
     "Epoch 3/3\n\r1/2 - loss: 0.6\b\r2/2 - val_loss: 1.2500e-01\nBest val_loss: 0.1\n"},
    {"Epoch (?<epoch>\\d+).*val_loss=(?<loss>\\S+)", /* Lightning */
     "\rEpoch 0:  50%|█ | 1/2 [v_num=0]\n\rValidation: 0%\x1b[A\rEpoch 0: 100%|██| [val_loss=0.500]"
     "\rEpoch 1:   0%|  | [val_loss=0.500]\n\rValidation: 0%\x1b[A\rEpoch 1: 100%| [val_loss=0.250]"
     "\rEpoch 2:   0%|  | [val_loss=0.250]\rEpoch 2: 100%|██| [val_loss=0.125, acc=0.9]\n"},
    {"'eval_loss': (?<loss>\\S+).*'epoch': (?<epoch>\\S+)", /* Transformers */
     "{'loss': 0.9, 'epoch': 0.3}\n\r  \r{'eval_loss': 0.7, 'epoch': 0.5}\n"
     "{'eval_loss': 0.5, 'epoch': 1.0}\n{'eval_loss': 0.25, 'epoch': 2.01}\n"
     "{'eval_loss': 0.125, 'eval_runtime': 2.0, 'epoch': 2.97}\n{'train_loss': 1, 'epoch': "
     "2.97}\n"},
    {"(?<epoch>\\d+)/3 .*loss=(?P<loss>[^]]+)", /* tqdm over the epochs */
     "\r 0/3 [00:00]\r 0/3 [loss=0.5]\r 1/3 [loss=0.5]\r 1/3 [loss=0.25]\r 2/3 [loss=0.25]"
     "\r 2/3 [loss=0.125]\r 3/3 [loss=0.125]\n"},
    {"loss ([\\d.]+)", "loss 0.5\nloss 2.5E-1\nloss 1.25e-01\n"},
    {"val_loss: (\\S+)", "val_loss: '0.5',\n\x1b[32mval_loss: 0.25\x1b[0m\nval_loss: 0.125"},
    {"loss=(?<loss>\\S+)", "\r[loss=0.9]\r[loss=0.5]\n\r[loss=0.4]\r[loss=0.25]\n\r[loss=0.125]\n"},
    {"== (?<epoch>\\d+)|loss (?<loss>\\S+)", "== 1\nloss .5\n== 2\nloss .25\n== 3\nloss .125\n"},
    {"Epoch (?<epoch>\\d+): (?<loss>\\S+)", /* with a validation before training */
     "Epoch 0: 2\nEpoch 1: 0.5\nEpoch 2: 0.25\nEpoch 3: 0.125\n"},
};

static void assert_reads(const char *pattern, const char *log) {
    remove(temp_path("s.cairn"));
    new_study("3");
    temp_file("log", log);
    CAIRN_OK("run", "s.cairn", "--total", "3", "--match", pattern, "--", "sh", "-c", "cat log >&2",
             "{x}");
    cr_assert_str_eq(curve_of(1), "done at 3: 1=0.5 2=0.25 3=0.125", "%s: %s", pattern,
                     curve_of(1));
    cr_assert_eq(study_epochs_spent(study_now()), 3);
}

Test(run_match, reads_logs_as_trainers_print_them) {
    for (int i = 0; i < COUNT_OF(LOGS); i++)
        assert_reads(LOGS[i].pattern, LOGS[i].log);
}

static const char *lines_of(const Log *log, size_t piece) {
    static const Setup SETUP = {
        .outcomes = {{.name = "loss", .number = 1}}, .outcome_count = 1, .epochs = 3};
    Patterns *patterns = patterns_new((char *[]){(char *)log->pattern, NULL}, &SETUP, &(Error){0});
    PatternReader reader = {.patterns = patterns, .epoch = NO_EPOCH};
    ResultLines results = {0};
    size_t done = 0, size = strlen(log->log);
    for (size_t seen = piece; seen < size; seen += piece)
        done += pattern_scan(&reader, &results, &SETUP, log->log + done, seen - done, false);
    pattern_scan(&reader, &results, &SETUP, log->log + done, size - done, true);
    const char *text = "";
    for (const ResultLine *line = results.lines; results.count--; line++)
        text = until_end(
            format_text("%s %d=%g/%d", text, line->epoch, line->values[0], line->provisional));
    free(results.lines);
    patterns_free(patterns);
    return text;
}

Test(run_match, reads_the_same_however_the_output_is_cut) {
    for (int i = 0; i < COUNT_OF(LOGS); i++)
        for (size_t piece = 1; piece < 8; piece++)
            cr_assert_str_eq(lines_of(&LOGS[i], piece), lines_of(&LOGS[i], 1000));
}

#define THREE_EPOCHS(a, b, c) a "1" b "0.5" c "\n" a "2" b "0.25" c "\n" a "3" b "0.125" c "\n"

Test(run_match, a_silent_script_ends_the_run_at_once_with_a_pattern_that_works) {
    const char *const logs[] = {
        LOGS[1].log,
        LOGS[2].log,
        THREE_EPOCHS("Epoch ", "/3\n - loss: 1.0 - val_loss: ", ""),
        THREE_EPOCHS("[", "]\ttrain-loss:0.7\tvalidation_0-loss:", ""),     /* XGBoost */
        THREE_EPOCHS("[", "]\ttraining's loss: 0.7\tvalid_1's loss: ", ""), /* LightGBM */
        THREE_EPOCHS("Epoch ", " Loss: 0.7\nLoss: 0.7\nTest set: Average loss: ", ","),
        THREE_EPOCHS("Epoch ", ": val_loss=", " best_val_loss=0.7") "Test loss: 0.7\n",
        THREE_EPOCHS("Epoch ", ": val loss ", " (best val loss 0.7 at epoch 1) test loss 0.7"),
        THREE_EPOCHS("Epoch ",
                     "\ntrain acc: 1 loss: 0.7\nval acc: 1 loss: ", "") "Best val loss: 0.7\n",
        THREE_EPOCHS("step ", " train_loss=0.7 loss=", ""),
        THREE_EPOCHS("{'epoch': ", ", 'eval_loss': ", "}") "epoch   = 3.0\neval_loss = 0.7\n",
    };
    for (int i = 0; i < COUNT_OF(logs); i++) {
        remove(temp_path("s.cairn"));
        new_study("3");
        temp_file("log", logs[i]);
        Ran ran = run_script("", "cat log");
        assert_refused(ran, 1, "add: --match '");
        cr_assert_str_eq(statuses(), "dropped");
        char *pattern =
            until_end(duplicate_text(strstr(ran.err, "--match '") + strlen("--match '")));
        *strchr(pattern, '\'') = '\0';
        assert_reads(pattern, logs[i]);
    }
}

Test(run_match, the_hint_has_each_outcome_past_counts_and_units) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..1", "--maximize", "accuracy", "--minimize", "latency",
             "--track", "size");
    const char *script = "echo 'Test loss: 0.4, Accuracy: 537/597 (89.9%), latency 1.5ms'";
    assert_refused(run_script("", script), 1,
                   "add: --match 'Accuracy: +\\S+ \\((?<accuracy>\\S+)' "
                   "--match 'latency +(?<latency>[\\d.]+)'\n");
}

Test(run_match, a_pattern_that_finds_nothing_ends_the_run_at_once) {
    new_study(NULL);
    assert_refused(run_script("--match acc=(?<loss>.*)", "echo Test loss: 0.5"), 1,
                   "--match 'Test loss: +(?<loss>\\S+)'");
    cr_assert_str_eq(statuses(), "pending");
    output_of(run_script("--budget 1 --match loss:.(.*)", "echo Test loss: 0.5"));
    cr_assert_str_eq(statuses(), "done");
}

Test(run_match, a_bad_pattern_is_refused_before_anything_runs) {
    new_study(NULL);
    assert_refused(run_script("--match (?<loss>", ""), 2, "malformed");
    assert_refused(run_script("--match (?<los>.)", ""), 2, "group los");
    assert_refused(run_script("--match loss", ""), 2, "needs a group");
    cr_assert_str_empty(statuses());
}

Test(run_match, without_epochs_the_last_value_counts) {
    new_study(NULL);
    output_of(run_script("--budget 1 " PLAIN, EACH("1", "4", SAY)));
    cr_assert_eq(study_now()->trials[0].values[0], 4);
}

Test(run_match, other_metrics_bound_the_curve_epoch_by_epoch) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..1", "--maximize", "val/acc", "--require", "ms<=2",
             "--epochs", "3");
    output_of(run_script("--total 3 --match acc=(?<val_acc>\\S+) --match took.(?<ms>[\\d.]+)",
                         EACH("1", "3", "echo acc=8$e%; echo took ${e}ms")));
    assert_contains(CAIRN_OK("best", "s.cairn"), "val/acc=82 in trial 1 at epoch 2");
}

Test(run_match, nan_stops_the_script) {
    new_study("9");
    output_of(run_script("--budget 4 " PLAIN,
                         EACH("0", "2", SAY) "echo Epoch 3 val_loss: nan; sleep 100"));
    cr_assert_str_eq(curve_of(1), "diverged at 4: 1=0 2=1 3=2");
}

Test(run_match, a_stopped_progress_bar_leaves_no_stale_value_and_is_not_run_again) {
    new_study("9");
    pid_t run = start_script(
        "--budget 9 " PLAIN,
        EACH("0", "3",
             "printf '\\rEpoch %d val_loss: %d' $e $e") "printf "
                                                        "'\\rEpoch 4 val_loss: 3\\r\\r'; hang");
    await_hanging(1);
    finish_script(run, SIGINT);
    output_of(run_script("--total 13 " PLAIN, EACH("1", "9", SAY)));
    cr_assert_str_eq(curve_of(1), "dropped at 4: 1=0 2=1 3=2 4=3");
    cr_assert_str_eq(statuses(), "dropped done");
}

Test(run_match, hopeless_runs_are_stopped_and_no_epoch_is_run_twice) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..1", "--minimize", "loss", "--epochs", "20", "--seed",
             "1");
    output_of(run_script(
        "--total 120 --workers 2 " PLAIN,
        "echo $0 >>started\n" EACH(
            "1", "20",
            "sleep 0.1; awk \"BEGIN { print \\\"Epoch $e val_loss:\\\", $0 + 1 / $e }\"")));
    const Study *study = study_now();
    int run = 0, starts = 0;
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        cr_assert_eq(trial->epochs_spent, trial->epochs_run);
        cr_assert_gt(trial->seconds, 0.05 * trial->epochs_run);
        run += trial->epochs_run;
    }
    for (const char *text = file_content(temp_path("started"), NULL); *text; text++)
        starts += *text == '\n';
    cr_assert_eq(starts, study->count);
    cr_assert_gt(study->count, 7, "six whole runs would spend the budget");
    cr_assert_geq(run, 120);
    cr_assert_lt(run, 140);
}

Test(run_match, epochs_that_come_before_a_stop_takes_hold_do_not_overdraw_the_budget) {
    new_study("20");
    CAIRN_OK("space", "s.cairn", "--acquisition", "auto");
    temp_file("log", "Epoch 1 val_loss: 6\nEpoch 2 val_loss: 5\nEpoch 3 val_loss: 4\n"
                     "Epoch 4 val_loss: 3\nEpoch 5 val_loss: 2\nEpoch 6 val_loss: 1\n");
    output_of(run_script("--total 4 " PLAIN, "cat log; hang"));
    cr_assert_str_eq(curve_of(1), "dropped at 4: 1=6 2=5 3=4 4=3");
}

Test(run_match, a_first_run_that_counts_from_0_is_recorded_as_it_goes) {
    new_study("9");
    pid_t run = start_script("--budget 9 " PLAIN, EACH("0", "2", SAY) "hang");
    await_hanging(1);
    while (study_now()->trials[0].epochs_run < 3)
        usleep(10000);
    finish_script(run, SIGINT);
    cr_assert_str_eq(curve_of(1), "dropped at 3: 1=0 2=1 3=2");
}

Test(run_match, a_script_that_prints_nothing_ends_the_run_at_its_first_exit) {
    new_study("20");
    CAIRN_OK("space", "s.cairn", "--acquisition", "auto");
    assert_refused(run_script("", "true"), 1, "--min-epochs");
    cr_assert_str_eq(statuses(), "dropped");
}

Test(run_match, an_epoch_0_without_a_validation_still_shows_how_the_script_counts) {
    new_study("4");
    temp_file("log", "\rEpoch 0: 100%\rEpoch 1: 100%\rEpoch 1: 100% val_loss: 2"
                     "\rEpoch 2: 100%\rEpoch 3: 100% val_loss: 1\n");
    output_of(run_script("--total 4 " PLAIN, "cat log"));
    cr_assert_str_eq(curve_of(1), "done at 4: 2=2 4=1");
}

static const char BAR[] = "printf '\\r 0/3 [00:00]\\r 0/3 [loss=3]\\r 1/3 [loss=3]\\r 1/3 [loss=2]"
                          "\\r 2/3 [loss=2]\\r 2/3 [loss=1]\\r 3/3 [loss=1]\\n'";

Test(run_match, the_hint_for_a_bar_over_the_epochs_has_its_count) {
    new_study("3");
    assert_refused(run_script("", BAR), 1, "--match '(?<epoch>\\d+)/3 \\[.*loss=(?<loss>\\S+)'");
    output_of(run_script("--total 3 --match (?<epoch>\\d+)/3.\\[.*loss=(?<loss>\\S+)", BAR));
    cr_assert_str_eq(curve_of(2), "done at 3: 1=3 2=2 3=1");
}

Test(run_match, a_whole_training_is_not_taken_for_one_epoch_again_and_again) {
    const char *const scripts[] = {BAR, "echo final loss=1"};
    for (int i = 0; i < COUNT_OF(scripts); i++) {
        remove(temp_path("s.cairn"));
        new_study("3");
        CAIRN_OK("space", "s.cairn", "--acquisition", "auto");
        assert_refused(run_script("--total 60 --match loss=(\\S+)", scripts[i]), 1,
                       "make the study without epochs");
        cr_assert_lt(study_epochs_spent(study_now()), 10);
    }
}

Test(run_match, a_needed_outcome_that_a_pattern_cannot_give_ends_the_run) {
    static const char SCRIPT[] = EACH("1", "3", SAY) "echo took 4.5ms";
    new_study("3");
    CAIRN_OK("space", "s.cairn", "--require", "latency<=5");
    assert_refused(run_script("--budget 30 " PLAIN " --match took.(?<latency>\\S+)", SCRIPT), 1,
                   "latency=4.5ms, which is not a number");
    assert_refused(run_script("--budget 30 " PLAIN " --match tok.(?<latency>\\S+)", SCRIPT), 1,
                   "trial 2's output gives latency");
    output_of(run_script("--budget 3 " PLAIN " --match took.(?<latency>[\\d.]+)", SCRIPT));
    cr_assert_eq(study_best(study_now(), 0)->id, 3);
}

Test(run_match, a_bar_that_skips_counts_still_ends_at_the_last_epoch) {
    new_study("3");
    temp_file("log", "\r 0/3 [loss=3]\r 1/3 [loss=2]\r 1/3 [loss=1]\r 3/3 [loss=1]\n");
    output_of(run_script("--total 3 --match (?<epoch>\\d+)/3.*loss=(?<loss>\\S+)", "cat log"));
    cr_assert_str_eq(curve_of(1), "done at 3: 1=3 2=1 3=1");
}
