#include "sessions/table/read/roles.h"

#include "models/support/memory.h"
#include "sessions/table/read/headers.h"
#include "sessions/table/read/text_set.h"
#include "sessions/table/read/units.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool refuse_unit(const Table *table, int column, const char *unit, const char *name,
                        Error *error) {
    return fail(error,
                "%s, column %d (%.60s): it is in %s, but the study has %.60s, and cairn does not "
                "convert units; "
                "convert the numbers, or correct the table's unit",
                table->source, table->places[column], table->names[column],
                unit + (strncmp(unit, "in ", 3) ? 0 : 3), name);
}

/* A bracket such as (isolated) is taken for a unit only against one that is not %, and only if the
 * header does not have it too. */
static bool check_unit(const Table *table, int column, UnitSuffix given, const char *name,
                       Error *error) {
    UnitSuffix wanted = unit_suffix(name);
    bool qualifier = !unit_is_known(wanted.unit) &&
                     (units_same(given.unit, "%") || names_alike(table->names[column], name));
    return qualifier || !units_conflict(&given, &wanted) ||
           refuse_unit(table, column, given.unit, name, error);
}

/* Whether a header is "time unit" for the column "time", or just "unit" right after it. */
static bool holds_units_of(const Table *table, int holder, int column) {
    const char *header = table->names[holder], *word = strcasestr(header, "unit");
    if (!word || !word_among(word, "unit|units"))
        return false;
    char *stem = format_text("%.*s", (int)(word - header), header);
    bool holds =
        *stem ? header_match(stem, table->names[column]) != HEADER_UNRELATED : holder == column + 1;
    free(stem);
    return holds;
}

/* Units may stand in the header's other rows, in a column of their own, or in a row further down,
 * where two tables were joined. */
static bool check_units(const Table *table, const Roles *roles, int column, const char *name,
                        bool numeric, Error *error) {
    if (column < 0 || !unit_is_possible(unit_suffix(name).unit))
        return true;
    bool sound = check_unit(table, column, table->units[column], name, error);
    for (int c = 0; sound && c < table->columns; c++) {
        if (c == column ? !numeric : !roles->spare[c] || !holds_units_of(table, c, column))
            continue;
        TextSet seen = {0};
        for (int row = 0; sound && row < table->rows; row++) {
            const char *cell = table_cell(table, row, c);
            int known = seen.count;
            if (!isdigit((unsigned char)cell[*cell == '-']) && text_set_add(&seen, cell) == known &&
                !word_missing(cell) && !word_censored(cell) && unit_is_known(cell)) {
                UnitSuffix given = {.certain = true};
                snprintf(given.unit, sizeof given.unit, "%s", cell);
                sound = check_unit(table, column, given, name, error);
            }
        }
        text_set_free(&seen);
    }
    return sound;
}

static bool claim(const Table *table, Roles *roles, const char *name, bool outcome,
                  HeaderMatch match, int *column, Error *error) {
    if (*column >= 0)
        return true;
    for (int c = 0; c < table->columns; c++) {
        if (!roles->spare[c] ||
            (match == HEADER_EXACT ? strcmp(table->names[c], name) != 0
                                   : header_match(table->names[c], name) != match) ||
            (outcome && !header_may_be_outcome(table->names[c], name)))
            continue;
        if (match == HEADER_OTHER_UNIT)
            return refuse_unit(table, c, unit_suffix(table->names[c]).unit, name, error);
        /* A run may log the lr that it was given: metrics.lr beside params.lr. */
        if (*column >= 0 &&
            !setting_prefix(table->names[c]) != !setting_prefix(table->names[*column])) {
            *column = setting_prefix(table->names[c]) ? c : *column;
            continue;
        }
        if (*column >= 0) {
            error_set(error, STATUS_FAILED, "%s: columns %d and %d could both be %s; rename one",
                      table->source, table->places[*column], table->places[c], name);
            if (strcmp(table->names[c], table->names[*column]) != 0)
                error_advise(error, REMEDY_IGNORE, "or to take the first", "%s", table->names[c]);
            return false;
        }
        *column = c;
    }
    if (*column >= 0)
        roles->spare[*column] = false;
    return true;
}

static bool is_taken(const Setup *setup, const char *header) {
    bool taken = false;
    for (int i = 0; i < setup->space.count; i++)
        taken = taken || names_alike(header, setup->space.params[i].name);
    for (int i = 0; i < setup->outcome_count; i++)
        taken = taken || names_alike(header, setup->outcomes[i].name);
    for (int i = 0; i < setup->label_count; i++)
        taken = taken || names_alike(header, setup->labels[i]);
    return taken;
}

char *roles_header(const Setup *setup, const char *prefix, const char *name) {
    char *header = format_text("%s%s", prefix, name);
    while (is_taken(setup, header)) {
        char *before = header;
        header = format_text("cairn:%s", before);
        free(before);
    }
    return header;
}

/* The first spare column with one of these names. */
static int claim_word(const Table *table, Roles *roles, const char *words) {
    for (int c = 0; c < table->columns; c++)
        if (roles->spare[c] && word_among(table->names[c], words)) {
            roles->spare[c] = false;
            return c;
        }
    return -1;
}

/* One of cairn's own columns, under the header that an export gives it. */
static int claim_own(const Setup *setup, const Table *table, Roles *roles, const char *name) {
    char *header = roles_header(setup, "", name);
    int column = claim_word(table, roles, header);
    free(header);
    return column;
}

/* A column named "state" may as well say solid or liquid. */
static int claim_status(const Table *table, Roles *roles) {
    for (int c = 0; c < table->columns; c++) {
        if (!roles->spare[c] ||
            !word_among(table->names[c], "status|state|trial_status|trial status"))
            continue;
        int balance = 0;
        for (int row = 0; row < table->rows; row++)
            if (*table_cell(table, row, c))
                balance += word_status(table_cell(table, row, c), &(TrialStatus){0}) ? 1 : -1;
        if (balance >= 0) {
            roles->spare[c] = false;
            return c;
        }
    }
    return -1;
}

static void claim_labels(const Setup *setup, const Table *table, Roles *roles, bool exact) {
    for (int i = 0; i < setup->label_count; i++)
        for (int c = 0; c < table->columns && roles->labels[i] < 0; c++)
            if (roles->spare[c] && (exact ? !strcmp(table->names[c], setup->labels[i])
                                          : names_alike(table->names[c], setup->labels[i]))) {
                roles->labels[i] = c;
                roles->spare[c] = false;
            }
}

static bool claim_names(const Setup *setup, const Table *table, Roles *roles, Error *error) {
    bool sound = true;
    static const HeaderMatch SUREST_FIRST[] = {HEADER_EXACT, HEADER_ALIKE, HEADER_PREFIXED,
                                               HEADER_BARE, HEADER_OTHER_UNIT};
    for (int m = 0; m < COUNT_OF(SUREST_FIRST); m++) {
        HeaderMatch match = SUREST_FIRST[m];
        for (int i = 0; sound && i < setup->space.count; i++)
            sound = claim(table, roles, setup->space.params[i].name, false, match,
                          &roles->params[i], error);
        for (int i = 0; sound && i < setup->outcome_count; i++)
            sound = claim(table, roles, setup->outcomes[i].name, true, match, &roles->outcomes[i],
                          error);
        for (int i = 0; sound && i < setup->space.count; i++) {
            char *header = roles_header(setup, PLANNED_PREFIX, setup->space.params[i].name);
            sound = claim(table, roles, header, false, match, &roles->planned[i], error);
            free(header);
        }
    }
    for (int i = 0; sound && i < setup->space.count; i++) {
        const Param *param = &setup->space.params[i];
        sound = check_units(table, roles, roles->params[i], param->name,
                            param->kind != PARAM_CATEGORY, error);
    }
    for (int i = 0; sound && i < setup->outcome_count; i++)
        sound = check_units(table, roles, roles->outcomes[i], setup->outcomes[i].name, true, error);
    return sound;
}

/* Optuna numbers its objectives, and a table of curves often just says "value". */
static void claim_values(const Setup *setup, const Table *table, Roles *roles) {
    int objectives = setup_objectives(setup);
    bool optuna = false;
    for (int c = 0; c < table->columns; c++)
        optuna = optuna || !strncasecmp(table->names[c], "params_", strlen("params_"));
    for (int i = 0; i < objectives && (optuna || setup->epochs); i++) {
        char *names = format_text("values_%d%s", i, objectives == 1 ? "|value" : "");
        if (roles->outcomes[i] < 0 && (objectives > 1 || table_find(table, "values_1") < 0))
            roles->outcomes[i] = claim_word(table, roles, names);
        free(names);
    }
}

/* The epoch in a header such as 7, e7, epoch_7 or loss@7; or -1. */
static int epoch_of(const char *header, const char *metric) {
    size_t stem = strlen(header);
    while (stem && strchr("0123456789", header[stem - 1]))
        stem--;
    if (!header[stem] || strlen(header + stem) > 7)
        return -1;
    int epoch = (int)strtol(header + stem, NULL, 10);
    while (stem && strchr(" _-@.:", header[stem - 1]))
        stem--;
    char *start = format_text("%.*s", (int)stem, header), *both = format_text("%s epoch", metric);
    bool known = !stem || word_among(start, "e|ep|epoch") || names_alike(start, metric) ||
                 names_alike(start, both);
    free(start);
    free(both);
    return known ? epoch : -1;
}

static void claim_wide(const Setup *setup, const Table *table, Roles *roles) {
    int *wide = allocate(table->columns, sizeof *wide), count = 0;
    for (int c = 0; c < table->columns; c++) {
        wide[c] = roles->spare[c] ? epoch_of(table->names[c], setup->outcomes[0].name) : -1;
        roles->spare[c] = roles->spare[c] && wide[c] < 0;
        count += wide[c] >= 0;
    }
    if (count)
        roles->wide = wide;
    else
        free(wide);
}

static void claim_curves(const Setup *setup, const Table *table, Roles *roles) {
    roles->epoch = claim_word(table, roles, "epoch");
    if (roles->epoch < 0)
        claim_wide(setup, table, roles);
    if (roles->epoch < 0 && !roles->wide)
        roles->epoch = claim_word(table, roles, "epochs|training_iteration|iteration");
    roles->to_epoch = claim_own(setup, table, roles, "to_epoch");
    roles->step = claim_word(table, roles, "step|global_step");
    for (int c = 0; c < table->columns; c++) {
        /* On a sheet, a label may be filled in on only one of its trial's rows. */
        roles->run_name[c] =
            (roles->spare[c] || (roles->trial < 0 && roles_is_label(roles, c))) &&
            word_among(table->names[c],
                       "run|run_id|trial_id|trial_index|config|config_id|id|seed|version");
        roles->spare[c] = roles->spare[c] && !roles->run_name[c];
    }
    if (roles->trial >= 0)
        roles->run_name[roles->trial] = true;
}

bool roles_find(const Setup *setup, const Table *table, Roles *roles, Error *error) {
    *roles = (Roles){.spare = allocate(table->columns, sizeof(bool)),
                     .run_name = allocate(table->columns, sizeof(bool)),
                     .labels = allocate(setup->label_count, sizeof(int)),
                     .label_count = setup->label_count,
                     .seconds = -1,
                     .epoch = -1,
                     .to_epoch = -1,
                     .step = -1};
    memset(roles->params, -1, sizeof roles->params);
    memset(roles->planned, -1, sizeof roles->planned);
    memset(roles->outcomes, -1, sizeof roles->outcomes);
    memset(roles->spare, true, table->columns);
    memset(roles->labels, -1, setup->label_count * sizeof(int));
    claim_labels(setup, table, roles, true);
    if (!claim_names(setup, table, roles, error))
        return false;
    claim_values(setup, table, roles);
    roles->trial = claim_word(table, roles, "trial");
    roles->status = claim_status(table, roles);
    roles->note = claim_own(setup, table, roles, "note");
    if (roles->note < 0)
        roles->note = claim_word(table, roles, NOTE_NAMES);
    roles->excluded = claim_own(setup, table, roles, "excluded");
    if (roles->trial >= 0 && roles->status >= 0)
        roles->seconds = claim_own(setup, table, roles, SECONDS_NAME);
    claim_labels(setup, table, roles, false);
    if (roles->trial >= 0 && roles->status < 0)
        claim_own(setup, table, roles, REASON_NAME);
    if (setup->epochs)
        claim_curves(setup, table, roles);
    return true;
}

bool roles_is_label(const Roles *roles, int column) {
    for (int i = 0; i < roles->label_count; i++)
        if (roles->labels[i] == column)
            return true;
    return false;
}

int roles_first_result(const Setup *setup, const Roles *roles) {
    for (int i = 0; i < setup->outcome_count; i++)
        if (roles->outcomes[i] >= 0 && !setup->outcomes[i].formula)
            return roles->outcomes[i];
    return -1;
}

void roles_free(Roles *roles) {
    free(roles->spare);
    free(roles->labels);
    free(roles->run_name);
    free(roles->wide);
}
