/* `cairn best`: the best measured trial, the best predicted settings, and the Pareto front. */
#include "models/support/memory.h"
#include "sessions/run/folder.h"
#include "sessions/run/template.h"
#include "ui/cli/study.h"
#include "ui/present/advice.h"
#include "ui/present/best_json.h"
#include "ui/present/flags.h"
#include "ui/present/run_words.h"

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

/* For a study of a program: where the best trial's files are, and its settings as options and as
 * overrides. */
static void print_to_take_away(const Session *session, const Study *study, const Trial *best) {
    char *runs = runs_find(session);
    if (runs && folder_has_files(runs, best->id) && best->checkpoint != CHECKPOINT_NONE)
        print_line(stdout, "files      %s/%d", runs, best->id);
    if (runs || study->setup.epochs) {
        char *options = pasted_settings(&study->setup.space, best->point, "--");
        char *overrides = pasted_settings(&study->setup.space, best->point, "");
        print_line(stdout, "paste      %s", options);
        print_line(stdout, "%s%s", INDENT, overrides);
        free(options);
        free(overrides);
    }
    free(runs);
}

static bool print_command(const Study *study, char *const *command, Error *error) {
    const Trial *best = study_best(study, 0);
    if (!template_check(command, &study->setup.space, (bool[MAX_PARAMS]){0}, error))
        return false;
    if (!best)
        return fail(error, "there is no best trial: %s", no_best_text(study));
    Texts words = template_fill(command, &study->setup.space, best->point);
    for (int i = 0; i < words.count; i++) {
        fputs(i ? " " : "", stdout);
        put_shell_word(stdout, words.items[i]);
    }
    putchar('\n');
    texts_free(&words);
    return true;
}

static void print_text(const Session *session, const Study *study, const Findings *findings) {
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
    if (findings->measured.trial)
        print_to_take_away(session, study, findings->measured.trial);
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
    /* Only another context, or the checkpoints, need a copy, which is large for a large study. */
    Study *copy = NULL;
    if ((argument_flag(arguments, "fix") || session_study(session)->setup.epochs) &&
        !(copy = argument_study(session, arguments, error)))
        return false;
    const Study *study = copy ?: session_study(session);
    if (arguments->rest && *arguments->rest) {
        bool printed = print_command(study, arguments->rest, error);
        study_free(copy);
        return printed;
    }
    Model *model = model_fit(study);
    Findings findings = findings_best(model, 0);
    model_free(model);
    if (argument_flag(arguments, "json"))
        print_json(study, &findings);
    else
        print_text(session, study, &findings);
    findings_free(&findings);
    study_free(copy);
    return true;
}

const Command BEST_COMMAND = {
    .name = "best",
    .usage = "FILE [--fix NAME=VALUE] [--json] [-- COMMAND...]",
    .help = "show the best measured trial and the best predicted settings",
    .least_words = 1,
    .most_words = 1,
    .takes_rest = true,
    .options =
        (const Option[]){{"fix", 0, "NAME=VALUE", "the context at hand (default: the latest)"},
                         {"json", 0, NULL, "print one line of JSON"},
                         {0}},
    .examples = "cairn best suzuki.cairn\n"
                "cairn best suzuki.cairn --json\n"
                "cairn best net.cairn -- python train.py --lr {lr}\n",
    .run_on = run_best,
};
