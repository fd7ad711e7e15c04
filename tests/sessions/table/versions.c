/* A table that is imported again, changed, and one that only looks like it. */
#include "models/support/memory.h"
#include "tests/sessions/table/fixture.h"

#include <string.h>

static Session *session;
static const ImportOptions OVERWRITE = {.overwrite = true}, AS_NEW = {.as_new = true};

static void open_study(void) {
    session = session_of(NULL, WORDS("t=10..90", "s=a,b"), 0);
}

static void close_study(void) {
    session_close(session);
}

TestSuite(versions, .init = open_study, .fini = close_study, .timeout = 300);

static int trials_after(const char *csv) {
    imported(session, csv, NULL);
    return session_study(session)->count;
}

static void start_again(void) {
    close_study();
    open_study();
}

Test(versions, an_equal_result_under_other_bookkeeping_is_a_replicate) {
    static const char *const CELLS[][2] = {{"2024-03-01", "2024-03-08"},
                                           {"2024-03-01", "2024-01-03"},
                                           {"01.03.2024", "01.03.2025"},
                                           {"3/1/24", "2024-03-02"},
                                           {"2024-03-01 09:00", "2024-03-01 14:30"},
                                           {"9:00", "14:30"},
                                           {"Ann", "Bo"},
                                           {"1", "2"},
                                           {"45.5", "52.1"},
                                           {"P-1", "P-2"}};
    for (int i = 0; i < COUNT_OF(CELLS); i++, start_again())
        for (int round = 0; round < 4; round++) {
            const char *cell = CELLS[i][round % 2], *end = round < 2 ? "" : ";";
            const char *csv = until_end(format_text("book,t,s,y%s\n%s,20,a,0\n%s,40,a,5%d\n",
                                                    *end ? ",more" : "", cell, cell, round % 2));
            cr_assert_eq(trials_after(csv), round ? 4 : 2, "%s", csv);
        }
}

Test(versions, a_whole_table_may_repeat_on_another_day) {
    imported(session,
             "trial,date,t,s,y\n1,2024-03-01,20,a,1\n2,2024-03-01,40,a,2\n3,2024-03-01,60,a,3\n",
             NULL);
    cr_assert_eq(
        trials_after(
            "trial,date,t,s,y\n1,2024-03-08,20,a,1\n2,2024-03-08,40,a,2\n3,2024-03-08,60,a,3\n"),
        6);
    cr_assert_eq(trials_after("trial,date,t,s,y\n1,2024-03-09,20,a,1\n2,2024-03-09,40,a,7\n"), 8);
    cr_assert_eq(trials_after("trial,t,s,y\n21,20,a,1\n"), 9);
}

#define FIRST                                                                                   \
    ",date,ELN,who,purity,t,s,y\n0,2024-03-01,A-7,Ann,0.123456789012,20,a,0\n1,2024-03-01,A-8," \
    "Ann,0.5,20,a,0\n2,2024-03-13 14:05:09,A-9,Bo,0.25,40,b,51\n"

Test(versions, a_table_that_was_saved_again_adds_nothing) {
    static const char *const SAVED[] = {
        ";date;ELN;who;purity;t;s;y\n0;01.03.2024;A-7;Ann;0,123456789;20;a;0\n1;01.03.2024;A-8;Ann;"
        "0,50;20;a;0\n2;13.03.2024 14:05;A-9;Bo;0,25;40;b;51\n",
        ",DATE,ELN,Who,purity,t,s,y\n0,3/13/2024 2:05 "
        "PM,A-9,BO,0.25,40,b,51\n1,3/1/24,A-8,ann,0.5,20,a,0\n2,1-Mar-24,A-7,Ann,0.12,20,a,0\n",
        "date,t,s,y\n45352,20,a,0\n45352,20,a,0\n05:09.0,40,b,51\n",
        "y,s,t\n51,b,40\n0,a,20\n0,a,20\n",
        "ELN,well,who,t,s,y\nA-7,A1,,20,a,0\nA-8,A2,Ann,20,a,0\nA-9,A3,Bob,40,b,51\n",
        "ELN,purity,t,s,y\nA-7,0.1,20,a,0\nA-8,0.7,20,a,0\nA-9,0.3,40,b,51\n"};
    imported(session, FIRST, NULL);
    int position = session_position(session);
    for (int i = 0; i < COUNT_OF(SAVED); i++)
        cr_assert(strstr(imported(session, SAVED[i], NULL), "nothing new"), "%s", SAVED[i]);
    cr_assert_eq(session_position(session), position);
    assert_contains(
        imported(session,
                 FIRST "3,2024-03-20,B-1,Ann,0.5,20,a,0\n4,2024-03-20,B-2,Ann,0.5,40,b,57\n", NULL),
        "2 new trials, 3 already");
}

Test(versions, a_corrected_cell_is_asked_about) {
    static const char *const CASES[][3] = {
        {"t,s,y\n20,a,1\n40,a,15\n60,b,3\n", "t,s,y\n20,a,1\n40,a,51\n60,b,3\n",
         "line 3: this looks like trial 2 with y 51 instead of 15"},
        {"t,s,y\n20,a,1\n40,a,2\n60,b,3\n", "t,s,y\n60,b,3\n45,a,2\n20,a,1\n",
         "trial 2 with t 45 instead of 40"},
        {"t,s,y\n20,a,1\n40,a,2\n", "t,s,y\n20,a,1\n40,b,2\n", "s b instead of a"},
        {"t,s,y\n20,a,1\n40,a,2\n", "t,s,y\n20,a,1\n40,a,failed\n",
         "the status failed instead of done"},
        {"t,s,y\n20,a,1\n20,a,1\n20,a,1\n", "t,s,y\n20,a,1\n20,a,7\n20,a,1\n", "y 7 instead of 1"},
        {"ELN,t,s,y\nA-7,20,a,15\nA-8,40,a,2\nA-9,60,a,3\n", "ELN,t,s,y\nA-7,20,a,51\n",
         "trial 1 with y 51"},
        {"ELN,t,s,y\nA-7,20,a,1\nA-8,40,a,2\n", "ELN,t,s,y\nA-7,20,a,1\nA-8,45,b,3\n",
         "trial 2 with t 45"},
        {"date,t,s,y\n2024-03-01,20,a,15\n", "date,t,s,y\n2024-03-01,20,a,51\n",
         "trial 1 with y 51"},
        {"date,t,s,y\n2024-03-01,20,a,1\n2042-03-01,40,a,2\n",
         "date,t,s,y\n2024-03-01,20,a,1\n2024-03-01,40,a,2\n", "other bookkeeping"},
        {"trial,t,s,y\n2,20,a,1\n3,40,a,15\n", "trial,t,s,y\n2,20,a,1\n3,40,a,51\n",
         "trial 3 has another result"}};
    for (int i = 0; i < COUNT_OF(CASES); i++, start_again()) {
        int count = trials_after(CASES[i][0]);
        assert_contains(import_refusal(session, CASES[i][1], NULL), CASES[i][2]);
        assert_contains(imported(session, CASES[i][1], &OVERWRITE), "1 updated");
        cr_assert_eq(session_study(session)->count, count);
        assert_contains(imported(session, until_end(format_text("%s\n", CASES[i][1])), &OVERWRITE),
                        "nothing new");
        cr_assert(action_undo(session, &(Error){0}));
        assert_contains(imported(session, CASES[i][1], &AS_NEW), "1 new trial");
        cr_assert_eq(trials_after(CASES[i][1]), count + 1);
    }
}

Test(versions, a_correction_is_found_among_other_files_and_appended_rows) {
    imported(session, "t,s,y\n11,b,1\n12,b,2\n13,b,3\n14,b,4\n15,b,5\n16,b,6\n", NULL);
    imported(session, "t,s,y\n20,a,1\n30,a,2\n", NULL);
    imported(session, "t,s,y\n20,a,1\n30,a,2\n40,a,15\n", NULL);
    const char *later = "t,s,y\n20,a,1\n30,a,2\n40,a,51\n50,a,4\n11,b,9\n";
    assert_contains(import_refusal(session, later, NULL), "trial 9 with y 51 instead of 15;");
    assert_contains(imported(session, later, &OVERWRITE), "2 new trials, 1 updated, 2 already");
}

Test(versions, correcting_does_not_go_by_another_tools_numbers) {
    imported(session, "t,s,y\n11,b,1\n12,b,2\n", NULL);
    imported(session, "trial,t,s,y\n1,20,a,5\n2,40,a,15\n3,60,a,7\n", NULL);
    const char *later = "trial,t,s,y\n1,20,a,5\n2,40,a,51\n3,60,a,7\n";
    assert_contains(import_refusal(session, later, NULL), "trial 4 with y 51");
    imported(session, later, &OVERWRITE);
    assert_export(session, "trial,status,t,s,y\n1,done,11,b,1\n2,done,12,b,2\n3,done,20,a,5\n4,"
                           "done,40,a,51\n5,done,60,a,7\n");
}

Test(versions, another_plate_is_no_correction) {
    imported(session, "well,t,s,y\nA1,20,a,1\nA2,40,a,2\nA3,60,a,3\n", NULL);
    cr_assert_eq(trials_after("well,t,s,y\nA1,20,a,1.5\nA2,45,b,4\nA3,65,b,5\n"), 6);
    cr_assert_eq(trials_after("t,s,y\n20,a,1.1\n40,a,2.1\n60,a,3.1\n"), 9);
}

Test(versions, a_plate_that_repeats_with_some_equal_results_is_asked_about) {
    imported(session, "t,s,y\n20,a,0\n40,a,2\n60,a,3\n80,a,4\n", NULL);
    const char *repeat = "t,s,y\n20,a,0\n40,a,2.2\n60,a,3.1\n80,a,3.9\n";
    assert_contains(import_refusal(session, repeat, NULL), "--again");
    assert_contains(imported(session, repeat, &(ImportOptions){.again = true}), "4 new trials");
}

Test(versions, a_trial_that_was_typed_in_learns_its_date) {
    propose(session, WORDS("t=20", "s=a"), 0);
    cr_assert(action_tell(session, 1, &(Entry){.values = WORDS("0")}, &(Error){0}));
    cr_assert_eq(trials_after("date,t,s,y\n2024-03-01,20,a,0\n2024-03-01,40,a,2\n"), 2);
    cr_assert_eq(trials_after("date,t,s,y\n2024-03-08,20,a,0\n"), 3);
}

Test(versions, a_corrected_value_in_a_curve_is_asked_about) {
    close_study();
    session = session_of(NULL, WORDS("lr=0..1"), 9);
    imported(session, "lr,epoch,y\n0.1,1,5\n0.1,2,66\n0.1,3,7\n", NULL);
    const char *later = "lr,epoch,y\n0.1,1,5\n0.1,2,6\n0.1,3,7\n";
    assert_contains(import_refusal(session, later, NULL), "other values at some epochs");
    imported(session, later, &OVERWRITE);
    assert_export(
        session, "trial,status,lr,epoch,y\n1,frozen,0.1,1,5\n1,frozen,0.1,2,6\n1,frozen,0.1,3,7\n");
    cr_assert_eq(trials_after("lr,epoch,y\n0.1,1,5\n0.1,2,6.5\n0.1,3,7.5\n"), 2);
}
