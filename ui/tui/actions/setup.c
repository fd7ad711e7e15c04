/* Changing the columns, their roles and what is known of them, midway. */
#include "core/space/spec.h"
#include "models/support/memory.h"
#include "sessions/actions/learn.h"
#include "sessions/table/import/source.h"
#include "ui/present/wording.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/file_fields.h"
#include "ui/tui/widgets/menu.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const Field FIELDS[] = {
    [SETUP_PARAM] = {.label = "parameter",
                     .placeholder = "time=5..60",
                     .help =
                         "Such as temp=20..80, ph=8..9.8:0.1, lr=1e-5..0.1:log, layers=1..6:int or "
                         "solvent=DMF,THF. Old results outside new bounds are kept and used."},
    [SETUP_MAXIMIZE] = {.label = "one to maximize",
                        .placeholder = "selectivity",
                        .help = "A further objective. Trials so far await its value."},
    [SETUP_MINIMIZE] = {.label = "one to minimize",
                        .placeholder = "waste",
                        .help = "A further objective. Trials so far await its value."},
    [SETUP_TARGET] = {.label = "target",
                      .placeholder = "ph=7.4",
                      .help = "A value for an objective to hit, such as ph=7.4, or a range to lie "
                              "in, such as visc=2000..4000."},
    [SETUP_CONSTRAINT] = {.label = "constraint",
                          .placeholder = "a+b<=1",
                          .help =
                              "A rule that every suggestion keeps, such as a+b<=1 or a+b+c==100."},
    [SETUP_REQUIRE] = {.label = "outcome bound",
                       .placeholder = "cost<=5",
                       .help = "Such as cost<=5 or 2000<=visc<=4000. A result beyond it cannot be "
                               "the best, and suggestions avoid it."},
    [SETUP_WHEN] = {.label = "condition",
                    .placeholder = "momentum if optimizer=sgd",
                    .help = "A parameter that applies only under another's levels."},
    [SETUP_DESCRIPTORS] =
        {.label = "descriptors",
         .placeholder = "solvent=solvents.csv",
         .help = "A table of numbers for each level, so that similar ones share what is learned."},
    [SETUP_ACQUISITION] = {.label = "acquisition",
                           .placeholder = "auto, pes, mes, jes, ei",
                           .help = "The study's own rule, which the command line follows too."},
    [SETUP_CONTEXT] = {.label = "context",
                       .placeholder = "humidity",
                       .help = "What you observe but cannot choose: a number such as humidity, or "
                               "levels such as substrate=ArBr,ArCl."},
    [SETUP_TRACK] = {.label = "tracked outcome",
                     .placeholder = "palladium",
                     .help =
                         "A result that is recorded and modelled, and has no say in what is best."},
    [SETUP_COMPUTE] = {.label = "computed outcome",
                       .placeholder = "cost=ligand.price*loading",
                       .help = "A result that is known from the settings, and so never asked for. "
                               "ligand.price is a column of that parameter's descriptors."},
    [SETUP_LIMITS] = {.label = "limits",
                      .placeholder = "yield=0..100",
                      .help = "What a result can physically be; no prediction passes it."},
    [SETUP_KNOWN_NOISE] = {.label = "known noise",
                           .placeholder = "yield=1.5",
                           .help = "A measurement's standard deviation, where 0 is exact."},
    [SETUP_LABEL] = {.label = "label",
                     .placeholder = "ELN",
                     .help = "A column that stays with each trial and is never modelled, such as a "
                             "notebook number."},
    [SETUP_HUNCH] = {.label = "hunch",
                     .placeholder = "temp=60..70",
                     .help = "Where you expect the best, such as temp=60..70 or solvent=THF. It is "
                             "favoured at first, and fades as results come in."},
    [SETUP_LEARN_FROM] = {.label = "source",
                          .placeholder = "last-year.xlsx",
                          .help = "An earlier study, or a table of results, to learn from. It "
                                  "counts for as much as the new results bear out."},
};

Field setup_field(SetupPart part) {
    return FIELDS[part];
}

static bool is_column(SetupPart part) {
    return part == SETUP_PARAM || part == SETUP_CONTEXT;
}

static bool reads_table(SetupPart part) {
    return part == SETUP_DESCRIPTORS || part == SETUP_LEARN_FROM;
}

char *describe_sources(const Form *form, const Study *study, int first) {
    Remarks remarks = {0};
    for (int i = first; i < study->source_count; i++)
        source_remarks(&study->setup, &study->sources[i], &remarks);
    char *text = form_remarks(form, &remarks);
    remarks_free(&remarks);
    return text;
}

Study *read_source_table(const SetupEdit *edit, const Setup *setup, Error *error) {
    return source_from_file(setup, edit->text, edit->reading, NULL, error);
}

static bool learn_from(App *app, Form *form, SetupEdit edit, Error *error) {
    char *path = typed_path(edit.text);
    edit.text = path;
    edit.read_source = read_source_table;
    bool done = action_setup(app->session, &edit, 1, error) && app_report(app, true, NULL);
    free(path);
    if (done) {
        char *remarks = describe_sources(form, app_study(app), app_study(app)->source_count - 1);
        app_say(app, INK_ACCENT, "%s", remarks);
        free(remarks);
    }
    return done;
}

static bool submit_edit(App *app, Form *form, Error *error) {
    TableOptions reading = {0};
    SetupEdit edit = {.part = form_subject(form), .text = form_text(form, 0), .reading = &reading};
    if (reads_table(edit.part) && !typed_table_options(form, &reading, error))
        return false;
    if (edit.part == SETUP_LEARN_FROM)
        return learn_from(app, form, edit, error);
    if (is_column(edit.part) && form_count(form) > 1 && form_given(form, 1)) {
        /* The message that asks for it says NAME=VALUE. */
        char *name = spec_name(edit.text);
        if (assignment_find(&name, sizeof name, 1, form_text(form, 1), &edit.backfill) < 0)
            edit.backfill = form_text(form, 1);
        free(name);
    }
    int goal = edit.part == SETUP_COMPUTE && form_count(form) > 1 ? form_choice(form, 1) : 0;
    char *name = spec_name(edit.text);
    SetupEdit edits[] = {edit, {.part = goal == 1 ? SETUP_MINIMIZE : SETUP_MAXIMIZE, .text = name}};
    bool done = action_setup(app->session, edits, goal ? 2 : 1, error);
    free(name);
    return done && app_report(app, true, NULL);
}

/* `text` is NULL for something new. */
static void open_part(App *app, SetupPart part, const char *text) {
    static const char *const GOALS[] = {"none, or as it is", "minimize", "maximize", NULL};
    Field field = FIELDS[part];
    field.text = text;
    field.required = true;
    Form *form = form_open(app, "Change the study",
                           text && (part == SETUP_LIMITS || part == SETUP_KNOWN_NOISE)
                               ? "Nothing after the = removes it."
                               : NULL,
                           submit_edit, part);
    form_add(form, field);
    if (is_column(part) && !text)
        form_add(form, (Field){.label = "so far it was",
                               .help = "Its value in the trials that are already there.",
                               .remedy = REMEDY_BACKFILL});
    if (part == SETUP_COMPUTE && !text)
        form_add(form, (Field){.label = "goal",
                               .help = "Without one it is only tracked, or kept within its bounds.",
                               .choices = GOALS});
    if (reads_table(part))
        add_table_fields(form);
}

/* An item's number is a part and, for those that exist already, which one. */
enum { PARTS = 64 };

/* How that is typed, or NULL if the study no longer has it. The caller frees it. */
static char *text_of(const Study *study, SetupPart part, int index) {
    const Setup *setup = &study->setup;
    if (part == SETUP_UNLEARN)
        return index < study->source_count ? duplicate_text(study->sources[index].name) : NULL;
    if (part == SETUP_UNCONSTRAINT)
        return index < setup->constraint_count ? duplicate_text(setup->constraints[index]) : NULL;
    if (is_column(part) || part == SETUP_UNHUNCH)
        return index >= setup->space.count ? NULL
               : is_column(part)           ? spec_write(&setup->space.params[index])
                                           : duplicate_text(setup->space.params[index].name);
    if (index >= setup->outcome_count)
        return NULL;
    const Outcome *outcome = &setup->outcomes[index];
    if (part == SETUP_COMPUTE)
        return format_text("%s=%s", outcome->name, outcome->formula ?: "");
    if (part == SETUP_LIMITS)
        return format_text("%s=%s..%s", outcome->name,
                           isfinite(outcome->least) ? number_exact(outcome->least).text : "",
                           isfinite(outcome->most) ? number_exact(outcome->most).text : "");
    if (part == SETUP_KNOWN_NOISE)
        return format_text("%s=%s", outcome->name, number_exact(outcome->noise).text);
    return duplicate_text(outcome->name);
}

static void choose(App *app, const MenuItem *item) {
    SetupPart part = item->number % PARTS;
    int index = item->number / PARTS - 1;
    char *text = index < 0 ? NULL : text_of(app_study(app), part, index);
    Error error;
    if (index < 0 || (text && (is_column(part) || part == SETUP_COMPUTE || part == SETUP_LIMITS ||
                               part == SETUP_KNOWN_NOISE)))
        open_part(app, part, text);
    else if (text)
        app_report(app,
                   action_setup(app->session, &(SetupEdit){.part = part, .text = text}, 1, &error),
                   &error);
    free(text);
}

static void offer(Menu *menu, const Study *study, const char *name, SetupPart part, int index) {
    char *text = index < 0 ? NULL : text_of(study, part, index);
    menu_add(menu, (MenuItem){.name = name,
                              .detail = index < 0 ? FIELDS[part].placeholder : text,
                              .number = (index + 1) * PARTS + part});
    free(text);
}

static void offer_changes(Menu *menu, const Study *study) {
    const Setup *setup = &study->setup;
    for (int i = 0; i < setup->space.count; i++) {
        bool context = setup->space.params[i].context;
        offer(menu, study, context ? "change context" : "change",
              context ? SETUP_CONTEXT : SETUP_PARAM, i);
    }
    for (int i = 0; i < setup->outcome_count; i++) {
        if (setup->outcomes[i].formula)
            offer(menu, study, "change formula", SETUP_COMPUTE, i);
        if (setup->outcomes[i].has_limits)
            offer(menu, study, "change limits", SETUP_LIMITS, i);
        if (setup->outcomes[i].has_noise)
            offer(menu, study, "change noise", SETUP_KNOWN_NOISE, i);
    }
}

static void offer_roles(Menu *menu, const Study *study) {
    const Setup *setup = &study->setup;
    for (int i = 0; i < setup->outcome_count; i++) {
        const Outcome *outcome = &setup->outcomes[i];
        if (outcome->goal != GOAL_MAXIMIZE)
            offer(menu, study, "maximize instead", SETUP_MAXIMIZE, i);
        if (outcome->goal != GOAL_MINIMIZE)
            offer(menu, study, "minimize instead", SETUP_MINIMIZE, i);
        if (!outcome_is_tracked(outcome) && (i || setup_objectives(setup) > 1))
            offer(menu, study, "only track", SETUP_TRACK, i);
    }
    for (int i = 0; i < setup->space.count; i++) {
        bool context = setup->space.params[i].context;
        offer(menu, study, context ? "make a parameter" : "make a context",
              context ? SETUP_PARAM : SETUP_CONTEXT, i);
    }
}

static void offer_removals(Menu *menu, const Study *study) {
    const Setup *setup = &study->setup;
    for (int i = 0; i < setup->constraint_count; i++)
        offer(menu, study, "remove constraint", SETUP_UNCONSTRAINT, i);
    for (int i = 0; i < setup->outcome_count; i++)
        if (outcome_has_bounds(&setup->outcomes[i]))
            offer(menu, study, "remove bounds", SETUP_UNREQUIRE, i);
    for (int i = 0; i < study->source_count; i++)
        offer(menu, study, "remove source", SETUP_UNLEARN, i);
    bool offered[MAX_PARAMS] = {0};
    for (const Hunch *hunch = setup->hunches; hunch != setup->hunches + setup->hunch_count;
         hunch++) {
        if (!offered[hunch->param])
            offer(menu, study, "remove hunch", SETUP_UNHUNCH, hunch->param);
        offered[hunch->param] = true;
    }
}

static void open_setup_menu(App *app) {
    const Study *study = app_study(app);
    Menu *menu = menu_open(app, "Change the study", choose);
    offer_changes(menu, study);
    for (int part = 0; part < COUNT_OF(FIELDS); part++) {
        bool set = part == SETUP_ACQUISITION || part == SETUP_TARGET || part == SETUP_LIMITS ||
                   part == SETUP_KNOWN_NOISE;
        if (FIELDS[part].label)
            offer(menu, study, phrase_of("%s %s", set ? "set" : "add", FIELDS[part].label).text,
                  part, -1);
    }
    offer_roles(menu, study);
    offer_removals(menu, study);
}

static const char *unless_several(const App *app) {
    return app_study(app)->setup.outcome_count > 1 ? NULL : "this study has one outcome";
}

static void next_outcome(App *app) {
    app->outcome = (app->outcome + 1) % app_study(app)->setup.outcome_count;
}

static void cycle_acquisition(App *app) {
    const Setup *setup = &app_study(app)->setup;
    do
        app->acquisition = (app->acquisition + 1) % ACQUISITION_COUNT;
    while (!acquisition_suits(app->acquisition, setup->epochs > 0));
    if (app->acquisition)
        app_say(app, INK_ACCENT, "suggestions now follow %s",
                acquisition_title(app->acquisition).text);
    else
        app_say(app, INK_ACCENT, "suggestions now follow the study's own rule, %s",
                acquisition_title(setup->acquisition).text);
}

static const char *unless_free(const App *app) {
    return app->live ? "a run follows the study's own rule, which S changes" : NULL;
}

const KeyAction SETUP_ACTIONS[] = {
    {"space", "S", "add or change columns, goals, constraints, hunches or sources", open_setup_menu,
     NULL, CHANGES},
    {"acquisition", "a", "change how trials are chosen on this screen", cycle_acquisition,
     unless_free, 0, "acquisition"},
    {"context", "C", "give the context at hand, for suggestions, the best and pictures",
     open_context_form, unless_context, WAITS},
    {"outcome", "o", "picture the next outcome", next_outcome, unless_several, 0, "outcome"},
    {0},
};
