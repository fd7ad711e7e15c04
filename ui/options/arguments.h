/* A command's words and options, as the command line and the library both take them. */
#pragma once

#include "sessions/store/session.h"
#include "ui/present/advice.h"

#include <stdint.h>

typedef struct {
    const char *name;  /* "maximize", for --maximize */
    char letter;       /* 'p', for -p; or 0 */
    const char *value; /* "NAME", or NULL for a flag. Only an "OPTION" may start with -- */
    const char *help;
} Option;

typedef struct {
    const Option *option;
    const char *value; /* NULL for a flag */
} Given;

/* A parsed command line. The texts are argv's. A word such as -1.5e-3 or - is never an option. */
typedef struct {
    const char **words; /* after the command's name */
    int word_count;
    Given *given; /* in the order typed */
    int given_count;
    char **rest; /* what follows --, ending in NULL, for a command that `takes_rest` */
} Arguments;

typedef struct {
    const char *name;
    const char *usage;           /* "FILE TRIAL VALUE..." */
    const char *help;            /* one line */
    int least_words, most_words; /* -1 for any number */
    bool takes_rest;
    const Option *options; /* ends in a zeroed one; or NULL */
    const char *examples;  /* whole command lines, each ending in a newline */
    /* On failure main() prints the error and exits with its status. */
    bool (*run)(const Arguments *arguments, Error *error);
    /* Or this, for which main() opens the study that the first word names. */
    bool (*run_on)(Session *session, const Arguments *arguments, Error *error);
} Command;

/* Those that every command takes. */
extern const Option GLOBAL_OPTIONS[];

/* The name that is nearest to a mistyped one. It starts with only `typed`. */
typedef struct {
    const char *typed, *nearest; /* NULL if none is near */
    int edits;
} Spelling;

void spelling_consider(Spelling *spelling, const char *name);

bool word_is_option(const char *word);
/* NULL if there is none, with a message that suggests the nearest. `*attached` is the value in
 * --name=value or -nvalue, or NULL. */
const Option *option_find(const Command *command, const char *word, const char **attached,
                          Error *error);

/* Parses `argv`, which ends in NULL and lacks the command's name. Free the result even on failure.
 * With --help or --version, the number of words is not checked. */
bool arguments_parse(const Command *command, char **argv, Arguments *arguments, Error *error);
void arguments_free(Arguments *arguments);

bool argument_flag(const Arguments *arguments, const char *name);
/* The option's last value, or NULL. */
const char *argument_text(const Arguments *arguments, const char *name);
/* Every value of a repeated option, and then NULL. The caller frees the array. */
const char **argument_list(const Arguments *arguments, const char *name, int *count);
/* Those values joined by commas, or NULL. The caller frees it. */
char *argument_joined(const Arguments *arguments, const char *name);
/* These leave `value` as it is if the option was not given. */
bool argument_int(const Arguments *arguments, const char *name, int least, int most, int *value,
                  Error *error);
bool argument_number(const Arguments *arguments, const char *name, double least, double *value,
                     Error *error);
/* --seed, or a random seed if it was not given. */
bool argument_seed(const Arguments *arguments, uint64_t *seed, Error *error);
/* A word as a whole number; `what` names it in the message, such as "TRIAL". */
bool word_int(const char *word, const char *what, int least, int most, int *value, Error *error);

/* How advice can be followed by someone who typed this command. It borrows from both. */
Audience command_audience(const Command *command, const Arguments *arguments);
