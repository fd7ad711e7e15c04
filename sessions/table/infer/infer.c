/* Decides what each column is, from the surest evidence to the weakest, and then builds the space.
 */
#include "sessions/table/infer/infer.h"

#include "core/space/point_set.h"
#include "core/space/spec.h"
#include "models/support/memory.h"
#include "sessions/table/infer/blanks.h"
#include "sessions/table/infer/bookkeeping.h"
#include "sessions/table/infer/condition.h"
#include "sessions/table/infer/dependent.h"
#include "sessions/table/infer/guess.h"
#include "sessions/table/infer/measured.h"
#include "sessions/table/infer/mixture.h"
#include "sessions/table/read/remarks.h"
#include "sessions/table/read/settings.h"
#include "sessions/table/read/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_MIXTURES = 4, MAX_COMPARED = 2048 };

static bool check_gaps(const Profiles *profiles, const Profile *profile, Error *error) {
    int row = condition_first_gap(profiles, profile);
    if (row < 0)
        return true;
    const Table *table = profiles->table;
    error_set(error, STATUS_FAILED, "the setting is missing; fill it in");
    error_advise(error, REMEDY_SET, profile->labels ? "if empty means none" : "if empty means 0",
                 "%s=%s", profile->name, profile->labels ? "none" : "0");
    error_advise(error, REMEDY_IGNORE, "if the column is no setting", "%s",
                 table->names[profile->column]);
    return table_blame(table, profiles->row_of[row], profile->column, error);
}

static bool add_param(Profiles *profiles, Profile *profile, Space *space, Error *error) {
    Param param;
    if (space->count < MAX_PARAMS)
        profiles->roles.params[space->count] = profile->column;
    profile->param = space->count;
    return guess_param(profiles, profile, &param, error) && space_put(space, &param, error) &&
           (space->count > profile->param ||
            fail(error, "%s has two columns named %.60s; rename one", profiles->table->source,
                 profile->name));
}

static bool add_params(Profiles *profiles, const InferOptions *options, Space *space,
                       Error *error) {
    const Table *table = profiles->table;
    for (int i = 0; profiles->candidates && i < space->count; i++)
        if (profiles->roles.params[i] < 0 && !space->params[i].context)
            return fail_usage(error, "%s has no column for the parameter %.60s, only %s",
                              table->source, space->params[i].name,
                              name_list(table->names, sizeof(char *), table->columns).text);
    for (EACH_PROFILE(profile, profiles)) {
        if (profile->use != USE_SETTING)
            continue;
        bool sound = profile->given
                         ? !profiles->candidates || guess_cover(profiles, profile, space, error)
                         : add_param(profiles, profile, space, error) &&
                               (options->conditions || check_gaps(profiles, profile, error));
        if (!sound)
            return false;
    }
    return space->count || fail(error, "%s has no column of settings", table->source);
}

/* How many settings there are of the parameters whose parent is `parent`, when it has `value`; with
 * -1, of the whole space. */
static double count_points(const Space *space, int parent, double value) {
    double count = 1;
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        bool applies = parent < 0 && !param->when_count && !param->context;
        for (int k = 0; k < param->when_count; k++)
            applies = applies || (param->parent == parent && param->when[k] == value);
        double choices = applies ? param_choices(param) : 1, ways = applies ? 0 : 1;
        if (!choices || choices > MAX_LEVELS || count > MAX_TABLE_ROWS)
            return INFINITY;
        for (int k = 0; applies && k < choices; k++)
            ways += count_points(space, i, param_choice(param, k));
        count *= ways;
    }
    return count;
}

static int count_unrun(const Profiles *profiles) {
    int unrun = 0, result = roles_first_result(profiles->setup, &profiles->roles);
    for (int row = 0; result >= 0 && row < profiles->rows; row++)
        unrun += word_missing(table_cell(profiles->table, profiles->row_of[row], result));
    return unrun;
}

/* A grid that was run in full leaves nothing to suggest, except between its numbers. */
static bool open_grid(Profiles *profiles, Space *space, Error *error) {
    bool *settings = allocate(profiles->count, sizeof *settings), opened = false, sound = true;
    bool marks = false; /* In a tool's export, a row without a result is a failure. */
    for (EACH_PROFILE(profile, profiles)) {
        settings[profile->column] = profile->use == USE_SETTING;
        marks |= profile->marked;
        if (profile->parent)
            profiles->columns[profile->parent->column].listed = true;
    }
    double points = count_points(space, -1, 0);
    bool full = points <= profiles->rows && (marks || !count_unrun(profiles)) &&
                points <= profiles_combinations(profiles, settings);
    for (EACH_PROFILE(profile, profiles)) {
        if (!full || !sound || !profile_varies(profile) || profile->given || profile->listed ||
            space->params[profile->param].kind != PARAM_ORDERED)
            continue;
        Param param;
        opened = profile->continuous = true;
        sound = guess_param(profiles, profile, &param, error) && space_put(space, &param, error);
    }
    if (opened)
        remarks_add(profiles->remarks,
                    "took its numbers for ranges, since every combination of them has been run");
    free(settings);
    return sound;
}

/* Shows how to have it as a parameter after all, if it could be one. */
static void advise_param(const Profiles *profiles, const Profile *profile, Error *remark,
                         const char *purpose) {
    Param param;
    if (!remark || !profile->codes || profile->filled < profiles->rows || profile->distinct < 2 ||
        (profile->labels && profile->distinct > FEW_LEVELS) ||
        word_among(profile->name, "status|trial|epoch") ||
        !guess_param(profiles, profile, &param, &(Error){0}))
        return;
    char *spec = spec_write(&param);
    error_advise(remark, REMEDY_PARAM, purpose, "%s", spec);
    free(spec);
    param_free(&param);
}

/* Lists the columns that have that use and that leader. Returns the first doubtful one, or else the
 * first, or NULL. */
static const Profile *list_columns(const Profiles *profiles, ColumnUse use, const Profile *leader,
                                   const char *lead) {
    bool *chosen = allocate(profiles->count, sizeof *chosen);
    const Profile *first = NULL;
    for (EACH_PROFILE(profile, profiles)) {
        chosen[profile->column] = profile->use == use && profile->leader == leader;
        first = chosen[profile->column] && (!first || (profile->doubtful && !first->doubtful))
                    ? profile
                    : first;
    }
    remarks_add_columns(profiles->remarks, lead, profiles->table, chosen);
    free(chosen);
    return first;
}

static Error *last_remark(const Profiles *profiles) {
    return profiles->remarks ? &profiles->remarks->items[profiles->remarks->count - 1] : NULL;
}

/* Labels that were typed in another case than their level. */
static void remark_spellings(const Profiles *profiles, const Profile *profile, const Param *param) {
    TextSet cells = {0};
    for (int row = 0, told = 0; profile->labels && row < profiles->rows && told < FEW_LEVELS;
         row++) {
        const char *cell = table_cell(profiles->table, profiles->row_of[row], profile->column);
        const char *level =
            *cell && profile->codes[row] != BLANK ? profile->labels[profile->codes[row]] : cell;
        int known = cells.count;
        if (!strcmp(cell, level) || text_set_add(&cells, cell) < known)
            continue;
        char *label = label_tidy(cell);
        if (strcmp(label, level) != 0 && text_equal_folded(label, level)) {
            spec_advise_level(param, label, "if they differ, in a new study",
                              remarks_add(profiles->remarks, "took %.80s for %.80s", label, level));
            told++;
        }
        free(label);
    }
    text_set_free(&cells);
}

/* 40 °C and 60 °C are labels, until the parameter's name has the unit. */
static void remark_unit(const Profiles *profiles, const Profile *profile) {
    const char *unit =
        profile->labels && profile->distinct > 1 ? unit_in_cell(*profile->labels) : NULL;
    if (!unit || *unit != ' ' || !unit_is_known(++unit) || profile->words.has_unit)
        return;
    Param range = {.kind = PARAM_RANGE, .low = INFINITY, .high = -INFINITY};
    for (int i = 0; i < profile->distinct; i++) {
        char *end;
        double value = strtod(profile->labels[i], &end);
        if (*end != ' ' || !units_same(end + 1, unit))
            return;
        range.low = fmin(range.low, value);
        range.high = fmax(range.high, value);
    }
    range.name = format_text("%s (%s)", profile->name, unit);
    char *spec = spec_write(&range);
    if (range.low < range.high)
        error_advise(remarks_add(profiles->remarks,
                                 "took %.100s for a category, since its cells hold units",
                                 profile->name),
                     REMEDY_PARAM, "for a range in a new study", "%s", spec);
    free(spec);
    free(range.name);
}

static void remark_setting(const Profiles *profiles, const Profile *profile, Param *param) {
    const char *as = guess_descriptors(profiles, profile, param) ? "taken to describe"
                                                                 : "left out as determined by";
    char *lead = format_text("%s %.100s", as, profile->name);
    const Profile *follower = list_columns(profiles, USE_DEPENDENT, profile, lead);
    free(lead);
    if (follower)
        advise_param(profiles, follower, last_remark(profiles),
                     !follower->numbers == !profile->numbers ? "to have that instead in a new study"
                                                             : "to vary it too in a new study");
    if (profile->given)
        return;
    remark_spellings(profiles, profile, param);
    remark_unit(profiles, profile);
    if (profile->marked && profile->fill && !strcmp(profile->fill, NONE_LABEL))
        remarks_add(profiles->remarks, "took the empty cells of %.100s for " NONE_LABEL,
                    profile->name);
    if (measured_perhaps(profiles, profile))
        error_advise(
            remarks_add(profiles->remarks,
                        "took %.100s for a setting, though it stands %s the results", profile->name,
                        profiles->objective && profile < profiles->objective ? "beside" : "after"),
            REMEDY_IGNORE, "if it was measured, in a new study", "%s",
            profiles->table->names[profile->column]);
}

static void remark_uses(const Profiles *profiles, Space *space) {
    static const char *const LEADS[] = {[USE_RECORD] = "left out as bookkeeping",
                                        [USE_RESULT] = "left out as other outcomes",
                                        [USE_DEPENDENT] =
                                            "left out as computed from other settings"};
    for (int use = 0; use < COUNT_OF(LEADS); use++) {
        const Profile *shown = LEADS[use] ? list_columns(profiles, use, NULL, LEADS[use]) : NULL;
        if (shown && shown->doubtful)
            advise_param(profiles, shown, last_remark(profiles), "to vary it in a new study");
    }
    for (EACH_PROFILE(profile, profiles))
        if (profile->use == USE_SETTING)
            remark_setting(profiles, profile, &space->params[profile->param]);
        else if (profile->use == USE_DEPENDENT)
            list_columns(profiles, USE_DEPENDENT, profile, "and so also");
}

static bool list_candidates(const Profiles *profiles, Setup *setup, Error *error) {
    const Table *table = profiles->table;
    const Space *space = &setup->space;
    SettingColumn *columns = allocate(space->count, sizeof *columns);
    double point[MAX_PARAMS], defaults[MAX_PARAMS];
    bool sound = true;
    for (int i = 0; i < space->count; i++) {
        if (space->params[i].context) {
            /* A row is offered under its own level, but a number is never met again exactly. */
            int column = space->params[i].kind == PARAM_CATEGORY ? profiles->roles.params[i] : -1;
            columns[i] =
                (SettingColumn){.table = table, .column = column, .param = &space->params[i]};
            defaults[i] = 0;
            continue;
        }
        const Profile *profile = &profiles->columns[profiles->roles.params[i]];
        columns[i] =
            (SettingColumn){.table = table, .column = profile->column, .param = &space->params[i]};
        defaults[i] = NAN;
        sound = sound && (!profile->fill ||
                          param_read(&space->params[i], profile->fill, &defaults[i], error));
    }
    PointSet points = {.width = space->count};
    for (int row = 0; sound && row < profiles->rows; row++) {
        sound = settings_read(space, columns, profiles->row_of[row], defaults, point, error);
        for (int i = 0; sound && i < space->count; i++)
            if (space->params[i].context) /* Without its default, an empty cell is any level. */
                sound = setting_read(&columns[i], profiles->row_of[row], &point[i], error);
        sound = sound && (point_set_add(&points, point) < MAX_CANDIDATES ||
                          fail(error, "%s has more than the limit of %d candidates", table->source,
                               MAX_CANDIDATES));
    }
    free(setup->candidates);
    setup->candidates = duplicate(points.points, points.count, space->count * sizeof *point);
    setup->candidate_count = points.count;
    int merged = profiles->rows - points.count;
    if (merged)
        remarks_add(profiles->remarks, "merged %d repeated row%s", merged, merged == 1 ? "" : "s");
    point_set_free(&points);
    for (int i = 0; i < space->count; i++)
        setting_column_free(&columns[i]);
    free(columns);
    return sound;
}

static void remark_results(const Profiles *profiles, const InferOptions *options) {
    const Table *table = profiles->table;
    int result = roles_first_result(profiles->setup, &profiles->roles),
        unrun = count_unrun(profiles);
    bool piped = access(table->source, R_OK); /* so that no advice can name it */
    if (profiles->candidates && !options->imported && result >= 0 && unrun < profiles->rows) {
        Error *remark = remarks_add(profiles->remarks,
                                    "the results in the candidates' column %.100s were not read",
                                    table->names[result]);
        error_advise(piped ? NULL : remark, REMEDY_IMPORT, "to bring them in", "%s", table->source);
    }
    if (!profiles->candidates && profiles->objective && 2 * unrun > profiles->rows) {
        Error *remark = remarks_add(profiles->remarks, "most rows have no result");
        error_advise(piped ? NULL : remark, REMEDY_CANDIDATES,
                     "if they are the choices, in a new study", "%s", table->source);
    }
}

static bool build_setup(Profiles *profiles, const InferOptions *options, Setup *setup,
                        Error *error) {
    bookkeeping_mark(profiles);
    int settings = 0;
    for (EACH_PROFILE(profile, profiles))
        settings += profile->use == USE_SETTING;
    if (settings > MAX_COMPARED)
        return fail(error,
                    "%s has %d columns of settings, and a study can have at most %d parameters",
                    profiles->table->source, settings, MAX_PARAMS);
    measured_mark(profiles);
    identifiers_mark(profiles);
    dependent_mark(profiles);
    Mixture mixtures[MAX_MIXTURES];
    int count = 0;
    while (count < MAX_MIXTURES && mixture_find(profiles, &mixtures[count]))
        count++;
    for (EACH_PROFILE(profile,
                      profiles)) /* Each candidate can be run, even one that misses a total. */
        if (profiles->candidates && profile->is_part)
            profile_fill(profiles, profile, profile->fill);
    conditions_find(profiles);
    if (!add_params(profiles, options, &setup->space, error))
        return false;
    conditions_apply(profiles, &setup->space);
    if (!profiles->candidates && !open_grid(profiles, &setup->space, error))
        return false;
    remark_uses(profiles, &setup->space);
    for (int i = 0; i < count && !profiles->candidates; i++)
        if (!mixture_constrain(&mixtures[i], profiles, setup, error))
            return false;
    remark_results(profiles, options);
    if (profiles->candidates)
        remarks_add_reading(profiles->remarks, profiles->table);
    return !profiles->candidates || list_candidates(profiles, setup, error);
}

bool infer_setup(Setup *setup, const Table *table, const InferOptions *options, Remarks *remarks,
                 Error *error) {
    if (!table->rows)
        return fail(error, "%s has no rows below its header", table->source);
    Profiles profiles = {
        .setup = setup, .table = table, .candidates = options->candidates, .remarks = remarks};
    bool sound = roles_find(setup, table, &profiles.roles, error);
    if (sound)
        profiles_read(&profiles, options->fills, options->fill_count);
    sound = sound && build_setup(&profiles, options, setup, error);
    profiles_free(&profiles);
    return sound;
}
