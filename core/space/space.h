/* The parameters of a study.
 *
 * A point is double[space.count], in the user's units: a number, or the index of a category's
 * level, or NAN for a parameter that does not apply. Parameters and levels are only ever appended,
 * so stored points keep their meaning when the space changes. */
#pragma once

#include "core/space/text.h"

enum { MAX_PARAMS = 256, MAX_LEVELS = 1000, MAX_DESCRIPTORS = 256 };

typedef enum {
    PARAM_RANGE,    /* low..high, perhaps stepped, whole or logarithmic */
    PARAM_ORDERED,  /* listed numbers */
    PARAM_CATEGORY, /* listed labels */
} ParamKind;

typedef struct {
    char *label;
    bool retired;        /* old trials may hold it; it is never suggested */
    double *descriptors; /* [param.descriptor_count] */
} Level;

typedef struct {
    char *name;
    double low, high; /* of a range or of the listed numbers */
    double step;      /* of a range; 0 if continuous, 1 for :int */
    ParamKind kind;
    bool log;
    double *numbers; /* PARAM_ORDERED: [count], ascending */
    Level *levels;   /* PARAM_CATEGORY: [count] */
    int count;
    int descriptor_count;
    char **descriptor_names; /* [descriptor_count], or NULL if they have none */
    /* It applies only where the parameter `parent` has one of these values; always if none. */
    int parent;
    double *when;
    int when_count;
    double backfill; /* its value in trials older than itself */
    /* A context is observed, never chosen. In a Study, `low` and `high` are finite and hold every
     * trial, but never limit it: see study_derive(). */
    bool context;
    bool widened; /* the bounds that were stated, which may be infinite, are then these: */
    double stated_low, stated_high;
    double now; /* the context at hand, or NAN; in memory only */
} Param;

typedef struct {
    Param *params;
    int count;
} Space;

/* A zeroed Space is empty. */
void space_copy(Space *to, const Space *from);
void space_free(Space *space);
void param_free(Param *param);

/* The parameter's index, or -1 with a message that lists the names. */
int space_find(const Space *space, const char *name, Error *error);

/* Takes over `param`, even on failure. If its name is known it replaces that parameter's bounds or
 * levels: a label keeps its index, and one left out is retired. */
bool space_put(Space *space, Param *param, Error *error);

bool param_applies(const Space *space, int index, const double *point);
/* Clears the values that do not apply. */
void point_conform(const Space *space, double *point);
/* Whether it has a value for each parameter that applies, and for no other. */
bool point_is_whole(const Space *space, const double *point);

/* Gives a category's levels numeric descriptors: values is [param->count][count]. */
void param_describe(Param *param, const double *values, int count);
/* Then names them, for expressions such as ligand.price. Copies names[descriptor_count]. */
void param_name_descriptors(Param *param, char *const *names);
/* Appends a level to a category, and returns its index. */
int param_add_level(Param *param, const char *label);
bool space_has_context(const Space *space);

/* The level of a category that is spelt exactly so, or -1. */
int param_find_label(const Param *param, const char *label);
/* A typed value: a label, or any finite number (outside the bounds too, as results may be). */
bool param_read(const Param *param, const char *text, double *value, Error *error);
/* The label, or the number written into `numeral`, or "" for NAN. */
const char *param_write(const Param *param, double value, Numeral *numeral);
/* "temp=61.5 solvent=THF". The caller frees it. */
char *point_write(const Space *space, const double *point);
bool point_equal(const Space *space, const double *a, const double *b);

/* Within the bounds, or a level that is still offered. */
bool param_contains(const Param *param, double value);
/* How many values can be suggested; 0 for a continuous range. */
double param_choices(const Param *param);
/* The index-th of those, in order. */
double param_choice(const Param *param, double index);
/* The nearest value that can be suggested. Not for categories. */
double param_snap(const Param *param, double value);
/* Between a number and its place on the parameter's axis, 0 at low and 1 at high; unclipped and
 * unrounded. Not for categories. */
double param_to_unit(const Param *param, double value);
double param_from_unit(const Param *param, double unit);
/* The value at `unit` in [0, 1), where every choice has an equal share (by logarithm for :log). */
double param_at(const Param *param, double unit);
