#include "core/thaw/timeline.h"

#include "core/domain/results.h"
#include "core/space/point_set.h"
#include "core/thaw/focus.h"
#include "models/dabo/curves.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

enum { GAPS_PER_RUN = 3 };

/* The lower quartile and not the median: a script that reports only when it stops shows gaps as
 * long as its thaws, which would then never shorten. */
static int usual_gap(double *gaps, int count, int otherwise) {
    sort_ascending(gaps, count);
    return count ? (int)gaps[count / 4] : otherwise;
}

static void find_reports(const Study *study, Timeline *timeline) {
    double *firsts = allocate(study->count, sizeof *firsts);
    double *gaps = allocate(study->count * GAPS_PER_RUN, sizeof *gaps);
    int runs = 0, count = 0;
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        if (trial->excluded || !trial->curve_count)
            continue;
        firsts[runs++] = trial->curve[0].epoch;
        for (int i = 1; i < min_int(trial->curve_count, 1 + GAPS_PER_RUN); i++)
            gaps[count++] = trial->curve[i].epoch - trial->curve[i - 1].epoch;
    }
    timeline->first = usual_gap(firsts, runs, 1);
    timeline->stride = usual_gap(gaps, count, timeline->first);
    timeline->stride_seen = count > 0;
    free(firsts);
    free(gaps);
}

/* Where the whole budget is less than one long run, steps divide the budget instead. */
static int find_span(const Study *study, int left) {
    long all = left;
    for (int i = 0; i < study->count; i++) {
        const Trial *trial = &study->trials[i];
        all += max_int(trial->epochs_run, trial->status == TRIAL_PENDING ? trial->to_epoch : 0);
    }
    int epochs = study->setup.epochs;
    return left && all < epochs ? min_int(epochs, max_int(all, GRID_POINTS)) : epochs;
}

bool thaws_restart(const Study *study) {
    /* For each trial, the epochs that its checkpoints should have saved. Before its first value,
     * a restart cannot be seen. */
    long *saved = allocate(study->count, sizeof *saved);
    for (const Stint *stint = study->stints; stint < study->stints + study->stint_count; stint++) {
        const Trial *trial = stint->from_epoch ? study_find(study, stint->trial) : NULL;
        if (trial && trial->curve_count && trial->curve[0].epoch <= stint->from_epoch &&
            trial->epochs_run > stint->from_epoch)
            saved[trial - study->trials] += stint->from_epoch;
    }
    int votes = 0;
    for (int i = 0; i < study->count; i++) {
        int repeated = study->trials[i].epochs_spent - study->trials[i].epochs_run;
        if (saved[i])
            votes += 4L * repeated >= 3 * saved[i] ? 1 : -1;
    }
    free(saved);
    return votes > 0;
}

static bool has_epochs_left(const Setup *setup, const Trial *trial) {
    return (trial->status == TRIAL_FROZEN || trial->status == TRIAL_PENDING) &&
           trial->epochs_run < setup->epochs;
}

bool *find_trainable(const Study *study) {
    const Setup *setup = &study->setup;
    bool *trainable = allocate(study->count, sizeof *trainable), any_lost = false;
    for (int i = 0; i < study->count; i++) {
        const Trial *trial = &study->trials[i];
        trainable[i] = has_epochs_left(setup, trial) && !trial->excluded &&
                       !trial_outside(setup, trial) && at_context(&setup->space, trial->point);
        any_lost |= trainable[i] && trial->no_checkpoint;
    }
    /* Of several such runs at the same settings, as with imported seeds, the first stands for all.
     */
    PointSet taken = {.width = setup->space.count};
    for (int i = 0; any_lost && i < study->count; i++)
        if (!study->trials[i].no_checkpoint || study->trials[i].status == TRIAL_DONE)
            point_set_add(&taken, study->trials[i].point);
    for (int i = 0; any_lost && i < study->count; i++) {
        int before = taken.count;
        if (trainable[i] && study->trials[i].no_checkpoint)
            trainable[i] = point_set_add(&taken, study->trials[i].point) == before;
    }
    point_set_free(&taken);
    return trainable;
}

double epochs_counted(const Study *study) {
    double epochs = 0;
    for (int i = 0; i < study->count; i++)
        epochs += study->trials[i].excluded ? 0 : study->trials[i].epochs_spent;
    return epochs;
}

double merit_by(const Setup *setup, const Trial *trial, int epoch) {
    if (!trial->curve_count || (trial->status == TRIAL_DIVERGED && trial->epochs_run <= epoch))
        return -INFINITY;
    int after = first_not_below(trial->curve, trial->curve_count, sizeof(CurvePoint), epoch + 1);
    return outcome_merit(&setup->outcomes[0], trial->curve[max_int(after - 1, 0)].value);
}

Timeline timeline_of(const Study *study, const Request *request) {
    Timeline timeline = {.span = find_span(study, request->epochs_left),
                         .restarts = !request->whole_runs && thaws_restart(study),
                         .whole_runs = request->whole_runs,
                         .seconds_left = fmax(request->seconds_left, 0),
                         .restart_seconds = fmax(request->restart_seconds, 0)};
    timeline.least = clamp_int(request->least_epochs, 1, timeline.span);
    timeline.left = clamp_int(request->epochs_left ?: timeline.span, 1, timeline.span);
    find_reports(study, &timeline);
    timeline.steps = clamp_int(timeline.span / timeline.stride, 1, GRID_POINTS);
    return timeline;
}

int timeline_epoch(const Timeline *timeline, int step) {
    return min_int(step, timeline->steps) * timeline->span / timeline->steps;
}

int timeline_step(const Timeline *timeline, int epoch) {
    return (min_int(epoch, timeline->span) * timeline->steps + timeline->span - 1) / timeline->span;
}

int timeline_point(const Timeline *timeline, int epoch) {
    int step = timeline_step(timeline, epoch), point = GRID_POINTS - 1;
    while (point > 0 && grid_step(point, timeline->steps) > step)
        point--;
    return point;
}

int timeline_centre(const Timeline *timeline, int epoch) {
    return (timeline_step(timeline, epoch) - 1) * (GRID_POINTS - 1) /
           max_int(timeline->steps - 1, 1);
}

bool timeline_awaits(const Timeline *timeline, const Trial *trial) {
    return !trial->curve_count ||
           (!timeline->stride_seen && trial->epochs_run > trial->curve[0].epoch);
}

bool timeline_repeats(const Timeline *timeline, const Trial *trial) {
    return trial && (timeline->restarts || trial->no_checkpoint);
}

int timeline_reach(const Timeline *timeline, const Trial *trial) {
    int run = timeline_repeats(timeline, trial) ? trial->epochs_run : 0;
    if (!run)
        return timeline->left;
    /* Repeating a whole run is not worth it short of a new validation. */
    int reach = timeline->left - run;
    return reach < clamp_int(timeline->span - run, 1, timeline->stride) ? 0 : reach;
}

int timeline_stop(const Timeline *timeline, const Trial *trial, int steps) {
    if (timeline->whole_runs)
        return timeline->left;
    int run = trial ? trial->epochs_run : 0, stride = timeline->stride;
    int seen = trial && trial->curve_count ? trial->curve[trial->curve_count - 1].epoch : 0;
    int due = seen ? seen + stride : timeline->first;
    int wanted = timeline_epoch(timeline, timeline_step(timeline, run) + steps);
    /* A run whose report is overdue trains as long again as it has gone without one, so that any
     * validation interval is soon found. */
    int soonest = max_int(run + timeline->least, run >= due ? 2 * run - seen : due);
    /* Doubling keeps the repeated epochs fewer than the new ones. */
    if (timeline->restarts)
        soonest = max_int(soonest, 2 * run);
    int stop =
        due + max_int((soonest - due + stride - 1) / stride, (wanted - due) / stride) * stride;
    if (wanted == timeline->span || stop + timeline->least > timeline->span)
        stop = timeline->span;
    return min_int(stop, run + timeline_reach(timeline, trial));
}
