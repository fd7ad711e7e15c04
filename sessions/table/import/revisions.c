#include "sessions/table/import/revisions.h"

#include "core/space/point_set.h"
#include "models/support/memory.h"

#include <math.h>
#include <stdlib.h>

/* So many equal results, each unlike the last, are no coincidence. */
enum { MANY_EQUAL = 5 };

/* How much of an earlier table this one holds, in trials. */
typedef struct {
    uint64_t number;
    int size, kept;
    int varied;     /* equal but for bookkeeping, with a result unlike that of the last such */
    int remeasured; /* at the same settings with another result */
    int revised;    /* in any way */
} EarlierTable;

typedef struct {
    Matcher *matcher;
    EarlierTable *tables, whole; /* one for each series; and the study as one table */
    int count;
    int *table_of;  /* [trials]; -1 for a trial that no table could list */
    bool *eligible; /* [trials] */
    bool *sure;     /* [rows]: its bookkeeping names its trial */
} Revisions;

static void count_tables(Revisions *revisions) {
    const Matcher *matcher = revisions->matcher;
    PointSet numbers = {.width = 1};
    for (int i = 0; i < matcher->study->count; i++) {
        const Trial *trial = &matcher->study->trials[i];
        revisions->table_of[i] = -1;
        if (lacks_result(trial) || (trial->status == TRIAL_DROPPED && !trial->origin))
            continue;
        uint64_t number = origin_series(trial->origin);
        int index = revisions->table_of[i] = point_set_add(&numbers, &(double){(double)number});
        revisions->tables[index].number = number;
        revisions->tables[index].size++;
        revisions->tables[index].kept += matcher->taken[i];
        revisions->whole.size++;
        revisions->whole.kept += matcher->taken[i];
    }
    revisions->count = numbers.count;
    point_set_free(&numbers);
}

static bool is_mostly_kept(const Revisions *revisions, const EarlierTable *table) {
    return (table->kept && 2 * table->kept >= table->size) ||
           2 * revisions->whole.kept > revisions->whole.size;
}

/* Whether the curves agree in at least two epochs, and in as many as they differ in. */
static bool curves_nearly_agree(const Trial *read, const Trial *stored) {
    int equal = 0, shared = 0;
    for (int i = 0, j = 0; i < read->curve_count && j < stored->curve_count;) {
        CurvePoint left = read->curve[i], right = stored->curve[j];
        shared += left.epoch == right.epoch;
        equal += left.epoch == right.epoch && same_number(left.value, right.value);
        i += left.epoch <= right.epoch;
        j += left.epoch >= right.epoch;
    }
    return equal >= 2 && 2 * equal >= shared && shared_epochs(read, stored) < 0;
}

/* Figures may have been worked out from the cell that changed. */
static bool same_experiment(const Trial *read, const Trial *stored) {
    OriginDifference difference = origins_compare(read->origin, stored->origin);
    return !lacks_result(read) && !difference.date && !difference.name;
}

static bool has_other_result(const Setup *setup, const Trial *read, const Trial *stored) {
    return same_point(&setup->space, read->point, stored->point) && same_experiment(read, stored) &&
           (setup->epochs ? curves_nearly_agree(read, stored) : !same_results(setup, read, stored));
}

/* The first setting that differs, or -1. */
static int other_setting(const Space *space, const Trial *read, const Trial *stored, int from) {
    for (int i = from; i < space->count; i++)
        if (!same_number(setting_of(space, read->point, i), setting_of(space, stored->point, i)))
            return i;
    return -1;
}

static bool has_other_setting(const Setup *setup, const Trial *read, const Trial *stored) {
    int first = other_setting(&setup->space, read, stored, 0);
    return first >= 0 && other_setting(&setup->space, read, stored, first + 1) < 0 &&
           same_results(setup, read, stored) &&
           (setup->epochs ? shared_epochs(read, stored)
                          : read->status != TRIAL_DONE || shared_values(setup, read, stored)) &&
           same_experiment(read, stored);
}

/* Bookkeeping that only one trial has, such as a notebook number, names it. But wells and run
 * numbers are used again: if any such row is quite another experiment, in a table that is
 * mostly new, none counts. */
static void pair_by_identity(Revisions *revisions) {
    Matcher *matcher = revisions->matcher;
    const Study *study = matcher->study;
    PointSet identities = {.width = 1};
    int *owners = allocate(study->count, sizeof *owners); /* a trial, or -1 if several have it */
    for (int i = 0; i < study->count; i++) {
        double identity = origin_identity(study->trials[i].origin);
        int known = identities.count, index = identity ? point_set_add(&identities, &identity) : -1;
        if (index >= 0)
            owners[index] = index < known || revisions->table_of[i] < 0 ? -1 : i;
    }
    bool reused = false;
    for (int i = 0; identities.count && !reused && i < matcher->rows->count; i++) {
        const Trial *read = &matcher->rows->items[i].trial;
        if (matcher->pairings[i].trial || lacks_result(read))
            continue;
        int index = point_set_find(&identities, &(double){origin_identity(read->origin)});
        if (index < 0 || owners[index] < 0)
            continue;
        const Trial *trial = &study->trials[owners[index]];
        reused =
            matcher->taken[owners[index]] ||
            !(has_other_result(&study->setup, read, trial) ||
              has_other_setting(&study->setup, read, trial) ||
              is_mostly_kept(revisions, &revisions->tables[revisions->table_of[owners[index]]]));
        revisions->sure[i] = !reused;
        if (!reused)
            matcher_pair(matcher, i, trial, FATE_CORRECTS);
    }
    for (int i = 0; reused && i < matcher->rows->count; i++)
        if (revisions->sure[i]) {
            revisions->sure[i] = false;
            matcher_unpair(matcher, i);
        }
    point_set_free(&identities);
    free(owners);
}

/* Opens the search to the missing trials of each table that is mostly kept, or has at least `least`
 * trials kept. Returns whether there are any. */
static bool open_to(Revisions *revisions, int least) {
    bool any = false;
    for (int i = 0; i < revisions->matcher->study->count; i++) {
        const EarlierTable *table =
            revisions->table_of[i] < 0 ? NULL : &revisions->tables[revisions->table_of[i]];
        revisions->eligible[i] = table && !revisions->matcher->taken[i] &&
                                 (table->kept >= least || is_mostly_kept(revisions, table));
        any = any || revisions->eligible[i];
    }
    return any;
}

static void pair_nearly_equal(Revisions *revisions) {
    Matcher *matcher = revisions->matcher;
    const Setup *setup = &matcher->study->setup;
    ContentSearch search = {.fate = FATE_CORRECTS,
                            .fits = same_content,
                            .by_result = true,
                            .eligible = revisions->eligible};
    if (matcher->rows->bookkeeping.count && open_to(revisions, 0)) {
        matcher_search(matcher, search);
        pair_by_identity(revisions);
    }
    search.fits = has_other_result;
    search.by_result = false;
    if (open_to(revisions, !setup->epochs))
        matcher_search(matcher, search);
    search.fits = has_other_setting;
    search.by_result = search.skips = true;
    for (; search.skipped < setup->space.count && open_to(revisions, MAX_TRIALS); search.skipped++)
        matcher_search(matcher, search);
}

static EarlierTable *table_for(const Revisions *revisions, int row) {
    const Matcher *matcher = revisions->matcher;
    const Pairing *pairing = &matcher->pairings[row];
    return pairing->fate == FATE_CORRECTS
               ? &revisions->tables[revisions->table_of[pairing->trial - matcher->study->trials]]
               : NULL;
}

static void count_revised(Revisions *revisions) {
    const Setup *setup = &revisions->matcher->study->setup;
    double last = NAN;
    for (int i = 0; i < revisions->matcher->rows->count; i++) {
        EarlierTable *table = table_for(revisions, i);
        const Trial *read = &revisions->matcher->rows->items[i].trial,
                    *trial = revisions->matcher->pairings[i].trial;
        if (!table)
            continue;
        table->revised++;
        table->remeasured += has_other_result(setup, read, trial);
        if (same_content(setup, read, trial)) {
            double result = read->curve_count ? read->curve[0].value : NAN;
            for (int k = 0; k < setup->outcome_count && isnan(result); k++)
                result = read->values[k];
            table->varied += !same_number(result, last);
            last = result;
        }
    }
}

/* An equal result under other bookkeeping is a replicate, unless the rest of the table says that it
 * is the same row. Then a date is asked about, and so is a name that changed in every row. */
static Fate judge_bookkeeping(const EarlierTable *table, OriginDifference difference) {
    bool complete = table->kept + table->revised == table->size;
    if (!difference.any)
        return FATE_KNOWN;
    if (table->kept && 2 * table->kept >= table->size && complete)
        return difference.date ? FATE_CORRECTS : FATE_KNOWN;
    if (difference.date || 2 * (table->kept + table->revised) < table->size)
        return FATE_NEW;
    if (!difference.name)
        return difference.anchored || table->kept + table->varied > 2 ? FATE_KNOWN : FATE_NEW;
    return table->varied >= MANY_EQUAL ? FATE_CORRECTS : FATE_NEW;
}

static Fate judge(const Revisions *revisions, const EarlierTable *table, int row) {
    const Setup *setup = &revisions->matcher->study->setup;
    const Trial *read = &revisions->matcher->rows->items[row].trial,
                *trial = revisions->matcher->pairings[row].trial;
    if (same_content(setup, read, trial))
        return judge_bookkeeping(table, origins_compare(read->origin, trial->origin));
    bool revised = revisions->sure[row] || setup->epochs || is_mostly_kept(revisions, table) ||
                   2 * (table->kept + table->remeasured) > table->size;
    return revised ? FATE_CORRECTS : FATE_NEW;
}

int revisions_find(Matcher *matcher) {
    int trials = matcher->study->count, corrections = 0;
    Revisions revisions = {.matcher = matcher,
                           .tables = allocate(trials, sizeof(EarlierTable)),
                           .table_of = allocate(trials, sizeof(int)),
                           .eligible = allocate(trials, sizeof(bool)),
                           .sure = allocate(matcher->rows->count, sizeof(bool))};
    count_tables(&revisions);
    pair_nearly_equal(&revisions);
    count_revised(&revisions);
    for (int i = 0; i < matcher->rows->count; i++) {
        const EarlierTable *table = table_for(&revisions, i);
        if (!table)
            continue;
        Fate fate = matcher->pairings[i].fate = judge(&revisions, table, i);
        if (fate == FATE_NEW || (fate == FATE_CORRECTS && matcher->rows->options->as_new))
            matcher_unpair(matcher, i);
        corrections += matcher->pairings[i].fate == FATE_CORRECTS;
    }
    for (int i = 0, most = 0; i < revisions.count; i++) {
        const EarlierTable *table = &revisions.tables[i];
        if (table->kept > most && 2 * table->kept >= table->size) {
            most = table->kept;
            matcher->series = table->number;
            matcher->continues = true;
        }
    }
    free(revisions.tables);
    free(revisions.table_of);
    free(revisions.eligible);
    free(revisions.sure);
    return corrections;
}

static Numeral write_value(double value) {
    return isnan(value) ? (Numeral){"failed"} : number_exact(value);
}

char *write_change(const Setup *setup, const Trial *read, const Trial *stored) {
    int setting = other_setting(&setup->space, read, stored, 0);
    if (setting >= 0 && !same_settings(&setup->space, read, stored)) {
        const Param *param = &setup->space.params[setting];
        return format_text("%.60s %.60s instead of %.60s", param->name,
                           param_write(param, read->point[setting], &(Numeral){0}),
                           param_write(param, stored->point[setting], &(Numeral){0}));
    }
    if (same_results(setup, read, stored))
        return duplicate_text("other bookkeeping, such as its date");
    if (setup->epochs)
        return duplicate_text("other values at some epochs");
    for (int i = 0; i < setup->outcome_count && read->status == stored->status; i++)
        if (has_value(read, i) && has_value(stored, i) &&
            !same_number(read->values[i], stored->values[i]))
            return format_text("%.60s %s instead of %s", setup->outcomes[i].name,
                               write_value(read->values[i]).text,
                               write_value(stored->values[i]).text);
    return format_text("the status %s instead of %s", trial_status_name(read->status),
                       trial_status_name(stored->status));
}

bool revisions_ask(const Matcher *matcher, int count, Error *error) {
    int row = 0;
    while (matcher->pairings[row].fate != FATE_CORRECTS)
        row++;
    const Row *first = &matcher->rows->items[row];
    const Trial *trial = matcher->pairings[row].trial;
    char *change = write_change(&matcher->study->setup, &first->trial, trial);
    char *others =
        count > 1 ? format_text(", and is one of %d such rows", count) : duplicate_text("");
    error_set(error, STATUS_FAILED, "%s, %s: this looks like trial %d with %s%s",
              matcher->rows->table->source, table_where(matcher->rows->table, first->line).text,
              trial->id, change, others);
    free(change);
    free(others);
    error_advise(error, REMEDY_OVERWRITE, "to correct the study", NULL);
    error_advise(error, REMEDY_AS_NEW,
                 count > 1 ? "if those are other experiments" : "if it is another experiment",
                 NULL);
    if (count > 1)
        error_advise(error, REMEDY_AGAIN, "if every row of the table is", NULL);
    return false;
}
