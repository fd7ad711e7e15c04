#include "tests/sessions/table/fixture.h"

#include "models/support/memory.h"
#include "sessions/table/export/export.h"
#include "ui/present/advice.h"

#include <string.h>

static Audience every_option(void) {
    Audience audience = {.command_line = true, .study = "FILE"};
    for (Remedy remedy = 0; remedy < REMEDY_COUNT; remedy++)
        audience.inputs[remedy] = remedy == REMEDY_PARAM ? NULL : remedy_option(remedy);
    return audience;
}

const char *worded(const Error *error) {
    Audience audience = every_option();
    return until_end(advice_text(error, &audience));
}

static const char *try_import(Session *session, const char *csv, const ImportOptions *options,
                              Error *error) {
    TableOptions reading = {.setup = &session_study(session)->setup};
    Table *table = table_parse("t.csv", csv, strlen(csv), &reading, error);
    Remarks remarks = {0};
    Audience audience = every_option();
    bool done = table && import_table(session, table, options, &remarks, error);
    char *summary = done ? remarks_text(&remarks, &audience, "\n") : NULL;
    remarks_free(&remarks);
    table_free(table);
    return until_end(summary);
}

const char *imported(Session *session, const char *csv, const ImportOptions *options) {
    Error error;
    const char *summary = try_import(session, csv, options, &error);
    cr_assert(summary, "%s\n%s", error.message, csv);
    return summary;
}

const char *import_refusal(Session *session, const char *csv, const ImportOptions *options) {
    Error error;
    const char *before = study_text(session_study(session));
    const char *summary = try_import(session, csv, options, &error);
    cr_assert_null(summary, "%s\n%s", summary, csv);
    cr_assert_str_eq(study_text(session_study(session)), before);
    return worded(&error);
}

const char *exported(const Session *session) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    export_csv(session_study(session), out);
    fclose(out);
    return until_end(text);
}

void assert_export(const Session *session, const char *csv) {
    const char *text = exported(session);
    cr_assert_str_eq(text, csv, "expected\n%s\nbut got\n%s", csv, text);
}

void propose(Session *session, Words settings, int to_epoch) {
    Error error;
    double point[MAX_PARAMS];
    cr_assert(entry_settings(&session_study(session)->setup.space, settings, point, &error) &&
                  action_propose(session, point, to_epoch, NULL, &error),
              "%s", error.message);
}
