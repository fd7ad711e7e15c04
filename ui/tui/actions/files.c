/* Tables, reports and copies, in and out. */
#include "models/base/memory.h"

#include "sessions/table/import.h"
#include "sessions/table/save.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/widgets/form.h"
#include "ui/tui/words.h"

#include <stdlib.h>
#include <string.h>

char *typed_path(const char *text) {
    const char *home = getenv("HOME");
    if (home && !strncmp(text, "~/", 2))
        return format_text("%s%s", home, text + 1);
    /* On the command line this is standard input or output, which here is the screen. */
    return duplicate_text(strcmp(text, "-") != 0 ? text : "./-");
}

char *typed_study_path(const char *text) {
    char *path = typed_path(text);
    char *whole = format_text("%s%s", path, strchr(basename(path), '.') ? "" : ".cairn");
    free(path);
    return whole;
}

/* The study's path with another ending. */
static Phrase sibling(const App *app, const char *ending) {
    const char *path = session_path(app->session) ? session_path(app->session) : "demo";
    const char *dot = strrchr(basename(path), '.');
    Phrase name = {0};
    phrase_add(&name, "%.*s%s", (int)(dot ? (size_t)(dot - path) : strlen(path)), path, ending);
    return name;
}

enum { IMPORT_FILE, IMPORT_KNOWN, IMPORT_MARK, IMPORT_SETTINGS, IMPORT_READINGS, IMPORT_IGNORE };

static bool import_file(App *app, const Form *form, Words settings, Words readings, Error *error) {
    static const char *const MARKS[] = {NULL, ".", ","};
    char *path = typed_path(form_text(form, IMPORT_FILE)), *summary = NULL;
    TableOptions options = {
        .decimal = MARKS[form_choice(form, IMPORT_MARK)],
        .ignore = *form_text(form, IMPORT_IGNORE) ? form_text(form, IMPORT_IGNORE) : NULL,
        .readings = (const char **)readings.items,
        .reading_count = readings.count,
        .setup = &app_study(app)->setup};
    ImportOptions how = {(const char **)settings.items, settings.count,
                         .again = form_choice(form, IMPORT_KNOWN) == 1,
                         .overwrite = form_choice(form, IMPORT_KNOWN) == 2};
    Table *table = table_read(path, &options, error);
    bool done = table && import_table(app->session, table, &how, &summary, error);
    if (done)
        app_say(app, INK_ACCENT, "%s", summary);
    table_free(table);
    free(summary);
    free(path);
    return done;
}

static bool submit_import(App *app, Form *form, Error *error) {
    Words settings, readings;
    return form_words(form, IMPORT_SETTINGS, &settings, error) &&
           form_words(form, IMPORT_READINGS, &readings, error) &&
           import_file(app, form, settings, readings, error);
}

static void open_import_form(App *app, void *state) {
    (void)state;
    static const char *const KNOWN[] = {"are skipped", "are replicates", "are corrections", NULL};
    static const char *const MARKS[] = {"as the file shows", "point", "comma", NULL};
    Form *form = form_open(app, "Import results", NULL, submit_import, 0);
    form_add(form, (Field){"table", NULL, "results.csv",
                           "A CSV or TSV file, or a run sheet that you have filled in.", true});
    form_divide(form, "Only if you need them");
    form_add(form, (Field){"known rows", .help = "What to do with rows that the study has already.",
                           .choices = KNOWN});
    form_add(form, (Field){"decimal mark", .choices = MARKS});
    form_add(form, (Field){"settings", NULL, "NAME=VALUE ...",
                           "For parameters that the table has no column for."});
    form_add(form,
             (Field){"read as", NULL, "CELL=TEXT ...", "How to read odd cells, such as <LOD=0."});
    form_add(form, (Field){"ignore", NULL, "A,B,...", "Columns to leave out."});
}

static bool say_written(App *app, const char *path) {
    app_say(app, INK_GOOD, "wrote %s", path);
    return true;
}

/* The form's subject says whether it is a run sheet. */
static bool submit_table(App *app, Form *form, Error *error) {
    char *path = typed_path(form_text(form, 0));
    bool saved = (form_subject(form) ? save_sheet(app_study(app), NULL, 0, path, error)
                                     : save_table(app_study(app), path, error)) &&
                 say_written(app, path);
    free(path);
    return saved;
}

static void open_export_form(App *app, void *state) {
    (void)state;
    form_add(form_open(app, "Export the trials", NULL, submit_table, false),
             (Field){"file", sibling(app, ".csv").text, NULL,
                     "A CSV file, which imports again unchanged.", true});
}

static void open_sheet_form(App *app, void *state) {
    (void)state;
    form_add(form_open(app, "Write a run sheet", NULL, submit_table, true),
             (Field){"file", sibling(app, "-sheet.csv").text, NULL,
                     "The pending trials, with empty cells to fill in; i takes it back.", true});
}

static const char *unless_pending(const App *app, const void *state) {
    (void)state;
    return awaited_trial(app) ? NULL : "a run sheet lists pending trials: b suggests a batch";
}

typedef struct {
    Study *study;
    char *path, *title;
    bool saved;
    Error error;
} Writing;

static void work(void *data, Progress *progress) {
    (void)progress;
    Writing *writing = data;
    writing->saved = save_report(writing->study, writing->title, writing->path, &writing->error);
}

static void finish(App *app, void *data) {
    const Writing *writing = data;
    if (writing->saved)
        say_written(app, writing->path);
    else
        app_report(app, false, &writing->error);
}

static void release(void *data) {
    Writing *writing = data;
    study_free(writing->study);
    free(writing->path);
    free(writing->title);
    free(writing);
}

static const JobKind WRITING = {"writing the report", work, finish, release, .holds_keys = true};

static bool submit_report(App *app, Form *form, Error *error) {
    (void)error;
    Writing writing = {study_copy(app_study(app)), typed_path(form_text(form, 0)),
                       duplicate_text(basename(sibling(app, "").text))};
    jobs_start(app->jobs, &WRITING, duplicate(&writing, 1, sizeof writing));
    return true;
}

static void open_report_form(App *app, void *state) {
    (void)state;
    form_add(form_open(app, "Write a report", NULL, submit_report, 0),
             (Field){"file", sibling(app, ".html").text, NULL,
                     "One web page with plots, which needs no other file.", true});
}

static bool submit_fork(App *app, Form *form, Error *error) {
    char *path = typed_study_path(form_text(form, 0));
    bool done = session_fork(app->session, path, form_subject(form), error);
    /* Whatever drives this study goes on with the original. */
    Session *copy = done && !app->source.data ? session_open(path, error) : NULL;
    if (copy)
        app_open(app, copy);
    if (done)
        app_say(app, INK_GOOD, "saved %s%s", path, copy ? ", which is now open" : "");
    free(path);
    return done;
}

void open_fork_form(App *app, int position) {
    Phrase name = sibling(app, session_path(app->session) ? "-fork.cairn" : ".cairn");
    form_add(form_open(app, position ? "Fork from this moment" : "Save a copy", NULL, submit_fork,
                       position),
             (Field){"file", name.text, NULL,
                     "A new study with the same history. This one stays as it is.", true});
}

static void save_copy(App *app, void *state) {
    (void)state;
    open_fork_form(app, app->past ? app->position : 0);
}

const KeyAction FILE_ACTIONS[] = {
    {"import", "i", "bring in results from a table", open_import_form, NULL, CHANGES},
    {"export", "w", "write the trials as a table", open_export_form, NULL, WAITS},
    {"sheet", "W", "write a run sheet of the pending trials", open_sheet_form, unless_pending,
     WAITS},
    {"report", "H", "write an HTML report", open_report_form, NULL, WAITS},
    {"save as", "s", "save a demo, or fork what is shown into a new file", save_copy, NULL, WAITS},
    {0},
};
