/* The commands that take tables in and put them out. */
#include "ui/cli/table_io.h"

#include "core/domain/results.h"
#include "models/support/memory.h"
#include "sessions/table/import/import.h"
#include "ui/cli/output.h"
#include "ui/cli/study.h"
#include "ui/present/encoded.h"
#include "ui/present/run_words.h"
#include "ui/report/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const Command IMPORT;

static bool run_import(Session *session, const Arguments *arguments, Error *error) {
    ImportOptions options = {.again = argument_flag(arguments, "again"),
                             .as_new = argument_flag(arguments, "as-new"),
                             .overwrite = argument_flag(arguments, "overwrite")};
    if (!argument_epoch_base(arguments, &options.epoch_base, error))
        return false;
    Table *table =
        argument_table(arguments, arguments->words[1], &session_study(session)->setup, error);
    if (!table)
        return false;
    options.settings = argument_list(arguments, "set", &options.setting_count);
    Remarks remarks = {0};
    bool done = import_table(session, table, &options, &remarks, error);
    remarks_print(&remarks, &IMPORT, arguments, stdout);
    free(options.settings);
    table_free(table);
    return done;
}

static void put_curve(JsonWriter *json, const char *key, OutcomeCurve curve) {
    json_open_array(json, key);
    for (int i = 0; i < curve.count; i++) {
        json_open_object(json, NULL);
        json_put_number(json, "epoch", curve.points[i].epoch);
        json_put_number(json, "value", curve.points[i].value);
        json_close(json);
    }
    json_close(json);
}

static void print_trial_json(const Study *study, const Trial *trial) {
    const Setup *setup = &study->setup;
    JsonWriter json = json_begin(stdout);
    json_put_number(&json, "trial", trial->id);
    json_put_text(&json, "status", trial_status_name(trial->status));
    json_put_point(&json, "params", &setup->space, trial->point);
    double values[MAX_OUTCOMES] = {NAN};
    for (int i = 0; i < setup->outcome_count; i++)
        values[i] = trial_result(setup, trial, i, NULL);
    json_put_number(&json, "value", values[0]);
    json_put_values(&json, "values", setup, values);
    if (setup->epochs) {
        json_put_number(&json, "epochs_run", trial->epochs_run);
        put_curve(&json, "curve", trial_curve(trial, 0));
    }
    if (setup->epochs && setup->outcome_count > 1) {
        json_open_object(&json, "curves");
        for (int i = 0; i < setup->outcome_count; i++)
            if (!outcome_is_computed(&setup->outcomes[i]))
                put_curve(&json, setup->outcomes[i].name, trial_curve(trial, i));
        json_close(&json);
    }
    json_put_awaited(&json, setup, trial);
    json_put_labels(&json, trial);
    if (trial->planned)
        json_put_point(&json, "planned", &setup->space, trial->planned);
    json_put_bool(&json, "excluded", trial->excluded);
    json_put_text(&json, "note", trial->note);
    json_put_text(&json, "reason", trial->reason);
    json_put_timing(&json, study, trial);
    json_end(&json);
}

static bool run_export(Session *session, const Arguments *arguments, Error *error) {
    const Study *study = session_study(session);
    const char *path = argument_text(arguments, "output");
    bool json = argument_flag(arguments, "json"), encoded = argument_flag(arguments, "encoded");
    if (path && (json || encoded))
        return fail_usage(error, "--output writes a table; --%s is only printed",
                          json ? "json" : "encoded");
    if (encoded) {
        if (!study->setup.epochs)
            return fail_usage(error, "--encoded is for a study made with --epochs");
        encoded_write(study, stdout);
        return true;
    }
    for (int i = 0; json && i < study->count; i++)
        print_trial_json(study, &study->trials[i]);
    if (!json && !table_output(study, (ExportOptions){0}, path ? path : "-", error))
        return false;
    if (path && strcmp(path, "-") != 0)
        print_line(stdout, "wrote %s", path);
    return true;
}

static bool run_sheet(Session *session, const Arguments *arguments, Error *error) {
    int wells;
    if (!argument_plate(arguments, &wells, error))
        return false;
    if (!sheet_has_rows(session_study(session)))
        return fail(error, "no trial is pending; make some with cairn ask %s -n K",
                    arguments->words[0]);
    return sheet_issue(session, NULL, 0, wells,
                       arguments->word_count > 1 ? arguments->words[1] : "-", error);
}

static bool run_report(Session *session, const Arguments *arguments, Error *error) {
    Study *study = argument_study(session, arguments, error);
    if (!study)
        return false;
    const char *file = arguments->words[0], *ending = strrchr(file, '.');
    char *stem = format_text(
        "%.*s", (int)(ending && !strcmp(ending, ".cairn") ? (size_t)(ending - file) : strlen(file)),
        file);
    const char *given =
        arguments->word_count > 1 ? arguments->words[1] : argument_text(arguments, "output");
    char *path = given ? duplicate_text(given) : format_text("%s.html", stem),
         *title = printable(basename(stem));
    bool piped = !strcmp(path, "-"), done = piped || save_report(study, title, path, error);
    if (piped)
        report_write(study, title, stdout);
    else if (done)
        print_line(stdout, "wrote %s", path);
    study_free(study);
    free(stem);
    free(path);
    free(title);
    return done;
}

static const Command IMPORT = {
    .name = "import",
    .usage = "FILE TABLE",
    .help = "bring in results from a CSV file or workbook, a run sheet or a training log",
    .least_words = 2,
    .most_words = 2,
    .options =
        (const Option[]){
            {"set", 0, "NAME=VALUE", "a setting for rows that lack it"},
            {"overwrite", 0, NULL, "let rows that differ from their trials correct them"},
            {"as-new", 0, NULL, "add such rows as other experiments instead"},
            {"again", 0, NULL, "add rows that the study has already, as replicates"},
            {"first-epoch", 0, "0|1", "where the table's epochs count from"},
            TABLE_OPTIONS,
            {0},
        },
    .examples = "cairn import suzuki.cairn results.csv\n"
                "cairn import suzuki.cairn plate.tsv --set temp=60 --read '<LOD=0'\n"
                "cairn import net.cairn metrics.csv --set lr=0.001\n",
    .run_on = run_import,
};

static const Command EXPORT = {
    .name = "export",
    .usage = "FILE",
    .help = "print every trial as CSV, or write them to a file",
    .least_words = 1,
    .most_words = 1,
    .options =
        (const Option[]){
            {"output", 'o', "TABLE", "write this file: a workbook if it ends in .xlsx"},
            {"json", 0, NULL, "print a line of JSON for each trial"},
            {"encoded", 0, NULL, "print the curves as the trainer takes them for fine-tuning"},
            {0}},
    .examples = "cairn export suzuki.cairn > suzuki.csv\n"
                "cairn export suzuki.cairn --output suzuki.xlsx\n",
    .run_on = run_export,
};

static const Command SHEET = {
    .name = "sheet",
    .usage = "FILE [TABLE]",
    .help = "write a run sheet of what is pending or awaited, to fill in and import",
    .least_words = 1,
    .most_words = 2,
    .options = (const Option[]){PLATE_OPTION, {0}},
    .examples = "cairn sheet suzuki.cairn monday.csv\n"
                "cairn sheet suzuki.cairn monday.xlsx --plate 96\n",
    .run_on = run_sheet,
};

static const Command REPORT = {
    .name = "report",
    .usage = "FILE [PAGE]",
    .help = "write the study as one web page with plots",
    .least_words = 1,
    .most_words = 2,
    .options =
        (const Option[]){
            {"output", 'o', "PAGE", "where to write it, or - to print it; NAME.html by default"},
            {"fix", 0, "NAME=VALUE", "the context at hand; the latest by default"},
            {0}},
    .examples = "cairn report suzuki.cairn\n"
                "cairn report suzuki.cairn week3.html\n",
    .run_on = run_report,
};

const Command *const TABLE_COMMANDS[] = {
    &IMPORT, &EXPORT, &SHEET, &REPORT, &INSIGHT_COMMAND, &PREDICT_COMMAND, &BENCH_COMMAND, NULL};
