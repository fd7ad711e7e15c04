#include "ui/present/status_json.h"

#include "core/domain/results.h"
#include "ui/present/run_words.h"

#include <math.h>

static void put_best(JsonWriter *json, const Study *study) {
    const Setup *setup = &study->setup;
    json_open_object(json, "best");
    for (int i = 0; i < setup_objectives(setup); i++) {
        const Trial *best = study_best(study, i);
        if (!best) {
            json_put_text(json, setup->outcomes[i].name, NULL);
            continue;
        }
        int epoch;
        json_open_object(json, setup->outcomes[i].name);
        json_put_number(json, "trial", best->id);
        json_put_real(json, "value", trial_result(setup, best, i, &epoch));
        if (epoch)
            json_put_number(json, "epoch", epoch);
        json_close(json);
    }
    json_close(json);
}

static void put_awaited(JsonWriter *json, const Study *study) {
    json_open_object(json, "awaited");
    for (int k = 0; k < study->setup.outcome_count; k++) {
        int count = 0;
        for (int i = 0; i < study->count; i++) {
            if (!result_awaited(&study->setup, &study->trials[i], k))
                continue;
            if (!count++)
                json_open_array(json, study->setup.outcomes[k].name);
            json_put_number(json, NULL, study->trials[i].id);
        }
        if (count)
            json_close(json);
    }
    json_close(json);
}

static void put_pending(JsonWriter *json, const Study *study, const Lease *leases, int count) {
    json_open_array(json, "pending");
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        if (trial->status != TRIAL_PENDING)
            continue;
        int at = first_not_below(leases, count, sizeof *leases, trial->id);
        json_open_object(json, NULL);
        json_put_number(json, "trial", trial->id);
        json_put_point(json, "params", &study->setup.space, trial->point);
        if (study->setup.epochs) {
            json_put_number(json, "from_epoch", trial->epochs_run);
            json_put_number(json, "to_epoch", trial->to_epoch);
        }
        json_put_bool(json, "running",
                      at < count && leases[at].trial == trial->id && leases[at].live);
        json_put_timing(json, study, trial);
        json_close(json);
    }
    json_close(json);
}

void json_put_status(JsonWriter *json, const Session *session, const Lease *leases, int count) {
    const Study *study = session_study(session);
    json_put_number(json, "trials", study->count);
    json_open_object(json, "statuses");
    for (TrialStatus status = 0; status < TRIAL_STATUS_COUNT; status++)
        json_put_number(json, trial_status_name(status), study_count(study, status));
    json_close(json);
    if (study->setup.epochs)
        json_put_number(json, "epochs_spent", study_epochs_spent(study));
    json_put_real(json, "seconds", round(1000 * study_seconds(study)) / 1000);
    put_best(json, study);
    json_put_context(json, &study->setup.space);
    put_awaited(json, study);
    put_pending(json, study, leases, count);
    json_put_number(json, "position", session_position(session));
    json_put_text(json, "last_action", session_action(session, session_position(session))->summary);
    json_put_bool(json, "read_only", session_read_only(session));
}
