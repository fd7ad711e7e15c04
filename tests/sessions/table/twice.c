/* Random tables, whose few numbers, settings and results collide with each other and the study's.
 */
#include "models/support/random.h"
#include "tests/sessions/table/fixture.h"

#include <stdio.h>
#include <string.h>

TestSuite(twice, .timeout = 300);

enum { STUDIES = 1500, TABLES = 4 };

#define PICK(random, ...) WORDS(__VA_ARGS__).items[random_below(random, WORDS(__VA_ARGS__).count)]

static void draw_table(Random *random, bool curves, char *csv) {
    bool stated = random_below(random, 2);
    csv += sprintf(csv, "trial,%sT,s,%sy\n", stated ? "status," : "", curves ? "epoch," : "");
    for (int rows = 1 + random_below(random, 4); rows--;) {
        const char *status = stated ? PICK(random, "done,", "done,", "pending,", "failed,") : "";
        csv += sprintf(csv, "%d,%s", 1 + random_below(random, 6), status);
        csv += sprintf(csv, "%s,", PICK(random, "30", "32", "70"));
        csv += sprintf(csv, "%s,", PICK(random, "DMF", "THF"));
        csv += sprintf(csv, "%s", curves ? PICK(random, "1,", "1,", "2,") : "");
        csv += sprintf(csv, "%s\n",
                       *status == 'd' ? PICK(random, "1", "2")
                       : *status      ? ""
                                      : PICK(random, "1", "2", ""));
    }
}

static bool takes(Session *session, const char *csv) {
    Error error;
    TableOptions options = {.encoding = "UTF-8", .setup = &session_study(session)->setup};
    Table *table = table_parse("t.csv", csv, strlen(csv), &options, &error);
    bool taken = table && import_table(session, table, NULL, NULL, &error);
    table_free(table);
    return taken;
}

Test(twice, a_table_changes_nothing_the_second_time) {
    int taken = 0;
    for (int seed = 0; seed < STUDIES; seed++) {
        Random random = random_seeded(seed, 0);
        bool curves = seed % 3 == 0;
        Session *session = session_of(NULL, WORDS("T=20..80", "s=DMF,THF"), curves ? 3 : 0);
        for (int i = 0; i < TABLES; i++) {
            if (random_below(&random, 2))
                propose(session, WORDS(PICK(&random, "T=30", "T=70"), "s=DMF"), 0);
            char csv[256];
            draw_table(&random, curves, csv);
            const char *before = exported(session);
            if (!takes(session, csv))
                continue;
            taken++;
            const char *once = exported(session);
            int position = session_position(session);
            cr_assert(takes(session, csv));
            cr_assert_eq(session_position(session), position,
                         "into\n%sthe table\n%sgave\n%sand then\n%s", before, csv, once,
                         exported(session));
        }
        session_close(session);
    }
    cr_assert_gt(taken, STUDIES);
}

Test(twice, an_undone_import_can_be_made_again) {
    Session *session = session_of(NULL, WORDS("T=20..80"), 0);
    imported(session, "T,y\n30,1\n", NULL);
    cr_assert(action_undo(session, &(Error){0}));
    assert_contains(imported(session, "T,y\n30,1\n", NULL), "1 new trial");
    session_close(session);
}
