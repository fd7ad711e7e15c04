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
            (read->status == stored->status && !read->curve_count));
}

static double round_bits(double value) {
    int exponent = 0;
    double mantissa = frexp(value, &exponent);
    return ldexp(round(ldexp(mantissa, ROUGH_BITS)), exponent - ROUGH_BITS);
}

/* A rough key finds numbers that a spreadsheet has rounded. It leaves curves out, as a resumed
 * run's log starts in the middle of one. */
static void make_key(const Space *space, const Trial *trial, const ContentSearch *search,
                     bool rough, double *key) {
    for (int i = 0; i < space->count; i++)
        key[i] = search->skips && i == search->skipped ? 0 : setting_of(space, trial->point, i);
    double result = trial->curve_count && !rough ? trial->curve[0].value : trial->values[0];
    key[space->count] = search->by_result ? result : 0;
    for (int i = 0; rough && i <= space->count; i++)
        key[i] = round_bits(key[i]);
    key[space->count + 1] = search->by_identity ? origin_identity(trial->origin) : 0;
}

/* The entries of a search are the study's trials, and then their former selves. */
static const Trial *entry_at(const Matcher *matcher, int entry) {
    int count = matcher->study->count;
    return entry < count ? &matcher->study->trials[entry] : &matcher->formers[entry - count];
}

/* Walks a chain of entries with one key, unlinking those that are taken. Where many that share a
 * key may not fit, it gives up early, or a large table would cost its size squared. */
static void pair_from_chain(Matcher *matcher, int row, const ContentSearch *search, bool rough,
                            int *link, int *next) {
    const Study *study = matcher->study;
    const Trial *read = &matcher->rows->items[row].trial;
    bool limited = rough || search->fate == FATE_CORRECTS || (read->origin && !search->by_identity);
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

static void search_once(Matcher *matcher, const ContentSearch *search, bool rough) {
    int first = 0, trials = matcher->study->count;
    while (first < matcher->rows->count && !is_free(matcher, first))
        first++;
    if (first == matcher->rows->count)
        return;
    const Space *space = &matcher->study->setup.space;
    int entries = trials + (search->fate == FATE_KNOWN ? matcher->former_count : 0);
    int *heads = allocate(entries, sizeof *heads), *next = allocate(entries, sizeof *next);
    PointSet keys = {.width = space->count + 2};
    double key[MAX_PARAMS + 2];
    for (int entry = entries - 1; entry >= 0; entry--) {
        if (entry < trials &&
            (matcher->taken[entry] || (search->eligible && !search->eligible[entry])))
            continue;
        make_key(space, entry_at(matcher, entry), search, rough, key);
        int known = keys.count, index = point_set_add(&keys, key);
        next[entry] = index < known ? heads[index] : -1;
        heads[index] = entry;
    }
    for (int i = first; keys.count && i < matcher->rows->count; i++) {
        if (!is_free(matcher, i))
            continue;
        make_key(space, &matcher->rows->items[i].trial, search, rough, key);
        int index = point_set_find(&keys, key);
        if (index >= 0)
            pair_from_chain(matcher, i, search, rough, &heads[index], next);
    }
    point_set_free(&keys);
    free(heads);
    free(next);
}

void matcher_search(Matcher *matcher, ContentSearch search) {
    search_once(matcher, &search, false);
    search_once(matcher, &search, true);
}
