#include "sessions/actions/report.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/actions/results.h"

#include <math.h>
#include <stdlib.h>

static bool has_epoch(OutcomeCurve curve, int epoch) {
    int place = first_not_below(curve.points, curve.count, sizeof(CurvePoint), epoch);
    return place < curve.count && curve.points[place].epoch == epoch;
}

/* Puts reported values, or NULL for none, in the order that the study's outcomes have now. */
static EpochValues in_order(const Setup *setup, const Report *report, const double *values) {
    EpochValues ordered = {0};
    for (int i = 0; i < setup->outcome_count; i++) {
        int from =
            report->setup ? setup_outcome_index(report->setup, setup->outcomes[i].number) : i;
        ordered.values[i] = !values || from < 0 || setup->outcomes[i].formula ? NAN : values[from];
    }
    return ordered;
}

static void apply_epochs(const Study *study, const Report *report, Trial *trial) {
    int after = report->after;
    for (int i = 0; i < report->epoch_count; i++) {
        EpochValues at = in_order(&study->setup, report, report->epochs[i].values);
        at.epoch = report->epochs[i].epoch;
        if (at.epoch < 1 || at.epoch > study->setup.epochs)
            continue;
        trial->epochs_spent += max_int(at.epoch - after, 0);
        after = at.epoch;
        trial->epochs_run = max_int(trial->epochs_run, at.epoch);
        bool ignored = report->diverged && i == report->epoch_count - 1;
        for (int k = 0; !ignored && k < study->setup.outcome_count; k++)
            if (isfinite(at.values[k]) &&
                (report->revises || !has_epoch(trial_curve(trial, k), at.epoch)))
                trial_set_curve_value(trial, k, at.epoch, at.values[k]);
    }
}

static void apply_stint(const Study *study, const Report *report, Trial *trial) {
    bool pending = trial->status == TRIAL_PENDING;
    if (!pending && trial->status != TRIAL_FROZEN && trial->status != TRIAL_DROPPED)
        return;
    apply_epochs(study, report, trial);
    if (trial->status == TRIAL_DROPPED)
        return;
    if (pending)
        trial->to_epoch = max_int(trial->to_epoch, report->to_epoch);
    if (report->diverged)
        trial->status = TRIAL_DIVERGED;
    else if (pending && report->end == REPORT_FAILED)
        trial->status = TRIAL_FAILED;
    else if (pending && report->end == REPORT_CANCELLED)
        trial->status = TRIAL_DROPPED;
    else if (report->end == REPORT_FINISHED)
        trial->status = TRIAL_DONE;
    else if (!pending || report->end == REPORT_ENDED)
        trial_pause(&study->setup, trial);
}

static void apply_ending(const Setup *setup, const Report *report, Trial *trial) {
    if (trial->status != TRIAL_PENDING || report->end == REPORT_GOING)
        return;
    bool well = report->end == REPORT_ENDED || report->end == REPORT_FINISHED;
    EpochValues given = in_order(setup, report, report->values);
    bool any = false;
    for (int i = 0; i < setup->outcome_count; i++) {
        well &= !isinf(given.values[i]) || outcome_is_tracked(&setup->outcomes[i]);
        any |= isfinite(given.values[i]);
    }
    trial_finish(setup, trial, well && any ? given.values : NULL);
    if (trial->status != TRIAL_DONE)
        trial_note_values(setup, trial, given.values);
    if (report->end == REPORT_CANCELLED)
        trial->status = TRIAL_DROPPED;
}

typedef struct {
    int run;
    const Report *report;
} Reporting;

static bool decide_report(Change *change, const Study *study, void *context, Error *error) {
    const Reporting *reporting = context;
    const Report *report = reporting->report;
    change_by_run(change, reporting->run);
    if (report->end != REPORT_GOING)
        lease_let_go(change_session(change), reporting->run, report->trial);
    Trial *trial = change_trial(change, report->trial, error);
    if (!trial)
        return true;
    if (study->setup.epochs)
        apply_stint(study, report, trial);
    else
        apply_ending(&study->setup, report, trial);
    if (report->note)
        trial_add_note(trial, report->note);
    trial->seconds += report->seconds;
    change_describe(change, "ran trial %d: %s%s%s", trial->id,
                    trial_phrase(&study->setup, trial).text, report->why ? ": " : "",
                    report->why ? report->why : "");
    return true;
}

bool action_report(Session *session, int run, const Report *report, Error *error) {
    return session_change(session, ACTION_REPORT, decide_report,
                          &(Reporting){.run = run, .report = report}, error);
}

typedef struct {
    int run;
    const int *trials;
    int count;
} Renumbering;

static bool decide_renumber(Change *change, const Study *study, void *context, Error *error) {
    const Renumbering *renumbering = context;
    for (int i = 0; i < renumbering->count; i++) {
        const Trial *old = study_find(study, renumbering->trials[i]);
        Trial *trial = old && old->epochs_run ? change_trial(change, old->id, error) : NULL;
        for (int k = 0; trial && k < study->setup.outcome_count; k++) {
            OutcomeCurve curve = trial_curve(old, k);
            for (const CurvePoint *at = curve.points; curve.count--; at++) {
                trial_set_curve_value(trial, k, at->epoch, NAN);
                if (at->epoch > 1)
                    trial_set_curve_value(trial, k, at->epoch - 1, at->value);
            }
        }
        if (!trial)
            continue;
        trial->epochs_run--;
        trial->epochs_spent--;
        if (!trial->curve_count && trial->status == TRIAL_DONE)
            trial->status = TRIAL_DROPPED;
    }
    change_by_run(change, renumbering->run);
    change_describe(change, "took epoch 0 for a validation before training");
    return true;
}

bool action_renumber(Session *session, int run, const int *trials, int count, Error *error) {
    return session_change(session, ACTION_REPORT, decide_renumber,
                          &(Renumbering){.run = run, .trials = trials, .count = count}, error);
}

typedef struct {
    int run, trial, id;
} Restart;

static bool decide_restart(Change *change, const Study *study, void *context, Error *error) {
    (void)study;
    Restart *restart = context;
    Trial *old = change_trial(change, restart->trial, error);
    if (!old)
        return false;
    if (old->status != TRIAL_PENDING)
        return fail(error, "trial %d is not pending", old->id);
    Trial *trial = change_add(change, old->point);
    trial->to_epoch = old->to_epoch;
    trial->reason =
        format_text("Trial %d has no checkpoint, so its settings start again.", old->id);
    old->status = TRIAL_FROZEN;
    old->no_checkpoint = true;
    change_by_run(change, restart->run);
    lease_let_go(change_session(change), restart->run, old->id);
    lease_give(change_session(change), restart->run, trial->id);
    change_describe(change, "trial %d has no checkpoint, so its settings start again as trial %d",
                    old->id, trial->id);
    restart->id = trial->id;
    return true;
}

bool action_restart(Session *session, int run, int trial, int *id, Error *error) {
    Restart restart = {.run = run, .trial = trial};
    bool ok = session_change(session, ACTION_ASK, decide_restart, &restart, error);
    *id = restart.id;
    return ok;
}
