#include "tests/sessions/table/fixture.h"

static Session *session;
static const ImportOptions AT_HALF = {.settings = (const char *[]){"lr=0.5"}, .setting_count = 1};

static void open_curves(void) {
    session = session_of(NULL, WORDS("lr=0..1"), 12);
}

static void close_curves(void) {
    session_close(session);
}

TestSuite(import_curves, .init = open_curves, .fini = close_curves, .timeout = 300);

#define HEADER "trial,status,lr,epoch,y\n"

Test(import_curves, epochs_may_count_from_zero_or_one) {
    imported(session, "epoch,y\n0,0.1\n1,0.2\n", &AT_HALF);
    assert_contains(imported(session, "epoch,y\n1,0.1\n2,0.2\n", &AT_HALF), "nothing new");
    assert_export(session, HEADER "1,frozen,0.5,1,0.1\n1,frozen,0.5,2,0.2\n");
}

Test(import_curves, validation_on_rows_of_its_own_is_merged_and_blank_is_missing) {
    imported(session, "epoch,train,y\n0,.9,\n0,,.8\n1,.7,\n", &AT_HALF);
    assert_export(session, HEADER "1,frozen,0.5,1,0.8\n1,frozen,0.5,2,\n");
}

Test(import_curves, validation_every_fifth_epoch) {
    imported(session, "epoch,y\n0,nan\n1,nan\n2,nan\n3,nan\n4,0.5\n5,nan\n6,nan\n", &AT_HALF);
    imported(session, "lr,epoch,y\n0.1,5,0.3\n0.1,10,0.4\n", NULL);
    assert_export(session, HEADER
                  "1,frozen,0.5,5,0.5\n1,frozen,0.5,7,\n2,frozen,0.1,5,0.3\n2,frozen,0.1,10,0.4\n");
    assert_contains(import_refusal(session, "epoch,y\n4,0.3\n9,0.4\n", &AT_HALF), "--first-epoch");
}

Test(import_curves, nan_to_the_end_is_divergence) {
    assert_contains(imported(session, "epoch,y\n1,0.5\n2,nan\n3,nan\n", &AT_HALF),
                    "1 run diverged");
    cr_assert_eq(session_study(session)->trials[0].curve_count, 1);
}

Test(import_curves, a_value_after_nan_takes_the_divergence_back) {
    assert_contains(imported(session, "epoch,y\n1,nan\n2,nan\n", &AT_HALF), "1 run diverged");
    assert_contains(imported(session, "epoch,y\n1,nan\n2,nan\n3,0.4\n", &AT_HALF), "1 extended");
    assert_export(session, HEADER "1,frozen,0.5,3,0.4\n");
}

Test(import_curves, a_log_that_has_grown_extends_its_run) {
    imported(session, "step,epoch,y\n9,0,0.3\n19,0,0.1\n", &AT_HALF);
    assert_contains(imported(session, "step,epoch,y\n9,0,0.3\n19,0,0.1\n29,1,0.2\n", &AT_HALF),
                    "1 extended");
    assert_contains(imported(session, "epoch,y\n0,0.7\n1,0.8\n0,0.6\n", &AT_HALF), "2 new trials");
    cr_assert_eq(session_study(session)->trials[0].curve_count, 2);
}

Test(import_curves, a_validation_that_was_logged_later_is_taken) {
    imported(session, "epoch,train,y\n0,.9,\n0,,.8\n1,.7,\n", &AT_HALF);
    imported(session, "epoch,train,y\n0,.9,\n0,,.8\n1,.7,\n1,,.6\n", &AT_HALF);
    assert_export(session, HEADER "1,frozen,0.5,1,0.8\n1,frozen,0.5,2,0.6\n");
}

Test(import_curves, the_log_of_a_resumed_run_continues_it_once) {
    imported(session, "epoch,y\n1,0.1\n2,0.2\n", &AT_HALF);
    ImportOptions resumed = AT_HALF;
    resumed.epoch_base = EPOCHS_FROM_1;
    assert_contains(imported(session, "epoch,y\n3,0.3\n4,0.4\n", &resumed), "1 extended");
    assert_contains(imported(session, "epoch,y\n3,0.3\n4,0.4\n", &resumed), "nothing new");
}

Test(import_curves, long_and_wide_tables_agree) {
    imported(session, "run,lr,epoch,y\na,0.1,1,5\nb,0.1,1,7\na,0.1,2,6\n", NULL);
    assert_contains(imported(session, "lr,1,2,3\n0.1,5,6,\n0.1,7,,\n", NULL), "2 already");
    assert_contains(imported(session, "lr,y_0,y_1\n0.1,5,6\n0.1,7,\n", NULL), "2 already");
    assert_export(session, HEADER "1,frozen,0.1,1,5\n1,frozen,0.1,2,6\n2,frozen,0.1,1,7\n");
}

Test(import_curves, a_sheet_continues_a_pending_run) {
    propose(session, WORDS("lr=0.2"), 3);
    imported(session, "trial,lr,epoch,y,note\n1,0.2,1,5,\n1,0.2,2,,\n1,0.2,3,,\n", NULL);
    cr_assert_eq(session_study(session)->trials[0].status, TRIAL_PENDING);
    imported(session, "trial,lr,epoch,y,note\n1,0.2,2,,\n1,0.2,3,6,\n", NULL);
    assert_export(session, HEADER "1,frozen,0.2,1,5\n1,frozen,0.2,3,6\n");
}

Test(import_curves, a_dash_in_a_sheet_is_an_epoch_without_validation) {
    propose(session, WORDS("lr=0.2"), 2);
    imported(session, "trial,lr,epoch,y\n1,0.2,1,5\n1,0.2,2,-\n", NULL);
    assert_export(session, HEADER "1,frozen,0.2,1,5\n1,frozen,0.2,2,\n");
}

Test(import_curves, what_cannot_be_placed_is_refused) {
    assert_contains(import_refusal(session, "epoch,y\n1,0.1\n13,0.2\n", &AT_HALF),
                    "past the study's 12 epochs");
    assert_contains(import_refusal(session, "epoch,y\n1,0.1\n1,0.2\n", &AT_HALF),
                    "another value for epoch 1");
    assert_contains(import_refusal(session, "epoch,y\n1.5,0.1\n", &AT_HALF), "whole number");
    assert_contains(import_refusal(session, "lr,y\n0.1,0.1\n", NULL), "no column named epoch");
}
