/* Numbers and names as people type and read them. */
#pragma once

#include "models/support/error.h"

#include <stddef.h>

/* Returned by value, so that `number_exact(x).text` can be an argument. */
typedef struct {
    char text[32];
} Numeral;

/* The shortest text that reads back as the same number: 8.3, 100, 1e-05. */
Numeral number_exact(double value);
/* At most `digits` significant digits, though whole numbers below a million stay whole. */
Numeral number_rounded(double value, int digits);
/* The value with `digits` significant digits. */
double round_digits(double value, int digits);
/* Rounds `digits` places below the leading digit of `size`, to the number that text would give. */
double round_below(double value, double size, int digits);

/* A whole text as a decimal number, with spaces around it, a Unicode minus or a final % allowed
 * (85% is 85). Accepts nan and inf; refuses hexadecimal, overflow and commas. */
bool number_parse(const char *text, double *value);

/* Cuts white space, no-break spaces included, from both ends, in place. */
char *text_trim(char *text);
/* Compares with case folded, in any script and whatever the locale. */
bool text_equal_folded(const char *a, const char *b);
/* One or more, and nothing else. */
bool text_is_digits(const char *text);
bool text_is_utf8(const char *text);

/* Finds `wanted` among `count` names that lie `stride` bytes apart: exactly, or else ignoring case
 * where only one then matches. */
enum { NAME_UNKNOWN = -1, NAME_AMBIGUOUS = -2 };
int name_find(char *const *first, size_t stride, int count, const char *wanted);

/* The unit that ends a name such as "Yield (%)" or "Temp [°C]", and its length; or NULL. */
const char *name_unit(const char *name, size_t *length);
/* As name_find(), for parameters and outcomes, whose units may be left out: temp is "Temp (°C)". */
int quantity_find(char *const *first, size_t stride, int count, const char *wanted);

/* Such names for a message: "a, b, c", cut short if they are many. */
typedef struct {
    char text[240];
} NameList;

NameList name_list(char *const *first, size_t stride, int count);

/* A name or label must be UTF-8, not empty, and at most MAX_NAME bytes. `what` starts the message.
 */
enum { MAX_NAME = 1000 };
bool name_check(const char *name, const char *what, Error *error);

/* The ending of a plural: "s", or "" for a count of 1. */
static inline const char *plural(int count) {
    return count == 1 ? "" : "s";
}
