#include "sessions/table/infer/infer.h"
#include "core/space/spec.h"
#include "models/support/memory.h"
#include "tests/sessions/table/fixture.h"

#include <stdlib.h>
#include <string.h>

static Setup setup;
static Error error;

static void start_setup(void) {
    cr_assert(setup_add_outcome(&setup, GOAL_MAXIMIZE, "y", &error));
}

static void end_setup(void) {
    setup_free(&setup);
}

TestSuite(infer, .init = start_setup, .fini = end_setup, .timeout = 300);

static Table *table_of(const char *csv) {
    Table *table = table_parse("t.csv", csv, strlen(csv), &(TableOptions){.setup = &setup}, &error);
    cr_assert(table, "%s", error.message);
    return table;
}

/* The specs, each followed by a space; or the message. */
static const char *inferred(const char *csv, bool candidates) {
    Table *table = table_of(csv);
    bool sound =
        infer_setup(&setup, table, &(InferOptions){.candidates = candidates}, NULL, &error);
    table_free(table);
    const char *specs = "";
    for (int i = 0; i < setup.space.count; i++)
        specs = until_end(
            format_text("%s%s ", specs, (char *)until_end(spec_write(&setup.space.params[i]))));
    return sound ? specs : error.message;
}

Test(infer, finds_each_kind_of_parameter_and_leaves_out_the_rest) {
    cr_assert_str_eq(
        inferred(
            ",entry,date,lr,n,t,batch,s,y,val_loss,waste,note\n"
            "0,1,2024-01-01,0.0001,1,20.5,16,CO,1,0.5,3,\n1,2,2024-01-01,0.001,9,30,32,Co,2,0.4,4,"
            "a\n"
            "2,3,2024-01-02,0.003,4,41,16,CO,3,0.3,5,\n3,4,2024-01-02,0.1,2,80,32,none,4,0.2,6,\n"
            "4,5,2024-01-03,0.0005,7,55,16,Co,5,0.1,7,\n5,6,2024-01-03,0.01,5,66,32,CO,,,,\n",
            false),
        "lr=0.0001..0.1:log n=1..9:int t=20.5..80 batch=16,32 s=CO,Co,none ");
}

Test(infer, a_given_parameter_overrides_its_column) {
    cr_assert(setup_put_spec(&setup, "t=0..100:5", NULL, &error));
    cr_assert_str_eq(inferred("T,x,y\n20,0.5,1\n30,1.5,2\n", false), "t=0..100:5 x=0.5..1.5 ");
}

Test(infer, one_word_typed_two_ways_is_one_level_but_smiles_stay_apart) {
    cr_assert_str_eq(inferred("new_index,s,t (K),y\n7,DMF,300 "
                              "K,1\n3,dmf,310K,2\n9,c1ccccc1,320,3\n4,C1CCCCC1,330 K,4\n",
                              false),
                     "s=DMF,c1ccccc1,C1CCCCC1 t (K)=300..330:int ");
}

Test(infer, a_slip_among_numbers_is_reported) {
    assert_contains(inferred("t,y\n20,1\n3O,2\n40,3\n", false),
                    "line 3, column 1 (t): '3O' is not a number");
}

Test(infer, an_optuna_export_gives_its_conditional_parameters) {
    cr_assert_str_eq(inferred("number,value,duration,params_m,params_opt,state\n0,1,5,0.5,sgd,"
                              "COMPLETE\n1,2,6,,adam,COMPLETE\n"
                              "2,3,7,0.9,sgd,COMPLETE\n3,4,8,,adam,COMPLETE\n",
                              false),
                     "m=0.5..0.9 opt=sgd,adam ");
    cr_assert(param_applies(&setup.space, 0, (double[]){0.5, 0}));
    cr_assert_not(param_applies(&setup.space, 0, (double[]){0.5, 1}));
}

Test(infer, parts_that_always_make_a_whole_are_a_mixture) {
    inferred("t,a,b,c,y\n5,.33,.33,.33,1\n6,1,0,0,2\n7,0,1,0,3\n8,0,0,1,4\n9,.5,.5,0,5\n4,0,.5,.5,"
             "6\n3,.5,0,.5,7\n2,.2,.2,.6,8\n",
             false);
    cr_assert_eq(setup.constraint_count, 1);
    cr_assert_str_eq(setup.constraints[0], "a + b + c == 1");
}

Test(infer, other_metrics_of_a_curve_are_not_parameters) {
    setup.epochs = 3;
    cr_assert_str_eq(
        inferred("run,lr,epoch,time,y\na,0.1,1,3,1\na,0.1,2,6,2\nb,0.2,1,4,1\nb,0.2,2,8,3\n",
                 false),
        "lr=0.1..0.2 ");
}

Test(infer, candidates_are_the_distinct_rows) {
    cr_assert(setup_put_spec(&setup, "c=0.1..1:log", NULL, &error));
    cr_assert_str_eq(
        inferred("id,s,c,y\n1,\u00e9,0.01,\n2,e\u0301,0.010,5\n3,b,10,PENDING\n", true),
        "c=0.01..10:log s=\u00e9,b ");
    cr_assert_eq(setup.candidate_count, 2);
    cr_assert_arr_eq(setup.candidates, ((double[]){0.01, 0, 10, 1}), 4 * sizeof(double));
}

static bool describe(const char *param, const char *csv) {
    Table *table = table_of(csv);
    bool sound = infer_descriptors(&setup, param, table, &error);
    table_free(table);
    return sound;
}

Test(infer, descriptors_go_to_their_levels) {
    cr_assert(setup_put_spec(&setup, "s=DMF,THF", NULL, &error));
    cr_assert_not(describe("s", "name,bp\nTHF,66\n"));
    assert_contains(error.message, "no row for the level 'DMF'");
    cr_assert_not(describe(NULL, "s,bp\nTHF,66\nDMF,\n"));
    assert_contains(error.message, "line 3, column 2");
    cr_assert(
        describe(NULL,
                 "smiles;S;bp;mu\nO;water;100;1,85\nC1CCOC1;thf;66;1,63\nCN(C)C=O;DMF;153;3,86\n"),
        "%s", error.message);
    const Param *param = setup.space.params;
    cr_assert_eq(param->descriptor_count, 2);
    cr_assert(param->levels[0].descriptors[0] == 153 && param->levels[1].descriptors[1] == 1.63);
}
