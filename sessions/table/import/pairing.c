#include "sessions/table/import/pairing.h"

#include "core/space/point_set.h"
#include "models/support/memory.h"

#include <math.h>
#include <stdlib.h>

enum { ROUGH_BITS = 10, MAX_TRIES = 64 };

Matcher matcher_new(const Rows *rows, const Trial *formers, int former_count) {
    return (Matcher){.rows = rows,
                     .study = rows->study,
                     .formers = formers,
                     .former_count = former_count,
                     .pairings = allocate(rows->count, sizeof(Pairing)),
                     .taken = allocate(rows->study->count, sizeof(bool))};
}

void matcher_free(Matcher *matcher) {
    free(matcher->pairings);
    free(matcher->taken);
}

/* A row without a result leaves a trial that has one free for the row that brought it. */
void matcher_pair(Matcher *matcher, int row, const Trial *trial, Fate fate) {
    matcher->pairings[row] = (Pairing){.fate = fate, .trial = trial};
    matcher->taken[trial - matcher->study->trials] =
        !lacks_result(&matcher->rows->items[row].trial) || trial->status == TRIAL_PENDING;
}

void matcher_unpair(Matcher *matcher, int row) {
    if (matcher->pairings[row].trial)
        matcher->taken[matcher->pairings[row].trial - matcher->study->trials] = false;
    matcher->pairings[row] = (Pairing){0};
}

/* A log that was imported before its first validation held only nan, and passed for diverged. */
static bool outlives(const Trial *read, const Trial *stored) {
    return stored->status == TRIAL_DIVERGED && !stored->curve_count && read->curve_count &&
           read->curve[0].epoch > stored->epochs_run;
}

bool same_content(const Setup *setup, const Trial *read, const Trial *stored) {
    return same_point(&setup->space, read->point, stored->point) &&
           same_results(setup, read, stored) &&
           (shared_epochs(read, stored) || outlives(read, stored) ||
            shared_values(setup, read, stored) > 0 ||
            (read->status == stored->status && !has_curves(read) &&
             (setup->epochs || read->status != TRIAL_DONE)));
}

static double round_bits(double value) {
    int exponent = 0;
    double mantissa = frexp(value, &exponent);
    return ldexp(round(ldexp(mantissa, ROUGH_BITS)), exponent - ROUGH_BITS);
}

enum { EVERY_OUTCOME = -1 };

/* A rough key finds numbers that a spreadsheet has rounded. It leaves curves out, as a resumed
 * run's log starts in the middle of one. A key by one outcome finds trials with other gaps. */
typedef struct {
    bool rough;
    int outcome;
} KeyKind;

/* Returns false if the trial has no such key. */
static bool make_key(const Setup *setup, const Trial *trial, const ContentSearch *search,
                     KeyKind kind, double *key) {
    const Space *space = &setup->space;
    int width = 0;
    for (const Param *param = space->params; width < space->count; param++, width++) {
        bool open = (search->skips && width == search->skipped) ||
                    (search->any_conditions && param->context && param->kind != PARAM_CATEGORY);
        key[width] = open ? 0 : setting_of(space, trial->point, width);
    }
    for (int i = 0; i < setup->outcome_count; i++) {
        bool counts = search->by_result && !setup->outcomes[i].formula &&
                      (kind.outcome == EVERY_OUTCOME || kind.outcome == i);
        bool by_curve = !i && trial->curve_count && !kind.rough;
        key[width++] = !counts ? 0 : by_curve ? trial->curve[0].value : trial->values[i];
    }
    for (int i = 0; kind.rough && i < width; i++)
        key[i] = round_bits(key[i]);
    key[width] = search->by_identity ? origin_identity(trial->origin) : 0;
    return kind.outcome == EVERY_OUTCOME || has_value(trial, kind.outcome);
}

/* The entries of a search are the study's trials, and then their former selves. */
static const Trial *entry_at(const Matcher *matcher, int entry) {
    int count = matcher->study->count;
    return entry < count ? &matcher->study->trials[entry] : &matcher->formers[entry - count];
}

/* Walks a chain of entries with one key, unlinking those that are taken. Where many that share a
 * key may not fit, it gives up early, or a large table would cost its size squared. */
static void pair_from_chain(Matcher *matcher, int row, const ContentSearch *search, KeyKind kind,
                            int *link, int *next) {
    const Study *study = matcher->study;
    const Trial *read = &matcher->rows->items[row].trial;
    bool limited = kind.rough || kind.outcome != EVERY_OUTCOME || search->picky ||
                   search->fate == FATE_CORRECTS || (read->origin && !search->by_identity);
    for (int tries = 0; *link >= 0 && tries < MAX_TRIES;) {
        const Trial *entry = entry_at(matcher, *link);
        const Trial *trial = *link < study->count ? entry : study_find(study, entry->id);
        if (!trial || matcher->taken[trial - study->trials]) {
            *link = next[*link];
        } else if (search->fits(&study->setup, read, entry)) {
            matcher_pair(matcher, row, trial, search->fate);
            matcher->pairings[row].former = entry != trial;
            return;
        } else {
            link = &next[*link];
            tries += limited;
        }
    }
}

static bool is_free(const Matcher *matcher, int row) {
    return !matcher->pairings[row].trial && !row_is_blank(&matcher->rows->items[row]);
}

static void search_once(Matcher *matcher, const ContentSearch *search, KeyKind kind) {
    int first = 0, trials = matcher->study->count;
    while (first < matcher->rows->count && !is_free(matcher, first))
        first++;
    if (first == matcher->rows->count)
        return;
    const Setup *setup = &matcher->study->setup;
    int entries = trials + (search->fate == FATE_KNOWN ? matcher->former_count : 0);
    int *heads = allocate(entries, sizeof *heads), *next = allocate(entries, sizeof *next);
    PointSet keys = {.width = setup->space.count + setup->outcome_count + 1};
    double key[MAX_PARAMS + MAX_OUTCOMES + 1];
    for (int entry = entries - 1; entry >= 0; entry--) {
        if (entry < trials &&
            (matcher->taken[entry] || (search->eligible && !search->eligible[entry])))
            continue;
        if (!make_key(setup, entry_at(matcher, entry), search, kind, key))
            continue;
        int known = keys.count, index = point_set_add(&keys, key);
        next[entry] = index < known ? heads[index] : -1;
        heads[index] = entry;
    }
    for (int i = first; keys.count && i < matcher->rows->count; i++) {
        if (!is_free(matcher, i) ||
            !make_key(setup, &matcher->rows->items[i].trial, search, kind, key))
            continue;
        int index = point_set_find(&keys, key);
        if (index >= 0)
            pair_from_chain(matcher, i, search, kind, &heads[index], next);
    }
    point_set_free(&keys);
    free(heads);
    free(next);
}

void matcher_search(Matcher *matcher, ContentSearch search) {
    const Setup *setup = &matcher->study->setup;
    bool gaps = search.by_result && !setup->epochs && setup->outcome_count > 1;
    for (int outcome = EVERY_OUTCOME; outcome < (gaps ? setup->outcome_count : 0); outcome++) {
        search_once(matcher, &search, (KeyKind){.outcome = outcome});
        search_once(matcher, &search, (KeyKind){.outcome = outcome, .rough = true});
    }
}
