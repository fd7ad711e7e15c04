/* The commands that correct a study or move through its history. */
#include "ui/cli/study.h"

#include "models/support/memory.h"
#include "sessions/run/checkpoints.h"
#include "sessions/run/folder.h"

#include <limits.h>
#include <stdlib.h>
#include <time.h>

static bool edit(Session *session, const Arguments *arguments, Error *error) {
    int trial, epoch = 0;
    Entry entry;
    bool ok = argument_entry(arguments, &trial, &entry, error) &&
              argument_int(arguments, "epoch", 1, MAX_EPOCHS, &epoch, error) &&
              print_entry(session, trial, action_edit(session, trial, &entry, epoch, error));
    free((void *)entry.settings.items);
    return ok;
}

static bool mark(Session *session, const Arguments *arguments, ActionKind kind, Error *error) {
    int count = arguments->word_count - 1, *trials = allocate(count, sizeof *trials);
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        ok = word_trial(arguments->words[i + 1], &trials[i], error);
    ok = ok && (kind == ACTION_DROP
                    ? action_drop(session, trials, count, error)
                    : action_exclude(session, trials, count, kind == ACTION_EXCLUDE, error));
    free(trials);
    return print_action(session, ok);
}

static bool exclude(Session *session, const Arguments *arguments, Error *error) {
    return mark(session, arguments, ACTION_EXCLUDE, error);
}

static bool include(Session *session, const Arguments *arguments, Error *error) {
    return mark(session, arguments, ACTION_INCLUDE, error);
}

static bool drop(Session *session, const Arguments *arguments, Error *error) {
    return mark(session, arguments, ACTION_DROP, error);
}

static bool note(Session *session, const Arguments *arguments, Error *error) {
    int trial;
    char *text = duplicate_text(arguments->words[2]);
    for (int i = 3; i < arguments->word_count; i++) {
        char *longer = format_text("%s %s", text, arguments->words[i]);
        free(text);
        text = longer;
    }
    bool ok = word_trial(arguments->words[1], &trial, error) &&
              print_action(session, action_note(session, trial, text, error));
    free(text);
    return ok;
}

static bool thaw(Session *session, const Arguments *arguments, Error *error) {
    int trial, to_epoch = 0;
    return word_trial(arguments->words[1], &trial, error) &&
           argument_int(arguments, "to", 1, MAX_EPOCHS, &to_epoch, error) &&
           print_action(session, action_thaw(session, trial, to_epoch, error));
}

static bool freeze(Session *session, const Arguments *arguments, Error *error) {
    int trial;
    return word_trial(arguments->words[1], &trial, error) &&
           print_action(session, action_freeze(session, trial, error));
}

static bool history(Session *session, const Arguments *arguments, Error *error) {
    int last = session_position(session), count = last;
    if (!argument_int(arguments, "count", 1, INT_MAX, &count, error))
        return false;
    Columns columns = {.count = 5};
    static const char *const TITLES[] = {"position", "time", "by", "state", "action"};
    for (int i = 0; i < COUNT_OF(TITLES); i++)
        columns_add(&columns, "%s", TITLES[i]);
    for (int position = count < last ? last - count + 1 : 1; position <= last; position++) {
        const Action *action = session_action(session, position);
        char when[32] = "";
        struct tm local;
        if (localtime_r(&(time_t){action->time}, &local))
            strftime(when, sizeof when, "%Y-%m-%d %H:%M", &local);
        columns_add(&columns, "%d", position);
        columns_add(&columns, "%s", when);
        columns_add(&columns, action->run ? "run %d" : "", action->run);
        columns_add(&columns, action->live ? "" : "undone");
        columns_add(&columns, "%s", action->summary);
    }
    columns_print(&columns, stdout);
    return true;
}

static bool undo(Session *session, const Arguments *arguments, Error *error) {
    (void)arguments;
    return print_action(session, action_undo(session, error));
}

static bool redo(Session *session, const Arguments *arguments, Error *error) {
    (void)arguments;
    return print_action(session, action_redo(session, error));
}

static bool rewind_to(Session *session, const Arguments *arguments, Error *error) {
    int position, before = session_position(session);
    if (!word_int(arguments->words[1], "POSITION", 1, INT_MAX, &position, error) ||
        !action_rewind(session, position, error))
        return false;
    if (!print_action(session, session_position(session) > before))
        printf("the study is already as it was at %d\n", position);
    return true;
}

static bool copy_checkpoints(const Session *session, const char *path, Error *error) {
    int count;
    Session *fork = session_open(path, error);
    bool ok = fork && checkpoints_copy(session, fork, &count, error);
    if (ok)
        print_line(stdout, "copied the folders of %d trial%s", count, count == 1 ? "" : "s");
    session_close(fork);
    return ok;
}

static bool fork_to(Session *session, const Arguments *arguments, Error *error) {
    int position = 0;
    if (!argument_int(arguments, "at", 1, INT_MAX, &position, error) ||
        !session_fork(session, arguments->words[1], position, error))
        return false;
    print_line(stdout, "created %s from %s at position %d", arguments->words[1],
               arguments->words[0], position ? position : session_position(session));
    if (argument_flag(arguments, "checkpoints"))
        return copy_checkpoints(session, arguments->words[1], error);
    if (study_count(session_study(session), TRIAL_FROZEN) && runs_exist(session))
        print_line(stderr, "cairn: its frozen runs have no checkpoints; --checkpoints copies them");
    return true;
}

static const Command EDIT = {
    .name = "edit",
    .usage = "FILE TRIAL [VALUE... | --failed] [--set NAME=VALUE]...",
    .help = "correct a trial's values or settings",
    .least_words = 2,
    .most_words = -1,
    .options =
        (const Option[]){
            {"failed", 0, NULL, "the trial gave no result"},
            {"set", 0, "NAME=VALUE", "a setting as it was really run, a context or a label"},
            {"epoch", 0, "N", "with epochs: the one that the first VALUE replaces"},
            {0},
        },
    .examples = "cairn edit suzuki.cairn 7 85.0\n"
                "cairn edit suzuki.cairn 7 --set temp=62\n"
                "cairn edit net.cairn 3 --epoch 2 0.71\n",
    .run_on = edit,
};

static const Command EXCLUDE = {
    .name = "exclude",
    .usage = "FILE TRIAL...",
    .help = "keep results, but leave them out of the model and the best",
    .least_words = 2,
    .most_words = -1,
    .examples = "cairn exclude suzuki.cairn 7 12\n",
    .run_on = exclude,
};

static const Command INCLUDE = {
    .name = "include",
    .usage = "FILE TRIAL...",
    .help = "use excluded results again",
    .least_words = 2,
    .most_words = -1,
    .examples = "cairn include suzuki.cairn 7\n",
    .run_on = include,
};

static const Command NOTE = {
    .name = "note",
    .usage = "FILE TRIAL TEXT...",
    .help = "set a trial's note; an empty TEXT removes it",
    .least_words = 3,
    .most_words = -1,
    .examples = "cairn note suzuki.cairn 7 'new bottle of catalyst'\n",
    .run_on = note,
};

static const Command DROP = {
    .name = "drop",
    .usage = "FILE TRIAL...",
    .help = "give up pending or frozen trials without calling them failures",
    .least_words = 2,
    .most_words = -1,
    .examples = "cairn drop suzuki.cairn 9\n",
    .run_on = drop,
};

static const Command THAW = {
    .name = "thaw",
    .usage = "FILE TRIAL [--to EPOCH]",
    .help = "make a frozen run pending, to train it further",
    .least_words = 2,
    .most_words = 2,
    .options =
        (const Option[]){
            {"to", 0, "EPOCH", "the epoch to stop after; a tenth of a run further by default"},
            {0},
        },
    .examples = "cairn thaw net.cairn 3 --to 50\n",
    .run_on = thaw,
};

static const Command FREEZE = {
    .name = "freeze",
    .usage = "FILE TRIAL",
    .help = "pause a pending run at the epochs told so far",
    .least_words = 2,
    .most_words = 2,
    .examples = "cairn freeze net.cairn 3\n",
    .run_on = freeze,
};

static const Command HISTORY = {
    .name = "history",
    .usage = "FILE [-n K]",
    .help = "list every action ever taken",
    .least_words = 1,
    .most_words = 1,
    .options = (const Option[]){{"count", 'n', "K", "only the last K"}, {0}},
    .examples = "cairn history suzuki.cairn -n 10\n",
    .run_on = history,
};

static const Command UNDO = {
    .name = "undo",
    .usage = "FILE",
    .help = "take back the last action",
    .least_words = 1,
    .most_words = 1,
    .examples = "cairn undo suzuki.cairn\n",
    .run_on = undo,
};

static const Command REDO = {
    .name = "redo",
    .usage = "FILE",
    .help = "take back the last undo",
    .least_words = 1,
    .most_words = 1,
    .examples = "cairn redo suzuki.cairn\n",
    .run_on = redo,
};

static const Command REWIND = {
    .name = "rewind",
    .usage = "FILE POSITION",
    .help = "go back to a position in the history; undo returns",
    .least_words = 2,
    .most_words = 2,
    .examples = "cairn rewind suzuki.cairn 12\n",
    .run_on = rewind_to,
};

static const Command FORK = {
    .name = "fork",
    .usage = "FILE NEW-FILE [--at POSITION] [--checkpoints]",
    .help = "copy a study with its history, safely even while it is in use",
    .least_words = 2,
    .most_words = 2,
    .options =
        (const Option[]){{"at", 0, "POSITION", "end the copy at this position, with nothing later"},
                         {"checkpoints", 0, NULL,
                          "also copy the trials' folders, so that its runs can be thawed"},
                         {0}},
    .examples = "cairn fork suzuki.cairn backup.cairn\n"
                "cairn fork suzuki.cairn what-if.cairn --at 12\n",
    .run_on = fork_to,
};

const Command *const CORRECTION_COMMANDS[] = {&EDIT, &EXCLUDE, &INCLUDE,       &NOTE,    &DROP,
                                              &THAW, &FREEZE,  &SPACE_COMMAND, &HISTORY, &UNDO,
                                              &REDO, &REWIND,  &FORK,          NULL};
