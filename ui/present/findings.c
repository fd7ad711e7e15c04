#include "ui/present/findings.h"

#include "core/insight/effect_range.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/priors.h"
#include "ui/present/run_words.h"

#include <math.h>
#include <stdlib.h>

/* Where even the best prediction has less chance of success than this, it points nowhere. */
static const double HOPELESS = 0.005;

const Trial *find_by_mean(const Study *study, int outcome, const Trial *best,
                          const Replicates *replicates) {
    const Outcome *goal = &study->setup.outcomes[outcome];
    Replicates own = replicates[best - study->trials];
    if (own.count < 2)
        return NULL;
    const Trial *found = NULL;
    double top = outcome_merit(goal, own.mean);
    bool *eligible = allocate(study->count, sizeof *eligible);
    study_eligible(study, eligible);
    for (int i = 0; i < study->count; i++)
        if (eligible[i] && replicates[i].count && outcome_merit(goal, replicates[i].mean) > top) {
            top = outcome_merit(goal, replicates[i].mean);
            found = &study->trials[i];
        }
    free(eligible);
    return found;
}

static void find_measured(const Study *study, Findings *findings) {
    BestMeasured *best = &findings->measured;
    best->trial = study_best(study, findings->outcome);
    best->outside = study_best_outside(study, findings->outcome);
    best->awaiting = study_best_awaiting(study, findings->outcome);
    best->elsewhere = study_best_elsewhere(study, findings->outcome);
    best->replicates = allocate(study->count, sizeof *best->replicates);
    study_replicates(study, findings->outcome, best->replicates);
    best->by_mean =
        best->trial ? find_by_mean(study, findings->outcome, best->trial, best->replicates) : NULL;
    if (best->trial)
        describe_ending(&study->setup, best->trial, &best->remarks);
    describe_measured(study, findings);
}

static void predict_outcomes(const Model *model, int outcome, BestPredicted *best) {
    for (int i = 0; i < model_study(model)->setup.outcome_count; i++)
        if (i == outcome)
            best->outcomes[i] = best->prediction;
        else if (!model_predict_beside(model, i, best->point, &best->prediction,
                                       &best->outcomes[i]))
            best->outcomes[i] = prediction_exact(0, 0, NAN);
}

static void find_predicted(const Model *model, Findings *findings) {
    BestPredicted *best = &findings->predicted;
    const Study *study = model_study(model);
    best->none = model_unready(model, findings->outcome);
    /* A formula alone would point to a corner, whatever is made there. */
    for (int i = 0;
         study->setup.outcomes[findings->outcome].formula && i < study->setup.outcome_count; i++)
        if (outcome_has_bounds(&study->setup.outcomes[i]))
            best->none = best->none ?: model_unready(model, i);
    if (!best->none && !model_best(model, findings->outcome, best->point, &best->prediction))
        best->none = model_snapshot(model) ? "no settings were found that can be run"
                                           : findings->measured.none;
    if (!best->none && best->prediction.success < HOPELESS)
        best->none = "the model expects no settings to work and be in spec";
    if (best->none)
        return;
    predict_outcomes(model, findings->outcome, best);
    const Trial *run = study_find(study, best->prediction.trial);
    const char *alone = sources_alone_text(study, findings->outcome);
    if (*alone)
        sentences_add(&best->remarks, "%s", alone);
    if (best->prediction.success < 0.5)
        sentences_add(
            &best->remarks,
            "The best prediction is more likely than not to fail or to miss a required bound.");
    if (run && run->no_checkpoint && best->prediction.epoch > run->epochs_run)
        sentences_add(&best->remarks,
                      "Trial %d has no checkpoint, so it must be trained from the start.", run->id);
}

static bool is_cancelled(const atomic_bool *cancel) {
    return cancel && *cancel;
}

/* Each costs the square of the number of results, so in a large study the later effects, which are
 * the lesser, go without. */
static void find_ranges(const Model *model, Findings *findings, const atomic_bool *cancel) {
    static const double MOST_WORK = 3e7;
    double work = 0;
    Importance *importance = &findings->importance;
    for (Effect *effect = importance->items; effect < importance->items + importance->count;
         effect++) {
        work += effect->count * square(findings->headroom.results + 100);
        if (work > MOST_WORK || is_cancelled(cancel))
            return;
        effect->low = allocate(effect->count, sizeof *effect->low);
        effect->high = allocate(effect->count, sizeof *effect->high);
        effect_ranges(model, findings->outcome, effect, effect->low, effect->high);
    }
}

/* `trusted` is the model of the best prediction. */
static void find_answers(const Model *model, const Model *trusted, Findings *findings,
                         const atomic_bool *cancel) {
    const Study *study = model_study(model);
    const BestPredicted *best = &findings->predicted;
    int outcome = findings->outcome;
    findings->headroom = insight_headroom(trusted, outcome, best->none ? NULL : &best->prediction);
    if (!best->none)
        insight_pressed(trusted, outcome, best->point, findings->pressed);
    if (!is_cancelled(cancel))
        findings->importance = insight_importance(trusted, outcome);
    if (!is_cancelled(cancel))
        findings->trust = insight_trust(model, outcome);
    describe_stop(study, findings);
    describe_pressed(study, findings);
    describe_effects(study, findings);
    describe_trust(study, findings);
}

/* One result that may be a slip must not decide what is recommended. */
static Model *leave_out_suspects(const Model *model, Findings *findings) {
    const Study *study = model_study(model);
    Model *rest = model_without_suspects(model);
    if (rest && model_unready(rest, findings->outcome)) {
        model_free(rest);
        return NULL;
    }
    for (const Trial *trial = study->trials; rest && trial < study->trials + study->count; trial++)
        if (snapshot_flag(model_snapshot(model), findings->outcome, trial) == VALUE_SUSPECT)
            sentences_add(&findings->predicted.remarks,
                          "The best prediction leaves out trial %d, which may be a slip.",
                          trial->id);
    return rest;
}

typedef enum { FIND_BEST, FIND_ALL, FIND_PICTURED } FindingsWanted;

static Findings find(const Model *model, int outcome, FindingsWanted wanted,
                     const atomic_bool *cancel) {
    const Study *study = model_study(model);
    Findings findings = {.outcome = outcome,
                         .objective = outcome < setup_objectives(&study->setup),
                         .headroom = {.results = study_count_results(study, outcome),
                                      .since_best = -1,
                                      .leader = NAN,
                                      .ceiling = NAN,
                                      .gain = NAN}};
    Model *rest = findings.objective ? leave_out_suspects(model, &findings) : NULL;
    if (findings.objective) {
        find_measured(study, &findings);
        find_predicted(rest ?: model, &findings);
    } else {
        findings.measured.none = findings.predicted.none =
            outcome_is_tracked(&study->setup.outcomes[outcome])
                ? "this outcome is only tracked"
                : "this outcome is only kept within bounds";
    }
    if (wanted != FIND_BEST && !model_unready(model, outcome))
        find_answers(model, rest ?: model, &findings, cancel);
    if (wanted == FIND_PICTURED)
        find_ranges(rest ?: model, &findings, cancel);
    model_free(rest);
    return findings;
}

Findings findings_best(const Model *model, int outcome) {
    return find(model, outcome, FIND_BEST, NULL);
}

Findings findings_all(const Model *model, int outcome, const atomic_bool *cancel) {
    return find(model, outcome, FIND_ALL, cancel);
}

Findings findings_pictured(const Model *model, int outcome, const atomic_bool *cancel) {
    return find(model, outcome, FIND_PICTURED, cancel);
}

void findings_free(Findings *findings) {
    free(findings->measured.replicates);
    free(findings->trust.points);
    importance_free(&findings->importance);
    sentences_free(&findings->measured.remarks);
    sentences_free(&findings->predicted.remarks);
    sentences_free(&findings->stop);
    sentences_free(&findings->trust_answer);
    sentences_free(&findings->pressed_answer);
    sentences_free(&findings->effects);
    sentences_free(&findings->effect_remarks);
    *findings = (Findings){0};
}
