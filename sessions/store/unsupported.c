#include "sessions/store/unsupported.h"

#include <math.h>
#include <stddef.h>

static const char *unsupported_in_setup(const SetupVersion *version) {
    const Setup *setup = &version->setup;
    if (version->source)
        return "it learns from earlier campaigns";
    if (setup->hunch_count)
        return "it has hunches";
    if (setup->epochs && setup->outcome_count > 1)
        return "it has several values for an epoch";
    if (version->previous && setup->outcome_count > version->previous->setup.outcome_count)
        return "it has an outcome that was added midway";
    for (int i = 0; i < setup->space.count; i++)
        if (setup->space.params[i].context)
            return "it has context";
    for (int i = 0; i < setup->outcome_count; i++) {
        const Outcome *outcome = &setup->outcomes[i];
        if (outcome->formula)
            return "it has a computed outcome";
        if (outcome->has_range || outcome->has_limits || outcome->has_noise)
            return "an outcome has a target range, limits or a known noise";
    }
    return NULL;
}

static const char *unsupported_in_trial(const Setup *setup, const Trial *trial) {
    for (int i = 0; i < setup->outcome_count; i++)
        if (trial->states[i] != VALUE_PLAIN ||
            (trial->status == TRIAL_DONE && !setup->epochs && isnan(trial->values[i])))
            return "a trial has only some of its values";
    return trial->queued ? "it has a queued trial" : NULL;
}

const char *unsupported_feature(const StudyHistory *history, int position) {
    const char *found = NULL;
    for (int i = history_setups_after(history, position); !found && i < history->setup_count; i++)
        found = unsupported_in_setup(history->setups[i]);
    for (int i = history_trials_after(history, position); !found && i < history->trial_count; i++)
        found = unsupported_in_trial(&history->trials[i].under->setup, &history->trials[i].trial);
    return found;
}
