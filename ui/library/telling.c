/* The calls that record results. */
#include "models/support/memory.h"
#include "sessions/actions/report.h"
#include "sessions/actions/results.h"
#include "sessions/run/template.h"
#include "ui/library/holding.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#define ENTRY_OPTIONS                           \
    {.name = "set", .value = "NAME=VALUE"},     \
    {.name = "failed"},                         \
    {.name = "note", .value = "TEXT"},          \
    {.name = "seconds", .value = "S"}
// clang-format on

static const Option REPORT_OPTIONS[] = {ENTRY_OPTIONS,
                                        {.name = "budget", .value = "N"},
                                        {.name = "time", .value = "S"},
                                        {.name = "pausable"},
                                        {0}};
static const Command REPORT = {
    .name = "tell", .usage = "", .most_words = -1, .options = REPORT_OPTIONS};

static bool tell_words(Call *call, int trial, Words values) {
    const Arguments *arguments = &call->arguments;
    Entry entry = {.values = values,
                   .failed = argument_flag(arguments, "failed"),
                   .note = argument_text(arguments, "note"),
                   .run = hold_run(call, trial),
                   .whole_run = call->command == &REPORT && !argument_flag(arguments, "pausable")};
    entry.settings.items = argument_list(arguments, "set", &entry.settings.count);
    bool ok = argument_number(arguments, "seconds", 0, &entry.seconds, &call->error) &&
              action_tell(call->session, trial, &entry, &call->error);
    free((void *)entry.settings.items);
    return ok;
}

/* A report is of one epoch, so its bare values are the outcomes' in turn, and not later epochs. */
static bool name_values(Call *call, Texts *words) {
    const Setup *setup = &session_study(call->session)->setup;
    int outcome = 0;
    for (char **word = words->items; word < words->items + words->count; word++) {
        if (strchr(*word, '='))
            continue;
        while (outcome < setup->outcome_count && outcome_is_computed(&setup->outcomes[outcome]))
            outcome++;
        if (outcome == setup->outcome_count)
            return fail_usage(&call->error,
                              "'%.100s' is one value too many for an epoch, which has one for each "
                              "outcome that is measured",
                              *word);
        if (outcome++) {
            char *bare = *word;
            *word = format_text("%s=%s", setup->outcomes[outcome - 1].name, bare);
            free(bare);
        }
    }
    return true;
}

static bool tell_values(Call *call, int trial, const double *values, int count) {
    if (count < 0 || count > MAX_EPOCHS)
        return fail_usage(&call->error, "there cannot be %d values", count);
    if (count && !call_needs(call, values, "the array"))
        return false;
    Texts words = {0};
    for (int i = 0; i < count; i++)
        texts_add(&words, duplicate_text(number_exact(values[i]).text));
    for (int i = 0; i < call->arguments.word_count; i++)
        texts_add(&words, duplicate_text(call->arguments.words[i]));
    bool ok = (call->command != &REPORT || name_values(call, &words)) &&
              tell_words(call, trial,
                         (Words){.items = (const char *const *)words.items, .count = words.count});
    texts_free(&words);
    return ok;
}

static bool is_pending(const Call *call, int trial) {
    const Trial *found = study_find(session_study(call->session), trial);
    return found && found->status == TRIAL_PENDING;
}

static bool end_run(Call *call, int trial, ReportEnd end, const char *why) {
    Report report = {
        .trial = trial, .end = end, .why = why, .note = end == REPORT_CANCELLED ? why : NULL};
    if (!action_report(call->session, hold_run(call, trial), &report, &call->error))
        return false;
    hold_forget(call, trial);
    return true;
}

/* A held trial that a user has dropped, or whose ask was undone, takes no result. That is no fault
 * of the host's, whose loop should go on. */
static bool tell(Call *call, int trial, const double *values, int count) {
    bool held = hold_run(call, trial);
    if (!hold_heartbeat(call))
        return false;
    if (tell_values(call, trial, values, count)) {
        if (!is_pending(call, trial))
            hold_forget(call, trial);
        return true;
    }
    const Trial *found = study_find(session_study(call->session), trial);
    if (!held || (found && found->status != TRIAL_DROPPED))
        return false;
    remarks_add(&call->remarks, "trial %d was dropped meanwhile, so its result is not kept", trial);
    return hold_release(call, trial);
}

static bool finish(Call *call, int trial) {
    const Trial *found = call_trial(call, trial);
    return found &&
           (found->curve_count ||
            fail_usage(&call->error, "trial %d cannot finish before it has an epoch", trial)) &&
           end_run(call, trial, REPORT_FINISHED, "it ended by itself");
}

cairn_status cairn_tell(cairn_study *study, int trial, const double *values, int count,
                        const char *const *words) {
    static const Option OPTIONS[] = {ENTRY_OPTIONS, {.name = "finished"}, {0}};
    static const Command TELL = {.name = "tell", .usage = "", .most_words = -1, .options = OPTIONS};
    Call call;
    if (!call_begin_on(&call, study, &TELL, words))
        return call_end(&call, false);
    bool finished = argument_flag(&call.arguments, "finished");
    bool only_that = finished && !count && !call.arguments.word_count;
    bool ok =
        (only_that || tell(&call, trial, values, count)) && (!finished || finish(&call, trial));
    return call_end(&call, ok);
}

/* Ends a pending run if it should not go on. `budget` is negative if there is none. */
static bool review(Call *call, int trial, int budget, double seconds) {
    if (argument_flag(&call->arguments, "pausable"))
        return budget || end_run(call, trial, REPORT_ENDED, "the budget is spent");
    Request request = {.count = 1,
                       .whole_runs = true,
                       .epochs_left = budget < 0 ? 0 : budget,
                       .seconds_left = seconds};
    char *why = budget ? trial_reason_to_stop(session_study(call->session), &request, trial,
                                              hold_granted_epochs(call, trial))
                       : duplicate_text("Stopped: the budget was spent.");
    bool ok = !why || end_run(call, trial, REPORT_CANCELLED, why);
    free(why);
    return ok;
}

cairn_status cairn_report(cairn_study *study, int trial, const double *values, int count,
                          const char *const *words, int *stop) {
    Call call;
    int budget = -1;
    double seconds = 0;
    bool ok = call_begin_on(&call, study, &REPORT, words) &&
              call_needs(&call, stop, "the answer") &&
              (session_study(call.session)->setup.epochs ||
               fail_usage(&call.error, "this study has no epochs to report")) &&
              argument_int(&call.arguments, "budget", 0, INT_MAX, &budget, &call.error) &&
              argument_number(&call.arguments, "time", 0, &seconds, &call.error) &&
              tell(&call, trial, values, count) &&
              (!is_pending(&call, trial) || review(&call, trial, budget, seconds));
    if (stop)
        *stop = !ok || !is_pending(&call, trial);
    return call_end(&call, ok);
}

cairn_status cairn_add(cairn_study *study, const char *const *words, int *trial) {
    static const Option OPTIONS[] = {{.name = "failed"}, {.name = "queue"}, {0}};
    static const Command ADD = {.name = "add", .usage = "", .most_words = -1, .options = OPTIONS};
    Call call;
    if (!call_begin_on(&call, study, &ADD, words))
        return call_end(&call, false);
    Words given = {.items = call.arguments.words, .count = call.arguments.word_count};
    bool failed = argument_flag(&call.arguments, "failed");
    bool ok = !argument_flag(&call.arguments, "queue")
                  ? action_add(call.session, given, failed, trial, &call.error)
              : failed ? fail_usage(&call.error, "a trial that has failed cannot be queued")
                       : action_add_queued(call.session, given, trial, &call.error);
    return call_end(&call, ok);
}

cairn_status cairn_drop(cairn_study *study, int trial) {
    Call call;
    bool ok = call_begin_on(&call, study, NULL, NULL) &&
              action_drop(call.session, &trial, 1, &call.error) &&
              (!hold_run(&call, trial) || hold_release(&call, trial));
    return call_end(&call, ok);
}
