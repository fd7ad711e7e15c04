/* The text form of a parameter: temp=20..80, ph=8..9.8:0.1, lr=1e-5..0.1:log, layers=1..6:int,
 * units=16..512:int:log, batch=16,32,64 or solvent=DMF,THF,"1,4-dioxane".
 *
 * Names and labels may both hold "=". The name ends at the first, unless the values show otherwise,
 * as in n=3 conc=1..5; or it stands in double quotes. */
#pragma once

#include "core/space/space.h"

/* Fills `param`, for space_put() or param_free(). Leaves nothing to free on failure. */
bool spec_parse(const char *spec, Param *param, Error *error);

/* Likewise for a context. It may be a bare name, which takes numbers, or have a single level. */
bool spec_parse_context(const char *spec, Param *param, Error *error);
/* Makes a context able to read `text`: a category gains the level, and one that is `unused` and
 * has no bounds becomes a category if the text is not a number. */
bool context_admit(Param *param, const char *text, bool unused, Error *error);
/* LOW..HIGH, where one end may be left out and is then infinite; or one number, which is both. */
bool interval_parse(const char *text, double *low, double *high);

/* A spec's name, which the caller frees, and the text after its "=", or NULL if there is none. */
char *spec_name(const char *spec);
const char *spec_values(const char *spec);

/* The spec under the name of the space's parameter that it means, if any: temp for "Temp (°C)".
 * The caller frees it. */
char *spec_respell(const Space *space, const char *spec);

/* Which of `count` names, `stride` bytes apart, NAME=VALUE gives a value, as quantity_find() tells;
 * or -1. Of n and "n=3 conc", the longer wins. */
int assignment_find(char *const *first, size_t stride, int count, const char *text,
                    const char **value);

/* As spec_parse(), from a name and its distinct values: ordered numbers if all are numbers. */
bool param_from_labels(const char *name, char *const *labels, int count, Param *param,
                       Error *error);

/* Or from a name and the `low`, `high`, `step` and `log` of `range`. */
bool param_from_range(const char *name, Param range, Param *param, Error *error);

/* Text that spec_parse() reads back, retired levels left out. The caller frees it. */
char *spec_write(const Param *param);

/* Adds the advice to give a category one more level. Returns false if that is too long to show. */
bool spec_advise_level(const Param *param, const char *label, const char *purpose, Error *error);

/* Makes a parameter conditional, from such as "momentum if optimizer=sgd,rmsprop". */
bool space_set_condition(Space *space, const char *text, Error *error);

/* Splits at commas outside double quotes. The caller frees the list with list_free(). */
char **list_split(const char *text, int *count, Error *error);
void list_free(char **items, int count);
