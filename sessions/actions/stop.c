#include "sessions/actions/stop.h"

#include "sessions/actions/results.h"
#include "sessions/store/leases.h"

typedef struct {
    int run, trial;
    const char *reason;
} EarlyStop;

static bool decide_stop(Change *change, const Study *study, void *context, Error *error) {
    const EarlyStop *stop = context;
    change_by_run(change, stop->run);
    lease_let_go(change_session(change), stop->run, stop->trial);
    Trial *trial = change_trial(change, stop->trial, error);
    if (!trial)
        return false;
    if (trial->status == TRIAL_PENDING)
        trial_pause(&study->setup, trial);
    trial->no_checkpoint = true;
    change_describe(change, "ran trial %d: %s. %s", trial->id,
                    trial_phrase(&study->setup, trial).text, stop->reason);
    return true;
}

bool action_stop(Session *session, int run, int trial, const char *reason, Error *error) {
    return session_change(session, ACTION_REPORT, decide_stop,
                          &(EarlyStop){.run = run, .trial = trial, .reason = reason}, error);
}
