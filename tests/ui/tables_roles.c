/* Late outcomes, context, labels, plates and workbooks, through the program. */
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(table_roles, .timeout = 300);

static Ran import(const char *csv, const char *option) {
    temp_file("t.csv", csv);
    return CAIRN("import", "s", "t.csv", option);
}

static void imports(const char *csv, const char *said) {
    assert_contains(output_of(import(csv, NULL)), said);
}

static void exports(const char *csv) {
    cr_assert_str_eq(CAIRN_OK("export", "s"), csv, "%s", CAIRN_OK("export", "s"));
}

static void make_study(void) {
    CAIRN_OK("new", "s", "-p", "x=0..10", "--maximize", "y", "--require", "z<=5", "--label", "ELN",
             "--seed", "1");
}

static void propose_three(void) {
    imports("trial,status,x,y,z\n1,pending,1,,\n2,pending,2,,\n3,pending,2,,\n", "3 new");
}

#define HEADER "trial,status,x,y,z,ELN\n"

Test(table_roles, a_sheet_is_filled_in_over_days) {
    make_study();
    propose_three();
    imports("trial,x,y,z,ELN\n1,1,10,,A-1\n2,2,20,,A-2\n3,2,,,A-3\n",
            "still awaited: z of trials 1, 2");
    cr_assert_str_eq(CAIRN_OK("sheet", "s"),
                     "trial,x,y,z,ELN,note\n1,1,10,,A-1,\n2,2,20,,A-2,\n3,2,,,A-3,\n");
    assert_refused(import("trial,x,y,z,ELN\n1,1,11,1,A-1\n", NULL), 1, "y 11 instead of 10");
    imports("trial,x,y,z,ELN\n1,1,10,1,A-1\n2,2,20,nan,A-2\n3,2,20,,A-3\n",
            "1 told, 2 given more values");
    imports("trial,x,y,z,ELN\n1,1,10,,A-1\n2,2,20,,A-2\n3,2,,,A-3\n", "nothing new");
    exports(HEADER "1,done,1,10,1,A-1\n2,done,2,20,failed,A-2\n3,done,2,20,,A-3\n");
    output_of(import("trial,x,y,z\n1,1,11,\n", "--overwrite"));
    assert_contains(CAIRN_OK("export", "s"), "1,done,1,11,1,A-1\n");
}

Test(table_roles, a_late_table_names_its_trials_by_number_or_label) {
    make_study();
    imports("ELN,x,y\nA-1,1,10\nA-2,2,20\nA-3,2,20\nA-4,2,20\n", "z of trials 1 to 4");
    imports("trial,z\n1,1\n", "1 given more values");
    imports("eln,z,analyst\na-03,3,Kim\n", "1 given more values");
    imports("x,z,ELN\n2,4,A-4\n", "1 given more values");
    assert_refused(import("ELN,z\nA-9,3\n", NULL), 1, "no trial has the label A-9");
    assert_refused(import("trial,z\n9,3\n", NULL), 1, "there is no trial 9");
    assert_refused(import("ELN,z\nA-3,8\n", NULL), 1, "z 8 instead of 3");
    assert_refused(import("trial,z\n2,1\n2,2\n", NULL), 1, "different results");
    imports("x,z\n2,2\n", "1 given more values");
    exports(HEADER "1,done,1,10,1,A-1\n2,done,2,20,2,A-2\n3,done,2,20,3,A-3\n4,done,2,20,4,A-4\n");
}

Test(table_roles, an_old_table_with_gaps_grows_without_doubling) {
    make_study();
    imports("x,y,z\n1,10,\n1,10,3\n2,,4\n3,failed,\n", "4 new trials");
    imports("x,y,z\n1,10,3\n1,10,2\n2,20,4\n3,failed,1\n4,40,\n", "1 new trial, 3 given more");
    exports(HEADER
            "1,done,1,10,2,\n2,done,1,10,3,\n3,done,2,20,4,\n4,done,3,failed,1,\n5,done,4,40,,\n");
    assert_refused(import("x,y,z\n1,10,3\n1,10,2\n2,20,4\n3,failed,1\n4,41,1\n", NULL), 1,
                   "y 41 instead of 40");
}

Test(table_roles, the_same_table_fills_a_column_that_was_added_since) {
    make_study();
    const char *csv = "x,y,z,pd,who\n1,10,1,7,Kim\n2,20,2,8,Al\n";
    imports(csv, "passed over the columns: pd, who");
    CAIRN_OK("space", "s", "--track", "pd", "--label", "who");
    imports(csv, "2 given more values");
    exports("trial,status,x,y,z,pd,ELN,who\n1,done,1,10,1,7,,Kim\n2,done,2,20,2,8,,Al\n");
}

Test(table_roles, a_table_may_bring_only_labels) {
    make_study();
    imports("x,y,z\n1,10,1\n", "1 new");
    imports("trial,ELN\n1,007\n", "1 updated");
    assert_refused(import("trial,ELN\n2,008\n", NULL), 1, "there is no trial 2");
    imports("trial,ELN\n1,7\n", "nothing new");
    imports("trial,ELN\n1,8\n", "kept the study's note, label");
    exports(HEADER "1,done,1,10,1,007\n");
}

Test(table_roles, a_late_note_joins_the_first) {
    make_study();
    propose_three();
    imports("trial,y,note\n1,10,cloudy\n", "1 told");
    imports("trial,z,note\n1,1,broad peak\n", "1 given more");
    assert_contains(CAIRN_OK("export", "s"), "\"cloudy; broad peak\"");
}

Test(table_roles, context_is_imported_and_corrected_and_cost_is_never_read) {
    temp_file("old.csv",
              "ELN,x,sub,rh,y,cost\nA-1,1,Br,40,10,99\nA-2,5,Cl,45,20,\nA-3,9,Br,50,,x\n");
    assert_contains(CAIRN_OK("new", "s", "--from", "old.csv", "--context", "sub", "--context", "rh",
                             "--maximize", "y", "--compute", "cost=2*x"),
                    "label        ELN");
    imports("trial,status,x,sub,rh,y\n3,pending,3,I,50,\n", "new level of sub: I");
    imports("trial,x,sub,rh,y,cost\n3,3,OTf,71,30,1\n", "1 told");
    assert_refused(import("ELN,rh\nA-1,41\n", NULL), 1, "rh 41 instead of 40");
    assert_contains(output_of(import("ELN,rh\nA-1,41\n", "--overwrite")), "1 updated");
    exports("trial,status,sub,rh,x,y,cost,planned sub,planned rh,ELN\n1,done,Br,41,1,10,2,,,A-1\n"
            "2,done,Cl,45,5,20,10,,,A-2\n3,done,OTf,71,3,30,6,I,50,\n");
}

Test(table_roles, epochs_take_several_values_each_and_late_ones) {
    CAIRN_OK("new", "s", "-p", "x=0..10", "--epochs", "3", "--minimize", "loss", "--track", "acc",
             "--require", "ms<=9", "--label", "host");
    imports("x,host,epoch,loss,acc\n1,a,1,3,0.1\n1,a,2,2,\n2,b,1,4,0.2\n2,b,2,inf,\n", "2 new");
    imports("trial,epoch,acc\n1,2,0.3\n", "1 given more values");
    imports("host,ms\na,7\nb,8\n", "2 given more values");
    assert_contains(CAIRN_OK("export", "s", "--json"), "\"ms\":[{\"epoch\":2,\"value\":7}]");
    assert_refused(import("trial,epoch,acc\n1,2,0.4\n", NULL), 1, "another result");
    exports("trial,status,x,epoch,loss,acc,ms,host\n1,frozen,1,1,3,0.1,,a\n1,frozen,1,2,2,0.3,7,a\n"
            "2,diverged,2,1,4,0.2,,b\n2,diverged,2,2,,,8,b\n");
}

Test(table_roles, wells_stay_with_their_trials_and_go_on_to_further_plates) {
    make_study();
    CAIRN_OK("ask", "s", "-n", "26");
    assert_refused(CAIRN("sheet", "s", "--plate", "48"), 2, "24, 96 or 384");
    const char *sheet = CAIRN_OK("sheet", "s", "--plate", "24");
    assert_contains(sheet, "trial,plate,well,x,y,z,ELN,note,reason\n1,1,A1,");
    assert_contains(sheet, "\n24,1,D6,");
    assert_contains(sheet, "\n26,2,A2,");
    cr_assert_str_eq(CAIRN_OK("sheet", "s", "--plate", "24"), sheet);
    assert_refused(import("well,y\nA1,5\n", NULL), 1, "several trials");
    imports("plate,well,y\n2,A01,5\n", "z of trial 25");
    CAIRN_OK("sheet", "s", "w.xlsx");
    CAIRN_OK("sheet", "s", "w.xlsx");
    assert_contains(CAIRN_OK("import", "s", "w.xlsx", "--worksheet", "Run sheet"), "nothing new");
    CAIRN_OK("export", "s", "--output", "e.xlsx");
    CAIRN_OK("new", "b", "-p", "x=0..10", "--maximize", "y", "--require", "z<=5", "--label", "ELN");
    CAIRN_OK("import", "b", "e.xlsx");
    exports(CAIRN_OK("export", "b"));
}

Test(table_roles, a_sheet_with_a_value_or_a_label_that_the_study_lacks_is_kept) {
    make_study();
    propose_three();
    const char *const SHEETS[] = {"trial,x,y,z,ELN\n1,1,,3,\n", "trial,x,y,z,ELN\n1,1,,,A-1\n"};
    for (int i = 0; i < 2; i++) {
        temp_file("t.csv", SHEETS[i]);
        assert_refused(CAIRN("sheet", "s", "t.csv"), 1, "holds what the study does not");
        CAIRN_OK("import", "s", "t.csv");
        CAIRN_OK("sheet", "s", "t.csv");
    }
}
