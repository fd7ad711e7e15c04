/* Which columns become parameters, on tables as people and tools write them. */
#include "core/space/spec.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "sessions/table/infer/infer.h"
#include "tests/sessions/table/fixture.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static Setup setup;
static Random dice;
static FILE *out;
static char *text;

static void start(void) {
    dice = random_seeded(1, 0);
}

static void end(void) {
    setup_free(&setup);
}

TestSuite(infer_columns, .init = start, .fini = end, .timeout = 300);

/* A number with one decimal. */
static double draw(double low, double high) {
    return round(10 * (low + (high - low) * random_uniform(&dice))) / 10;
}

static const char *pick(const char *labels, int index) {
    int count;
    char **items = list_split(labels, &count, &(Error){0});
    char *label = duplicate_text(items[index % count]);
    list_free(items, count);
    return until_end(label);
}

static void begin(const char *header) {
    static size_t size;
    out = open_memstream(&text, &size);
    fprintf(out, "%s\n", header);
}

/* Infers from the table that was begun, and imports it twice. Gives the parameters' names with
 * their conditions, and then the constraints. */
static const char *space_for(const char *objective) {
    fclose(out);
    until_end(text);
    Error error;
    setup_free(&setup);
    cr_assert(setup_add_outcome(&setup, GOAL_MAXIMIZE, objective, &error));
    Table *table =
        table_parse("t.csv", text, strlen(text), &(TableOptions){.setup = &setup}, &error);
    cr_assert(table && infer_setup(&setup, table, &(InferOptions){0}, NULL, &error), "%s",
              error.message);
    table_free(table);
    Session *session = session_create(NULL, &setup, NULL, 0, &error);
    cr_assert(session, "%s", error.message);
    assert_contains(imported(session, text, NULL), "new trials");
    assert_contains(imported(session, text, NULL), "nothing new");
    session_close(session);
    begin("");
    for (int i = 0; i < setup.space.count; i++) {
        const Param *param = &setup.space.params[i], *parent = &setup.space.params[param->parent];
        fprintf(out, "%s%s", i ? "," : "", param->name);
        for (int k = 0; k < param->when_count; k++)
            fprintf(out, "%s%s", k ? "|" : " if ",
                    param_write(parent, param->when[k], &(Numeral){0}));
    }
    for (int i = 0; i < setup.constraint_count; i++)
        fprintf(out, "; %s", setup.constraints[i]);
    fclose(out);
    return (char *)until_end(text) + 1;
}

static void expect_space(const char *expected) {
    cr_expect_str_eq(space_for("y"), expected);
}

static const char *spec_at(int index) {
    return until_end(spec_write(&setup.space.params[index]));
}

/* Writes `count` rows, each from a format whose arguments may use `i` and three draws, `a`, `b` and
 * `c`, between 10 and 30. */
#define ROWS(header, count, format, ...)                                                     \
    begin(header);                                                                           \
    for (int i = 0; i < (count); i++) {                                                      \
        __attribute__((unused)) double a = draw(10, 30), b = draw(10, 30), c = draw(10, 30); \
        fprintf(out, format "\n", __VA_ARGS__);                                              \
    }

static double result(void) {
    return draw(5, 95);
}

static const char LIGANDS[] = "XPhos,SPhos,PPh3,dppf,PCy3,BINAP";

Test(infer_columns, labels_that_determine_each_other_are_one_parameter) {
    ROWS("structure,t,phosphine,y", 14, "%s,%g,%s,%g", pick("CCP,COP,O=CP,cP", i), a,
         pick(LIGANDS, i % 4), result())
    expect_space("t,phosphine");
    ROWS("Ligand,Ligand SMILES,t,y", 3, "%s,%s,%g,%g", pick(LIGANDS, i), pick("CCP,COP,cP", i), a,
         result())
    expect_space("Ligand,t");
    ROWS("base,base_code,t,y", 24, "%s,%d,%g,%g", pick("KOH,NaOH,CsF", i), (i + !i) % 3, a,
         result())
    expect_space("base,t");
}

Test(infer_columns, one_quantity_in_two_forms_is_one_parameter) {
    ROWS("T (°C),x,T (K),y", 10, "%g,%g,%.0f,%g", 3 * a, b, 3 * a + 273.15, result())
    expect_space("T (°C),x");
    ROWS("seconds,minutes,x,y", 4, "%d,%d,%g,%g", 600 * i, 10 * i, a, result())
    expect_space("seconds,x");
    ROWS("flow,residence,x,y", 14, "%g,%.2f,%g,%g", a, 100 / a, b, result())
    expect_space("flow,x");
    ROWS("time (h),time (min),x,y", 20, "%.0f,%g,%g,%g", a / 3, 20 * a, b, result())
    expect_space("time (min),x");
    ROWS("water,ethanol,x,y", 10, "%g,%g,%g,%g", a, 100 - a, b, result())
    expect_space("water,x");
}

Test(infer_columns, the_properties_of_a_level_describe_it) {
    ROWS("solvent,bp,dielectric,dipole,t,y", 16, "%s,%s,%s,%s,%g,%g", pick("THF,DMF,EtOH,MeCN", i),
         pick("66,153,78,82", i), pick("7.6,37,24.5,37", i), pick("1.6,3.9,1.7,3.9", i), a,
         result())
    expect_space("solvent,t");
    cr_assert_eq(setup.space.params[0].descriptor_count, 3);
    cr_expect_arr_eq(setup.space.params[0].levels[1].descriptors, ((double[]){153, 37, 3.9}),
                     3 * sizeof(double));
    ROWS("catalyst,price,t,y", 9, "%s,%s,%g,%g", pick("Pd,Ni,Cu", i), pick("50,5,2", i), a,
         result())
    expect_space("catalyst,t");
    cr_expect_eq(setup.space.params[0].descriptor_count, 0);
}

Test(infer_columns, what_is_computed_from_settings_is_none) {
    ROWS("acid,base,ratio,t,y", 12, "%g,%g,%.2f,%g,%g", a, b, a / b, c, result())
    expect_space("acid,base,t");
    ROWS("a,b,c,solids,y", 12, "%g,%g,%g,%g,%g", a, b, c, a + b + c, result())
    expect_space("a,b,c");
}

Test(infer_columns, a_coincidence_in_a_small_table_merges_nothing) {
    ROWS("ligand,base,t,y", 4, "%s,%s,%g,%g", pick(LIGANDS, i % 2), pick("KOH,CsF", i), a, result())
    expect_space("ligand,base,t");
    ROWS("T (°C),t (min),y", 6, "%d,%d,%g", 20 + 10 * i, 5 + 10 * i, result())
    expect_space("T (°C),t (min)");
    ROWS("base,base (equiv),x,y", 6, "%s,%d,%g,%g", pick(LIGANDS, i), i + 1, a, result())
    expect_space("base,base (equiv),x");
    ROWS("ligand,t,time,y", 12, "%s,%d,%d,%g", pick(LIGANDS, i / 3), 60 + i / 3 * 10, 1 << i / 3,
         result())
    expect_space("ligand,t,time");
    ROWS("t,time,y", 12, "%d,%d,%g", 20 + 10 * (i < 6 ? i : 6), i < 6 ? 1 : i - 5, result())
    expect_space("t,time");
    ROWS("catalyst,solvent,t,y", 24, "%s,%s,%g,%g", pick(LIGANDS, i % 4), pick("THF,DMF", i), a,
         result())
    expect_space("catalyst,solvent,t");
}

Test(infer_columns, unrelated_columns_all_stay) {
    for (int round = 0; round < 100; round++) {
        ROWS("a,b,c,d,e,s,y", 5 + round % 20, "%g,%g,%g,%g,%d,%s,%g", a, 290 + b / 4, c / 10,
             draw(0, 1), 1 + random_below(&dice, 4), pick(LIGANDS, random_below(&dice, 3)),
             result())
        expect_space("a,b,c,d,e,s");
    }
}

Test(infer_columns, a_mixture_survives_an_unused_part_and_a_slip) {
    ROWS("soap,gum,wax,water,y", 12, "%g,%g,0,%g,%g", i == 3 ? 10 * a : a, b, 100 - a - b, result())
    expect_space("soap,gum,wax,water; soap + gum + water + wax == 100");
    cr_expect_leq(setup.space.params[0].high, 30);
    ROWS("a,b,c,d,y", 16, "%g,%s,%s,%g,%g", a, i % 2 ? "" : number_exact(b).text,
         i % 3 ? "" : number_exact(c).text, 100 - a - (i % 2 ? 0 : b) - (i % 3 ? 0 : c), result())
    expect_space("a,b,c,d; a + b + c + d == 100");
    cr_expect_eq(setup.space.params[1].low, 0);
}

Test(infer_columns, a_mixture_has_any_total_and_stands_anywhere) {
    ROWS("a,t,b,s,c,y", 14, "%g,%g,%g,%s,%g,%g", a, c, b, pick("p,q", i), 250 - a - b, result())
    expect_space("a,t,b,s,c; a + b + c == 250");
    ROWS("a,b,c,y", 16, "%g,%g,%g,%g", a, b, 98.5 - a - b + (i == 4) * 1.8, result())
    expect_space("a,b,c; a + b + c == 98.5");
    ROWS("1,b,c,salt,Total,y", 12, "%g,%g,%g,2,100,%g", a, b, 98 - a - b, result())
    expect_space("1,b,c,salt; `1` + b + c + salt == 100");
    ROWS("a,b,c,p,q,r,y", 20, "%g,%g,%g,%g,%g,%g,%g", a, b, 100 - a - b, c / 100, i * 7 % 20 / 50.0,
         1 - c / 100 - i * 7 % 20 / 50.0, result())
    assert_contains(space_for("y"), "p + q + r == 1");
    cr_expect_eq(setup.constraint_count, 2);
}

Test(infer_columns, identifiers_and_time_stamps_are_no_settings) {
    ROWS("Exp #,t,y", 5, "AB-%d,%g,%g", 101 + i, a, result())
    expect_space("t");
    ROWS("Versuch,Datum,Uhrzeit,t,y", 8, "V%d,%02d.03.2024,%02d:15,%g,%g", 101 + i, i + 3, 9 + i, a,
         result())
    expect_space("t");
    ROWS("key,t0,clock time,t,y", 12, "%08x,%d,%g,%g,%g", 0x9e3779b9U * (i + 1),
         1709280017 + 3711 * i, 40 * i + b, a, result())
    expect_space("t");
    ROWS("Sample ID,t,ph,y", 12, "S%d,%d,%d,%g", i / 3, 20 + i / 3 % 2 * 20, 5 + i / 6 * 2,
         result())
    expect_space("t,ph");
}

Test(infer_columns, settings_that_resemble_bookkeeping_stay) {
    ROWS("catalyst cost,reaction time,time,duration,y", 15, "%g,%g,%g,%g,%g", a, b, c, draw(1, 60),
         result())
    expect_space("catalyst cost,reaction time,time,duration");
    ROWS("Run,cycles,y", 25, "%d,%d,%d", i + 1, i + 1, 10 + 3 * i)
    expect_space("cycles");
    ROWS("ligand,t,y", 8, "L-%d,%g,%g", 101 + i, a, result())
    expect_space("ligand,t");
    ROWS("carrier,eluent,hidden,y", 5, "PEG%d,%d:%d,%s,%g", 200 << i, 90 - 10 * i, 10 + 10 * i,
         pick("64-8-4,32-10-2", i), result())
    expect_space("carrier,eluent,hidden");
    ROWS("rank,F1,F2,param_1,y", 9, "%d,%g,%g,%g,%g", 4 << i % 3, a, b, c, result())
    expect_space("rank,F1,F2,param_1");
}

Test(infer_columns, what_follows_from_the_result_is_no_setting) {
    ROWS("t,A,B,C,y,sd", 8, "%g,%g,%g,%g,%.2f,%g", draw(20, 90), a, b, c, (a + b + c) / 3,
         draw(0, 3))
    expect_space("t");
    ROWS("lr,wd,y,miss,place", 10, "%g,%g,%d,%d,%d", a, b, 50 + i * 7 % 10, 50 - i * 7 % 10,
         10 - i * 7 % 10)
    expect_space("lr,wd");
    ROWS("t,s,y,viscosity", 12, "%d,%s,%g,%g", 20 + i % 3 * 20, pick("p,q", i), result(), a + i)
    expect_space("t,s");
}

Test(infer_columns, a_grid_search_of_scikit_learn_is_opened_up) {
    ROWS(",mean_fit_time,param_C,param_kernel,param_gamma,params,split0_test_score,mean_test_score,"
         "rank_test_score",
         9, "%d,%g,%s,%s,%s,{%d},%g,%g,%d", i, a, pick("0.1,1,10", i), i < 3 ? "linear" : "rbf",
         pick(",0.01,0.001", i / 3), i, b, c, i + 1)
    cr_expect_str_eq(space_for("mean_test_score"), "C,kernel,gamma if rbf");
    cr_expect_str_eq(spec_at(0), "C=0.1..10:log");
}

Test(infer_columns, trackers_give_only_their_settings) {
    ROWS("Name,State,Notes,User,Tags,Created,Runtime,Sweep,dropout,lr,_step,epoch,val_acc,"
         "perplexity",
         9, "misty-sweep-%d,finished,-,al,,2024-03-01T10:%d:00.000Z,%.0f,k3j2h1x9,%g,%g,%d,9,%g,%g",
         i, 10 + i, 9 * a, b, c, 90 + i, result(), result())
    cr_expect_str_eq(space_for("val_acc"), "dropout,lr");
    ROWS("Start Time,Duration,Run ID,Name,Source Type,Source Name,User,Status,alpha,r2,rmse", 9,
         "2024-03-01 10:%d:00,%gs,%08x,fox-%d,LOCAL,train.py,al,FINISHED,%g,%g,%g", 10 + i, a,
         0x9e3779b9U * i, i, b, c, result())
    cr_expect_str_eq(space_for("rmse"), "alpha");
    ROWS("y,done,training_iteration,time_this_iter_s,pid,config/lr,logdir", 6,
         "%g,%s,%d,%g,%d,%g,a_%d", result(), pick("True,False", i), i % 3, a, 4000 + i, b, i)
    expect_space("lr");
    ROWS("trial_index,arm_name,trial_status,generation_node,latency,y,x1,x2", 8,
         "%d,%d_0,COMPLETED,%s,%g,%g,%g,%g", i, i, pick("Sobol,MBM", i / 4), a, result(), b, c)
    expect_space("x1,x2");
    ROWS("Solvent,Temp,y,BatchNr,FitNr", 12, "%s,%g,%g,%d,%s", pick("DMAc,BuCN", i), a, result(),
         i / 3 + 1, pick("1.0,2.0,3.0,", i / 3))
    expect_space("Solvent,Temp");
}

Test(infer_columns, an_optuna_export_has_layers_none_and_early_failures) {
    begin("number,value_acc,params_depth,params_n_layers,params_units_0,params_units_1,params_"
          "units_2,params_weight,state\n"
          "0,,,,,,,,FAIL\n1,0.7,,1.0,12.0,,,,COMPLETE\n2,0.8,5.0,3.0,90.0,31.0,64.0,balanced,"
          "COMPLETE\n"
          "3,0.6,10.0,2.0,45.0,7.0,,,COMPLETE\n4,,5.0,3.0,18.0,,,,PRUNED\n5,0.9,,2.0,120.0,77.0,,"
          "balanced,COMPLETE\n"
          "6,0.5,10.0,1.0,66.0,,,balanced,COMPLETE");
    cr_expect_str_eq(space_for("acc"), "depth,n_layers,units_0,units_1 if 2|3,units_2 if 3,weight");
    cr_expect_str_eq(spec_at(0), "depth=None,\"5\",\"10\"");
    cr_expect_str_eq(spec_at(4), "units_2=12..120:int");
    cr_expect_str_eq(spec_at(5), "weight=None,balanced");
}

Test(infer_columns, conditions_nest_and_skip_no_untried_value) {
    ROWS("y,params_clf,params_depth,params_kernel,params_degree,state", 24,
         "%g,%s,%s,%s,%s,COMPLETE", result(), pick("SVC,RF", i), pick(",,,4.0,,8.0", i),
         pick("rbf,,poly,", i), pick(",,2.0,,,,3.0,", i))
    expect_space("clf,depth if RF,kernel if SVC,degree if poly");
    cr_expect_str_eq(spec_at(1), "depth=None,\"4\",\"8\"");
    ROWS("y,params_layers,params_units_2", 5, "%g,%s,%s", result(), pick("1,4,2,4,5", i),
         pick(",9,,20,7", i))
    expect_space("layers,units_2 if 4|5");
    cr_expect_str_eq(spec_at(0), "layers=1,2,4,5");
}

Test(infer_columns, a_depth_that_only_failed_early_is_not_offered) {
    begin("value,params_n_layers,params_units_1,params_status,state\n0.7,1,,a,COMPLETE\n0.8,2,31,b,"
          "COMPLETE\n"
          ",3,,,FAIL\n0.6,2,64,a,COMPLETE\n0.5,1,,b,COMPLETE");
    cr_expect_str_eq(space_for("value"), "n_layers,units_1 if 2,params_status");
    cr_expect_str_eq(spec_at(0), "n_layers=1..2:int");
}

Test(infer_columns, a_setting_is_not_the_outcome_of_its_name) {
    begin("number,value,params_loss,params_lr,state");
    for (int i = 0; i < 9; i++)
        fprintf(out, "%d,%g,%s,%g,COMPLETE\n", i, draw(0, 9), pick("hinge,log", i), draw(1, 9));
    cr_assert_str_eq(space_for("loss"), "params_loss,lr");
}

Test(infer_columns, a_logged_copy_does_not_hide_a_setting) {
    begin("metrics.lr,metrics.acc,params.lr,params.depth,metrics.depth");
    for (int i = 0; i < 9; i++)
        fprintf(out, "0,%g,%g,%d,1\n", draw(0, 9), draw(1, 9), i % 3);
    cr_assert_str_eq(space_for("acc"), "lr,depth");
    cr_assert_geq(setup.space.params[0].low, 1);
}

Test(infer_columns, labels_that_number_the_rows_are_no_setting) {
    begin("Formula,soap,speed,y");
    for (int i = 0; i < 8; i++)
        fprintf(out, "F%d,%g,%g,%g\n", i + 1, draw(1, 9), draw(1, 90), draw(0, 99));
    cr_assert_str_eq(space_for("y"), "soap,speed");
    begin("Filler,speed,y");
    for (int i = 0; i < 8; i++)
        fprintf(out, "F%d,%d,%g\n", i + 1, 10 + 10 * (i % 2), draw(0, 99));
    cr_assert_str_eq(space_for("y"), "Filler,speed");
}

Test(infer_columns, a_setting_may_be_named_after_a_metric) {
    begin("focal loss gamma,depth,box loss,acc");
    for (int i = 0; i < 12; i++)
        fprintf(out, "%g,%d,%g,%g\n", draw(0, 9), i % 3, draw(0, 9), draw(0, 99));
    cr_assert_str_eq(space_for("acc"), "focal loss gamma,depth");
}

Test(infer_columns, the_row_and_column_of_a_well_are_no_settings) {
    begin("Row,Col,enzyme,pH,y");
    for (int i = 0; i < 24; i++)
        fprintf(out, "%c,%d,%s,%g,%g\n", 'A' + i / 6, 1 + i % 6, pick("a,b,c,d,e", i), draw(5, 9),
                draw(0, 99));
    cr_assert_str_eq(space_for("y"), "enzyme,pH");
}

Test(infer_columns, decades_beside_zero_are_listed) {
    begin("decay,dropout,y");
    for (int i = 0; i < 12; i++)
        fprintf(out, "%s,%g,%g\n", pick("0,1e-5,1e-4,0.001,0.01,0.1", i), draw(0, 9), draw(0, 99));
    cr_assert_str_eq(space_for("y"), "decay,dropout");
    cr_assert_eq(setup.space.params[0].kind, PARAM_ORDERED);
}

Test(infer_columns, dates_are_told_from_blends_seasons_and_durations) {
    static const char *const CASES[][3] = {
        {"When", "Mar 1 2024,Mar 2 2024,Mar 5 2024", "x"},
        {"Made", "03-13-2024,03-14-2024,03-18-2024", "x"},
        {"Made", "3/13/24,3/14/24,1/18/25", "x"},
        {"NPK", "10/10/20,20/10/20,15/5/30", "NPK,x"},
        {"NPK", "10-10-20,20-10-20,12-12-20", "NPK,x"},
        {"Sowing date", "early,mid,late", "Sowing date,x"},
        {"hold time", "02:30,01:00,04:00,00:30,03:00,05:30,01:30,06:00,02:00", "hold time,x"}};
    for (int k = 0; k < COUNT_OF(CASES); k++) {
        begin(until_end(format_text("%s,x,y", CASES[k][0])));
        for (int i = 0; i < 9; i++)
            fprintf(out, "%s,%g,%g\n", pick(CASES[k][1], i), draw(0, 99), draw(0, 99));
        cr_expect_str_eq(space_for("y"), CASES[k][2], "%s", CASES[k][1]);
    }
}
