#include "sessions/table/import/recording.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

static Setup setup;
static Error error;

static void end(void) {
    setup_free(&setup);
}

TestSuite(recording, .fini = end, .timeout = 300);

static const double *recorded(const char *csv, int epochs) {
    end();
    setup = (Setup){.epochs = epochs};
    cr_assert(setup_add_outcome(&setup, GOAL_MINIMIZE, "loss", &error));
    Table *table = table_parse("t.csv", csv, strlen(csv), NULL, &error);
    cr_assert(table, "%s", error.message);
    double *values = recording_read(&setup, table, NULL, NULL, &error);
    table_free(table);
    return until_end(values);
}

Test(recording, repeats_are_averaged_and_unrun_rows_left_out) {
    const double *values = recorded("x,loss\n1,4\n2,\n1,6\n3,failed\n4,7\n4,failed\n", 0);
    cr_assert(values, "%s", error.message);
    cr_assert_eq(setup.candidate_count, 3);
    cr_expect_arr_eq(setup.candidates, ((double[]){1, 3, 4}), 3 * sizeof(double));
    cr_expect(values[0] == 5 && isnan(values[1]) && values[2] == 7);
}

Test(recording, a_curve_holds_its_last_value_and_never_shows_a_later_one) {
    const double *values =
        recorded("lr,epoch,loss\n1,1,9\n1,3,5\n1,4,4\n2,2,3\n3,1,8\n3,2,inf\n", 4);
    cr_assert(values, "%s", error.message);
    cr_expect_arr_eq(values, ((double[]){9, 9, 5, 4, 9, 3, 3, 3, 8}), 9 * sizeof(double));
    cr_expect(isnan(values[9]) && isnan(values[11]));
}

Test(recording, a_table_with_too_little_is_refused) {
    cr_expect_null(recorded("x,loss\n1,4\n2,\n3,\n", 0));
    assert_contains(error.message, "at least two different settings");
    cr_expect_null(recorded("lr,epoch,loss\n1,1,9\n1,2,5\n2,1,3\n", 50));
    assert_contains(error.message, "has 2 epochs, not 50");
}
