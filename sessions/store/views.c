#include "sessions/store/views.h"

#include <math.h>
#include <sqlite3.h>

/* With max(), SQLite takes a group's other columns from the row that has it. */
static const char ACTIONS[] =
    "DROP VIEW IF EXISTS actions; DROP VIEW IF EXISTS trials; DROP VIEW IF EXISTS curves;"
    "CREATE VIEW actions AS SELECT position, datetime(time, 'unixepoch') AS time, kind, summary,"
    " run, position NOT IN (SELECT target FROM (SELECT target, live, max(position) FROM flips"
    " GROUP BY target) WHERE NOT live) AS live FROM history;";
static const char OWN_AND_LIVE[] =
    "WHERE source = 0 AND position IN (SELECT position FROM actions WHERE live)";

/* The version that first had the parameter. */
static const SetupVersion *origin_of(const SetupVersion *version, int param) {
    while (version->previous && version->previous->setup.space.count > param)
        version = version->previous;
    return version;
}

/* A trial that is older than the parameter has its backfill, if it applied to that trial. */
static void add_number(sqlite3_str *sql, const SetupVersion *version, int index) {
    const SetupVersion *origin = origin_of(version, index);
    const Space *space = &origin->setup.space;
    if (!origin->previous || isnan(space->params[index].backfill)) {
        sqlite3_str_appendf(sql, "p%d", index + 1);
        return;
    }
    sqlite3_str_appendf(sql, "CASE WHEN position >= %d THEN p%d WHEN 1", origin->position,
                        index + 1);
    for (const Param *param = &space->params[index]; param->when_count;
         param = &space->params[param->parent]) {
        /* The parent may be newer than the trial too. */
        double backfill = space->params[param->parent].backfill;
        sqlite3_str_appendf(sql, " AND coalesce(p%d, %s) IN (", param->parent + 1,
                            isnan(backfill) ? "NULL" : number_exact(backfill).text);
        for (int i = 0; i < param->when_count; i++)
            sqlite3_str_appendf(sql, "%s%s", i ? ", " : "", number_exact(param->when[i]).text);
        sqlite3_str_appendall(sql, ")");
    }
    sqlite3_str_appendf(sql, " THEN CAST(%s AS REAL) END",
                        number_exact(space->params[index].backfill).text);
}

static void add_param(sqlite3_str *sql, const SetupVersion *version, int index) {
    const Param *param = &version->setup.space.params[index];
    bool labels = param->kind == PARAM_CATEGORY && param->count;
    sqlite3_str_appendall(sql, labels ? ", CASE " : ", ");
    add_number(sql, version, index);
    for (int i = 0; labels && i < param->count; i++)
        sqlite3_str_appendf(sql, " WHEN %d THEN %Q", i, param->levels[i].label);
    sqlite3_str_appendf(sql, "%s AS \"%w\"", labels ? " END" : "", param->name);
}

static void add_trials(sqlite3_str *sql, const SetupVersion *version) {
    const Setup *setup = &version->setup;
    sqlite3_str_appendall(sql, "CREATE VIEW trials AS SELECT trial, status");
    for (int i = 0; i < setup->space.count; i++)
        add_param(sql, version, i);
    for (int i = 0; i < setup->outcome_count; i++)
        if (!setup->epochs && !outcome_is_computed(&setup->outcomes[i]))
            sqlite3_str_appendf(sql, ", y%d AS \"%w\"", setup->outcomes[i].number,
                                setup->outcomes[i].name);
    sqlite3_str_appendf(sql,
                        "%s, excluded, seconds, note, reason, details FROM (SELECT *, max(position)"
                        " FROM trial_versions %s GROUP BY trial) ORDER BY trial;",
                        setup->epochs ? ", epochs_run, to_epoch, epochs_spent" : "", OWN_AND_LIVE);
}

static void add_curves(sqlite3_str *sql, const Setup *setup) {
    sqlite3_str_appendall(sql, "CREATE VIEW curves AS SELECT trial, epoch, CASE outcome");
    for (int i = 0; i < setup->outcome_count; i++)
        sqlite3_str_appendf(sql, " WHEN %d THEN %Q", setup->outcomes[i].number,
                            setup->outcomes[i].name);
    sqlite3_str_appendf(sql,
                        " END AS outcome, value FROM (SELECT *, max(position) FROM curve_versions"
                        " %s GROUP BY trial, epoch, outcome) WHERE value IS NOT NULL"
                        " ORDER BY trial, epoch",
                        OWN_AND_LIVE);
}

void views_write(Database *database, const SetupVersion *version) {
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendall(sql, ACTIONS);
    add_trials(sql, version);
    if (version->setup.epochs)
        add_curves(sql, &version->setup);
    char *text = sqlite3_str_finish(sql);
    database_execute(database, text);
    sqlite3_free(text);
}
