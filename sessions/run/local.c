#include "sessions/run/backend.h"
#include "sessions/run/folder.h"

#include <stdlib.h>

static bool start(Backend *backend, Task *task, const ProcessPlan *plan, Error *error) {
    (void)backend;
    return process_start(&task->process, plan, error);
}

static bool ended(Backend *backend, Task *task, Ending *ending) {
    (void)backend;
    if (task->stopping)
        process_stop(&task->process);
    if (task->process.guard)
        return process_ended(&task->process, ending);
    /* An earlier run's, which ended with that run at the latest. */
    char *record = trial_file(task->runs, task->trial, "ending");
    if (!ending_read(record, ending) || ending->kind == ENDING_UNSTARTED)
        *ending = (Ending){ENDING_STOPPED};
    free(record);
    return true;
}

Backend local_backend(void) {
    return (Backend){.start = start, .ended = ended, .tick = 0.1};
}
