/* Results, and corrections to one trial. */
#include "core/domain/results.h"
#include "core/space/spec.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/read/words.h"
#include "ui/present/findings.h"
#include "ui/present/wording.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/awaited.h"
#include "ui/tui/widgets/form.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *unless_selected(const App *app) {
    return app_trial(app) ? NULL : "there are no trials yet: n suggests one";
}

const Trial *trial_to_tell(const App *app) {
    const Study *study = app_study(app);
    const Trial *selected = app_trial(app);
    if (selected && awaits_any(&study->setup, selected, ALL_OUTCOMES))
        return selected;
    return pending_trial(app) ?: first_awaiting(study);
}

/* The tags of a trial's form. */
enum { OTHER_LINE, VALUE_LINE, CONTEXT_LINE, LABEL_LINE, SETTING_LINE };

static const char *value_help(const Setup *setup, const Trial *trial, int outcome) {
    int measured = 0;
    for (int i = 0; i < setup->outcome_count; i++)
        measured += !setup->outcomes[i].formula;
    if (setup->epochs && outcome)
        return "A value for each epoch, or only for the last. Leave it empty if it is not in yet.";
    if (setup->epochs)
        return "The value after each further epoch, apart by spaces. nan means that it diverged, "
               "and - an epoch without validation.";
    if (!trial)
        return "A number, or \"failed\". Leave it empty to run the trial later.";
    return measured > 1
               ? "A number, or \"failed\". Leave it empty if it is not in yet: it is then awaited."
               : "Type the number and press Enter, or \"failed\" if there is no result.";
}

/* When `telling`, only those that the trial lacks, and Enter passes through them. */
static void add_outcomes(Form *form, const Setup *setup, const Trial *trial, bool telling) {
    for (int i = 0; i < setup->outcome_count; i++) {
        const Outcome *outcome = &setup->outcomes[i];
        if (outcome->formula ||
            (telling && trial->status != TRIAL_PENDING && !result_awaited(setup, trial, i)))
            continue;
        Numeral known =
            trial && !isnan(trial->values[i]) ? number_exact(trial->values[i]) : (Numeral){""};
        form_add(form,
                 (Field){.label = outcome->name,
                         .text = trial && trial->states[i] == VALUE_FAILED ? "failed" : known.text,
                         .placeholder = trial && result_awaited(setup, trial, i) ? "awaited" : NULL,
                         .help = value_help(setup, trial, i),
                         .enter = telling ? ENTER_MOVES_TO_EMPTY : ENTER_SUBMITS,
                         .tag = VALUE_LINE});
    }
}

static void add_setting(Form *form, const Param *param, const double *value, int tag) {
    Numeral numeral;
    char *spec = spec_write(param);
    form_add(form, (Field){.label = param->name,
                           .text = value ? param_write(param, *value, &numeral) : "",
                           .placeholder = spec_values(spec),
                           .help = spec,
                           .required = !value && !param->when_count,
                           .tag = tag});
    free(spec);
}

/* All that follows the values. `trial` is NULL for a new one. */
static void add_columns(Form *form, const Setup *setup, const Trial *trial, const char *heading) {
    const Space *space = &setup->space;
    if (space_has_context(space))
        form_divide(form,
                    setup->label_count ? "Context as it was, and labels" : "Context, as it was");
    else if (setup->label_count)
        form_divide(form, "Labels");
    add_context_lines(form, space, trial ? trial->point : NULL, CONTEXT_LINE);
    for (int i = 0; i < setup->label_count; i++)
        form_add(form, (Field){.label = setup->labels[i],
                               .text = trial ? trial_label(trial, setup->labels[i]) : NULL,
                               .help = "A label: any text, which stays with the trial.",
                               .tag = LABEL_LINE});
    form_divide(form, heading);
    for (int i = 0; i < space->count; i++)
        if (!space->params[i].context)
            add_setting(form, &space->params[i], trial ? &trial->point[i] : NULL, SETTING_LINE);
}

void open_what_if_form(App *app, const double *point, Submit *submit) {
    const Space *space = &app_study(app)->setup.space;
    Form *form = form_open(app, "What would happen at these settings?", NULL, submit, 0);
    for (int i = 0; i < space->count; i++)
        if (!space->params[i].context)
            add_setting(form, &space->params[i], point ? &point[i] : NULL, i);
    form_divide(form, "Context");
    for (int i = 0; i < space->count; i++)
        if (space->params[i].context)
            add_setting(form, &space->params[i], point ? &point[i] : &space->params[i].now, i);
}

bool read_what_if_form(Form *form, const Space *space, double *point, Error *error) {
    for (int i = 0; i < space->count; i++)
        point[i] = space->params[i].context ? space->params[i].now : NAN;
    for (int line = 0; line < form_count(form); line++) {
        int i = form_tag(form, line);
        if (i < space->count && form_given(form, line) &&
            !param_read(&space->params[i], form_text(form, line), &point[i], error))
            return form_blame(form, line);
    }
    return true;
}

/* What a trial's form holds, as the words that actions take. */
typedef struct {
    char **words; /* the values, and then the settings and labels */
    int count;
    Entry entry;
    bool new_context;
} FormWords;

/* A value that was rubbed out is awaited again. A curve is typed as a word for each epoch, and a
 * comma may follow each; they are quoted, so that a decimal comma cannot pass for two values. */
static char *value_word(const Form *form, int field, const Setup *setup) {
    char *word, *text = duplicate_text(form_given(form, field) ?: "-"), *rest = text;
    size_t size;
    FILE *out = open_memstream(&word, &size);
    fprintf(out, "%s=%s", form_label(form, field), setup->epochs ? "" : text);
    for (char *epoch; setup->epochs && (epoch = strtok_r(rest, " ", &rest));) {
        int length = (int)strlen(epoch);
        fprintf(out, "%s\"%.*s\"", epoch == text ? "" : ",",
                length - (length > 1 && epoch[length - 1] == ','), epoch);
    }
    fclose(out);
    free(text);
    return word;
}

/* Only what was changed, unless `all`. "failed" on the first line is of the whole trial, unless
 * that has a number. */
static FormWords read_form(const Form *form, const Setup *setup, bool has_values, bool all) {
    for (int i = 0; i < form_count(form); i++)
        has_values |= form_tag(form, i) == VALUE_LINE && form_given(form, i) &&
                      !word_failed(form_text(form, i));
    FormWords filled = {.entry.failed = form_tag(form, 0) == VALUE_LINE && form_changed(form, 0) &&
                                        word_failed(form_text(form, 0)) &&
                                        (!has_values || setup->epochs)};
    for (int i = 0; i < form_count(form) && !filled.entry.failed; i++)
        if (form_tag(form, i) == VALUE_LINE && form_changed(form, i))
            APPEND(filled.words, filled.count, value_word(form, i, setup));
    int values = filled.count;
    for (int i = 0; i < form_count(form); i++) {
        int tag = form_tag(form, i);
        if (tag > VALUE_LINE && (form_changed(form, i) || (all && form_given(form, i))) &&
            (form_given(form, i) || tag == LABEL_LINE))
            APPEND(filled.words, filled.count,
                   format_text("%s=%s", form_label(form, i), form_text(form, i)));
        filled.new_context |= tag == CONTEXT_LINE && form_changed(form, i);
    }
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
    const Study *study = app_study(app);
    /* The latest trial's context, just typed, is fresher than the one that was given before it. */
    if (filled->new_context && study->trials[study->count - 1].id == id)
        app_set_context(app, (Words){0}, &(Error){0});
    const Trial *trial = study_find(app_study(app), id);
    const char *doubt = trial ? trial_doubt(app_study(app), trial) : NULL;
    if (doubt)
        app_say(app, INK_WARN, "Saved trial %d. %s", id, doubt);
    return true;
}

static Form *open_trial_form(App *app, const Trial *trial, const char *verb, const char *intro,
                             Submit *submit) {
    const Setup *setup = &app_study(app)->setup;
    Phrase title = phrase_of("%s trial %d", verb, trial->id);
    if (setup->epochs && trial->status == TRIAL_PENDING)
        phrase_add(&title, ", %s", stint_phrase(trial->epochs_run, trial->to_epoch, true).text);
    app->trial = trial->id;
    return form_open(app, title.text, intro, submit, trial->id);
}

static bool submit_result(App *app, Form *form, Error *error) {
    const Trial *trial = study_find(app_study(app), form_subject(form));
    bool was_pending = !trial || trial->status == TRIAL_PENDING;
    FormWords filled = read_form(form, &app_study(app)->setup, !was_pending, false);
    if (!filled.entry.failed && !filled.entry.values.count && (was_pending || !filled.count)) {
        report_entry(app, &filled, false);
        return form_blame(form, 0) ||
               fail(error, "%s is needed",
                    form_tag(form, 1 % form_count(form)) == VALUE_LINE ? "at least one value"
                                                                       : form_label(form, 0));
    }
    if (!report_entry(app, &filled,
                      action_tell(app->session, form_subject(form), &filled.entry, error)))
        return false;
    /* On down the plate, for the same kind of entry. */
    const Study *study = app_study(app);
    unsigned told = 0;
    for (int i = 0; i < form_count(form); i++) {
        int outcome = setup_find_outcome(&study->setup, form_label(form, i));
        if (form_tag(form, i) == VALUE_LINE && form_given(form, i) && outcome >= 0)
            told |= 1U << outcome;
    }
    const Trial *next = was_pending ? pending_trial(app)
                        : app_trial(app)
                            ? next_awaiting(study, (int)(app_trial(app) - study->trials) + 1, told)
                            : NULL;
    if (!next && app_trial(app) && awaits_any(&study->setup, app_trial(app), ALL_OUTCOMES))
        next = first_awaiting(study);
    app->trial = next ? next->id : app->trial;
    return true;
}

void open_result_form(App *app, const Trial *trial) {
    const Setup *setup = &app_study(app)->setup;
    Phrase known = {0};
    for (int i = 0; trial->status != TRIAL_PENDING && i < setup->outcome_count; i++)
        if (!isnan(trial_result(setup, trial, i, NULL)) && !setup->outcomes[i].formula)
            phrase_add(&known, "%s%s=%s",
                       *known.text ? " " : "In already: ", setup->outcomes[i].name,
                       value_numeral(trial_result(setup, trial, i, NULL)).text);
    Form *form =
        open_trial_form(app, trial, "Result of", *known.text ? known.text : NULL, submit_result);
    add_outcomes(form, setup, trial, true);
    add_columns(form, setup, trial, "Settings: change any that you ran differently");
}

static bool submit_edit(App *app, Form *form, Error *error) {
    const Setup *setup = &app_study(app)->setup;
    FormWords filled = read_form(form, setup, false, false);
    int epoch = 0, line = 0;
    while (line + 1 < form_count(form) && form_tag(form, line) == VALUE_LINE)
        line++;
    return report_entry(
        app, &filled,
        (!setup->epochs || !filled.entry.values.count ||
         form_int(form, line, 1, setup->epochs, &epoch, error)) &&
            ((!filled.count && !filled.entry.failed) ||
             action_edit(app->session, form_subject(form), &filled.entry, epoch, error)));
}

static void open_edit_form(App *app) {
    const Setup *setup = &app_study(app)->setup;
    Form *form = open_trial_form(app, app_trial(app), "Edit", NULL, submit_edit);
    add_outcomes(form, setup, app_trial(app), false);
    if (setup->epochs)
        form_add(form, (Field){.label = "from epoch",
                               .text = "1",
                               .help = "The first epoch that the values replace.",
                               .required = true});
    add_columns(form, setup, app_trial(app), "Settings as run; the planned ones are kept too");
}

static bool submit_add(App *app, Form *form, Error *error) {
    FormWords filled = read_form(form, &app_study(app)->setup, false, true);
    Words words = {(const char *const *)filled.words, filled.count};
    return report_entry(app, &filled,
                        action_add(app->session, words, filled.entry.failed, &app->trial, error));
}

void open_add_form(App *app) {
    const Setup *setup = &app_study(app)->setup;
    Form *form = form_open(app, "Add a trial of your own",
                           "For one that cairn suggests, press Escape and then n.", submit_add, 0);
    add_outcomes(form, setup, NULL, false);
    add_columns(form, setup, NULL, "Settings");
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
    Asked asked;
    int count;
    char **words = context_words(&app_study(app)->setup.space, NULL, &count);
    Words context = {(const char *const *)words, count};
    if (app_report(app, action_replicate_at(app->session, app->trial, 1, context, &asked, &error),
                   &error))
        app->trial = asked.ids[0];
    list_free(words, count);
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
