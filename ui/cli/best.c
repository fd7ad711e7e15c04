/* `cairn best`: the best measured trial, the best predicted settings, and the Pareto front. */
#include "models/support/memory.h"
#include "ui/cli/study.h"
#include "ui/present/findings.h"
#include "ui/present/flags.h"
#include "ui/present/json.h"

#include <math.h>
#include <stdlib.h>

static const char INDENT[] = "           ";

static void put_trial(JsonWriter *json, const char *key, const Study *study,
                      const BestMeasured *best, const Trial *trial) {
    const Setup *setup = &study->setup;
    Replicates replicates = best->replicates[trial - study->trials];
    int epoch;
    json_open_object(json, key);
    json_put_number(json, "trial", trial->id);
    json_put_point(json, "params", &setup->space, trial->point);
    json_put_number(json, "value", trial_result(setup, trial, 0, &epoch));
    if (epoch)
        json_put_number(json, "epoch", epoch);
    if (setup->outcome_count > 1)
        json_put_results(json, "values", setup, trial);
    json_put_awaited(json, setup, trial);
    json_put_labels(json, trial);
    if (replicates.count > 1) {
        json_open_object(json, "replicates");
        json_put_number(json, "count", replicates.count);
        json_put_number(json, "mean", replicates.mean);
        json_put_number(json, "spread", replicates.spread);
        json_close(json);
    }
    json_close(json);
}

static void put_predicted(JsonWriter *json, const Setup *setup, const BestPredicted *best) {
    const Prediction *prediction = &best->prediction;
    json_open_object(json, "predicted");
    json_put_point(json, "params", &setup->space, best->point);
    json_put_number(json, "mean", prediction->mean);
    json_put_number(json, "low", prediction->low);
    json_put_number(json, "high", prediction->high);
    if (prediction->trial) {
        json_put_number(json, "trial", prediction->trial);
        json_put_number(json, "epoch", prediction->epoch);
        json_put_number(json, "median", prediction->median);
    }
    if (setup->outcome_count > 1) {
        json_open_object(json, "outcomes");
        for (int i = 0; i < setup->outcome_count; i++) {
            json_open_object(json, setup->outcomes[i].name);
            json_put_number(json, "mean", best->outcomes[i].mean);
            json_put_number(json, "low", best->outcomes[i].low);
            json_put_number(json, "high", best->outcomes[i].high);
            json_close(json);
        }
        json_close(json);
    }
    json_close(json);
}

/* `on_front` is NULL with one objective. */
static void print_json(const Study *study, const Findings *findings, const bool *on_front) {
    const BestMeasured *best = &findings->measured;
    JsonWriter json = json_begin(stdout);
    if (best->trial)
        put_trial(&json, "measured", study, best, best->trial);
    else
        json_put_text(&json, "measured", NULL);
    if (findings->predicted.none)
        json_put_text(&json, "predicted", NULL);
    else
        put_predicted(&json, &study->setup, &findings->predicted);
    if (best->outside)
        put_trial(&json, "outside", study, best, best->outside);
    if (best->awaiting)
        put_trial(&json, "awaiting", study, best, best->awaiting);
    if (best->elsewhere)
        put_trial(&json, "other_context", study, best, best->elsewhere);
    json_put_context(&json, &study->setup.space);
    if (best->by_mean)
        put_trial(&json, "by_mean", study, best, best->by_mean);
    if (on_front)
        json_open_array(&json, "front");
    for (int i = 0; on_front && i < study->count; i++)
        if (on_front[i])
            put_trial(&json, NULL, study, best, &study->trials[i]);
    json_end(&json);
}

static void print_remarks_below(const Sentences *remarks) {
    for (int i = 0; i < remarks->count; i++)
        print_line(stdout, "%s%s", INDENT, remarks->items[i]);
}

static void print_measured(const Study *study, const BestMeasured *best) {
    const Setup *setup = &study->setup;
    const Trial *trial = best->trial;
    int epoch;
    Numeral value = result_numeral(&setup->outcomes[0], trial_result(setup, trial, 0, &epoch));
    print_line(stdout,
               epoch ? "measured   %s=%s in trial %d at epoch %d" : "measured   %s=%s in trial %d",
               setup->outcomes[0].name, value.text, trial->id, epoch);
    print_point(INDENT, &setup->space, trial->point);
    for (int i = 1; i < setup->outcome_count; i++) {
        double other = trial_result(setup, trial, i, NULL);
        if (isnan(other))
            print_line(stdout, "%swith %s %s", INDENT, setup->outcomes[i].name,
                       result_awaited(setup, trial, i) ? "awaited" : "unknown");
        else
            print_line(stdout, "%swith %s=%s", INDENT, setup->outcomes[i].name,
                       result_numeral(&setup->outcomes[i], other).text);
    }
    for (int i = 0; i < trial->label_count; i++)
        print_line(stdout, "%s%s: %s", INDENT, trial->labels[i].name, trial->labels[i].text);
    Replicates replicates = best->replicates[trial - study->trials];
    if (replicates.count > 1)
        print_line(stdout, "%s%s", INDENT, replicates_phrase(replicates).text);
}

static void print_predicted(const Setup *setup, const BestPredicted *best) {
    const Prediction *prediction = &best->prediction;
    print_line(stdout,
               prediction->trial ? "predicted  %s=%s in trial %d at epoch %d" : "predicted  %s=%s",
               setup->outcomes[0].name, prediction_phrase(&setup->outcomes[0], prediction).text,
               prediction->trial, prediction->epoch);
    print_point(INDENT, &setup->space, best->point);
    for (int i = 1; i < setup->outcome_count; i++)
        if (!isnan(best->outcomes[i].mean))
            print_line(stdout, "%swith %s=%s", INDENT, setup->outcomes[i].name,
                       prediction_phrase(&setup->outcomes[i], &best->outcomes[i]).text);
    print_remarks_below(&best->remarks);
}

static void print_text(const Study *study, const Findings *findings, const bool *on_front) {
    if (*context_sentence(study).text)
        print_line(stdout, "%s", context_sentence(study).text);
    if (findings->measured.none)
        print_line(stdout, "measured   none: %s", findings->measured.none);
    else
        print_measured(study, &findings->measured);
    print_remarks_below(&findings->measured.remarks);
    if (findings->predicted.none)
        print_line(stdout, "predicted  none: %s", findings->predicted.none);
    else
        print_predicted(&study->setup, &findings->predicted);
    Phrase awaited = awaited_phrase(study);
    if (*awaited.text)
        print_line(stdout, "awaited    %s", awaited.text);
    if (on_front && findings->measured.trial) {
        puts("\nPareto front: no other trial beats one of these in every objective");
        print_trials(study, on_front, NULL);
    }
}

static bool run_best(Session *session, const Arguments *arguments, Error *error) {
    Study *study = argument_study(session, arguments, error);
    if (!study)
        return false;
    Model *model = model_fit(study);
    Findings findings = findings_best(model, 0);
    bool *on_front =
        setup_objectives(&study->setup) > 1 ? allocate(study->count, sizeof(bool)) : NULL;
    if (on_front)
        study_front(study, on_front);
    (argument_flag(arguments, "json") ? print_json : print_text)(study, &findings, on_front);
    free(on_front);
    findings_free(&findings);
    model_free(model);
    study_free(study);
    return true;
}

const Command BEST_COMMAND = {
    .name = "best",
    .usage = "FILE [--fix NAME=VALUE] [--json]",
    .help = "show the best measured trial and the best predicted settings",
    .least_words = 1,
    .most_words = 1,
    .options =
        (const Option[]){{"fix", 0, "NAME=VALUE", "the context at hand (default: the latest)"},
                         {"json", 0, NULL, "print one line of JSON"},
                         {0}},
    .examples = "cairn best suzuki.cairn\n"
                "cairn best suzuki.cairn --json\n",
    .run_on = run_best,
};
