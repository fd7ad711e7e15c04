/* The commands that take a setup from options: new and space. */
#include "core/space/spec.h"
#include "core/study/problems.h"
#include "models/support/memory.h"
#include "sessions/table/import/create.h"
#include "sessions/table/infer/infer.h"
#include "ui/cli/study.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The most parameters that the networks saw in training. */
enum { LEARNT_PARAMS = 24, LEARNT_CURVE_PARAMS = 16 };

/* Those of stage 1 refer to parameters, which a table may still have to bring. */
static const struct {
    const char *option;
    int stage;
    SetupPart part;
} PARTS[] = {
    {"param", 0, SETUP_PARAM},
    {"maximize", 0, SETUP_MAXIMIZE},
    {"minimize", 0, SETUP_MINIMIZE},
    {"target", 0, SETUP_TARGET},
    {"require", 0, SETUP_REQUIRE},
    {"unrequire", 0, SETUP_UNREQUIRE},
    {"acquisition", 0, SETUP_ACQUISITION},
    {"last-epoch", 0, SETUP_JUDGE},
    {"best-epoch", 0, SETUP_JUDGE},
    {"constraint", 1, SETUP_CONSTRAINT},
    {"unconstraint", 1, SETUP_UNCONSTRAINT},
    {"when", 1, SETUP_WHEN},
    {"descriptors", 1, SETUP_DESCRIPTORS},
};

typedef struct {
    SetupEdit *items;
    int count;
    int early; /* how many come before those that refer to parameters */
} Edits;

/* The edits that the options ask for, each stage in the order typed. */
static Edits edits_of(const Arguments *arguments) {
    Edits edits = {0};
    for (int stage = 0; stage < 2; stage++) {
        edits.early = edits.count;
        for (int i = 0; i < arguments->given_count; i++)
            for (int k = 0; k < COUNT_OF(PARTS); k++) {
                Given given = arguments->given[i];
                const char *flag = *given.option->name == 'l' ? "last" : "best";
                if (PARTS[k].stage == stage && !strcmp(PARTS[k].option, given.option->name))
                    APPEND(edits.items, edits.count,
                           (SetupEdit){PARTS[k].part, given.value ? given.value : flag});
            }
    }
    return edits;
}

static bool apply_edits(Setup *setup, const Edits *edits, int from, int to, Error *error) {
    for (int i = from; i < to; i++)
        if (!setup_apply(setup, &edits->items[i], error))
            return false;
    return true;
}

/* Takes the parameters from the table that an option names, if it was given. */
static bool infer(const Arguments *arguments, const char *option, Setup *setup, Table **table,
                  Error *error) {
    const char *path = argument_text(arguments, option);
    char *remarks = NULL;
    *table = path ? argument_table(arguments, path, setup, error) : NULL;
    bool ok = !path || (*table && (strcmp(option, "from") ? infer_candidates : infer_space)(
                                      setup, *table, &remarks, error));
    print_remarks(stderr, remarks);
    return ok;
}

/* In `new`, a second spec for a name is a slip, where in `space` it is the point. */
static bool check_distinct(const Setup *setup, const Edits *edits, Error *error) {
    int specs = 0;
    for (int i = 0; i < edits->count; i++) {
        if (edits->items[i].part != SETUP_PARAM)
            continue;
        Param param;
        if (!spec_parse(edits->items[i].text, &param, error))
            return false;
        int index = space_find(&setup->space, param.name, error);
        param_free(&param);
        if (index != specs++)
            return fail_usage(error, "the parameter %s is given twice",
                              setup->space.params[index].name);
    }
    return true;
}

static bool read_objective(const Arguments *arguments, Setup *setup, Error *error) {
    const char *formula = argument_text(arguments, "formula");
    if (formula && setup->epochs)
        return fail_usage(error, "a formula gives one value, so it cannot go with --epochs");
    if (!formula && argument_flag(arguments, "noise"))
        return fail_usage(error, "--noise is added to a --formula; real noise is estimated");
    return argument_number(arguments, "noise", 0, &setup->noise, error) &&
           (!formula || problem_set_formula(setup, formula, error));
}

/* `*results` gets the table of --from, or NULL. The caller frees it, also on failure. */
static bool read_setup(const Arguments *arguments, Setup *setup, Table **results, Error *error) {
    Edits edits = edits_of(arguments);
    Table *candidates = NULL;
    bool ok = argument_seed(arguments, &setup->seed, error) &&
              argument_int(arguments, "epochs", 2, MAX_EPOCHS, &setup->epochs, error) &&
              apply_edits(setup, &edits, 0, edits.early, error) &&
              check_distinct(setup, &edits, error) &&
              infer(arguments, "candidates", setup, &candidates, error);
    const char *from = argument_text(arguments, "from");
    if (ok && from && candidates)
        ok = (*results = argument_table(arguments, from, setup, error));
    else if (ok)
        ok = infer(arguments, "from", setup, results, error);
    ok = ok && apply_edits(setup, &edits, edits.early, edits.count, error) &&
         read_objective(arguments, setup, error);
    table_free(candidates);
    free(edits.items);
    return ok;
}

char *outcome_write(const Outcome *outcome) {
    static const char *const VERBS[] = {"maximize", "minimize", "target", "measure"};
    bool target = outcome->goal == GOAL_TARGET;
    bool low = isfinite(outcome->low), high = isfinite(outcome->high);
    return format_text("%s %s%s%s%s%s%s%s", VERBS[outcome->goal], outcome->name, target ? "=" : "",
                       target ? number_exact(outcome->target).text : "", low ? ", at least " : "",
                       low ? number_exact(outcome->low).text : "", high ? ", at most " : "",
                       high ? number_exact(outcome->high).text : "");
}

static void add_line(Columns *columns, const char *title, char *text) {
    columns_add(columns, "%s", title);
    columns_add(columns, "%s", text);
    free(text);
}

static void add_param(Columns *columns, const Space *space, const Param *param) {
    add_line(columns, "parameter", spec_write(param));
    for (int i = 0; i < param->when_count; i++) {
        const Param *parent = &space->params[param->parent];
        add_line(columns, "",
                 format_text("  %s %s=%s", i ? "or" : "if", parent->name,
                             param_write(parent, param->when[i], &(Numeral){0})));
    }
    if (param->descriptor_count)
        add_line(columns, "", format_text("  with %d descriptors", param->descriptor_count));
    for (int i = 0; param->descriptor_count && i < param->count; i++)
        if (!param->levels[i].descriptors && !param->levels[i].retired)
            add_line(
                columns, "",
                format_text("  none for %s, which is taken as average", param->levels[i].label));
}

static void print_setup(const Setup *setup) {
    Columns columns = {.count = 2, .indent = 2};
    for (int i = 0; i < setup->outcome_count; i++)
        add_line(&columns, "outcome", outcome_write(&setup->outcomes[i]));
    for (int i = 0; i < setup->space.count; i++)
        add_param(&columns, &setup->space, &setup->space.params[i]);
    for (int i = 0; i < setup->constraint_count; i++)
        add_line(&columns, "constraint", format_text("%d: %s", i + 1, setup->constraints[i]));
    if (setup->candidate_count)
        add_line(&columns, "candidates", format_text("%d", setup->candidate_count));
    if (setup->epochs)
        add_line(&columns, "epochs",
                 format_text("%d, judged by the %s", setup->epochs,
                             setup->last_epoch ? "last" : "best"));
    if (setup->problem)
        add_line(&columns, "built in",
                 format_text("%s, with noise %s", setup->problem, number_exact(setup->noise).text));
    add_line(&columns, "acquisition", duplicate_text(acquisition_name(setup->acquisition)));
    add_line(&columns, "seed", format_text("%llu", (unsigned long long)setup->seed));
    columns_print(&columns, stdout);
    int learnt = setup->epochs ? LEARNT_CURVE_PARAMS : LEARNT_PARAMS;
    if (setup->space.count > learnt)
        printf(
            "The network learnt on up to %d parameters. With %d it works, but trust its intervals "
            "less.\n",
            learnt, setup->space.count);
}

static bool run_new(const Arguments *arguments, Error *error) {
    const char *path = arguments->words[0];
    Setup setup = {0};
    Table *results = NULL;
    char *summary = NULL;
    ImportOptions options = {0};
    options.settings = argument_list(arguments, "set", &options.setting_count);
    bool ok =
        argument_epoch_base(arguments, &options.epoch_base, error) &&
        read_setup(arguments, &setup, &results, error) &&
        (results || !options.setting_count ||
         fail_usage(error, "--set fills in the rows of --from; one value is -p NAME=VALUE")) &&
        study_create_with(path, &setup, results, &options, &summary, error);
    if (ok) {
        print_line(stdout, "created %s", path);
        print_setup(&setup);
        print_remarks(stdout, summary);
    }
    free(options.settings);
    table_free(results);
    setup_free(&setup);
    return ok;
}

/* What stands before the = of a spec or a setting. The caller frees it. */
static char *name_in(const char *text) {
    char *spaced = format_text("%.*s", (int)strcspn(text, "="), text);
    char *name = duplicate_text(text_trim(spaced));
    free(spaced);
    return name;
}

/* Gives each --backfill NAME=VALUE to the spec of that name. */
static bool pair_backfills(const Arguments *arguments, Edits *edits, Error *error) {
    char **names = allocate(edits->count, sizeof *names);
    for (int i = 0; i < edits->count; i++)
        names[i] = name_in(edits->items[i].part == SETUP_PARAM ? edits->items[i].text : "");
    int count;
    const char **backfills = argument_list(arguments, "backfill", &count), *stray = NULL;
    for (int i = 0; i < count && !stray; i++) {
        char *name = name_in(backfills[i]);
        const char *equals = strchr(backfills[i], '=');
        int index = quantity_find(names, sizeof *names, edits->count, name);
        if (equals && *name && index >= 0 && edits->items)
            edits->items[index].backfill = equals + 1;
        else
            stray = backfills[i];
        free(name);
    }
    free(backfills);
    list_free(names, edits->count);
    return !stray ||
           fail_usage(error, "--backfill %s is not NAME=VALUE for a parameter given with -p",
                      stray);
}

static bool space(Session *session, const Arguments *arguments, Error *error) {
    Edits edits = edits_of(arguments);
    bool ok = pair_backfills(arguments, &edits, error) &&
              (!edits.count ||
               print_action(session, action_setup(session, edits.items, edits.count, error)));
    if (ok)
        print_setup(&session_study(session)->setup);
    free(edits.items);
    return ok;
}

// clang-format off
#define SETUP_OPTIONS                                                                              \
    {"param", 'p', "SPEC", "temp=20..80, ph=8..9.8:0.1, lr=1e-5..0.1:log, n=1..6:int or x=a,b,c"}, \
    {"maximize", 0, "NAME", "an objective for which more is better"},                              \
    {"minimize", 0, "NAME", "an objective for which less is better"},                              \
    {"target", 0, "NAME=VALUE", "an objective that should hit a value"},                           \
    {"require", 0, "BOUND", "a bound on an outcome, such as 'cost<=5'"},                           \
    {"constraint", 0, "EXPR", "a rule for the parameters, such as 'a+b<=1' or 'a+b+c==100'"},      \
    {"when", 0, "CONDITION", "a conditional parameter: 'momentum if optimizer=sgd'"},              \
    {"descriptors", 0, "NAME=TABLE", "numbers that describe each level of a category"},            \
    {"acquisition", 0, "NAME", "auto, pes, mes, jes, ei, random; dc-mfpi, mfpi-random, halving"},  \
    {"last-epoch", 0, NULL, "judge a run by its last epoch instead of its best"}
// clang-format on

const Command NEW_COMMAND = {
    .name = "new",
    .usage = "FILE -p SPEC... (--maximize NAME | --minimize NAME)...",
    .help = "create a study",
    .least_words = 1,
    .most_words = 1,
    .options =
        (const Option[]){
            SETUP_OPTIONS,
            {"epochs", 0, "N", "make a freeze-thaw study, whose runs last up to N epochs"},
            {"candidates", 0, "TABLE", "choose only among the table's rows"},
            {"from", 0, "TABLE", "infer the space from a table of results, and import them"},
            {"set", 0, "NAME=VALUE", "with --from: a setting for rows that lack it"},
            {"first-epoch", 0, "0|1", "with --from: where the table's epochs count from"},
            {"formula", 0, "EXPR", "an objective that cairn evaluates itself"},
            {"noise", 0, "SD", "the standard deviation of noise added to the formula"},
            {"seed", 0, "N", "makes the suggestions repeatable; random by default"},
            TABLE_OPTIONS,
            {0},
        },
    .examples = "cairn new suzuki.cairn -p temp=20..80 -p solvent=DMF,THF,water --maximize yield\n"
                "cairn new net.cairn -p lr=1e-5..0.1:log -p layers=1..6:int --minimize loss "
                "--epochs 50\n"
                "cairn new mix.cairn -p a=0..100:5 -p b=0..100:5 --constraint 'a+b<=100' "
                "--target ph=7.4\n"
                "cairn new old.cairn --from results.csv --maximize yield\n",
    .run = run_new,
};

const Command SPACE_COMMAND = {
    .name = "space",
    .usage = "FILE [-p SPEC]... [--backfill NAME=VALUE]...",
    .help = "show the study's setup, or change it and keep every result",
    .least_words = 1,
    .most_words = 1,
    .options =
        (const Option[]){
            SETUP_OPTIONS,
            {"best-epoch", 0, NULL, "judge a run by its best epoch again"},
            {"backfill", 0, "NAME=VALUE", "a new parameter's value in the trials so far"},
            {"unconstraint", 0, "EXPR", "remove a constraint, by its text or its number"},
            {"unrequire", 0, "NAME", "remove an outcome's bounds"},
            {0},
        },
    .examples = "cairn space suzuki.cairn\n"
                "cairn space suzuki.cairn -p temp=40..110 -p solvent=THF,water,toluene\n"
                "cairn space suzuki.cairn -p time=1..24 --backfill time=5\n",
    .run_on = space,
};
