#include "sessions/store/unsupported.h"

#include <stddef.h>

const char *unsupported_feature(const StudyHistory *history, int position) {
    for (int i = history_trials_after(history, position); i < history->trial_count; i++) {
        const Trial *trial = &history->trials[i].trial;
        for (int k = 0; k < history->trials[i].under->setup.outcome_count; k++)
            if (trial->states[k] != VALUE_PLAIN && trial->states[k] != VALUE_FAILED)
                return "a value is set aside, or known only as a limit";
    }
    return NULL;
}
