/* The first byte picks what is done with the table that follows: a study is inferred from it, or
 * it is imported into a ready one, of either kind. What was imported adds nothing a second time,
 * and nor does the study's export. */
#include "sessions/table/export/export.h"
#include "sessions/table/import/import.h"
#include "sessions/table/infer/infer.h"
#include "tests/fuzz/fuzz.h"

enum { CURVES = 1, INFERRED = 2, CANDIDATES = 4 };

static bool import_bytes(Session *session, const void *bytes, size_t size) {
    Error error;
    TableOptions options = {.setup = &session_study(session)->setup};
    Table *table = table_parse("t.csv", bytes, size, &options, &error);
    bool imported = table && import_table(session, table, NULL, NULL, &error);
    table_free(table);
    return imported;
}

static void check_import(Session *session, const void *bytes, size_t size) {
    if (!import_bytes(session, bytes, size) || !session_study(session)->count)
        return;
    int position = session_position(session);
    import_bytes(session, bytes, size);
    assert(session_position(session) == position);

    char *csv;
    FILE *out = open_memstream(&csv, &size);
    export_csv(session_study(session), out);
    fclose(out);
    assert(import_bytes(session, csv, size));
    assert(session_position(session) == position);
    free(csv);
}

static bool make_space(Setup *setup, int mode, const void *bytes, size_t size) {
    Error error;
    if (!(mode & INFERRED))
        return setup_put_spec(setup, "x=0..10", NULL, &error) &&
               setup_put_spec(setup, "solvent=DMF,THF", NULL, &error);
    Table *table = table_parse("t.csv", bytes, size, &(TableOptions){.setup = setup}, &error);
    bool made = table && infer_setup(setup, table, &(InferOptions){.candidates = mode & CANDIDATES},
                                     NULL, &error);
    table_free(table);
    return made;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!size--)
        return 0;
    int mode = *data++;
    Error error;
    Setup setup = {.epochs = mode & CURVES ? 10 : 0};
    setup_add_outcome(&setup, GOAL_MAXIMIZE, "y", &error);
    Session *session =
        make_space(&setup, mode, data, size) ? session_create(NULL, &setup, NULL, 0, &error) : NULL;
    if (session)
        check_import(session, data, size);
    session_close(session);
    setup_free(&setup);
    return 0;
}
