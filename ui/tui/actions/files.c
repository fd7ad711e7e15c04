/* Tables, reports and copies, in and out. */
#include "models/base/memory.h"
#include "sessions/report/report.h"
#include "sessions/table/export.h"
#include "sessions/table/import.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/widgets/form.h"
#include "ui/tui/words.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

static bool submit_import(App *app, Form *form, Error *error) {
    char *path = typed_path(form_text(form, 0)), *summary = NULL;
    static const char *const MARKS[] = {NULL, ".", ","};
    TableOptions options = {.decimal = MARKS[form_choice(form, 1)],
                            .setup = &app_study(app)->setup};
    ImportOptions how = {.below = *form_text(form, 2) ? form_text(form, 2) : NULL};
    Table *table = table_read(path, &options, error);
    bool done = table && import_table(app->session, table, &how, &summary, error);
    if (done)
        app_say(app, INK_ACCENT, "%s", summary);
    if (table)
        table_free(table);
    free(summary);
    free(path);
    return done;
}

static void open_import_form(App *app, void *state) {
    (void)state;
    static const char *const MARKS[] = {"as the file shows", "point", "comma", NULL};
    Form *form = form_open(app, "Import results", NULL, submit_import, 0);
    form_add(form, (Field){"table", NULL, "results.csv",
                           "A CSV or TSV file, or a run sheet that you have filled in.", true});
    form_add(form, (Field){"decimal mark", .choices = MARKS});
    form_add(form, (Field){"<LOD means", NULL, NULL,
                           "The number to take for a result below a limit, or \"failed\"."});
}

typedef enum { OUT_TABLE, OUT_SHEET, OUT_REPORT } Product;

static const struct {
    const char *title, *ending, *help;
} PRODUCTS[] = {
    [OUT_TABLE] = {"Export the trials", ".csv", "CSV, or JSON lines if the name ends in .json."},
    [OUT_SHEET] = {"Write a run sheet", "-sheet.csv",
                   "The pending trials, with empty cells to fill in and import."},
    [OUT_REPORT] = {"Write a report", ".html", "One page with plots, which needs no other file."},
};

typedef struct {
    Product product;
    Study *study;
    char *path;
    Phrase title;
    bool saved;
    Error error;
} Writing;

static void write_product(const void *context, FILE *out) {
    const Writing *writing = context;
    const char *dot = strrchr(writing->path, '.');
    if (writing->product == OUT_REPORT)
        report_write(writing->study, writing->title.text, out);
    else if (writing->product == OUT_SHEET)
        export_sheet(writing->study, NULL, 0, out);
    else
        (dot && !strncmp(dot, ".json", 5) ? export_json : export_csv)(writing->study, out);
}

static void work(void *data, Progress *progress) {
    (void)progress;
    Writing *writing = data;
    writing->saved = export_save(writing->path, NULL, write_product, writing, &writing->error);
}

static void finish(App *app, void *data) {
    const Writing *writing = data;
    if (writing->saved)
        app_say(app, INK_GOOD, "wrote %s", writing->path);
    else
        app_report(app, false, &writing->error);
}

static void release(void *data) {
    Writing *writing = data;
    study_free(writing->study);
    free(writing->path);
    free(writing);
}

static const JobKind WRITING = {"writing the file", work, finish, release, .holds_keys = true};

static bool submit_product(App *app, Form *form, Error *error) {
    char *path = typed_path(form_text(form, 0));
    if (!access(path, F_OK) && !form_insisted(form)) {
        free(path);
        return fail(error, "%s exists: Enter again replaces it", form_text(form, 0));
    }
    Writing writing = {form_subject(form), study_copy(app_study(app)), path};
    Phrase name = sibling(app, "");
    phrase_add(&writing.title, "%s", basename(name.text));
    jobs_start(app->jobs, &WRITING, duplicate(&writing, 1, sizeof writing));
    return true;
}

static void open_product_form(App *app, void *state) {
    (void)state;
    Product product = key_is(&app->key, "w")   ? OUT_TABLE
                      : key_is(&app->key, "W") ? OUT_SHEET
                                               : OUT_REPORT;
    Phrase name = sibling(app, PRODUCTS[product].ending);
    form_add(form_open(app, PRODUCTS[product].title, NULL, submit_product, product),
             (Field){"file", name.text, NULL, PRODUCTS[product].help, true});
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
    {"export", "w", "write the trials as a table", open_product_form, NULL, WAITS},
    {"sheet", "W", "write a run sheet of the pending trials", open_product_form, NULL, WAITS},
    {"report", "H", "write an HTML report", open_product_form, NULL, WAITS},
    {"save as", "s", "save a demo, or fork what is shown into a new file", save_copy, NULL, WAITS},
    {0},
};
