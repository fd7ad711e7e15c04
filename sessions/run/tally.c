#include "sessions/run/tally.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void tally_start(Tally *tally, const Trial *trial, const Docket *docket) {
    *tally = (Tally){
        .trial = trial->id,
        .attempt = docket->attempt,
        .first_epoch = docket->first_epoch,
        .previews = docket->previews,
        .first_value = trial->curve_count ? trial->curve[0].epoch : 0,
        .latest.epoch = NO_EPOCH,
        .counted = max_int(0, trial->epochs_spent - docket->attempt.epochs_spent),
        .reached = docket->attempt.from_epoch,
    };
}

void tally_free(Tally *tally) {
    free(tally->results.lines);
    free(tally->points);
    free(tally->loose);
    free(tally->batch);
    *tally = (Tally){0};
}

static void take_values(Tally *tally, const Setup *setup, const ResultLine *line) {
    for (int i = 0; i < setup->outcome_count; i++)
        if (line->has[i]) {
            tally->latest.has[i] = true;
            tally->latest.values[i] = line->values[i];
            tally->latest.epoch = line->epoch;
        }
}

/* Lines for one epoch merge, and one that goes back, such as a summary of the best, is ignored. */
static void take_epoch(Tally *tally, int epoch, bool has, double value) {
    int last = tally->count - 1;
    if (tally->diverged || (last >= 0 && epoch < tally->points[last].epoch))
        return;
    if (last < 0 || epoch > tally->points[last].epoch)
        last = APPEND(tally->points, tally->count, (CurvePoint){epoch, NAN});
    if (!has || !isnan(tally->points[last].value))
        return;
    tally->diverged = !isfinite(value);
    tally->points[last].value = tally->diverged ? NAN : value;
    tally->sent = min_int(tally->sent, last);
}

static void take_line(Tally *tally, const Setup *setup, const ResultLine *line) {
    if (!setup->epochs) {
        take_values(tally, setup, line);
    } else if (line->epoch == NO_EPOCH) {
        tally->loose_count = min_int(tally->loose_count, setup->epochs);
        APPEND(tally->loose, tally->loose_count, (CurvePoint){0, line->values[0]});
    } else if (line->epoch > setup->epochs + 1) {
        tally->endless = true;
    } else if (line->epoch > 0 || !line->has[0] || isfinite(line->values[0])) {
        take_epoch(tally, line->epoch, line->has[0], line->values[0]);
    } else { /* Perhaps only a placeholder before training. If not, the next epoch will tell. */
        take_epoch(tally, 0, false, NAN);
    }
}

size_t tally_read(Tally *tally, const Setup *setup, const char *text, size_t size, bool whole) {
    size_t done = results_scan(&tally->results, setup, text, size, whole);
    for (int i = 0; i < tally->results.count; i++)
        take_line(tally, setup, &tally->results.lines[i]);
    tally->results.count = 0;
    return done;
}

bool tally_has_value(const Tally *tally) {
    for (int i = 0; i < tally->count; i++)
        if (!isnan(tally->points[i].value))
            return true;
    return tally->diverged || tally->latest.has[0];
}

/* What the command calls its first epoch, or NO_EPOCH if it is too soon to say. Starting at
 * from_epoch is not proof of counting from 0, since some scripts validate before they train; but
 * one that counts from 0 never prints to_epoch. `ending` is NULL while it runs. */
static int first_epoch(Tally *tally, const Setup *setup, const Ending *ending) {
    if (tally->first_epoch != NO_EPOCH)
        return tally->first_epoch;
    int first = tally->points[0].epoch, last = tally->points[tally->count - 1].epoch;
    int from = tally->attempt.from_epoch, to = tally->attempt.to_epoch;
    bool clean = ending && ending_clean(*ending);
    if (first != 0 && first != from)
        return clean && last == to ? (tally->first_epoch = 1) : 1;
    if (!ending)
        return NO_EPOCH;
    int guess = last == to || last == setup->epochs || (first == 1 && last != to - 1);
    return clean ? (tally->first_epoch = guess) : guess;
}

/* The epoch at which the command really began, given the first that it reported. */
static int origin(Tally *tally, int first) {
    const Attempt *attempt = &tally->attempt;
    tally->previews |= first == 0;
    bool anew = first <= tally->first_value;
    tally->restarted =
        attempt->from_epoch && (first < attempt->from_epoch || (anew && !tally->previews));
    if (tally->restarted)
        return anew ? 0 : max_int(first - 1, 0);
    /* A script that saves after every epoch goes on from a later checkpoint than was sure. */
    return max_int(attempt->from_epoch, min_int(first - 1, attempt->epochs_run));
}

/* The points that are not yet in the study, counting from 1. */
static Report unsent(Tally *tally, const Setup *setup, int shift) {
    int began = origin(tally, tally->points[0].epoch + shift);
    Report report = {.trial = tally->trial, .after = began + tally->counted};
    tally->batch = reallocate(tally->batch, tally->count - tally->sent, sizeof *tally->batch);
    for (; tally->sent < tally->count; tally->sent++) {
        CurvePoint point = tally->points[tally->sent];
        point.epoch += shift;
        if (point.epoch >= max_int(report.after, 1) && point.epoch <= setup->epochs) {
            tally->batch[report.epoch_count++] = point;
            tally->counted = point.epoch - began;
            report.diverged = tally->diverged && tally->sent == tally->count - 1;
        }
    }
    report.epochs = tally->batch;
    tally->reached = began + tally->counted;
    return report;
}

bool tally_progress(Tally *tally, const Setup *setup, Report *report) {
    if (tally->sent == tally->count)
        return false;
    int first = first_epoch(tally, setup, NULL);
    if (first == NO_EPOCH)
        return false;
    *report = unsent(tally, setup, 1 - first);
    return report->epoch_count > 0;
}

__attribute__((format(printf, 2, 3))) static void explain(Tally *tally, const char *format, ...) {
    size_t used = strlen(tally->why);
    if (used && used + 3 < sizeof tally->why)
        used = stpcpy(tally->why + used, "; ") - tally->why;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(tally->why + used, sizeof tally->why - used, format, arguments);
    va_end(arguments);
}

/* What the ending alone means for a trial that has not delivered. */
static ReportEnd judge_ending(Tally *tally, Ending ending) {
    switch (ending.kind) {
    case ENDING_EXITED:
        if (ending.code)
            explain(tally, "it exited with status %d", ending.code);
        return REPORT_FAILED;
    case ENDING_SIGNALLED:
        explain(tally, "it was killed by signal %d (%s)", ending.code, strsignal(ending.code));
        return REPORT_FAILED;
    case ENDING_TIMED_OUT:
        explain(tally, "it ran out of time");
        return REPORT_FAILED;
    case ENDING_CANCELLED:
        explain(tally, "its job was cancelled");
        return REPORT_CANCELLED;
    default:
        return REPORT_GOING;
    }
}

static void explain_silence(Tally *tally, const Setup *setup, int outcome) {
    const char *name = setup->outcomes[outcome].name;
    if (tally->endless)
        explain(tally, "it printed an epoch past the study's %d", setup->epochs);
    else if (*tally->results.complaint && (tally->results.malformed || outcome == 0))
        explain(tally, "%s", tally->results.complaint);
    else
        explain(tally, "it printed no line such as 'cairn: %s%s=0.41'",
                setup->epochs ? "epoch=3 " : "", name);
}

static Report finish_values(Tally *tally, const Setup *setup, Ending ending) {
    Report report = {.trial = tally->trial, .end = judge_ending(tally, ending)};
    for (int i = 0; i < setup->outcome_count; i++)
        if (!tally->latest.has[i]) {
            if (ending_clean(ending))
                explain_silence(tally, setup, i);
            return report;
        }
    /* Cut off from outside, a value for some epoch along the way is not the trial's result. */
    if (report.end != REPORT_FAILED && tally->latest.epoch != NO_EPOCH)
        return report;
    report.values = tally->latest.values;
    report.end = REPORT_ENDED;
    return report;
}

static int widest_gap(const Trial *trial) {
    int gap = 0;
    for (int i = 1; i < trial->curve_count; i++)
        gap = max_int(gap, trial->curve[i].epoch - trial->curve[i - 1].epoch);
    return gap;
}

static bool has_value_within(const Trial *trial, int after, int last) {
    for (int i = 0; i < trial->curve_count && trial->curve[i].epoch <= last; i++)
        if (trial->curve[i].epoch > after)
            return true;
    return false;
}

/* Whether the latest value is no better than one before it. */
static bool stalled(const Outcome *outcome, const Trial *trial) {
    int last = trial->curve_count - 1;
    for (int i = 0; i < last; i++)
        if (outcome_merit(outcome, trial->curve[i].value) >=
            outcome_merit(outcome, trial->curve[last].value))
            return true;
    return false;
}

/* A good exit short of to_epoch may be early stopping, or validations that grow further apart.
 * Ending a run by mistake costs more than thawing one, so besides a silence as long as any gap so
 * far, it takes a run that has stalled or another that was heard in those epochs. */
static bool stopped_early(const Tally *tally, const Study *study, const Trial *trial,
                          const Report *report) {
    int after = max_int(tally->reached, tally->attempt.epochs_run), to = tally->attempt.to_epoch;
    if (!trial || after >= to)
        return false;
    Trial own = {0};
    for (int i = 0; i < trial->curve_count; i++)
        APPEND(own.curve, own.curve_count, trial->curve[i]);
    for (int i = 0; i < report->epoch_count; i++)
        trial_set_epoch(&own, report->epochs[i].epoch, report->epochs[i].value);
    int gap = widest_gap(&own);
    bool likely = stalled(&study->setup.outcomes[0], &own);
    free(own.curve);
    for (int i = 0; i < study->count; i++) {
        gap = max_int(gap, widest_gap(&study->trials[i]));
        likely |= has_value_within(&study->trials[i], after, to);
    }
    return likely && gap && to - after >= gap;
}

/* Without epoch=, values stand for the stint's epochs in turn, or else the last is for its end. */
static void place_loose_values(Tally *tally, Ending ending) {
    int from = tally->attempt.from_epoch, to = tally->attempt.to_epoch, count = tally->loose_count;
    if (tally->count || !count || !ending_clean(ending))
        return;
    tally->first_epoch = 1;
    bool each = count == to - from || count == to;
    for (int i = each ? 0 : count - 1; i < count; i++)
        take_epoch(tally, to - count + 1 + i, true, tally->loose[i].value);
}

/* The epochs after the last validation were run all the same. */
static void complete_stint(Tally *tally, Report *report) {
    int to = tally->attempt.to_epoch;
    if (tally->reached >= to)
        return;
    tally->batch = reallocate(tally->batch, report->epoch_count + 1, sizeof *tally->batch);
    tally->batch[report->epoch_count++] = (CurvePoint){to, NAN};
    report->epochs = tally->batch;
    if (!tally->count)
        report->after = tally->reached = max_int(tally->reached, tally->attempt.epochs_run);
    tally->counted += to - tally->reached;
    tally->reached = to;
}

static Report finish_epochs(Tally *tally, const Study *study, Ending ending) {
    const Setup *setup = &study->setup;
    place_loose_values(tally, ending);
    Report report = {.trial = tally->trial, .after = tally->reached};
    if (tally->count)
        report = unsent(tally, setup, 1 - first_epoch(tally, setup, &ending));
    const Trial *trial = study_find(study, tally->trial);
    bool valued = tally_has_value(tally), whole = tally->reached == setup->epochs;
    bool blank = !valued && !(trial && trial->curve_count);
    report.end = judge_ending(tally, ending);

    if (!valued && (tally->endless || (tally->results.malformed && ending_clean(ending)))) {
        explain_silence(tally, setup, 0);
        report.end = REPORT_FAILED;
    } else if (tally->diverged || tally->endless || (whole && !blank)) {
        report.end = REPORT_ENDED;
    } else if (ending_clean(ending) && !blank && stopped_early(tally, study, trial, &report)) {
        explain(tally, "it stopped by itself before epoch %d", tally->attempt.to_epoch);
        report.end = REPORT_FINISHED;
    } else if (ending_clean(ending)) {
        complete_stint(tally, &report);
        if (blank)
            explain_silence(tally, setup, 0);
        report.end = blank && tally->reached == setup->epochs ? REPORT_FAILED : REPORT_ENDED;
    }
    return report;
}

Report tally_finish(Tally *tally, const Study *study, Ending ending) {
    Report report = study->setup.epochs ? finish_epochs(tally, study, ending)
                                        : finish_values(tally, &study->setup, ending);
    report.why = *tally->why ? tally->why : NULL;
    return report;
}
