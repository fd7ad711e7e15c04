/* Changing the space, the constraints and the goals midway. */
#include "core/space/spec.h"
#include "models/support/memory.h"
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
    [SETUP_TARGET] = {.label = "target",
                      .placeholder = "ph=7.4",
                      .help = "A value for an objective to hit."},
    [SETUP_CONSTRAINT] = {.label = "constraint",
                          .placeholder = "a+b<=1",
                          .help =
                              "A rule that every suggestion keeps, such as a+b<=1 or a+b+c==100."},
    [SETUP_REQUIRE] = {.label = "outcome bound",
                       .placeholder = "cost<=5",
                       .help = "A result beyond it cannot be the best, and suggestions avoid it."},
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
};

static bool submit_edit(App *app, Form *form, Error *error) {
    TableOptions reading = {0};
    SetupEdit edit = {.part = form_subject(form), .text = form_text(form, 0), .reading = &reading};
    if (edit.part == SETUP_DESCRIPTORS && !typed_table_options(form, &reading, error))
        return false;
    if (edit.part == SETUP_PARAM && form_count(form) > 1 && form_given(form, 1)) {
        /* The message that asks for it says NAME=VALUE. */
        char *name = spec_name(edit.text);
        if (assignment_find(&name, sizeof name, 1, form_text(form, 1), &edit.backfill) < 0)
            edit.backfill = form_text(form, 1);
        free(name);
    }
    return action_setup(app->session, &edit, 1, error) && app_report(app, true, NULL);
}

/* `text` is NULL for something new. */
static void open_part(App *app, SetupPart part, const char *text) {
    Field field = FIELDS[part];
    field.text = text;
    field.required = true;
    Form *form = form_open(app, "Change the study", NULL, submit_edit, part);
    form_add(form, field);
    if (part == SETUP_PARAM && !text)
        form_add(form, (Field){.label = "so far it was",
                               .help = "Its value in the trials that are already there.",
                               .remedy = REMEDY_BACKFILL});
    if (part == SETUP_DESCRIPTORS)
        add_table_fields(form);
}

/* An item's number is a part and, for those that exist already, which one. */
enum { PARTS = SETUP_JUDGE + 1 };

static void choose(App *app, const MenuItem *item) {
    const Setup *setup = &app_study(app)->setup;
    SetupPart part = item->number % PARTS;
    int index = item->number / PARTS - 1;
    Error error;
    if (index < 0) {
        open_part(app, part, NULL);
    } else if (part == SETUP_PARAM && index < setup->space.count) {
        char *spec = spec_write(&setup->space.params[index]);
        open_part(app, part, spec);
        free(spec);
    } else if (index <
               (part == SETUP_UNCONSTRAINT ? setup->constraint_count : setup->outcome_count)) {
        char *text = duplicate_text(part == SETUP_UNCONSTRAINT ? setup->constraints[index]
                                                               : setup->outcomes[index].name);
        app_report(app,
                   action_setup(app->session, &(SetupEdit){.part = part, .text = text}, 1, &error),
                   &error);
        free(text);
    }
}

static void offer(Menu *menu, const char *name, const char *detail, SetupPart part, int index) {
    menu_add(menu,
             (MenuItem){.name = name, .detail = detail, .number = (index + 1) * PARTS + part});
}

static void open_setup_menu(App *app) {
    const Setup *setup = &app_study(app)->setup;
    Menu *menu = menu_open(app, "Change the study", choose);
    for (int i = 0; i < setup->space.count; i++) {
        char *spec = spec_write(&setup->space.params[i]);
        offer(menu, "change", spec, SETUP_PARAM, i);
        free(spec);
    }
    for (int part = 0; part < COUNT_OF(FIELDS); part++) {
        Phrase name =
            phrase_of("%s %s", part == SETUP_ACQUISITION || part == SETUP_TARGET ? "set" : "add",
                      FIELDS[part].label ? FIELDS[part].label : "");
        if (FIELDS[part].label)
            offer(menu, name.text, FIELDS[part].placeholder, part, -1);
    }
    for (int i = 0; i < setup_objectives(setup); i++) {
        if (setup->outcomes[i].goal != GOAL_MAXIMIZE)
            offer(menu, "maximize instead", setup->outcomes[i].name, SETUP_MAXIMIZE, i);
        if (setup->outcomes[i].goal != GOAL_MINIMIZE)
            offer(menu, "minimize instead", setup->outcomes[i].name, SETUP_MINIMIZE, i);
    }
    for (int i = 0; i < setup->constraint_count; i++)
        offer(menu, "remove constraint", setup->constraints[i], SETUP_UNCONSTRAINT, i);
    for (int i = 0; i < setup->outcome_count; i++)
        if (isfinite(setup->outcomes[i].low) || isfinite(setup->outcomes[i].high))
            offer(menu, "remove bounds", setup->outcomes[i].name, SETUP_UNREQUIRE, i);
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
    {"space", "S", "change bounds, levels, parameters or constraints", open_setup_menu, NULL,
     CHANGES},
    {"acquisition", "a", "change how trials are chosen on this screen", cycle_acquisition,
     unless_free, 0, "acquisition"},
    {"outcome", "o", "picture the next outcome", next_outcome, unless_several, 0, "outcome"},
    {0},
};
