/* Puts what jobs report into the study, tells the user, and decides when a command is hopeless. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/actions/actions.h"
#include "sessions/run/budget.h"
#include "sessions/run/whole_runs.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Failures in a row. A command that has worked may just be in a bad region of the space. */
enum { PATIENCE_UNPROVEN = 5, PATIENCE_PROVEN = 20 };

void run_notify(const Run *run, RunEventKind kind, int trial, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (run->options.notify)
        run->options.notify(run->options.context,
                            &(RunEvent){.kind = kind, .trial = trial, .text = text});
}

static void write_results(FILE *stream, const Setup *setup, const Trial *trial) {
    if (setup->epochs) {
        fprintf(stream, " at epoch %d", trial->epochs_run);
        CurvePoint last =
            trial->curve_count ? trial->curve[trial->curve_count - 1] : (CurvePoint){0};
        if (last.epoch)
            fprintf(stream, ", %s=%s", setup->outcomes[0].name, number_rounded(last.value, 6).text);
        if (last.epoch && last.epoch < trial->epochs_run)
            fprintf(stream, " at epoch %d", last.epoch);
    }
    for (int i = setup->epochs > 0; i < setup->outcome_count; i++) {
        OutcomeCurve curve = trial_curve(trial, i);
        double value = curve.count ? curve.points[curve.count - 1].value : trial->values[i];
        if (!isnan(value))
            fprintf(stream, ", %s=%s", setup->outcomes[i].name, number_rounded(value, 6).text);
        else if (result_awaited(setup, trial, i) && !outcome_is_tracked(&setup->outcomes[i]))
            fprintf(stream, ", %s awaited", setup->outcomes[i].name);
    }
}

/* "trial 7 frozen at epoch 3, loss=0.41 (lr=0.01 width=32)" */
static void announce(Run *run, int id, double seconds, const char *why) {
    const Study *study = session_study(run->session);
    const Trial *trial = study_find(study, id);
    run->finished++;
    if (!trial)
        return;
    run->failed += trial->status == TRIAL_FAILED;
    char *results = NULL, *point = point_write(&study->setup.space, trial->point);
    size_t size;
    FILE *stream = open_memstream(&results, &size);
    write_results(stream, &study->setup, trial);
    fclose(stream);
    char took[32] = "";
    if (seconds)
        snprintf(took, sizeof took, " in %.*f s", (seconds < 1) + (seconds < 10), seconds);
    run_notify(run, RUN_RESULT, id, "trial %d %s%s (%.400s)%s%s%s", id,
               trial_status_name(trial->status), results, point, took,
               !why                           ? ""
               : isupper((unsigned char)*why) ? ". "
                                              : ": ",
               why ?: "");
    free(results);
    free(point);
}

static bool first_time(Run *run, unsigned warning) {
    bool first = !(run->warned & warning);
    run->warned |= warning;
    return first;
}

static bool overruns(const Collector *collector) {
    return collector->past_end || collector->reached > collector->attempt.to_epoch;
}

/* Learns whether the command can be frozen and thawed, and says so if not. */
static void note_habits(Run *run, const Collector *collector) {
    run->overran |= collector_overran(collector);
    if (collector->restarted && first_time(run, WARNED_RESTART))
        run_notify(run, RUN_WARNING, collector->trial,
                   "trial %d started again instead of going on from epoch %d; the repeated epochs "
                   "count against the budget, so load the checkpoint in CAIRN_DIR",
                   collector->trial, collector->attempt.from_epoch);
    if (collector_is_whole(collector) && first_time(run, WARNED_WHOLE))
        run_notify(run, RUN_WARNING, collector->trial,
                   "the command cannot be paused and resumed, so each trial runs once, and is "
                   "stopped early if its forecast is poor");
}

/* What the report adds to the trial's time and moves of its stop. */
static void complete_report(const Job *job, const Trial *trial, Report *report) {
    if (trial)
        report->seconds = fmax(job->state.attempt.seconds + job_seconds(job) - trial->seconds, 0);
    if (collector_overran(&job->collector))
        report->to_epoch = job->collector.setup.epochs;
}

/* Quick epochs go on while a command is being stopped, and must not overdraw the budget. But a run
 * that has come to its own end is kept whole, as its saved model is of its last epoch. */
static void limit_epochs(const Run *run, Job *job) {
    Collector *collector = &job->collector;
    int spare = clamp_int(budget_left(run), 0, collector->setup.epochs);
    /* It takes two epochs past the stop to show that a command ignores it. */
    int least = job->whole && run->overran ? 1 : collector->attempt.to_epoch + 2;
    bool ended = job->phase != JOB_RUNNING && job->ending.kind != ENDING_STOPPED;
    collector->limit = job->inherited || ended || collector->diverged || collector->past_end
                           ? 0
                           : max_int(collector->reached + job->allowance + spare, least);
}

static bool record_epochs(Run *run, Job *job, Error *error) {
    Report report;
    if (!collector_progress(&job->collector, &report))
        return true;
    complete_report(job, study_find(session_study(run->session), job->task.trial), &report);
    return action_report(run->session, run->id, &report, error);
}

bool record_progress(Run *run, Job *job, Error *error) {
    Collector *collector = &job->collector;
    int reached = collector->reached;
    limit_epochs(run, job);
    if (!record_epochs(run, job, error))
        return false;
    budget_charge(run, job, collector->counted);
    note_habits(run, collector);
    job->task.stopping |= collector->diverged || collector->past_end;
    if (collector->reached > reached && collector_is_whole(collector))
        whole_run_review(run, job);
    return true;
}

static bool refuse_command(const Run *run, const Job *job, Error *error) {
    if (*job->task.problem)
        return fail(error, "cannot run trial %d on Slurm: %s", job->task.trial, job->task.problem);
    return fail(error, "cannot start %s: %s%s", run->options.command[0], strerror(job->ending.code),
                job->ending.code == ENOENT && !job->state.attempt.slurm
                    ? "; if it is a script, check its #! line and that it has Unix line ends"
                    : "");
}

static bool has_values(const Study *study) {
    for (int i = 0; i < study->count; i++)
        if (study->trials[i].curve_count)
            return true;
    return false;
}

/* A stint with no value may only have been too short for a validation. It counts as a failure if
 * the study has never had a value, and it was longer than the silent stints before it. */
static bool never_reports(const Run *run, StintTiming timing) {
    return timing.silent && !has_values(session_study(run->session)) &&
           timing.epochs >= run->pace.epochs_to_report;
}

/* Whether a good exit without a value shows that the command prints none that can be read. A stint
 * may only have been too short for a validation, if it gave its epochs or saved a checkpoint. */
static bool is_mute(const Run *run, const Job *job) {
    const Collector *collector = &job->collector;
    if (run->proven || !ending_clean(job->ending) || collector_has_value(collector))
        return false;
    if (!collector->setup.epochs || collector->results.malformed)
        return true;
    return !collector->count && !folder_has_files(run->launcher.runs, job->task.trial);
}

/* Keeps the streak of failures, and the latest one to show if the run ends with it. */
static void judge_command(Run *run, const Job *job, const Report *report) {
    bool cut_short = report->end == REPORT_CANCELLED && collector_has_value(&job->collector) &&
                     collector_is_whole(&job->collector) && job->ending.kind != ENDING_CANCELLED;
    bool delivered = report->end == REPORT_ENDED || report->end == REPORT_FINISHED || cut_short;
    bool failed = !delivered;
    if (delivered && job->collector.reached && (ending_clean(job->ending) || cut_short)) {
        StintTiming timing = job_timing(job, &run->launcher);
        failed = never_reports(run, timing);
        pace_observe(&run->pace, timing);
    }
    if (delivered && collector_has_value(&job->collector)) {
        /* A nan shows that the command works, but nothing else for long is a fault. */
        const Trial *trial = study_find(session_study(run->session), job->task.trial);
        failed = trial && (trial->status == TRIAL_FAILED ||
                           (trial->status == TRIAL_DIVERGED && !trial->curve_count));
        run->proven = true;
        run->streak = failed ? run->streak : 0;
    }
    if (!failed)
        return;
    run->streak++;
    run->failed_trial = job->task.trial;
    run->failed_offset = job->state.attempt.offset;
    snprintf(run->failed_why, sizeof run->failed_why, "%s",
             report->why ? report->why
             : delivered ? "it printed nan or inf"
                         : "it was interrupted");
}

bool run_hopeless(const Run *run, bool over, Error *error) {
    int patience = run->proven ? PATIENCE_PROVEN : over || run->mute ? 1 : PATIENCE_UNPROVEN;
    if (run->streak < patience)
        return false;
    if (run->mute)
        error_set(error, STATUS_FAILED, "the command gave no result; in trial %d, %s",
                  run->failed_trial, run->failed_why);
    else
        error_set(error, STATUS_FAILED, "the command failed %d time%s; in trial %d, %s",
                  run->streak, run->streak > 1 ? "s in a row" : "", run->failed_trial,
                  run->failed_why);
    return true;
}

/* The collector sees only the output, and not what users or the time limit did meanwhile. */
static void overrule(const Job *job, const Trial *trial, Report *report) {
    const Collector *collector = &job->collector;
    bool pending = trial && trial->status == TRIAL_PENDING;
    if (report->end == REPORT_GOING && (!pending || overruns(collector)))
        report->end = REPORT_ENDED;
    if (report->end == REPORT_CANCELLED && pending && !report->why)
        report->why = report->note = *job->stop_reason           ? job->stop_reason
                                     : ending_clean(job->ending) ? "Stopped: the budget was spent."
                                                                 : "Stopped: it was interrupted.";
    /* A user moved the stop while it ran, or the stint was cut to fit the time limit. */
    if (report->end == REPORT_ENDED && pending && ending_clean(job->ending) &&
        !collector_is_whole(collector) && !collector->diverged &&
        trial->to_epoch > max_int(collector->reached, job->stop_epoch))
        report->end = REPORT_GOING;
}

/* Whether the pattern for an outcome has had a whole run to match, and has never done so. */
static bool pattern_fails(const Run *run, const Collector *collector, int outcome) {
    const Study *study = session_study(run->session);
    const Trial *trial = study_find(study, collector->trial);
    int number = collector->setup.outcomes[outcome].number;
    int now = setup_outcome_index(&study->setup, number);
    for (int i = 0; now >= 0 && i < study->count; i++)
        if (trial_curve(&study->trials[i], now).count || isfinite(study->trials[i].values[now]))
            return false;
    return trial && trial->status == TRIAL_DONE && patterns_give(run->launcher.patterns, number);
}

/* An outcome may be measured elsewhere, so one that is not printed is only awaited. But if the
 * search needs it and the command is plainly meant to give it, the budget would go on nothing. */
static bool check_omitted(Run *run, const Collector *collector, Error *error) {
    const Setup *setup = &collector->setup;
    const ResultLines *results = &collector->results;
    unsigned misread = setup->epochs && collector_has_value(collector) ? results->misread : 0;
    run->printed |= collector->printed;
    for (int i = 0; i < setup->outcome_count; i++) {
        const char *name = setup->outcomes[i].name, *alike = results->misspelt[i];
        if (!(((collector->omitted | misread) & ~run->printed) >> i & 1))
            continue;
        bool needed = !outcome_is_tracked(&setup->outcomes[i]);
        if (needed && *alike)
            return fail(error,
                        "trial %d printed %s but no %.80s; correct that name or, if it is another "
                        "outcome, track it too",
                        collector->trial, alike, name);
        if (needed && (misread >> i & 1))
            return fail(
                error, "trial %d gave no %.80s: %s%s", collector->trial, name, results->complaint,
                run->launcher.patterns ? "; a group such as [\\d.]+ leaves out a unit" : "");
        if (needed && pattern_fails(run, collector, i))
            return fail(error, "no line of trial %d's output gives %.80s by the pattern",
                        collector->trial, name);
        if ((needed || *alike || results->malformed) && first_time(run, WARNED_OMITTED << i))
            run_notify(run, RUN_WARNING, collector->trial, "trial %d gave no %.80s%s%s%s",
                       collector->trial, name,
                       needed ? ", which is awaited: no trial can be the best without it" : "",
                       *alike               ? "; it printed "
                       : results->malformed ? "; "
                                            : "",
                       *alike               ? alike
                       : results->malformed ? results->complaint
                                            : "");
    }
    return true;
}

/* A script that knows nothing of cairn and gives a single value has trained to its end. That shows
 * when it is thawed, which would train it all over again and call that one epoch. */
static bool gives_one_value(const Run *run, const Job *job) {
    const Collector *collector = &job->collector;
    return run->options.match && !job->inherited && ending_clean(job->ending) &&
           collector->attempt.from_epoch && !collector->count && collector->unnumbered_count == 1 &&
           !folder_has_files(run->launcher.runs, job->task.trial);
}

bool record_ending(Run *run, Job *job, Error *error) {
    /* It was stopped before it could show whether it resumes, and has saved nothing to resume from.
     */
    job->collector.attempt.whole |= run->options.match && job->ending.kind == ENDING_STOPPED &&
                                    job->collector.count && !job->state.saved_epoch &&
                                    !folder_has_files(run->launcher.runs, job->task.trial);
    limit_epochs(run, job);
    /* How it counts shows only once its epochs are in. */
    if (job->collector.count && job->collector.points[0].epoch == 0 &&
        (!record_epochs(run, job, error) ||
         (collector_miscounted(&job->collector, job->ending) && !whole_runs_renumber(run, error))))
        return false;
    const Study *study = session_study(run->session);
    int id = job->task.trial;
    bool lone = gives_one_value(run, job);
    Report report = collector_finish(&job->collector, study, job->ending);
    if (lone)
        report = (Report){.trial = id, .end = REPORT_CANCELLED, .why = "it gave one value"};
    overrule(job, study_find(study, id), &report);
    complete_report(job, study_find(study, id), &report);
    bool mute = !job->inherited && is_mute(run, job);
    if (mute) {
        /* Its settings are not to blame, unless it printed a value that is no number. A candidate
         * is never suggested again, so it waits for one more try. */
        run->mute = true;
        report.end = job->collector.results.malformed     ? REPORT_FAILED
                     : job->fresh && !study->setup.epochs ? REPORT_GOING
                                                          : REPORT_CANCELLED;
        report.epoch_count = 0;
        report.why = report.why ?: "it printed no value";
    }
    bool over = report.end != REPORT_GOING;
    if (((over || report.epoch_count) && !action_report(run->session, run->id, &report, error)) ||
        !job_close(job, &run->launcher, error) ||
        (!over && !lease_release(run->session, run->id, id, error)))
        return false;
    if (job->ending.kind == ENDING_UNSTARTED)
        return refuse_command(run, job, error);
    if (lone)
        return fail(error, "the command gives one value each time it starts, and saves nothing in "
                           "CAIRN_DIR; if that is its final result, make the study without epochs, "
                           "and otherwise give the pattern a group (?<epoch>\\d+)");

    /* A failure costs something, so that a budget always runs out. */
    bool stopped = job->task.stopping && job->ending.kind == ENDING_STOPPED;
    bool abandoned = stopped && !collector_has_value(&job->collector) && !job->collector.past_end;
    if (!mute)
        budget_charge(run, job, max_int(job->collector.counted, over && !abandoned));
    note_habits(run, &job->collector);
    if (over)
        announce(run, id, job_seconds(job), report.why);
    if (!job->inherited && ending_clean(job->ending))
        pace_time(&run->pace, job_timing(job, &run->launcher));
    bool lost = !over && !stopped && !ending_clean(job->ending); /* as when a node fails */
    if (!job->inherited && !abandoned && (over || lost || mute))
        judge_command(run, job, &report);
    /* What an earlier run left may be from before the name was corrected. */
    return (job->inherited || check_omitted(run, &job->collector, error)) &&
           (!over || prune(&run->pruner, run->session, run->launcher.runs, error));
}

bool record_measurement(Run *run, int id, Error *error) {
    const Study *study = session_study(run->session);
    const Trial *trial = study_find(study, id);
    int cost = study->setup.epochs ? trial->to_epoch - trial->epochs_run : 1;
    if (!action_measure(run->session, id, error) ||
        !lease_release(run->session, run->id, id, error))
        return false;
    run->spent += cost;
    announce(run, id, 0, NULL);
    return true;
}
