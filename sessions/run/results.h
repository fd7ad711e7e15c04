/* Finds result lines, such as "cairn: epoch=3 loss=0.41", in a command's output. Pure: any bytes
 * may be given, in pieces cut anywhere. */
#pragma once

#include "sessions/actions/results.h"

/* A result line of up to half this many bytes is always read. */
enum { MAX_RESULT_LINE = 16384, NO_EPOCH = -1 };

typedef struct {
    int epoch;                     /* as printed, or NO_EPOCH */
    bool has[MAX_OUTCOMES];        /* false if it is absent, blank, - or None, or is computed */
    bool unreadable[MAX_OUTCOMES]; /* it is there, but is no number */
    double values[MAX_OUTCOMES];   /* perhaps not finite */
    bool provisional;              /* printed while its epoch was under way */
} ResultLine;

/* A zeroed ResultLines is empty. The owner frees `lines`, and may empty it by zeroing `count`. */
typedef struct {
    ResultLine *lines;
    int count;
    char complaint[256]; /* about the latest line that was of no use, or "" */
    bool malformed;      /* that line had a known name and a bad value */
    unsigned misread;    /* a bit for each outcome whose bad value had a digit, as 4.2ms has */
    /* For each outcome, the latest NAME=VALUE whose name is unknown but much like its own; or "".
     */
    char misspelt[MAX_OUTCOMES][120];
} ResultLines;

/* Appends the lines in `text` and gives how many bytes are dealt with. The rest, fewer than
 * MAX_RESULT_LINE, may be the start of a line: give them again with what follows. If `whole`,
 * nothing follows and the last line needs no newline. */
size_t results_scan(ResultLines *results, const Setup *setup, const char *text, size_t size,
                    bool whole);

/* The parts of that which pattern.h shares. */

/* Where a value ends. A comma before a digit stays, so that 0,41 is refused and not read as 0. */
size_t value_length(const char *text);
void results_read_value(ResultLines *results, const char *name, const char *text, int outcome,
                        ResultLine *line);
/* Complains that "it printed NAME=VALUE, which PROBLEM". */
void results_refuse(ResultLines *results, const char *name, const char *value, const char *problem);

/* Removes colour codes and other escape sequences from `size` bytes, and gives how many remain. */
size_t strip_escapes(char *text, size_t size);
