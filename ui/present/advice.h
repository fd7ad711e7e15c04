/* Errors and remarks with their advice put into words: as options and commands to type, or as the
 * lines of a form and keys to press. */
#pragma once

#include "models/support/error.h"

#include <stdio.h>

/* Where the user is, and so how a remedy can be given. Advice that cannot be followed from there is
 * left out. A zeroed one is the screen with no form open. */
typedef struct {
    bool command_line, has_form;
    const char *study; /* on the command line, the study's path if it exists; else NULL */
    /* The label of the form's line that takes each remedy. On the command line, any text if the
     * command has the option. Otherwise NULL. */
    const char *inputs[REMEDY_COUNT];
} Audience;

/* "first-epoch", for --first-epoch; NULL for a remedy that is a command. */
const char *remedy_option(Remedy remedy);

/* The message, and then its advice. The caller frees it. */
char *advice_text(const Error *error, const Audience *audience);
/* The same for each remark, with `between` between them. */
char *remarks_text(const Remarks *remarks, const Audience *audience, const char *between);

/* Writes the text so that a shell reads it as one word, and runs nothing in it. */
void put_shell_word(FILE *out, const char *text);
