#include "ui/library/holding.h"

#include "models/support/memory.h"
#include "sessions/actions/report.h"

#include <stdlib.h>
#include <time.h>

static HeldTrial *find_held(const cairn_study *study, int trial) {
    for (int i = 0; i < study->held_count; i++)
        if (study->held[i].trial == trial)
            return &study->held[i];
    return NULL;
}

int hold_run(const Call *call, int trial) {
    return find_held(call->study, trial) ? call->study->run : 0;
}

int hold_granted_epochs(const Call *call, int trial) {
    const HeldTrial *held = find_held(call->study, trial);
    return held ? held->granted_epochs : 0;
}

void hold_forget(Call *call, int trial) {
    HeldTrial *held = find_held(call->study, trial);
    if (held)
        *held = call->study->held[--call->study->held_count];
}

bool hold_heartbeat(Call *call) {
    cairn_study *study = call->study;
    if (!study->run || time(NULL) < study->seen + HEARTBEAT_SECONDS)
        return true;
    study->seen = time(NULL);
    return run_heartbeat(call->session, study->run, &call->error);
}

/* Leaves `held` alone if no trial is waiting. */
static bool take_waiting(Call *call, const double *fixed, HeldTrial *held) {
    int lease_count, count;
    Lease *leases = leases_list(call->session, &lease_count, &call->error);
    if (!leases)
        return false;
    int *trials = leases_waiting(session_study(call->session), leases, lease_count, fixed, &count);
    bool ok = true, taken = false;
    for (int i = 0; ok && !taken && i < count; i++) {
        ok = lease_take(call->session, &(Lease){.trial = trials[i], .run = call->study->run},
                        &taken, &call->error);
        if (ok && taken)
            *held = (HeldTrial){.trial = trials[i],
                                .granted_epochs = trial_granted_epochs(
                                    study_find(session_study(call->session), trials[i]))};
    }
    free(trials);
    free(leases);
    return ok;
}

static bool take_next(Call *call, const Request *request, Words fixes, HeldTrial *held) {
    Question question = {.request = *request};
    if (!action_add_levels(call->session, fixes, &call->error) ||
        !question_fix(&question, &session_study(call->session)->setup.space, fixes, &call->error) ||
        !take_waiting(call, question.request.fixed, held))
        return false;
    if (held->trial)
        return true;
    Asked asked;
    if (!action_ask(call->session, call->study->run, &question.request, &asked, &call->error))
        return false;
    held->trial = asked.ids[0];
    return true;
}

bool hold_next(Call *call, const Request *request, Words fixes, int *trial) {
    cairn_study *study = call->study;
    if (!study->run) {
        int run;
        if (!run_begin(call->session, &run, &call->error))
            return false;
        study->run = run;
        study->seen = time(NULL);
    }
    HeldTrial next = {0};
    if (!hold_heartbeat(call) || !take_next(call, request, fixes, &next))
        return false;
    APPEND(study->held, study->held_count, next);
    *trial = next.trial;
    return true;
}

bool hold_restart(Call *call, int trial, int *fresh) {
    cairn_study *study = call->study;
    if (!hold_run(call, trial) || !session_study(call->session)->setup.epochs)
        return fail_usage(&call->error, "trial %d is not a run with epochs that is held", trial);
    int id;
    if (!action_restart(call->session, study->run, trial, &id, &call->error))
        return false;
    hold_forget(call, trial);
    APPEND(study->held, study->held_count, (HeldTrial){.trial = id});
    *fresh = id;
    return true;
}

bool hold_release(Call *call, int trial) {
    cairn_study *study = call->study;
    int run = study->run;
    bool held = hold_run(call, trial);
    hold_forget(call, trial);
    if (study->held_count)
        return !held || lease_release(call->session, run, trial, &call->error);
    study->run = 0;
    return !run || run_end(call->session, run, &call->error);
}
