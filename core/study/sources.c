#include "core/study/sources.h"

#include "models/support/memory.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Spellings are as plain_text() leaves them. A value in the base unit is value * scale + offset. */
static const struct {
    const char *spellings, *base;
    double scale, offset;
} UNITS[] = {
    {" c °c ºc ℃ degc oc celsius ", "K", 1, 273.15},
    {" k kelvin ", "K", 1, 0},
    {" f °f degf fahrenheit ", "K", 5.0 / 9, 459.67 * 5 / 9},
    {" s sec secs seconds ", "s", 1, 0},
    {" min mins minutes ", "s", 60, 0},
    {" h hr hrs hour hours ", "s", 3600, 0},
    {" d day days ", "s", 86400, 0},
    {" l ", "l", 1, 0},
    {" ml ", "l", 1e-3, 0},
    {" ul µl μl ", "l", 1e-6, 0},
    {" kg ", "g", 1e3, 0},
    {" g ", "g", 1, 0},
    {" mg ", "g", 1e-3, 0},
    {" mol/l m ", "M", 1, 0}, /* metres and millimetres are in the same ratio */
    {" mmol/l mm ", "M", 1e-3, 0},
    {" umol/l µmol/l μmol/l um µm μm ", "M", 1e-6, 0},
    {" bar ", "bar", 1, 0},
    {" mbar ", "bar", 1e-3, 0},
    {" kpa ", "bar", 1e-2, 0},
    {" psi ", "bar", 0.0689475729, 0},
    {" atm ", "bar", 1.01325, 0},
    {" eq eq. equiv equiv. equivalents ", "eq", 1, 0},
    {" % pct percent ", "%", 1, 0},
};

/* Without ASCII capitals, and without the characters in `ignored`. The caller frees it. */
static char *plain_text(const char *text, size_t length, const char *ignored) {
    char *plain = allocate(length + 1, 1), *end = plain;
    for (size_t i = 0; i < length; i++)
        if (!strchr(ignored, text[i]))
            *end++ = (char)(text[i] & 0x80 ? text[i] : tolower(text[i]));
    return plain;
}

static char *plain_name(const char *name) {
    const char *unit = name_unit(name, &(size_t){0});
    return plain_text(name, unit && unit > name + 1 ? (size_t)(unit - name - 1) : strlen(name),
                      " _-");
}

static char *plain_label(const char *label) {
    return plain_text(label, strlen(label), " _");
}

/* As name_find(), and else by what `plain` leaves of the names. */
static int find_alike(char *const *first, size_t stride, int count, const char *wanted,
                      char *(*plain)(const char *)) {
    int found = name_find(first, stride, count, wanted);
    if (found != NAME_UNKNOWN)
        return found;
    char *key = plain(wanted);
    for (int i = 0; i < count; i++) {
        char *other = plain(*(char *const *)((const char *)first + i * stride));
        if (*key && !strcmp(key, other))
            found = found == NAME_UNKNOWN ? i : NAME_AMBIGUOUS;
        free(other);
    }
    free(key);
    return found;
}

/* Each must be the other's match, so that t is not T where a study has both. */
static int find_mutual(char *const *ours, int our_count, int index, char *const *theirs,
                       int their_count, size_t stride, char *(*plain)(const char *)) {
    const char *name = *(char *const *)((const char *)ours + index * stride);
    int found = find_alike(theirs, stride, their_count, name, plain);
    if (found < 0)
        return -1;
    name = *(char *const *)((const char *)theirs + found * stride);
    return find_alike(ours, stride, our_count, name, plain) == index ? found : -1;
}

/* " ml ", or NULL if the name has no unit. The caller frees it. */
static char *unit_of(const char *name) {
    size_t length;
    const char *unit = name_unit(name, &length);
    char *plain = unit ? plain_text(unit, length, " ") : NULL;
    char *padded = plain ? format_text(" %s ", plain) : NULL;
    free(plain);
    return padded;
}

static int find_unit(const char *unit) {
    int index = COUNT_OF(UNITS) - 1;
    while (index >= 0 && !strstr(UNITS[index].spellings, unit))
        index--;
    return index;
}

static bool match_units(const char *our_name, const char *their_name, ParamMatch *match) {
    char *ours = unit_of(our_name), *theirs = unit_of(their_name);
    bool same = !ours || !theirs || !strcmp(ours, theirs);
    int to = same ? -1 : find_unit(ours), from = same ? -1 : find_unit(theirs);
    free(ours);
    free(theirs);
    if (to < 0 || from < 0 || strcmp(UNITS[to].base, UNITS[from].base) != 0)
        return same;
    match->scale = UNITS[from].scale / UNITS[to].scale;
    match->offset = (UNITS[from].offset - UNITS[to].offset) / UNITS[to].scale;
    return true;
}

static ParamMatch match_param(const Space *space, int index, const Space *other) {
    ParamMatch match = {.index = find_mutual(&space->params->name, space->count, index,
                                             &other->params->name, other->count, sizeof(Param),
                                             plain_name),
                        .scale = 1};
    if (match.index < 0)
        return match;
    const Param *ours = &space->params[index], *theirs = &other->params[match.index];
    if (ours->kind == PARAM_CATEGORY)
        match.kind = MATCH_FOUND;
    else if (theirs->kind == PARAM_CATEGORY)
        match.kind = MATCH_OTHER_KIND;
    else
        match.kind = match_units(ours->name, theirs->name, &match) ? MATCH_FOUND : MATCH_OTHER_UNIT;
    return match;
}

static void match_outcomes(const Setup *setup, const Setup *other, OutcomeMatch *matches) {
    bool first_taken = false;
    for (int i = 0; i < setup->outcome_count; i++) {
        int index =
            find_mutual(&setup->outcomes->name, setup->outcome_count, i, &other->outcomes->name,
                        other->outcome_count, sizeof(Outcome), plain_name);
        first_taken = first_taken || !index;
        matches[i].index = outcome_is_computed(&setup->outcomes[i]) ? -1 : index;
    }
    const Outcome *ours = setup->outcomes, *theirs = other->outcomes;
    while (outcome_is_computed(ours) && ours + 1 < setup->outcomes + setup->outcome_count)
        ours++;
    OutcomeMatch *match = &matches[ours - setup->outcomes];
    if (match->index < 0 && !first_taken && outcome_is_objective(ours) &&
        !outcome_is_computed(ours) && !outcome_is_computed(theirs) &&
        (ours->goal == GOAL_TARGET) == (theirs->goal == GOAL_TARGET))
        *match = (OutcomeMatch){.index = 0, .renamed = true, .flipped = ours->goal != theirs->goal};
}

/* With epochs, every outcome is read at the epoch by which the run is judged. */
static double source_value(const Setup *other, const Trial *trial, int outcome) {
    if (!other->epochs || outcome_is_computed(&other->outcomes[outcome]))
        return trial->values[outcome];
    if (!trial->curve_count)
        return NAN;
    CurvePoint judged = trial->curve[trial->curve_count - 1];
    for (int i = 0; !other->last_epoch && i < trial->curve_count; i++)
        if (outcome_merit(other->outcomes, trial->curve[i].value) >
            outcome_merit(other->outcomes, judged.value))
            judged = trial->curve[i];
    OutcomeCurve curve = trial_curve(trial, outcome);
    int after = first_not_below(curve.points, curve.count, sizeof(CurvePoint), judged.epoch + 1);
    return after ? curve.points[after - 1].value : NAN;
}

static void add_row(SourceMap *map, const Setup *setup, const Setup *other, const Trial *trial) {
    double *values = map->values + (size_t)map->count * setup->outcome_count;
    bool any = false;
    for (int i = 0; i < setup->outcome_count; i++) {
        OutcomeMatch match = map->outcomes[i];
        values[i] = match.index < 0 ? NAN : source_value(other, trial, match.index);
        values[i] *= match.flipped ? -1 : 1;
        any = any || !isnan(values[i]);
    }
    if (any && !trial->excluded)
        map->trials[map->count++] = trial;
}

static double map_level(const Param *ours, const Param *theirs, double value) {
    int level = find_alike(&ours->levels->label, sizeof(Level), ours->count,
                           param_write(theirs, value, &(Numeral){0}), plain_label);
    return level < 0 ? NAN : level;
}

static void map_column(SourceMap *map, const Space *space, int index, const Space *other) {
    ParamMatch *match = &map->params[index];
    bool found = match->kind == MATCH_FOUND;
    const Param *ours = &space->params[index], *theirs = &other->params[found ? match->index : 0];
    bool labels = found && theirs->kind == PARAM_CATEGORY;
    double levels[MAX_LEVELS];
    for (int i = 0; labels && i < theirs->count; i++)
        levels[i] = map_level(ours, theirs, i);
    for (int row = 0; row < map->count; row++) {
        double *cell = &map->points[(size_t)row * space->count + index];
        double value = *cell = found ? map->trials[row]->point[match->index] : NAN;
        if (isnan(value))
            continue;
        if (ours->kind == PARAM_CATEGORY) {
            *cell = labels ? levels[(int)value] : map_level(ours, theirs, value);
            match->unknown_levels += isnan(*cell);
            continue;
        }
        if (match->scale != 1 || match->offset)
            *cell = round_digits(value * match->scale + match->offset, 12);
        match->outside += !param_contains(ours, *cell);
    }
}

SourceMap *source_map(const Setup *setup, const Study *source) {
    const Space *space = &setup->space;
    SourceMap *map = allocate(1, sizeof *map);
    map->points = allocate(source->count, space->count * sizeof *map->points);
    map->values = allocate(source->count, setup->outcome_count * sizeof *map->values);
    map->trials = allocate(source->count, sizeof(const Trial *));
    map->params = allocate(space->count, sizeof *map->params);
    for (int i = 0; i < space->count; i++) {
        map->params[i] = match_param(space, i, &source->setup.space);
        map->matched_params += map->params[i].kind == MATCH_FOUND;
    }
    match_outcomes(setup, &source->setup, map->outcomes);
    for (int i = 0; map->matched_params && i < source->count; i++)
        add_row(map, setup, &source->setup, &source->trials[i]);
    for (int i = 0; i < space->count; i++)
        map_column(map, space, i, &source->setup.space);
    for (int row = 0; row < map->count; row++)
        point_conform(space, map->points + (size_t)row * space->count);
    return map;
}

void source_map_free(SourceMap *map) {
    if (!map)
        return;
    free(map->points);
    free(map->values);
    free(map->trials);
    free(map->params);
    free(map);
}

bool source_map_uses(const SourceMap *map, const Setup *setup, int source_param) {
    for (int i = 0; i < setup->space.count; i++)
        if (map->params[i].kind == MATCH_FOUND && map->params[i].index == source_param)
            return true;
    return false;
}

static bool same_number(double a, double b) {
    return a == b || (isnan(a) && isnan(b));
}

/* A value that was awaited may have come since, and a curve may have grown. */
static bool trial_continues(const Setup *setup, const Trial *later, const Trial *earlier) {
    bool same = later->curve_count >= earlier->curve_count;
    for (int i = 0; i < setup->space.count; i++)
        same &= same_number(later->point[i], earlier->point[i]);
    for (int k = 0; k < setup->outcome_count; k++)
        same &= isnan(earlier->values[k]) || later->values[k] == earlier->values[k];
    for (int i = 0; same && i < earlier->curve_count; i++)
        same = later->curve[i].value == earlier->curve[i].value;
    return same;
}

bool source_continues(const Study *later, const Study *earlier) {
    const Setup *setup = &earlier->setup;
    bool same = later->count >= earlier->count && later->setup.space.count == setup->space.count &&
                later->setup.outcome_count == setup->outcome_count;
    for (int i = 0; same && i < setup->space.count; i++)
        same = !strcmp(later->setup.space.params[i].name, setup->space.params[i].name);
    for (int i = 0; same && i < earlier->count; i++)
        same = trial_continues(setup, &later->trials[i], &earlier->trials[i]);
    return same;
}
