/* Random studies, whose names, labels, notes and numbers look like what a table reader acts on. */
#include "core/space/spec.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "sessions/actions/results.h"
#include "sessions/table/export/export.h"
#include "tests/sessions/table/fixture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

TestSuite(round_trip, .timeout = 300);

enum { STUDIES = 600, MOST_TRIALS = 8 };

static const char *const NAMES[] = {
    "x",      "X",      "x[0]",     "x[1]",      "OD (600)",   "T (1)",    "c (e5)",
    "c (mM)", "c (MM)", "c",        "Temp (°C)", "Temp (K)",   "Temp_C",   "yield (%)",
    "note",   "Notes",  "excluded", "planned x", "planned  x", "to_epoch", "cairn:note",
    "Trial",  "Status", "state",    "Epoch",     "step",       "run",      "seed",
    "id",     "value",  "values_0", "params_x",  "params",     "1",        "2",
    "0.5",    "1,5",    "a b",      "a_b",       "a;b",        "a|b",      "a\tb",
    "a\nb",   "\"q\"",  "it's",     "-x",        "@x",         "'+x",      "# x",
    "_",      "Total",  "done",     "µ",         "μ",          "é",        "e\u0301",
    "🔥",      "ｘ"};

static const char *const TEXTS[] = {
    "a",      "A",       " a",         "a ",   " ",       "\u00a0a", "=1+1",       " =1",
    "'=1",    "''",      "'",          "-",    "+",       "@",       "None",       "nan",
    "n/a",    "PENDING", "failed",     "done", "<LOD",    "Total",   "mean",       "1",
    "1.0",    "01",      "1e3",        "1,5",  "1,234",   "64,32",   "50%",        "5 mM",
    "20 °C",  "K",       "%",          "x",    "c",       "a;b;c",   "a|b",        "a\tb",
    "a,b",    "a\nb",    "a\r\nb\r",   "\n",   "\"",      "a \"b\"", "# x",        "```",
    "sep=;",  "café",    "cafe\u0301", "ａ",   "🔥 30 °C", "\ufeffa", "2024-03-01", "\\n",
    "\x1b[0m"};

#define DRAW(random, items) (items)[random_below(random, COUNT_OF(items))]

static double draw_number(Random *random) {
    static const double PLAIN[] = {0,  1,   10,   100,  600, 1600,  1.6,   1.234,
                                   21, 1e5, 2e-5, 0.62, -1,  1e300, 5e-324};
    double scaled = random_normal(random) * pow(10, random_below(random, 60) - 30);
    return random_below(random, 3) ? DRAW(random, PLAIN) : scaled;
}

static void add_param(Setup *setup, Random *random) {
    static const char *const SPECS[] = {"p=0..1",        "p=1..900:int", "p=1e-9..1e9:log",
                                        "p=1,1.234,600", "p=a,b",        "p=a,b,c,d"};
    Error error;
    Param param;
    cr_assert(spec_parse(DRAW(random, SPECS), &param, &error), "%s", error.message);
    free(param.name);
    param.name = duplicate_text(DRAW(random, NAMES));
    int first = random_below(random, COUNT_OF(TEXTS));
    for (int i = 0; param.kind == PARAM_CATEGORY && i < param.count; i++) {
        free(param.levels[i].label);
        param.levels[i].label = duplicate_text(TEXTS[(first + i) % COUNT_OF(TEXTS)]);
    }
    int count = setup->space.count;
    if (!space_put(&setup->space, &param, &error) || setup->space.count == count || !count ||
        setup->space.params[0].kind != PARAM_CATEGORY || random_below(random, 2))
        return;
    Param *child = &setup->space.params[count];
    child->parent = 0;
    APPEND(child->when, child->when_count, 1);
}

static Setup draw_setup(Random *random) {
    Setup setup = {.seed = 1, .epochs = random_below(random, 3) ? 0 : 5};
    for (int i = random_below(random, 4); i >= 0; i--)
        add_param(&setup, random);
    for (int i = random_below(random, 3); i >= 0; i--)
        setup_add_outcome(&setup, i % 2 ? GOAL_MINIMIZE : GOAL_MAXIMIZE, DRAW(random, NAMES),
                          &(Error){0});
    if (!random_below(random, 3))
        setup_track(&setup, "tracked", &(Error){0});
    if (!random_below(random, 3))
        setup_compute(&setup, "cost=1/3", &(Error){0});
    if (!random_below(random, 3))
        setup_put_context(&setup, random_below(random, 2) ? "humidity" : "day=a,=b", NULL,
                          &(Error){0});
    for (int i = random_below(random, 3); i > 0; i--) {
        const char *name = DRAW(random, NAMES);
        bool taken = setup_find_outcome(&setup, name) >= 0 ||
                     space_find(&setup.space, name, &(Error){0}) >= 0;
        if (!taken)
            setup_add_label(&setup, name, &(Error){0});
    }
    return setup;
}

static double *draw_point(const Space *space, Random *random) {
    double *point = allocate(space->count, sizeof *point);
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        bool wild = param->kind == PARAM_RANGE && !param->log && !param->step;
        point[i] = wild ? draw_number(random) : param_at(param, random_uniform(random));
    }
    point_conform(space, point);
    return point;
}

static void draw_curve(const Setup *setup, Trial *trial, Random *random) {
    int epochs = setup->epochs;
    trial->epochs_run = trial->status == TRIAL_DONE ? epochs : random_below(random, epochs);
    trial->epochs_spent = trial->epochs_run;
    trial->to_epoch = trial->status == TRIAL_PENDING ? trial->epochs_run + 1 : 0;
    for (int epoch = 1; epoch <= trial->epochs_run; epoch++)
        for (int i = 0; i < setup->outcome_count; i++)
            if (random_below(random, 3) && !setup->outcomes[i].formula)
                trial_set_curve_value(trial, i, epoch, draw_number(random));
}

/* Each is measured, awaited or failed. */
static void draw_values(const Setup *setup, Trial *trial, Random *random) {
    double values[MAX_OUTCOMES];
    for (int i = 0; i < setup->outcome_count; i++)
        values[i] = random_below(random, 3)   ? draw_number(random)
                    : random_below(random, 2) ? NAN
                                              : INFINITY;
    trial_finish(setup, trial, values);
}

static Trial draw_trial(const Setup *setup, Random *random) {
    static const TrialStatus STATUSES[] = {TRIAL_DONE,    TRIAL_DONE,   TRIAL_PENDING, TRIAL_FAILED,
                                           TRIAL_DROPPED, TRIAL_FROZEN, TRIAL_DIVERGED};
    Trial trial = {.status =
                       STATUSES[random_below(random, COUNT_OF(STATUSES) - 2 * !setup->epochs)],
                   .excluded = !random_below(random, 5),
                   .point = draw_point(&setup->space, random)};
    for (int i = 0; i < MAX_OUTCOMES; i++)
        trial.values[i] = NAN;
    if (trial.status == TRIAL_DONE && !setup->epochs)
        draw_values(setup, &trial, random);
    for (int i = 0; i < setup->label_count; i++)
        if (random_below(random, 3))
            trial_set_label(&trial, setup->labels[i], DRAW(random, TEXTS));
    double *planned = draw_point(&setup->space, random);
    if (!random_below(random, 4) && !point_equal(&setup->space, planned, trial.point))
        trial.planned = planned;
    else
        free(planned);
    if (!random_below(random, 3))
        trial.note = duplicate_text(DRAW(random, TEXTS));
    if (setup->epochs)
        draw_curve(setup, &trial, random);
    return trial;
}

static bool same_trial(const Setup *setup, const Trial *a, const Trial *b) {
    bool same = a->id == b->id && a->status == b->status && a->excluded == b->excluded &&
                a->epochs_run == b->epochs_run && a->to_epoch == b->to_epoch &&
                a->curve_count == b->curve_count &&
                point_equal(&setup->space, a->point, b->point) && !a->planned == !b->planned &&
                (!a->planned || point_equal(&setup->space, a->planned, b->planned)) &&
                !strcmp(a->note ? a->note : "", b->note ? b->note : "");
    for (int i = 0; i < setup->outcome_count; i++) {
        OutcomeCurve left = trial_curve(a, i), right = trial_curve(b, i);
        same = same && a->states[i] == b->states[i] && left.count == right.count &&
               (a->values[i] == b->values[i] || (isnan(a->values[i]) && isnan(b->values[i])));
        for (int k = 0; same && k < left.count; k++)
            same = left.points[k].epoch == right.points[k].epoch &&
                   left.points[k].value == right.points[k].value;
    }
    for (int i = 0; same && i < a->label_count; i++) {
        const char *text = trial_label(b, a->labels[i].name);
        same = text && !strcmp(text, a->labels[i].text);
    }
    return same && a->label_count == b->label_count;
}

/* Returns the headline. */
static const char *transfer(const Session *from, ExportOptions how, Session *to, bool overwrite) {
    char *bytes;
    size_t size;
    Error error;
    FILE *out = open_memstream(&bytes, &size);
    cr_assert(export_table(session_study(from), how, out, &error), "%s", error.message);
    fclose(out);
    Table *table = table_parse(how.workbook ? "t.xlsx" : "t.csv", bytes, size,
                               &(TableOptions){.setup = &session_study(to)->setup}, &error);
    Remarks remarks = {0};
    cr_assert(table && import_table(to, table, &(ImportOptions){.overwrite = overwrite}, &remarks,
                                    &error),
              "%s\n%s", error.message, exported(from));
    char *headline = duplicate_text(remarks.items[0].message);
    remarks_free(&remarks);
    table_free(table);
    free(bytes);
    return until_end(headline);
}

static void check_round_trip(const Setup *setup, const Trial *trials, int count, bool workbook) {
    Error error;
    Session *own = session_create(NULL, setup, trials, count, &error);
    cr_assert(own, "%s", error.message);
    const char *csv = exported(own);
    ExportOptions how = {.workbook = workbook};
    cr_assert(strstr(transfer(own, how, own, false), "nothing new"), "%s", csv);
    cr_assert(strstr(transfer(own, how, own, true), "nothing new"), "%s", csv);
    Session *twin = session_create(NULL, setup, NULL, 0, &error);
    transfer(own, how, twin, false);
    assert_export(twin, csv);
    for (int i = 0; i < count; i++)
        cr_assert(
            same_trial(setup, &session_study(own)->trials[i], &session_study(twin)->trials[i]),
            "%s", csv);
    session_close(own);
    session_close(twin);
}

Test(round_trip, any_study_exports_and_imports_to_itself) {
    int checked = 0;
    for (int seed = 0; seed < STUDIES; seed++) {
        Random random = random_seeded(seed, 0);
        Setup setup = draw_setup(&random);
        /* Some names may not go together. */
        Session *empty = session_create(NULL, &setup, NULL, 0, &(Error){0});
        Trial *trials = until_end(allocate(MOST_TRIALS, sizeof *trials));
        int count = empty ? random_below(&random, MOST_TRIALS + 1) : 0;
        for (int i = 0; i < count; i++) {
            if (i && !random_below(&random, 4))
                trial_copy(&trials[i], &trials[i - 1], setup.space.count);
            else
                trials[i] = draw_trial(&setup, &random);
            trials[i].id = 2 * i + 1 + random_below(&random, 2);
        }
        for (int workbook = 0; empty && workbook < 2; workbook++)
            check_round_trip(&setup, trials, count, workbook);
        checked += empty != NULL;
        for (int i = 0; i < count; i++)
            trial_free(&trials[i]);
        session_close(empty);
        setup_free(&setup);
    }
    cr_assert_gt(checked, STUDIES * 3 / 4);
}
