#include "sessions/table/export/export.h"

#include "core/study/computed.h"
#include "models/support/memory.h"
#include "sessions/table/export/plate.h"
#include "sessions/table/read/roles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LABEL_WIDTH = 12, NOTE_WIDTH = 24, VALUE_WIDTH = 9, COMPUTED_DIGITS = 12 };

typedef enum {
    FIELD_TRIAL,
    FIELD_STATUS,
    FIELD_SETTING,
    FIELD_EPOCH,
    FIELD_OUTCOME,
    FIELD_TO_EPOCH,
    FIELD_PLANNED,
    FIELD_EXCLUDED,
    FIELD_NOTE,
    FIELD_LABEL,
    FIELD_REASON,
    FIELD_SECONDS,
} ExportField;

typedef struct {
    ExportField field;
    int index; /* of the parameter, outcome or label */
} ExportColumn;

typedef struct {
    const Setup *setup;
    bool sheet;
    const Trial **trials;
    int trial_count;
    ExportColumn *columns;
    int count;
    Sink sink;
    double computed[MAX_OUTCOMES]; /* of the trial at hand */
} TableWriter;

static void add_column(TableWriter *writer, bool wanted, ExportField field, int index) {
    if (wanted)
        APPEND(writer->columns, writer->count, (ExportColumn){field, index});
}

static void add_values(TableWriter *writer) {
    const Setup *setup = writer->setup;
    for (int i = 0; i < setup->space.count; i++)
        add_column(writer, true, FIELD_SETTING, i);
    add_column(writer, setup->epochs, FIELD_EPOCH, 0);
    for (int i = 0; i < setup->outcome_count; i++)
        add_column(writer, true, FIELD_OUTCOME, i);
}

static void choose_export_columns(TableWriter *writer) {
    const Setup *setup = writer->setup;
    bool pending = false, excluded = false, note = false, timed = false, planned[MAX_PARAMS] = {0};
    for (int t = 0; t < writer->trial_count; t++) {
        const Trial *trial = writer->trials[t];
        pending |= trial->status == TRIAL_PENDING;
        excluded |= trial->excluded;
        timed |= trial->seconds > 0;
        note |= trial->note != NULL;
        for (int i = 0; trial->planned && i < setup->space.count; i++)
            planned[i] |= !isnan(trial->planned[i]) && trial->planned[i] != trial->point[i];
    }
    add_column(writer, true, FIELD_TRIAL, 0);
    add_column(writer, true, FIELD_STATUS, 0);
    add_values(writer);
    add_column(writer, setup->epochs && pending, FIELD_TO_EPOCH, 0);
    for (int i = 0; i < setup->space.count; i++)
        add_column(writer, planned[i], FIELD_PLANNED, i);
    add_column(writer, excluded, FIELD_EXCLUDED, 0);
    add_column(writer, note, FIELD_NOTE, 0);
    for (int i = 0; i < setup->label_count; i++)
        add_column(writer, true, FIELD_LABEL, i);
    add_column(writer, timed, FIELD_SECONDS, 0);
}

/* Returns how many of them say which trial a row is. */
static int choose_sheet_columns(TableWriter *writer) {
    const Setup *setup = writer->setup;
    bool reason = false, *leads = allocate(setup->label_count, sizeof *leads);
    for (int t = 0; t < writer->trial_count; t++) {
        reason |= writer->trials[t]->reason != NULL;
        for (int i = 0; i < setup->label_count; i++)
            leads[i] = leads[i] || (trial_label(writer->trials[t], setup->labels[i]) &&
                                    plate_is_label(setup->labels[i]));
    }
    add_column(writer, true, FIELD_TRIAL, 0);
    for (int i = 0; i < setup->label_count; i++)
        add_column(writer, leads[i], FIELD_LABEL, i);
    int leading = writer->count;
    add_values(writer);
    for (int i = 0; i < setup->label_count; i++)
        add_column(writer, !leads[i], FIELD_LABEL, i);
    add_column(writer, true, FIELD_NOTE, 0);
    add_column(writer, reason, FIELD_REASON, 0);
    free(leads);
    return leading;
}

/* The caller frees it. */
static char *header_of(const Setup *setup, ExportColumn column) {
    static const char *const NAMES[] = {
        [FIELD_TRIAL] = "trial",       [FIELD_STATUS] = "status",     [FIELD_EPOCH] = "epoch",
        [FIELD_TO_EPOCH] = "to_epoch", [FIELD_EXCLUDED] = "excluded", [FIELD_NOTE] = "note",
        [FIELD_REASON] = REASON_NAME,  [FIELD_SECONDS] = SECONDS_NAME};
    switch (column.field) {
    case FIELD_TRIAL:
    case FIELD_STATUS:
    case FIELD_EPOCH:
        return duplicate_text(NAMES[column.field]);
    case FIELD_SETTING:
        return duplicate_text(setup->space.params[column.index].name);
    case FIELD_OUTCOME:
        return duplicate_text(setup->outcomes[column.index].name);
    case FIELD_LABEL:
        return duplicate_text(setup->labels[column.index]);
    case FIELD_PLANNED:
        return roles_header(setup, PLANNED_PREFIX, setup->space.params[column.index].name);
    default:
        return roles_header(setup, "", NAMES[column.field]);
    }
}

static void put_setting(Sink *sink, const Param *param, double value, CellStyle style) {
    if (param->kind == PARAM_CATEGORY)
        sink_text(sink, param_write(param, value, &(Numeral){0}), style);
    else
        sink_number(sink, value, style);
}

/* As text, a plate's number would be set against the trial's, and the two would read as one. */
static void put_label(Sink *sink, const char *name, const char *text, CellStyle style) {
    if (text && plate_is_label(name) && text_is_digits(text) && *text != '0' && strlen(text) < 6)
        sink_number(sink, strtod(text, NULL), style);
    else
        sink_text(sink, text, style);
}

static double value_at(const Trial *trial, int outcome, int epoch) {
    OutcomeCurve curve = trial_curve(trial, outcome);
    int place = first_not_below(curve.points, curve.count, sizeof(CurvePoint), epoch);
    return place < curve.count && curve.points[place].epoch == epoch ? curve.points[place].value
                                                                     : NAN;
}

static void put_outcome(TableWriter *writer, const Trial *trial, int outcome, int epoch) {
    double value = writer->setup->epochs ? value_at(trial, outcome, epoch) : trial->values[outcome];
    if (writer->setup->outcomes[outcome].formula)
        sink_number(&writer->sink, round_digits(writer->computed[outcome], COMPUTED_DIGITS),
                    writer->sheet ? CELL_MUTED : CELL_PLAIN);
    else if (trial->states[outcome] == VALUE_FAILED)
        sink_text(&writer->sink, "failed", CELL_PLAIN);
    else
        sink_number(&writer->sink, value,
                    writer->sheet && isnan(value) ? CELL_TO_FILL : CELL_PLAIN);
}

/* `epoch` is 0 for none. */
static void put_cell(TableWriter *writer, ExportColumn column, const Trial *trial, int epoch) {
    const Setup *setup = writer->setup;
    Sink *sink = &writer->sink;
    const Param *param = column.field == FIELD_SETTING || column.field == FIELD_PLANNED
                             ? &setup->space.params[column.index]
                             : NULL;
    bool pending = trial->status == TRIAL_PENDING, first = epoch <= trial->epochs_run + 1;
    const char *label =
        column.field == FIELD_LABEL ? trial_label(trial, setup->labels[column.index]) : NULL;
    switch (column.field) {
    case FIELD_TRIAL:
        sink_number(sink, trial->id, CELL_PLAIN);
        break;
    case FIELD_STATUS:
        sink_text(sink, trial_status_name(trial->status), CELL_PLAIN);
        break;
    case FIELD_SETTING:
        put_setting(sink, param, trial->point[column.index],
                    writer->sheet && pending && param->context ? CELL_TO_FILL : CELL_PLAIN);
        break;
    case FIELD_EPOCH:
        sink_number(sink, epoch ? (double)epoch : NAN, CELL_PLAIN);
        break;
    case FIELD_OUTCOME:
        put_outcome(writer, trial, column.index, epoch);
        break;
    case FIELD_TO_EPOCH:
        sink_number(sink, pending ? (double)trial->to_epoch : NAN, CELL_PLAIN);
        break;
    case FIELD_PLANNED:
        put_setting(sink, param, trial->planned ? trial->planned[column.index] : NAN, CELL_PLAIN);
        break;
    case FIELD_EXCLUDED:
        sink_text(sink, trial->excluded ? "yes" : "", CELL_PLAIN);
        break;
    case FIELD_NOTE:
        sink_text(sink, trial->note, CELL_PLAIN);
        break;
    case FIELD_LABEL:
        put_label(sink, setup->labels[column.index], label,
                  writer->sheet && !label && first ? CELL_TO_FILL : CELL_PLAIN);
        break;
    case FIELD_SECONDS: /* once for each trial, so that the column adds up */
        sink_number(sink,
                    trial->seconds && epoch == trial->epochs_run
                        ? round(1000 * trial->seconds) / 1000
                        : NAN,
                    CELL_PLAIN);
        break;
    case FIELD_REASON:
        sink_text(sink, first ? trial->reason : NULL, CELL_MUTED);
        break;
    }
}

static void put_row(TableWriter *writer, const Trial *trial, int epoch) {
    for (int i = 0; i < writer->count; i++)
        put_cell(writer, writer->columns[i], trial, epoch);
    sink_end_row(&writer->sink);
}

/* The first epoch after `epoch` that has a value, or else the last that was run: a row without a
 * value keeps epochs that were not validated. */
static int next_epoch(const Setup *setup, const Trial *trial, int epoch) {
    int next = trial->epochs_run;
    for (int i = 0; i < setup->outcome_count; i++) {
        OutcomeCurve curve = trial_curve(trial, i);
        int place = first_not_below(curve.points, curve.count, sizeof(CurvePoint), epoch + 1);
        next = place < curve.count && curve.points[place].epoch < next ? curve.points[place].epoch
                                                                       : next;
    }
    return next;
}

static void put_trial(TableWriter *writer, const Trial *trial) {
    int epoch = 0;
    if (writer->sheet && writer->setup->epochs)
        for (epoch = trial->epochs_run + 1; epoch <= trial->to_epoch; epoch++)
            put_row(writer, trial, epoch);
    else
        do
            put_row(writer, trial, epoch = next_epoch(writer->setup, trial, epoch));
        while (epoch < trial->epochs_run);
}

static void validate_setting(WorkbookWriter *workbook, int column, const Param *param) {
    const char *levels[MAX_LEVELS];
    Validation validation = {.low = param->low, .high = param->high};
    for (int i = 0; param->kind == PARAM_CATEGORY && i < param->count; i++)
        if (!param->levels[i].retired)
            levels[validation.count++] = param->levels[i].label;
    if (param->kind == PARAM_CATEGORY)
        validation.texts = levels;
    else if (param->context)
        validation = (Validation){.low = -INFINITY, .high = INFINITY};
    if (validation.count || !validation.texts)
        workbook_validate(workbook, column, &validation);
}

static void guide_column(const TableWriter *writer, int place) {
    WorkbookWriter *workbook = writer->sink.workbook;
    ExportColumn column = writer->columns[place];
    if (column.field == FIELD_SETTING) {
        validate_setting(workbook, place, &writer->setup->space.params[column.index]);
    } else if (column.field == FIELD_OUTCOME) {
        const Outcome *outcome = &writer->setup->outcomes[column.index];
        workbook_set_width(workbook, place, VALUE_WIDTH);
        workbook_validate(workbook, place,
                          &(Validation){.low = outcome_clamp(outcome, -INFINITY),
                                        .high = outcome_clamp(outcome, INFINITY)});
    } else if (column.field == FIELD_NOTE) {
        workbook_set_width(workbook, place, NOTE_WIDTH);
    } else if (column.field == FIELD_LABEL &&
               !plate_is_label(writer->setup->labels[column.index])) {
        workbook_set_width(workbook, place, LABEL_WIDTH);
    }
}

static bool is_outstanding(const Setup *setup, const Trial *trial, bool tracked) {
    bool awaits = false;
    for (int i = 0; i < setup->outcome_count && !trial->excluded; i++)
        awaits = awaits || (trial_awaits(setup, trial, i) &&
                            (tracked || !outcome_is_tracked(&setup->outcomes[i])));
    return awaits || trial->status == TRIAL_PENDING;
}

static bool any_outstanding(const Study *study, bool tracked) {
    for (int i = 0; i < study->count; i++)
        if (is_outstanding(&study->setup, &study->trials[i], tracked))
            return true;
    return false;
}

bool sheet_has_rows(const Study *study) {
    return any_outstanding(study, true);
}

static void choose_trials(TableWriter *writer, const Study *study, const ExportOptions *options) {
    bool tracked = options->sheet && !any_outstanding(study, false);
    for (int i = 0; i < (options->ids ? options->count : study->count); i++) {
        const Trial *trial = options->ids ? study_find(study, options->ids[i]) : &study->trials[i];
        if (trial && (!options->sheet || is_outstanding(&study->setup, trial, tracked)))
            APPEND(writer->trials, writer->trial_count, trial);
    }
}

bool export_table(const Study *study, ExportOptions options, FILE *out, Error *error) {
    const Setup *setup = &study->setup;
    Computed *computed = computed_new(setup, error);
    if (!computed)
        return false;
    WorkbookWriter *workbook = options.workbook ? workbook_create() : NULL;
    TableWriter writer = {.setup = setup,
                          .sheet = options.sheet,
                          .sink = {.csv = workbook ? NULL : out, .workbook = workbook}};
    choose_trials(&writer, study, &options);
    int frozen = options.sheet ? choose_sheet_columns(&writer) : 1;
    if (!options.sheet)
        choose_export_columns(&writer);
    if (workbook)
        workbook_add_worksheet(workbook, options.sheet ? "Run sheet" : "Trials", 1, frozen);
    for (int i = 0; workbook && options.sheet && i < writer.count; i++)
        guide_column(&writer, i);
    for (int i = 0; i < writer.count; i++) {
        char *header = header_of(setup, writer.columns[i]);
        sink_text(&writer.sink, header, CELL_HEADER);
        free(header);
    }
    sink_end_row(&writer.sink);
    for (int i = 0; i < writer.trial_count; i++) {
        computed_fill(computed, writer.trials[i]->point, writer.computed);
        put_trial(&writer, writer.trials[i]);
    }
    if (workbook && options.sheet)
        plate_map_write(setup, writer.trials, writer.trial_count, options.wells, workbook);
    computed_free(computed);
    free(writer.trials);
    free(writer.columns);
    return !workbook || workbook_finish(workbook, out, error);
}

void export_csv(const Study *study, FILE *out) {
    export_table(study, (ExportOptions){0}, out, &(Error){0});
}
