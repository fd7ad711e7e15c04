/* What a person at the bench types during a campaign, slips included. */
#include "models/support/memory.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(campaign, .timeout = 300);

static void new_from_spreadsheet(void) {
    temp_file("old.csv", "Temp (°C);Solvent;Yield (%)\n60;DMF;41,5\n80;THF;58\n100;DMF;72\n"
                         "40;THF;12\n70;THF;50\n50;DMF;30\n");
    CAIRN_OK("new", "a", "--from", "old.csv", "--maximize", "Yield (%)", "--seed", "1");
}

Test(campaign, a_name_may_be_typed_without_its_unit) {
    new_from_spreadsheet();
    assert_contains(CAIRN_OK("ask", "a", "--json", "--fix", "temp=65"), "\"Temp (°C)\":65");
    assert_contains(CAIRN_OK("tell", "a", "7", "yield=3", "--set", "temp=66"), "Temp (°C)=66");
    CAIRN_OK("ask", "a", "-n", "2", "--share", "temp");
    assert_contains(CAIRN_OK("space", "a", "--require", "yield>=5"), "Yield (%), at least 5");
    CAIRN_OK("new", "b", "-p", "c (A)=0..1", "-p", "c (B)=0..1", "--maximize", "y");
    assert_refused(CAIRN("ask", "b", "--fix", "c=1"), 2, "c (A), c (B)");
}

Test(campaign, a_change_of_space_finds_the_parameter_that_is_meant) {
    new_from_spreadsheet();
    const char *shown = CAIRN_OK("space", "a", "-p", "temp=40..120:5", "-p", "solvent=thf");
    assert_contains(shown,
                    "parameter    Temp (°C)=40..120:5\n  parameter    Solvent=\"THF\"\n  acq");
    CAIRN_OK("new", "b", "-p", "T=20..80", "--maximize", "y");
    CAIRN_OK("add", "b", "T=30", "y=1");
    assert_refused(CAIRN("space", "b", "-p", "t=1..24"), 2, "t is a new parameter");
}

Test(campaign, a_level_typed_in_another_case_does_not_part_from_its_results) {
    new_from_spreadsheet();
    assert_refused(CAIRN("space", "a", "-p", "solvent=DMF,thf,MeCN"), 2, "the level 'THF'");
    assert_contains(CAIRN_OK("space", "a", "-p", "solvent=DMF,THF,thf"), "Solvent=DMF,THF,thf");
}

Test(campaign, failed_is_a_result_and_below_the_limit_is_asked_about) {
    new_from_spreadsheet();
    CAIRN_OK("ask", "a");
    assert_refused(CAIRN("tell", "a", "7", "<LOD"), 2, "such as 0");
    assert_contains(CAIRN_OK("tell", "a", "7", "failed"), "told trial 7: failed");
}

Test(campaign, a_slip_is_pointed_out_as_it_is_typed) {
    new_from_spreadsheet();
    CAIRN_OK("ask", "a");
    assert_contains(CAIRN_OK("tell", "a", "7", "850"), "if that is a slip");
    assert_contains(CAIRN_OK("edit", "a", "7", "85", "--set", "temp=600"), "outside the space");
    cr_assert_not(strstr(CAIRN_OK("edit", "a", "7", "--set", "temp=60"), "It "));
}

Test(campaign, a_mixture_that_misses_its_sum_is_flagged_unless_by_a_weighing_error) {
    CAIRN_OK("new", "a", "-p", "a=0..1", "-p", "b=0..1", "--constraint", "a+b==1", "--maximize",
             "y");
    cr_assert_not(strstr(CAIRN_OK("add", "a", "a=0.33", "b=0.66", "y=1"), "constraint"));
    assert_contains(CAIRN_OK("add", "a", "a=0.9", "b=0.6", "y=2"), "breaks a constraint");
    assert_contains(CAIRN_OK("list", "a"),
                    "1  best\n2      done    0.9   0.6   2  breaks a constraint");
    assert_contains(CAIRN_OK("best", "a"), "breaks a constraint");
    assert_refused(CAIRN("predict", "a", "a=0.1"), 0, "break a constraint");
}

Test(campaign, a_level_that_was_never_run_is_not_called_best) {
    CAIRN_OK("new", "a", "-p", "x=0..1", "-p", "base=old,new", "--maximize", "y");
    for (int i = 0; i < 5; i++)
        CAIRN_OK("add", "a", until_end(format_text("x=0.%d", i * i / 2)), "base=old",
                 until_end(format_text("y=%d", 9 - 2 * i)));
    assert_contains(CAIRN_OK("insight", "a"), "best at old");
}

Test(campaign, a_new_level_without_descriptors_is_named) {
    temp_file("d.csv", "solvent,polarity\nDMF,6.4\nTHF,4\n");
    CAIRN_OK("new", "a", "-p", "solvent=DMF,THF", "--descriptors", "d.csv", "--maximize", "y");
    assert_contains(CAIRN_OK("space", "a", "-p", "solvent=DMF,THF,MeCN"), "none for MeCN");
}

Test(campaign, more_parameters_than_the_network_learnt_on_are_remarked_on) {
    const char *argv[32] = {build_path("cairn"), "new", "a", "--maximize", "y"};
    for (int i = 0; i < 25; i++)
        argv[5 + i] = until_end(format_text("--param=f%d=a,b,c", i));
    assert_contains(output_of(run_program(argv)), "learnt on up to 24 parameters");
}

Test(campaign, a_header_may_lack_the_unit_but_not_have_another) {
    new_from_spreadsheet();
    temp_file("kelvin.csv", "Temp (K),solvent,yield\n338,THF,1\n");
    assert_refused(CAIRN("import", "a", "kelvin.csv"), 1,
                   "it is in K, but the study has Temp (°C)");
    temp_file("bare.csv", "temp,solvent,yield\n65,THF,1\n");
    assert_contains(CAIRN_OK("import", "a", "bare.csv"), "1 new trial");
}

Test(campaign, a_decimal_comma_typed_into_a_sheet_does_not_become_a_note) {
    new_from_spreadsheet();
    CAIRN_OK("add", "a", "temp=65", "solvent=THF");
    temp_file("sheet.csv", "trial,temp,solvent,yield,note\n7,65,THF,78,5,\n");
    assert_refused(CAIRN("import", "a", "sheet.csv"), 1, "is 78,5 one number?");
    temp_file("sheet.csv", "trial,temp,solvent,yield,note\n7,65,THF,78,vial 5\n");
    assert_contains(CAIRN_OK("import", "a", "sheet.csv"), "1 told");
}

Test(campaign, an_export_with_plans_and_exclusions_makes_the_same_study) {
    new_from_spreadsheet();
    CAIRN_OK("add", "a", "temp=65", "solvent=THF");
    CAIRN_OK("tell", "a", "7", "61", "--set", "temp=66");
    CAIRN_OK("exclude", "a", "2");
    CAIRN_OK("note", "a", "7", "5");
    CAIRN_OK("ask", "a");
    const char *table = CAIRN_OK("export", "a");
    temp_file("all.csv", table);
    CAIRN_OK("new", "b", "--from", "all.csv", "--maximize", "Yield (%)");
    cr_assert_str_eq(CAIRN_OK("export", "b"), table);
}

Test(campaign, a_workbook_is_written_and_a_file_that_only_has_its_name_is_refused) {
    new_from_spreadsheet();
    CAIRN_OK("fork", "a", "book.xlsx");
    assert_refused(CAIRN("import", "a", "book.xlsx"), 1, "is a workbook");
    CAIRN_OK("ask", "a");
    CAIRN_OK("sheet", "a", "monday.xlsx");
    cr_assert(!memcmp(file_content(temp_path("monday.xlsx"), NULL), "PK", 2));
}

Test(campaign, a_label_that_is_spelt_as_the_outcome_is_no_header) {
    temp_file("plate.csv", "dry,stirred\nn,n\nn,y\ny,y\n");
    assert_contains(CAIRN_OK("new", "a", "--candidates", "plate.csv", "--maximize", "y"),
                    "candidates   3");
    temp_file("old.csv", "dry,stirred,y\nn,n,1\ny,y,2\nn,y,3\n");
    assert_contains(CAIRN_OK("new", "b", "--from", "old.csv", "--maximize", "y"), "3 new trials");
}
