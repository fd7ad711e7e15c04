/* The commands that take a setup from options: new and space. */
#include "core/space/spec.h"
#include "models/support/memory.h"
#include "sessions/actions/learn.h"
#include "sessions/table/import/create.h"
#include "sessions/table/import/source.h"
#include "ui/cli/study.h"
#include "ui/present/setup_lines.h"

#include <stdlib.h>
#include <string.h>

/* The most parameters that the networks saw in training. */
enum { LEARNT_PARAMS = 24, LEARNT_CURVE_PARAMS = 16 };

static const struct {
    const char *option;
    SetupPart part;
    const char *text; /* of a flag */
} PARTS[] = {
    {"param", SETUP_PARAM},
    {"maximize", SETUP_MAXIMIZE},
    {"minimize", SETUP_MINIMIZE},
    {"target", SETUP_TARGET},
    {"require", SETUP_REQUIRE},
    {"unrequire", SETUP_UNREQUIRE},
    {"acquisition", SETUP_ACQUISITION},
    {"last-epoch", SETUP_JUDGE, "last"},
    {"best-epoch", SETUP_JUDGE, "best"},
    {"constraint", SETUP_CONSTRAINT},
    {"unconstraint", SETUP_UNCONSTRAINT},
    {"when", SETUP_WHEN},
    {"descriptors", SETUP_DESCRIPTORS},
    {"formula", SETUP_FORMULA},
    {"context", SETUP_CONTEXT},
    {"track", SETUP_TRACK},
    {"compute", SETUP_COMPUTE},
    {"limits", SETUP_LIMITS},
    {"known-noise", SETUP_KNOWN_NOISE},
    {"label", SETUP_LABEL},
    {"hunch", SETUP_HUNCH},
    {"unhunch", SETUP_UNHUNCH},
    {"learn-from", SETUP_LEARN_FROM},
    {"unlearn", SETUP_UNLEARN},
};

enum { STAGE_COUNT = 4 };

/* Columns are made before they are named by other options, in whatever order they were typed. */
static int stage_of(SetupPart part) {
    if (part == SETUP_PARAM || part == SETUP_CONTEXT || part == SETUP_UNHUNCH)
        return 0;
    if (part == SETUP_FORMULA)
        return 3;
    return part == SETUP_COMPUTE || part == SETUP_LIMITS || part == SETUP_KNOWN_NOISE ? 2 : 1;
}

static Study *read_source(const SetupEdit *edit, const Setup *setup, Error *error) {
    Remarks remarks = {0};
    Study *source = source_from_file(setup, edit->text, edit->reading, &remarks, error);
    remarks_print(&remarks, &SPACE_COMMAND, &(Arguments){0}, stderr);
    return source;
}

static SetupEdit *edits_of(const Arguments *arguments, const TableOptions *reading, int *count) {
    SetupEdit *edits = NULL;
    *count = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        for (int i = 0; i < arguments->given_count; i++)
            for (int k = 0; k < COUNT_OF(PARTS); k++) {
                Given given = arguments->given[i];
                if (stage_of(PARTS[k].part) == stage &&
                    !strcmp(PARTS[k].option, given.option->name))
                    APPEND(edits, *count,
                           (SetupEdit){.part = PARTS[k].part,
                                       .text = given.value ? given.value : PARTS[k].text,
                                       .reading = reading,
                                       .read_source = read_source});
            }
    return edits;
}

static void print_source(const Setup *setup, const StudySource *source, Columns *columns) {
    Remarks remarks = {0};
    source_remarks(setup, source, &remarks);
    for (int i = 0; i < remarks.count; i++) {
        columns_add(columns, i ? "" : "source");
        columns_add(columns, "%s%s", i ? "  " : "", remarks.items[i].message);
    }
    remarks_free(&remarks);
}

static void print_setup(const Study *study) {
    const Setup *setup = &study->setup;
    Columns columns = {.count = 2, .indent = 2};
    setup_lines(setup, columns_add_pair, &columns);
    for (int i = 0; i < study->source_count; i++)
        print_source(setup, &study->sources[i], &columns);
    columns_print(&columns, stdout);
    int learnt = setup->epochs ? LEARNT_CURVE_PARAMS : LEARNT_PARAMS;
    if (setup->space.count > learnt)
        printf(
            "The network learnt on up to %d parameters. With %d it works, but trust its intervals "
            "less.\n",
            learnt, setup->space.count);
}

static Table *read_table(void *arguments, bool candidates, const Setup *setup, Error *error) {
    return argument_table(arguments, argument_text(arguments, candidates ? "candidates" : "from"),
                          setup, error);
}

static bool run_new(const Arguments *arguments, Error *error) {
    const char *path = arguments->words[0];
    Setup setup = {0};
    NewStudy study = {.candidates = argument_flag(arguments, "candidates"),
                      .results = argument_flag(arguments, "from"),
                      .read = read_table,
                      .context = (void *)arguments};
    TableOptions options = argument_table_options(arguments), reading = options;
    if (study.candidates || study.results) /* These name that table's columns. */
        reading.columns = reading.ignore = NULL;
    SetupEdit *edits = edits_of(arguments, &reading, &study.edit_count);
    study.edits = edits;
    study.import.settings = argument_list(arguments, "set", &study.import.setting_count);
    bool ok =
        argument_epoch_base(arguments, &study.import.epoch_base, error) &&
        argument_seed(arguments, &setup.seed, error) &&
        argument_int(arguments, "epochs", 2, MAX_EPOCHS, &setup.epochs, error) &&
        argument_number(arguments, "noise", 0, &setup.noise, error) &&
        (argument_flag(arguments, "formula") || !argument_flag(arguments, "noise") ||
         fail_usage(error, "--noise is added to a --formula; real noise is estimated")) &&
        (study.results || study.candidates || !study.import.setting_count ||
         fail_usage(error, "--set fills in the rows of a table; one value is -p NAME=VALUE")) &&
        study_create(path, &setup, &study, error);
    if (ok) {
        print_line(stdout, "created %s", path);
        Session *session =
            argument_flag(arguments, "learn-from") ? session_open(path, error) : NULL;
        print_setup(session ? session_study(session) : &(Study){.setup = setup});
        session_close(session);
        fflush(stdout);
        remarks_print(&study.inferred, &NEW_COMMAND, arguments, stderr);
        remarks_print(&study.imported, &NEW_COMMAND, arguments, stdout);
    }
    remarks_free(&study.inferred);
    remarks_free(&study.imported);
    free(study.import.settings);
    free(edits);
    argument_table_options_free(&options);
    setup_free(&setup);
    return ok;
}

/* Gives a backfill, NAME=VALUE, to the spec of that name. */
static bool pair_backfill(const char *backfill, SetupEdit *edits, int count, Error *error) {
    char **names = allocate(count, sizeof *names);
    for (int i = 0; i < count; i++)
        names[i] = spec_name(
            edits[i].part == SETUP_PARAM || edits[i].part == SETUP_CONTEXT ? edits[i].text : "");
    const char *value;
    int index =
        *backfill == '=' ? -1 : assignment_find(names, sizeof *names, count, backfill, &value);
    if (index >= 0)
        edits[index].backfill = value;
    list_free(names, count);
    return index >= 0 ||
           fail_usage(error,
                      "--backfill %s is not NAME=VALUE for a parameter given with -p or --context",
                      backfill);
}

static bool space(Session *session, const Arguments *arguments, Error *error) {
    int count, backfill_count;
    TableOptions options = argument_table_options(arguments);
    SetupEdit *edits = edits_of(arguments, &options, &count);
    const char **backfills = argument_list(arguments, "backfill", &backfill_count);
    bool ok = true;
    for (int i = 0; ok && i < backfill_count; i++)
        ok = pair_backfill(backfills[i], edits, count, error);
    ok = ok && (!count || print_action(session, action_setup(session, edits, count, error)));
    if (ok)
        print_setup(session_study(session));
    free(backfills);
    free(edits);
    argument_table_options_free(&options);
    return ok;
}

// clang-format off
#define SETUP_OPTIONS                                                                              \
    {"param", 'p', "SPEC", "temp=20..80, ph=8..9.8:0.1, lr=1e-5..0.1:log, n=1..6:int or x=a,b,c"}, \
    {"maximize", 0, "NAME", "an objective for which more is better"},                              \
    {"minimize", 0, "NAME", "an objective for which less is better"},                              \
    {"target", 0, "NAME=VALUE", "an objective that should hit a value, or a range: v=20..40"},     \
    {"require", 0, "BOUND", "bounds on an outcome, such as 'cost<=5' or '20<=v<=40'"},             \
    {"track", 0, "NAME", "an outcome that is only recorded and modelled"},                         \
    {"compute", 0, "NAME=EXPR", "an outcome known from the settings: 'cost=ligand.price*mass'"},   \
    {"limits", 0, "NAME=RANGE", "what an outcome can physically be: yield=0..100 or mass=0.."},    \
    {"known-noise", 0, "NAME=SD", "the standard deviation of a measurement; 0 is exact"},          \
    {"context", 0, "SPEC", "a column that is observed, never chosen; a name is enough"},           \
    {"label", 0, "NAME", "a column that is carried along, such as a notebook number"},             \
    {"hunch", 0, "NAME=RANGE", "where the best probably lies: temp=60..70 or solvent=THF"},        \
    {"learn-from", 0, "FILE", "a study or a table whose results are to shape the model"},          \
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
            {"set", 0, "NAME=VALUE", "a setting for the rows of a table that lack it"},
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
            {"unhunch", 0, "NAME", "remove the hunch about a parameter"},
            {"unlearn", 0, "SOURCE", "stop learning from a source, by its name"},
            TABLE_OPTIONS,
            {0},
        },
    .examples = "cairn space suzuki.cairn\n"
                "cairn space suzuki.cairn -p temp=40..110 -p solvent=THF,water,toluene\n"
                "cairn space suzuki.cairn -p time=1..24 --backfill time=5\n",
    .run_on = space,
};
