/* A form whose submission reads or writes files, which takes seconds in a large study. It leaves
 * the screen while a job works from it, and comes back with the reason if that fails. Keys wait
 * for the job, which cannot be cancelled: it may be half way through saving. */
#pragma once

#include "ui/tui/widgets/form.h"

typedef struct FileJob FileJob;

/* On the job's thread. It reads the form, and may blame a field, as a Submit does. */
typedef bool FileWork(FileJob *job, Error *error);

struct FileJob {
    Form *form;
    Study *study; /* a copy of what was shown; NULL on the start screen */
    char *path;   /* of that study's file, or NULL */
    /* What a work that succeeds may leave. The job owns both. */
    Session *opened; /* a new study, to show */
    char *message;
    /* Not for the work. */
    FileWork *work;
    Dialog dialog; /* the form's, while it is off the screen */
    Error *error;  /* the form's own */
    bool done;
};

/* For `return file_job_start(app, form, work, error)` in a Submit, which must pass its own error.
 */
bool file_job_start(App *app, Form *form, FileWork *work, Error *error);
