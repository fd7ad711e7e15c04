/* The loop by hand: ask, tell and add. */
#include "ui/cli/study.h"

#include "core/space/spec.h"
#include "ui/present/findings.h"
#include "ui/present/json.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool print_action(const Session *session, bool done) {
    if (done)
        print_line(stdout, "%s", session_action(session, session_position(session))->summary);
    return done;
}

bool print_entry(Session *session, int trial, bool done) {
    const Study *study = session_study(session);
    const char *doubt =
        print_action(session, done) ? trial_doubt(study, study_find(study, trial)) : NULL;
    if (doubt)
        puts(doubt);
    return done;
}

bool word_trial(const char *word, int *trial, Error *error) {
    return word_int(word, "TRIAL", 0, INT_MAX, trial, error);
}

bool argument_entry(const Arguments *arguments, int *trial, Entry *entry, Error *error) {
    *entry = (Entry){.values = {arguments->words + 2, arguments->word_count - 2},
                     .failed = argument_flag(arguments, "failed")};
    entry->settings.items = argument_list(arguments, "set", &entry->settings.count);
    return word_trial(arguments->words[1], trial, error);
}

void columns_add_point(Columns *columns, const Space *space, const double *point) {
    for (int i = 0; i < space->count; i++)
        columns_add(columns, "%s",
                    point ? param_write(&space->params[i], point[i], &(Numeral){0})
                          : space->params[i].name);
}

static void print_asked_json(const Setup *setup, const Trial *trial) {
    JsonWriter json = json_begin(stdout);
    json_put_number(&json, "trial", trial->id);
    json_put_point(&json, "params", &setup->space, trial->point);
    if (setup->epochs) {
        json_put_number(&json, "from_epoch", trial->epochs_run);
        json_put_number(&json, "to_epoch", trial->to_epoch);
    }
    json_end(&json);
}

static void print_asked(const Study *study, const Asked *asked) {
    const Setup *setup = &study->setup;
    Columns columns = {.count = setup->space.count + 3};
    columns_add(&columns, "trial");
    columns_add_point(&columns, &setup->space, NULL);
    columns_add(&columns, "epochs");
    columns_add(&columns, "why");
    for (int i = 0; i < asked->count; i++) {
        const Trial *trial = study_find(study, asked->ids[i]);
        columns_add(&columns, "%d", trial->id);
        columns_add_point(&columns, &setup->space, trial->point);
        columns_add(&columns, setup->epochs ? "%d to %d" : "", trial->epochs_run + 1,
                    trial->to_epoch);
        columns_add(&columns, "%s", trial->reason);
    }
    columns_print(&columns, stdout);
}

/* On standard error if standard output is for a program. */
static void print_assumed_context(const Space *space, Words fixes, FILE *stream) {
    bool given[MAX_PARAMS] = {0};
    for (int i = 0; i < fixes.count; i++) {
        int index = assignment_find(&space->params->name, sizeof(Param), space->count,
                                    fixes.items[i], &(const char *){0});
        if (index >= 0)
            given[index] = true;
    }
    double assumed[MAX_PARAMS];
    for (int i = 0; i < space->count; i++)
        assumed[i] = space->params[i].context && !given[i] ? space->params[i].now : NAN;
    char *text = point_write(space, assumed);
    if (*text)
        print_line(stream, "For the latest context, %s; --fix gives another.", text);
    free(text);
}

static bool make_pending(Session *session, const Arguments *arguments, const Request *request,
                         FILE *notes, Asked *asked, Error *error) {
    const char *repeat = argument_text(arguments, "repeat");
    if (repeat && request->shared)
        return fail_usage(error, "--repeat keeps every setting, so it takes no --share");
    Words fixes;
    fixes.items = argument_list(arguments, "fix", &fixes.count);
    int trial;
    bool queue = argument_flag(arguments, "queue");
    bool ok =
        repeat ? word_trial(repeat, &trial, error) &&
                     (queue ? action_replicate_queued : action_replicate_at)(
                         session, trial, request->count, fixes, asked, error)
               : (queue ? action_ask_queued : action_ask_at)(session, request, fixes, asked, error);
    if (ok && !repeat)
        print_assumed_context(&session_study(session)->setup.space, fixes, notes);
    free((void *)fixes.items);
    return ok;
}

static bool ask(Session *session, const Arguments *arguments, Error *error) {
    Question question = {.request.count = 1};
    Asked asked;
    const char *sheet = argument_text(arguments, "sheet");
    bool json = argument_flag(arguments, "json"), sheet_only = sheet && !strcmp(sheet, "-");
    if (json && sheet_only)
        return fail_usage(error, "--json and --sheet - cannot both have standard output");
    int wells;
    if (!argument_plate(arguments, &wells, error) ||
        !argument_question(arguments, &session_study(session)->setup, &question, error) ||
        !make_pending(session, arguments, &question.request, json || sheet_only ? stderr : stdout,
                      &asked, error))
        return false;
    const Study *study = session_study(session);
    for (int i = 0; json && i < asked.count; i++)
        print_asked_json(&study->setup, study_find(study, asked.ids[i]));
    if (!json && !sheet_only)
        print_asked(study, &asked);
    if (asked.count < question.request.count && !json)
        print_line(stderr, "cairn: only %d of the %d were left to ask", asked.count,
                   question.request.count);
    if ((!sheet && !wells) || sheet_issue(session, asked.ids, asked.count, wells, sheet, error))
        return true;
    error_prefix(error, "the trials are pending, and 'cairn sheet' can write their sheet");
    return false;
}

static bool tell(Session *session, const Arguments *arguments, Error *error) {
    int trial;
    Entry entry;
    bool ok = argument_entry(arguments, &trial, &entry, error) &&
              print_entry(session, trial, action_tell(session, trial, &entry, error));
    free((void *)entry.settings.items);
    return ok;
}

static bool add(Session *session, const Arguments *arguments, Error *error) {
    int count, id = 0;
    bool queue = argument_flag(arguments, "queue"), failed = argument_flag(arguments, "failed");
    if (queue && failed)
        return fail_usage(error,
                          "--queue is for a trial that is still to be run, and not --failed");
    const char **items = argument_list(arguments, "set", &count);
    items = reallocate(items, count + arguments->word_count, sizeof *items);
    for (int i = 1; i < arguments->word_count; i++)
        items[count++] = arguments->words[i];
    Words words = {items, count};
    bool done = queue ? action_add_queued(session, words, &id, error)
                      : action_add(session, words, failed, &id, error);
    free(items);
    return print_entry(session, id, done);
}

static const Command ASK = {
    .name = "ask",
    .usage = "FILE [-n K] [--json]",
    .help = "suggest the next trials, and make them pending",
    .least_words = 1,
    .most_words = 1,
    .options =
        (const Option[]){
            {"count", 'n', "K", "a batch of K distinct trials"},
            {"json", 0, NULL, "print a line of JSON for each trial"},
            {"fix", 0, "NAME=VALUE", "hold a parameter at this value, or give the context"},
            {"share", 0, "NAME", "give the whole batch one value of this parameter"},
            {"acquisition", 0, "NAME", "choose in this way, this once"},
            {"repeat", 0, "TRIAL", "replicate a trial instead of suggesting"},
            {"queue", 0, NULL, "have the next 'cairn run' take them first"},
            {"budget", 0, "N", "with epochs: how many are left to spend in all"},
            {"sheet", 0, "TABLE", "also write a run sheet to fill in and import; - prints it"},
            PLATE_OPTION,
            {0},
        },
    .examples = "cairn ask suzuki.cairn\n"
                "cairn ask suzuki.cairn -n 8 --share temp --sheet plate.csv\n"
                "cairn ask suzuki.cairn --repeat 3 -n 2\n"
                "cairn ask net.cairn --budget 300 --json\n",
    .run_on = ask,
};

static const Command TELL = {
    .name = "tell",
    .usage = "FILE TRIAL (VALUE... | --failed) [--set NAME=VALUE]...",
    .help = "record any of a trial's values, or its next epochs",
    .least_words = 2,
    .most_words = -1,
    .options =
        (const Option[]){
            {"failed", 0, NULL, "the trial gave no result"},
            {"set", 0, "NAME=VALUE", "a setting as it was really run, a context or a label"},
            {0},
        },
    .examples = "cairn tell suzuki.cairn 7 81.2\n"
                "cairn tell suzuki.cairn 8 64 --set temp=62\n"
                "cairn tell suzuki.cairn 8 impurity=0.8 --set ELN=AB-107\n"
                "cairn tell suzuki.cairn 9 --failed\n"
                "cairn tell net.cairn 3 0.92 - 0.61 nan\n",
    .run_on = tell,
};

static const Command ADD = {
    .name = "add",
    .usage = "FILE NAME=VALUE...",
    .help = "record a trial that cairn did not suggest; with no result, it is pending",
    .least_words = 2,
    .most_words = -1,
    .options =
        (const Option[]){
            {"failed", 0, NULL, "the trial gave no result"},
            {"queue", 0, NULL, "have the next 'cairn run' take it first"},
            {"set", 0, "NAME=VALUE", "the same as NAME=VALUE"},
            {0},
        },
    .examples = "cairn add suzuki.cairn temp=55 solvent=THF yield=72.5\n"
                "cairn add suzuki.cairn temp=80 solvent=DMF --failed\n"
                "cairn add net.cairn lr=0.001 --queue\n"
                "cairn add net.cairn lr=0.01 loss=0.92,0.71,0.64\n",
    .run_on = add,
};

const Command *const STUDY_COMMANDS[] = {&NEW_COMMAND,    &ASK,          &TELL, &ADD, &BEST_COMMAND,
                                         &STATUS_COMMAND, &LIST_COMMAND, NULL};
