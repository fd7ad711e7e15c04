/* Puts a trial's settings into the user's command. Each argument stays one argument.
 *
 *     {name}        the value
 *     {name?text}   the text if the value is on, and nothing if it is false, no, off, none or 0
 *     {{name}}      {name} itself
 *
 * Other braces, as in JSON or ${HOME}, are left alone. An argument that comes to nothing is left
 * out. So is one that names a parameter that does not apply, with its option if it is the {name}
 * in "--option {name}". */
#pragma once

#include "core/space/space.h"

/* Texts that end in NULL. A zeroed Texts is empty. */
typedef struct {
    char **items;
    int count;
} Texts;

/* Takes over `text`. */
void texts_add(Texts *texts, char *text);
/* Copies `items`, which end in NULL. */
void texts_extend(Texts *texts, char *const *items);
void texts_free(Texts *texts);

/* Refuses a {name} that is no parameter's. Sets used[i] for the parameters that are named. */
bool template_check(char *const *command, const Space *space, bool *used, Error *error);
/* For a command that passed the check. The caller frees the result. */
Texts template_fill(char *const *command, const Space *space, const double *point);
