/* One line of a study's history. Lines are numbered from 1, and that number is a position. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    ACTION_NEW,
    ACTION_ASK,
    ACTION_TELL,
    ACTION_REPORT, /* from a run */
    ACTION_ADD,
    ACTION_IMPORT,
    ACTION_EDIT,
    ACTION_EXCLUDE,
    ACTION_INCLUDE,
    ACTION_NOTE,
    ACTION_DROP,
    ACTION_THAW,
    ACTION_FREEZE,
    ACTION_SETUP,
    ACTION_REWIND,
    ACTION_UNDO,
    ACTION_REDO,
    ACTION_KIND_COUNT,
} ActionKind;

typedef struct {
    int64_t time; /* seconds since 1970 */
    ActionKind kind;
    char *summary; /* one line for the user, such as "told trial 7: yield=81.2" */
    int run;       /* who did it: a run's id, or 0 for a user */
    bool live;     /* false while it is undone or rewound past */
} Action;

/* Undo, redo and rewind: they only turn other actions off or on. */
static inline bool action_flips(const Action *action) {
    return action->kind == ACTION_UNDO || action->kind == ACTION_REDO ||
           action->kind == ACTION_REWIND;
}
