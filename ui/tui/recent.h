/* The studies that were last opened, in $XDG_STATE_HOME/cairn/recent. The list is a convenience,
 * so failing to read or write it is never an error. */
#pragma once

#include "sessions/store/session.h"

enum { MAX_RECENT = 9, RECENT_RESULTS = 60 };

typedef struct {
    char *path;    /* absolute */
    char *summary; /* of the study when it was last on screen */
    int64_t changed;
    /* Of its first outcome, evenly thinned: a picture of it that needs no opening. */
    struct {
        double trial, value, best;
    } results[RECENT_RESULTS];
    int count;
} Recent;

/* Newest first, without files that have gone. Returns how many. */
int recent_load(Recent recent[MAX_RECENT]);
void recent_free(Recent *recent, int count);
void recent_remember(const Session *session);
