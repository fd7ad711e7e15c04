/* What a running trial reports. Declared in leases.h. */
#include "sessions/leases.h"

#include "sessions/actions/results.h"
#include "sessions/store/internal.h"

#include <math.h>

/* Where a process that first reports `epoch` must have started: after the epochs run so far, or at
 * the checkpoint of an interrupted stint, or else from scratch. */
static int starting_epoch(const Study *study, const Trial *trial, int epoch) {
    if (epoch > trial->epochs_run)
        return trial->epochs_run;
    for (int i = study->stint_count - 1; i >= 0; i--)
        if (study->stints[i].trial == trial->id)
            return epoch > study->stints[i].from_epoch ? study->stints[i].from_epoch : 0;
    return 0;
}

static bool has_epoch(const Trial *trial, int epoch) {
    int place = trial->curve_count;
    while (place && trial->curve[place - 1].epoch > epoch)
        place--;
    return place && trial->curve[place - 1].epoch == epoch;
}

static void land_epochs(const Study *study, const Report *report, Trial *trial) {
    int after = report->after;
    for (int i = 0; i < report->epoch_count; i++) {
        CurvePoint at = report->epochs[i];
        if (at.epoch < 1 || at.epoch > study->setup.epochs)
            continue;
        if (!after || at.epoch < after)
            after = starting_epoch(study, trial, at.epoch);
        trial->epochs_spent += at.epoch - after;
        after = at.epoch;
        if (at.epoch > trial->epochs_run)
            trial->epochs_run = at.epoch;
        bool ignored = report->diverged && i == report->epoch_count - 1;
        if (isfinite(at.value) && !ignored && !has_epoch(trial, at.epoch))
            trial_set_epoch(trial, at.epoch, at.value);
    }
}

static void land_stint(const Study *study, const Report *report, Trial *trial) {
    bool pending = trial->status == TRIAL_PENDING;
    if (!pending && trial->status != TRIAL_FROZEN && trial->status != TRIAL_DROPPED)
        return;
    land_epochs(study, report, trial);
    if (trial->status == TRIAL_DROPPED)
        return;
    if (report->diverged)
        trial->status = TRIAL_DIVERGED;
    else if (pending && report->end == REPORT_FAILED)
        trial->status = TRIAL_FAILED;
    else if (!pending || report->end == REPORT_ENDED)
        trial_pause(&study->setup, trial);
}

typedef struct {
    int run;
    const Report *report;
} Reporting;

static bool decide_report(Change *change, const Study *study, void *context, Error *error) {
    const Reporting *reporting = context;
    const Report *report = reporting->report;
    change->run = reporting->run;
    if (report->end != REPORT_GOING)
        let_go(change->session, change->run, report->trial);
    Trial *trial = change_trial(change, report->trial, error);
    if (!trial)
        return true;
    if (study->setup.epochs)
        land_stint(study, report, trial);
    else if (trial->status == TRIAL_PENDING && (report->values || report->end != REPORT_GOING))
        trial_finish(&study->setup, trial, report->end == REPORT_FAILED ? NULL : report->values);
    change_describe(change, "ran trial %d: %s%s%s", trial->id,
                    trial_phrase(&study->setup, trial).text, report->why ? ": " : "",
                    report->why ? report->why : "");
    return true;
}

bool action_report(Session *session, int run, const Report *report, Error *error) {
    return session_change(session, ACTION_REPORT, decide_report, &(Reporting){run, report}, error);
}
