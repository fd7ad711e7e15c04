/* A row is paired by the first of these that applies: its trial number and settings; its settings
 * and results; its number, where the table is a run sheet; its settings, with a waiting trial.
 * Numbers are passed over in a table whose rows the study holds under other numbers. */
#include "sessions/table/import/match.h"

#include "core/space/point_set.h"
#include "models/support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_DIGITS = 6, EXACT_BITS = 53, ROUGH_BITS = 10, MAX_TRIES = 64 };
/* How far along its axis a setting strays from the plan in practice. */
static const double NEAR = 0.15;

bool same_number(double read, double stored) {
    if (read == stored || (isnan(read) && isnan(stored)))
        return true;
    if (!(fabs(read - stored) <= 1e-5 * fabs(stored)))
        return false;
    for (int digits = 15; digits >= (read == floor(read) ? 15 : LEAST_DIGITS); digits--)
        if (round_digits(stored, digits) == read)
            return true;
    return false;
}

/* A trial from before a condition keeps a value that no longer applies, and that no row has. */
static double setting_of(const Space *space, const double *point, int index) {
    return param_applies(space, index, point) ? point[index] : NAN;
}

bool same_point(const Space *space, const double *read, const double *stored) {
    for (int i = 0; i < space->count; i++)
        if (!same_number(setting_of(space, read, i), setting_of(space, stored, i)))
            return false;
    return true;
}

bool same_settings(const Space *space, const Trial *read, const Trial *stored) {
    return same_point(space, read->point, stored->point) ||
           (stored->planned && same_point(space, read->point, stored->planned));
}

/* The number of epochs at which both curves have a value; -1 if one of those differs. */
static int shared_epochs(const Trial *read, const Trial *stored) {
    int shared = 0;
    for (int i = 0, j = 0; i < read->curve_count && j < stored->curve_count;) {
        CurvePoint left = read->curve[i], right = stored->curve[j];
        if (left.epoch == right.epoch && !same_number(left.value, right.value))
            return -1;
        shared += left.epoch == right.epoch;
        i += left.epoch <= right.epoch;
        j += left.epoch >= right.epoch;
    }
    return shared;
}

bool same_results(const Setup *setup, const Trial *read, const Trial *stored) {
    if (setup->epochs)
        return shared_epochs(read, stored) >= 0;
    bool same = read->status == stored->status;
    for (int i = 0; i < setup->outcome_count; i++)
        same = same && same_number(read->values[i], stored->values[i]);
    return same;
}

typedef struct {
    const Rows *rows;
    const Study *study;
    const Trial *formers;
    int former_count;
    Pairing *pairings;
    bool *taken; /* [study->count] */
} Matcher;

static bool lacks_result(const Trial *trial) {
    return trial->status == TRIAL_PENDING && !trial->curve_count;
}

/* A row without a result leaves a trial that has one free for the row that brought it. */
static void pair(Matcher *matcher, int row, const Trial *trial, Fate fate) {
    matcher->pairings[row] = (Pairing){fate, trial};
    matcher->taken[trial - matcher->study->trials] =
        !lacks_result(&matcher->rows->items[row].trial) || trial->status == TRIAL_PENDING;
}

/* The trial that has the number of a row, if neither is paired yet. */
static const Trial *namesake(const Matcher *matcher, int row) {
    const Trial *trial = study_find(matcher->study, matcher->rows->items[row].trial.id);
    return trial && !matcher->pairings[row].trial && !matcher->taken[trial - matcher->study->trials]
               ? trial
               : NULL;
}

static bool is_waiting(const Trial *trial) {
    return trial->status == TRIAL_PENDING || trial->status == TRIAL_FROZEN;
}

/* Whether the row may be the trial with some settings changed at the bench. */
static bool resembles(const Space *space, const Trial *read, const Trial *stored) {
    int equal = 0, near = 0;
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        double a = read->point[i], b = stored->point[i];
        bool same = same_number(a, b);
        if (same && !param_choices(param) && a > param->low && a < param->high && a != floor(a))
            return true;
        equal += same;
        near += same || (param->kind != PARAM_CATEGORY &&
                         fabs(param_to_unit(param, a) - param_to_unit(param, b)) <= NEAR);
    }
    return near == space->count || 2 * equal > space->count;
}

/* What the rows show of whether their trial numbers are this study's. */
typedef struct {
    int numbered, found, alike, exact;
    int pending, pending_alike;
    int issued; /* exact, and waiting or suggested: the study cannot have that number from the table
                 */
} NumberEvidence;

static NumberEvidence weigh_numbers(const Matcher *matcher) {
    const Space *space = &matcher->study->setup.space;
    NumberEvidence evidence = {0};
    for (int i = 0; i < matcher->rows->count; i++) {
        const Trial *read = &matcher->rows->items[i].trial, *trial = namesake(matcher, i);
        evidence.numbered += read->id > 0;
        if (!trial)
            continue;
        bool exact = same_settings(space, read, trial),
             alike = exact || resembles(space, read, trial);
        evidence.found++;
        evidence.exact += exact;
        evidence.issued += exact && (trial->reason || is_waiting(trial));
        evidence.alike += alike;
        evidence.pending += trial->status == TRIAL_PENDING;
        evidence.pending_alike += trial->status == TRIAL_PENDING && alike;
    }
    return evidence;
}

static bool numbers_are_ours(const NumberEvidence *evidence) {
    return evidence->exact ? 2 * evidence->alike >= evidence->found
                           : 2 * evidence->alike > evidence->numbered;
}

static void pair_by_number(Matcher *matcher, const NumberEvidence *evidence) {
    const Setup *setup = &matcher->study->setup;
    const ImportOptions *options = matcher->rows->options;
    for (int i = 0; i < matcher->rows->count; i++) {
        const Trial *read = &matcher->rows->items[i].trial, *trial = namesake(matcher, i);
        if (!trial)
            continue;
        bool here = same_settings(&setup->space, read, trial);
        bool agrees = same_results(setup, read, trial);
        bool open = is_waiting(trial) || (trial->status == TRIAL_DROPPED && !agrees);
        bool stale =
            lacks_result(read) && !is_waiting(trial) && (here || numbers_are_ours(evidence));
        bool closes = open && (agrees || !setup->epochs) && here;
        if (!stale && (options->overwrite || closes))
            pair(matcher, i, trial, options->overwrite ? FATE_CORRECTS : FATE_CLOSES);
        else if (stale || (here && agrees && !options->again))
            pair(matcher, i, trial, FATE_KNOWN);
    }
}

/* A table of old results may number its next rows as our pending trials happen to be numbered, so
 * the rows for those must bear their numbers out among themselves. If only its own old rows do, and
 * it is no export, it may just have grown. */
static void pair_changed_settings(Matcher *matcher, const NumberEvidence *evidence) {
    const Setup *setup = &matcher->study->setup;
    bool grown = evidence->exact && !evidence->issued && matcher->rows->roles.status < 0;
    if (grown || !numbers_are_ours(evidence) || 2 * evidence->pending_alike < evidence->pending)
        return;
    for (int i = 0; i < matcher->rows->count; i++) {
        const Trial *trial = namesake(matcher, i);
        if (trial && trial->status == TRIAL_PENDING &&
            (!setup->epochs || same_results(setup, &matcher->rows->items[i].trial, trial)))
            pair(matcher, i, trial, FATE_CLOSES);
    }
}

/* One search among the trials, and their former selves, for each row that is not paired yet. */
typedef struct {
    Fate fate;
    int bits; /* of each number that go into the hash */
} ContentSearch;

/* A resumed run's log starts in the middle of its curve, so a rough key leaves curves out. */
static double key_result(const Trial *trial, ContentSearch search) {
    if (search.fate != FATE_KNOWN)
        return 0;
    return trial->curve_count && search.bits == EXACT_BITS ? trial->curve[0].value
                                                           : trial->values[0];
}

static void make_key(const Setup *setup, const Trial *trial, ContentSearch search, double *key) {
    int width = setup->space.count;
    for (int i = 0; i <= width; i++) {
        double value =
            i < width ? setting_of(&setup->space, trial->point, i) : key_result(trial, search);
        int exponent = 0;
        double mantissa = frexp(value, &exponent);
        key[i] = ldexp(round(ldexp(mantissa, search.bits)), exponent - search.bits);
    }
}

/* A log that was imported before its first validation held only nan, and passed for diverged. */
static bool outlives(const Trial *read, const Trial *stored) {
    return stored->status == TRIAL_DIVERGED && !stored->curve_count && read->curve_count &&
           read->curve[0].epoch > stored->epochs_run;
}

static bool fits(const Setup *setup, const Trial *read, const Trial *stored, Fate fate) {
    if (!same_point(&setup->space, read->point, stored->point))
        return false;
    if (fate == FATE_KNOWN)
        return same_results(setup, read, stored) &&
               (shared_epochs(read, stored) || outlives(read, stored) ||
                (read->status == stored->status && !read->curve_count));
    return !read->curve_count ? stored->status == TRIAL_PENDING
                              : read->curve[0].epoch > stored->epochs_run;
}

static const Trial *entry_at(const Matcher *matcher, int entry) {
    int count = matcher->study->count;
    return entry < count ? &matcher->study->trials[entry] : &matcher->formers[entry - count];
}

/* Walks a chain of entries with one key, unlinking those that are taken. */
static void pair_from_chain(Matcher *matcher, int row, ContentSearch search, int *link, int *next) {
    const Study *study = matcher->study;
    for (int tries = 0; *link >= 0 && tries < MAX_TRIES;) {
        const Trial *entry = entry_at(matcher, *link), *trial = study_find(study, entry->id);
        if (!trial || matcher->taken[trial - study->trials]) {
            *link = next[*link];
        } else if (fits(&study->setup, &matcher->rows->items[row].trial, entry, search.fate)) {
            pair(matcher, row, trial, search.fate);
            matcher->pairings[row].former = entry != trial;
            return;
        } else {
            link = &next[*link];
            tries += search.bits != EXACT_BITS;
        }
    }
}

static void pair_by_content(Matcher *matcher, ContentSearch search) {
    const Setup *setup = &matcher->study->setup;
    int entries = matcher->study->count + (search.fate == FATE_KNOWN ? matcher->former_count : 0);
    int *heads = allocate(entries, sizeof *heads), *next = allocate(entries, sizeof *next);
    PointSet keys = {.width = setup->space.count + 1};
    double key[MAX_PARAMS + 1];
    for (int entry = entries - 1; entry >= 0; entry--) {
        const Trial *trial = entry_at(matcher, entry);
        if (search.fate == FATE_CLOSES && !is_waiting(trial))
            continue;
        make_key(setup, trial, search, key);
        int known = keys.count, index = point_set_add(&keys, key);
        next[entry] = index < known ? heads[index] : -1;
        heads[index] = entry;
    }
    for (int i = 0; keys.count && i < matcher->rows->count; i++) {
        const Row *row = &matcher->rows->items[i];
        if (matcher->pairings[i].trial || row_is_blank(row))
            continue;
        make_key(setup, &row->trial, search, key);
        int index = point_set_find(&keys, key);
        if (index >= 0)
            pair_from_chain(matcher, i, search, &heads[index], next);
    }
    point_set_free(&keys);
    free(heads);
    free(next);
}

static void search_for(Matcher *matcher, Fate fate) {
    pair_by_content(matcher, (ContentSearch){fate, EXACT_BITS});
    pair_by_content(matcher, (ContentSearch){fate, ROUGH_BITS});
}

/* Pairs the rows that the study has, and keeps those pairs if they show that an earlier import gave
 * this table's rows new numbers. */
static bool pair_renumbered(Matcher *matcher, const NumberEvidence *evidence) {
    const Rows *rows = matcher->rows;
    if (rows->options->again || rows->options->overwrite || evidence->exact == evidence->numbered)
        return false;
    search_for(matcher, FATE_KNOWN);
    int renumbered = 0;
    for (int i = 0; i < rows->count; i++) {
        const Trial *read = &rows->items[i].trial, *known = matcher->pairings[i].trial;
        const Trial *trial = study_find(matcher->study, read->id);
        renumbered += read->id && known && known != trial &&
                      !(trial && same_settings(&matcher->study->setup.space, read, trial));
    }
    if (renumbered > evidence->issued && 2 * renumbered >= evidence->exact)
        return true;
    memset(matcher->pairings, 0, rows->count * sizeof *matcher->pairings);
    memset(matcher->taken, 0, matcher->study->count * sizeof *matcher->taken);
    return false;
}

/* A row that differs from its trial could be a correction, or out of date, or something else. */
static bool check_leftovers(const Matcher *matcher, const NumberEvidence *evidence, Error *error) {
    const Rows *rows = matcher->rows;
    if (!numbers_are_ours(evidence) && evidence->pending < evidence->numbered)
        return true;
    for (int i = 0; i < rows->count; i++) {
        const Row *row = &rows->items[i];
        const Trial *trial = namesake(matcher, i);
        if (trial && !row_is_blank(row))
            return fail(error,
                        "%s, line %d: trial %d has %s in the study; give --overwrite to take the "
                        "table's instead, or --ignore trial if these are other experiments",
                        rows->table->source, row->line, trial->id,
                        same_settings(&matcher->study->setup.space, &row->trial, trial)
                            ? "another result"
                            : "other settings");
    }
    return true;
}

bool match_rows(const Rows *rows, const Trial *formers, int former_count, Pairing *pairings,
                Error *error) {
    Matcher matcher = {rows,         rows->study, formers,
                       former_count, pairings,    allocate(rows->study->count, sizeof(bool))};
    NumberEvidence evidence = weigh_numbers(&matcher);
    bool foreign = pair_renumbered(&matcher, &evidence);
    if (!foreign) {
        pair_by_number(&matcher, &evidence);
        if (!rows->options->again)
            search_for(&matcher, FATE_KNOWN);
        pair_changed_settings(&matcher, &evidence);
    }
    search_for(&matcher, FATE_CLOSES);
    bool sound = foreign || rows->options->again || check_leftovers(&matcher, &evidence, error);
    free(matcher.taken);
    return sound;
}
