#include "ui/tui/awaited.h"

#include "core/domain/results.h"

bool awaits_any(const Setup *setup, const Trial *trial, unsigned outcomes) {
    for (int i = 0; i < setup->outcome_count; i++)
        if (outcomes >> i & 1 && result_awaited(setup, trial, i))
            return true;
    return false;
}

const Trial *next_awaiting(const Study *study, int from, unsigned outcomes) {
    for (int i = 0; study->setup.outcome_count > 1 && i < study->count; i++)
        if (awaits_any(&study->setup, &study->trials[(from + i) % study->count], outcomes))
            return &study->trials[(from + i) % study->count];
    return NULL;
}

const Trial *first_awaiting(const Study *study) {
    unsigned needed = 0;
    for (int i = 0; i < study->setup.outcome_count; i++)
        needed |= (unsigned)!outcome_is_tracked(&study->setup.outcomes[i]) << i;
    return next_awaiting(study, 0, needed) ?: next_awaiting(study, 0, ALL_OUTCOMES);
}
