#include "sessions/table/import/source.h"

#include "core/space/spec.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/import/admit.h"
#include "sessions/table/import/parse.h"
#include "sessions/table/import/update.h"
#include "sessions/table/read/headers.h"
#include "sessions/table/read/numerals.h"
#include "sessions/table/read/remarks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The column that best gives the name, or -1. One in another unit is the last choice. */
static int find_column(const Table *table, const char *name, bool outcome) {
    int found = -1;
    for (int c = 0; c < table->columns; c++) {
        HeaderMatch match = header_match(table->names[c], name);
        if (match == HEADER_UNRELATED || (outcome && !header_may_be_outcome(table->names[c], name)))
            continue;
        if (match != HEADER_OTHER_UNIT)
            return c;
        found = found < 0 ? c : found;
    }
    return found;
}

/* A column in another unit keeps its header, by which its numbers are converted later. */
static const char *name_for(const Table *table, int column, const char *name) {
    return column >= 0 && header_match(table->names[column], name) == HEADER_OTHER_UNIT
               ? table->names[column]
               : name;
}

static bool is_given(const Setup *setup, int param, const ImportOptions *options) {
    const char *value;
    for (int i = 0; i < options->setting_count; i++)
        if (assignment_find(&setup->space.params->name, sizeof(Param), setup->space.count,
                            options->settings[i], &value) == param)
            return true;
    return false;
}

/* Drops a parameter's condition if the table cannot show whether it holds. */
static void choose_params(Setup *own, const Setup *setup, const Table *table,
                          const ImportOptions *options) {
    Space all;
    space_copy(&all, &setup->space);
    int places[MAX_PARAMS];
    own->space.params = allocate(all.count, sizeof(Param));
    for (int i = 0; i < all.count; i++) {
        Param *param = &all.params[i];
        int column = find_column(table, param->name, false);
        places[i] = column >= 0 || is_given(setup, i, options) ? own->space.count++ : -1;
        if (places[i] < 0)
            continue;
        char *name = duplicate_text(name_for(table, column, param->name));
        free(param->name);
        param->name = name;
        own->space.params[places[i]] = *param;
        *param = (Param){0};
    }
    for (Param *param = own->space.params; param < own->space.params + own->space.count; param++)
        if (param->when_count && (param->parent = places[param->parent]) < 0)
            param->parent = param->when_count = 0;
    space_free(&all);
}

static void keep_outcome(Setup *own, const Outcome *outcome, const char *name) {
    Outcome *kept = &own->outcomes[own->outcome_count];
    *kept = (Outcome){.name = duplicate_text(name),
                      .goal = outcome->goal,
                      .target = outcome->target,
                      .has_range = outcome->has_range,
                      .target_end = outcome->target_end,
                      .low = -INFINITY,
                      .high = INFINITY};
    /* A study must have an objective, though its direction means nothing here. */
    if (!own->outcome_count++ && kept->goal == GOAL_BOUND)
        kept->goal = outcome->low > -INFINITY ? GOAL_MAXIMIZE : GOAL_MINIMIZE;
}

/* Optuna's values and wide curves have no column of the outcome's name, so roles decide. */
static bool choose_outcomes(Setup *own, const Setup *setup, const Table *table, Error *error) {
    Setup named = *own; /* borrows */
    named.outcome_count = setup->outcome_count;
    for (int i = 0; i < setup->outcome_count; i++) {
        const char *name = setup->outcomes[i].name;
        named.outcomes[i] = setup->outcomes[i];
        named.outcomes[i].name = (char *)name_for(table, find_column(table, name, true), name);
    }
    Roles roles;
    bool sound = roles_find(&named, table, &roles, error);
    bool curves = roles.wide || roles.epoch >= 0;
    for (int i = 0; sound && i < setup->outcome_count; i++)
        if (!setup->outcomes[i].formula && (roles.outcomes[i] >= 0 || (!i && roles.wide)) &&
            (!i || !curves || own->outcome_count))
            keep_outcome(own, &setup->outcomes[i], named.outcomes[i].name);
    for (int i = 0; sound && i < own->space.count; i++)
        sound = own->space.params[i].kind != PARAM_CATEGORY || roles.params[i] < 0 ||
                param_admit_column(&own->space.params[i], table, roles.params[i], error);
    own->epochs = curves ? own->epochs : 0;
    roles_free(&roles);
    int first = 0;
    while (setup->outcomes[first].formula && first < setup->outcome_count - 1)
        first++;
    return sound && (own->outcome_count ||
                     fail(error, "%s has no column for %.60s, only %s", table->source,
                          setup->outcomes[first].name,
                          name_list(table->names, sizeof(char *), table->columns).text));
}

/* Its bounds and its epochs become those that it has seen. */
static void fit_setup(Study *study) {
    Setup *setup = &study->setup;
    for (int i = 0; i < setup->space.count; i++) {
        Param *param = &setup->space.params[i];
        double low = INFINITY, high = -INFINITY;
        for (int t = 0; t < study->count; t++) {
            low = fmin(low, study->trials[t].point[i]);
            high = fmax(high, study->trials[t].point[i]);
        }
        if (param->kind == PARAM_CATEGORY || param->context || !(low <= high))
            continue;
        free(param->numbers);
        param->numbers = NULL;
        param->kind = PARAM_RANGE;
        param->count = 0;
        param->step = 0;
        param->low = low;
        param->high = high;
        param->log = param->log && low > 0;
    }
    int longest = 2;
    for (int t = 0; t < study->count; t++)
        longest = max_int(longest, study->trials[t].epochs_run);
    setup->epochs = setup->epochs ? longest : 0;
    for (Trial *trial = study->trials; trial < study->trials + study->count; trial++)
        if (setup->epochs && trial->epochs_run == longest && trial->status == TRIAL_FROZEN)
            trial->status = TRIAL_DONE;
}

static void take_rows(Study *study, Rows *rows, Remarks *remarks) {
    for (Row *row = rows->items; row < rows->items + rows->count; row++) {
        Trial *read = &row->trial;
        if (lacks_result(read))
            continue;
        free(read->origin);
        read->origin = NULL;
        read->id = study->count + 1;
        read->to_epoch = 0;
        read->status = read->status == TRIAL_PENDING ? TRIAL_FROZEN : read->status;
        if (!study->setup.epochs)
            settle_values(&study->setup, read);
        *study_place(study, read->id) = *read;
        *read = (Trial){0};
    }
    char *lead = format_text("passed over the columns of %s", rows->table->source);
    remarks_add_columns(remarks, lead, rows->table, rows->roles.spare);
    free(lead);
    if (rows->unset)
        remarks_add(remarks, "passed over %d row%s of %s for lack of a setting", rows->unset,
                    plural(rows->unset), rows->table->source);
    remarks_add_reading(remarks, rows->table);
}

Study *source_from_table(const Setup *setup, const Table *table, const ImportOptions *options,
                         Remarks *remarks, Error *error) {
    ImportOptions lenient = options ? *options : (ImportOptions){0};
    lenient.lenient = true;
    Setup own = {.epochs = setup->epochs ? MAX_EPOCHS : 0, .last_epoch = setup->last_epoch};
    choose_params(&own, setup, table, &lenient);
    bool sound =
        (own.space.count ||
         fail(error, "%s has a column for none of the parameters (%s), only %s", table->source,
              name_list(&setup->space.params->name, sizeof(Param), setup->space.count).text,
              name_list(table->names, sizeof(char *), table->columns).text)) &&
        choose_outcomes(&own, setup, table, error) &&
        setup_admit(&own, NULL, table, &lenient, error);
    own.acquisition = !own.epochs == !setup->epochs ? setup->acquisition : own.acquisition;
    Study *study = study_new(&own);
    Rows *rows = sound ? rows_read(study, table, &lenient, error) : NULL;
    if (rows) {
        take_rows(study, rows, remarks);
        rows_free(rows);
    }
    if (!rows || (!study->count && !fail(error, "%s has no results", table->source))) {
        study_free(study);
        return NULL;
    }
    fit_setup(study);
    study_derive(study);
    return study;
}

Study *source_from_file(const Setup *setup, const char *path, const TableOptions *reading,
                        Remarks *remarks, Error *error) {
    TableOptions options = *reading;
    options.setup = setup;
    Table *table = table_read(path, &options, error);
    Study *source = table ? source_from_table(setup, table, NULL, remarks, error) : NULL;
    table_free(table);
    return source;
}
