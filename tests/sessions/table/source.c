#include "sessions/table/import/source.h"
#include "tests/sessions/table/fixture.h"

#include <string.h>

TestSuite(table_source, .timeout = 300);

static Study *source_of(Words specs, int epochs, const char *csv, Error *error) {
    Setup setup = setup_of(specs, epochs);
    Table *table = table_parse("t.csv", csv, strlen(csv), &(TableOptions){.setup = &setup}, error);
    cr_assert(table, "%s", error->message);
    Study *source = source_from_table(&setup, table, NULL, NULL, error);
    table_free(table);
    setup_free(&setup);
    return source;
}

Test(table_source, has_its_own_bounds_levels_and_units) {
    Error error;
    Study *source =
        source_of(WORDS("T (°C)=20..80", "s=DMF,THF", "time=1..5"), 0,
                  "who,T (K),s,y\na,300,dmf,1\nb,400,MeOH,2\nc,,THF,3\nd,350,THF,\n", &error);
    cr_assert(source, "%s", error.message);
    const Space *space = &source->setup.space;
    cr_assert(source->count == 2 && space->count == 2 && space->params[0].high == 400);
    cr_assert_str_eq(space->params[0].name, "T (K)");
    assert_contains(until_end(point_write(space, source->trials[1].point)), "s=MeOH");
    study_free(source);
    cr_assert_null(source_of(WORDS("x=0..1"), 0, "x,z\n1,2\n", &error));
    assert_contains(error.message, "no column for y");
}

Test(table_source, a_log_has_its_own_length) {
    Error error;
    Study *source =
        source_of(WORDS("x=0..1"), 2, "x,epoch,y\n1,0,1\n1,1,2\n1,2,3\n2,0,4\n", &error);
    cr_assert(source, "%s", error.message);
    cr_assert(source->setup.epochs == 3 && source->count == 2 &&
              source->trials[0].status == TRIAL_DONE);
    study_free(source);
}
