/* A row is paired by the first of these that applies: its trial number and settings; its settings,
 * results and bookkeeping; its number, where the table is a run sheet; its settings, with a trial
 * that awaits its values; nearly all of its cells, as a revision. Numbers are passed over in a
 * table whose rows the study holds under other numbers. */
#include "sessions/table/import/match.h"

#include "models/support/memory.h"
#include "sessions/table/import/revisions.h"

#include <math.h>
#include <stdlib.h>

/* How far along its axis a setting lands from the plan in practice. */
static const double NEAR = 0.15;

static bool is_waiting(const Trial *trial) {
    return trial->status == TRIAL_PENDING || trial->status == TRIAL_FROZEN;
}

/* The trial that has the number of a row, if neither is paired yet. Each day's table may count from
 * 1, so a trial that came from one with another date or name is not meant. */
static const Trial *namesake(const Matcher *matcher, int row) {
    const Trial *read = &matcher->rows->items[row].trial,
                *trial = study_find(matcher->study, read->id);
    if (!trial || matcher->pairings[row].trial || matcher->taken[trial - matcher->study->trials])
        return NULL;
    if (matcher->rows->items[row].named || trial->reason || trial->status == TRIAL_PENDING)
        return trial;
    /* Labels may have been corrected, in the study or in its export. */
    const Setup *setup = &matcher->study->setup;
    if (read->label_count && same_content(setup, read, trial) &&
        (matcher->rows->roles.status >= 0 || shared_labels(read, trial) > 0))
        return trial;
    OriginDifference difference = origins_compare(read->origin, trial->origin);
    return difference.date || difference.name ? NULL : trial;
}

/* Whether the row may be the trial with some settings changed at the bench. */
static bool resembles(const Space *space, const Trial *read, const Trial *stored) {
    int equal = 0, near = 0;
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        double a = read->point[i], b = stored->point[i];
        bool same = same_number(a, b);
        if (same && !param->context && !param_choices(param) && a > param->low && a < param->high &&
            a != floor(a))
            return true;
        equal += same;
        near += same || param->context ||
                (param->kind != PARAM_CATEGORY &&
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
        bool exact = meets_plan(space, read, trial),
             alike = exact || matcher->rows->items[i].named || resembles(space, read, trial);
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

static void pair_by_number(Matcher *matcher, const NumberEvidence *evidence, bool overwrite) {
    const Setup *setup = &matcher->study->setup;
    const ImportOptions *options = matcher->rows->options;
    for (int i = 0; i < matcher->rows->count; i++) {
        const Trial *read = &matcher->rows->items[i].trial, *trial = namesake(matcher, i);
        if (!trial)
            continue;
        bool here = meets_plan(&setup->space, read, trial);
        bool agrees = same_results(setup, read, trial);
        bool open = is_waiting(trial) || (trial->status == TRIAL_DROPPED && !agrees);
        bool stale = lacks_result(read) && !is_waiting(trial) &&
                     (here || (numbers_are_ours(evidence) && !matcher->rows->annotates));
        bool closes = open && (agrees || !setup->epochs) && here;
        if (!stale && (overwrite || closes))
            matcher_pair(matcher, i, trial, overwrite ? FATE_CORRECTS : FATE_CLOSES);
        else if (stale || (here && agrees && !options->again))
            matcher_pair(matcher, i, trial, FATE_KNOWN);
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
            matcher_pair(matcher, i, trial, FATE_CLOSES);
    }
}

static bool is_known(const Setup *setup, const Trial *read, const Trial *stored) {
    return same_content(setup, read, stored) && !origins_compare(read->origin, stored->origin).any;
}

static void pair_known(Matcher *matcher) {
    ContentSearch search = {
        .fate = FATE_KNOWN, .fits = is_known, .by_result = true, .by_identity = true};
    if (matcher->rows->bookkeeping.count)
        matcher_search(matcher, search);
    search.by_identity = false;
    matcher_search(matcher, search);
}

static bool is_awaited(const Setup *setup, const Trial *read, const Trial *stored) {
    return (same_point(&setup->space, read->point, stored->point) ||
            meets_plan(&setup->space, read, stored)) &&
           (read->curve_count ? read->curve[0].epoch > stored->epochs_run
                              : stored->status == TRIAL_PENDING);
}

/* The row has only values that the trial lacks, and nothing says that it is another experiment. */
static bool is_late(const Setup *setup, const Trial *read, const Trial *stored) {
    OriginDifference difference = origins_compare(read->origin, stored->origin);
    bool only_gaps = setup->epochs ? !read->curve_count && read->epochs_run <= stored->epochs_run &&
                                         !shared_epochs(read, stored)
                                   : !shared_values(setup, read, stored);
    return only_gaps && fills_gaps(setup, read, stored) &&
           same_point(&setup->space, read->point, stored->point) && !difference.date &&
           !difference.name && shared_labels(read, stored) >= 0;
}

static void pair_awaited(Matcher *matcher) {
    const Study *study = matcher->study;
    bool *waiting = allocate(study->count, sizeof *waiting);
    for (int i = 0; i < study->count; i++)
        for (int k = 0; k < study->setup.outcome_count; k++)
            waiting[i] = waiting[i] || !has_value(&study->trials[i], k);
    ContentSearch search = {
        .fate = FATE_CLOSES, .fits = is_late, .picky = true, .eligible = waiting};
    if (study->setup.outcome_count > 1 && !matcher->rows->options->again)
        matcher_search(matcher, search);
    for (int i = 0; i < study->count; i++)
        waiting[i] = is_waiting(&study->trials[i]);
    search = (ContentSearch){.fate = FATE_CLOSES, .fits = is_awaited, .eligible = waiting};
    matcher_search(matcher, search);
    search.any_conditions = search.picky = true;
    if (space_has_context(&study->setup.space))
        matcher_search(matcher, search);
    free(waiting);
}

static void unpair_all(Matcher *matcher) {
    for (int i = 0; i < matcher->rows->count; i++)
        matcher_unpair(matcher, i);
}

/* Pairs the rows that the study has, and keeps those pairs if they show that an earlier import gave
 * this table's rows new numbers. */
static bool pair_renumbered(Matcher *matcher, const NumberEvidence *evidence) {
    const Rows *rows = matcher->rows;
    if (rows->options->again || evidence->exact == evidence->numbered)
        return false;
    pair_known(matcher);
    int renumbered = 0;
    for (int i = 0; i < rows->count; i++) {
        const Trial *read = &rows->items[i].trial, *known = matcher->pairings[i].trial;
        const Trial *trial = study_find(matcher->study, read->id);
        renumbered += read->id && known && known != trial &&
                      !(trial && same_settings(&matcher->study->setup.space, read, trial));
    }
    if (renumbered > evidence->issued && 2 * renumbered >= evidence->exact)
        return true;
    unpair_all(matcher);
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
        if (!trial || (row_is_blank(row) && !rows->annotates))
            continue;
        const Setup *setup = &matcher->study->setup;
        char *change = write_change(setup, &row->trial, trial);
        error_set(error, STATUS_FAILED, "%s, %s: trial %d has %s in the study (here %s)",
                  rows->table->source, table_where(rows->table, row->line).text, trial->id,
                  same_settings(&setup->space, &row->trial, trial) ? "another result"
                                                                   : "other settings",
                  change);
        free(change);
        return advise(error, REMEDY_OVERWRITE, "to take the table's instead", NULL) ||
               advise(error, REMEDY_AS_NEW, "if these are other experiments", NULL);
    }
    return true;
}

static void pair_as_ours(Matcher *matcher, const NumberEvidence *evidence, bool overwrite) {
    pair_by_number(matcher, evidence, overwrite);
    if (!matcher->rows->options->again)
        pair_known(matcher);
    pair_changed_settings(matcher, evidence);
}

bool match_rows(Matcher *matcher, Error *error) {
    const ImportOptions *options = matcher->rows->options;
    NumberEvidence evidence = weigh_numbers(matcher);
    bool foreign = pair_renumbered(matcher, &evidence);
    if (!foreign)
        pair_as_ours(matcher, &evidence, false);
    pair_awaited(matcher);
    bool clear =
        foreign || options->again || options->as_new || check_leftovers(matcher, &evidence, error);
    int corrections = clear && !options->again ? revisions_find(matcher) : 0;
    if (!options->overwrite)
        return clear && (!corrections || revisions_ask(matcher, corrections, error));
    /* Consent to correct the rows that were asked about is none to go by another tool's numbers. */
    if (!foreign && !corrections && evidence.numbered) {
        unpair_all(matcher);
        pair_as_ours(matcher, &evidence, true);
        pair_awaited(matcher);
    }
    return true;
}
