#include "sessions/table/import/import.h"

#include "core/domain/constraints.h"
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/actions/results.h"
#include "sessions/table/import/admit.h"
#include "sessions/table/import/match.h"
#include "sessions/table/import/parse.h"
#include "sessions/table/import/update.h"
#include "sessions/table/read/headers.h"
#include "sessions/table/read/remarks.h"
#include "sessions/table/read/text_set.h"

#include <stdlib.h>
#include <string.h>

/* Each look back replays the history. */
enum { MAX_LOOKS_BACK = 16 };

typedef struct {
    int added, closed, extended, filled, corrected, known;
    int moved; /* closed at other settings than were planned */
    int failed, diverged, outside, unmet;
    int spoilt;   /* with a measurement that failed, beside others */
    int disputed; /* known, but with another note, exclusion or label */
} ImportCounts;

typedef struct {
    const Session *session;
    const Table *table;
    const ImportOptions *options;
    Trial *formers;
    int former_count, former_width;
    Remarks remarks;
} Import;

static void keep_formers(Import *import, Study *then, const Study *now) {
    Setup setup;
    setup_copy(&setup, &now->setup);
    study_replace_setup(then, &setup);
    for (int i = 0; i < then->count; i++) {
        const Trial *old = &then->trials[i], *trial = study_find(now, old->id);
        if (!trial || old->status == TRIAL_PENDING ||
            (same_results(&now->setup, old, trial) &&
             same_point(&now->setup.space, old->point, trial->point)))
            continue;
        APPEND(import->formers, import->former_count, (Trial){0});
        trial_copy(&import->formers[import->former_count - 1], old, now->setup.space.count);
    }
}

/* A typing error that was imported and then corrected must not come back with the same file. So
 * this gathers corrected trials as they were before the first edit after each import. */
static bool find_formers(Session *session, Import *import, Error *error) {
    int edit = 0, looks = 0;
    for (int position = session_position(session); position && looks < MAX_LOOKS_BACK; position--) {
        const Action *action = session_action(session, position);
        if (action->live && action->kind == ACTION_EDIT)
            edit = position;
        if (!edit || !action->live || (action->kind != ACTION_IMPORT && action->kind != ACTION_NEW))
            continue;
        Study *then = session_study_at(session, edit - 1, error);
        if (!then)
            return false;
        if (then->setup.space.count <= session_study(session)->setup.space.count)
            keep_formers(import, then, session_study(session));
        study_free(then);
        edit = 0;
        looks++;
    }
    return true;
}

static void count_trial(ImportCounts *counts, const Setup *setup, Constraints *constraints,
                        const Trial *trial) {
    counts->failed += trial->status == TRIAL_FAILED;
    counts->spoilt +=
        trial->status == TRIAL_DONE && memchr(trial->states, VALUE_FAILED, MAX_OUTCOMES);
    counts->diverged += trial->status == TRIAL_DIVERGED;
    counts->outside += trial_outside(setup, trial);
    counts->unmet += constraints && !constraints_nearly_hold(constraints, trial->point);
}

/* Returns the trial if it changed. */
static Trial *update(Change *change, const Rows *rows, const Row *row, const Pairing *pairing,
                     ImportCounts *counts) {
    const Setup *setup = &rows->study->setup;
    const Trial *read = &row->trial, *stored = pairing->trial;
    TrialUpdate plan = update_plan(rows, read, pairing);
    counts->disputed += plan.disputed;
    if (!update_changes(&plan)) {
        counts->known += !row_is_blank(row);
        return NULL;
    }
    bool corrects = pairing->fate == FATE_CORRECTS && !same_results(setup, read, stored);
    ++*(!plan.results                                                 ? &counts->corrected
        : stored->status == TRIAL_PENDING                             ? &counts->closed
        : corrects                                                    ? &counts->corrected
        : read->epochs_run > stored->epochs_run                       ? &counts->extended
        : setup->outcome_count > 1 && fills_gaps(setup, read, stored) ? &counts->filled
        : setup->epochs                                               ? &counts->extended
                                                                      : &counts->corrected);
    Trial *trial = change_trial(change, stored->id, &(Error){0});
    update_apply(&plan, rows, read, pairing, trial);
    counts->moved += plan.settings && !meets_plan(&setup->space, read, stored);
    return trial;
}

static Trial *add(Change *change, const Rows *rows, const Trial *read) {
    /* A date or a serial number in a column named trial is not worth keeping. */
    if (read->id && read->id <= 10 * MAX_TRIALS && (!rows->study->count || rows->roles.status >= 0))
        change_skip_to(change, read->id);
    Trial *trial = change_add_copy(change, read);
    if (!rows->study->setup.epochs)
        settle_values(&rows->study->setup, trial);
    return trial;
}

/* Numbered rows are added in the order of their numbers, however the table was sorted. */
static int *order_rows(const Rows *rows) {
    double *keys = allocate(rows->count, sizeof *keys);
    int *order = allocate(rows->count, sizeof *order);
    for (int i = 0; i < rows->count; i++)
        keys[i] = rows->items[i].trial.id ? -rows->items[i].trial.id : -1e10;
    order_descending(keys, rows->count, order);
    free(keys);
    return order;
}

/* A trial stays in its series, and keeps its bookkeeping if the row has none. */
static void set_origin(Trial *trial, const Trial *read, uint64_t series, uint64_t checksum) {
    char *before = trial->origin;
    trial->origin =
        origin_stamp(read->origin ? read->origin : before,
                     origin_checksum(before) ? origin_series(before) : series, checksum);
    free(before);
}

static void apply(Change *change, const Matcher *matcher, uint64_t checksum, ImportCounts *counts) {
    const Rows *rows = matcher->rows;
    const Setup *setup = &rows->study->setup;
    Constraints *constraints = constraints_new(setup, &(Error){0});
    uint64_t series = matcher->continues ? matcher->series : checksum + rows->study->count;
    int *order = order_rows(rows);
    bool changed = false;
    for (int i = 0; i < rows->count; i++) {
        const Row *row = &rows->items[order[i]];
        const Pairing *pairing = &matcher->pairings[order[i]];
        Trial *trial = pairing->trial      ? update(change, rows, row, pairing, counts)
                       : row_is_blank(row) ? NULL
                                           : add(change, rows, &row->trial);
        if (!trial)
            continue;
        changed = true;
        counts->added += !pairing->trial;
        set_origin(trial, &row->trial, series, checksum);
        count_trial(counts, setup, constraints, trial);
    }
    /* Trials that were typed in learn their bookkeeping too, but not at the cost of an action. */
    for (int i = 0; changed && i < rows->count; i++) {
        const Trial *read = &rows->items[i].trial, *known = matcher->pairings[i].trial;
        if (known && read->origin && !lacks_result(read) && !origin_has_digests(known->origin))
            set_origin(change_trial(change, known->id, &(Error){0}), read, series, checksum);
    }
    free(order);
    constraints_free(constraints);
}

/* A part of a sentence, such as "3 added", if the count is not 0. */
static void add_part(char **text, int count, const char *what) {
    if (!count)
        return;
    char *before = *text;
    *text = format_text("%s%s%d %s", before ? before : "", before ? ", " : "", count, what);
    free(before);
}

static char *headline(const Table *table, const ImportCounts *counts) {
    char *parts = NULL;
    add_part(&parts, counts->added, counts->added == 1 ? "new trial" : "new trials");
    add_part(&parts, counts->closed, "told");
    add_part(&parts, counts->extended, "extended");
    add_part(&parts, counts->filled, "given more values");
    add_part(&parts, counts->corrected, "updated");
    bool changed = parts;
    add_part(&parts, counts->known, "already in the study");
    char *line = format_text("%s %s%s%s", changed ? "imported" : "nothing new in", table->source,
                             parts ? ": " : "", parts ? parts : "");
    free(parts);
    return line;
}

static void remark_count(Remarks *text, int count, const char *noun, const char *what) {
    if (count)
        remarks_add(text, "%d %s%s %s", count, noun, plural(count), what);
}

static void remark_renamed(Remarks *text, const Table *table, int column, const char *name) {
    if (column >= 0 && !names_alike(table->names[column], name) &&
        header_match(table->names[column], name) != HEADER_PREFIXED)
        remarks_add(text, "took the column %s for %s", table->names[column], name);
}

static void remark_levels(Remarks *text, const Param *before, const Param *after) {
    int added = after->kind == PARAM_CATEGORY ? after->count - before->count : 0;
    if (added)
        remarks_add(text, "new level%s of %.100s: %s", plural(added), after->name,
                    name_list(&after->levels[before->count].label, sizeof(Level), added).text);
}

static void summarise(Remarks *text, const Rows *rows, const ImportCounts *counts) {
    const Setup *setup = &rows->study->setup;
    remark_count(text, counts->moved, "trial", "had settings changed");
    remark_count(text, counts->failed, "trial", "failed");
    remark_count(text, counts->spoilt, "trial",
                 "with a failed measurement, whose other values count");
    remark_count(text, counts->diverged, "run", "diverged");
    remark_count(text, counts->outside, "trial", "outside the bounds, kept unclipped");
    remark_count(text, counts->unmet, "trial", "off the constraints, kept unchanged");
    if (counts->disputed)
        error_advise(remarks_add(text, "%d trial%s kept the study's note, label or exclusion",
                                 counts->disputed, plural(counts->disputed)),
                     REMEDY_OVERWRITE, "to take the table's", NULL);
    remark_count(text, rows->unrun, setup->epochs ? "run" : "row",
                 "passed over, with no result yet");
    remark_count(text, rows->unset, "row",
                 "passed over, which ended before all settings were drawn");
    if (setup->epochs && !rows->first_epoch)
        remarks_add(text, "the table's epoch 0 is epoch 1 here");
    for (int i = 0; i < setup->space.count; i++)
        remark_renamed(text, rows->table, rows->roles.params[i], setup->space.params[i].name);
    for (int i = 0; i < setup->outcome_count; i++)
        remark_renamed(text, rows->table, rows->roles.outcomes[i], setup->outcomes[i].name);
    if (!rows->options->inferred)
        remarks_add_columns(text, "passed over the columns", rows->table, rows->roles.spare);
    remarks_add_reading(text, rows->table);
}

/* Of the whole study, since an earlier table may have left gaps too. */
static void remark_awaited(Remarks *remarks, const Study *study) {
    enum { MOST_LISTED = 12 };
    int *ids = allocate(study->count, sizeof *ids);
    for (int outcome = 0; outcome < study->setup.outcome_count; outcome++) {
        int count = 0;
        for (int i = 0; i < study->count; i++)
            if (trial_awaits(&study->setup, &study->trials[i], outcome))
                ids[count++] = study->trials[i].id;
        const char *name = study->setup.outcomes[outcome].name;
        if (count > MOST_LISTED && ids[count - 1] - ids[0] >= count)
            remarks_add(remarks, "still awaited: %.200s of %d trials", name, count);
        else if (count)
            remarks_add(remarks, "still awaited: %.200s of %s", name,
                        trials_phrase(ids, count).text);
    }
    free(ids);
}

/* Of the table's content and of how it is read, in the 48 bits that an origin keeps. */
static uint64_t checksum_of(const Rows *rows) {
    const Table *table = rows->table;
    const ImportOptions *options = rows->options;
    uint64_t hash = options->epoch_base;
    for (int i = 0; i < options->setting_count; i++)
        hash = text_hash(hash, options->settings[i]);
    for (int c = 0; c < table->columns; c++)
        hash = text_hash(hash + table->marks[c] + rows->roles.spare[c], table->names[c]);
    for (int i = 0; i < rows->study->setup.outcome_count; i++)
        hash += rows->roles.outcomes[i] >= 0;
    for (size_t i = 0; i < (size_t)table->rows * table->columns; i++)
        hash = text_hash(hash, table->cells[i]);
    return hash >> 16 | 1;
}

/* Matching alone cannot tell: once another tool's rows are trials here, its numbers and replicates
 * can look like a run sheet for them. */
static bool was_imported(const Study *study, uint64_t checksum) {
    for (int i = 0; i < study->count; i++)
        if (origin_checksum(study->trials[i].origin) == checksum)
            return true;
    return false;
}

static bool take_rows(Change *change, const Import *import, const Rows *rows, ImportCounts *counts,
                      Error *error) {
    uint64_t checksum = checksum_of(rows);
    if (!import->options->again && !import->options->overwrite &&
        was_imported(rows->study, checksum)) {
        for (int i = 0; i < rows->count; i++)
            counts->known += !row_is_blank(&rows->items[i]);
        return true;
    }
    /* Another process may have changed the space since the former trials were gathered. */
    int formers = import->former_width == rows->study->setup.space.count ? import->former_count : 0;
    Matcher matcher = matcher_new(rows, import->formers, formers);
    bool sound = match_rows(&matcher, error);
    if (sound)
        apply(change, &matcher, checksum, counts);
    matcher_free(&matcher);
    return sound;
}

static bool decide(Change *change, const Study *study, void *context, Error *error) {
    Import *import = context;
    Study grown = *study; /* borrows all that it holds */
    if (setup_may_grow(&study->setup, import->table)) {
        if (!setup_admit(change_setup(change), study, import->table, import->options, error))
            return false;
        grown.setup = *change_setup(change);
    }
    Rows *rows = rows_read(&grown, import->table, import->options, error);
    if (!rows)
        return table_doubt(import->table, error);
    ImportCounts counts = {0};
    bool sound = take_rows(change, import, rows, &counts, error);
    if (sound) {
        char *line = headline(import->table, &counts);
        change_describe(change, "%.200s", line);
        remarks_add(&import->remarks, "%s", line);
        for (int i = 0; i < grown.setup.space.count; i++)
            remark_levels(&import->remarks, &study->setup.space.params[i],
                          &grown.setup.space.params[i]);
        free(line);
        summarise(&import->remarks, rows, &counts);
    }
    rows_free(rows);
    return sound;
}

bool import_table(Session *session, const Table *table, const ImportOptions *options,
                  Remarks *remarks, Error *error) {
    Import import = {
        .session = session, .table = table, .options = options ? options : &(ImportOptions){0}};
    bool sound = session_refresh(session, NULL, error) && find_formers(session, &import, error);
    import.former_width = session_study(session)->setup.space.count;
    sound = sound && session_change(session, ACTION_IMPORT, decide, &import, error);
    if (sound)
        remark_awaited(&import.remarks, session_study(session));
    for (int i = 0; i < import.former_count; i++)
        trial_free(&import.formers[i]);
    free(import.formers);
    for (int i = 0; sound && remarks && i < import.remarks.count; i++)
        APPEND(remarks->items, remarks->count, import.remarks.items[i]);
    remarks_free(&import.remarks);
    return sound;
}

bool import_would_add(const Study *study, const Table *table) {
    Error error;
    Rows *rows = rows_read(study, table, &(ImportOptions){0}, &error);
    if (!rows)
        return true;
    Matcher matcher = matcher_new(rows, NULL, 0);
    const Pairing *pairings = matcher.pairings;
    bool adds = !match_rows(&matcher, &error) || rows->unset;
    for (int c = 0; c < table->columns; c++)
        adds = adds || rows->roles.spare[c];
    for (int i = 0; i < rows->count; i++) {
        const Trial *read = &rows->items[i].trial, *trial = pairings[i].trial;
        TrialUpdate plan = trial ? update_plan(rows, read, &pairings[i]) : (TrialUpdate){0};
        /* Trials may have been laid out on another plate since. */
        bool labels = plan.labels;
        for (int k = 0; trial && k < read->label_count; k++)
            labels = labels ||
                     (!word_among(read->labels[k].name, WELL_NAME "|" PLATE_NAME) &&
                      !cells_alike(read->labels[k].text, trial_label(trial, read->labels[k].name)));
        adds = adds || (trial ? plan.results || labels ||
                                    !same_settings(&study->setup.space, read, trial) ||
                                    (read->note && !note_says(trial->note, read->note, false))
                              : !row_is_blank(&rows->items[i]) || read->note);
    }
    matcher_free(&matcher);
    rows_free(rows);
    return adds;
}
