#include "sessions/table/infer/infer.h"

#include "core/space/point_set.h"
#include "models/support/memory.h"
#include "sessions/table/infer/guess.h"
#include "sessions/table/infer/survey.h"
#include "sessions/table/read/remarks.h"
#include "sessions/table/read/settings.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Setup *setup;
    const Table *table;
    bool candidates;
    Roles roles;
    Remarks *remarks;
} Inference;

/* A name is typed on one line. */
static char *param_name(const Inference *inference, int column) {
    const char *header = inference->table->names[column];
    char *name = label_tidy(header + (inference->roles.optuna ? strlen(OPTUNA_PREFIX) : 0));
    for (char *at = name; (at = strpbrk(at, "\r\n\t"));)
        *at = ' ';
    return name;
}

static bool add_param(Inference *inference, int column, Error *error) {
    Space *space = &inference->setup->space;
    char *name = param_name(inference, column);
    int index = space->count;
    bool sound = guess_param(space, name, inference->table, column, inference->candidates,
                             inference->remarks, error) &&
                 (space->count > index || fail(error, "%s has two columns named %.60s; rename one",
                                               inference->table->source, name));
    if (sound)
        inference->roles.params[index] = column;
    free(name);
    return sound;
}

static void remark_use(Inference *inference, const Use *uses, Use use, const char *lead) {
    const Table *table = inference->table;
    bool *chosen = allocate(table->columns, sizeof *chosen);
    for (int c = 0; c < table->columns; c++)
        chosen[c] = uses[c] == use;
    remarks_add_columns(inference->remarks, lead, table, chosen);
    free(chosen);
}

static bool add_params(Inference *inference, Error *error) {
    Setup *setup = inference->setup;
    const Table *table = inference->table;
    if (!table->rows)
        return fail(error, "%s has no rows below its header", table->source);
    if (!roles_find(setup, table, &inference->roles, error))
        return false;
    Use *uses = allocate(table->columns, sizeof *uses);
    survey_columns(setup, table, &inference->roles, inference->candidates, uses);
    int given = setup->space.count;
    bool sound = true;
    for (int c = 0; sound && c < table->columns; c++)
        sound = uses[c] != USE_SETTING || add_param(inference, c, error);
    remark_use(inference, uses, USE_BOOKKEEPING,
               "left out as bookkeeping (-p makes one a parameter)");
    remark_use(inference, uses, USE_OUTCOME,
               "left out as other outcomes (-p makes one a parameter)");
    free(uses);
    for (int i = given; sound && i < setup->space.count; i++)
        guess_condition(&setup->space, i, table, inference->roles.params);
    return sound &&
           (setup->space.count ||
            fail(error, "%s has no column of settings; give parameters with -p", table->source));
}

static bool add_mixture(Inference *inference, Error *error) {
    Setup *setup = inference->setup;
    if (setup->constraint_count)
        return true;
    if (!guess_mixture(setup, inference->table, inference->roles.params, error))
        return false;
    if (setup->constraint_count)
        remarks_add(inference->remarks, "took it for a mixture, since every row has %s",
                    *setup->constraints);
    return true;
}

static bool is_mostly_unrun(const Table *table, int column) {
    int unrun = 0;
    for (int row = 0; column >= 0 && row < table->rows; row++)
        unrun += word_missing(table_cell(table, row, column));
    return 2 * unrun > table->rows;
}

bool infer_space(Setup *setup, const Table *table, Remarks *remarks, Error *error) {
    Inference inference = {.setup = setup, .table = table, .remarks = remarks};
    bool sound = add_params(&inference, error) && add_mixture(&inference, error);
    if (sound && !setup->epochs && is_mostly_unrun(table, inference.roles.outcomes[0]))
        remarks_add(remarks, "most rows have no result; if they are the choices, make the "
                             "study with --candidates instead");
    roles_free(&inference.roles);
    return sound;
}

static bool cover_given(Inference *inference, int given, Error *error) {
    const Table *table = inference->table;
    Space *space = &inference->setup->space;
    for (int i = 0; i < given; i++) {
        if (inference->roles.params[i] < 0)
            return fail_usage(error, "%s has no column for the parameter %.60s, only %s",
                              table->source, space->params[i].name,
                              name_list(table->names, sizeof(char *), table->columns).text);
        if (!guess_cover(space, i, table, inference->roles.params[i], inference->remarks, error))
            return false;
    }
    return true;
}

static bool list_candidates(Inference *inference, Error *error) {
    Setup *setup = inference->setup;
    const Table *table = inference->table;
    const Space *space = &setup->space;
    SettingColumn *columns = allocate(space->count, sizeof *columns);
    for (int i = 0; i < space->count; i++)
        columns[i] = (SettingColumn){table, inference->roles.params[i], &space->params[i]};
    PointSet points = {.width = space->count};
    double point[MAX_PARAMS];
    bool sound = true;
    for (int row = 0; sound && row < table->rows; row++)
        sound = settings_read(space, columns, row, NULL, point, error) &&
                (point_set_add(&points, point) < MAX_CANDIDATES ||
                 fail(error, "%s has more than the limit of %d candidates", table->source,
                      MAX_CANDIDATES));
    free(setup->candidates);
    setup->candidates = duplicate(points.points, points.count, space->count * sizeof *point);
    setup->candidate_count = points.count;
    int merged = table->rows - points.count;
    if (merged)
        remarks_add(inference->remarks, "merged %d repeated row%s", merged, plural(merged));
    point_set_free(&points);
    for (int i = 0; i < space->count; i++)
        setting_column_free(&columns[i]);
    free(columns);
    return sound;
}

bool infer_candidates(Setup *setup, const Table *table, Remarks *remarks, Error *error) {
    Inference inference = {.setup = setup, .table = table, .candidates = true, .remarks = remarks};
    int given = setup->space.count;
    bool sound = add_params(&inference, error) && cover_given(&inference, given, error) &&
                 list_candidates(&inference, error);
    if (sound && inference.roles.outcomes[0] >= 0)
        remarks_add(remarks, "its column %s was not read; cairn import brings in results",
                    table->names[inference.roles.outcomes[0]]);
    remarks_add_reading(remarks, table);
    roles_free(&inference.roles);
    return sound;
}
