/* What a cell's number format says that its number means: a percentage, a date, a time, a quantity
 * with a unit or a code. How many decimals it shows is ignored, so that no digit is lost. */
#pragma once

#include <stdbool.h>

/* A zeroed one is General. */
typedef struct {
    bool percent;
    bool date, time, seconds, milliseconds;
    bool elapsed;    /* its hours go past 24 */
    int digits;      /* of a code such as 007; else 0 */
    char prefix[24]; /* the AB- of such a code, or the < of a detection limit */
    char unit[40];   /* with any space before it */
} NumberFormat;

/* From a code such as 0.0" °C". */
NumberFormat number_format_parse(const char *code);
/* One of those that files give only by number; or else General. */
NumberFormat number_format_built_in(int id);

/* A spreadsheet works to 15 digits, and shows 0.1 + 0.2 as 0.3. This takes a number that is as near
 * as that to one of 12 digits for that one. */
double without_noise(double value);

typedef struct {
    char text[112];
    bool number; /* it starts with one, whose decimal mark is a point */
} FormattedNumber;

/* Dates come as 2025-03-14 and times as 09:30. `from_1904` says when the workbook's days start. */
FormattedNumber number_format_apply(const NumberFormat *format, double value, bool from_1904);

/* The days that stand for 2025-03-14T09:30:00, for either half of it, or for PT9H30M0S; or NAN. */
double days_from_iso(const char *text, bool from_1904);
