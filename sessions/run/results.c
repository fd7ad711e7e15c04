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

/* Where a value ends. A comma before a digit stays, so that 0,41 is refused and not read as 0. */
static size_t value_length(const char *text) {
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

/* Cuts the next NAME=VALUE from `*rest`. Spaces may stand around the = and within the name. */
static bool next_pair(char **rest, char **name, const char **value) {
    char *equals = strchr(*rest, '=');
    if (!equals)
        return false;
    *equals = '\0';
    *name = text_trim(*rest + strspn(*rest, " \t,;|"));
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

static void refuse(ResultLines *results, const char *name, const char *value, const char *problem) {
    snprintf(results->complaint, sizeof results->complaint, "it printed %.60s=%.60s, which %s",
             name, value, problem);
    results->malformed = true;
}

static void read_value(ResultLines *results, const char *name, const char *text, int outcome,
                       ResultLine *line) {
    bool blank = !*text || !strcmp(text, "-") || !strcmp(text, "None");
    line->has[outcome] = !blank && number_parse(text, &line->values[outcome]);
    line->unreadable[outcome] = !blank && !line->has[outcome];
    if (line->unreadable[outcome])
        refuse(results, name, text,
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
        refuse(results, "epoch", text, "is not a whole number of epochs");
        return false;
    }
    *epoch = (int)number;
    return true;
}

static void read_pairs(ResultLines *results, const Setup *setup, char *text) {
    char shown[80];
    snprintf(shown, sizeof shown, "%s", text);
    ResultLine line = {.epoch = NO_EPOCH};
    bool named = false, valued = false;
    char *name;
    for (const char *value; next_pair(&text, &name, &value);) {
        int outcome = setup_find_outcome(setup, name);
        if (outcome >= 0) {
            named = true;
            read_value(results, name, value, outcome, &line);
            valued |= line.has[outcome] || (line.unreadable[outcome] && !setup->epochs);
        } else if (setup->epochs && !strcasecmp(name, "epoch") &&
                   !read_epoch(results, value, &line.epoch)) {
            return;
        }
    }
    if (!named && !results->malformed)
        snprintf(results->complaint, sizeof results->complaint,
                 "it printed '%s%s', which has no %.60s=VALUE", MARKER, shown,
                 setup->outcomes[0].name);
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
