/* The start screen's forms: a new study, one from a table, a typed formula, and a file to open. */
#include "core/study/problems.h"
#include "models/support/memory.h"
#include "sessions/table/import/create.h"
#include "sessions/table/infer/infer.h"
#include "ui/tui/demos.h"
#include "ui/tui/file_fields.h"
#include "ui/tui/file_job.h"
#include "ui/tui/views/views.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char SPEC_HELP[] =
    "Such as temp=20..80, ph=8..9.8:0.1 (a step), lr=1e-5..0.1:log, "
    "layers=1..6:int or solvent=DMF,THF,water. ; puts several on a line.";
static const Field FILE_FIELD = {"file",
                                 NULL,
                                 "such as suzuki",
                                 "Where the study is kept; .cairn is added.",
                                 true,
                                 .enter = ENTER_MOVES_ON};
static const char *const GOALS[] = {"maximize", "minimize", NULL};

/* The length of the first of several parts, which are apart by semicolons outside quotes. */
static size_t part_length(const char *text) {
    size_t length = 0;
    for (bool quoted = false; text[length] && (quoted || text[length] != ';'); length++)
        quoted ^= text[length] == '"';
    return length;
}

static bool apply_field(Setup *setup, Form *form, int field, SetupPart part, Error *error) {
    bool applied = true;
    for (const char *text = form_text(form, field); applied && *text;) {
        size_t length = part_length(text);
        char *copy = format_text("%.*s", (int)length, text);
        SetupEdit edit = {part, text_trim(copy)};
        applied = !*edit.text || setup_apply(setup, &edit, error);
        text += length + (text[length] == ';');
        free(copy);
    }
    return applied || form_blame(form, field);
}

static bool check_objective(const Setup *setup, Form *form, int field, Error *error) {
    return setup->outcome_count || form_blame(form, field) ||
           fail(error, "name a result to maximize or to minimize");
}

enum { NEW_FILE, NEW_MAXIMIZE, NEW_MINIMIZE, NEW_PARAMS, PARAM_LINES = 5 };
enum {
    NEW_CONSTRAINTS = NEW_PARAMS + PARAM_LINES,
    NEW_CANDIDATES,
    NEW_TARGET,
    NEW_REQUIRE,
    NEW_EPOCHS,
    NEW_ACQUISITION,
    NEW_SEED
};

static bool read_candidates(Setup *setup, Form *form, Error *error) {
    if (!form_given(form, NEW_CANDIDATES))
        return true;
    Table *table = typed_table(form, NEW_CANDIDATES, setup, error);
    bool read = table && infer_candidates(setup, table, NULL, error);
    table_free(table);
    return read || form_blame(form, NEW_CANDIDATES);
}

static bool read_setup(Setup *setup, Form *form, Error *error) {
    int seed = (int)fresh_seed();
    bool read = apply_field(setup, form, NEW_MAXIMIZE, SETUP_MAXIMIZE, error) &&
                apply_field(setup, form, NEW_MINIMIZE, SETUP_MINIMIZE, error) &&
                apply_field(setup, form, NEW_TARGET, SETUP_TARGET, error) &&
                check_objective(setup, form, NEW_MAXIMIZE, error);
    for (int i = 0; read && i < PARAM_LINES; i++)
        read = apply_field(setup, form, NEW_PARAMS + i, SETUP_PARAM, error);
    read = read && apply_field(setup, form, NEW_REQUIRE, SETUP_REQUIRE, error) &&
           form_int(form, NEW_EPOCHS, 2, MAX_EPOCHS, &setup->epochs, error) &&
           read_candidates(setup, form, error);
    if (read && !setup->space.count)
        return form_blame(form, NEW_PARAMS) ||
               fail(error, "give a parameter to vary, such as temp=20..80");
    read = read && apply_field(setup, form, NEW_CONSTRAINTS, SETUP_CONSTRAINT, error) &&
           apply_field(setup, form, NEW_ACQUISITION, SETUP_ACQUISITION, error) &&
           form_int(form, NEW_SEED, 0, INT_MAX, &seed, error);
    setup->seed = seed;
    return read;
}

static bool make_study(FileJob *job, Error *error) {
    Setup setup = {0};
    char *path = typed_study_path(form_text(job->form, NEW_FILE));
    if (read_setup(&setup, job->form, error)) {
        job->opened = session_create(path, &setup, NULL, 0, error);
        if (!access(path, F_OK))
            form_blame(job->form, NEW_FILE);
    }
    setup_free(&setup);
    free(path);
    return job->opened != NULL;
}

static bool submit_study(App *app, Form *form, Error *error) {
    return file_job_start(app, form, make_study, error);
}

void open_new_study_form(App *app) {
    static const char RESULT_HELP[] =
        "The name of what you will measure. Fill in this line or its neighbour; two or three "
        "names, with ; between, are traded off.";
    static const char *const EXAMPLES[PARAM_LINES] = {"such as temp=20..80",
                                                      "or solvent=DMF,THF,water"};
    Form *form = form_open(app, "New study", NULL, submit_study, 0);
    form_add(form, FILE_FIELD);
    form_add(form,
             (Field){"maximize", NULL, "such as yield", RESULT_HELP, .enter = ENTER_MOVES_ON});
    form_add(form, (Field){"minimize", NULL, NULL, RESULT_HELP, .enter = ENTER_MOVES_ON});
    form_divide(form, "What you can vary; Enter on an empty line finishes");
    for (int i = 0; i < PARAM_LINES; i++)
        form_add(form, (Field){"parameter", NULL, EXAMPLES[i], SPEC_HELP,
                               .enter = ENTER_MOVES_IF_FILLED});
    form_divide(form, "Only if you need them");
    form_add(form,
             (Field){"constraints", NULL, NULL, "Such as a+b<=1 or a+b+c==100, with ; between."});
    form_add(
        form,
        (Field){
            "candidates", NULL, NULL,
            "A CSV file whose rows are the only choices, and whose columns are the parameters."});
    form_add(form, (Field){"target", NULL, NULL, "A result to bring to a value, such as ph=7.4."});
    form_add(form, (Field){"require", NULL, NULL, "A bound on a result, such as cost<=5."});
    form_add(form, (Field){"epochs", NULL, NULL,
                           "The length of a whole training run. This makes a freeze-thaw study."});
    form_add(form, (Field){"acquisition", NULL, "auto",
                           "How trials are chosen: auto, pes, mes, jes, ei or random."});
    form_add(form, (Field){"seed", NULL, "random",
                           "The same seed and results give the same suggestions."});
    form_divide(form, "How to read the table of candidates");
    add_table_fields(form);
}

enum { FROM_TABLE, FROM_FILE, FROM_MAXIMIZE, FROM_MINIMIZE, FROM_PARAMS };

static bool make_from_table(FileJob *job, Error *error) {
    Form *form = job->form;
    Setup setup = {.seed = fresh_seed()};
    char *path = typed_study_path(form_text(form, FROM_FILE)), *summary = NULL;
    bool read = apply_field(&setup, form, FROM_MAXIMIZE, SETUP_MAXIMIZE, error) &&
                apply_field(&setup, form, FROM_MINIMIZE, SETUP_MINIMIZE, error) &&
                check_objective(&setup, form, FROM_MAXIMIZE, error) &&
                apply_field(&setup, form, FROM_PARAMS, SETUP_PARAM, error);
    Table *table = read ? typed_table(form, FROM_TABLE, &setup, error) : NULL;
    if (table && infer_space(&setup, table, NULL, error) &&
        study_create(path, &setup, table, &summary, error)) {
        job->opened = session_open(path, error);
        job->message = format_text("S shows the space that was inferred; %s", summary);
    }
    table_free(table);
    setup_free(&setup);
    free(summary);
    free(path);
    return job->opened != NULL;
}

static bool submit_from_table(App *app, Form *form, Error *error) {
    return file_job_start(app, form, make_from_table, error);
}

void open_table_study_form(App *app) {
    static const char COLUMN_HELP[] =
        "The column of results. Fill in this line or its neighbour, with ; between several.";
    Form *form = form_open(app, "A study from a table", NULL, submit_from_table, 0);
    form_add(form, (Field){"table", NULL, "such as results.csv",
                           "A CSV or TSV file with a row for each experiment so far.", true,
                           .enter = ENTER_MOVES_ON});
    form_add(form, FILE_FIELD);
    form_add(form,
             (Field){"maximize", NULL, "such as yield", COLUMN_HELP, .enter = ENTER_MOVES_ON});
    form_add(form, (Field){"minimize", NULL, NULL, COLUMN_HELP});
    form_divide(form, "Only if you need them");
    form_add(form, (Field){"parameters", NULL, "as the table shows", SPEC_HELP});
    add_table_fields(form);
}

enum { FORMULA_TEXT, FORMULA_PARAMS, FORMULA_GOAL, FORMULA_NOISE };

static bool submit_formula(App *app, Form *form, Error *error) {
    Setup setup = {.seed = fresh_seed()};
    bool read =
        setup_add_outcome(&setup, form_choice(form, FORMULA_GOAL) ? GOAL_MINIMIZE : GOAL_MAXIMIZE,
                          "value", error) &&
        apply_field(&setup, form, FORMULA_PARAMS, SETUP_PARAM, error) &&
        (problem_set_formula(&setup, form_text(form, FORMULA_TEXT), error) ||
         form_blame(form, FORMULA_TEXT));
    if (read && !(number_parse(form_text(form, FORMULA_NOISE), &setup.noise) && setup.noise >= 0 &&
                  isfinite(setup.noise)))
        read = form_blame(form, FORMULA_NOISE) || fail(error, "noise must be a number, 0 or more");
    if (read)
        return open_in_memory(app, &setup, error);
    setup_free(&setup);
    return false;
}

void open_formula_form(App *app) {
    Form *form = form_open(app, "Optimise a formula", NULL, submit_formula, 0);
    form_add(form, (Field){"formula", "sin(3*x)*cos(2*y) - (x^2+y^2)/6", NULL,
                           "With + - * / ^, sin, cos, exp, ln, sqrt, abs, min and max.", true});
    form_add(form, (Field){"parameters", "x=-2..2; y=-2..2", NULL, SPEC_HELP, true});
    form_add(form, (Field){"goal", .choices = GOALS});
    form_add(form, (Field){"noise", "0", NULL,
                           "The standard deviation of what is added to each result.", true});
}

static bool submit_file(App *app, Form *form, Error *error) {
    char *path = typed_path(form_text(form, 0)), *completed = typed_study_path(form_text(form, 0));
    Session *session = session_open(access(path, F_OK) ? completed : path, error);
    if (session)
        app_open(app, session);
    free(completed);
    free(path);
    return session != NULL;
}

void open_file_form(App *app) {
    form_add(form_open(app, "Open a study", NULL, submit_file, 0),
             (Field){"file", NULL, "suzuki.cairn", NULL, true});
}
