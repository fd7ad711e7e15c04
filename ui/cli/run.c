/* `cairn run` and `cairn log`. */
#include "sessions/run/run.h"
#include "models/support/memory.h"
#include "sessions/actions/actions.h"
#include "sessions/run/folder.h"
#include "sessions/run/log.h"
#include "sessions/run/pattern.h"
#include "sessions/run/pattern_suggest.h"
#include "sessions/run/template.h"
#include "sessions/store/leases.h"
#include "ui/cli/command.h"
#include "ui/cli/output.h"
#include "ui/cli/progress.h"
#include "ui/tui/live.h"
#include "ui/tui/terminal.h"

#include <limits.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Without --budget. A run must end by itself: it may be spending a cluster's hours. */
enum {
    DEFAULT_EVALUATIONS = 50,
    DEFAULT_WHOLE_RUNS = 20,
};
enum { FAILURE_LINES = 20, HINT_LINES = 200 };

static volatile sig_atomic_t interruptions, last_signal;

static void interrupt(int number) {
    interruptions++;
    last_signal = number;
}

/* Slurm's jobs outlast a lost connection. The next login may be on another host, which cannot see
 * that this process has gone, so it is told. */
static void hang_up(const char *path) {
    Session *session = session_open(path, &(Error){0});
    if (session)
        runs_abandon(session, &(Error){0});
    session_close(session);
    signal(SIGHUP, SIG_DFL);
    raise(SIGHUP);
}

static void handle_signals(void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART}, before;
    sigaction(SIGHUP, NULL, &before);
    if (before.sa_handler != SIG_IGN) /* as under nohup */
        sigaction(SIGHUP, &action, NULL);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static bool read_time(const Arguments *arguments, const char *name, double *seconds, Error *error) {
    const char *text = argument_text(arguments, name);
    static const char UNITS[] = "smhd";
    static const double SECONDS[] = {1, 60, 3600, 86400};
    if (!text)
        return true;
    bool ok;
    const char *rest = text;
    do {
        char *unit;
        double number = strtod(rest, &unit);
        /* The 30 of 1h30 could be minutes or seconds. */
        const char *known = *unit ? strchr(UNITS, *unit) : rest == text ? UNITS : NULL;
        ok = known && unit > rest && number >= 0 && number < 1e9;
        *seconds += ok ? number * SECONDS[known - UNITS] : 0;
        rest = unit + (*unit != '\0');
    } while (ok && *rest);
    return (ok && *seconds > 0) ||
           fail_usage(error, "--%s takes a time such as 90, 30m, 2h or 1h30m, not '%s'", name,
                      text);
}

static bool read_gpus(const Arguments *arguments, Texts *gpus, RunOptions *options, Error *error) {
    char *list = argument_joined(arguments, "gpus");
    bool ok = true;
    for (char *rest = list, *name; ok && (name = strsep(&rest, ","));) {
        name = text_trim(name);
        /* CUDA takes a name that it cannot read for no device, and training falls back to the CPU.
         */
        ok = *name && (!name[strspn(name, "0123456789")] || !strncmp(name, "GPU-", 4) ||
                       !strncmp(name, "MIG-", 4));
        texts_add(gpus, duplicate_text(name));
    }
    free(list);
    if (!ok || gpus->count > MAX_WORKERS)
        return fail_usage(error, "--gpus takes devices such as 0,1, not '%s'",
                          argument_text(arguments, "gpus"));
    if (gpus->count && options->slurm)
        return fail_usage(error,
                          "Slurm chooses a job's GPU, so write --sbatch --gres=gpu:1 for --gpus");
    options->gpus = gpus->items;
    options->workers = gpus->count ?: 1;
    return true;
}

static bool has_limit(const Arguments *arguments) {
    return argument_text(arguments, "budget") || argument_text(arguments, "total") ||
           argument_text(arguments, "time");
}

static bool read_command(const Arguments *arguments, const Setup *setup, RunOptions *options,
                         Error *error) {
    const char *program = arguments->rest ? *arguments->rest : NULL;
    if (!program && (!setup->problem || options->slurm))
        return fail_usage(error, "give the command to run after --, as in: -- python train.py {%s}",
                          setup->space.params[0].name);
    if (program && strcspn(program, "=") < strcspn(program, "/ "))
        return fail_usage(error, "no shell sets a variable here, so write: -- env %s ...", program);
    if (!program && (options->match || options->gpus))
        return fail_usage(error, "--match and --gpus are for a command, given after --");
    options->command = program ? arguments->rest : NULL;
    return true;
}

static bool read_options(const Arguments *arguments, const Setup *setup, Texts *gpus,
                         RunOptions *options, Error *error) {
    options->budget = has_limit(arguments) ? NO_BUDGET
                      : setup->epochs      ? DEFAULT_WHOLE_RUNS * setup->epochs
                                           : DEFAULT_EVALUATIONS;
    options->prune = argument_flag(arguments, "prune");
    options->slurm = argument_flag(arguments, "slurm");
    if (argument_text(arguments, "sbatch") && !options->slurm)
        return fail_usage(error, "--sbatch needs --slurm");
    if (argument_text(arguments, "min-epochs") && !setup->epochs)
        return fail_usage(error, "--min-epochs is for a study made with --epochs");
    return argument_int(arguments, "budget", 0, INT_MAX / 2, &options->budget, error) &&
           argument_int(arguments, "total", 1, INT_MAX / 2, &options->total, error) &&
           read_gpus(arguments, gpus, options, error) &&
           argument_int(arguments, "workers", 1, MAX_WORKERS, &options->workers, error) &&
           argument_int(arguments, "min-epochs", 1, MAX_EPOCHS, &options->least_epochs, error) &&
           argument_int(arguments, "keep", 1, MAX_TRIALS, &options->keep, error) &&
           read_time(arguments, "timeout", &options->timeout, error) &&
           read_time(arguments, "time", &options->time, error) &&
           read_command(arguments, setup, options, error);
}

static bool read_fixed(Session *session, const Arguments *arguments, Question *question,
                       Error *error) {
    Words fixes;
    fixes.items = argument_list(arguments, "fix", &fixes.count);
    bool ok = action_add_levels(session, fixes, error);
    const Space *space = &session_study(session)->setup.space;
    ok = ok && question_fix(question, space, fixes, error);
    free((void *)fixes.items);
    for (int i = 0; ok && i < space->count; i++) {
        const Param *param = &space->params[i];
        if (param->context && isnan(question->fixed[i]) && !isnan(param->now))
            print_line(stderr, "cairn: running at %s=%s, the latest context; --fix changes that",
                       param->name, param_write(param, param->now, &(Numeral){0}));
    }
    return ok;
}

static void print_warning(const char *text) {
    print_line(stderr, "cairn: %s", text);
}

static void print_event(void *line, const RunEvent *event) {
    progress_clear(line);
    if (event->kind == RUN_RESULT)
        print_line(stdout, "%s", event->text);
    else
        print_warning(event->text);
    fflush(stdout);
}

static void print_log_line(void *stream, const char *line) {
    print_line(stream, "%s", line);
}

static void keep_log_line(void *stream, const char *line) {
    fprintf(stream, "%.1000s\n", line);
}

/* " --match 'PATTERN'" for each measured outcome that the output shows. The caller frees it. */
static char *match_options(const Setup *setup, const char *output) {
    char *options = NULL;
    size_t size;
    FILE *stream = open_memstream(&options, &size);
    for (int i = 0; i < setup->outcome_count; i++) {
        char *pattern = setup->outcomes[i].formula ? NULL : pattern_suggest(setup, i, output);
        if (pattern)
            fprintf(stream, " --match '%s'", pattern);
        free(pattern);
    }
    fclose(stream);
    return options;
}

static void print_hint(const Setup *setup, const char *log, long offset) {
    char *output = NULL;
    size_t size;
    FILE *stream = open_memstream(&output, &size);
    log_read(log, offset, HINT_LINES, keep_log_line, stream, &(Error){0});
    fclose(stream);
    const char *name = setup->outcomes[first_measured(setup)].name;
    char *group = pattern_group_name(name), *options = match_options(setup, output);
    if (*options)
        print_line(stderr, "cairn: to read that output as it is, add:%s", options);
    else
        print_line(stderr,
                   "cairn: have it print 'cairn: %s%s=0.41', or read its own log with a pattern "
                   "such as --match 'Score: (?<%s>\\S+)'",
                   setup->epochs ? "epoch=3 " : "", name, group);
    if (!*options && setup->epochs)
        print_line(stderr, "cairn: if it validates only every N epochs, add --min-epochs N");
    free(group);
    free(options);
    free(output);
}

static void print_failure(const Session *session, const RunProgress *progress) {
    char *log = trial_log_find(session, progress->failed_trial, &(Error){0});
    if (!log)
        return;
    print_line(stderr, "--- the end of trial %d's output, from %s", progress->failed_trial, log);
    log_read(log, progress->failed_offset, FAILURE_LINES, print_log_line, stderr, &(Error){0});
    print_line(stderr, "---");
    if (progress->mute)
        print_hint(&session_study(session)->setup, log, progress->failed_offset);
    free(log);
}

static bool conclude(const Session *session, const RunProgress *progress, bool ok) {
    if (ok || progress->finished)
        print_run_summary(session_study(session), progress);
    fflush(stdout);
    if (progress->failed_trial)
        print_failure(session, progress);
    return ok;
}

/* A first interruption stops the trials and records them; a second does not wait for that. */
static void drive(Run *run, const Session *session, ProgressLine *line, RunProgress *progress) {
    while (interruptions < 2 && run_step(run)) {
        run_progress(run, progress);
        progress_draw(line, session_study(session), progress);
        poll(&(struct pollfd){run_descriptor(run), POLLIN}, 1, run_timeout(run));
        if (last_signal == SIGHUP)
            hang_up(session_path(session));
        if (interruptions)
            run_stop(run);
    }
    run_progress(run, progress);
    progress_clear(line);
}

static bool run_study(Session *session, const Arguments *arguments, RunOptions *options,
                      Error *error) {
    ProgressLine line = {0};
    options->notify = print_event;
    options->context = &line;
    Run *run = run_start(session, options, error);
    if (!run)
        return false;
    if (!has_limit(arguments))
        print_line(stderr, "cairn: running %d %s; --budget, --total or --time changes that",
                   options->budget, budget_unit(session_study(session)));
    RunProgress progress;
    handle_signals(interrupt);
    drive(run, session, &line, &progress);
    handle_signals(SIG_DFL);
    return conclude(session, &progress, run_finish(run, error));
}

/* Once the screen has gone, an interruption ends cairn without waiting for the trials to stop. */
static bool run_on_screen(Session *session, const RunOptions *options, Error *error) {
    Session *watched = terminal_check(error) ? session_open(session_path(session), error) : NULL;
    if (!watched)
        return false;
    App *app = app_new();
    app_open(app, watched);
    Live *live = live_start(app, session, *options, error) ? app->live : NULL;
    bool shown = live && app_run(app, error);
    last_signal = app->signal;
    interruptions = app->signal != 0;
    if (shown && last_signal != SIGHUP && live_state(live)->progress.running_count)
        print_warning("stopping the trials");
    app_leave(app);
    if (!live)
        return false;
    if (last_signal == SIGHUP)
        hang_up(session_path(session));
    RunProgress progress;
    Error failure;
    bool ok = live_finish(live, &progress, print_warning, shown ? error : &failure);
    return shown && conclude(session, &progress, ok);
}

/* Once the file is replaced or deleted, this process may hold the only copy of the results.
 */
static void rescue(Session *session) {
    if (session_refresh(session, NULL, &(Error){0}))
        return;
    char *copy = format_text("%s.rescued-%d", session_path(session), getpid());
    if (session_fork(session, copy, 0, &(Error){0}))
        print_line(stderr, "cairn: the study as this run knew it is saved as %s", copy);
    free(copy);
}

static bool command_run(Session *session, const Arguments *arguments, Error *error) {
    char **sbatch = (char **)argument_list(arguments, "sbatch", &(int){0});
    char **match = (char **)argument_list(arguments, "match", &(int){0});
    RunOptions options = {.sbatch = sbatch, .match = *match ? match : NULL};
    Texts gpus = {0};
    Question question = {0};
    bool ok = read_options(arguments, &session_study(session)->setup, &gpus, &options, error) &&
              read_fixed(session, arguments, &question, error);
    options.fixed = question.request.fixed;
    ok =
        ok && (argument_flag(arguments, "screen") ? run_on_screen(session, &options, error)
                                                  : run_study(session, arguments, &options, error));
    free(sbatch);
    free(match);
    texts_free(&gpus);
    if (!ok)
        rescue(session);
    /* Dying of the signal is what makes a shell's loop stop too. */
    if (ok && interruptions)
        raise(last_signal);
    return ok;
}

static bool command_log(Session *session, const Arguments *arguments, Error *error) {
    int trial, last = 0;
    if (!word_int(arguments->words[1], "TRIAL", 1, INT_MAX, &trial, error) ||
        !argument_int(arguments, "tail", 1, INT_MAX, &last, error))
        return false;

    bool ok =
        study_find(session_study(session), trial) || fail(error, "there is no trial %d", trial);
    char *log = ok ? trial_log_find(session, trial, error) : NULL;

    ok = log && log_read(log, 0, last, print_log_line, stdout, error);
    free(log);
    return ok;
}

static const Command RUN = {
    .name = "run",
    .usage = "FILE -- COMMAND...",
    .help = "run a command for each trial, with its settings in place of {name}",
    .least_words = 1,
    .most_words = 1,
    .takes_rest = true,
    .options =
        (const Option[]){
            {"match", 0, "REGEX",
             "read results from the command's own log, by groups named epoch and after the "
             "outcomes"},
            {"budget", 0, "N", "further evaluations (50) or epochs (20 whole runs' worth)"},
            {"total", 0, "N", "stop when the study holds this many evaluations or epochs"},
            {"time", 0, "TIME", "stop after such as 2h, and choose by gain for each second"},
            {"workers", 0, "N", "commands at once (1, or one for each GPU)"},
            {"gpus", 0, "LIST", "give each worker one of these devices, such as 0,1"},
            {"fix", 0, "NAME=VALUE", "the context of this run, or a parameter to hold"},
            {"timeout", 0, "TIME", "fail a command that takes longer than such as 90, 30m or 2h"},
            {"min-epochs", 0, "N",
             "train at least this far at a time (enough to pay for a restart)"},
            {"prune", 0, NULL, "delete the checkpoints of runs that cannot become the best"},
            {"keep", 0, "N", "delete all but the N most promising checkpoints"},
            {"screen", 0, NULL, "watch and steer the run on the screen"},
            {"slurm", 0, NULL, "run each command as a Slurm job"},
            {"sbatch", 0, "OPTION", "an option for sbatch, such as --gres=gpu:1; may be repeated"},
            {0},
        },
    .examples =
        "cairn run net.cairn --total 300 --match 'val_loss: (?<loss>\\S+)' -- ./train {lr}\n"
        "cairn run net.cairn --budget 300 --workers 2 -- python train.py --lr {lr}\n"
        "cairn run net.cairn --slurm --sbatch --gres=gpu:1 -- ./train {lr} '{amp?--amp}'\n",
    .run_on = command_run,
};

static const Command LOG = {
    .name = "log",
    .usage = "FILE TRIAL",
    .help = "show what a trial's command printed",
    .least_words = 2,
    .most_words = 2,
    .options = (const Option[]){{"tail", 0, "N", "only the last N lines"}, {0}},
    .examples = "cairn log net.cairn 7 --tail 20\n",
    .run_on = command_log,
};

const Command *const RUN_COMMANDS[] = {&RUN, &LOG, NULL};
