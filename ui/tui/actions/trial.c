/* Results, and corrections to one trial. */
#include "core/space/spec.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/read/words.h"
#include "ui/present/findings.h"
#include "ui/present/wording.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/widgets/form.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *unless_selected(const App *app) {
    return app_trial(app) ? NULL : "there are no trials yet: n suggests one";
}

/* A trial's form has a field for each outcome, and then one for each parameter. */

static void add_outcomes(Form *form, const Setup *setup, const Trial *trial, bool required) {
    for (int i = 0; i < setup->outcome_count; i++) {
        Numeral known =
            trial && !isnan(trial->values[i]) ? number_exact(trial->values[i]) : (Numeral){""};
        const char *help =
            setup->epochs ? "The value after each further epoch, apart by spaces. nan means that "
                            "it diverged, and - an epoch without validation."
            : trial       ? "Type the number and press Enter, or \"failed\" if there is no result."
                          : "A number, or \"failed\". Leave it empty to run the trial later.";
        form_add(form, (Field){.label = setup->outcomes[i].name,
                               .text = known.text,
                               .help = help,
                               .required = required && i == 0});
    }
}

static void add_settings(Form *form, const Space *space, const double *point, const char *heading) {
    if (heading)
        form_divide(form, heading);
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        Numeral numeral;
        char *spec = spec_write(param);
        form_add(form, (Field){.label = param->name,
                               .text = point ? param_write(param, point[i], &numeral) : "",
                               .placeholder = spec_values(spec),
                               .help = spec,
                               .required = !point && !param->when_count});
        free(spec);
    }
}

void open_what_if_form(App *app, const double *point, Submit *submit) {
    add_settings(form_open(app, "What would happen at these settings?", NULL, submit, 0),
                 &app_study(app)->setup.space, point, NULL);
}

bool read_what_if_form(Form *form, const Space *space, double *point, Error *error) {
    for (int i = 0; i < space->count; i++) {
        point[i] = NAN;
        if (i < form_count(form) && form_given(form, i) &&
            !param_read(&space->params[i], form_text(form, i), &point[i], error))
            return form_blame(form, i);
    }
    return true;
}

/* What a trial's form holds, as the words that actions take. */
typedef struct {
    char **words; /* the values, and then the settings */
    int count;
    Entry entry;
    int missing; /* the first outcome that was left empty, or -1 */
} FormWords;

/* A curve is a word for each epoch, and a comma may follow each. */
static void read_values(FormWords *filled, const Form *form, int field, const Setup *setup) {
    if (!setup->epochs) {
        APPEND(filled->words, filled->count,
               format_text("%s=%s", form_label(form, field), form_text(form, field)));
        return;
    }
    char *text = duplicate_text(form_text(form, field)), *rest = text;
    for (char *word; (word = strtok_r(rest, " ", &rest));) {
        int length = (int)strlen(word);
        APPEND(filled->words, filled->count,
               format_text("%.*s", length - (length > 1 && word[length - 1] == ','), word));
    }
    free(text);
}

/* `between` counts other fields that come before the settings. */
static FormWords read_form(const Form *form, const Setup *setup, int between) {
    FormWords filled = {.missing = -1};
    int outcomes = min_int(setup->outcome_count, form_count(form));
    for (int i = 0; i < outcomes; i++)
        if (word_failed(form_text(form, i)))
            filled.entry.failed = true;
    for (int i = 0; i < outcomes && !filled.entry.failed; i++)
        if (*form_text(form, i) && form_changed(form, i))
            read_values(&filled, form, i, setup);
        else if (!*form_text(form, i) && filled.missing < 0)
            filled.missing = i;
    int values = filled.count;
    for (int i = outcomes + between; i < form_count(form); i++)
        if (form_changed(form, i) && *form_text(form, i))
            APPEND(filled.words, filled.count,
                   format_text("%s=%s", form_label(form, i), form_text(form, i)));
    const char *const *words = (const char *const *)filled.words;
    filled.entry.values = (Words){words, values};
    filled.entry.settings = (Words){words ? words + values : NULL, filled.count - values};
    return filled;
}

static bool report_entry(App *app, FormWords *filled, bool done) {
    if (filled->words)
        list_free(filled->words, filled->count);
    if (!done)
        return false;
    int id = app->trial;
    app_report(app, true, NULL);
    const Trial *trial = study_find(app_study(app), id);
    const char *doubt = trial ? trial_doubt(app_study(app), trial) : NULL;
    if (doubt)
        app_say(app, INK_WARN, "Saved trial %d. %s", id, doubt);
    return true;
}

static Form *open_trial_form(App *app, const Trial *trial, const char *verb, Submit *submit,
                             bool required) {
    const Setup *setup = &app_study(app)->setup;
    Phrase title = phrase_of("%s trial %d", verb, trial->id);
    if (setup->epochs && trial->status == TRIAL_PENDING)
        phrase_add(&title, ", %s", stint_phrase(trial->epochs_run, trial->to_epoch, true).text);
    app->trial = trial->id;
    Form *form = form_open(app, title.text, NULL, submit, trial->id);
    add_outcomes(form, setup, trial, required);
    return form;
}

static bool submit_result(App *app, Form *form, Error *error) {
    FormWords filled = read_form(form, &app_study(app)->setup, 0);
    if (filled.missing >= 0) { /* Enter goes on to the next outcome. */
        report_entry(app, &filled, false);
        return form_blame(form, filled.missing);
    }
    if (!report_entry(app, &filled,
                      action_tell(app->session, form_subject(form), &filled.entry, error)))
        return false;
    const Trial *next = awaited_trial(app);
    app->trial = next ? next->id : app->trial;
    return true;
}

void open_result_form(App *app) {
    const Trial *trial = awaited_trial(app);
    add_settings(open_trial_form(app, trial, "Result of", submit_result, true),
                 &app_study(app)->setup.space, trial->point,
                 "Settings: change any that you ran differently");
}

static bool submit_edit(App *app, Form *form, Error *error) {
    const Setup *setup = &app_study(app)->setup;
    int epoch = 0;
    if (setup->epochs && *form_text(form, 0) && !form_int(form, 1, 1, setup->epochs, &epoch, error))
        return false;
    FormWords filled = read_form(form, setup, setup->epochs > 0);
    return report_entry(
        app, &filled,
        (!filled.count && !filled.entry.failed) ||
            action_edit(app->session, form_subject(form), &filled.entry, epoch, error));
}

static void open_edit_form(App *app) {
    const Setup *setup = &app_study(app)->setup;
    Form *form = open_trial_form(app, app_trial(app), "Edit", submit_edit, false);
    if (setup->epochs)
        form_add(form, (Field){.label = "from epoch",
                               .text = "1",
                               .help = "The first epoch that the values replace.",
                               .required = true});
    add_settings(form, &setup->space, app_trial(app)->point,
                 "Settings as run; the planned ones are kept too");
}

static bool submit_add(App *app, Form *form, Error *error) {
    FormWords filled = read_form(form, &app_study(app)->setup, 0);
    Words words = {(const char *const *)filled.words, filled.count};
    return report_entry(app, &filled,
                        action_add(app->session, words, filled.entry.failed, &app->trial, error));
}

void open_add_form(App *app) {
    const Setup *setup = &app_study(app)->setup;
    Form *form = form_open(app, "Add a trial of your own",
                           "For one that cairn suggests, press Escape and then n.", submit_add, 0);
    add_outcomes(form, setup, NULL, false);
    add_settings(form, &setup->space, NULL, "Settings");
}

static bool submit_note(App *app, Form *form, Error *error) {
    return action_note(app->session, form_subject(form), form_text(form, 0), error) &&
           app_report(app, true, NULL);
}

static void open_note_form(App *app) {
    Phrase title = phrase_of("Note on trial %d", app->trial);
    form_add(form_open(app, title.text, NULL, submit_note, app->trial),
             (Field){.label = "note",
                     .text = app_trial(app)->note,
                     .help = "An empty note removes it."});
}

static void mark_failed(App *app) {
    Error error;
    Entry entry = {.failed = true};
    bool done = app_trial(app)->status == TRIAL_PENDING
                    ? action_tell(app->session, app->trial, &entry, &error)
                    : action_edit(app->session, app->trial, &entry, 0, &error);
    app_report(app, done, &error);
}

static void toggle_excluded(App *app) {
    Error error;
    app_report(app, action_exclude(app->session, &app->trial, 1, !app_trial(app)->excluded, &error),
               &error);
}

static void replicate_trial(App *app) {
    Error error;
    app_report(app, action_repeat(app->session, app->trial, &app->trial, &error), &error);
}

void drop_trial(App *app) {
    Error error;
    app_report(app, action_drop(app->session, &app->trial, 1, &error), &error);
}

static void select_neighbour(App *app) {
    const Study *study = app_study(app);
    int index = (int)(app_trial(app) - study->trials) + (key_is(&app->key, "-") ? -1 : 1);
    const Trial *trial = &study->trials[clamp_int(index, 0, study->count - 1)];
    app->trial = trial->id;
    app_say(app, status_ink(trial->status), "selected trial %d, which is %s", trial->id,
            trial_status_name(trial->status));
}

const KeyAction TRIAL_ACTIONS[] = {
    {"select trial", "- +", "select the previous or the next trial", select_neighbour,
     unless_selected, WAITS},
    {"edit", "e", "correct its result, or the settings that were run", open_edit_form,
     unless_selected, CHANGES, "edit"},
    {"failed", "f", "mark it as failed, so that its region is avoided", mark_failed,
     unless_selected, CHANGES, "failed"},
    {"exclude", "X", "leave it out of the model, or bring it back", toggle_excluded,
     unless_selected, CHANGES, "exclude"},
    {"note", "N", "write a note on it", open_note_form, unless_selected, CHANGES, "note"},
    {"replicate", "r", "run its settings once more", replicate_trial, unless_selected, CHANGES,
     "replicate"},
    {"drop", "d", "give it up without a result", drop_trial, unless_selected, CHANGES, "drop"},
    {0},
};
