#include "sessions/table/export/export.h"

#include "models/support/memory.h"
#include "sessions/table/read/roles.h"

#include <csv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Which columns a table has besides its settings and results. */
typedef struct {
    const Setup *setup;
    FILE *out;
    bool status, to_epoch, excluded, note;
    bool planned[MAX_PARAMS];
} TableWriter;

/* Quotes semicolons and tabs too: a spreadsheet may split at them, and find a formula after. */
static void put_text(FILE *out, const char *text) {
    char *guarded = format_text("%s%s", cell_needs_guard(text) ? "'" : "", text);
    fputc(',', out);
    if (strpbrk(text, ",;|\"\t\r\n") || *text == ' ' || (*text && text[strlen(text) - 1] == ' '))
        csv_fwrite(out, guarded, strlen(guarded));
    else
        fputs(guarded, out);
    free(guarded);
}

static void put_number(FILE *out, double value) {
    fputc(',', out);
    if (!isnan(value))
        fputs(number_exact(value).text, out);
}

static void put_setting(FILE *out, const Param *param, double value) {
    if (param->kind == PARAM_CATEGORY)
        put_text(out, param_write(param, value, &(Numeral){0}));
    else
        put_number(out, value);
}

static void put_own_header(const TableWriter *writer, bool wanted, const char *prefix,
                           const char *name) {
    if (!wanted)
        return;
    char *header = roles_header(writer->setup, prefix, name);
    put_text(writer->out, header);
    free(header);
}

static void put_header(const TableWriter *writer) {
    const Setup *setup = writer->setup;
    fputs(writer->status ? "trial,status" : "trial", writer->out);
    for (int i = 0; i < setup->space.count; i++)
        put_text(writer->out, setup->space.params[i].name);
    if (setup->epochs)
        put_text(writer->out, "epoch");
    for (int i = 0; i < setup->outcome_count; i++)
        put_text(writer->out, setup->outcomes[i].name);
    put_own_header(writer, writer->to_epoch, "", "to_epoch");
    for (int i = 0; i < setup->space.count; i++)
        put_own_header(writer, writer->planned[i], PLANNED_PREFIX, setup->space.params[i].name);
    put_own_header(writer, writer->excluded, "", "excluded");
    put_own_header(writer, writer->note, "", "note");
    fputc('\n', writer->out);
}

/* `epoch` is 0 for none. */
static void put_row(const TableWriter *writer, const Trial *trial, int epoch,
                    const double *values) {
    const Setup *setup = writer->setup;
    FILE *out = writer->out;
    fprintf(out, "%d", trial->id);
    if (writer->status)
        fprintf(out, ",%s", trial_status_name(trial->status));
    for (int i = 0; i < setup->space.count; i++)
        put_setting(out, &setup->space.params[i], trial->point[i]);
    if (setup->epochs)
        put_number(out, epoch ? epoch : NAN);
    for (int i = 0; i < setup->outcome_count; i++)
        put_number(out, values[i]);
    if (writer->to_epoch)
        put_number(out, trial->status == TRIAL_PENDING ? trial->to_epoch : NAN);
    for (int i = 0; i < setup->space.count; i++)
        if (writer->planned[i])
            put_setting(out, &setup->space.params[i], trial->planned ? trial->planned[i] : NAN);
    if (writer->excluded)
        put_text(out, trial->excluded ? "yes" : "");
    if (writer->note)
        put_text(out, trial->note ? trial->note : "");
    fputc('\n', out);
}

/* A last row without a value keeps epochs that were run but not validated. */
static void put_curve(const TableWriter *writer, const Trial *trial) {
    for (int i = 0; i < trial->curve_count; i++)
        put_row(writer, trial, trial->curve[i].epoch, &trial->curve[i].value);
    if (!trial->curve_count || trial->curve[trial->curve_count - 1].epoch < trial->epochs_run)
        put_row(writer, trial, trial->epochs_run, trial->values);
}

void export_csv(const Study *study, FILE *out) {
    TableWriter writer = {.setup = &study->setup, .out = out, .status = true};
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        writer.to_epoch |= study->setup.epochs && trial->status == TRIAL_PENDING;
        writer.excluded |= trial->excluded;
        writer.note |= trial->note != NULL;
        for (int i = 0; trial->planned && i < study->setup.space.count; i++)
            writer.planned[i] |= !isnan(trial->planned[i]) && trial->planned[i] != trial->point[i];
    }
    put_header(&writer);
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++)
        if (study->setup.epochs)
            put_curve(&writer, trial);
        else
            put_row(&writer, trial, 0, trial->values);
}

void export_sheet(const Study *study, const int *ids, int count, FILE *out) {
    TableWriter writer = {.setup = &study->setup, .out = out, .note = true};
    put_header(&writer);
    for (int i = 0; i < (ids ? count : study->count); i++) {
        const Trial *trial = ids ? study_find(study, ids[i]) : &study->trials[i];
        if (!trial || trial->status != TRIAL_PENDING)
            continue;
        if (!study->setup.epochs)
            put_row(&writer, trial, 0, trial->values);
        for (int epoch = trial->epochs_run + 1; epoch <= trial->to_epoch; epoch++)
            put_row(&writer, trial, epoch, trial->values);
    }
}
