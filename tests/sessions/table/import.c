#include "core/domain/results.h"
#include "tests/sessions/table/fixture.h"

#include <string.h>

static Session *session;

static void open_study(void) {
    session = session_of(NULL, WORDS("T=20..80", "s=DMF,THF,CO,Co"), 0);
}

static void close_study(void) {
    session_close(session);
}

TestSuite(import, .init = open_study, .fini = close_study, .timeout = 300);

#define HEADER "trial,status,T,s,y\n"

Test(import, takes_cells_as_people_type_them) {
    const char *summary =
        imported(session,
                 "Y (%);who; S ;t\n85,3;a;dmf.;30\n85%;b;\uff34HF;40\nPENDING;;THF;50\n;;THF;55\n"
                 "Failed;;CO;60\nnan;;Co;70\n",
                 NULL);
    assert_export(session, HEADER
                  "1,done,30,DMF,85.3\n2,done,40,THF,85\n3,failed,60,CO,\n4,failed,70,Co,\n");
    assert_contains(summary, "4 new trials");
    assert_contains(summary, "2 rows passed over");
    assert_contains(summary, "passed over the columns: who");
    assert_contains(summary, "took the column Y (%) for y");
}

Test(import, one_bad_cell_refuses_the_whole_table) {
    assert_contains(
        import_refusal(session, "T,s,y\n30,DMF,1\n40,THF,<LOD\n", NULL),
        "line 3, column 3 (y): '<LOD' gives no number; to take it as one, give --read '<LOD=0'");
    assert_contains(import_refusal(session, "T,s,y\n30,DMF,1\n40,co,2\n", NULL),
                    "differ only in case");
    assert_contains(import_refusal(session, "T,s,y\n30,MeOH,1\n", NULL),
                    "cairn space FILE -p 's=DMF,THF,CO,Co,MeOH'");
    assert_contains(import_refusal(session, "T,s,y\n,DMF,1\n", NULL),
                    "line 2, column 1 (T): the setting is missing");
    assert_contains(import_refusal(session, "T,s,y\n30,DMF,#DIV/0!\n", NULL), "not a number");
    assert_contains(import_refusal(session, "T,y\n30,1\n", NULL), "--set 's=DMF'");
    assert_contains(import_refusal(session, "T,s,z\n30,DMF,1\n", NULL), "no column for y");
    assert_contains(import_refusal(session, "T,s,y\n30,\xe9ther,1\n", NULL), "--encoding");
    assert_contains(import_refusal(session, "T,s,y,y\n30,DMF,1,2\n", NULL), "columns 3 and 4");
}

Test(import, a_fraction_among_percentages_is_asked_about) {
    assert_contains(import_refusal(session, "T,s,y\n30,DMF,85%\n40,THF,0.62\n", NULL),
                    "line 3, column 3 (y): among percentages, '0.62' could be 62% or 0.62%");
    assert_contains(import_refusal(session, "T;s;y (%)\n30;DMF;0,07\n40;THF;8,5 %\n", NULL),
                    "'0,07' could be 7% or 0.07%");
    assert_contains(import_refusal(session, "T,s,y\n30,DMF,98\uff05\n40,THF,1.02\n", NULL), "102%");
    assert_contains(import_refusal(session, "T,s,y\n30%,DMF,1\n0.4,THF,2\n", NULL), "column 1");
    imported(session, "T,s,y\n30,DMF,85%\n40,THF,62\n50,THF,0\n60,THF,0.5%\n", NULL);
    imported(session, "T,s,y (%)\n70,DMF,85\n80,THF,0.62\n", NULL);
    assert_export(session, HEADER "1,done,30,DMF,85\n2,done,40,THF,62\n3,done,50,THF,0\n"
                                  "4,done,60,THF,0.5\n5,done,70,DMF,85\n6,done,80,THF,0.62\n");
}

Test(import, what_the_user_says_to_read_a_cell_as_is_no_fraction) {
    const char *csv = "y\n85%\n0.62\n<LOD\n", *readings[] = {"0.62=62%", "<LOD= 0.05"};
    Error error;
    Table *table = table_parse("t.csv", csv, strlen(csv),
                               &(TableOptions){.readings = readings, .reading_count = 2}, &error);
    cr_assert(table, "%s", error.message);
    double value;
    cr_assert(table_number(table, 1, 0, &value, &error) && value == 62);
    cr_assert(table_number(table, 2, 0, &value, &error) && value == 0.05);
    table_free(table);
}

Test(import, old_data_outside_the_bounds_is_kept_and_flagged) {
    assert_contains(imported(session, "T,s,y\n95,DMF,1\n", NULL), "1 trial outside the bounds");
    assert_export(session, HEADER "1,done,95,DMF,1\n");
    const Study *study = session_study(session);
    cr_assert(trial_outside(&study->setup, study->trials));
}

Test(import, a_mixture_that_sums_to_nearly_one_is_tolerated) {
    Error error;
    SetupEdit edits[] = {
        {SETUP_PARAM, "a=0..1"}, {SETUP_PARAM, "b=0..1"}, {SETUP_CONSTRAINT, "a+b==1"}};
    cr_assert(action_setup(session, edits, 3, &error), "%s", error.message);
    assert_contains(imported(session, "T,s,a,b,y\n30,DMF,0.33,0.66,1\n30,DMF,0.9,0.6,2\n", NULL),
                    "1 trial off the constraints");
    assert_export(session,
                  "trial,status,T,s,a,b,y\n1,done,30,DMF,0.33,0.66,1\n2,done,30,DMF,0.9,0.6,2\n");
}

Test(import, the_same_file_adds_nothing_and_a_grown_one_only_its_new_rows) {
    imported(session, "T,s,y\n30,DMF,1\n30,DMF,1\n40.123456789012345,THF,2\n", NULL);
    int position = session_position(session);
    assert_contains(imported(session, "T;s;y\n40,12345679;THF;2\n30;DMF;1\n30;DMF;1\n", NULL),
                    "nothing new");
    cr_assert_eq(session_position(session), position);
    assert_contains(imported(session, "T,s,y\n30,DMF,1\n30,DMF,1\n30,DMF,1\n30,DMF,3\n", NULL),
                    "2 new trials, 2 already in the study");
    assert_contains(imported(session, "T,s,y\n30,DMF,3\n", &(ImportOptions){.again = true}),
                    "1 new trial");
    cr_assert(action_undo(session, &(Error){0}));
    cr_assert_eq(session_study(session)->count, 5);
}

Test(import, a_later_condition_does_not_make_old_rows_new) {
    imported(session, "T,s,y\n30,DMF,1\n40,THF,2\n", NULL);
    SetupEdit edits[] = {{SETUP_PARAM, "T=20..80:1"}, {SETUP_WHEN, "T if s=THF"}};
    cr_assert(action_setup(session, edits, 2, &(Error){0}));
    assert_contains(imported(session, exported(session), NULL), "nothing new");
    assert_contains(imported(session, "T,s,y\n30,DMF,1\n40,THF,2\n50,THF,3\n", NULL),
                    "1 new trial, 2 already");
}

Test(import, an_empty_row_does_not_hide_a_result_from_the_next_import) {
    const char *csv = "trial,T,s,y\n1,30,DMF,\n,30,DMF,3\n";
    imported(session, csv, NULL);
    assert_contains(imported(session, csv, NULL), "nothing new");
}

Test(import, results_that_differ_only_far_from_zero_stay_apart) {
    imported(session, "T,s,y\n30,DMF,1000000001\n", NULL);
    assert_contains(imported(session, "T,s,y\n30,DMF,1000000000\n", NULL), "1 new trial");
}

Test(import, a_corrected_slip_does_not_come_back) {
    imported(session, "T,s,y\n30,DMF,850\n", NULL);
    cr_assert(action_edit(session, 1, &(Entry){.values = WORDS("85")}, 0, &(Error){0}));
    imported(session, "T,s,y\n30,DMF,850\n40,DMF,2\n", NULL);
    assert_export(session, HEADER "1,done,30,DMF,85\n2,done,40,DMF,2\n");
}

static void propose_three(void) {
    propose(session, WORDS("T=30", "s=DMF"), 0);
    propose(session, WORDS("T=50", "s=THF"), 0);
    propose(session, WORDS("T=70", "s=CO"), 0);
}

Test(import, a_run_sheet_closes_its_trials_and_keeps_the_plan) {
    propose_three();
    const char *sheet = "trial,T,s,y,note\n1,30,DMF,5,\n2,65,THF,6,too hot\n3,70,CO,,\n";
    assert_contains(imported(session, sheet, NULL), "2 told");
    assert_contains(imported(session, sheet, NULL), "nothing new");
    imported(session, "trial,y\n3,failed\n", NULL);
    assert_export(session,
                  "trial,status,T,s,y,planned T,note\n1,done,30,DMF,5,,\n2,done,65,THF,6,50,too "
                  "hot\n3,failed,70,CO,,,\n");
}

Test(import, a_result_without_a_number_closes_the_trial_at_its_settings) {
    propose_three();
    assert_contains(imported(session, "T,s,y\n50,THF,6\n", NULL), "1 told");
    cr_assert_eq(session_study(session)->count, 3);
}

Test(import, foreign_trial_numbers_overwrite_nothing) {
    propose_three();
    assert_contains(import_refusal(session, "trial,T,s,y\n1,75,THF,1\n2,22,CO,2\n", NULL),
                    "--as-new");
    imported(session, "trial,T,s,y\n1,75,THF,1\n2,22,CO,2\n3,68,CO,3\n4,40,Co,4\n", NULL);
    cr_assert_eq(study_count(session_study(session), TRIAL_PENDING), 3);
    cr_assert_eq(study_count(session_study(session), TRIAL_DONE), 4);
}

Test(import, foreign_numbers_do_not_become_ours_by_being_imported) {
    propose(session, WORDS("T=30", "s=DMF"), 0);
    const char *foreign = "trial,T,s,y\n3,70,CO,3\n1,32,DMF,1\n4,75,CO,4\n";
    imported(session, foreign, NULL);
    assert_contains(imported(session, foreign, NULL), "nothing new");
    cr_assert_eq(study_count(session_study(session), TRIAL_PENDING), 1);
}

Test(import, a_grown_file_does_not_take_a_pending_trial_by_its_number) {
    imported(session, "trial,T,s,y\n1,30,DMF,1\n2,40,DMF,2\n", NULL);
    propose(session, WORDS("T=70", "s=CO"), 0);
    assert_contains(
        import_refusal(session, "trial,T,s,y\n1,30,DMF,1\n2,40,DMF,2\n3,25,THF,3\n", NULL),
        "trial 3 has other settings");
}

Test(import, a_grown_file_is_asked_about_a_row_that_is_only_near_a_pending_trial) {
    imported(session, "trial,T,s,y\n1,50,DMF,1\n2,72,THF,4\n", NULL);
    propose(session, WORDS("T=30", "s=DMF"), 0);
    const char *grown = "trial,T,s,y\n1,50,DMF,1\n2,72,THF,4\n3,32,DMF,7\n";
    assert_contains(import_refusal(session, grown, NULL), "line 4: trial 3 has other settings");
    assert_contains(imported(session, grown, &(ImportOptions){.overwrite = true}), "1 told");
}

Test(import, a_renumbered_file_can_be_saved_again_and_grow) {
    imported(session, "trial,T,s,y\n1,20,CO,9\n", NULL);
    imported(session, "trial,T,s,y\n7,50,DMF,1\n4,70,THF,2\n", NULL);
    propose(session, WORDS("T=70", "s=THF"), 0);
    propose(session, WORDS("T=30", "s=DMF"), 0);
    imported(session, "trial,T,s,y\n8,40,CO,3\n9,45,CO,4\n", NULL);
    assert_contains(
        imported(session, "trial;T;s;y;who\n7;50;DMF;1\n4;70;THF;2\n8;40;CO;3\n9;45;CO;4\n", NULL),
        "nothing new");
    assert_contains(
        imported(session, "trial,T,s,y\n7,50,DMF,1\n4,70,THF,2\n8,40,CO,3\n9,45,CO,4\n5,32,DMF,5\n",
                 NULL),
        "1 new trial, 4 already");
    cr_assert_eq(study_count(session_study(session), TRIAL_PENDING), 2);
}

Test(import, another_result_for_a_finished_trial_needs_consent) {
    imported(session, "T,s,y\n30,DMF,850\n", NULL);
    const char *corrected = HEADER "1,done,30,DMF,85\n";
    assert_contains(import_refusal(session, corrected, NULL), "--overwrite");
    imported(session, corrected, &(ImportOptions){.overwrite = true});
    assert_export(session, corrected);
}

Test(import, reads_optuna_and_ax_exports) {
    imported(session,
             "number,value,params_T,params_s,state\n0,0.5,30,DMF,COMPLETE\n1,,40,DMF,FAIL\n"
             "2,0.1,50,DMF,PRUNED\n3,,60,,RUNNING\n",
             NULL);
    imported(session,
             ",trial_index,arm_name,trial_status,y,T,s\n0,0,0_0,COMPLETED,7,35,THF\n"
             "1,1,1_0,ABANDONED,,45,THF\n2,2,2_0,RUNNING,nan,55,THF\n",
             NULL);
    assert_export(session, "trial,status,T,s,y,note\n1,done,30,DMF,0.5,\n2,failed,40,DMF,,\n"
                           "3,dropped,50,DMF,,y was 0.1\n4,done,35,THF,7,\n5,dropped,45,THF,,\n");
}
