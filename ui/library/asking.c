/* The calls that make trials pending. */
#include "ui/library/holding.h"
#include "ui/options/question.h"

#include <stdlib.h>

// clang-format off
#define QUESTION_OPTIONS                        \
    {.name = "fix", .value = "NAME=VALUE"},     \
    {.name = "acquisition", .value = "NAME"},   \
    {.name = "budget", .value = "N"},           \
    {.name = "time", .value = "S"},             \
    {.name = "whole-runs"}
// clang-format on

/* The caller frees fixes->items, which starts NULL. */
static bool read_question(Call *call, Question *question, Words *fixes) {
    if (!session_refresh(call->session, NULL, &call->error))
        return false;
    const Setup *setup = &session_study(call->session)->setup;
    fixes->items = argument_list(&call->arguments, "fix", &fixes->count);
    question->request.whole_runs = setup->epochs && argument_flag(&call->arguments, "whole-runs");
    return argument_number(&call->arguments, "time", 0, &question->request.seconds_left,
                           &call->error) &&
           argument_question(&call->arguments, setup, question, &call->error);
}

cairn_status cairn_ask(cairn_study *study, const char *const *words, int *trials, int count) {
    static const Option OPTIONS[] = {QUESTION_OPTIONS, {.name = "share", .value = "NAME"}, {0}};
    static const Command ASK = {.name = "ask", .usage = "FILE [OPTION]...", .options = OPTIONS};
    Call call;
    Question question = {.request.count = count};
    Words fixes = {0};
    Asked asked;
    bool fits = count >= 1 && count <= MAX_BATCH;
    bool ok =
        call_begin_on(&call, study, &ASK, words) && call_needs(&call, trials, "the array") &&
        (fits || fail_usage(&call.error, "a batch has 1 to %d trials, not %d", MAX_BATCH, count)) &&
        read_question(&call, &question, &fixes) &&
        action_ask_at(call.session, &question.request, fixes, &asked, &call.error);
    for (int i = 0; trials && fits && i < count; i++)
        trials[i] = ok && i < asked.count ? asked.ids[i] : 0;
    free((void *)fixes.items);
    return call_end(&call, ok);
}

cairn_status cairn_start(cairn_study *study, const char *const *words, int *trial) {
    static const Option OPTIONS[] = {QUESTION_OPTIONS, {0}};
    static const Command START = {.name = "ask", .usage = "FILE [OPTION]...", .options = OPTIONS};
    Call call;
    Question question = {.request.count = 1};
    Words fixes = {0};
    if (trial)
        *trial = 0;
    bool ok = call_begin_on(&call, study, &START, words) && call_needs(&call, trial, "the trial") &&
              read_question(&call, &question, &fixes) &&
              hold_next(&call, &question.request, fixes, trial);
    free((void *)fixes.items);
    return call_end(&call, ok);
}

cairn_status cairn_restart(cairn_study *study, int trial, int *fresh) {
    Call call;
    bool ok = call_begin_on(&call, study, NULL, NULL) && call_needs(&call, fresh, "the trial") &&
              hold_restart(&call, trial, fresh);
    return call_end(&call, ok);
}

cairn_status cairn_heartbeat(cairn_study *study) {
    Call call;
    bool ok = call_begin_on(&call, study, NULL, NULL) && hold_heartbeat(&call);
    return call_end(&call, ok);
}

cairn_status cairn_release(cairn_study *study, int trial) {
    Call call;
    bool ok = call_begin_on(&call, study, NULL, NULL) && hold_release(&call, trial);
    return call_end(&call, ok);
}
