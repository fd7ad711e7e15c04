/* The context at hand: what is observed and never chosen. */
#include "core/space/spec.h"
#include "models/support/memory.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/live.h"

#include <math.h>
#include <stdlib.h>

const char *unless_context(const App *app) {
    if (!space_has_context(&app_study(app)->setup.space))
        return "this study has no context: S adds one";
    return app->live && !live_state(app->live)->over ? "a run keeps the context that it began with"
                                                     : NULL;
}

const Param *unknown_context(const Space *space) {
    for (int i = 0; i < space->count; i++)
        if (space->params[i].context && isnan(space->params[i].now))
            return &space->params[i];
    return NULL;
}

char **context_words(const Space *space, const double *point, int *count) {
    char **words = allocate(space->count, sizeof *words);
    *count = 0;
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        double value = point ? point[i] : param->now;
        Numeral numeral;
        if (param->context && !isnan(value))
            words[(*count)++] =
                format_text("%s=%s", param->name, param_write(param, value, &numeral));
    }
    return words;
}

void add_context_lines(Form *form, const Space *space, const double *point, int tag) {
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        if (!param->context)
            continue;
        Numeral numeral;
        Phrase help = phrase_of("As you observe it.");
        for (int level = 0; param->kind == PARAM_CATEGORY && level < param->count; level++)
            phrase_add(&help, "%s%s", level ? ", " : " A new level is added to ",
                       param->levels[level].label);
        form_add(form, (Field){.label = param->name,
                               .text = param_write(param, point ? point[i] : param->now, &numeral),
                               .help = help.text,
                               .required = !point || !isnan(point[i]),
                               .tag = tag});
    }
}

bool read_context_lines(App *app, Form *form, int tag, Error *error) {
    char **words = NULL;
    int count = 0;
    bool changed = false;
    for (int i = 0; i < form_count(form); i++)
        if (form_tag(form, i) == tag) {
            APPEND(words, count, format_text("%s=%s", form_label(form, i), form_text(form, i)));
            changed |= form_changed(form, i);
        }
    Words typed = {(const char *const *)words, count};
    /* A new level is saved at once, as a suggestion is about to refer to it. */
    bool done =
        !changed || ((unless_changeable(app) || action_add_levels(app->session, typed, error)) &&
                     app_set_context(app, typed, error));
    if (words)
        list_free(words, count);
    return done;
}

static bool submit_context(App *app, Form *form, Error *error) {
    if (!read_context_lines(app, form, 0, error))
        return false;
    app_say(app, INK_ACCENT, "suggestions, the best and pictures are now for %s",
            context_phrase(&app_study(app)->setup.space).text);
    if (app->after_context.run) {
        app->key = app->after_context.key;
        app->after_context.run(app);
    }
    return true;
}

static void open_form(App *app, const char *intro, void (*then)(App *app)) {
    app->after_context.run = then;
    app->after_context.key = app->key;
    add_context_lines(form_open(app, "The context at hand", intro, submit_context, 0),
                      &app_study(app)->setup.space, NULL, 0);
}

void open_context_form(App *app) {
    open_form(app, "Suggestions, the best and every picture are for this context.", NULL);
}

bool need_context(App *app, void (*action)(App *app)) {
    if (!unknown_context(&app_study(app)->setup.space))
        return true;
    open_form(app, "A suggestion is for a context, and none is known yet. C changes it later.",
              action);
    return false;
}
