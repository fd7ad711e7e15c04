#include "ui/tui/file_job.h"

#include "models/support/memory.h"
#include "ui/tui/demos.h"

#include <stdlib.h>

typedef struct {
    FileJob job;
    FileWork *work;
    Dialog dialog; /* the form's, while it is off the screen */
    Error *error;  /* the form's own */
    bool done;
} Outing;

static void run(void *data, Progress *progress) {
    (void)progress;
    Outing *outing = data;
    outing->done = outing->work(&outing->job, outing->error);
}

static void finish(App *app, void *data) {
    Outing *outing = data;
    FileJob *job = &outing->job;
    if (!outing->done) {
        form_explain(job->form);
        app_set_dialog(app, outing->dialog);
        outing->dialog = (Dialog){0};
        return;
    }
    if (job->opened)
        show_new_study(app, job->opened);
    job->opened = NULL;
    app_refresh(app);
    if (job->message)
        app_say(app, INK_ACCENT, "%s", job->message);
}

static void release(void *data) {
    Outing *outing = data;
    if (outing->dialog.data)
        outing->dialog.release(outing->dialog.data);
    if (outing->job.study)
        study_free(outing->job.study);
    session_close(outing->job.opened);
    free(outing->job.path);
    free(outing->job.message);
}

static const JobKind OUTING = {.label = "working on the file",
                               .size = sizeof(Outing),
                               .work = run,
                               .finish = finish,
                               .release = release,
                               .holds_keys = true};

bool file_job_start(App *app, Form *form, FileWork *work, Error *error) {
    Outing outing = {{form}, work, app->dialog, error};
    app->dialog = (Dialog){0};
    if (app->session) {
        outing.job.study = study_copy(app_study(app));
        outing.job.path = duplicate_text(session_path(app->session));
    }
    jobs_start(app->jobs, &OUTING, &outing, NULL);
    return true;
}
