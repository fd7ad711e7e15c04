/* The text form of a parameter: temp=20..80, ph=8..9.8:0.1, lr=1e-5..0.1:log, layers=1..6:int,
 * units=16..512:int:log, batch=16,32,64 or solvent=DMF,THF,"1,4-dioxane". */
#pragma once

#include "core/space/space.h"

/* Fills `param`, for space_put() or param_free(). Leaves nothing to free on failure. */
bool spec_parse(const char *spec, Param *param, Error *error);

/* The same from a name and its distinct values: ordered numbers if all are numbers. */
bool param_from_labels(const char *name, char *const *labels, int count, Param *param,
                       Error *error);

/* Text that spec_parse() reads back, retired levels left out. The caller frees it. */
char *spec_write(const Param *param);

/* Makes a parameter conditional, from such as "momentum if optimizer=sgd,rmsprop". */
bool space_set_condition(Space *space, const char *text, Error *error);

/* Splits at commas outside double quotes. The caller frees the list with list_free(). */
char **list_split(const char *text, int *count, Error *error);
void list_free(char **items, int count);
