/* Finds results in a log that was written for people, by regular expressions whose groups are named
 * after the outcomes, and `epoch`. Pure: any bytes may be given, in pieces cut anywhere. */
#pragma once

#include "sessions/run/results.h"

typedef struct Patterns Patterns;

/* `texts` ends in NULL. Refuses a pattern that is malformed, or has a group of an unknown name. One
 * thread uses the result at a time. */
Patterns *patterns_new(char *const *texts, const Setup *setup, Error *error);
/* NULL is allowed. */
void patterns_free(Patterns *patterns);
enum { EPOCH_GROUP = 0 };
/* Whether one of them has a group for the outcome of that number, or for EPOCH_GROUP. */
bool patterns_give(const Patterns *patterns, int outcome);

enum { MAX_LEAD = 2048 };

/* Follows one start of a command. It begins as {.patterns = ..., .epoch = NO_EPOCH}. */
typedef struct {
    const Patterns *patterns;
    int epoch;       /* the latest that was printed */
    bool fractional; /* that was one such as 2.5 */
    bool began_at_0; /* before the first match, an epoch 0 went by without a value */
    /* A match may span lines, as Keras prints the epoch above its values. This holds the latest
     * line on which one could begin, and lines after it. */
    char lead[MAX_LEAD];
    int lead_size, first_line_size;
    unsigned within_a_line; /* a bit for each pattern that has shown that it needs no lead */
} PatternReader;

/* As results_scan(), which reads the lines that no pattern matches. */
size_t pattern_scan(PatternReader *reader, ResultLines *results, const Setup *setup,
                    const char *text, size_t size, bool whole);

/* The outcome's name as a group can have it: val/loss is val_loss. The caller frees it. */
char *pattern_group_name(const char *outcome);
