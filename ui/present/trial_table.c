#include "ui/present/trial_table.h"

#include "models/support/memory.h"
#include "ui/present/axis.h"
#include "ui/present/run_words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *title;
    bool numeric;
} KINDS[] = {
    [SHOW_NUMBER] = {"trial", true},
    [SHOW_STATUS] = {"status"},
    [SHOW_OUTCOMES] = {NULL, true},
    [SHOW_RESULT] = {"result", true},
    [SHOW_BEST_EPOCH] = {"at epoch", true},
    [SHOW_EPOCHS_RUN] = {"epochs", true},
    [SHOW_SECONDS] = {"took", true},
    [SHOW_FLAGS] = {"flags"},
    [SHOW_REPLICATES] = {"replicates"},
    [SHOW_REMARKS] = {"remarks"},
    [SHOW_NOTE] = {"note"},
};

static void add_label(TrialTable *table, const char *name) {
    for (int k = table->column_count - 1; k >= 0 && table->columns[k].label; k--)
        if (!strcmp(table->columns[k].label, name))
            return;
    APPEND(table->columns, table->column_count, (TrialColumn){.kind = SHOW_LABELS, .label = name});
}

static void add_labels(TrialTable *table) {
    const Study *study = table->study;
    for (int i = 0; i < study->setup.label_count; i++)
        add_label(table, study->setup.labels[i]);
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++)
        for (int i = 0; i < trial->label_count; i++)
            add_label(table, trial->labels[i].name);
}

TrialTable trial_table_new(const Study *study, const TrialColumnKind *kinds, int outcome) {
    const Space *space = &study->setup.space;
    TrialTable table = {.study = study};
    if (setup_has_computed(&study->setup))
        table.computed = computed_new(&study->setup, &(Error){0});
    for (TrialColumnKind kind; (kind = *kinds) != SHOW_END; kinds++) {
        if (kind == SHOW_LABELS) {
            add_labels(&table);
            continue;
        }
        int count = kind == SHOW_OUTCOMES  ? study->setup.outcome_count
                    : kind == SHOW_PARAMS  ? space->count
                    : kind == SHOW_SECONDS ? study_seconds(study) > 0
                                           : 1;
        for (int i = 0; i < count; i++)
            APPEND(table.columns, table.column_count,
                   (TrialColumn){.kind = kind,
                                 .index = kind == SHOW_RESULT ? outcome : i,
                                 .numeric = kind == SHOW_PARAMS
                                                ? space->params[i].kind != PARAM_CATEGORY
                                                : KINDS[kind].numeric});
        if (kind == SHOW_FLAGS || kind == SHOW_REMARKS)
            table.flags = flags_find(study, outcome);
    }
    return table;
}

void trial_table_free(TrialTable *table) {
    free(table->columns);
    free(table->flags);
    computed_free(table->computed);
}

const char *trial_table_title(const TrialTable *table, TrialColumn column) {
    const Setup *setup = &table->study->setup;
    return column.kind == SHOW_OUTCOMES ? setup->outcomes[column.index].name
           : column.kind == SHOW_PARAMS ? setup->space.params[column.index].name
                                        : column.label ?: KINDS[column.kind].title;
}

static Phrase remarks_of(const Setup *setup, const Trial *trial, const TrialFlags *flags) {
    Phrase remarks = phrase_of("%s", flags->leading && setup_objectives(setup) == 1 ? "best" : "");
    if (*remarks.text && space_has_context(&setup->space))
        phrase_add(&remarks, " in the context at hand");
    phrase_join(&remarks, flags_phrase(setup, flags).text);
    if (flags->replicates.count > 1)
        phrase_join(&remarks, replicates_phrase(flags->replicates).text);
    for (int i = 0; i < setup->space.count; i++) {
        const Param *param = &setup->space.params[i];
        if (was_moved(trial->point, trial->planned, i))
            phrase_join(&remarks, phrase_of("planned %s=%s", param->name,
                                            param_write(param, trial->planned[i], &(Numeral){0}))
                                      .text);
    }
    return remarks;
}

const char *trial_table_cell(const TrialTable *table, int index, TrialColumn column,
                             Phrase *buffer) {
    const Setup *setup = &table->study->setup;
    const Trial *trial = &table->study->trials[index];
    const TrialFlags *flags = table->flags ? &table->flags[index] : &(TrialFlags){0};
    Replicates same = flags->replicates;
    int epoch = 0;
    double value = NAN;
    if (column.kind == SHOW_OUTCOMES || column.kind == SHOW_RESULT ||
        column.kind == SHOW_BEST_EPOCH)
        value = trial_result(setup, trial, column.index, &epoch);
    if (column.kind == SHOW_OUTCOMES && table->computed && setup->outcomes[column.index].formula &&
        trial->status == TRIAL_PENDING)
        value = computed_value(table->computed, column.index, trial->point);
    *buffer->text = '\0';
    if (column.kind == SHOW_NOTE && trial->note)
        return trial->note;
    if (column.kind == SHOW_LABELS)
        return trial_label(trial, column.label) ?: "";
    if ((column.kind == SHOW_OUTCOMES || column.kind == SHOW_RESULT) && isnan(value))
        return missing_text(setup, trial, column.index);
    if (column.kind == SHOW_STATUS)
        return trial->queued ? "queued" : trial_status_name(trial->status);
    if (column.kind == SHOW_NUMBER)
        phrase_add(buffer, "%d", trial->id);
    else if (column.kind == SHOW_BEST_EPOCH)
        phrase_add(buffer, epoch ? "%d" : "", epoch);
    else if (!isnan(value))
        phrase_add(buffer, "%s",
                   (table->exact ? result_numeral(&setup->outcomes[column.index], value)
                                 : value_numeral(value))
                       .text);
    else if (column.kind == SHOW_EPOCHS_RUN && setup->epochs)
        phrase_add(buffer, trial->status == TRIAL_PENDING ? "%d of %d" : "%d", trial->epochs_run,
                   trial->to_epoch);
    else if (column.kind == SHOW_PARAMS)
        phrase_add(buffer, "%s",
                   param_write(&setup->space.params[column.index], trial->point[column.index],
                               &(Numeral){0}));
    else if (column.kind == SHOW_SECONDS)
        *buffer = seconds_phrase(trial->seconds);
    else if (column.kind == SHOW_FLAGS)
        *buffer = flags_phrase(setup, flags);
    else if (column.kind == SHOW_REMARKS)
        *buffer = remarks_of(setup, trial, flags);
    else if (column.kind == SHOW_REPLICATES && same.count > 1)
        phrase_add(buffer, "%d× %s ± %s", same.count,
                   number_within(same.mean, same.spread / 10).text,
                   number_rounded(same.spread, 2).text);
    return buffer->text;
}
