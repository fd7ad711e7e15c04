#include "core/insight/insight.h"
#include "core/domain/check.h"
#include "core/domain/results.h"
#include "core/search/suggest.h"
#include "core/thaw/snapshot.h"
#include "models/support/memory.h"
#include "sessions/actions/entry.h"
#include "ui/cli/output.h"
#include "ui/cli/table_io.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 78 };

/* Indented, and broken at spaces. Frees the text. */
static void print_answer(char *text) {
    for (const char *line = text; *line; line += strspn(line, " ")) {
        size_t length = strlen(line);
        const char *gap = length > LINE_WIDTH ? memrchr(line, ' ', LINE_WIDTH) : NULL;
        length = gap ? (size_t)(gap - line) : length > LINE_WIDTH ? strcspn(line, " ") : length;
        print_line(stdout, "  %.*s", (int)length, line);
        line += length;
    }
    free(text);
}

static void open_json(const char *key, const char *name) {
    printf("{\"%s\":", key);
    print_json_text(stdout, name);
}

/* What would happen at these settings */

static void open_prediction(const Setup *setup, int outcome, const double *point) {
    open_json("outcome", setup->outcomes[outcome].name);
    fputs(",\"params\":", stdout);
    print_json_point(stdout, &setup->space, point);
}

static void print_detail_json(const Setup *setup, int outcome, const double *point,
                              const Detail *detail) {
    open_prediction(setup, outcome, point);
    print_json_field(stdout, "mean", detail->posterior.mean);
    print_json_field(stdout, "low", detail->posterior.low);
    print_json_field(stdout, "high", detail->posterior.high);
    print_json_field(stdout, "measured_low", detail->measured_low);
    print_json_field(stdout, "measured_high", detail->measured_high);
    print_json_field(stdout, "better", detail->posterior.better);
    print_json_field(stdout, "success", detail->success);
    puts("}");
}

static bool predict_values(const Snapshot *snapshot, const double *point, bool json, Error *error) {
    const Setup *setup = &snapshot_study(snapshot)->setup;
    Detail detail = {.success = NAN};
    for (int i = 0; i < setup->outcome_count; i++) {
        if (snapshot_unready(snapshot, i))
            continue;
        snapshot_detail(snapshot, i, point, &detail);
        if (json)
            print_detail_json(setup, i, point, &detail);
        else
            print_answer(prediction_sentence(&detail, &setup->outcomes[i]));
    }
    if (!json && detail.success < 0.95)
        print_answer(
            format_text("The chance that it neither fails nor breaks an outcome's bound is "
                        "%.0f%%.",
                        100 * detail.success));
    return !isnan(detail.success) ||
           fail(error, "there is no model yet: %s", snapshot_unready(snapshot, 0));
}

static void print_outlook(const Setup *setup, const double *point, const EpochForecast *expected,
                          bool json) {
    if (json) {
        open_prediction(setup, 0, point);
        print_json_field(stdout, "epoch", expected->epoch);
        print_json_field(stdout, "mean", expected->mean);
        print_json_field(stdout, "median", expected->median);
        print_json_field(stdout, "low", expected->low);
        print_json_field(stdout, "high", expected->high);
        puts("}");
        return;
    }
    double scale = expected->upper - expected->lower;
    print_answer(format_text("At epoch %d, %s about %s (90%%: %s to %s).", expected->epoch,
                             setup->outcomes[0].name, insight_number(expected->median, scale).text,
                             insight_number(expected->low, scale).text,
                             insight_number(expected->high, scale).text));
}

static ThawSnapshot *fit_curves(const Study *study, Error *error) {
    ThawSnapshot *snapshot = thaw_snapshot_fit(study, NULL, error);
    if (!snapshot || thaw_snapshot_ready(snapshot))
        return snapshot;
    thaw_snapshot_free(snapshot);
    error_set(error, STATUS_FAILED, "there is no model yet: no run has reported a value");
    return NULL;
}

/* `trial` is 0 for a new configuration. */
static bool predict(const Study *study, int trial, const double *point, bool json, Error *error) {
    if (!study->setup.epochs) {
        Snapshot *snapshot = snapshot_fit(study);
        bool done = predict_values(snapshot, point, json, error);
        snapshot_free(snapshot);
        return done;
    }
    ThawSnapshot *snapshot = fit_curves(study, error);
    if (!snapshot)
        return false;
    ThawForecast forecast;
    thaw_snapshot_forecast(snapshot, trial, point, &forecast);
    thaw_snapshot_free(snapshot);
    if (forecast.fan_count)
        print_outlook(&study->setup, point, &forecast.fan[forecast.fan_count - 1], json);
    return forecast.fan_count || fail(error, "trial %d has no epochs left to forecast", trial);
}

static void print_point(const char *lead, const Space *space, const double *point) {
    char *text = point_write(space, point);
    print_line(stdout, "%s %s", lead, text);
    free(text);
}

/* Settings that are not given are the best trial's. */
static bool run_predict(Session *session, const Arguments *arguments, Error *error) {
    const Study *study = session_study(session);
    const Space *space = &study->setup.space;
    const Trial *best = study_best(study, 0);
    double point[MAX_PARAMS];
    for (int i = 0; i < space->count; i++)
        point[i] = best ? best->point[i] : NAN;
    if (!entry_settings(space, (Words){arguments->words + 1, arguments->word_count - 1}, point,
                        error))
        return false;
    for (int i = 0; i < space->count; i++)
        if (!param_applies(space, i, point))
            point[i] = NAN;
        else if (isnan(point[i]))
            return fail_usage(error, "give a value for %s too", space->params[i].name);
    bool json = argument_flag(arguments, "json");
    if (!json)
        print_point("At", space, point);
    if (trial_outside(&study->setup, &(Trial){.point = point}))
        print_line(stderr,
                   "cairn: these settings are outside the bounds, where the model knows little");
    else if (point_violates(&study->setup, point))
        print_line(stderr,
                   "cairn: these settings break a constraint, so the model knows little there");
    return predict(study, 0, point, json, error);
}

/* Insight */

typedef struct {
    Headroom headroom;
    Effects effects;
    Trust trust;
    Pressed pressed[MAX_PARAMS];
    int pressed_count;
} Answers;

static void print_answers(const Answers *answers, const Space *space, const Outcome *outcome) {
    puts("Should I stop?");
    print_answer(headroom_sentence(&answers->headroom, outcome));
    puts("\nWhich parameters matter?");
    Columns columns = {.count = 3, .indent = 2};
    for (int i = 0; i < answers->effects.count; i++) {
        const Effect *effect = &answers->effects.items[i];
        char *sentence = effect_sentence(effect, space);
        columns_add(&columns, "%s", space->params[effect->param].name);
        columns_add(&columns, "%3.0f%%", 100 * effect->share);
        columns_add(&columns, "%s", sentence);
        free(sentence);
    }
    columns_print(&columns, stdout);
    puts("\nCan I trust the model?");
    print_answer(trust_sentence(&answers->trust, outcome));
    puts("\nIs the best pressed against a bound?");
    for (int i = 0; i < answers->pressed_count; i++)
        print_answer(pressed_sentence(&answers->pressed[i], space));
    if (!answers->pressed_count)
        puts("  Not as far as the model can tell.");
}

static void print_answers_json(const Answers *answers, const Space *space, const Outcome *outcome) {
    open_json("outcome", outcome->name);
    print_json_field(stdout, "results", answers->headroom.results);
    print_json_field(stdout, "since_best", answers->headroom.since_best);
    print_json_field(stdout, "headroom", answers->headroom.gain);
    fputs(",\"importance\":{", stdout);
    for (int i = 0; i < answers->effects.count; i++) {
        fputs(i ? "," : "", stdout);
        print_json_text(stdout, space->params[answers->effects.items[i].param].name);
        printf(":%.4f", answers->effects.items[i].share);
    }
    printf("},\"held_out\":{\"count\":%d", answers->trust.count);
    print_json_field(stdout, "covered", answers->trust.covered);
    print_json_field(stdout, "error", answers->trust.error);
    print_json_field(stdout, "explained", answers->trust.explained);
    fputs("},\"pressed\":{", stdout);
    for (int i = 0; i < answers->pressed_count; i++) {
        fputs(i ? "," : "", stdout);
        print_json_text(stdout, space->params[answers->pressed[i].param].name);
        fputs(answers->pressed[i].high ? ":\"high\"" : ":\"low\"", stdout);
    }
    puts("}}");
}

static void answer_for(const Snapshot *snapshot, int outcome, bool json) {
    const Setup *setup = &snapshot_study(snapshot)->setup;
    Answers answers = {insight_headroom(snapshot, outcome), insight_effects(snapshot, outcome),
                       insight_trust(snapshot, outcome)};
    double best[MAX_PARAMS];
    if (snapshot_best(snapshot, outcome, best, &(Posterior){0}))
        answers.pressed_count = insight_pressed(snapshot, outcome, best, answers.pressed);
    (json ? print_answers_json : print_answers)(&answers, &setup->space, &setup->outcomes[outcome]);
    insight_effects_free(&answers.effects);
    free(answers.trust.points);
}

static bool answer_all(const Study *study, bool json, Error *error) {
    Snapshot *snapshot = snapshot_fit(study);
    int objectives = setup_objectives(&study->setup), answered = 0;
    for (int i = 0; i < objectives; i++) {
        if (snapshot_unready(snapshot, i))
            continue;
        if (objectives > 1 && !json)
            print_line(stdout, "== %s ==", study->setup.outcomes[i].name);
        answer_for(snapshot, i, json);
        if (i + 1 < objectives && !json)
            putchar('\n');
        answered++;
    }
    bool done = answered || fail(error, "there is no model yet: %s", snapshot_unready(snapshot, 0));
    snapshot_free(snapshot);
    return done;
}

static bool answer_curves(const Study *study, bool json, Error *error) {
    ThawSnapshot *snapshot = fit_curves(study, error);
    if (!snapshot)
        return false;
    EpochForecast expected;
    const Trial *best = thaw_snapshot_best(snapshot, &expected);
    if (best && !json) {
        printf("Which run is expected to end best?\n  Trial %d,", best->id);
        print_point("", &study->setup.space, best->point);
    }
    if (best)
        print_outlook(&study->setup, best->point, &expected, json);
    thaw_snapshot_free(snapshot);
    return best || fail(error, "no run counts yet");
}

static bool explain_trial(const Study *study, const char *word, bool json, Error *error) {
    int id;
    if (!word_int(word, "TRIAL", 1, INT_MAX, &id, error))
        return false;
    const Trial *trial = study_find(study, id);
    if (!trial)
        return fail(error, "there is no trial %d", id);
    if (json)
        return predict(study, id, trial->point, true, error);
    printf("Why trial %d,", id);
    print_point("", &study->setup.space, trial->point);
    print_answer(duplicate_text(trial->reason ? trial->reason : "It was not cairn's suggestion."));
    /* The reason stands even where there is no model to add to it. */
    predict(study, id, trial->point, false, &(Error){0});
    return true;
}

static bool run_insight(Session *session, const Arguments *arguments, Error *error) {
    const Study *study = session_study(session);
    bool json = argument_flag(arguments, "json");
    if (arguments->word_count > 1)
        return explain_trial(study, arguments->words[1], json, error);
    return (study->setup.epochs ? answer_curves : answer_all)(study, json, error);
}

static const Option JSON_OPTION[] = {{"json", 0, NULL, "print a line of JSON for each outcome"},
                                     {0}};

const Command INSIGHT_COMMAND = {
    .name = "insight",
    .usage = "FILE [TRIAL]",
    .help = "ask whether to stop, what matters and how good the model is; or why a trial",
    .least_words = 1,
    .most_words = 2,
    .options = JSON_OPTION,
    .examples = "cairn insight suzuki.cairn\n"
                "cairn insight suzuki.cairn 24\n",
    .run_on = run_insight,
};

const Command PREDICT_COMMAND = {
    .name = "predict",
    .usage = "FILE NAME=VALUE...",
    .help = "say what would happen at these settings; the others are the best trial's",
    .least_words = 2,
    .most_words = -1,
    .options = JSON_OPTION,
    .examples = "cairn predict suzuki.cairn temp=70 solvent=THF\n",
    .run_on = run_predict,
};
