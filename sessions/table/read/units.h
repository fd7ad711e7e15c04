/* Units, compared and never converted. Spellings of one unit are the same: C and °C, uM and µM,
 * g/L and mg mL-1, hr and hours. Case matters where SI gives it a meaning: mM is not MM or mm. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Whether the text could be a unit at all: 600 and 0 could not. */
bool unit_is_possible(const char *text);
/* Whether it is made of units that cairn knows. Others are compared by their spelling. */
bool unit_is_known(const char *text);
/* A bare % is the same as mol% and as wt%, though those two differ. */
bool units_same(const char *a, const char *b);

/* A name and the unit that ends it: Temp (°C), Temp [°C] or, with a known unit, Temp_C or Temp / K.
 */
typedef struct {
    size_t stem;   /* the length of what comes before the unit; all of it if there is none */
    char unit[64]; /* or "" */
    bool certain;  /* as it is in brackets; the A of "Monomer A" need be no ampere */
} UnitSuffix;

UnitSuffix unit_suffix(const char *name);
/* Whether both have units, and those differ. One that is not certain counts only against another of
 * the same quantity, as s does against min. */
bool units_conflict(const UnitSuffix *a, const UnitSuffix *b);

/* Where the unit starts in a cell such as "20 °C"; NULL in a plain number or any other text. */
const char *unit_in_cell(const char *cell);
