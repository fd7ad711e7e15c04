/* What has been measured at each pair of two parameters' levels, whatever the other settings. */
#pragma once

#include "ui/present/maps/cut.h"
#include "ui/present/wording.h"

typedef struct {
    int results, pending, failed;
    double mean;  /* NAN without results */
    bool offered; /* the conditions and any candidate table have such a pair */
} LevelCell;

/* A range with many values is cut into a few stretches, which count as its levels. */
typedef struct {
    const Study *study; /* borrowed */
    int across, up;     /* parameters; `across` is -1 for a single column */
    int outcome;
    int columns, rows;
    LevelCell *cells; /* [rows][columns], the lowest row first */
    int untried;      /* cells that are offered, and have no trial */
} LevelTable;

/* Over the cut's axes. With only one, that goes down the table. It leaves out penalties, and
 * trials that are excluded or of an unlike context. */
LevelTable level_table_of(const Study *study, const SliceSpec *cut);
/* A zeroed one is allowed. */
void level_table_free(LevelTable *table);

/* How many levels a parameter has in a table, which of them holds a value (or -1), and a setting
 * in the middle of one. */
int table_levels(const Param *param);
int table_level(const Param *param, double value);
double table_setting(const Param *param, int level);
Phrase table_level_text(const Param *param, int level);

/* The part of a table that a chart shows. */
typedef struct {
    int column, row, columns, rows;
} TableWindow;

/* At most this large, and holding the cell of `point`. */
TableWindow level_table_window(const LevelTable *table, const double *point, int columns, int rows);
/* Each cell's mean, with its count unless `brief`. The cell of `marked`, which may be NULL, stands
 * out. */
Chart *level_table_chart(const LevelTable *table, TableWindow window, const double *marked,
                         bool brief);
