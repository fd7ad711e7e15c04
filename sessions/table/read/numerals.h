/* Numbers as different countries write them: 1,234.5 and 1.234,5 and 1 234,5 and 1'234.5. */
#pragma once

#include <stdbool.h>

/* Turns full-width digits, letters and signs, and no-break spaces, into ASCII, in place. `text` is
 * UTF-8. */
void text_narrow(char *text);

/* The text as a number whose decimal mark is `mark`, a point or a comma. */
bool numeral_read(const char *text, char mark, double *value);

/* Whether it has a percent sign, narrow or full-width. */
bool numeral_is_percent(const char *text);

typedef enum {
    NUMERAL_NONE,
    NUMERAL_PLAIN,  /* no mark: 12 */
    NUMERAL_POINT,  /* 12.5, 1,234,567 */
    NUMERAL_COMMA,  /* 12,5 */
    NUMERAL_EITHER, /* 1,234 or 1.234, which mean different numbers under the two marks */
} NumeralKind;

NumeralKind numeral_kind(const char *text);
