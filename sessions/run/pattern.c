#include "sessions/run/pattern.h"

#include "models/support/memory.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { MAX_PATTERNS = 32, SHORTEST_LEAD = 3 };

/* Transformers counts in fractions, and may end its second epoch at 1.99 or at 2.01. */
static const double EPOCH_SLACK = 0.05;

typedef struct {
    size_t index;
    int outcome; /* its number, or EPOCH_GROUP */
} PatternGroup;

typedef struct {
    pcre2_code *code;
    pcre2_match_data *match;
    PatternGroup *groups;
    int group_count;
} Pattern;

struct Patterns {
    Pattern items[MAX_PATTERNS];
    int count;
    bool give_values;
};

char *pattern_group_name(const char *outcome) {
    char *name = format_text("%s%.31s", isdigit((unsigned char)*outcome) ? "_" : "", outcome);
    for (char *c = name; *c; c++)
        *c = isalnum((unsigned char)*c) ? *c : '_';
    return name;
}

static int outcome_of_group(const Setup *setup, const char *group) {
    int found = setup_find_outcome(setup, group);
    for (int i = 0; found < 0 && i < setup->outcome_count; i++) {
        char *name = pattern_group_name(setup->outcomes[i].name);
        found = strcasecmp(name, group) ? found : i;
        free(name);
    }
    return found;
}

static bool refuse_groups(const Setup *setup, const char *name, const char *problem, Error *error) {
    char *wanted = pattern_group_name(setup->outcomes[first_measured(setup)].name);
    error_set(error, STATUS_USAGE, "%s%s; name it after an outcome, as in (?<%s>\\S+)", problem,
              name, wanted);
    free(wanted);
    return false;
}

static bool find_groups(Patterns *patterns, Pattern *pattern, const Setup *setup, Error *error) {
    uint32_t names, entry_size, captures;
    const unsigned char *entry;
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMECOUNT, &names);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMEENTRYSIZE, &entry_size);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMETABLE, (void *)&entry);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_CAPTURECOUNT, &captures);
    if (!names && captures != 1)
        return refuse_groups(setup, "", "the pattern needs a group around the value", error);
    if (!names) {
        APPEND(
            pattern->groups, pattern->group_count,
            (PatternGroup){.index = 1, .outcome = setup->outcomes[first_measured(setup)].number});
        patterns->give_values = true;
    }
    /* An entry is the group's index in two bytes, and then its name. */
    for (uint32_t i = 0; i < names; i++, entry += entry_size) {
        const char *name = (const char *)entry + 2;
        int outcome = outcome_of_group(setup, name);
        if (outcome < 0 && strcasecmp(name, "epoch") != 0)
            return refuse_groups(setup, name, "the study has no outcome for the pattern's group ",
                                 error);
        patterns->give_values |= outcome >= 0;
        APPEND(
            pattern->groups, pattern->group_count,
            (PatternGroup){.index = entry[0] << 8 | entry[1],
                           .outcome = outcome < 0 ? EPOCH_GROUP : setup->outcomes[outcome].number});
    }
    return true;
}

/* Bytes, not UTF-8: a log may be in any encoding, or none. */
static bool compile(Pattern *pattern, const char *text, uint32_t options, Error *error) {
    int cause;
    size_t place;
    pattern->code =
        pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, options, &cause, &place, NULL);
    if (!pattern->code) {
        PCRE2_UCHAR message[200];
        pcre2_get_error_message(cause, message, sizeof message);
        return fail_usage(error, "the pattern '%.200s' is malformed at character %zu: %s", text,
                          place, message);
    }
    pcre2_jit_compile(pattern->code, PCRE2_JIT_COMPLETE | PCRE2_JIT_PARTIAL_SOFT);
    pattern->match = pcre2_match_data_create_from_pattern(pattern->code, NULL);
    return true;
}

static void pattern_free(Pattern *pattern) {
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    free(pattern->groups);
}

Patterns *patterns_new(char *const *texts, const Setup *setup, Error *error) {
    Patterns *patterns = allocate(1, sizeof *patterns);
    bool ok = true;
    for (; ok && *texts && patterns->count < MAX_PATTERNS; texts++) {
        Pattern *pattern = &patterns->items[patterns->count++];
        ok = compile(pattern, *texts, PCRE2_DOTALL | PCRE2_MULTILINE | PCRE2_DUPNAMES, error) &&
             find_groups(patterns, pattern, setup, error);
    }
    if (ok && *texts)
        ok = fail_usage(error, "there can be at most %d patterns", MAX_PATTERNS);
    if (ok && !patterns->give_values)
        ok = refuse_groups(setup, "", "the pattern needs a group around the value", error);
    if (ok)
        return patterns;
    patterns_free(patterns);
    return NULL;
}

void patterns_free(Patterns *patterns) {
    for (int i = 0; patterns && i < patterns->count; i++)
        pattern_free(&patterns->items[i]);
    free(patterns);
}

bool patterns_give(const Patterns *patterns, int outcome) {
    for (int i = 0; patterns && i < patterns->count; i++)
        for (int k = 0; k < patterns->items[i].group_count; k++)
            if (patterns->items[i].groups[k].outcome == outcome)
                return true;
    return false;
}

static int search(const Pattern *pattern, const char *text, size_t size, uint32_t options) {
    return pcre2_match(pattern->code, (PCRE2_SPTR)text, size, 0, options, pattern->match, NULL);
}

/* Of the exponent that `text` begins with, as in e-05; or 0. */
static size_t exponent_length(const char *text) {
    if (tolower((unsigned char)text[0]) != 'e' || (text[1] != '-' && text[1] != '+'))
        return 0;
    size_t digits = strspn(text + 2, "0123456789");
    return digits ? 2 + digits : 0;
}

/* What the group took, or NULL if it had no part in the match. A group such as [\d.]+ must not make
 * 1.2 of 1.2e-05, so an exponent comes along. The caller frees it. */
static char *captured(const Pattern *pattern, size_t index, const char *text) {
    const size_t *ends = pcre2_get_ovector_pointer(pattern->match) + 2 * index;
    if (ends[0] == PCRE2_UNSET)
        return NULL;
    size_t length = ends[1] - ends[0] + exponent_length(text + ends[1]);
    return format_text("%.*s", (int)length, text + ends[0]);
}

/* \S+ also takes what stands around a number: 0.41, and 0.41] and '0.41'} and 81.2% */
static char *bare_value(char *text) {
    text += strspn(text, " \t'\"");
    size_t length = value_length(text);
    while (length > 1 && strchr("'\"]}%.:", text[length - 1]))
        length--;
    if (length > 1 && text[length - 1] == ')' && !memchr(text, '(', length))
        length--;
    text[length] = '\0';
    return text;
}

static void read_epoch(PatternReader *reader, ResultLines *results, char *text) {
    double number;
    text[strcspn(text, "/")] = '\0';
    text += strspn(text, "[(");
    if (!number_parse(text, &number) || !(number >= 0 && number < 1e9)) {
        results_refuse(results, "epoch", text, "is not a number of epochs");
        return;
    }
    reader->fractional = number != floor(number);
    reader->epoch = (int)fmax(ceil(number - EPOCH_SLACK), number > 0);
}

static void read_groups(PatternReader *reader, ResultLines *results, const Setup *setup,
                        const Pattern *pattern, const char *text, ResultLine *line) {
    for (int i = 0; i < pattern->group_count; i++) {
        char *taken = captured(pattern, pattern->groups[i].index, text);
        int number = pattern->groups[i].outcome, outcome = setup_outcome_index(setup, number);
        if (taken && number == EPOCH_GROUP && setup->epochs)
            read_epoch(reader, results, bare_value(taken));
        else if (taken && outcome >= 0 && !setup->outcomes[outcome].formula)
            results_read_value(results, setup->outcomes[outcome].name, bare_value(taken), outcome,
                               line);
        free(taken);
    }
}

static void keep_as_lead(PatternReader *reader, const char *line, size_t size, bool begins) {
    if (begins)
        reader->lead_size = reader->first_line_size = 0;
    if (reader->lead_size + size >= MAX_LEAD)
        reader->lead_size = reader->first_line_size;
    if (reader->lead_size + size >= MAX_LEAD)
        return;
    memcpy(reader->lead + reader->lead_size, line, size);
    reader->lead_size += (int)size;
    reader->lead[reader->lead_size++] = '\n';
    if (begins)
        reader->first_line_size = reader->lead_size;
}

/* PCRE2 gives no groups for the beginning of a match, but a first group has its first number. */
static bool begins_epoch_0(const Pattern *pattern, const char *beginning) {
    const char *number = beginning + strcspn(beginning, "0123456789");
    for (int i = 0; i < pattern->group_count; i++)
        if (pattern->groups[i].outcome == EPOCH_GROUP && pattern->groups[i].index == 1)
            return *number == '0' && !isdigit((unsigned char)number[1]) && number[1] != '.';
    return false;
}

/* `redrawn` says that the next output goes over this line, as with a progress bar. */
static void read_line(PatternReader *reader, ResultLines *results, const Setup *setup,
                      const char *raw, size_t raw_size, bool redrawn) {
    char joined[MAX_LEAD + MAX_RESULT_LINE], *text = joined + reader->lead_size;
    memcpy(joined, reader->lead, reader->lead_size);
    size_t size = strip_escapes(memcpy(text, raw, raw_size), raw_size);
    text[size] = '\0';
    ResultLine line = {.provisional = redrawn};
    bool matched = false, begins = false, first = reader->epoch == NO_EPOCH;
    for (int i = 0; size && i < reader->patterns->count; i++) {
        const Pattern *pattern = &reader->patterns->items[i];
        bool spans = !(reader->within_a_line >> i & 1);
        int found = search(pattern, text, size, spans ? PCRE2_PARTIAL_SOFT : 0);
        const size_t *ends = pcre2_get_ovector_pointer(pattern->match);
        bool partial = found == PCRE2_ERROR_PARTIAL && ends[1] - ends[0] >= SHORTEST_LEAD;
        begins |= partial;
        reader->began_at_0 |= partial && first && begins_epoch_0(pattern, text + ends[0]);
        reader->within_a_line |= (unsigned)(found > 0) << i;
        bool joins = found <= 0 && spans && reader->lead_size &&
                     search(pattern, joined, reader->lead_size + size, 0) > 0;
        if (found > 0 || joins)
            read_groups(reader, results, setup, pattern, joins ? joined : text, &line);
        matched |= found > 0 || joins;
        if (joins && !redrawn)
            reader->first_line_size = 0;
    }
    if (!reader->first_line_size)
        reader->lead_size = 0;
    if (!matched && (begins || (reader->lead_size && !redrawn)))
        keep_as_lead(reader, text, size, begins);
    if (!matched)
        results_scan(results, setup, text, size, true);
    if (first && reader->epoch > 0 && reader->began_at_0)
        APPEND(results->lines, results->count, (ResultLine){.epoch = 0});
    line.epoch = reader->epoch;
    line.provisional |= reader->fractional;
    if (memchr(line.has, true, MAX_OUTCOMES) ||
        (!setup->epochs && memchr(line.unreadable, true, MAX_OUTCOMES)))
        APPEND(results->lines, results->count, line);
}

size_t pattern_scan(PatternReader *reader, ResultLines *results, const Setup *setup,
                    const char *text, size_t size, bool whole) {
    size_t done = 0;
    while (done < size) {
        size_t end = done;
        while (end < size && end - done < MAX_RESULT_LINE - 1 && text[end] != '\n' &&
               text[end] != '\r' && text[end] != '\b')
            end++;
        if (end - done == MAX_RESULT_LINE - 1) {
            done += MAX_RESULT_LINE / 2;
            continue;
        }
        /* A carriage return may be the first half of a line's end. */
        if (!whole && (end == size || (end + 1 == size && text[end] == '\r')))
            return done;
        bool both = end + 1 < size && text[end] == '\r' && text[end + 1] == '\n';
        if (end > done)
            read_line(reader, results, setup, text + done, end - done,
                      end + 1 < size ? !both && text[end] != '\n'
                                     : end < size && text[end] == '\b');
        done = end + 1;
    }
    return size;
}
