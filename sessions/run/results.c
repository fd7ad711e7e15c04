#include "sessions/run/results.h"

#include "models/support/memory.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char MARKER[] = "cairn:";
/* A colour code may stand between the word and its colon. */
enum { WORD_LENGTH = sizeof MARKER - 2, ESCAPE = 0x1b };

size_t strip_escapes(char *text, size_t size) {
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        if (text[i] != ESCAPE || i + 1 == size || (text[i + 1] != '[' && text[i + 1] != '(')) {
            text[kept++] = text[i];
            continue;
        }
        for (i += 2; i < size && text[i] >= ' ' && text[i] < '@';)
            i++;
        if (i < size && text[i] < ' ') /* Cut short: a newline is no part of it. */
            i--;
    }
    return kept;
}

size_t value_length(const char *text) {
    size_t length = 0;
    for (int depth = 0; text[length]; length++) {
        char c = text[length];
        depth += (c == '(' || c == '[') - (c == ')' || c == ']');
        bool parts = c == ';' || c == '|' || isspace((unsigned char)c) ||
                     (c == ',' && !isdigit((unsigned char)text[length + 1]));
        if (parts && depth <= 0)
            break;
    }
    return length;
}

/* The = that ends the name at `text`. That is the first, unless the name is one like F(beta=2). */
static char *end_of_name(const Setup *setup, char *text) {
    char *equals = strchr(text, '=');
    for (int i = 0; equals && i < setup->outcome_count; i++) {
        size_t length = strlen(setup->outcomes[i].name);
        if (strncasecmp(text, setup->outcomes[i].name, length) != 0)
            continue;
        char *after = text + length + strspn(text + length, " \t");
        equals = *after == '=' && after > equals ? after : equals;
    }
    return equals;
}

/* Cuts the next NAME=VALUE from `*rest`. Spaces may stand around the = and within the name. */
static bool next_pair(const Setup *setup, char **rest, char **name, const char **value) {
    *rest += strspn(*rest, " \t,;|");
    char *equals = end_of_name(setup, *rest);
    if (!equals)
        return false;
    *equals = '\0';
    *name = text_trim(*rest);
    char *start = equals + 1 + strspn(equals + 1, " \t");
    size_t length = value_length(start);
    if (start > equals + 1 && memchr(start, '=', length)) { /* "loss= epoch=3" */
        *value = "";
        *rest = start;
        return true;
    }
    *rest = start + length + (start[length] != '\0');
    start[length] = '\0';
    *value = start;
    return true;
}

void results_refuse(ResultLines *results, const char *name, const char *value,
                    const char *problem) {
    snprintf(results->complaint, sizeof results->complaint, "it printed %.60s=%.60s, which %s",
             name, value, problem);
    results->malformed = true;
}

void results_read_value(ResultLines *results, const char *name, const char *text, int outcome,
                        ResultLine *line) {
    bool blank = !*text || !strcmp(text, "-") || !strcmp(text, "None");
    line->has[outcome] = !blank && number_parse(text, &line->values[outcome]);
    line->unreadable[outcome] = !blank && !line->has[outcome];
    results->misread |= (unsigned)(line->unreadable[outcome] && strpbrk(text, "0123456789"))
                        << outcome;
    if (line->unreadable[outcome])
        results_refuse(results, name, text,
                       strpbrk(text, "([") ? "is not a plain number; print float(value)"
                       : strchr(text, ',') ? "has a comma; print a decimal point and no separators"
                                           : "is not a number");
}

/* "3/30" is the third of thirty. */
static bool read_epoch(ResultLines *results, const char *text, int *epoch) {
    double number;
    char *count = format_text("%.*s", (int)strcspn(text, "/"), text);
    bool parsed = number_parse(count, &number);
    free(count);
    if (!parsed || !(number >= 0 && number < 1e9) || number != floor(number)) {
        results_refuse(results, "epoch", text, "is not a whole number of epochs");
        return false;
    }
    *epoch = (int)number;
    return true;
}

enum { LETTERS = 64 };

/* Its first letters and digits, in lower case. */
static int letters_of(const char *name, char *letters) {
    int count = 0;
    for (const unsigned char *c = (const unsigned char *)name; *c && count + 1 < LETTERS; c++)
        if (isalnum(*c) || *c >= 0x80)
            letters[count++] = (char)tolower(*c);
    letters[count] = '\0';
    return count;
}

/* One holds the other, as with acc and val_accuracy, or they differ by one slip of the fingers. */
static bool names_alike(const char *first, const char *second) {
    char a[LETTERS], b[LETTERS];
    int left = letters_of(first, a), right = letters_of(second, b), at = 0;
    if (left < 3 || right < 3)
        return left && !strcmp(a, b);
    if (strstr(a, b) || strstr(b, a))
        return true;
    while (a[at] == b[at])
        at++;
    while (left > at && right > at && a[left - 1] == b[right - 1])
        left--, right--;
    bool swapped = left == at + 2 && right == left && a[at] == b[at + 1] && a[at + 1] == b[at];
    return swapped || (left <= at + 1 && right <= at + 1);
}

/* A script may well print its settings too. */
static void note_unknown(ResultLines *results, const Setup *setup, const char *name,
                         const char *value) {
    for (int i = 0; i < setup->outcome_count; i++)
        if (names_alike(name, setup->outcomes[i].name) &&
            space_find(&setup->space, name, &(Error){0}) < 0)
            snprintf(results->misspelt[i], sizeof results->misspelt[i], "%.80s=%.32s", name, value);
}

static void read_pairs(ResultLines *results, const Setup *setup, char *text) {
    char shown[80];
    snprintf(shown, sizeof shown, "%s", text);
    ResultLine line = {.epoch = NO_EPOCH};
    bool named = false, valued = false;
    char *name;
    for (const char *value; next_pair(setup, &text, &name, &value);) {
        int outcome = setup_find_outcome(setup, name);
        if (outcome >= 0 && setup->outcomes[outcome].formula)
            continue;
        if (outcome >= 0) {
            named = true;
            results_read_value(results, name, value, outcome, &line);
            valued |= line.has[outcome] || (line.unreadable[outcome] && !setup->epochs);
        } else if (!setup->epochs || strcasecmp(name, "epoch") != 0) {
            note_unknown(results, setup, name, value);
        } else if (!read_epoch(results, value, &line.epoch)) {
            return;
        }
    }
    if (!named && !results->malformed)
        snprintf(results->complaint, sizeof results->complaint,
                 "it printed '%s%s', which has no %.60s=VALUE", MARKER, shown,
                 setup->outcomes[first_measured(setup)].name);
    if (valued || line.epoch != NO_EPOCH)
        APPEND(results->lines, results->count, line);
}

static void read_line(ResultLines *results, const Setup *setup, const char *text, size_t size) {
    char line[MAX_RESULT_LINE + 1];
    memcpy(line, text, size);
    line[strip_escapes(line, size)] = '\0';
    /* Workers that share the output can run their lines together. */
    for (char *marker = strstr(line, MARKER), *next; marker; marker = next) {
        char *pairs = marker + strlen(MARKER);
        if ((next = strstr(pairs, MARKER)))
            *next = '\0';
        read_pairs(results, setup, pairs);
    }
}

size_t results_scan(ResultLines *results, const Setup *setup, const char *text, size_t size,
                    bool whole) {
    size_t done = 0;
    for (const char *word; (word = memmem(text + done, size - done, MARKER, WORD_LENGTH));) {
        size_t start = word - text, length = 0;
        while (start + length < size && length < MAX_RESULT_LINE && word[length] != '\n' &&
               word[length] != '\r')
            length++;
        if (length == MAX_RESULT_LINE) {
            done = start + MAX_RESULT_LINE / 2;
            continue;
        }
        if (start + length == size && !whole)
            return start;
        read_line(results, setup, word, length);
        done = start + length;
    }
    return whole ? size : size - done < WORD_LENGTH ? done : size - WORD_LENGTH + 1;
}
