#include "ui/present/flags.h"

#include "core/domain/check.h"
#include "core/surrogate/extremes.h"
#include "core/surrogate/snapshot.h"
#include "models/support/memory.h"
#include "ui/present/axis.h"

#include <math.h>

TrialFlags *flags_find(const Study *study, int outcome) {
    const Setup *setup = &study->setup;
    ScratchMark mark = scratch_mark();
    bool *violates = scratch(study->count, sizeof *violates);
    bool *on_front = scratch(study->count, sizeof *on_front);
    Replicates *replicates = scratch(study->count, sizeof *replicates);
    bool several = setup_objectives(setup) > 1;
    const Trial *best = study_best(study, 0), *better = study_best_outside(study, 0);
    const Trial *promising = study_best_awaiting(study, 0);
    if (several)
        study_front(study, on_front);
    study_violations(study, violates);
    study_replicates(study, outcome, replicates);
    TrialFlags *flags = allocate(study->count, sizeof *flags);
    for (int i = 0; i < study->count; i++) {
        const Trial *trial = &study->trials[i];
        bool has_result = !isnan(trial_result(setup, trial, outcome, NULL)) && !trial->excluded;
        bool counts = trial_counts(setup, trial), outside = trial_outside(setup, trial);
        bool in_context = point_in_context(&setup->space, trial->point);
        flags[i] =
            (TrialFlags){.eligible = counts && !outside && !violates[i] && in_context,
                         .leading = several ? on_front[i] : trial == best,
                         .beats_best = !several && best && trial == better,
                         .promising = !several && trial == promising,
                         .other_context = !in_context,
                         .excluded = trial->excluded,
                         .outside = outside,
                         .breaks_constraint = violates[i],
                         .misses_bound = trial_standing(setup, trial) == STANDING_MISSES_BOUND,
                         .no_checkpoint = trial->no_checkpoint && trial->status == TRIAL_FROZEN,
                         .replicates = has_result ? replicates[i] : (Replicates){0}};
    }
    for (int k = 0; k < setup->outcome_count; k++) {
        Extremes extremes = extremes_find(study, k);
        for (int i = 0; i < study->count; i++)
            flags[i].extremes[k] = extremes_flag(&extremes, observed_value(&study->trials[i], k));
    }
    scratch_release(mark);
    return flags;
}

Phrase flags_phrase(const Setup *setup, const TrialFlags *flags) {
    Phrase phrase = {0};
    phrase_join(&phrase, flags->excluded ? "excluded" : "");
    phrase_join(&phrase, flags->outside ? "outside the space" : "");
    phrase_join(&phrase, flags->breaks_constraint ? "breaks a constraint" : "");
    phrase_join(&phrase, flags->beats_best ? "better than the best" : "");
    phrase_join(&phrase, flags->promising ? "best if in spec" : "");
    phrase_join(&phrase, flags->misses_bound ? "misses a bound" : "");
    for (int k = 0; k < setup->outcome_count; k++)
        if (flags->extremes[k] != VALUE_USUAL) {
            phrase_join(&phrase, flags->extremes[k] == VALUE_PENALTY ? "penalty" : "suspect");
            phrase_add(&phrase, setup->outcome_count > 1 ? " (%s)" : "", setup->outcomes[k].name);
        }
    phrase_join(&phrase, flags->no_checkpoint ? "no checkpoint" : "");
    return phrase;
}

Phrase replicates_phrase(Replicates replicates) {
    return phrase_of("%d replicates: mean %s, spread %s", replicates.count,
                     number_on_scale(replicates.mean, replicates.spread).text,
                     number_rounded(replicates.spread, 3).text);
}

bool was_moved(const double *point, const double *planned, int index) {
    return planned && !isnan(planned[index]) && planned[index] != point[index];
}
