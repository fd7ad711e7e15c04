/* The roles of columns, as they are typed. */
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(columns, .timeout = 300);

#define NEW(...) CAIRN_OK("new", "a", "--seed", "1", "-p", "x=0..1", "--maximize", "y", __VA_ARGS__)

Test(columns, values_come_one_at_a_time_and_never_twice) {
    NEW("--require", "impurity<=1.5", "--track", "pd");
    CAIRN_OK("ask", "a", "-n", "3");
    assert_contains(CAIRN_OK("tell", "a", "1", "45"), "y=45; awaiting impurity, pd");
    CAIRN_OK("tell", "a", "2", "-", "0.3");
    const char *status = CAIRN_OK("status", "a");
    assert_contains(status, "awaiting impurity: trial 1\n");
    assert_contains(status, "awaiting y: trial 2\n");
    assert_contains(CAIRN_OK("best", "a", "--json"), "\"measured\":null");
    assert_refused(CAIRN("tell", "a", "1", "46"), 1, "cairn edit a 1 y=46");
    assert_refused(CAIRN("tell", "a", "1", "--failed"), 1, "not pending");
    assert_refused(CAIRN("tell", "a", "1", "impurity="), 2, "not a number");
    CAIRN_OK("tell", "a", "1", "impurity=0.8");
    assert_contains(CAIRN_OK("best", "a", "--json"), "\"measured\":{\"trial\":1,");
    assert_contains(CAIRN_OK("edit", "a", "1", "impurity=-"), "y=45; awaiting impurity, pd, was");
    assert_contains(CAIRN_OK("edit", "a", "1", "y=-"), "edited trial 1: pending");
}

Test(columns, one_measurement_may_fail_and_be_made_again) {
    NEW("--require", "impurity<=1.5");
    CAIRN_OK("ask", "a", "-n", "4");
    assert_contains(CAIRN_OK("tell", "a", "1", "45", "failed"), "y=45 impurity=failed");
    assert_contains(CAIRN_OK("tell", "a", "1", "impurity=1"), "y=45 impurity=1");
    assert_contains(CAIRN_OK("tell", "a", "2", "impurity=nan"), "impurity=failed; pending");
    assert_contains(CAIRN_OK("tell", "a", "2", "y=3"), "y=3 impurity=failed");
    assert_contains(CAIRN_OK("tell", "a", "3", "y=failed"), "y=failed; failed");
    assert_contains(CAIRN_OK("tell", "a", "3", "impurity=2"), "y=failed impurity=2");
    CAIRN_OK("tell", "a", "4", "--failed");
    assert_refused(CAIRN("tell", "a", "4", "impurity=2"), 1, "not pending");
}

Test(columns, values_follow_an_outcome_that_changes_its_role) {
    NEW("--require", "20<=visc<=40");
    CAIRN_OK("add", "a", "x=0.1", "y=1", "visc=30");
    CAIRN_OK("space", "a", "--minimize", "pd");
    CAIRN_OK("tell", "a", "1", "pd=7");
    CAIRN_OK("space", "a", "--target", "visc=25..35", "--require", "y>=0.5", "--track", "y");
    const char *shown = CAIRN_OK("add", "a", "x=0.2", "31", "8", "2");
    assert_contains(shown, "visc=31 pd=8 y=2");
    assert_contains(CAIRN_OK("edit", "a", "1", "pd=6"), "visc=30 pd=6 y=1");
    assert_contains(CAIRN_OK("space", "a"), "at least 0.5");
    CAIRN_OK("fork", "a", "b", "--at", "4");
    assert_contains(CAIRN_OK("edit", "b", "1", "pd=5"), "y=1 pd=5 visc=30");
    CAIRN_OK("rewind", "a", "2");
    assert_contains(CAIRN_OK("edit", "a", "1", "y=2"), "y=2 visc=30, was");
    assert_refused(CAIRN("space", "a", "--track", "y"), 2, "needs an objective");
}

static void new_priced(void) {
    temp_file("prices.csv", "ligand,Price ($/g),cone\nA,2,100\nB,5,120\n");
    NEW("--compute", "cost=ligand.price*x+1", "-p", "ligand=A,B", "--descriptors",
        "ligand=prices.csv", "--minimize", "cost");
    CAIRN_OK("add", "a", "x=0.5", "ligand=B", "60");
}

Test(columns, a_computed_outcome_follows_its_formula_its_prices_and_the_settings) {
    new_priced();
    assert_contains(CAIRN_OK("best", "a", "--json"), "\"cost\":3.5");
    assert_refused(CAIRN("edit", "a", "1", "cost=2"), 2, "is computed");
    CAIRN_OK("edit", "a", "1", "--set", "x=1");
    assert_contains(CAIRN_OK("best", "a", "--json"), "\"cost\":6");
    temp_file("new.csv", "ligand,price\nB,7\nA,1\n");
    CAIRN_OK("space", "a", "--descriptors", "ligand=new.csv");
    assert_contains(CAIRN_OK("best", "a", "--json"), "\"cost\":8");
    CAIRN_OK("space", "a", "--compute", "cost=2*ligand.price");
    assert_contains(CAIRN_OK("best", "a", "--json"), "\"cost\":14");
    CAIRN_OK("undo", "a");
    assert_contains(CAIRN_OK("best", "a", "--json"), "\"cost\":8");
}

Test(columns, a_new_level_of_context_needs_its_price) {
    new_priced();
    CAIRN_OK("space", "a", "--context", "ligand");
    assert_refused(CAIRN("ask", "a", "--fix", "ligand=C"), 2, "'C' of ligand has no Price");
    assert_refused(CAIRN("best", "a", "--fix", "ligand=C"), 2, "'C' of ligand has no Price");
    assert_refused(CAIRN("predict", "a", "x=1", "ligand=C"), 2, "'C' of ligand has no Price");
    CAIRN_OK("ask", "a", "--fix", "ligand=B");
}

Test(columns, a_replicate_in_another_context_has_the_settings_that_apply_there) {
    NEW("--context", "halide=Br,Cl", "-p", "salt=0..1", "--when", "salt if halide=Cl");
    CAIRN_OK("add", "a", "x=0.5", "halide=Br", "1");
    CAIRN_OK("add", "a", "x=0.5", "halide=Cl", "salt=0.25", "2");
    assert_refused(CAIRN("ask", "a", "--repeat", "1", "--fix", "halide=Cl"), 2,
                   "no value for salt");
    cr_expect_not(strstr(CAIRN_OK("ask", "a", "--repeat", "2", "--fix", "halide=Br"), "0.25"));
}

Test(columns, a_formula_that_gives_no_number_beats_nothing) {
    NEW("--compute", "cost=1/x", "--minimize", "cost");
    CAIRN_OK("add", "a", "x=0.5", "1");
    CAIRN_OK("add", "a", "x=0.7", "2");
    assert_contains(CAIRN_OK("predict", "a", "x=0"), "a new best cost is under 1%");
}

Test(columns, candidates_are_offered_under_their_own_level_of_context) {
    temp_file("rows.csv", "temp,halide,humidity\n21,Br,5\n42,Br,6\n63,Cl,7\n84,,8\n");
    CAIRN_OK("new", "a", "--candidates", "rows.csv", "--context", "halide", "--context", "humidity",
             "--maximize", "y");
    const char *asked =
        CAIRN_OK("ask", "a", "-n", "4", "--fix", "halide=Cl", "--fix", "humidity=9");
    cr_expect(strstr(asked, "63") && strstr(asked, "84"), "%s", asked);
    cr_expect(!strstr(asked, "21") && !strstr(asked, "42"), "%s", asked);
    asked = CAIRN_OK("ask", "a", "-n", "4", "--fix", "halide=I");
    cr_expect(strstr(asked, "21") && strstr(asked, "63"), "%s", asked);
}

Test(columns, a_formula_that_could_not_be_worked_out_is_refused) {
    new_priced();
    assert_refused(CAIRN("space", "a", "--compute", "cost=ligand.mass"), 2,
                   "it has: Price ($/g), cone");
    assert_refused(CAIRN("space", "a", "-p", "ligand=A,B,C"), 2, "'C' of ligand has no Price");
    assert_refused(CAIRN("space", "a", "--compute", "y=x"), 2, "measured, not computed");
    assert_refused(CAIRN("space", "a", "--compute", "cost"), 2, "not a formula");
    assert_refused(CAIRN("space", "a", "--known-noise", "cost=1"), 2, "no noise");
}

Test(columns, a_constraint_may_use_a_descriptor) {
    new_priced();
    CAIRN_OK("space", "a", "--constraint", "ligand.price<=3");
    cr_assert_not(strstr(CAIRN_OK("ask", "a", "-n", "6", "--json"), "\"B\""));
}

Test(columns, limits_refuse_what_cannot_be) {
    NEW("--limits", "y=0..100");
    assert_refused(CAIRN("add", "a", "x=0", "y=101.9"), 2, "upper limit is 100");
    CAIRN_OK("add", "a", "x=0", "y=100");
    assert_refused(CAIRN("edit", "a", "1", "-1"), 2, "lower limit is 0");
    assert_refused(CAIRN("space", "a", "--limits", "y=0..1"), 2, "trial 1: y cannot be 100");
    assert_refused(CAIRN("space", "a", "--require", "y>=120"), 2, "limits");
    assert_refused(CAIRN("space", "a", "--limits", "y=5..1"), 2, "such as");
    CAIRN_OK("space", "a", "--limits", "y=");
    CAIRN_OK("edit", "a", "1", "101.9");
}

Test(columns, a_context_is_asked_for_then_remembered_and_never_limited) {
    NEW("--context", "humidity=20..60");
    assert_refused(CAIRN("ask", "a"), 2, "--fix 'humidity=VALUE'");
    assert_contains(CAIRN_OK("ask", "a", "--fix", "humidity=78", "--json"), "\"humidity\":78");
    CAIRN_OK("tell", "a", "1", "4", "--set", "humidity=71");
    assert_contains(CAIRN_OK("ask", "a"), "latest context, humidity=71");
    CAIRN_OK("ask", "a", "--fix", "humidity=780");
    CAIRN_OK("drop", "a", "3");
    Ran ran = CAIRN("ask", "a", "--json");
    assert_contains(ran.err, "humidity=71");
    cr_assert_eq(*ran.out, '{');
    assert_contains(CAIRN_OK("ask", "a", "--repeat", "1", "--fix", "humidity=30", "--json"),
                    "\"humidity\":30");
    assert_refused(CAIRN("ask", "a", "--repeat", "1", "--fix", "x=0.123"), 2,
                   "keeps every setting");
    assert_contains(CAIRN_OK("space", "a", "--track", "z"), "humidity=20..60");
    assert_refused(CAIRN("add", "a", "x=0", "y=1"), 2, "humidity needs a value");
    assert_refused(CAIRN("add", "a", "x=0", "humidity=wet"), 2, "needs a number");
}

Test(columns, a_new_level_of_context_comes_and_goes_with_its_action) {
    NEW("--context", "substrate");
    assert_refused(CAIRN("ask", "a", "--fix", "substrate=7,5"), 2, "decimal point");
    CAIRN_OK("ask", "a", "--fix", "substrate=ArBr");
    CAIRN_OK("tell", "a", "1", "5", "--set", "substrate=ArCl");
    CAIRN_OK("add", "a", "x=1", "substrate=arcl", "y=2");
    assert_contains(CAIRN_OK("ask", "a", "-n", "2", "--json", "--fix", "substrate=ArI"), "\"ArI\"");
    assert_contains(CAIRN_OK("space", "a"), "substrate=ArBr,ArCl,ArI");
    CAIRN_OK("undo", "a");
    cr_assert_not(strstr(CAIRN_OK("space", "a"), "ArI"));
    CAIRN_OK("rewind", "a", "1");
    assert_contains(CAIRN_OK("ask", "a", "--json", "--fix", "substrate=3"), "\"substrate\":3");
    assert_refused(CAIRN("ask", "a", "--fix", "substrate=ArBr"), 2, "needs a number");
}

Test(columns, a_context_may_be_added_midway_or_made_of_a_parameter) {
    NEW("-p", "t=1,2,4");
    CAIRN_OK("add", "a", "x=1", "t=2", "y=2");
    assert_refused(CAIRN("space", "a", "--context", "lot"), 2, "--backfill 'lot=VALUE'");
    CAIRN_OK("space", "a", "--context", "lot", "--backfill", "lot=old", "--context", "t");
    assert_contains(CAIRN_OK("ask", "a"), "latest context, t=2 lot=old");
    assert_refused(CAIRN("space", "a", "--context", "x"), 2, "needs a parameter");
    CAIRN_OK("space", "a", "-p", "t=1..9");
    assert_contains(CAIRN_OK("ask", "a"), "latest context, lot=old");
}

Test(columns, labels_stay_with_their_trial) {
    NEW("--label", "ELN");
    CAIRN_OK("ask", "a");
    assert_contains(CAIRN_OK("tell", "a", "1", "--set", "eln=AB-107"), "pending, with ELN=AB-107");
    CAIRN_OK("tell", "a", "1", "3");
    CAIRN_OK("add", "a", "x=1", "y=1", "--set", "ELN=a=b");
    assert_contains(CAIRN_OK("list", "a"), "AB-107");
    assert_contains(CAIRN_OK("list", "a"), "a=b");
    CAIRN_OK("edit", "a", "1", "--set", "ELN=");
    cr_assert_not(strstr(CAIRN_OK("list", "a"), "AB-107"));
    assert_refused(CAIRN("space", "a", "--label", "y"), 2, "both");
}

Test(columns, with_epochs_other_outcomes_go_with_the_epochs_told) {
    NEW("--epochs", "4", "--require", "ms<=20", "--track", "loss", "--limits", "y=0..1");
    assert_contains(CAIRN_OK("add", "a", "x=1", "y=0.1,0.2", "loss=2.5,1.5"),
                    "y=0.2 at epoch 2, loss=1.5, frozen");
    assert_contains(CAIRN_OK("tell", "a", "1", "ms=12"), "at epoch 2, ms=12, loss=1.5, frozen");
    assert_refused(CAIRN("tell", "a", "1", "ms=13"), 1, "at epoch 2 already");
    assert_refused(CAIRN("tell", "a", "1", "0.3", "loss=1.1,1.0"), 2, "2 values for 1 epoch");
    assert_refused(CAIRN("tell", "a", "1", "30"), 2, "upper limit");
    assert_contains(CAIRN_OK("tell", "a", "1", "0.3", "0.4", "loss=1.1"), "loss=1.1, done");
    assert_contains(CAIRN_OK("tell", "a", "1", "ms=14"), "ms=14");
    CAIRN_OK("space", "a", "--minimize", "loss");
    CAIRN_OK("edit", "a", "1", "--epoch", "3", "nan");
    assert_contains(CAIRN_OK("edit", "a", "1", "--set", "x=0"), "loss=1.5, ms=12, diverged");
    assert_refused(CAIRN("space", "a", "--track", "y"), 2, "forecast");
}

Test(columns, a_formula_without_noise_is_exact) {
    assert_contains(NEW("--formula", "x^2"), "exactly");
    cr_assert_not(strstr(
        CAIRN_OK("new", "b", "-p", "x=0..1", "--maximize", "y", "--formula", "x", "--noise", "1"),
        "exactly"));
}

Test(columns, hunches_are_given_replaced_and_removed) {
    NEW("--hunch", "s=THF", "-p", "s=THF,DMF,water", "--hunch", "x=0.6..0.7");
    const char *shown = CAIRN_OK("space", "a", "--hunch", "x=0.25..", "--hunch", "s=dmf");
    cr_assert(strstr(shown, "0.25") && !strstr(shown, "0.6"));
    assert_refused(CAIRN("space", "a", "--hunch", "x=2..3"), 2, "outside the bounds");
    assert_refused(CAIRN("space", "a", "--hunch", "s=MeCN"), 2, "not a level");
    assert_refused(CAIRN("space", "a", "--hunch", "y=1"), 2, "about a parameter");
    CAIRN_OK("space", "a", "--unhunch", "s", "--unhunch", "x");
    cr_assert_not(strstr(CAIRN_OK("space", "a"), "hunch"));
}

Test(columns, a_label_brings_its_values_to_a_new_role) {
    NEW("--require", "z<=9", "--label", "lot", "--label", "Pd (ppm)", "--label", "RH");
    CAIRN_OK("add", "a", "x=0.1", "y=1", "z=2", "lot=1", "pd=7", "RH=40");
    CAIRN_OK("add", "a", "x=0.2", "y=3", "z=4", "lot=2b", "pd=n.d.");
    assert_refused(CAIRN("space", "a", "--minimize", "pd"), 2, "Pd (ppm) of trial 2");
    CAIRN_OK("edit", "a", "2", "pd=");
    assert_refused(CAIRN("space", "a", "--context", "RH"), 2, "--backfill");
    const char *before = CAIRN_OK("export", "a");
    const char *shown = CAIRN_OK("space", "a", "--minimize", "pd", "--context", "lot", "--context",
                                 "RH", "--backfill", "RH=55");
    cr_assert_not(strstr(shown, "label"));
    assert_contains(CAIRN_OK("export", "a"), "1,done,0.1,1,40,1,7,2");
    assert_contains(CAIRN_OK("export", "a"), "2,done,0.2,2b,55,3,,4");
    CAIRN_OK("undo", "a");
    cr_assert_str_eq(CAIRN_OK("export", "a"), before);
}

Test(columns, a_space_that_is_infeasible_in_any_context_is_refused) {
    NEW("--context", "h", "--constraint", "x<=h/100-0.5");
    CAIRN_OK("new", "b", "-p", "x=0..1", "--context", "h", "--maximize", "y");
    assert_refused(CAIRN("space", "b", "--constraint", "x>=2"), 2, "infeasible");
    assert_refused(CAIRN("space", "b", "--constraint", "w>=2"), 2, "no parameter");
}

Test(columns, with_epochs_the_curve_is_the_first_objective_that_can_be_one) {
    CAIRN_OK("new", "a", "-p", "n=1..9", "--epochs", "3", "--minimize", "size", "--compute",
             "size=n^2", "--maximize", "acc");
    assert_contains(CAIRN_OK("add", "a", "n=3", "0.5"), "acc=0.5 at epoch 1");
    assert_contains(CAIRN_OK("best", "a", "--json"), "\"size\":9");
}

Test(columns, a_formula_names_parameters_loosely_and_has_no_round_off) {
    NEW("-p", "Temp (°C)=0..9", "--compute", "cost=x+temp/10", "--require", "cost<=0.3");
    CAIRN_OK("add", "a", "x=0.1", "temp=2", "y=1");
    assert_contains(CAIRN_OK("best", "a", "--json"), "\"cost\":0.3}");
}
