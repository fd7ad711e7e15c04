/* Earlier campaigns, taken in on the command line. */
#include "tests/sessions/store/helpers.h"

#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

static void make_studies(void) {
    CAIRN_OK("new", "old", "-p", "x=0..2", "-p", "s=a,b,c", "-p", "w=0..1", "--maximize", "y");
    CAIRN_OK("add", "old", "x=1.5", "s=a", "w=0", "y=5");
    CAIRN_OK("add", "old", "x=0.5", "s=c", "w=1", "y=7");
    CAIRN_OK("note", "old", "1", "confidential");
    CAIRN_OK("new", "a", "-p", "x=0..1", "-p", "s=a,b", "-p", "v=0..1", "--maximize", "y");
}

TestSuite(learn, .init = make_studies, .timeout = 300);

Test(learn, a_study_is_copied_and_said_to_match) {
    CAIRN_OK("space", "a", "--learn-from", "old");
    unlink(temp_path("old"));
    const char *shown = CAIRN_OK("space", "a");
    assert_contains(shown, "old: 2 results of y, matched on x, s\n");
    assert_contains(shown, "it lacks v\n");
    assert_contains(shown, "this study lacks its w\n");
    assert_contains(shown, "1 of its results lies outside the bounds of x\n");
    assert_contains(shown, "a level of s that this study lacks: c\n");
    assert_contains(CAIRN_OK("best", "a", "--json"), "\"measured\":null");
    size_t size;
    const char *bytes = file_content(temp_path("a"), &size);
    cr_assert_not(memmem(bytes, size, "confidential", strlen("confidential")));
}

Test(learn, a_source_is_replaced_removed_and_brought_back) {
    CAIRN_OK("space", "a", "--learn-from", "old");
    CAIRN_OK("add", "old", "x=0.1", "s=a", "w=0", "y=1");
    const char *shown = CAIRN_OK("space", "a", "--learn-from", "./old");
    cr_assert(strstr(shown, "old: 3 results") && !strstr(shown, "old: 2 results"));
    cr_assert_not(strstr(CAIRN_OK("space", "a", "--unlearn", "old"), "old: "));
    CAIRN_OK("undo", "a");
    CAIRN_OK("fork", "a", "b");
    assert_contains(CAIRN_OK("space", "b"), "old: 3 results");
    assert_refused(CAIRN("space", "a", "--unlearn", "other"), 2, "there are: old");
}

Test(learn, a_source_with_nothing_to_teach_is_refused) {
    assert_refused(CAIRN("space", "a", "--learn-from", "a"), 2, "itself");
    assert_refused(CAIRN("space", "old", "--learn-from", "a"), 1, "no results");
    CAIRN_OK("new", "b", "-p", "q=0..1", "--maximize", "y");
    assert_refused(CAIRN("space", "b", "--learn-from", "old"), 1, "it has: x, s, w");
    assert_refused(CAIRN("space", "a", "--learn-from", "old", "--learn-from", "old"), 2, "twice");
}

Test(learn, a_campaign_under_another_name_is_not_taken_twice) {
    temp_file("early.csv", "x,y\n0.1,1\n0.5,3\n");
    temp_file("late.csv", "x,y\n0.1,1\n0.5,3\n0.9,2\n");
    temp_file("other.csv", "x,y\n0.1,1\n0.5,4\n");
    CAIRN_OK("new", "b", "-p", "x=0..1", "--maximize", "y");
    assert_refused(CAIRN("space", "b", "--learn-from", "late.csv", "--learn-from", "early.csv"), 2,
                   "late.csv and early.csv have the same results");
    CAIRN_OK("space", "b", "--learn-from", "early.csv", "--learn-from", "other.csv");
    CAIRN_OK("space", "b", "--learn-from", "late.csv");
    assert_refused(CAIRN("space", "b", "--unlearn", "early.csv"), 2,
                   "there are: other.csv, late.csv");
}

Test(learn, a_study_of_the_first_format_is_read_and_left_alone) {
    size_t size, after;
    const char *bytes = file_content("tests/sessions/fixtures/plain.cairn", &size);
    temp_bytes("first.cairn", bytes, size);
    CAIRN_OK("new", "b", "-p", "temp=0..100", "--maximize", "yield");
    assert_contains(CAIRN_OK("space", "b", "--learn-from", "first.cairn"), "matched on temp");
    cr_assert(!memcmp(file_content(temp_path("first.cairn"), &after), bytes, size) &&
              after == size);
}

Test(learn, a_table_may_have_other_columns_levels_and_units) {
    temp_file("t.csv", "Run;Temp (K);Base;Operator;Yield "
                       "(%)\n1;333,15;KOH;Ann;40,5\n2;373,15;NaH;Bo;60\n3;353,15;koh;Ann;\n");
    const char *shown = CAIRN_OK("new", "b", "-p", "temp (°C)=20..80", "-p", "base=KOH,CsF", "-p",
                                 "time=1..9", "--maximize", "yield", "--learn-from", "t.csv");
    assert_contains(shown, "t.csv: 2 results of yield, matched on temp (°C), base\n");
    assert_contains(shown, "1 of its results lies outside");
    assert_contains(shown, "this study lacks: NaH");
    assert_refused(CAIRN("new", "c", "-p", "base=a,b", "--maximize", "ee", "--learn-from", "t.csv"),
                   1, "Yield (%)");
    cr_assert_neq(access(temp_path("c"), F_OK), 0);
}

Test(learn, a_table_may_have_curves_and_conditional_parameters) {
    temp_file("t.csv",
              "opt,momentum,epoch,loss\nsgd,0.9,1,0.8\nsgd,0.9,2,0.6\nadam,,1,0.7\nadam,,2,0.5\n");
    assert_contains(CAIRN_OK("new", "b", "-p", "opt=adam,sgd", "-p", "momentum=0..1", "--when",
                             "momentum if opt=sgd", "--epochs", "5", "--minimize", "loss",
                             "--learn-from", "t.csv"),
                    "2 results of loss");
    CAIRN_OK("ask", "b");
}
