/* cairn bench: a race without a screen. */
#include "core/domain/check.h"
#include "core/simulation/race.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/import/recording.h"
#include "sessions/table/read/remarks.h"
#include "ui/cli/output.h"
#include "ui/cli/progress.h"
#include "ui/cli/table_io.h"
#include "ui/present/wording.h"
#include "ui/tui/demos.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool add_rule(RacePlan *plan, const char *name, Error *error) {
    Acquisition rule;
    if (!acquisition_parse(name, &rule, error))
        return false;
    for (int i = 0; i < plan->rule_count; i++)
        if (plan->rules[i] == rule)
            return true;
    plan->rules[plan->rule_count++] = rule;
    return true;
}

static bool read_plan(const Arguments *arguments, RacePlan *plan, Error *error) {
    char *names = argument_joined(arguments, "acquisition");
    bool ok = true;
    for (char *rest = names; ok && rest;)
        ok = add_rule(plan, text_trim(strsep(&rest, ",")), error);
    free(names);
    plan->recommends = argument_flag(arguments, "recommended");
    return ok && argument_int(arguments, "seeds", 1, MAX_RACE_SEEDS, &plan->seeds, error) &&
           argument_int(arguments, "budget", 1, MAX_RACE_BUDGET, &plan->budget, error);
}

static bool read_problem(const Arguments *arguments, uint64_t seed, Setup *setup, Error *error) {
    const char *name = arguments->word_count ? arguments->words[0] : "branin";
    bool known = demo_setup(name, seed, setup, error);
    if (!known && (strchr(name, '.') || access(name, F_OK) == 0 || !strcmp(name, "-")))
        return fail_usage(
            error, "to replay the table %s, name a column to --maximize or --minimize", name);
    if (known && (argument_flag(arguments, "epochs") || argument_flag(arguments, "param")))
        return fail_usage(error, "--epochs and -p describe a table, and %s is built in", name);
    if (known && setup->epochs && argument_flag(arguments, "noise"))
        return fail_usage(error, "%s has noise of its own, and takes no --noise", name);
    return known && argument_number(arguments, "noise", 0, &setup->noise, error);
}

static bool describe_table(const Arguments *arguments, Setup *setup, Error *error) {
    for (const Given *given = arguments->given; given < arguments->given + arguments->given_count;
         given++) {
        const char *name = given->option->name;
        if ((!strcmp(name, "param") && !setup_put_spec(setup, given->value, NULL, error)) ||
            (!strcmp(name, "maximize") &&
             !setup_add_outcome(setup, GOAL_MAXIMIZE, given->value, error)) ||
            (!strcmp(name, "minimize") &&
             !setup_add_outcome(setup, GOAL_MINIMIZE, given->value, error)))
            return false;
    }
    if (setup->outcome_count > 1)
        return fail_usage(error, "a race is about one outcome");
    if (!arguments->word_count)
        return fail_usage(error, "name the TABLE that has the column %s", setup->outcomes[0].name);
    if (argument_flag(arguments, "noise"))
        return fail_usage(error, "--noise is for a built-in problem; a table is replayed as it is");
    return argument_int(arguments, "epochs", 2, MAX_EPOCHS, &setup->epochs, error);
}

/* The caller frees the values. */
static double *read_table(const Arguments *arguments, Setup *setup, Error *error) {
    ImportOptions options = {0};
    if (!describe_table(arguments, setup, error) ||
        !argument_epoch_base(arguments, &options.epoch_base, error))
        return NULL;
    Table *table = argument_table(arguments, arguments->words[0], setup, error);
    Remarks remarks = {0};
    double *values = table ? recording_read(setup, table, &options, &remarks, error) : NULL;
    remarks_print(&remarks, &BENCH_COMMAND, arguments, stderr);
    if (values)
        print_line(stderr, "replaying %d settings of %s", setup->candidate_count,
                   name_list(&setup->space.params->name, sizeof(Param), setup->space.count).text);
    table_free(table);
    return values;
}

static bool read_warm(const Arguments *arguments, const Setup *setup, RacePlan *plan,
                      Error *error) {
    if (!argument_flag(arguments, "warm"))
        return true;
    if (plan->rule_count > 1)
        return fail_usage(error, "--warm races one acquisition against itself");
    RacePlan warm = race_warm_plan(setup, plan->rules[0]);
    warm.seeds = plan->seeds;
    warm.recommends = plan->recommends;
    warm.budget = plan->budget ?: warm.budget;
    *plan = warm;
    return true;
}

static Race *open_race(const Arguments *arguments, Setup *setup, Error *error) {
    RacePlan plan = {0};
    uint64_t seed = 1;
    if (!read_plan(arguments, &plan, error) ||
        (argument_flag(arguments, "seed") && !argument_seed(arguments, &seed, error)))
        return NULL;
    if (!argument_flag(arguments, "maximize") && !argument_flag(arguments, "minimize"))
        return read_problem(arguments, seed, setup, error) &&
                       read_warm(arguments, setup, &plan, error)
                   ? race_new(setup, NULL, plan, error)
                   : NULL;
    setup->seed = seed;
    double *values = read_table(arguments, setup, error);
    Race *race = values && setup_check(setup, error) && read_warm(arguments, setup, &plan, error)
                     ? race_new(setup, values, plan, error)
                     : NULL;
    free(values);
    return race;
}

static void print_score(double value, double regret) {
    bool any = !isnan(value);
    printf(",%s,%s", any ? number_exact(value).text : "",
           any ? number_rounded(regret, 10).text : "");
}

static void print_rows(const Race *race, uint64_t first_seed, int spent) {
    const RacePlan *plan = race_plan(race);
    for (int rule = 0; rule < plan->rule_count; rule++)
        for (int seed = 0; seed < plan->seeds; seed++) {
            RaceStanding standing = race_standing(race, rule, seed, spent);
            printf("%s,%llu,%d", race_entrant_name(plan, rule),
                   (unsigned long long)first_seed + seed, spent);
            print_score(standing.best, standing.regret);
            printf(",%.6f", standing.seconds);
            if (plan->recommends)
                print_score(standing.recommended, standing.recommended_regret);
            putchar('\n');
        }
}

static void print_standings(const Race *race, RacePoint point, const char *unit) {
    static const char *const HEADINGS[] = {"acquisition", "median", "middle half", "wins",
                                           "ms each"};
    const RacePlan *plan = race_plan(race);
    int order[ACQUISITION_COUNT];
    race_rank(race, point, plan->budget, order);
    print_line(stderr, "regret %safter %d %s, over %d seed%s:",
               point == RACE_RECOMMENDED ? "of the recommended point " : "", plan->budget, unit,
               plan->seeds, plural(plan->seeds));
    Columns columns = {.count = COUNT_OF(HEADINGS), .indent = 2};
    for (int i = 0; i < columns.count; i++)
        columns_add(&columns, "%s", HEADINGS[i]);
    for (int i = 0; i < plan->rule_count; i++) {
        RaceScore score = race_score(race, point, order[i], plan->budget);
        columns_add(&columns, "%s", race_entrant_name(plan, order[i]));
        columns_add(&columns, "%s", number_rounded(score.median, 3).text);
        columns_add(&columns, "%s to %s", number_rounded(score.low, 3).text,
                    number_rounded(score.high, 3).text);
        columns_add(&columns, "%.1f", score.wins);
        columns_add(&columns, "%.1f", 1e3 * score.seconds);
    }
    columns_print(&columns, stderr);
}

/* Rows are written as they come, so that an interrupted race leaves all that it has done. */
static bool run_race(Race *race, const Study *study) {
    ProgressLine line = {0};
    RunProgress progress = {.budget = race_plan(race)->budget};
    double start = seconds_now();
    printf("acquisition,seed,%s,best,regret,seconds%s\n", budget_unit(study),
           race_plan(race)->recommends ? ",recommended,recommended_regret" : "");
    for (bool going = true; going && fflush(stdout) == 0;) {
        progress.seconds = seconds_now() - start;
        progress_draw(&line, study, &progress);
        going = race_advance(race, NULL);
        progress_clear(&line);
        if (going)
            print_rows(race, study->setup.seed, ++progress.spent);
    }
    return !ferror(stdout);
}

static bool run_bench(const Arguments *arguments, Error *error) {
    Study study = {0};
    Race *race = open_race(arguments, &study.setup, error);
    bool ok = race && (run_race(race, &study) || fail(error, "cannot write the results: %m"));
    if (ok)
        print_standings(race, RACE_MEASURED, budget_unit(&study));
    if (ok && race_plan(race)->recommends)
        print_standings(race, RACE_RECOMMENDED, budget_unit(&study));
    race_free(race);
    setup_free(&study.setup);
    return ok;
}

const Command BENCH_COMMAND = {
    .name = "bench",
    .usage = "[PROBLEM | TABLE (--maximize NAME | --minimize NAME)]",
    .help = "race the acquisitions on a built-in problem or a table, and print CSV",
    .most_words = 1,
    .options =
        (const Option[]){
            {"acquisition", 0, "A,B,...", "those that take part; all that suit by default"},
            {"budget", 0, "N", "for each search: 40 evaluations, or 200 epochs, by default"},
            {"seeds", 0, "N", "how many searches each acquisition makes; 8 by default"},
            {"seed", 0, "N", "the first of those seeds; 1 by default"},
            {"noise", 0, "SD", "add noise to a built-in problem's results"},
            {"recommended", 0, NULL, "also score the point that the model expects to be best"},
            {"warm", 0, NULL, "race a start from three related studies against a cold one"},
            {"maximize", 0, "NAME", "the table's column of results, where more is better"},
            {"minimize", 0, "NAME", "the same, where less is better"},
            {"param", 'p', "SPEC", "how to read one of its columns, as in lr=1e-5..0.1:log"},
            {"epochs", 0, "N", "the table holds learning curves of N epochs"},
            {"first-epoch", 0, "0|1", "where the table's epochs count from"},
            TABLE_OPTIONS,
            {0},
        },
    .examples = "cairn bench hartmann6 --seeds 20 > regret.csv\n"
                "cairn bench screen.csv --maximize yield --acquisition auto,random > regret.csv\n"
                "cairn bench curves.csv --minimize loss --epochs 50 > regret.csv\n",
    .run = run_bench,
};
