#include "ui/options/setup.h"

#include "core/space/spec.h"
#include "models/support/memory.h"
#include "sessions/actions/actions.h"
#include "sessions/table/import/create.h"
#include "sessions/table/import/source.h"
#include "ui/options/table.h"

#include <stdlib.h>
#include <string.h>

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

const Option NEW_OPTIONS[] = {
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
};

const Option SPACE_OPTIONS[] = {
    SETUP_OPTIONS,
    {"best-epoch", 0, NULL, "judge a run by its best epoch again"},
    {"backfill", 0, "NAME=VALUE", "a new parameter's value in the trials so far"},
    {"unconstraint", 0, "EXPR", "remove a constraint, by its text or its number"},
    {"unrequire", 0, "NAME", "remove an outcome's bounds"},
    {"unhunch", 0, "NAME", "remove the hunch about a parameter"},
    {"unlearn", 0, "SOURCE", "stop learning from a source, by its name"},
    TABLE_OPTIONS,
    {0},
};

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

typedef struct {
    TableOptions options; /* first, so that an edit's `reading` leads here */
    Remarks *remarks;
} SourceReading;

static Study *read_source(const SetupEdit *edit, const Setup *setup, Error *error) {
    const SourceReading *reading = (const SourceReading *)edit->reading;
    return source_from_file(setup, edit->text, &reading->options, reading->remarks, error);
}

static SetupEdit *edits_of(const Arguments *arguments, const SourceReading *reading, int *count) {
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
                                       .reading = &reading->options,
                                       .read_source = read_source});
            }
    return edits;
}

static Table *read_table(void *arguments, bool candidates, const Setup *setup, Error *error) {
    return argument_table(arguments, argument_text(arguments, candidates ? "candidates" : "from"),
                          setup, error);
}

Session *arguments_create(const Arguments *arguments, const char *path, SetupRemarks *remarks,
                          Error *error) {
    Setup setup = {0};
    NewStudy study = {.candidates = argument_flag(arguments, "candidates"),
                      .results = argument_flag(arguments, "from"),
                      .read = read_table,
                      .context = (void *)arguments};
    TableOptions options = argument_table_options(arguments);
    SourceReading reading = {.options = options, .remarks = &remarks->sources};
    if (study.candidates || study.results) /* These name that table's columns. */
        reading.options.columns = reading.options.ignore = NULL;
    SetupEdit *edits = edits_of(arguments, &reading, &study.edit_count);
    study.edits = edits;
    study.import.settings = argument_list(arguments, "set", &study.import.setting_count);
    bool ok = argument_epoch_base(arguments, &study.import.epoch_base, error) &&
              argument_seed(arguments, &setup.seed, error) &&
              argument_int(arguments, "epochs", 2, MAX_EPOCHS, &setup.epochs, error) &&
              argument_number(arguments, "noise", 0, &setup.noise, error) &&
              (argument_flag(arguments, "formula") || !argument_flag(arguments, "noise") ||
               fail_usage(error, "--noise is added to a --formula; real noise is estimated")) &&
              (study.results || study.candidates || !study.import.setting_count ||
               fail_usage(error, "--set fills in the rows of a table; one value is -p NAME=VALUE"));
    Session *session = ok ? study_assemble(&setup, &study, error) : NULL;
    if (session && path && !session_fork(session, path, 0, error)) {
        session_close(session);
        session = NULL;
    }
    remarks->inferred = study.inferred;
    remarks->imported = study.imported;
    free(study.import.settings);
    free(edits);
    argument_table_options_free(&options);
    setup_free(&setup);
    return session;
}

void setup_remarks_free(SetupRemarks *remarks) {
    remarks_free(&remarks->sources);
    remarks_free(&remarks->inferred);
    remarks_free(&remarks->imported);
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

bool arguments_change_setup(Session *session, const Arguments *arguments, bool *changed,
                            Remarks *remarks, Error *error) {
    int count, backfill_count;
    SourceReading reading = {.options = argument_table_options(arguments), .remarks = remarks};
    SetupEdit *edits = edits_of(arguments, &reading, &count);
    const char **backfills = argument_list(arguments, "backfill", &backfill_count);
    bool ok = true;
    for (int i = 0; ok && i < backfill_count; i++)
        ok = pair_backfill(backfills[i], edits, count, error);
    ok = ok && (!count || action_setup(session, edits, count, error));
    *changed = ok && count;
    free(backfills);
    free(edits);
    argument_table_options_free(&reading.options);
    return ok;
}
