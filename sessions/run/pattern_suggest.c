#include "sessions/run/pattern_suggest.h"

#include "models/support/memory.h"
#include "sessions/run/pattern.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#define SEPARATOR "['\"]? *[:= ] *['\"]?"
#define VALIDATION "e?val|valid|validation|dev"
#define DECIMAL "-?\\d*\\.\\d"
/* Keeps a label from matching the end of a longer one, or a running record. */
#define BY_ITSELF "(?<!\\w|[Bb]est )"

/* The text before a number. */
typedef struct {
    char *pattern; /* NULL if there is none */
    size_t end;    /* of its last occurrence */
    bool repeats;
} Label;

/* With its special characters escaped and its runs of spaces made flexible. */
static char *as_pattern(const char *text, const char *text_end) {
    char *pattern = allocate(3 * (text_end - text) + 1, 1), *end = pattern;
    for (const char *c = text; c < text_end; c++)
        if (*c == '\'' || *c == '"')
            *end++ = '.';
        else if (*c == ' ' && (c[-1] == ' ' || c + 1 == text_end))
            end = stpcpy(end - (c[-1] == ' ' ? 1 + (end[-1] == '+') : 0), " +");
        else
            end += sprintf(end, "%s%c", strchr("[(.", *c) ? "\\" : "", *c);
    return pattern;
}

/* The last that group 1 of the expression takes. For a `curve` one that is repeated goes first, as
 * a summary often follows the epochs in another form. Frees the expression. */
static Label find_label(char *expression, const char *output, bool curve) {
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)expression, PCRE2_ZERO_TERMINATED, PCRE2_CASELESS,
                                     &(int){0}, &(size_t){0}, NULL);
    pcre2_match_data *match = pcre2_match_data_create(2, NULL);
    const size_t *ends = pcre2_get_ovector_pointer(match);
    Label *labels = NULL, found = {0};
    int count = 0;
    for (size_t from = 0, size = strlen(output);
         pcre2_match(code, (PCRE2_SPTR)output, size, from, 0, match, NULL) > 0; from = ends[1]) {
        Label label = {.pattern = as_pattern(output + ends[2], output + ends[3]), .end = ends[3]};
        for (int i = 0; curve && !label.repeats && i < count; i++)
            label.repeats = !strcmp(labels[i].pattern, label.pattern);
        APPEND(labels, count, label);
        found = label.repeats || !found.repeats ? label : found;
    }
    found.pattern = duplicate_text(found.pattern);
    for (int i = 0; i < count; i++)
        free(labels[i].pattern);
    free(labels);
    pcre2_match_data_free(match);
    pcre2_code_free(code);
    free(expression);
    return found;
}

/* A record such as "Best score" serves only for a final result, with nothing else of that form. */
static Label find_value(const char *form, const char *output, bool curve) {
    Label label = find_label(format_text(BY_ITSELF "%s", form), output, curve);
    if (!label.pattern)
        return curve ? label : find_label(format_text("\\b%s", form), output, false);
    Label rival = find_label(format_text("(?:\\w|best )(%s)", label.pattern), output, false);
    char *pattern = format_text("%s%s", rival.pattern ? BY_ITSELF : "", label.pattern);
    free(rival.pattern);
    free(label.pattern);
    return (Label){.pattern = pattern, .end = label.end};
}

/* The outcome on validation data or on test data, else its own name, else a longer one that holds
 * it, else, for the `first` outcome, one that sounds like a score. */
static Label find_outcome(const char *name, bool first, const char *output, bool curve) {
    char *loose = duplicate_text(name);
    for (char *c = loose; *c; c++)
        *c = isalnum((unsigned char)*c) ? *c : '.';
    char *forms[] = {
        format_text("((?:" VALIDATION ")(?:_\\d+)?(?:'s)?[ _/-]%s" SEPARATOR ")" DECIMAL, loose),
        format_text("(test[ _/-]%s" SEPARATOR ")" DECIMAL, loose),
        format_text("(%s" SEPARATOR ")-?\\.?\\d", loose),
        format_text("(\\w*%s\\w*" SEPARATOR ")" DECIMAL, loose),
        duplicate_text(first ? "((?:e?val|test|score)\\w*(?:[ /]\\w+)?" SEPARATOR ")" DECIMAL
                             : "(*FAIL)"),
    };
    Label label = {0};
    for (int i = 0; i < COUNT_OF(forms); i++) {
        label = label.pattern ? label : find_value(forms[i], output, curve);
        free(forms[i]);
    }
    free(loose);
    return label;
}

/* A line may say only once that it is of validation: "val Loss: 0.4 Acc: 0.9". Without that word,
 * the first line after an epoch's heading would match, which is of training. */
static void add_split(Label *label, const char *output) {
    Label split = find_label(format_text("\\b(" VALIDATION "|test)\\b.*\\d.*%s", label->pattern),
                             output, true);
    if (split.repeats && !strstr(label->pattern, split.pattern)) {
        char *longer = format_text("%s.*%s", split.pattern, label->pattern);
        free(label->pattern);
        label->pattern = longer;
    }
    free(split.pattern);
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

/* With its group. It goes by the word, or else by a tqdm bar that is as long as a run. */
static Label find_epoch(const Setup *setup, const char *output) {
    Label label = find_label(duplicate_text("(?<!at )" BY_ITSELF "(epoch" SEPARATOR "\\[? *)\\d"),
                             output, false);
    char *count = format_text("/%d [", setup->epochs), *word = label.pattern;
    label.pattern = word                    ? format_text("%s(?<epoch>[\\d.]+)", word)
                    : strstr(output, count) ? format_text("(?<epoch>\\d+)/%d \\[", setup->epochs)
                                            : NULL;
    free(count);
    free(word);
    return label;
}

char *pattern_suggest(const Setup *setup, int outcome, const char *output) {
    const char *name = setup->outcomes[outcome].name;
    bool first = outcome == first_measured(setup), curve = setup->epochs && first;
    Label label = find_outcome(name, first, output, curve);
    if (!label.pattern)
        return NULL;
    if (curve)
        add_split(&label, output);
    /* An epoch on a later line is no part of this value's report. */
    char *head = format_text("%.*s", (int)(label.end + strcspn(output + label.end, "\n")), output);
    Label epoch = curve ? find_epoch(setup, head) : (Label){0};
    char *value = value_pattern(label.pattern, name, output + label.end);
    char *pattern = !epoch.pattern          ? duplicate_text(value)
                    : epoch.end < label.end ? format_text("%s.*%s", epoch.pattern, value)
                                            : format_text("%s.*%s", value, epoch.pattern);
    free(value);
    free(epoch.pattern);
    free(head);
    free(label.pattern);
    return pattern;
}
