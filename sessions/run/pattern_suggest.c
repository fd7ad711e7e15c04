#include "sessions/run/pattern_suggest.h"

#include "models/support/memory.h"
#include "sessions/run/pattern.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* What group 1 of the pattern takes in its last match, with its special characters escaped and its
 * runs of spaces made flexible; or NULL. `*place` is where that ends. */
static char *last_label(const char *expression, const char *output, size_t *place) {
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)expression, PCRE2_ZERO_TERMINATED, PCRE2_CASELESS,
                                     &(int){0}, &(size_t){0}, NULL);
    pcre2_match_data *match = pcre2_match_data_create(2, NULL);
    const size_t *ends = pcre2_get_ovector_pointer(match);
    char *label = NULL;
    for (const char *rest = output;
         pcre2_match(code, (PCRE2_SPTR)rest, PCRE2_ZERO_TERMINATED, 0, 0, match, NULL) > 0;) {
        free(label);
        char *end = label = allocate(3 * (ends[3] - ends[2]) + 1, 1);
        for (const char *c = rest + ends[2]; c < rest + ends[3]; c++)
            if (*c == '\'' || *c == '"')
                *end++ = '.';
            else if (*c == ' ' && (c[-1] == ' ' || c + 1 == rest + ends[3]))
                end = stpcpy(end - (c[-1] == ' ' ? 1 + (end[-1] == '+') : 0), " +");
            else
                end += sprintf(end, "%s%c", strchr("[(.", *c) ? "\\" : "", *c);
        *place = rest + ends[3] - output;
        rest += ends[1];
    }
    pcre2_match_data_free(match);
    pcre2_code_free(code);
    return label;
}

#define SEPARATOR "['\"]? *[:= ] *['\"]?"
#define DECIMAL "-?\\d*\\.\\d"

/* The outcome's own name, else a longer one that holds it, else, for the `first` outcome, one that
 * sounds like a score. */
static char *find_value_label(const char *name, bool first, const char *output, size_t *place) {
    char *loose = duplicate_text(name), *label = NULL;
    for (char *c = loose; *c; c++)
        *c = isalnum((unsigned char)*c) ? *c : '.';
    char *expressions[] = {
        format_text("(\\b(?:e?val|valid|validation|test)[ _/]%s" SEPARATOR ")" DECIMAL, loose),
        format_text("(\\b%s" SEPARATOR ")-?\\.?\\d", loose),
        format_text("(\\b\\w*%s\\w*" SEPARATOR ")" DECIMAL, loose),
        duplicate_text(first ? "(\\b(?:e?val|test|score)\\w*(?:[ /]\\w+)?" SEPARATOR ")" DECIMAL
                             : "(*FAIL)"),
    };
    for (int i = 0; i < COUNT_OF(expressions); i++) {
        label = label ?: last_label(expressions[i], output, place);
        free(expressions[i]);
    }
    free(loose);
    return label;
}

/* `value` is the text after the label: 0.41, or 4.2ms, or PyTorch's 537/597 (89.9%). */
static char *value_pattern(const char *label, const char *name, const char *value) {
    const char *after = value + strspn(value, "0123456789.");
    const char *next = after + strcspn(after, " \n");
    bool count = *after == '/' && !strncmp(next, " (", 2), unit = isalpha((unsigned char)*after);
    char *group = pattern_group_name(name);
    char *pattern = format_text("%s%s(?<%s>%s)", label, count ? "\\S+ \\(" : "", group,
                                unit ? "[\\d.]+" : "\\S+");
    free(group);
    return pattern;
}

/* By the word, or else by the count of a tqdm bar that is as long as a run. */
static char *epoch_pattern(const Setup *setup, const char *output, size_t *place) {
    char *label = last_label("(\\bepoch" SEPARATOR "\\[? *)\\d", output, place);
    char *count = format_text("/%d [", setup->epochs);
    char *pattern = label                   ? format_text("%s(?<epoch>[\\d.]+)", label)
                    : strstr(output, count) ? format_text("(?<epoch>\\d+)/%d \\[", setup->epochs)
                                            : NULL;
    free(count);
    free(label);
    return pattern;
}

char *pattern_suggest(const Setup *setup, int outcome, const char *output) {
    const char *name = setup->outcomes[outcome].name;
    bool first = outcome == first_measured(setup);
    size_t value_place = 0, epoch_place = 0;
    char *label = find_value_label(name, first, output, &value_place);
    if (!label)
        return NULL;
    /* An epoch on a later line is no part of this value's report. */
    char *head =
        format_text("%.*s", (int)(value_place + strcspn(output + value_place, "\n")), output);
    char *epoch = setup->epochs && first ? epoch_pattern(setup, head, &epoch_place) : NULL;
    char *value = value_pattern(label, name, output + value_place);
    char *pattern = !epoch                      ? duplicate_text(value)
                    : epoch_place < value_place ? format_text("%s.*%s", epoch, value)
                                                : format_text("%s.*%s", value, epoch);
    free(value);
    free(epoch);
    free(head);
    free(label);
    return pattern;
}
