/* An earlier campaign's results, put in this study's terms.
 *
 * Parameters, levels and outcomes match by name, whatever the case and spacing, and with or without
 * a unit: temp is "Temp (°C)". Numbers in another known unit, such as K or min, are converted. */
#pragma once

#include "core/study/study.h"

typedef enum {
    MATCH_NONE, /* the source has nothing of that name */
    MATCH_FOUND,
    MATCH_OTHER_KIND, /* labels against numbers; unusable */
    MATCH_OTHER_UNIT, /* units that cannot be converted; unusable */
} MatchKind;

typedef struct {
    MatchKind kind;
    int index;            /* in the source, unless MATCH_NONE */
    double scale, offset; /* a number here is the source's times scale, plus offset */
    int unknown_levels;   /* rows at a level that this study lacks */
    int outside;          /* rows beyond this study's bounds */
} ParamMatch;

typedef struct {
    int index;    /* in the source; -1 if none matches. A computed outcome never does */
    bool renamed; /* no name matched, so the source's first objective stands for this study's */
    bool flipped; /* then, it was maximised there and is minimised here, or the reverse */
} OutcomeMatch;

typedef struct {
    /* A row for each of the source's results that is not excluded and has a matched value. */
    int count;
    /* [count][space.count], in this study's units and levels. Numbers may lie outside the bounds.
     * NAN where the parameter does not apply, or is unknown: unmatched, or at a level that this
     * study lacks. */
    double *points;
    /* [count][outcome_count], NAN where there is none. Negated if `flipped`, and on the source's
     * scale, which may be any. For a source with epochs: the value at the epoch that judges it. */
    double *values;
    const Trial **trials; /* [count], borrowed from the source: for curves, by OutcomeMatch.index */
    ParamMatch *params;   /* [space.count] */
    int matched_params;
    OutcomeMatch outcomes[MAX_OUTCOMES];
} SourceMap;

/* Never NULL, though it may have no rows. */
SourceMap *source_map(const Setup *setup, const Study *source);
void source_map_free(SourceMap *map);
/* Whether one of this study's parameters stands for the source's. */
bool source_map_uses(const SourceMap *map, const Setup *setup, int source_param);

/* Whether `later` begins with all of the results of `earlier`: it is the same campaign, under
 * whatever name, and may have gone on since. */
bool source_continues(const Study *later, const Study *earlier);
