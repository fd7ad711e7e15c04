#include "ui/tui/file_job.h"

#include "models/support/memory.h"
#include "sessions/run/checkpoints.h"
#include "ui/tui/demos.h"

#include <stdlib.h>

static void run(void *data, Progress *progress) {
    (void)progress;
    FileJob *job = data;
    job->done = job->work(job, job->error);
}

static void finish(App *app, void *data) {
    FileJob *job = data;
    if (!job->done) {
        form_explain(job->form);
        app_set_dialog(app, job->dialog);
        job->dialog = (Dialog){0};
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
    FileJob *job = data;
    if (job->dialog.data)
        job->dialog.release(job->dialog.data);
    if (job->study)
        study_free(job->study);
    session_close(job->opened);
    free(job->path);
    free(job->message);
}

static const JobKind FILE_JOB = {.label = "working on the file",
                                 .size = sizeof(FileJob),
                                 .work = run,
                                 .finish = finish,
                                 .release = release,
                                 .holds_keys = true};

bool file_job_start(App *app, Form *form, FileWork *work, Error *error) {
    FileJob job = {.form = form, .work = work, .dialog = app->dialog, .error = error};
    app->dialog = (Dialog){0};
    if (app->session) {
        job.study = study_copy(app_study(app));
        checkpoints_find(app->session, job.study);
        job.path = duplicate_text(session_path(app->session));
    }
    jobs_start(app->jobs, &FILE_JOB, &job, NULL);
    return true;
}
