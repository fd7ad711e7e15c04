#include "ui/tui/errand.h"

#include "models/support/memory.h"
#include "ui/tui/demos.h"

#include <stdlib.h>

typedef struct {
    Errand errand;
    Chore *chore;
    Dialog dialog; /* the form's, while it is off the screen */
    Error *error;  /* the form's own */
    bool done;
} Outing;

static void work(void *data, Progress *progress) {
    (void)progress;
    Outing *outing = data;
    outing->done = outing->chore(&outing->errand, outing->error);
}

static void finish(App *app, void *data) {
    Outing *outing = data;
    Errand *errand = &outing->errand;
    if (!outing->done) {
        form_explain(errand->form);
        app_set_dialog(app, outing->dialog);
        outing->dialog = (Dialog){0};
        return;
    }
    if (errand->opened)
        show_new_study(app, errand->opened);
    errand->opened = NULL;
    app_refresh(app);
    if (errand->message)
        form_say(app, errand->form, errand->message);
}

static void release(void *data) {
    Outing *outing = data;
    if (outing->dialog.data)
        outing->dialog.release(outing->dialog.data);
    if (outing->errand.study)
        study_free(outing->errand.study);
    session_close(outing->errand.opened);
    free(outing->errand.path);
    free(outing->errand.message);
    free(outing);
}

static const JobKind OUTING = {"working on the file", work, finish, release, .holds_keys = true};

bool errand_start(App *app, Form *form, Chore *chore, Error *error) {
    Outing outing = {{form}, chore, app->dialog, error};
    app->dialog = (Dialog){0};
    if (app->session) {
        outing.errand.study = study_copy(app_study(app));
        outing.errand.path = duplicate_text(session_path(app->session));
    }
    jobs_start(app->jobs, &OUTING, duplicate(&outing, 1, sizeof outing));
    return true;
}
