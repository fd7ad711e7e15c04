/* Tables, reports and copies, in and out. */
#include "models/support/memory.h"
#include "sessions/table/export/plate.h"
#include "sessions/table/export/save.h"
#include "sessions/table/import/import.h"
#include "ui/present/wording.h"
#include "ui/report/report.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/export.h"
#include "ui/tui/file_fields.h"
#include "ui/tui/file_job.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* A study's path, which is NULL for a demo, with another ending. */
static Phrase with_ending(const char *path, const char *ending) {
    path = path ? path : "demo";
    const char *dot = strrchr(basename(path), '.');
    return phrase_of("%.*s%s", (int)(dot ? (size_t)(dot - path) : strlen(path)), path, ending);
}

static Phrase sibling(const App *app, const char *ending) {
    return with_ending(session_path(app->session), ending);
}

enum { IMPORT_FILE, IMPORT_KNOWN, IMPORT_OVERWRITE, IMPORT_SETTINGS, IMPORT_FIRST_EPOCH };

static bool import_into(Session *session, Form *form, char **summary, Error *error) {
    const Setup *setup = &session_study(session)->setup;
    Words settings;
    if (!form_words(form, IMPORT_SETTINGS, &settings, error))
        return false;
    int as_new = IMPORT_FIRST_EPOCH + (setup->epochs > 0);
    ImportOptions how = {.settings = (const char **)settings.items,
                         .setting_count = settings.count,
                         .epoch_base = setup->epochs ? form_choice(form, IMPORT_FIRST_EPOCH)
                                                     : EPOCHS_FROM_TABLE,
                         .again = form_choice(form, IMPORT_KNOWN),
                         .overwrite = form_choice(form, IMPORT_OVERWRITE),
                         .as_new = form_choice(form, as_new)};
    Table *table = typed_table(form, IMPORT_FILE, setup, error);
    Remarks remarks = {0};
    bool done = table && import_table(session, table, &how, &remarks, error);
    *summary = done ? form_remarks(form, &remarks) : NULL;
    remarks_free(&remarks);
    table_free(table);
    return done;
}

/* The screen's session belongs to the main thread, so this opens one of its own. */
static bool import_into_file(FileJob *job, Error *error) {
    Session *session = session_open(job->path, error);
    bool done = session && import_into(session, job->form, &job->message, error);
    session_close(session);
    return done;
}

static bool submit_import(App *app, Form *form, Error *error) {
    if (session_path(app->session))
        return file_job_start(app, form, import_into_file, error);
    char *summary;
    if (!import_into(app->session, form, &summary, error))
        return false;
    app_say(app, INK_ACCENT, "%s", summary);
    free(summary);
    return true;
}

static void open_import_form(App *app) {
    static const char *const KNOWN[] = {"are skipped", "are replicates", NULL};
    static const char *const NO_YES[] = {"no", "yes", NULL};
    static const char *const BASES[] = {[EPOCHS_FROM_TABLE] = "as the file shows",
                                        [EPOCHS_FROM_0] = "0",
                                        [EPOCHS_FROM_1] = "1",
                                        NULL};
    Form *form = form_open(app, "Import results", NULL, submit_import, 0);
    form_add(
        form,
        (Field){.label = "table",
                .placeholder = "results.csv",
                .help =
                    "A CSV file or a workbook, such as a run sheet, however far it is filled in.",
                .required = true});
    form_divide(form, "Only if you need them");
    form_add(form, (Field){.label = "known rows",
                           .help = "What to do with rows that the study has already.",
                           .choices = KNOWN,
                           .remedy = REMEDY_AGAIN});
    form_add(form, (Field){.label = "overwrite",
                           .help = "Whether rows that differ from their trials correct them.",
                           .choices = NO_YES,
                           .remedy = REMEDY_OVERWRITE});
    form_add(form, (Field){.label = "settings",
                           .placeholder = "NAME=VALUE ...",
                           .help = "For parameters whose cells are empty, or that have no column.",
                           .remedy = REMEDY_SET});
    if (app_study(app)->setup.epochs)
        form_add(form, (Field){.label = "first epoch",
                               .help = "What the table's epochs count from.",
                               .choices = BASES,
                               .remedy = REMEDY_FIRST_EPOCH});
    form_add(form,
             (Field){.label = "as new",
                     .help = "Whether rows that differ from their trials are other experiments.",
                     .choices = NO_YES,
                     .remedy = REMEDY_AS_NEW});
    add_table_fields(form);
}

/* The subject of a form that writes a file. */
enum { WRITE_TABLE, WRITE_SHEET, WRITE_REPORT };

static bool write_file(FileJob *job, Error *error) {
    const Study *study = job->study;
    char *path = typed_path(form_text(job->form, 0));
    int what = form_subject(job->form);
    ExportOptions options = {.sheet = what == WRITE_SHEET,
                             .wells = what == WRITE_SHEET ? typed_wells(job->form, 1) : 0};
    bool saved = what == WRITE_REPORT
                     ? save_report(study, basename(with_ending(job->path, "").text), path, error)
                     : save_table(study, options, path, error);
    job->message = format_text("wrote %s", path);
    free(path);
    return saved;
}

static bool submit_writing(App *app, Form *form, Error *error) {
    return file_job_start(app, form, write_file, error);
}

static bool submit_sheet(App *app, Form *form, Error *error) {
    char *path = typed_path(form_text(form, 0));
    int wells = typed_wells(form, 1);
    bool ready = !wells || ((!app->past || fail(error, "wells cannot be given in the past")) &&
                            save_check(session_study(app->session), path, error) &&
                            plate_assign(app->session, NULL, 0, wells, error));
    free(path);
    return ready && submit_writing(app, form, error);
}

static void ask_for_file(Form *form, Phrase path, const char *help) {
    form_add(form, (Field){.label = "file", .text = path.text, .help = help, .required = true});
}

static void open_export_form(App *app) {
    ask_for_file(form_open(app, "Export the trials", NULL, submit_writing, WRITE_TABLE),
                 sibling(app, ".csv"),
                 "CSV, or a workbook if it ends in .xlsx. It imports again unchanged.");
}

static void open_sheet_form(App *app) {
    Form *form = form_open(app, "Write a run sheet", NULL, submit_sheet, WRITE_SHEET);
    ask_for_file(form, sibling(app, "-sheet.csv"),
                 "CSV or .xlsx, with empty cells for what is awaited; i takes it back.");
    add_plate_field(form);
}

static const char *unless_pending(const App *app) {
    return sheet_has_rows(app_study(app)) ? NULL
                                          : "a run sheet lists pending trials: b suggests a batch";
}

static void open_report_form(App *app) {
    ask_for_file(form_open(app, "Write a report", NULL, submit_writing, WRITE_REPORT),
                 sibling(app, ".html"), "One web page with plots, which needs no other file.");
}

static bool submit_picture(App *app, Form *form, Error *error) {
    char *path = typed_path(form_text(form, 0));
    bool saved = export_view(app, path, error);
    if (saved)
        app_say(app, INK_GOOD, "wrote %s", path);
    free(path);
    return saved;
}

static void open_picture_form(App *app) {
    Phrase ending = phrase_of("-%c%s.svg", tolower(*app->view->name), app->view->name + 1);
    ask_for_file(form_open(app, app->maximised ? "Save this panel" : "Save this view", NULL,
                           submit_picture, 0),
                 sibling(app, ending.text),
                 "A picture for a slide or a paper, or its numbers if it ends in .csv.");
}

static bool submit_fork(App *app, Form *form, Error *error) {
    char *path = typed_study_path(form_text(form, 0));
    bool done = session_fork(app->session, path, form_subject(form), error);
    /* A run goes on with the original. */
    Session *copy = done && !app->live ? session_open(path, error) : NULL;
    if (copy)
        app_open(app, copy);
    if (done)
        app_say(app, INK_GOOD, "saved %s%s", path, copy ? ", which is now open" : "");
    free(path);
    return done;
}

void open_fork_form(App *app, int position) {
    Phrase name = sibling(app, session_path(app->session) ? "-fork.cairn" : ".cairn");
    ask_for_file(form_open(app, position ? "Fork from this moment" : "Save a copy", NULL,
                           submit_fork, position),
                 name, "A new study with the same history. This one stays as it is.");
}

static void save_copy(App *app) {
    open_fork_form(app, app->past ? app->position : 0);
}

const KeyAction FILE_ACTIONS[] = {
    {"import", "i", "bring in results from a table", open_import_form, NULL, CHANGES},
    {"export", "w", "write the trials as a table", open_export_form, NULL, WAITS},
    {"sheet", "W", "write a run sheet of the pending trials", open_sheet_form, unless_pending,
     WAITS},
    {"report", "H", "write an HTML report", open_report_form, NULL, WAITS},
    {"picture", "I", "save the view as SVG, or its numbers as CSV", open_picture_form, NULL, WAITS},
    {"save as", "s", "save a demo, or fork what is shown into a new file", save_copy, NULL, WAITS},
    {0},
};
