#include "ui/library/holding.h"

#include "models/support/memory.h"
#include "sessions/actions/report.h"

#include <stdlib.h>
#include <time.h>

int hold_run(const Call *call, int trial) {
    for (int i = 0; i < call->study->held_count; i++)
        if (call->study->held[i] == trial)
            return call->study->run;
    return 0;
}

void hold_forget(Call *call, int trial) {
    cairn_study *study = call->study;
    for (int i = 0; i < study->held_count; i++)
        if (study->held[i] == trial)
            study->held[i] = study->held[--study->held_count];
}

bool hold_heartbeat(Call *call) {
    cairn_study *study = call->study;
    if (!study->run || time(NULL) < study->seen + HEARTBEAT_SECONDS)
        return true;
    study->seen = time(NULL);
    return run_heartbeat(call->session, study->run, &call->error);
}

/* The first trial that was queued, or whose holder has gone; or 0. False on failure. */
static bool find_waiting(Call *call, int *trial) {
    int count;
    Lease *leases = leases_list(call->session, &count, &call->error);
    if (!leases)
        return false;
    const Study *study = session_study(call->session);
    *trial = 0;
    for (int i = 0, next = 0; !*trial && i < study->count; i++) {
        const Trial *candidate = &study->trials[i];
        bool leased = next < count && leases[next].trial == candidate->id;
        if (leased ? !leases[next].live : candidate->queued)
            *trial = candidate->id;
        next += leased;
    }
    free(leases);
    return true;
}

/* Leaves 0 if none is waiting. */
static bool take_waiting(Call *call, int *trial) {
    for (bool taken = false; !taken;) {
        if (!find_waiting(call, trial))
            return false;
        if (!*trial)
            break;
        Lease lease = {.trial = *trial, .run = call->study->run};
        if (!lease_take(call->session, &lease, &taken, &call->error))
            return false;
    }
    return true;
}

static bool ask_held(Call *call, const Request *request, Words fixes, int *trial) {
    Question question = {.request = *request};
    Asked asked;
    if (!action_add_levels(call->session, fixes, &call->error) ||
        !question_fix(&question, &session_study(call->session)->setup.space, fixes, &call->error) ||
        !action_ask(call->session, call->study->run, &question.request, &asked, &call->error))
        return false;
    *trial = asked.ids[0];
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
    int next;
    if (!hold_heartbeat(call) || !take_waiting(call, &next) ||
        (!next && !ask_held(call, request, fixes, &next)))
        return false;
    APPEND(study->held, study->held_count, next);
    *trial = next;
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
    APPEND(study->held, study->held_count, id);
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
