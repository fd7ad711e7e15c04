/* `cairn best`: the best measured trial, the best predicted settings, and the Pareto front. */
#include "models/support/memory.h"
#include "ui/cli/study.h"
#include "ui/present/findings.h"
#include "ui/present/flags.h"
#include "ui/present/json.h"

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
        json_put_values(json, "values", setup, trial->values);
    if (replicates.count > 1) {
        json_open_object(json, "replicates");
        json_put_number(json, "count", replicates.count);
        json_put_number(json, "mean", replicates.mean);
        json_put_number(json, "spread", replicates.spread);
        json_close(json);
    }
    json_close(json);
}

static void put_predicted(JsonWriter *json, const Space *space, const BestPredicted *best) {
    const Prediction *prediction = &best->prediction;
    json_open_object(json, "predicted");
    json_put_point(json, "params", space, best->point);
    json_put_number(json, "mean", prediction->mean);
    json_put_number(json, "low", prediction->low);
    json_put_number(json, "high", prediction->high);
    if (prediction->trial) {
        json_put_number(json, "trial", prediction->trial);
        json_put_number(json, "epoch", prediction->epoch);
        json_put_number(json, "median", prediction->median);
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
        put_predicted(&json, &study->setup.space, &findings->predicted);
    if (best->outside)
        put_trial(&json, "outside", study, best, best->outside);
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
    Numeral value = number_exact(trial_result(setup, trial, 0, &epoch));
    print_line(stdout,
               epoch ? "measured   %s=%s in trial %d at epoch %d" : "measured   %s=%s in trial %d",
               setup->outcomes[0].name, value.text, trial->id, epoch);
    print_point(INDENT, &setup->space, trial->point);
    for (int i = 1; i < setup->outcome_count; i++)
        print_line(stdout, "%swith %s=%s", INDENT, setup->outcomes[i].name,
                   number_exact(trial_result(setup, trial, i, NULL)).text);
    Replicates replicates = best->replicates[trial - study->trials];
    if (replicates.count > 1)
        print_line(stdout, "%s%s", INDENT, replicates_phrase(replicates).text);
}

static void print_predicted(const Setup *setup, const BestPredicted *best) {
    const Prediction *prediction = &best->prediction;
    char *text = prediction_text(prediction);
    print_line(stdout,
               prediction->trial ? "predicted  %s=%s in trial %d at epoch %d" : "predicted  %s=%s",
               setup->outcomes[0].name, text, prediction->trial, prediction->epoch);
    free(text);
    print_point(INDENT, &setup->space, best->point);
    print_remarks_below(&best->remarks);
}

static void print_text(const Study *study, const Findings *findings, const bool *on_front) {
    if (findings->measured.none)
        print_line(stdout, "measured   none: %s", findings->measured.none);
    else
        print_measured(study, &findings->measured);
    print_remarks_below(&findings->measured.remarks);
    if (findings->predicted.none)
        print_line(stdout, "predicted  none: %s", findings->predicted.none);
    else
        print_predicted(&study->setup, &findings->predicted);
    if (on_front && findings->measured.trial) {
        puts("\nPareto front: no other trial beats one of these in every objective");
        print_trials(study, on_front, NULL);
    }
}

static bool run_best(Session *session, const Arguments *arguments, Error *error) {
    (void)error;
    const Study *study = session_study(session);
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
    return true;
}

const Command BEST_COMMAND = {
    .name = "best",
    .usage = "FILE [--json]",
    .help = "show the best measured trial and the best predicted settings",
    .least_words = 1,
    .most_words = 1,
    .options = (const Option[]){{"json", 0, NULL, "print one line of JSON"}, {0}},
    .examples = "cairn best suzuki.cairn\n"
                "cairn best suzuki.cairn --json\n",
    .run_on = run_best,
};
