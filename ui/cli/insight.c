/* `cairn insight` and `cairn predict`. */
#include "core/domain/check.h"
#include "models/support/memory.h"
#include "sessions/actions/entry.h"
#include "ui/cli/study.h"
#include "ui/present/findings.h"
#include "ui/present/json.h"
#include "ui/present/priors.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 80 };

/* Broken at spaces. */
static void print_indented(int indent, const char *text) {
    size_t width = LINE_WIDTH - indent;
    for (const char *line = text; *line; line += strspn(line, " ")) {
        size_t length = strlen(line);
        const char *gap = length > width ? memrchr(line, ' ', width) : NULL;
        length = gap ? (size_t)(gap - line) : length > width ? strcspn(line, " ") : length;
        print_line(stdout, "%*s%.*s", indent, "", (int)length, line);
        line += length;
    }
}

static void print_wrapped(const char *text) {
    print_indented(2, text);
}

static void print_sentences(const Sentences *sentences) {
    for (int i = 0; i < sentences->count; i++)
        print_wrapped(sentences->items[i]);
}

static void print_context(const Study *study) {
    Phrase context = context_sentence(study);
    if (*context.text)
        print_line(stdout, "%s", context.text);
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
    if (setup->outcomes[outcome].formula)
        json_put_bool(&json, "computed", true);
    json_end(&json);
}

/* For every outcome that has a model. `trial` is 0 for a new one. */
static bool predict(const Study *study, int trial, const double *point, bool json, Error *error) {
    const Setup *setup = &study->setup;
    Model *model = model_fit(study);
    Prediction prediction;
    Phrase risk = {0};
    bool predicted = false;
    for (int i = 0; i < setup->outcome_count; i++)
        if (!model_unready(model, i) && model_predict(model, i, trial, point, &prediction)) {
            if (trial && !json && !predicted)
                puts("As the model sees it now:");
            print_prediction(setup, i, point, &prediction, json);
            risk = *risk.text ? risk : risk_phrase(&prediction);
            predicted = true;
        }
    if (predicted && !json) {
        for (int i = 0; i < setup->outcome_count; i++)
            if (model_unready(model, i))
                print_wrapped(phrase_of("No prediction of %s: %s.", setup->outcomes[i].name,
                                        model_unready(model, i))
                                  .text);
        print_wrapped(risk.text);
        print_wrapped(model_unready(model, 0) ? "" : sources_alone_text(study, 0));
    }
    const char *unready = model_unready(model, 0);
    model_free(model);
    return predicted || (unready ? fail(error, "there is no model yet: %s", unready)
                                 : fail(error, "trial %d has no epochs left to forecast", trial));
}

/* Settings that are not given are the best trial's, in the context at hand. */
static bool read_point(const Study *study, Words words, double *point, Error *error) {
    const Space *space = &study->setup.space;
    const Trial *best = study_best(study, 0) ?: study_best_awaiting(study, 0) ?: study_best_elsewhere(study, 0) ?: study_best_outside(study, 0);
    for (int i = 0; i < space->count; i++)
        point[i] = space->params[i].context ? space->params[i].now : best ? best->point[i] : NAN;
    if (!entry_settings(space, words, point, error))
        return false;
    for (int i = 0; i < space->count; i++)
        if (!param_applies(space, i, point))
            point[i] = NAN;
        else if (isnan(point[i]))
            return fail_usage(error, "give a value for %s too", space->params[i].name);
    return true;
}

static bool predict_typed(const Study *study, Words words, bool json, Error *error) {
    double point[MAX_PARAMS];
    if (!read_point(study, words, point, error))
        return false;
    if (!json) {
        print_context(study);
        print_point("At ", &study->setup.space, point);
    }
    bool outside = trial_outside(&study->setup, &(Trial){.point = point});
    if (outside || point_violates(&study->setup, point))
        print_line(stderr, "cairn: these settings %s; trust the model only near its results",
                   outside ? "are outside the space" : "break a constraint");
    return predict(study, 0, point, json, error);
}

static bool run_predict(Session *session, const Arguments *arguments, Error *error) {
    if (arguments->word_count < 2 && !argument_text(arguments, "fix"))
        return fail_usage(error, "give the settings to predict at, as NAME=VALUE");
    Words words = {arguments->words + 1, arguments->word_count - 1};
    Study *fixed = argument_study(session, arguments, error);
    Study *study = fixed ? entry_study_at(fixed, words, error) : NULL;
    bool done = study && predict_typed(study, words, argument_flag(arguments, "json"), error);
    study_free(study);
    study_free(fixed);
    return done;
}

/* Insight */

static void print_findings(const Setup *setup, const Findings *findings) {
    if (findings->objective) {
        puts(findings->stop_question);
        print_sentences(&findings->stop);
        print_sentences(&findings->measured.remarks);
        print_sentences(&findings->predicted.remarks);
        putchar('\n');
    }
    puts("Which parameters matter?");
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
    if (findings->objective) {
        puts("\nIs the best pressed against a bound?");
        print_sentences(&findings->pressed_answer);
    }
}

static void print_priors(const Priors *priors) {
    puts(PRIORS_QUESTION);
    for (const PriorItem *item = priors->items; item < priors->items + priors->count; item++) {
        print_line(stdout, "  %s: %s", item->title.text, item->verdict.text);
        for (int i = 0; i < item->details.count; i++)
            print_indented(4, item->details.items[i]);
    }
    print_sentences(&priors->remarks);
}

static void put_trust(JsonWriter *json, const Trust *trust) {
    json_open_object(json, "held_out");
    json_put_number(json, "count", trust->count);
    json_put_number(json, "covered", trust->covered);
    json_put_number(json, "error", trust->count ? trust->error : NAN);
    json_put_number(json, "explained", trust->count ? trust->explained : NAN);
    if (trust->epoch)
        json_put_number(json, "epoch", trust->epoch);
    json_close(json);
}

static void print_findings_json(const Setup *setup, const Findings *findings,
                                const Priors *priors) {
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
    if (setup->outcomes[findings->outcome].formula) {
        json_put_text(&json, "held_out", NULL);
        json_put_bool(&json, "computed", true);
    } else {
        put_trust(&json, &findings->trust);
    }
    json_open_object(&json, "pressed");
    for (int i = 0; i < space->count; i++)
        if (findings->pressed[i])
            json_put_text(&json, space->params[i].name, findings->pressed[i] > 0 ? "high" : "low");
    json_close(&json);
    if (findings->measured.outside)
        json_put_number(&json, "outside", findings->measured.outside->id);
    if (findings->measured.awaiting)
        json_put_number(&json, "awaiting", findings->measured.awaiting->id);
    json_put_context(&json, space);
    priors_put_json(&json, setup, priors);
    json_end(&json);
}

static void answer_one(const Model *model, int outcome, const Priors *priors, bool json) {
    const Setup *setup = &model_study(model)->setup;
    const char *unready = model_unready(model, outcome);
    Findings findings = findings_all(model, outcome, NULL);
    if (json)
        print_findings_json(setup, &findings, priors);
    else if (unready)
        print_line(stdout, "There is no model yet: %s.", unready);
    else
        print_findings(setup, &findings);
    findings_free(&findings);
}

/* JSON has no line for an outcome that is only bounded, so one objective gives one document. */
static bool answer_all(const Study *study, bool json, Error *error) {
    const Setup *setup = &study->setup;
    Model *model = model_fit(study);
    Priors priors = priors_find(model);
    const char *unready = NULL;
    bool ready = false;
    for (int i = 0; i < setup->outcome_count; i++) {
        unready = unready ?: model_unready(model, i);
        ready |= !setup->outcomes[i].formula && !model_unready(model, i);
    }
    bool done =
        ready || !unready || priors.count || fail(error, "there is no model yet: %s", unready);
    if (done && !json)
        print_context(study);
    for (int i = 0; done && i < setup->outcome_count; i++) {
        const Outcome *outcome = &setup->outcomes[i];
        if (json && (model_unready(model, i)
                         ? ready || i
                         : !outcome_is_objective(outcome) && !outcome_is_tracked(outcome)))
            continue;
        if (i && !json)
            putchar('\n');
        if (setup->outcome_count > 1 && !json)
            print_line(stdout, "== %s ==", outcome->name);
        answer_one(model, i, &priors, json);
    }
    if (priors.count && !json) {
        putchar('\n');
        print_priors(&priors);
    }
    priors_free(&priors);
    model_free(model);
    return done;
}

/* The trial is judged in its own context, unless one is `fixed`. */
static bool explain_trial(Study *study, const char *word, bool fixed, bool json, Error *error) {
    int id;
    if (!word_int(word, "TRIAL", 1, INT_MAX, &id, error))
        return false;
    const Trial *trial = study_find(study, id);
    if (!trial)
        return fail(error, "there is no trial %d", id);
    for (int i = 0; !fixed && i < study->setup.space.count; i++)
        if (study->setup.space.params[i].context)
            study_set_context(study, i, trial->point[i]);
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
    Study *study = argument_study(session, arguments, error);
    bool json = argument_flag(arguments, "json");
    bool done = study && (arguments->word_count > 1
                              ? explain_trial(study, arguments->words[1],
                                              argument_text(arguments, "fix"), json, error)
                              : answer_all(study, json, error));
    study_free(study);
    return done;
}

static const Option OPTIONS[] = {
    {"fix", 0, "NAME=VALUE", "the context at hand (default: the latest)"},
    {"json", 0, NULL, "print a line of JSON for each outcome"},
    {0}};

const Command INSIGHT_COMMAND = {
    .name = "insight",
    .usage = "FILE [TRIAL]",
    .help = "ask whether to stop, what matters and how good the model is; or why a trial",
    .least_words = 1,
    .most_words = 2,
    .options = OPTIONS,
    .examples = "cairn insight suzuki.cairn\n"
                "cairn insight suzuki.cairn 24\n",
    .run_on = run_insight,
};

const Command PREDICT_COMMAND = {
    .name = "predict",
    .usage = "FILE NAME=VALUE...",
    .help = "say what would happen at these settings; the others are the best trial's",
    .least_words = 1,
    .most_words = -1,
    .options = OPTIONS,
    .examples = "cairn predict suzuki.cairn temp=70 solvent=THF\n",
    .run_on = run_predict,
};
