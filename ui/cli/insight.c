/* `cairn insight` and `cairn predict`. */
#include "core/domain/check.h"
#include "models/support/memory.h"
#include "sessions/actions/entry.h"
#include "ui/cli/command.h"
#include "ui/cli/output.h"
#include "ui/present/findings.h"
#include "ui/present/json.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 78 };

/* Indented, and broken at spaces. */
static void print_wrapped(const char *text) {
    for (const char *line = text; *line; line += strspn(line, " ")) {
        size_t length = strlen(line);
        const char *gap = length > LINE_WIDTH ? memrchr(line, ' ', LINE_WIDTH) : NULL;
        length = gap ? (size_t)(gap - line) : length > LINE_WIDTH ? strcspn(line, " ") : length;
        print_line(stdout, "  %.*s", (int)length, line);
        line += length;
    }
}

static void print_sentences(const Sentences *sentences) {
    for (int i = 0; i < sentences->count; i++)
        print_wrapped(sentences->items[i]);
}

static JsonWriter begin_outcome(const Setup *setup, int outcome) {
    JsonWriter json = json_begin(stdout);
    json_put_text(&json, "outcome", setup->outcomes[outcome].name);
    return json;
}

static void put_prediction(JsonWriter *json, const Space *space, const double *point,
                           const Prediction *prediction) {
    json_put_point(json, "params", space, point);
    if (prediction->epoch)
        json_put_number(json, "epoch", prediction->epoch);
    json_put_number(json, "mean", prediction->mean);
    if (prediction->epoch)
        json_put_number(json, "median", prediction->median);
    json_put_number(json, "low", prediction->low);
    json_put_number(json, "high", prediction->high);
}

/* What would happen at these settings */

static void print_prediction(const Setup *setup, int outcome, const double *point,
                             const Prediction *prediction, bool as_json) {
    if (!as_json) {
        Sentences sentences = prediction_sentences(setup, outcome, point, prediction);
        print_sentences(&sentences);
        sentences_free(&sentences);
        return;
    }
    JsonWriter json = begin_outcome(setup, outcome);
    put_prediction(&json, &setup->space, point, prediction);
    json_put_number(&json, "measured_low", prediction->measured_low);
    json_put_number(&json, "measured_high", prediction->measured_high);
    json_put_number(&json, "better", prediction->better);
    json_put_number(&json, "success", prediction->success);
    json_end(&json);
}

/* For every outcome that has a model. `trial` is 0 for a new one. */
static bool predict(const Study *study, int trial, const double *point, bool json, Error *error) {
    Model *model = model_fit(study);
    Prediction prediction = {.success = NAN};
    bool predicted = false;
    for (int i = 0; i < study->setup.outcome_count; i++)
        if (!model_unready(model, i) && model_predict(model, i, trial, point, &prediction)) {
            if (trial && !json && !predicted)
                puts("As the model sees it now:");
            print_prediction(&study->setup, i, point, &prediction, json);
            predicted = true;
        }
    if (!json && risk_phrase(&prediction).text[0])
        print_wrapped(risk_phrase(&prediction).text);
    const char *unready = model_unready(model, 0);
    model_free(model);
    return predicted || (unready ? fail(error, "there is no model yet: %s", unready)
                                 : fail(error, "trial %d has no epochs left to forecast", trial));
}

/* Settings that are not given are the best trial's. */
static bool run_predict(Session *session, const Arguments *arguments, Error *error) {
    const Study *study = session_study(session);
    const Space *space = &study->setup.space;
    const Trial *best = study_best(study, 0) ?: study_best_outside(study, 0);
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
        print_point("At ", space, point);
    bool outside = trial_outside(&study->setup, &(Trial){.point = point});
    if (outside || point_violates(&study->setup, point))
        print_line(stderr, "cairn: these settings %s; trust the model only near its results",
                   outside ? "are outside the space" : "break a constraint");
    return predict(study, 0, point, json, error);
}

/* Insight */

static void print_findings(const Setup *setup, const Findings *findings) {
    puts(findings->stop_question);
    print_sentences(&findings->stop);
    print_sentences(&findings->measured.remarks);
    print_sentences(&findings->predicted.remarks);
    puts("\nWhich parameters matter?");
    Columns columns = {.count = 3, .indent = 2};
    for (int i = 0; i < findings->importance.count; i++) {
        const Effect *effect = &findings->importance.items[i];
        columns_add(&columns, "%s", setup->space.params[effect->param].name);
        columns_add(&columns, "%3.0f%%", 100 * effect->share);
        columns_add(&columns, "%s", findings->effects.items[i]);
    }
    columns_print(&columns, stdout);
    print_sentences(&findings->effect_remarks);
    puts("\nCan I trust the model?");
    print_sentences(&findings->trust_answer);
    puts("\nIs the best pressed against a bound?");
    print_sentences(&findings->pressed_answer);
}

static void print_findings_json(const Setup *setup, const Findings *findings) {
    const Space *space = &setup->space;
    const BestPredicted *best = &findings->predicted;
    JsonWriter json = begin_outcome(setup, findings->outcome);
    if (!best->none && best->prediction.trial) {
        put_prediction(&json, space, best->point, &best->prediction);
        json_put_number(&json, "trial", best->prediction.trial);
    }
    json_put_number(&json, "results", findings->headroom.results);
    json_put_number(&json, "since_best", findings->headroom.since_best);
    json_put_number(&json, "headroom", findings->headroom.gain);
    json_open_object(&json, "importance");
    for (int i = 0; i < findings->importance.count; i++) {
        const Effect *effect = &findings->importance.items[i];
        json_put_number(&json, space->params[effect->param].name, round(1e4 * effect->share) / 1e4);
    }
    json_close(&json);
    json_open_object(&json, "held_out");
    json_put_number(&json, "count", findings->trust.count);
    json_put_number(&json, "covered", findings->trust.covered);
    json_put_number(&json, "error", findings->trust.error);
    json_put_number(&json, "explained", findings->trust.explained);
    if (findings->trust.epoch)
        json_put_number(&json, "epoch", findings->trust.epoch);
    json_close(&json);
    json_open_object(&json, "pressed");
    for (int i = 0; i < space->count; i++)
        if (findings->pressed[i])
            json_put_text(&json, space->params[i].name, findings->pressed[i] > 0 ? "high" : "low");
    json_close(&json);
    if (findings->measured.outside)
        json_put_number(&json, "outside", findings->measured.outside->id);
    json_end(&json);
}

static bool answer_all(const Study *study, bool json, Error *error) {
    Model *model = model_fit(study);
    int objectives = setup_objectives(&study->setup), answered = 0;
    for (int i = 0; i < objectives; i++) {
        if (model_unready(model, i))
            continue;
        if (objectives > 1 && !json)
            print_line(stdout, "== %s ==", study->setup.outcomes[i].name);
        Findings findings = findings_all(model, i, NULL);
        (json ? print_findings_json : print_findings)(&study->setup, &findings);
        findings_free(&findings);
        if (i + 1 < objectives && !json)
            putchar('\n');
        answered++;
    }
    bool done = answered || fail(error, "there is no model yet: %s", model_unready(model, 0));
    model_free(model);
    return done;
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
    print_point(" ", &study->setup.space, trial->point);
    print_wrapped(trial->reason ? trial->reason : "It was not cairn's suggestion.");
    /* The reason keeps the figures of its day. It stands even where there is no model to add to it.
     */
    predict(study, id, trial->point, false, &(Error){0});
    return true;
}

static bool run_insight(Session *session, const Arguments *arguments, Error *error) {
    const Study *study = session_study(session);
    bool json = argument_flag(arguments, "json");
    if (arguments->word_count > 1)
        return explain_trial(study, arguments->words[1], json, error);
    return answer_all(study, json, error);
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
