/* The start screen's forms: a new study, one from a table, a typed formula, and a file to open. */
#include "core/space/spec.h"
#include "models/support/memory.h"
#include "models/support/seed.h"
#include "sessions/table/import/create.h"
#include "ui/present/setup_lines.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/demos.h"
#include "ui/tui/file_fields.h"
#include "ui/tui/file_job.h"
#include "ui/tui/views/views.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char SPEC_HELP[] =
    "Such as temp=20..80, ph=8..9.8:0.1 (a step), lr=1e-5..0.1:log, "
    "layers=1..6:int or solvent=DMF,THF,water. ; puts several on a line.";
static const Field FILE_FIELD = {.label = "file",
                                 .placeholder = "such as suzuki",
                                 .help = "Where the study is kept; .cairn is added.",
                                 .required = true,
                                 .enter = ENTER_MOVES_ON};
static const char *const GOALS[] = {"maximize", "minimize", NULL};

/* A form grows as it is filled, so its lines are known by their labels, and those that edit the
 * setup by their tags. */
#define EDITS(part) (1 + (part))

/* The first line with that label, or -1. */
static int line_of(const Form *form, const char *label) {
    for (int line = 0; line < form_count(form); line++)
        if (!strcmp(form_label(form, line), label))
            return line;
    return -1;
}

static bool is_filled(const Form *form, const char *label) {
    return line_of(form, label) >= 0 && form_given(form, line_of(form, label));
}

typedef struct {
    SetupEdit *edits;
    char **texts; /* which the edits borrow */
    int *lines;   /* where each was typed */
    int count;
} FormEdits;

/* A line holds several, with semicolons outside quotes between them. */
static void add_edits(FormEdits *typed, const Form *form, int line, SetupPart part) {
    for (const char *text = form_text(form, line); *(text += strspn(text, "; "));) {
        int length = 0, count = typed->count, same = count;
        for (bool quoted = false; text[length] && (quoted || text[length] != ';'); length++)
            quoted ^= text[length] == '"';
        char *copy = format_text("%.*s", length, text);
        if (part == SETUP_LEARN_FROM) {
            char *path = typed_path(text_trim(copy));
            free(copy);
            copy = path;
        }
        APPEND(typed->texts, count, copy);
        APPEND(typed->lines, same, line);
        APPEND(typed->edits, typed->count, (SetupEdit){.part = part, .text = text_trim(copy)});
        text += length;
    }
}

static FormEdits edits_of(const Form *form) {
    FormEdits typed = {0};
    for (int line = 0; line < form_count(form); line++)
        if (form_tag(form, line))
            add_edits(&typed, form, line, form_tag(form, line) - EDITS(0));
    return typed;
}

static void edits_free(FormEdits *typed) {
    list_free(typed->texts, typed->count);
    free(typed->edits);
    free(typed->lines);
}

/* Leaves the focus on the table's line, for whatever goes wrong with it later too. */
static Table *read_table(void *form, bool candidates, const Setup *setup, Error *error) {
    int line = line_of(form, candidates ? "candidates" : "table");
    form_blame(form, line);
    return typed_table(form, line, setup, error);
}

static bool read_lines(Form *form, Setup *setup, NewStudy *study, Error *error) {
    bool has_params = study->candidates || study->results;
    for (int i = 0; i < study->edit_count; i++)
        has_params = has_params || study->edits[i].part == SETUP_PARAM;
    if (!is_filled(form, "maximize") && !is_filled(form, "minimize") && !is_filled(form, "target"))
        return form_blame(form, line_of(form, "maximize")) ||
               fail(error, "name a result to maximize or to minimize");
    if (!has_params)
        return form_blame(form, line_of(form, "parameter")) ||
               fail(error, "give a parameter to vary, such as temp=20..80");
    int seed = (int)seed_draw();
    Words settings = {0};
    bool read = form_int(form, line_of(form, "epochs"), 2, MAX_EPOCHS, &setup->epochs, error) &&
                form_int(form, line_of(form, "seed"), 0, INT_MAX, &seed, error) &&
                form_words(form, line_of(form, "empty cells"), &settings, error);
    setup->seed = seed;
    study->import.settings = (const char **)settings.items;
    study->import.setting_count = settings.count;
    return read;
}

static void put_line(void *out, const char *title, const char *text) {
    if (!*title || !strcmp(title, "parameter") || !strcmp(title, "constraint"))
        fprintf(out, "\n%s %s", title, text);
}

/* What the command line prints of a study that a table made. */
static char *describe(const Form *form, const Setup *setup, const NewStudy *study) {
    char *text, *imported = form_remarks(form, &study->imported),
                *inferred = form_remarks(form, &study->inferred);
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (study->results)
        fputs(imported, out);
    else
        fprintf(out, "%d candidates", setup->candidate_count);
    fprintf(out, "%s%s", *inferred ? "\n" : "", inferred);
    setup_lines(setup, put_line, out);
    fclose(out);
    free(imported);
    free(inferred);
    return text;
}

static bool make_study(FileJob *job, Error *error) {
    Form *form = job->form;
    FormEdits typed = edits_of(form);
    NewStudy study = {.edits = typed.edits,
                      .edit_count = typed.count,
                      .candidates = is_filled(form, "candidates"),
                      .results = is_filled(form, "table"),
                      .read = read_table,
                      .context = form};
    Setup setup = {0};
    char *path = typed_study_path(form_text(form, line_of(form, "file")));
    /* The lines on reading are for the study's own table, if it has one. */
    TableOptions reading = {0};
    for (int i = 0; i < typed.count; i++) {
        typed.edits[i].reading = &reading;
        typed.edits[i].read_source = read_source_table;
    }
    if ((study.candidates || study.results || typed_table_options(form, &reading, error)) &&
        read_lines(form, &setup, &study, error) && study_create(path, &setup, &study, error))
        job->opened = session_open(path, error);
    else if (study.refused)
        form_blame(form, typed.lines[study.refused - typed.edits]);
    else if (strstr(error->message, path))
        form_blame(form, line_of(form, "file"));
    if (job->opened && (study.candidates || study.results))
        job->message = describe(form, &setup, &study);
    if (job->opened && session_study(job->opened)->source_count) {
        char *made = job->message, *sources = describe_sources(form, session_study(job->opened), 0);
        job->message = format_text("%s%s%s", made ?: "", made ? "\n" : "", sources);
        free(made);
        free(sources);
    }
    remarks_free(&study.inferred);
    remarks_free(&study.imported);
    edits_free(&typed);
    setup_free(&setup);
    free(path);
    return job->opened != NULL;
}

static bool submit_study(App *app, Form *form, Error *error) {
    return file_job_start(app, form, make_study, error);
}

static void add_objective_lines(Form *form, const char *help, EnterRule last) {
    form_add(form, FILE_FIELD);
    form_add(form, (Field){.label = "maximize",
                           .placeholder = "such as yield",
                           .help = help,
                           .enter = ENTER_MOVES_ON,
                           .remedy = REMEDY_MAXIMIZE,
                           .tag = EDITS(SETUP_MAXIMIZE)});
    form_add(form, (Field){.label = "minimize",
                           .help = help,
                           .enter = last,
                           .remedy = REMEDY_MINIMIZE,
                           .tag = EDITS(SETUP_MINIMIZE)});
}

static void add_part_lines(Form *form, const char *heading, const SetupPart *parts, int count) {
    form_divide(form, heading);
    for (int i = 0; i < count; i++) {
        Field field = setup_field(parts[i]);
        Phrase example = phrase_of("such as %s", field.placeholder);
        field.placeholder = example.text;
        field.tag = EDITS(parts[i]);
        form_add(form, field);
    }
}

static void add_optional_lines(Form *form) {
    static const SetupPart COLUMNS[] = {SETUP_CONTEXT, SETUP_TRACK, SETUP_COMPUTE, SETUP_LABEL};
    static const SetupPart KNOWN[] = {SETUP_LIMITS,      SETUP_KNOWN_NOISE, SETUP_WHEN,
                                      SETUP_DESCRIPTORS, SETUP_HUNCH,       SETUP_LEARN_FROM};
    static const Field FIELDS[] = {
        {.label = "constraints",
         .help = "Such as a+b<=1 or a+b+c==100, with ; between.",
         .remedy = REMEDY_CONSTRAINT,
         .tag = EDITS(SETUP_CONSTRAINT)},
        {.label = "candidates",
         .help = "A table whose rows are the only choices, and whose columns are the parameters.",
         .remedy = REMEDY_CANDIDATES},
        {.label = "target",
         .help = "A result to bring to a value or into a range, such as ph=7.4 or visc=2000..4000.",
         .tag = EDITS(SETUP_TARGET)},
        {.label = "require",
         .help = "Bounds on results, such as cost<=5 or 2000<=visc<=4000, with ; between.",
         .tag = EDITS(SETUP_REQUIRE)},
        {.label = "epochs",
         .help = "The length of a whole training run. This makes a freeze-thaw study.",
         .remedy = REMEDY_EPOCHS},
        {.label = "acquisition",
         .placeholder = "auto",
         .help = "How trials are chosen: auto, pes, mes, jes, ei or random.",
         .tag = EDITS(SETUP_ACQUISITION)},
        {.label = "seed",
         .placeholder = "random",
         .help = "The same seed and results give the same suggestions."},
    };
    for (int i = 0; i < COUNT_OF(FIELDS); i++)
        form_add(form, FIELDS[i]);
    add_part_lines(form, "Other columns, with ; between several", COLUMNS, COUNT_OF(COLUMNS));
    add_part_lines(form, "What you know already", KNOWN, COUNT_OF(KNOWN));
    form_divide(form, "How to read a table");
    form_add(form, (Field){.label = "empty cells",
                           .placeholder = "NAME=VALUE ...",
                           .help = "A setting for the rows that lack it, such as additive=none.",
                           .remedy = REMEDY_SET});
    add_table_fields(form);
}

void open_new_study_form(App *app) {
    static const char *const EXAMPLES[] = {"such as temp=20..80", "or solvent=DMF,THF,water", NULL};
    Form *form = form_open(app, "New study", NULL, submit_study, 0);
    add_objective_lines(form,
                        "The name of what you will measure. Fill in this line or its neighbour; "
                        "two or three names, with ; between, are traded off.",
                        ENTER_MOVES_ON);
    form_divide(form, "What you can vary; Enter on an empty line finishes");
    for (int i = 0; i < COUNT_OF(EXAMPLES); i++)
        form_add(form, (Field){.label = "parameter",
                               .placeholder = EXAMPLES[i],
                               .help = SPEC_HELP,
                               .enter = ENTER_MOVES_IF_FILLED,
                               .remedy = REMEDY_PARAM,
                               .tag = EDITS(SETUP_PARAM)});
    form_divide(form, "Only if you need them");
    add_optional_lines(form);
}

void open_table_study_form(App *app) {
    Form *form = form_open(app, "A study from a table", NULL, submit_study, 0);
    form_add(
        form,
        (Field){.label = "table",
                .placeholder = "such as results.csv",
                .help = "A workbook, or a CSV or TSV file, with a row for each experiment so far.",
                .required = true,
                .enter = ENTER_MOVES_ON});
    add_objective_lines(
        form, "The column of results. Fill in this line or its neighbour, with ; between several.",
        ENTER_SUBMITS);
    form_divide(form, "Only if you need them");
    form_add(form, (Field){.label = "parameters",
                           .placeholder = "as the table shows",
                           .help = SPEC_HELP,
                           .remedy = REMEDY_PARAM,
                           .tag = EDITS(SETUP_PARAM)});
    add_optional_lines(form);
}

enum { FORMULA_TEXT, FORMULA_PARAMS, FORMULA_GOAL, FORMULA_NOISE };

static bool submit_formula(App *app, Form *form, Error *error) {
    Setup setup = {.seed = seed_draw()};
    Goal goal = form_choice(form, FORMULA_GOAL) ? GOAL_MINIMIZE : GOAL_MAXIMIZE;
    SetupEdit formula = {.part = SETUP_FORMULA, .text = form_text(form, FORMULA_TEXT)};
    FormEdits typed = edits_of(form);
    bool read = setup_add_outcome(&setup, goal, "value", error);
    for (int i = 0; read && i < typed.count; i++)
        read = setup_apply(&setup, &typed.edits[i], error) || form_blame(form, FORMULA_PARAMS);
    edits_free(&typed);
    read = read && (setup_apply(&setup, &formula, error) || form_blame(form, FORMULA_TEXT));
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
    form_add(form, (Field){.label = "formula",
                           .text = "sin(3*x)*cos(2*y) - (x^2+y^2)/6",
                           .help = "With + - * / ^, sin, cos, exp, ln, sqrt, abs, min and max.",
                           .required = true});
    form_add(form, (Field){.label = "parameters",
                           .text = "x=-2..2; y=-2..2",
                           .help = SPEC_HELP,
                           .required = true,
                           .tag = EDITS(SETUP_PARAM)});
    form_add(form, (Field){.label = "goal", .choices = GOALS});
    form_add(form, (Field){.label = "noise",
                           .text = "0",
                           .help = "The standard deviation of what is added to each result.",
                           .required = true});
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
             (Field){.label = "file", .placeholder = "suzuki.cairn", .required = true});
}
