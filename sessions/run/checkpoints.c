#include "sessions/run/checkpoints.h"

#include "core/domain/results.h"
#include "models/support/memory.h"
#include "sessions/run/folder.h"
#include "sessions/run/process.h"
#include "sessions/store/leases.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void look_in_folder(const char *runs, const Space *space, Trial *trial) {
    TrialState state;
    if (!runs || !trial_state_read(runs, trial->id, &state)) {
        trial->checkpoint = trial->seconds ? CHECKPOINT_NONE : CHECKPOINT_UNKNOWN;
    } else if (state.pruned || settings_changed(runs, space, trial) ||
               !folder_has_files(runs, trial->id)) {
        trial->checkpoint = CHECKPOINT_NONE;
    } else {
        bool sure = !state.attempt.open && state.saved_epoch == state.attempt.to_epoch;
        trial->checkpoint = sure ? CHECKPOINT_SAVED : CHECKPOINT_UNCERTAIN;
        trial->checkpoint_epoch = state.saved_epoch;
    }
}

void checkpoints_find(const Session *session, Study *study) {
    if (!study->setup.epochs)
        return;
    char *runs = runs_find(session);
    bool *leads = allocate(study->count, sizeof *leads);
    study_front(study, leads);
    for (int outcome = 0; outcome < setup_objectives(&study->setup); outcome++) {
        const Trial *best = study_best(study, outcome);
        if (best)
            leads[best - study->trials] = true;
    }
    for (int i = 0; i < study->count; i++)
        if (leads[i])
            look_in_folder(runs, &study->setup.space, &study->trials[i]);
    free(leads);
    free(runs);
}

/* Not by links: a script that saves over its checkpoint would change both. Where the file system
 * can, the copies share their blocks all the same. */
static bool copy_folder(const char *from, const char *to, Error *error) {
    ProcessPlan plan = {.argv = (char *[]){"cp", "-RPT", "--preserve=timestamps", "--reflink=auto",
                                           "--", (char *)from, (char *)to, NULL},
                        .output = memfd_create("cp", MFD_CLOEXEC)};
    Process process;
    Ending ending;
    bool ok = process_start(&process, &plan, error);
    while (ok && !process_ended(&process, &ending))
        poll(&(struct pollfd){.fd = process.socket, .events = POLLIN}, 1, -1);
    if (ok && !ending_clean(ending)) {
        char *said = descriptor_text(plan.output);
        ok = fail(error, "cannot copy %s: %.*s", from, (int)strcspn(said, "\n"), said);
        free(said);
    }
    close(plan.output);
    return ok;
}

/* The state goes last, so that half a copy is never taken for a checkpoint. */
static bool copy_trial(const char *runs, const char *copy, const Space *space, const Trial *trial,
                       bool *copied, Error *error) {
    char *from = trial_folder(runs, trial->id), *to = trial_folder(copy, trial->id);
    int lock = access(from, F_OK) == 0 ? trial_lock(runs, trial->id) : -1;
    TrialState state;
    bool fits = access(from, F_OK) == 0 && trial_state_read(runs, trial->id, &state) &&
                !state.attempt.open && state.attempt.to_epoch <= trial->epochs_run &&
                !settings_changed(runs, space, trial) &&
                (trial->epochs_run || trial->status != TRIAL_PENDING);
    bool ok = !fits || (copy_folder(from, to, error) && settings_write(copy, space, trial, error) &&
                        trial_state_write(copy, trial->id, &state, error));
    *copied = fits && ok;
    if (lock >= 0)
        close(lock);
    free(from);
    free(to);
    return ok;
}

static bool same_curve(const Trial *a, const Trial *b) {
    bool same = a->epochs_run == b->epochs_run && a->curve_count == b->curve_count;
    for (int i = 0; same && i < a->curve_count; i++)
        same = a->curve[i].value == b->curve[i].value;
    return same;
}

bool checkpoints_copy(const Session *session, Session *fork, int *count, Error *error) {
    const Study *study = session_study(fork);
    char *runs = runs_find(session), *moved = NULL;
    char *copy = runs ? runs_open(fork, &moved, error) : NULL;
    bool ok = !runs || copy;
    int *trials = NULL, trial_count = 0;
    *count = 0;
    for (const Trial *trial = study->trials; copy && ok && trial < study->trials + study->count;
         trial++) {
        /* After an undo, a trial of the same number may have been trained anew. */
        const Trial *now = study_find(session_study(session), trial->id);
        bool copied = false;
        if (now && same_curve(now, trial))
            ok = copy_trial(runs, copy, &study->setup.space, trial, &copied, error);
        *count += copied;
        /* One that a run had under way is still a run's to take. */
        if (copied || trial_state_read(runs, trial->id, &(TrialState){0}))
            APPEND(trials, trial_count, trial->id);
    }
    ok = ok && (!trial_count || leases_leave(fork, trials, trial_count, error));
    free(trials);
    free(moved);
    free(copy);
    free(runs);
    return ok;
}
