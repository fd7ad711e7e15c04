#include "models/support/memory.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(table_commands, .timeout = 300);

#define MARKUP "<script>alert(\"&\")</script>"

static void make_study(void) {
    temp_file("t.csv", "x,<b>s,y,cost,note\n0.1,<i>,1,5," MARKUP
                       "\n0.3,b,4,6,\n0.5,<i>,6,8,\n0.7,b,5,2,\n0.9,<i>,2,9,\n0.6,b,7,7,\n");
    CAIRN_OK("new", "a.cairn", "-p", "x=0..1", "-p", "<b>s=<i>,b", "--maximize", "y", "--minimize",
             "cost", "--seed", "1");
    assert_contains(CAIRN_OK("import", "a.cairn", "t.csv"), "6 new trials");
}

Test(table_commands, export_gives_csv_or_a_line_of_json_for_each_trial) {
    make_study();
    assert_contains(CAIRN_OK("export", "a.cairn"),
                    "trial,status,x,<b>s,y,cost,note\n1,done,0.1,<i>,1,5,");
    assert_contains(
        CAIRN_OK("export", "a.cairn", "--json"),
        "\n{\"trial\":2,\"status\":\"done\",\"params\":{\"x\":0.3,\"<b>s\":\"b\"},\"value\":4,"
        "\"values\":{\"y\":4,\"cost\":6},\"excluded\":false,\"note\":null,\"reason\":null}\n");
}

Test(table_commands, import_reads_standard_input) {
    make_study();
    Ran ran = run_program((const char *[]){
        "sh", "-c",
        "printf 'x;y;cost\\n0,2;<LOD;1' | \"$0\" import a.cairn - --set '<b>s=b' --read '<LOD=0'",
        build_path("cairn"), NULL});
    assert_contains(output_of(ran), "imported standard input: 1 new trial");
    assert_contains(CAIRN_OK("export", "a.cairn"), "7,done,0.2,b,0,1,");
}

Test(table_commands, a_filled_in_sheet_is_not_replaced_until_it_is_imported) {
    CAIRN_OK("new", "a.cairn", "-p", "x=1,2", "--maximize", "y");
    assert_refused(CAIRN("sheet", "a.cairn"), 1, "no trial is pending");
    CAIRN_OK("add", "a.cairn", "x=1");
    CAIRN_OK("add", "a.cairn", "x=2");
    cr_assert_str_eq(CAIRN_OK("sheet", "a.cairn"), "trial,x,y,note\n1,1,,\n2,2,,\n");
    temp_file("s.csv", "trial,x,y,note\n1,1,,in the oven\n2,2,,\n");
    assert_refused(CAIRN("sheet", "a.cairn", "s.csv"), 1, "import it first");
    const char *path = temp_file("s.csv", "trial,x,y,note\n1,1,5,\n2,2,,\n");
    assert_refused(CAIRN("sheet", "a.cairn", "s.csv"), 1, "import it first");
    CAIRN_OK("import", "a.cairn", "s.csv");
    CAIRN_OK("sheet", "a.cairn", "s.csv");
    cr_assert_str_eq(file_content(path, NULL), "trial,x,y,note\n2,2,,\n");
}

Test(table_commands, the_report_has_its_plots_and_no_markup_of_the_users) {
    make_study();
    CAIRN_OK("report", "a.cairn");
    CAIRN_OK("report", "a.cairn");
    const char *page = file_content(temp_path("a.html"), NULL);
    static const char *const PRESENT[] = {
        "The Pareto front", "the best so far", "The importance of each", "at each level",
        "Average along x",  "from the others", "&#60;script&#62;"};
    static const char *const ABSENT[] = {"<script", "<i>", "<b>", "http:", "https:", "nan", "inf"};
    for (int i = 0; i < COUNT_OF(PRESENT); i++)
        assert_contains(page, PRESENT[i]);
    for (int i = 0; i < COUNT_OF(ABSENT); i++)
        cr_assert_null(strstr(page, ABSENT[i]), "%s", ABSENT[i]);
}

Test(table_commands, the_report_replaces_neither_a_study_nor_a_table) {
    make_study();
    const char *before = CAIRN_OK("export", "a.cairn");
    output_of(run_program((const char *[]){"ln", "-s", "a.cairn", "a.html", NULL}));
    assert_refused(CAIRN("report", "a.cairn", "a.cairn"), 1, "is a study");
    assert_refused(CAIRN("report", "a.cairn"), 1, "is a study");
    assert_refused(CAIRN("report", "a.cairn", "-o", "t.csv"), 1, "not a web page");
    cr_assert_str_eq(CAIRN_OK("export", "a.cairn"), before);
}

Test(table_commands, curves_are_reported_and_forecast) {
    CAIRN_OK("new", "a.cairn", "-p", "lr=0..1", "--minimize", "loss", "--epochs", "9");
    assert_contains(CAIRN_OK("report", "a.cairn", "-"), "No result counts yet");
    temp_file("t.csv", "lr,1,2,3\n0.1,3,2,1.5\n0.5,4,3.5,\n");
    CAIRN_OK("import", "a.cairn", "t.csv");
    assert_contains(CAIRN_OK("report", "a.cairn", "-"), "Learning curves");
    assert_contains(CAIRN_OK("insight", "a.cairn"), "Trial 1");
    assert_contains(CAIRN_OK("predict", "a.cairn", "lr=0.2"), "At epoch 9");
}

Test(table_commands, insight_and_predict_answer_for_each_objective) {
    make_study();
    assert_contains(CAIRN_OK("insight", "a.cairn"), "== cost ==\nShould I stop?\n  Too early");
    assert_contains(CAIRN_OK("insight", "a.cairn", "--json"),
                    "{\"outcome\":\"y\",\"results\":6,\"since_best\":0,\"headroom\":null");
    assert_contains(CAIRN_OK("insight", "a.cairn", "2"), "not cairn's suggestion");
    assert_contains(CAIRN_OK("predict", "a.cairn", "x=0.4"), "At x=0.4 <b>s=b\n  Predicted y");
    assert_refused(CAIRN("predict", "a.cairn", "z=1"), 2, "is named 'z'");
    assert_refused(CAIRN("insight", "a.cairn", "99"), 1, "no trial 99");
}
