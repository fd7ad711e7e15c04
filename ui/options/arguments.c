/* Not getopt, which takes -1.5e-3 for an option. */
#include "ui/options/arguments.h"

#include "core/space/text.h"
#include "models/support/memory.h"
#include "models/support/seed.h"
#include "models/support/stats.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const Option GLOBAL_OPTIONS[] = {
    {"weights", 0, "DIR", "use the networks' weights in DIR"},
    {"help", 'h', NULL, "show help and examples"},
    {"version", 0, NULL, "show the version"},
    {0},
};

enum { LONGEST_NAME = 32 };

/* Edits between two names, where swapping neighbours is one. */
static int edit_distance(const char *a, const char *b) {
    int rows = strnlen(a, LONGEST_NAME), columns = strnlen(b, LONGEST_NAME);
    int edits[LONGEST_NAME + 1][LONGEST_NAME + 1] = {0};
    for (int i = 0; i <= rows; i++)
        for (int j = 0; j <= columns; j++) {
            int least = i + j;
            if (i && j)
                least =
                    min_int(min_int(edits[i - 1][j], edits[i][j - 1]) + 1,
                            edits[i - 1][j - 1] + (tolower((unsigned char)a[i - 1]) != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = min_int(least, edits[i - 2][j - 2] + 1);
            edits[i][j] = least;
        }
    return edits[rows][columns];
}

void spelling_consider(Spelling *spelling, const char *name) {
    int length = strlen(spelling->typed);
    bool begun = length >= 3 && !strncmp(name, spelling->typed, length);
    int edits = begun ? 1 : edit_distance(spelling->typed, name);
    if (edits <= (length > 4 ? 2 : 1) && (!spelling->nearest || edits < spelling->edits))
        *spelling = (Spelling){.typed = spelling->typed, .nearest = name, .edits = edits};
}

bool word_is_option(const char *word) {
    double number;
    return word[0] == '-' && word[1] && !isdigit((unsigned char)word[1]) && word[1] != '.' &&
           !number_parse(word, &number);
}

const Option *option_find(const Command *command, const char *word, const char **attached,
                          Error *error) {
    bool is_long = word[1] == '-';
    int length = is_long ? (int)strcspn(word, "=") : 2;
    *attached = word[length] ? word + length + (word[length] == '=') : NULL;
    char *name = format_text("%.*s", (int)strcspn(word + 1 + is_long, "="), word + 1 + is_long);
    Spelling spelling = {.typed = name};
    const Option *lists[] = {command->options, GLOBAL_OPTIONS}, *found = NULL;
    for (int i = 0; i < COUNT_OF(lists); i++)
        for (const Option *option = lists[i]; option && option->name && !found; option++) {
            if (is_long ? !strcmp(option->name, name) : option->letter == word[1])
                found = option;
            spelling_consider(&spelling, option->name);
        }
    if (!found && spelling.nearest)
        error_set(error, STATUS_USAGE, "%s has no option %.100s; did you mean --%s?", command->name,
                  word, spelling.nearest);
    else if (!found)
        error_set(error, STATUS_USAGE, "%s has no option %.100s; see 'cairn %s --help'",
                  command->name, word, command->name);
    free(name);
    return found;
}

/* Reads the option at **argv, and moves to its value if that is the next word. */
static bool read_option(const Command *command, char ***argv, Arguments *arguments, Error *error) {
    const char *value, *next = (*argv)[1];
    const Option *option = option_find(command, **argv, &value, error);
    if (!option)
        return false;
    if (value && !option->value)
        return fail_usage(error, "--%s takes no value", option->name);
    if (!value && option->value) {
        /* An option is no value, unless it is another program's that is asked for. */
        bool passed_on = next && !strcmp(option->value, "OPTION") && strcmp(next, "--") != 0;
        if (!next || (!strncmp(next, "--", 2) && !passed_on))
            return fail_usage(error, "%s needs its %s", **argv, option->value);
        value = *++*argv;
    }
    APPEND(arguments->given, arguments->given_count, (Given){option, value});
    return true;
}

bool arguments_parse(const Command *command, char **argv, Arguments *arguments, Error *error) {
    *arguments = (Arguments){0};
    for (; *argv && strcmp(*argv, "--") != 0; argv++)
        if (!word_is_option(*argv))
            APPEND(arguments->words, arguments->word_count, *argv);
        else if (!read_option(command, &argv, arguments, error))
            return false;
    argv += *argv != NULL;
    for (; *argv && !command->takes_rest; argv++)
        APPEND(arguments->words, arguments->word_count, *argv);
    arguments->rest = argv;

    if (argument_flag(arguments, "help") || argument_flag(arguments, "version"))
        return true;
    if (arguments->word_count < command->least_words)
        return fail_usage(error, "too few arguments; usage: cairn %s %s", command->name,
                          command->usage);
    if (command->most_words >= 0 && arguments->word_count > command->most_words)
        return fail_usage(error, "unexpected argument '%.100s'; usage: cairn %s %s",
                          arguments->words[command->most_words], command->name, command->usage);
    return true;
}

void arguments_free(Arguments *arguments) {
    free(arguments->words);
    free(arguments->given);
}

static const Given *last_given(const Arguments *arguments, const char *name) {
    for (int i = arguments->given_count - 1; i >= 0; i--)
        if (!strcmp(arguments->given[i].option->name, name))
            return &arguments->given[i];
    return NULL;
}

bool argument_flag(const Arguments *arguments, const char *name) {
    return last_given(arguments, name);
}

const char *argument_text(const Arguments *arguments, const char *name) {
    const Given *given = last_given(arguments, name);
    return given ? given->value : NULL;
}

const char **argument_list(const Arguments *arguments, const char *name, int *count) {
    const char **values = allocate(arguments->given_count + 1, sizeof *values);
    *count = 0;
    for (int i = 0; i < arguments->given_count; i++)
        if (!strcmp(arguments->given[i].option->name, name))
            values[(*count)++] = arguments->given[i].value;
    return values;
}

char *argument_joined(const Arguments *arguments, const char *name) {
    int count;
    const char **values = argument_list(arguments, name, &count);
    char *joined = NULL;
    for (int i = 0; i < count; i++) {
        char *before = joined;
        joined = format_text("%s%s%s", i ? before : "", i ? "," : "", values[i]);
        free(before);
    }
    free(values);
    return joined;
}

bool word_int(const char *word, const char *what, int least, int most, int *value, Error *error) {
    char *end;
    long number = strtol(word, &end, 10);
    if (end == word || *end || number < least || number > most)
        return fail_usage(error, "%s must be a whole number from %d to %d, not '%.100s'", what,
                          least, most, word);
    *value = number;
    return true;
}

bool argument_int(const Arguments *arguments, const char *name, int least, int most, int *value,
                  Error *error) {
    const char *text = argument_text(arguments, name);
    char *what = format_text("--%s", name);
    bool ok = !text || word_int(text, what, least, most, value, error);
    free(what);
    return ok;
}

bool argument_number(const Arguments *arguments, const char *name, double least, double *value,
                     Error *error) {
    const char *text = argument_text(arguments, name);
    double number = *value;
    if (text && !(number_parse(text, &number) && isfinite(number) && number >= least))
        return fail_usage(error, "--%s must be a number of at least %s, not '%.100s'", name,
                          number_exact(least).text, text);
    *value = number;
    return true;
}

bool argument_seed(const Arguments *arguments, uint64_t *seed, Error *error) {
    const char *text = argument_text(arguments, "seed");
    if (!text) {
        *seed = seed_draw();
        return true;
    }
    char *end;
    errno = 0;
    *seed = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno)
        return fail_usage(error, "--seed must be a whole number from 0 to 2^64 - 1, not '%.100s'",
                          text);
    return true;
}

Audience command_audience(const Command *command, const Arguments *arguments) {
    Audience audience = {.command_line = true};
    if (arguments->word_count && strstr(command->usage, "FILE") &&
        !access(arguments->words[0], F_OK))
        audience.study = arguments->words[0];
    for (Remedy remedy = 0; remedy < REMEDY_COUNT; remedy++)
        for (const Option *option = command->options; option && option->name; option++)
            if (remedy_option(remedy) && !strcmp(option->name, remedy_option(remedy)))
                audience.inputs[remedy] = option->name;
    return audience;
}
