/* Moving a study on: suggestions, batches, whole steps and auto-play. */
#include "core/model/model.h"
#include "core/space/spec.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/live.h"
#include "ui/tui/widgets/form.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double PLAY_SECONDS = 0.35;

/* What follows a suggestion: the built-in objective's value, or the form for a run sheet. */
typedef enum { THEN_NOTHING, THEN_MEASURE, THEN_SHEET } Sequel;

typedef struct {
    SharedModel *model; /* of the study, if it was ready; otherwise there is `study` */
    Study *study;
    int position;
    Request request; /* owns `fixed` and `shared` */
    int width;       /* of those */
    Sequel sequel;
    bool found;
    Proposals proposals;
    Error error;
} AskJob;

static void begin(App *app, const Request *request, Sequel sequel);

static void open_sheet_form(App *app) {
    for (const KeyAction *action = FILE_ACTIONS; action->name; action++)
        if (!strcmp(action->name, "sheet"))
            action->run(app);
}

static void work(void *data, Progress *progress) {
    AskJob *job = data;
    job->request.cancel = &progress->cancel;
    job->found =
        job->model ? model_suggest(job->model->fitted, &job->request, &job->proposals, &job->error)
                   : study_suggest(job->study, &job->request, &job->proposals, &job->error);
}

static void finish(App *app, void *data) {
    AskJob *job = data;
    Asked asked = {0};
    app_travel(app, 0);
    bool done =
        job->found &&
        (job->sequel == THEN_MEASURE
             ? action_step(app->session, &job->proposals, job->position, &asked, &job->error)
             : action_accept(app->session, 0, &job->proposals, job->position, &asked, &job->error));
    if (!done && job->found && session_position(app->session) != job->position &&
        session_study(app->session)->setup.space.count == job->width) {
        app_follow(app);
        begin(app, &job->request, job->sequel);
    } else if (app_report(app, done, &job->error)) {
        app->trial = asked.ids[0];
        if (job->sequel == THEN_SHEET && !app->dialog.data)
            open_sheet_form(app);
    } else {
        /* A value typed ahead must not land on some other trial. */
        app->quit = app->held_count && key_is(&app->held[app->held_count - 1], "q");
        app_discard_keys(app);
        set_playing(app, false);
    }
}

static void release(void *data) {
    AskJob *job = data;
    model_release(job->model);
    if (job->study)
        study_free(job->study);
    if (job->found)
        proposals_free(&job->proposals);
    free((double *)job->request.fixed);
    free((bool *)job->request.shared);
}

static const JobKind ASKING = {.label = "choosing the next trial",
                               .size = sizeof(AskJob),
                               .work = work,
                               .finish = finish,
                               .release = release,
                               .on_request = true,
                               .holds_keys = true};

static void begin(App *app, const Request *request, Sequel sequel) {
    SharedModel *model = app_model(app);
    int width = app_study(app)->setup.space.count;
    AskJob job = {.position = app->position, .request = *request, .width = width, .sequel = sequel};
    if (model)
        job.model = model_hold(model);
    else
        job.study = study_copy(app_study(app));
    if (request->fixed)
        job.request.fixed = duplicate(request->fixed, width, sizeof(double));
    if (request->shared)
        job.request.shared = duplicate(request->shared, width, sizeof(bool));
    jobs_start(app->jobs, &ASKING, &job, NULL);
}

void start_asking(App *app, const Request *request) {
    begin(app, request, THEN_NOTHING);
}

static void ask_next(App *app) {
    if (need_context(app, ask_next))
        start_asking(app, &(Request){.acquisition = app->acquisition});
}

enum { BATCH_COUNT, BATCH_FIXED, BATCH_SHARED, BATCH_SHEET };
enum { CONTEXT_LINE = 1 };

static bool submit_batch(App *app, Form *form, Error *error) {
    if (!read_context_lines(app, form, CONTEXT_LINE, error))
        return false;
    const Space *space = &app_study(app)->setup.space;
    Question question = {.request.acquisition = app->acquisition};
    Words fixed;
    if (!form_int(form, BATCH_COUNT, 1, MAX_BATCH, &question.request.count, error))
        return false;
    if (!form_words(form, BATCH_FIXED, &fixed, error) ||
        !question_fix(&question, space, fixed, error))
        return form_blame(form, BATCH_FIXED);
    const char *text = form_text(form, BATCH_SHARED);
    int count = 0;
    char **names = *text ? list_split(text, &count, error) : NULL;
    bool ok = (names || !*text) &&
              question_share(&question, space, (Words){(const char **)names, count}, error);
    if (names)
        list_free(names, count);
    if (!ok)
        return form_blame(form, BATCH_SHARED);
    begin(app, &question.request, form_choice(form, BATCH_SHEET) ? THEN_SHEET : THEN_NOTHING);
    return true;
}

static void open_batch_form(App *app) {
    Form *form = form_open(app, "Suggest a batch", NULL, submit_batch, 0);
    form_add(form, (Field){.label = "trials",
                           .text = "4",
                           .help = "How many to run side by side.",
                           .required = true});
    form_add(form, (Field){.label = "hold fixed",
                           .placeholder = "NAME=VALUE ...",
                           .help = "Settings that every trial must have."});
    form_add(form,
             (Field){.label = "share",
                     .placeholder = "NAME, NAME ...",
                     .help = "Parameters that cairn chooses once for the whole batch, such as one "
                             "temperature for a plate."});
    static const char *const SHEET[] = {"none", "write one", NULL};
    form_add(form, (Field){.label = "run sheet",
                           .help = "Its form follows: a workbook or a CSV file, and the plate to "
                                   "lay the trials out on.",
                           .choices = SHEET});
    if (space_has_context(&app_study(app)->setup.space))
        form_divide(form, "Context");
    add_context_lines(form, &app_study(app)->setup.space, NULL, CONTEXT_LINE);
}

const char *unless_changeable(const App *app) {
    if (app->past)
        return "this is the past: Escape returns to the present, and R rewinds the study to here";
    if (app->detached)
        return "the file was replaced or is gone: s saves what is shown as a new file; O opens the "
               "file as it is now";
    return session_read_only(app->session) ? "this file is read-only: s saves a copy to work on"
                                           : NULL;
}

static const char *unless_automatic(const App *app) {
    if (app->live && live_state(app->live)->over)
        return "the run is over: q leaves, and the next 'cairn run' carries on";
    if (!app->live && !app_study(app)->setup.problem)
        return "this study's results come from you: n suggests a trial, and Enter takes its result";
    return unless_changeable(app);
}

static void step(App *app) {
    Error error;
    const Trial *pending = pending_trial(app);
    if (app->live) {
        live_step(app);
    } else if (pending) {
        app->trial = pending->id;
        if (!app_report(app, action_measure(app->session, app->trial, &error), &error))
            set_playing(app, false);
    } else if (need_context(app, step)) {
        begin(app, &(Request){.acquisition = app->acquisition}, THEN_MEASURE);
    }
}

void set_playing(App *app, bool playing) {
    bool changed = app->playing != playing;
    app->playing = playing;
    app->next_step = 0;
    if (changed && app->live)
        live_play(app->live, playing);
}

static void toggle_playing(App *app) {
    set_playing(app, !app->playing);
}

void play_on(App *app) {
    if (!app->playing || app->live || seconds_now() < app->next_step)
        return;
    if (app->past || app->dialog.data) {
        set_playing(app, false);
    } else if (!jobs_state(app->jobs).kind) { /* Every step is seen before the next is taken. */
        app->next_step = seconds_now() + PLAY_SECONDS;
        step(app);
    }
}

/* Some form always opens, so that a value that is typed next never acts as keys. */
static void take_result(App *app) {
    const Trial *trial = trial_to_tell(app);
    if (trial && !live_running(app->live, trial->id))
        open_result_form(app, trial);
    else
        open_add_form(app);
}

static const char *unless_begun(const App *app) {
    return app->position > 1 ? NULL : "there is nothing to undo";
}

const KeyAction STEP_ACTIONS[] = {
    {"step", "Space", "suggest a trial and evaluate it", step, unless_automatic, CHANGES, "step"},
    {"play", "p", "keep stepping, or pause", toggle_playing, unless_automatic, 0, "play"},
    {"next", "n", "suggest the next trial", ask_next, NULL, CHANGES, "next"},
    {"result", "Enter", "type a pending or awaited result, or else add one", take_result, NULL,
     CHANGES, "result"},
    {"undo", "u", "take back the last change", undo_last, unless_begun, CHANGES, "undo"},
    {"batch", "b", "suggest several trials to run together", open_batch_form, NULL, CHANGES},
    {"add", "A", "add a result, or a trial, of your own", open_add_form, NULL, CHANGES},
    {0},
};
