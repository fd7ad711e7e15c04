/* Arithmetic over a space's parameters, by muparser.
 *
 * Names may hold spaces and any script, as they do in the space. A category can only be compared,
 * with a label after it (solvent==THF) or with another category. A number that does not apply
 * counts as 0, and such a category has none of its levels. ligand.price is a
 * descriptor of the category's level. */
#pragma once

#include "core/space/space.h"

/* One thread uses an Expression at a time. */
typedef struct Expression Expression;

enum { MAX_EXPRESSION = 4000 };

/* Rewrites the user's text with plain names for muparser. The caller frees the result. */
char *expression_translate(const Space *space, const char *text, Error *error);
/* In translated text V0 is the first parameter. Variables past the last one are the caller's own.
 */
Expression *expression_compile(const Space *space, const char *translated, Error *error);
/* Both steps. */
Expression *expression_new(const Space *space, const char *text, Error *error);
void expression_free(Expression *expression);

double expression_value(Expression *expression, const double *point);
/* `extras` holds the values of the caller's own variables. */
double expression_value_given(Expression *expression, const double *point, const double *extras);
bool expression_uses(const Expression *expression, int param);
/* The variable that is the whole of the expression, or -1. */
int expression_variable(const Expression *expression);
bool expression_is_constant(const Expression *expression);
