#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(bench_command, .timeout = 300);

Test(bench_command, prints_a_row_for_each_rule_seed_and_evaluation) {
    Ran ran = CAIRN("bench", "hills", "--acquisition", "jes,random", "--seeds", "2", "--seed", "7",
                    "--budget", "6");
    int lines = 0;
    for (const char *at = output_of(ran); *at; at++)
        lines += *at == '\n';
    cr_expect_eq(lines, 1 + 2 * 2 * 6);
    assert_contains(ran.out, "acquisition,seed,evaluations,best,regret,seconds\njes,7,1,");
    assert_contains(ran.out, "\nrandom,8,6,");
    assert_contains(ran.err, "regret after 6 evaluations, over 2 seeds");
}

Test(bench_command, replays_a_table_as_a_spreadsheet_saved_it) {
    temp_file("t.csv", "temp;solvent;yield\n20;THF;1,5\n40;THF;7,5\n20;DMF;3,5\n40;DMF;2,5\n");
    Ran ran = CAIRN("bench", "t.csv", "--maximize", "yield", "--seeds", "1");
    assert_contains(output_of(ran), "\nrandom,1,4,7.5,0,");
    assert_contains(ran.err, "replaying 4 settings of temp, solvent");
}

Test(bench_command, scores_the_recommended_point_on_request) {
    temp_file("t.csv", "x,y\n1,1\n2,4\n3,9\n4,7\n5,2\n");
    Ran ran = CAIRN("bench", "t.csv", "--maximize", "y", "--seeds", "1", "--acquisition", "random",
                    "--recommended");
    assert_contains(output_of(ran), "best,regret,seconds,recommended,recommended_regret\n");
    assert_contains(strstr(ran.out, "\nrandom,1,5,9,0,"), ",9,0\n");
    assert_contains(ran.err, "regret after 5 evaluations");
    assert_contains(ran.err, "regret of the recommended point after 5 evaluations");
}

Test(bench_command, names_what_is_wrong) {
    temp_file("t.csv", "x,y\n1,2\n2,3\n");
    assert_refused(CAIRN("bench", "t.csv"), 2, "--maximize or --minimize");
    assert_refused(CAIRN("bench", "t.csv", "--maximize", "z"), 1, "no column for z");
    assert_refused(CAIRN("bench", "t.csv", "--maximize", "y", "--minimize", "x"), 2, "one outcome");
    assert_refused(CAIRN("bench", "nowhere"), 2, "branin2");
    assert_refused(CAIRN("bench", "hills", "--acquisition", "halving"), 2, "halving");
    assert_refused(CAIRN("bench", "hills", "--seeds", "0"), 2, "--seeds");
}
