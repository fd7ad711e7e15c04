#include "sessions/table/infer/profile.h"

#include "core/space/spec.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/read/headers.h"
#include "sessions/table/read/numerals.h"
#include "sessions/table/read/settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unicase.h>

/* A column's distinct cells, each of which is interpreted once. */
typedef struct {
    TextSet texts;
    int *rows;   /* [texts.count]: of the table, where each first stands */
    int *values; /* [texts.count]: the code that each is given */
    int numerals, numeral_rows, word_rows;
} Cells;

static bool is_blank(const Profile *profile, const char *cell) {
    return !*cell || (profile->marked && word_among(cell, "nan|<na>|--"));
}

/* Leaves each row's cell, by its number, in the profile's codes. */
static Cells gather_cells(const Profiles *profiles, Profile *profile) {
    Cells cells = {.rows = allocate(profiles->rows, sizeof(int))};
    int *uses = allocate(profiles->rows, sizeof *uses);
    for (int row = 0; row < profiles->rows; row++) {
        const char *cell = table_cell(profiles->table, profiles->row_of[row], profile->column);
        int index = profile->codes[row] = text_set_add(&cells.texts, cell);
        if (!uses[index]++)
            cells.rows[index] = profiles->row_of[row];
    }
    for (int i = 0; i < cells.texts.count; i++) {
        const char *cell = cells.texts.texts[i];
        if (numeral_kind(cell)) {
            cells.numerals++;
            cells.numeral_rows += uses[i];
        } else if (!is_blank(profile, cell) && !word_among(cell, "-|n/a|na|pending")) {
            cells.word_rows += uses[i];
        }
    }
    cells.values = uses;
    return cells;
}

/* The odd word among numbers is a slip, to be reported; words that recur, as in 8, 16, auto, make
 * a category. A tool makes no slips. */
static bool holds_numbers(const Profiles *profiles, const Profile *profile, const Cells *cells) {
    int numbers = cells->numeral_rows, words = cells->word_rows;
    if (profile->given)
        return profiles->setup->space.params[profile->param].kind != PARAM_CATEGORY;
    if (profile->use == USE_NONE)
        return true;
    if (profile->fill && numbers < profiles->rows && !number_parse(profile->fill, &(double){0}))
        return false;
    return (numbers || profile->fill) &&
           (!words || (!profile->marked && numbers > words &&
                       (words == 1 || 20 * words < numbers || cells->numerals > 4 * FEW_LEVELS)));
}

static void read_numbers(const Profiles *profiles, Profile *profile, Cells *cells) {
    int count = cells->texts.count, *order = allocate(count, sizeof *order);
    double *keys = allocate(count, sizeof *keys);
    Error error;
    for (int i = 0; i < count; i++) {
        const char *cell = cells->texts.texts[i];
        double value = NAN;
        bool read =
            *cell && table_number(profiles->table, cells->rows[i], profile->column, &value, &error);
        if (profile->odd_row < 0 && (read ? isinf(value) : !word_missing(cell)))
            profile->odd_row = cells->rows[i];
        if (!(read && isfinite(value)) && !(profile->fill && number_parse(profile->fill, &value)))
            value = NAN;
        keys[i] = isfinite(value) ? -value : -INFINITY;
    }
    order_descending(keys, count, order);
    profile->numbers = allocate(count, sizeof *profile->numbers);
    for (int i = 0; i < count; i++) {
        double value = -keys[order[i]];
        if (isfinite(value) && (!i || value != profile->numbers[profile->distinct - 1]))
            profile->numbers[profile->distinct++] = value;
        cells->values[order[i]] = isfinite(value) ? profile->distinct - 1 : BLANK;
    }
    profile->low = profile->numbers[0];
    profile->high = profile->numbers[max_int(profile->distinct - 1, 0)];
    free(keys);
    free(order);
}

/* Whether two labels that differ only in case are one word typed two ways, as DMF and dmf are.
 * Case tells apart short symbols (CO, Co), and the letters that SMILES uses for aromatic atoms. */
static bool same_word(const char *a, const char *b) {
    bool differs = false;
    for (size_t i = 0; a[i] && b[i]; i++)
        differs = differs || (a[i] != b[i] && !strchr("bcnopsBCNOPS", a[i]));
    return differs && strlen(a) > 2;
}

/* pandas writes whole numbers as 5.0 in a column that has gaps. */
static bool are_padded(const Profile *profile, const Cells *cells) {
    int padded = 0;
    for (int i = 0; profile->marked && i < cells->texts.count; i++) {
        const char *cell = cells->texts.texts[i], *point = strchr(cell, '.');
        padded += point && !strcmp(point, ".0") && numeral_kind(cell);
    }
    return padded && padded == cells->numerals && !cells->word_rows;
}

/* "water." is water, where the column has that too. */
static void cut_stop(char *label, const TextSet *cells) {
    size_t length = strlen(label);
    for (int i = 0; length > 1 && label[length - 1] == '.' && i < min_int(cells->count, MAX_LEVELS);
         i++)
        if (!strncmp(cells->texts[i], label, length - 1) && !cells->texts[i][length - 1])
            label[length - 1] = '\0';
}

static void read_labels(Profile *profile, Cells *cells) {
    int count = cells->texts.count, *spelt = allocate(count, sizeof *spelt);
    char **folded = allocate(count, sizeof *folded);
    bool padded = are_padded(profile, cells);
    TextSet labels = {0}, words = {0}; /* spelt[i] is the first label with the i-th of `words` */
    profile->labels = allocate(count, sizeof *profile->labels);
    for (int i = 0; i < count; i++) {
        const char *cell = cells->texts.texts[i];
        bool blank = is_blank(profile, cell) ||
                     (profile->fill && cells->numerals && !cells->word_rows && word_missing(cell));
        cells->values[i] = BLANK;
        if (blank && !profile->fill)
            continue;
        char *label = label_tidy(blank ? profile->fill : cell);
        if (padded && !blank)
            *strchr(label, '.') = '\0';
        cut_stop(label, &cells->texts);
        folded[i] = count > MAX_LEVELS
                        ? NULL
                        : (char *)u8_casefold((const uint8_t *)label, strlen(label) + 1, NULL, NULL,
                                              NULL, &(size_t){0});
        int known = words.count, word = folded[i] ? text_set_add(&words, folded[i]) : known;
        bool retyped = word < known && same_word(profile->labels[spelt[word]], label);
        cells->values[i] = retyped ? spelt[word] : text_set_add(&labels, label);
        if (word == known)
            spelt[word] = cells->values[i];
        if (cells->values[i] == profile->distinct)
            profile->labels[profile->distinct++] = label;
        else
            free(label);
    }
    text_set_free(&labels);
    text_set_free(&words);
    list_free(folded, count);
    free(spelt);
}

static void free_values(Profile *profile) {
    list_free(profile->labels, profile->labels ? profile->distinct : 0);
    free(profile->numbers);
    free(profile->codes);
    free(profile->counts);
    free(profile->firsts);
}

void profile_fill(const Profiles *profiles, Profile *profile, const char *fill) {
    free_values(profile);
    profile->fill = fill;
    profile->numbers = NULL;
    profile->labels = NULL;
    profile->filled = profile->distinct = 0;
    profile->odd_row = -1;
    profile->codes = allocate(profiles->rows, sizeof *profile->codes);
    Cells cells = gather_cells(profiles, profile);
    if (holds_numbers(profiles, profile, &cells))
        read_numbers(profiles, profile, &cells);
    else
        read_labels(profile, &cells);
    profile->counts = allocate(profile->distinct, sizeof *profile->counts);
    profile->firsts = allocate(profile->distinct, sizeof *profile->firsts);
    for (int row = 0; row < profiles->rows; row++) {
        int code = profile->codes[row] = cells.values[profile->codes[row]];
        profile->filled += code != BLANK;
        if (code != BLANK && !profile->counts[code]++)
            profile->firsts[code] = row;
    }
    text_set_free(&cells.texts);
    free(cells.rows);
    free(cells.values);
}

/* A setting stays the same from one epoch of a run to the next. */
static bool changes_with_epochs(const Profiles *profiles, const bool *steps, int column) {
    const Table *table = profiles->table;
    int count = 0, changes = 0;
    for (int row = 1; row < table->rows; row++) {
        count += steps[row];
        changes += steps[row] &&
                   strcmp(table_cell(table, row, column), table_cell(table, row - 1, column)) != 0;
    }
    return 3 * count >= table->rows && 2 * changes > count;
}

/* In a long table of curves, finds the other metrics. */
static void find_curves(Profiles *profiles) {
    const Table *table = profiles->table;
    const Roles *roles = &profiles->roles;
    bool *steps = allocate(table->rows, sizeof *steps); /* the row goes on from the one above */
    for (int row = 1; row < table->rows; row++) {
        steps[row] = strtod(table_cell(table, row, roles->epoch), NULL) >
                     strtod(table_cell(table, row - 1, roles->epoch), NULL);
        for (int c = 0; steps[row] && c < table->columns; c++)
            steps[row] = !roles->run_name[c] ||
                         !strcmp(table_cell(table, row, c), table_cell(table, row - 1, c));
    }
    for (EACH_PROFILE(profile, profiles))
        if (profile->use == USE_SETTING && !profile->given && !profile->marked &&
            changes_with_epochs(profiles, steps, profile->column))
            profile->use = USE_RESULT;
    free(steps);
}

static void choose_rows(Profiles *profiles) {
    const Table *table = profiles->table;
    bool curves = profiles->roles.epoch >= 0;
    PointSet runs = {.width = 1};
    if (curves)
        find_curves(profiles);
    profiles->row_of = allocate(table->rows, sizeof *profiles->row_of);
    for (int row = 0; row < table->rows; row++) {
        uint64_t hash = 0;
        for (int c = 0; curves && c < table->columns; c++)
            if (profiles->columns[c].use == USE_SETTING || profiles->roles.run_name[c])
                hash = text_hash(hash, table_cell(table, row, c));
        if (!curves || point_set_add(&runs, &(double){(double)(hash >> 11)}) == profiles->rows)
            profiles->row_of[profiles->rows++] = row;
    }
    point_set_free(&runs);
}

/* The column's name without a tool's prefix, unless cairn or an outcome has taken that. */
static char *choose_name(const Profiles *profiles, const char *header, size_t prefix) {
    const char *bare = header + prefix;
    bool taken =
        word_among(bare, "trial|status|epoch") || setup_find_outcome(profiles->setup, bare) >= 0;
    char *name = label_tidy(taken ? header : bare);
    for (char *at = name; (at = strpbrk(at, "\r\n\t"));) /* It is typed on one line. */
        *at = ' ';
    return name;
}

static void name_columns(Profiles *profiles) {
    const Table *table = profiles->table;
    bool has_scores = false;
    for (int c = 0; c < table->columns; c++)
        has_scores |= strstr(table->names[c], "_test_") || strstr(table->names[c], "_fit_time");
    for (int c = 0; c < table->columns; c++) {
        /* People name columns param_1 too. scikit-learn's stand beside its scores. */
        bool plain = !has_scores && !strncasecmp(table->names[c], "param_", strlen("param_"));
        size_t prefix = plain ? 0 : setting_prefix(table->names[c]);
        char *name = choose_name(profiles, table->names[c], prefix);
        profiles->columns[c] = (Profile){.column = c,
                                         .name = name,
                                         .words = words_of_name(name),
                                         .use = profiles->roles.spare[c] ? USE_SETTING : USE_NONE,
                                         .param = -1,
                                         .marked = prefix};
        profiles->columns[c].words.has_unit |= table->cell_units[c] != NULL;
    }
    for (int i = 0; i < profiles->setup->space.count; i++) {
        if (profiles->roles.params[i] < 0 || profiles->setup->space.params[i].context)
            continue;
        Profile *profile = &profiles->columns[profiles->roles.params[i]];
        profile->use = USE_SETTING;
        profile->param = i;
        profile->given = true;
    }
}

void profiles_read(Profiles *profiles, const char *const *fills, int fill_count) {
    profiles->count = profiles->table->columns;
    profiles->columns = allocate(profiles->count, sizeof *profiles->columns);
    name_columns(profiles);
    choose_rows(profiles);
    for (int i = 0; i < fill_count; i++) {
        const char *value;
        int c = assignment_find(&profiles->columns->name, sizeof(Profile), profiles->count,
                                fills[i], &value);
        if (c >= 0)
            profiles->columns[c].fill = value;
    }
    for (EACH_PROFILE(profile, profiles))
        if (profile->use == USE_SETTING)
            profile_fill(profiles, profile, profile->fill);
    int result =
        profiles->setup->epochs ? -1 : roles_first_result(profiles->setup, &profiles->roles);
    if (result >= 0) {
        profile_fill(profiles, &profiles->columns[result], NULL);
        profiles->objective = &profiles->columns[result];
    }
    profiles->done = allocate(profiles->rows, sizeof *profiles->done);
    for (int row = 0; row < profiles->rows; row++) {
        bool done = result < 0 || profiles->candidates || profiles->objective->codes[row] != BLANK;
        for (int i = 0; !done && i < profiles->setup->outcome_count; i++) {
            int column = profiles->roles.outcomes[i];
            done = column >= 0 && column != result && !profiles->setup->outcomes[i].formula &&
                   numeral_kind(table_cell(profiles->table, profiles->row_of[row], column));
        }
        profiles->done[row] = done;
    }
}

void profiles_free(Profiles *profiles) {
    for (EACH_PROFILE(profile, profiles)) {
        free_values(profile);
        words_free(&profile->words);
        free(profile->name);
    }
    free(profiles->columns);
    free(profiles->row_of);
    free(profiles->done);
    roles_free(&profiles->roles);
}

double profile_number(const Profile *profile, int row) {
    return profile->codes[row] == BLANK ? NAN : profile->numbers[profile->codes[row]];
}

const char *profile_text(const Profile *profile, int code, Numeral *numeral) {
    if (profile->labels)
        return profile->labels[code];
    *numeral = number_exact(profile->numbers[code]);
    return numeral->text;
}

bool profile_is_whole(const Profile *profile) {
    for (int i = 0; profile->numbers && i < profile->distinct; i++)
        if (profile->numbers[i] != floor(profile->numbers[i]) || fabs(profile->numbers[i]) >= 1e14)
            return false;
    return profile->numbers;
}

bool profile_varies(const Profile *profile) {
    return profile->use == USE_SETTING && profile->distinct > 1;
}

bool profile_is_scattered(const Profile *profile) {
    return 4 * profile->distinct > 3 * profile->filled;
}

bool profile_ascends(const Profiles *profiles, const Profile *profile) {
    for (int row = 0, last = 0; row < profiles->rows; row++) {
        if (profile->codes[row] != BLANK && profile->codes[row] < last)
            return false;
        last = max_int(last, profile->codes[row]);
    }
    return true;
}

double profile_resolution(const Profile *profile) {
    double scale = 1;
    for (int i = 0; i < profile->distinct; i++)
        for (double scaled; scaled = profile->numbers[i] * scale,
                            scale < 1e30 && fabs(scaled - round(scaled)) > 1e-9 * fabs(scaled);)
            scale *= 10;
    return 1 / scale;
}

bool profile_determines(const Profiles *profiles, const Profile *leader, const Profile *other,
                        int slips) {
    /* A slip in a level's first row would put all its others in the wrong, so a level is counted
     * by how often its value changes. */
    int *last = slips ? duplicate(leader->firsts, leader->distinct, sizeof(int)) : leader->firsts;
    int changes = 0;
    for (int row = 0; row < profiles->rows && changes <= 2 * slips; row++) {
        int code = leader->codes[row];
        if (code == BLANK) {
            changes += 2 * (other->codes[row] != BLANK);
        } else if (other->codes[row] != other->codes[last[code]]) {
            changes++;
            if (slips)
                last[code] = row;
        }
    }
    if (slips)
        free(last);
    return changes <= 2 * slips;
}

/* Whether some of the first rows already rise together while others go opposite ways. That rules
 * out nearly every pair of columns at once. */
static bool starts_mixed(const Profiles *profiles, const Profile *a, const Profile *b, int slips) {
    int rises = 0, falls = 0;
    for (int row = 1; row < profiles->rows && min_int(rises, falls) <= 2 * slips; row++) {
        double product = (profile_number(a, row) - profile_number(a, row - 1)) *
                         (profile_number(b, row) - profile_number(b, row - 1));
        rises += product > 0;
        falls += product < 0;
    }
    return min_int(rises, falls) > 2 * slips;
}

int profiles_trend(const Profiles *profiles, const Profile *a, const Profile *b, int slips) {
    if (starts_mixed(profiles, a, b, slips))
        return 0;
    int trend = 0;
    double *keys = allocate(profiles->rows, sizeof *keys);
    for (int sign = 1; sign >= -1 && !trend; sign -= 2) {
        int count = 0, falls = 0;
        for (int row = 0; row < profiles->rows; row++)
            if (a->codes[row] != BLANK && b->codes[row] != BLANK)
                keys[count++] = (double)a->codes[row] * b->distinct +
                                (sign > 0 ? b->codes[row] : b->distinct - 1 - b->codes[row]);
        sort_ascending(keys, count);
        for (int i = 1; i < count; i++)
            falls += fmod(keys[i], b->distinct) < fmod(keys[i - 1], b->distinct);
        trend = count > 1 && falls <= slips ? sign : 0;
    }
    free(keys);
    return trend;
}

double profiles_linearity(const Profiles *profiles, const Profile *a, const Profile *b) {
    double *x = allocate(profiles->rows, 2 * sizeof *x), *y = x + profiles->rows, best = 0;
    for (int logs = 0; logs < 4; logs++) {
        int count = 0;
        for (int row = 0; row < profiles->rows; row++) {
            x[count] = logs & 1 ? log(profile_number(a, row)) : profile_number(a, row);
            y[count] = logs & 2 ? log(profile_number(b, row)) : profile_number(b, row);
            count += a->codes[row] != BLANK && b->codes[row] != BLANK;
        }
        best = fmax(best, count > 1 ? fabs(correlation_of(x, y, count)) : 0);
    }
    free(x);
    return best;
}

int profiles_combinations(const Profiles *profiles, const bool *chosen) {
    int *groups = allocate(profiles->rows, sizeof *groups), count = 1;
    for (int c = 0; c < profiles->count && count < profiles->rows; c++) {
        if (!chosen[c])
            continue;
        PointSet pairs = {.width = 2};
        for (int row = 0; row < profiles->rows; row++)
            groups[row] =
                point_set_add(&pairs, (double[]){groups[row], profiles->columns[c].codes[row]});
        count = pairs.count;
        point_set_free(&pairs);
    }
    free(groups);
    return count;
}
