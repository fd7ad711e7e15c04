/* `cairn best`: the best measured trial, the best predicted settings, and the Pareto front. */
#include "models/support/memory.h"
#include "ui/cli/study.h"
#include "ui/present/best_json.h"
#include "ui/present/flags.h"

#include <math.h>
#include <stdlib.h>

static const char INDENT[] = "           ";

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

static void print_text(const Study *study, const Findings *findings) {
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
    if (setup_objectives(&study->setup) > 1 && findings->measured.trial) {
        bool *on_front = allocate(study->count, sizeof *on_front);
        study_front(study, on_front);
        puts("\nPareto front: no other trial beats one of these in every objective");
        print_trials(study, on_front, NULL);
        free(on_front);
    }
}

static void print_json(const Study *study, const Findings *findings) {
    JsonWriter json = json_begin(stdout);
    json_put_best(&json, study, findings);
    json_end(&json);
}

static bool run_best(Session *session, const Arguments *arguments, Error *error) {
    Study *study = argument_study(session, arguments, error);
    if (!study)
        return false;
    Model *model = model_fit(study);
    Findings findings = findings_best(model, 0);
    (argument_flag(arguments, "json") ? print_json : print_text)(study, &findings);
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
