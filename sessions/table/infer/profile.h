/* What each of a table's columns holds, and what it is taken for. Every step of inference reads
 * these instead of the cells. */
#pragma once

#include "sessions/table/infer/name_words.h"
#include "sessions/table/read/roles.h"

typedef enum {
    USE_NONE,      /* it has a role already, such as the status or an outcome of the study */
    USE_SETTING,   /* a parameter, given or to be added */
    USE_RECORD,    /* bookkeeping */
    USE_RESULT,    /* measured, but no outcome of the study */
    USE_DEPENDENT, /* other settings determine it */
} ColumnUse;

/* So few values, each tried several times, are the levels of a design rather than a range. */
enum { FEW_LEVELS = 5, USES_OF_A_LEVEL = 3, BLANK = -1 };

typedef struct Profile {
    int column;
    char *name; /* as a parameter */
    NameWords words;
    ColumnUse use;
    bool doubtful;    /* it was left out on weak evidence */
    int param;        /* its parameter, once it has one; else -1 */
    bool given;       /* the user gave that parameter */
    bool marked;      /* a tool's prefix says that it is a setting */
    const char *fill; /* what an empty cell is read as, or NULL */

    int filled, distinct;
    int *codes;      /* [Profiles.rows]: the index of each row's value, or BLANK */
    int *counts;     /* [distinct]: how many rows have it */
    int *firsts;     /* [distinct]: the first of them */
    double *numbers; /* [distinct], ascending; NULL for labels */
    char **labels;   /* [distinct], as they first appear; NULL for numbers */
    int odd_row;     /* of the table: the first cell among numbers that is none; or -1 */

    double low, high;             /* the bounds that it should get */
    bool listed;                  /* only the values that it holds can be run */
    bool continuous;              /* it needs a range, however few its values */
    bool is_part;                 /* of a mixture */
    const struct Profile *leader; /* the one column that determines it, or NULL */
    const struct Profile *parent; /* it is filled under only some values of this one; or NULL */
} Profile;

typedef struct {
    const Setup *setup;
    const Table *table;
    Roles roles;
    bool candidates;
    Remarks *remarks;
    /* The table's rows that count as evidence: all, or one for each run in a table of curves. */
    int rows, *row_of;
    bool *done;       /* [rows]: it has a result, or the table has none */
    Profile *columns; /* [count], one for each of the table's */
    int count;
    const Profile *objective; /* or NULL */
} Profiles;

/* Fills all after `remarks`. Every column without a role starts as a setting, unless it changes
 * from epoch to epoch. `fills` is [fill_count] of NAME=VALUE. */
void profiles_read(Profiles *profiles, const char *const *fills, int fill_count);
void profiles_free(Profiles *profiles);
/* Reads a column again, with `fill` in its empty cells. */
void profile_fill(const Profiles *profiles, Profile *profile, const char *fill);

/* For `for (EACH_PROFILE(name, profiles))`. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH_PROFILE(name, profiles)                \
    Profile *name = (profiles)->columns;            \
    name < (profiles)->columns + (profiles)->count; \
    name++
// NOLINTEND(bugprone-macro-parentheses)

/* NAN where it is blank. */
double profile_number(const Profile *profile, int row);
/* The label, or the number written into `numeral`. */
const char *profile_text(const Profile *profile, int code, Numeral *numeral);
bool profile_is_whole(const Profile *profile);
/* A setting with more than one value. */
bool profile_varies(const Profile *profile);
/* Whether its values hardly repeat, as those of a measurement or an identifier do. */
bool profile_is_scattered(const Profile *profile);
/* Whether no row has an earlier value than the row above. */
bool profile_ascends(const Profiles *profiles, const Profile *profile);
/* A unit in the last decimal place that its numbers use. */
double profile_resolution(const Profile *profile);

/* Whether rows that share a value of `leader` share one of `other`, but for `slips` of them. */
bool profile_determines(const Profiles *profiles, const Profile *leader, const Profile *other,
                        int slips);
/* 1 if the numbers of `b` never fall as those of `a` rise, -1 if they never rise, and else 0;
 * again but for `slips` rows. */
int profiles_trend(const Profiles *profiles, const Profile *a, const Profile *b, int slips);
/* The size of their correlation, by values or by logarithms, whichever is greatest. */
double profiles_linearity(const Profiles *profiles, const Profile *a, const Profile *b);
/* How many different rows the columns make that are `chosen`, [count]. */
int profiles_combinations(const Profiles *profiles, const bool *chosen);
