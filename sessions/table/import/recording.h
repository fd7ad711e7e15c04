/* A table of finished experiments or learning curves, as a problem whose every answer is known:
 * what races and benchmarks replay, through a CurveTable. */
#pragma once

#include "sessions/table/import/import.h"

enum { MAX_RECORDED_VALUES = 20000000 };

/* `setup` holds one outcome, its epochs if the table has curves, and any parameters that say how to
 * read their columns. It gains the other parameters, and the settings that have a result as its
 * candidates. Gives their values, [candidate_count][epochs or 1], which the caller frees.
 *
 * Repeats are averaged, and what only ever failed is NAN. A curve holds its last value through
 * epochs that have none, and is NAN from where it diverged. `options` may be NULL. */
double *recording_read(Setup *setup, const Table *table, const ImportOptions *options,
                       Remarks *remarks, Error *error);
