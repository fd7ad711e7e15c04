#include "sessions/run/collector.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static EpochValues blank_epoch(int epoch) {
    EpochValues blank = {.epoch = epoch};
    for (int i = 0; i < MAX_OUTCOMES; i++)
        blank.values[i] = NAN;
    return blank;
}

void collector_start(Collector *collector, const Setup *setup, const Trial *trial,
                     const TrialState *state, const Patterns *patterns) {
    *collector = (Collector){
        .trial = trial->id,
        .attempt = state->attempt,
        .first_epoch = state->first_epoch,
        .validates_first = state->validates_first,
        .first_value = trial->curve_count ? trial->curve[0].epoch : 0,
        .reader = {.patterns = patterns, .epoch = NO_EPOCH},
        .loose = blank_epoch(0),
        .counted = max_int(0, trial->epochs_spent - state->attempt.epochs_spent),
        .reached = state->attempt.from_epoch,
    };
    Setup bare = *setup;
    bare.candidates = NULL;
    bare.candidate_count = 0;
    setup_copy(&collector->setup, &bare);
}

void collector_free(Collector *collector) {
    setup_free(&collector->setup);
    free(collector->results.lines);
    free(collector->points);
    free(collector->unnumbered);
    free(collector->batch);
    *collector = (Collector){0};
}

/* A value that cannot be read still supersedes the one before, which must not pass for the last. */
static void take_values(Collector *collector, const ResultLine *line) {
    for (int i = 0; i < collector->setup.outcome_count; i++)
        if (line->has[i] || line->unreadable[i]) {
            collector->latest.has[i] = line->has[i];
            collector->latest.unreadable[i] = line->unreadable[i];
            collector->latest.values[i] = line->values[i];
        }
}

/* Moves to the latest epoch those of the values that it lacks. */
static void merge_values(Collector *collector, double *values) {
    int last = collector->count - 1;
    for (int i = 0; last >= 0 && !collector->diverged && i < MAX_OUTCOMES; i++)
        if (isfinite(values[i]) && isnan(collector->points[last].values[i])) {
            collector->points[last].values[i] = values[i];
            values[i] = NAN;
            collector->sent = min_int(collector->sent, last);
        }
}

/* In a log for people, an epoch's earlier values are from its first batches, or the epoch before.
 */
static void supersede(Collector *collector, const EpochValues *at) {
    int last = collector->count - 1;
    for (int i = 0; i < MAX_OUTCOMES; i++)
        if (!isnan(at->values[i]) && !isnan(collector->points[last].values[i])) {
            collector->points[last].values[i] = NAN;
            collector->unsettled = true;
        }
}

/* Lines for one epoch merge, and one that goes back, such as a summary of the best, is ignored. */
static void take_epoch(Collector *collector, EpochValues at) {
    int last = collector->count - 1;
    if (collector->diverged || (last >= 0 && at.epoch < collector->points[last].epoch))
        return;
    if (last < 0 || at.epoch > collector->points[last].epoch)
        last = APPEND(collector->points, collector->count, blank_epoch(at.epoch));
    else if (collector->reader.patterns)
        supersede(collector, &at);
    if (isinf(at.values[0]) && isnan(collector->points[last].values[0])) {
        collector->diverged = true;
        collector->sent = min_int(collector->sent, last);
    }
    merge_values(collector, at.values);
}

__attribute__((format(printf, 2, 3))) static void explain(Collector *collector, const char *format,
                                                          ...) {
    size_t used = strlen(collector->why);
    if (used && used + 3 < sizeof collector->why)
        used = stpcpy(collector->why + used, "; ") - collector->why;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(collector->why + used, sizeof collector->why - used, format, arguments);
    va_end(arguments);
}

/* A value that the outcome cannot have, such as -1 for an error, is a failed measurement, and is
 * kept in the note. One that passes a limit only by a float's rounding is at that limit. */
static double within_limits(Collector *collector, const Outcome *outcome, double value) {
    double limit = outcome_clamp(outcome, value);
    Error error = {0};
    if (fabs(value - limit) <= 1e-6 * fmax(fabs(limit), 1) ||
        outcome_check_value(outcome, value, &error))
        return limit;
    if (!*collector->note) {
        snprintf(collector->note, sizeof collector->note, "%.159s", error.message);
        explain(collector, "%s", collector->note);
    }
    return INFINITY;
}

/* NAN where it has none, and infinite where its measurement failed. */
static EpochValues values_of(Collector *collector, const ResultLine *line) {
    EpochValues at = blank_epoch(line->epoch);
    for (int i = 0; i < collector->setup.outcome_count; i++)
        if (line->has[i])
            at.values[i] =
                isfinite(line->values[i])
                    ? within_limits(collector, &collector->setup.outcomes[i], line->values[i])
                    : INFINITY;
    return at;
}

static void take_unnumbered(Collector *collector, EpochValues at, bool provisional) {
    for (int i = 1; i < collector->setup.outcome_count; i++)
        if (isfinite(at.values[i]))
            collector->loose.values[i] = at.values[i];
    if (isnan(at.values[0]))
        return;
    collector->unnumbered_count =
        clamp_int(collector->unnumbered_count - collector->redrawn, 0, collector->setup.epochs);
    collector->redrawn = provisional;
    APPEND(collector->unnumbered, collector->unnumbered_count, at);
}

bool collector_overran(const Collector *collector) {
    return collector->reached > collector->attempt.to_epoch + 1;
}

bool collector_is_whole(const Collector *collector) {
    return collector->attempt.whole || collector_overran(collector);
}

/* Whether values that come without an epoch can be numbered as they come. */
static bool counts_epochs(const Collector *collector) {
    const Patterns *patterns = collector->reader.patterns;
    if (collector->attempt.from_epoch || (collector->count && !collector->counting))
        return false;
    return patterns ? !patterns_give(patterns, EPOCH_GROUP) : collector->attempt.whole;
}

/* A progress bar that is redrawn stands for one epoch, until its line ends. */
static int next_epoch(Collector *collector, bool provisional) {
    int epoch = collector->counting + !collector->redrawn;
    collector->redrawn = provisional;
    collector->first_epoch = 1;
    return collector->counting = epoch;
}

static void take_line(Collector *collector, const ResultLine *line) {
    for (int i = 0; i < collector->setup.outcome_count; i++)
        collector->printed |= (unsigned)line->has[i] << i;
    if (!collector->setup.epochs) {
        take_values(collector, line);
        return;
    }
    EpochValues at = values_of(collector, line);
    if (at.epoch == NO_EPOCH && line->has[0] && counts_epochs(collector))
        at.epoch = next_epoch(collector, line->provisional);
    collector->unsettled |= line->provisional && at.epoch != NO_EPOCH;
    if (at.epoch == NO_EPOCH) {
        take_unnumbered(collector, at, line->provisional);
    } else if (at.epoch > collector->setup.epochs + !collector_is_whole(collector)) {
        collector->past_end = true;
    } else if (at.epoch > 0 || !isinf(at.values[0])) {
        take_epoch(collector, at);
    } else { /* Perhaps only a placeholder before training. If not, the next epoch will tell. */
        take_epoch(collector, blank_epoch(0));
    }
    /* An epoch 0 may be a validation before training, which is not kept. */
    if (collector->count && collector->points[collector->count - 1].epoch)
        merge_values(collector, collector->loose.values);
}

size_t collector_read(Collector *collector, const char *text, size_t size, bool whole) {
    size_t done = collector->reader.patterns
                      ? pattern_scan(&collector->reader, &collector->results, &collector->setup,
                                     text, size, whole)
                      : results_scan(&collector->results, &collector->setup, text, size, whole);
    for (int i = 0; i < collector->results.count; i++)
        take_line(collector, &collector->results.lines[i]);
    collector->results.count = 0;
    return done;
}

bool collector_has_value(const Collector *collector) {
    for (int i = 0; i < collector->count; i++)
        if (!isnan(collector->points[i].values[0]))
            return true;
    return collector->diverged || memchr(collector->latest.has, true, MAX_OUTCOMES);
}

/* Whether no stop will come before the run's end, to show how the command counts its epochs. */
static bool has_no_stop(const Collector *collector) {
    const Attempt *attempt = &collector->attempt;
    return collector_is_whole(collector) || (collector->reader.patterns && !attempt->from_epoch &&
                                             attempt->to_epoch == collector->setup.epochs);
}

/* What the command calls its first epoch, or NO_EPOCH if it is too soon to say. Starting at
 * from_epoch is not proof of counting from 0, since some scripts validate before they train; but
 * one that counts from 0 never prints to_epoch. `ending` is NULL while it runs. */
static int first_epoch(Collector *collector, const Ending *ending) {
    if (collector->first_epoch != NO_EPOCH)
        return collector->first_epoch;
    int first = collector->points[0].epoch, last = collector->points[collector->count - 1].epoch;
    int from = collector->attempt.from_epoch, to = collector->attempt.to_epoch;
    bool clean = ending && ending_clean(*ending);
    if (first != 0 && first != from)
        return clean && last == to ? (collector->first_epoch = 1) : 1;
    /* A run that no stop will end cannot wait for that proof; see collector_miscounted(). */
    if (last > to || has_no_stop(collector))
        return collector->first_epoch = collector->validates_first;
    if (!ending)
        return NO_EPOCH;
    int guess = last == to || last == collector->setup.epochs || (first == 1 && last != to - 1);
    return clean ? (collector->first_epoch = guess) : guess;
}

/* The epoch at which the command really began, given the first that it reported. */
static int origin(Collector *collector, int first) {
    const Attempt *attempt = &collector->attempt;
    collector->validates_first |= first == 0;
    bool anew = first <= collector->first_value;
    collector->restarted = attempt->from_epoch &&
                           (first < attempt->from_epoch || (anew && !collector->validates_first));
    if (collector->restarted)
        return anew ? 0 : max_int(first - 1, 0);
    /* A script that saves after every epoch goes on from a later checkpoint than was sure. */
    return max_int(attempt->from_epoch, min_int(first - 1, attempt->epochs_run));
}

/* Whether it has printed every epoch from 0 to the last, which is one too many. */
static bool has_extra_epoch(const Collector *collector) {
    return collector->count > 1 && !collector->past_end && collector->points[0].epoch == 0 &&
           collector->points[collector->count - 1].epoch == collector->setup.epochs;
}

/* A progress bar over the epochs is drawn once more when it is full. */
static bool ends_with_redraw(const Collector *collector) {
    const EpochValues *points = collector->points;
    return collector->unsettled && has_extra_epoch(collector) &&
           points[collector->count - 1].values[0] == points[collector->count - 2].values[0];
}

bool collector_miscounted(const Collector *collector, Ending ending) {
    return ending_clean(ending) && collector->first_epoch == 0 && has_no_stop(collector) &&
           has_extra_epoch(collector) && !ends_with_redraw(collector);
}

void collector_renumber(Collector *collector) {
    collector->first_epoch = 1;
    collector->counted = max_int(collector->counted - 1, 0);
    collector->reached = max_int(collector->reached - 1, 0);
    collector->sent = max_int(collector->sent - 1, 0);
}

/* The points that have all their values. */
static int settled_count(const Collector *collector) {
    bool open = collector->unsettled && !collector->diverged && !collector->past_end;
    return max_int(collector->count - open, collector->sent);
}

/* Those of the first `count` points that are not yet in the study, counting from 1. */
static Report unsent(Collector *collector, int count, int shift) {
    int began = origin(collector, collector->points[0].epoch + shift);
    Report report = {.trial = collector->trial,
                     .setup = &collector->setup,
                     .after = began + collector->counted,
                     .revises = collector->reader.patterns && !collector->attempt.epochs_run};
    collector->batch =
        reallocate(collector->batch, collector->count - collector->sent, sizeof *collector->batch);
    for (; collector->sent < count; collector->sent++) {
        EpochValues point = collector->points[collector->sent];
        point.epoch += shift;
        int reached = began + collector->counted;
        if (collector->limit && reached >= collector->limit && point.epoch > reached)
            break;
        if (point.epoch >= max_int(report.after, 1) && point.epoch <= collector->setup.epochs) {
            collector->batch[report.epoch_count++] = point;
            collector->counted = point.epoch - began;
            report.diverged = collector->diverged && collector->sent == collector->count - 1;
        }
    }
    report.epochs = collector->batch;
    collector->reached = began + collector->counted;
    return report;
}

bool collector_progress(Collector *collector, Report *report) {
    if (collector->sent == settled_count(collector))
        return false;
    int first = first_epoch(collector, NULL);
    if (first == NO_EPOCH)
        return false;
    *report = unsent(collector, settled_count(collector), 1 - first);
    return report->epoch_count > 0;
}

/* What the ending alone means for a trial that has not delivered. */
static ReportEnd judge_ending(Collector *collector, Ending ending) {
    switch (ending.kind) {
    case ENDING_EXITED:
        if (ending.code)
            explain(collector, "it exited with status %d", ending.code);
        return REPORT_FAILED;
    case ENDING_SIGNALLED:
        explain(collector, "it was killed by signal %d (%s)", ending.code, strsignal(ending.code));
        return REPORT_FAILED;
    case ENDING_TIMED_OUT:
        explain(collector, "it ran out of time");
        return REPORT_FAILED;
    case ENDING_OUT_OF_MEMORY:
        explain(collector, "its job ran out of memory");
        return REPORT_FAILED;
    case ENDING_CANCELLED:
        explain(collector, "its job was cancelled");
        return REPORT_CANCELLED;
    default:
        return REPORT_GOING;
    }
}

static void explain_silence(Collector *collector) {
    const char *name = collector->setup.outcomes[first_measured(&collector->setup)].name;
    if (collector->past_end)
        explain(collector, "it printed an epoch past the study's %d", collector->setup.epochs);
    else if (*collector->results.complaint)
        explain(collector, "%s", collector->results.complaint);
    else if (collector->reader.patterns)
        explain(collector, "no line of its output gives %s by the pattern", name);
    else
        explain(collector, "it printed no line such as 'cairn: %s%s=0.41'",
                collector->setup.epochs ? "epoch=3 " : "", name);
}

/* Only a good exit makes the last values a result. After any other they may be from halfway. */
static Report finish_values(Collector *collector, Ending ending) {
    ResultLine *latest = &collector->latest;
    Report report = {.trial = collector->trial, .end = judge_ending(collector, ending)};
    bool delivered = collector_has_value(collector);
    for (int i = 0; i < collector->setup.outcome_count; i++)
        delivered &= !latest->unreadable[i] || outcome_is_tracked(&collector->setup.outcomes[i]);
    collector->loose = values_of(collector, latest);
    if (report.end != REPORT_GOING)
        report.values = collector->loose.values;
    if (ending_clean(ending) && delivered)
        report.end = REPORT_ENDED;
    else if (ending_clean(ending))
        explain_silence(collector);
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
 * far, it takes a run that has stalled or another that reported in those epochs. */
static bool stopped_early(const Collector *collector, const Study *study, const Trial *trial,
                          const Report *report) {
    int after = max_int(collector->reached, collector->attempt.epochs_run),
        to = collector->attempt.to_epoch;
    if (!trial || after >= to)
        return false;
    Trial own = {0};
    for (int i = 0; i < trial->curve_count; i++)
        APPEND(own.curve, own.curve_count, trial->curve[i]);
    for (int i = 0; i < report->epoch_count; i++)
        trial_set_epoch(&own, report->epochs[i].epoch, report->epochs[i].values[0]);
    int gap = widest_gap(&own);
    bool likely = stalled(&collector->setup.outcomes[0], &own);
    free(own.curve);
    for (int i = 0; i < study->count; i++) {
        gap = max_int(gap, widest_gap(&study->trials[i]));
        likely |= has_value_within(&study->trials[i], after, to);
    }
    return likely && gap && to - after >= gap;
}

/* Without epoch=, values stand for the stint's epochs in turn, or else the last is for its end. */
static void number_values(Collector *collector, Ending ending) {
    int from = collector->attempt.from_epoch, to = collector->attempt.to_epoch,
        count = collector->unnumbered_count;
    if (collector->count || !count || !ending_clean(ending))
        return;
    collector->first_epoch = 1;
    if (!from && count == collector->setup.epochs) /* It knows of no stop. */
        to = count;
    bool each = count == to - from || count == to;
    for (int i = each ? 0 : count - 1; i < count; i++) {
        collector->unnumbered[i].epoch = to - count + 1 + i;
        take_epoch(collector, collector->unnumbered[i]);
    }
}

/* The epochs after the last validation were run all the same. */
static void complete_stint(Collector *collector, int to, Report *report) {
    if (collector->reached >= to)
        return;
    collector->batch =
        reallocate(collector->batch, report->epoch_count + 1, sizeof *collector->batch);
    collector->batch[report->epoch_count++] = blank_epoch(to);
    report->epochs = collector->batch;
    if (!collector->count)
        report->after = collector->reached =
            max_int(collector->reached, collector->attempt.epochs_run);
    collector->counted += to - collector->reached;
    collector->reached = to;
}

/* To take it up again would be to train its epochs twice. */
static void end_whole_run(Collector *collector, Ending ending, Report *report) {
    int to = collector_overran(collector) ? collector->setup.epochs : collector->attempt.to_epoch;
    int last = collector->count - 1;
    int gap = collector->points[last].epoch - (last ? collector->points[last - 1].epoch : 0);
    if (ending_clean(ending) && to - collector->reached < gap)
        complete_stint(collector, to, report);
    if (collector->reached == collector->setup.epochs) {
        report->end = REPORT_ENDED;
    } else if (ending_clean(ending) && collector->reached != to) {
        explain(collector, "it stopped by itself before epoch %d", collector->setup.epochs);
        report->end = REPORT_FINISHED;
    } else if (ending_clean(ending) || report->end == REPORT_GOING) {
        report->end = REPORT_CANCELLED;
    }
}

static Report finish_epochs(Collector *collector, const Study *study, Ending ending) {
    number_values(collector, ending);
    merge_values(collector, collector->loose.values);
    bool redrawn = ends_with_redraw(collector);
    /* A bar that is quicker than its refreshes skips counts, and may show the last epoch only so.
     */
    if (redrawn && collector->points[collector->count - 2].epoch < collector->setup.epochs - 1)
        collector->points[collector->count - 1].epoch--;
    else if (redrawn || !ending_clean(ending))
        collector->count = settled_count(collector);
    Report report = {.trial = collector->trial, .after = collector->reached};
    if (collector->count)
        report = unsent(collector, collector->count, 1 - first_epoch(collector, &ending));
    const Trial *trial = study_find(study, collector->trial);
    bool valued = collector_has_value(collector),
         whole = collector->reached == collector->setup.epochs;
    bool blank = !valued && !(trial && trial->curve_count);
    report.end = judge_ending(collector, ending);

    if (!valued &&
        (collector->past_end || (collector->results.malformed && ending_clean(ending)))) {
        explain_silence(collector);
        report.end = REPORT_FAILED;
    } else if (collector->diverged || collector->past_end || (whole && !blank)) {
        report.end = REPORT_ENDED;
    } else if (valued && collector_is_whole(collector)) {
        end_whole_run(collector, ending, &report);
    } else if (ending_clean(ending) && !blank && stopped_early(collector, study, trial, &report)) {
        explain(collector, "it stopped by itself before epoch %d", collector->attempt.to_epoch);
        report.end = REPORT_FINISHED;
    } else if (ending_clean(ending)) {
        complete_stint(collector, collector->attempt.to_epoch, &report);
        if (blank)
            explain_silence(collector);
        report.end =
            blank && collector->reached == collector->setup.epochs ? REPORT_FAILED : REPORT_ENDED;
    }
    return report;
}

/* A value under a misspelt name goes into the note, so that it need not be measured again. */
static void find_omitted(Collector *collector, const Study *study) {
    const Trial *trial = study_find(study, collector->trial);
    for (int i = 0; trial && i < collector->setup.outcome_count; i++) {
        int now = setup_outcome_index(&study->setup, collector->setup.outcomes[i].number);
        if (now < 0 || study->setup.outcomes[now].formula || (collector->printed >> i & 1) ||
            trial_curve(trial, now).count)
            continue;
        collector->omitted |= 1U << i;
        if (*collector->results.misspelt[i] && !trial->note)
            snprintf(collector->note, sizeof collector->note, "printed %s",
                     collector->results.misspelt[i]);
    }
}

Report collector_finish(Collector *collector, const Study *study, Ending ending) {
    Report report = collector->setup.epochs ? finish_epochs(collector, study, ending)
                                            : finish_values(collector, ending);
    if ((report.end == REPORT_ENDED || report.end == REPORT_FINISHED) && ending_clean(ending) &&
        !collector->diverged && collector_has_value(collector))
        find_omitted(collector, study);
    report.setup = &collector->setup;
    report.note = *collector->note ? collector->note : NULL;
    report.why = *collector->why ? collector->why : NULL;
    return report;
}
