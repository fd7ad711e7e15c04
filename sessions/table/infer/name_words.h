/* A column's name as words: mean_fit_time, "Exp. No." and BatchNr have three, two and two. */
#pragma once

#include <stdbool.h>

typedef struct {
    char **items; /* [count], without the unit */
    int count;
    bool has_unit; /* in brackets at its end, or in a row of units */
} NameWords;

NameWords words_of_name(const char *name);
void words_free(NameWords *words);

/* Lists are as in word_among(). Digits that end a word do not count: split0 is among "split". */
bool words_include(const NameWords *words, const char *list);
/* Whether it has words, and all are in the list. */
bool words_only(const NameWords *words, const char *list);
bool words_overlap(const NameWords *a, const NameWords *b);
/* Whether `whole` has every word of `part` but those in the list. */
bool words_within(const NameWords *part, const NameWords *whole, const char *except);
/* Whether the two differ only in their digits, as units_0 and units_1 do. */
bool names_are_siblings(const char *a, const char *b);
