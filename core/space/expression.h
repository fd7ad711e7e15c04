/* Arithmetic over a space's parameters, by muparser.
 *
 * Names may hold spaces and any script, as they do in the space. A category can only be compared,
 * with a label after it (solvent==THF) or with another category. A number that does not apply
 * counts as 0, and such a category has none of its levels. */
#pragma once

#include "core/space/space.h"

/* One thread uses an Expression at a time. */
typedef struct Expression Expression;

enum { MAX_EXPRESSION = 4000 };

/* Rewrites the user's text with plain names for muparser. The caller frees the result. */
char *expression_translate(const Space *space, const char *text, Error *error);
/* Takes the first `length` bytes of translated text. */
Expression *expression_compile(const Space *space, const char *translated, size_t length,
                               Error *error);
/* Both steps. */
Expression *expression_new(const Space *space, const char *text, Error *error);
void expression_free(Expression *expression);

double expression_value(Expression *expression, const double *point);
bool expression_uses(const Expression *expression, int param);
