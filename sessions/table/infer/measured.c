#include "sessions/table/infer/measured.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/infer/bookkeeping.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Fewer rows than this may follow the objective by accident. */
enum { ENOUGH_ROWS = 8, MAX_FOLDS = 50 };

#define SPREAD_WORDS "sd|std|stdev|sem|rsd"
#define STATISTIC_WORDS                                                                      \
    SPREAD_WORDS "|se|var|variance|error|err|ci|mean|avg|average|median|predicted|expected|" \
                 "improvement|rank|split|fold|rep|replicate|train|val|valid|test|best"
#define METRIC_WORDS                                                                            \
    "objective|yield|conversion|selectivity|ee|accuracy|acc|loss|score|auc|f1|r2|rmse|mse|mae|" \
    "reward|runtime|elapsed"
#define TIME_WORDS "time|duration|seconds"

static bool is_open(const Profile *profile) {
    return profile->use == USE_SETTING && !profile->given && !profile->fill && !profile->marked;
}

/* How many settings vary in the columns from `from` to just before `to`. */
static int count_varying(const Profiles *profiles, int from, int to) {
    int count = 0;
    for (int c = from; c < to; c++)
        count += profile_varies(&profiles->columns[c]);
    return count;
}

/* People put results after settings. A table that starts with them says nothing by its order. */
static bool follows_results(const Profiles *profiles, const Profile *profile) {
    int first = profiles->count;
    for (int i = 0; i < profiles->setup->outcome_count; i++)
        first =
            profiles->roles.outcomes[i] < 0 ? first : min_int(first, profiles->roles.outcomes[i]);
    return profile->column > first && count_varying(profiles, 0, first);
}

/* yield_sd beside yield, or split0_test_r2 beside mean_test_r2. */
static bool is_statistic(const Profiles *profiles, const NameWords *words) {
    bool found = words_only(words, SPREAD_WORDS);
    for (int i = 0; !found && i < profiles->setup->outcome_count; i++) {
        NameWords outcome = words_of_name(profiles->setup->outcomes[i].name);
        found = words_include(words, STATISTIC_WORDS) && !words_only(words, STATISTIC_WORDS) &&
                words_within(words, &outcome, STATISTIC_WORDS);
        words_free(&outcome);
    }
    return found;
}

static bool has_sibling(const Profiles *profiles, const Profile *profile) {
    for (EACH_PROFILE(other, profiles))
        if (other != profile && names_are_siblings(other->name, profile->name))
            return true;
    return false;
}

/* "focal loss gamma" names a gamma, if the design goes on after it. */
static bool is_about_metric(const Profiles *profiles, const Profile *profile) {
    const NameWords *words = &profile->words;
    if (word_among(words->items[words->count - 1], METRIC_WORDS "|" STATISTIC_WORDS))
        return false;
    for (const Profile *next = profile + 1; profiles->objective && next < profiles->objective;
         next++)
        if (profile_varies(next) && 2 * next->distinct <= next->filled &&
            !words_include(&next->words, METRIC_WORDS))
            return true;
    return false;
}

/* A name alone proves little: grad_acc takes 1, 2 and 4, and a catalyst has a cost. */
static bool is_named_result(const Profiles *profiles, const Profile *profile, bool tracker) {
    const NameWords *words = &profile->words;
    bool after = follows_results(profiles, profile),
         loose = 2 * profile->distinct > profile->filled;
    if (word_among(profile->name, "runtime") ||
        (tracker && loose && words_only(words, TIME_WORDS "|run|total")))
        return true;
    if (!profile->numbers)
        return false;
    if (is_statistic(profiles, words))
        return true;
    if (words_include(words,
                      "weight|scale|coef|size|split|fraction|ratio|target|threshold|steps|every"))
        return false;
    if (words_include(words, "rank") && profile->low == 1 && profile->high <= profiles->rows &&
        profile->distinct > FEW_LEVELS && profile_is_scattered(profile))
        return true;
    if (words_include(words, "fold|cv|rep|replicate") && loose && has_sibling(profiles, profile))
        return true;
    if (words_only(words, "duration|seconds") && loose)
        return (after && profile->distinct > FEW_LEVELS) || has_times_of_day(profiles);
    /* F1 beside F2 is a feed rate, and R2 beside R1 a radius. */
    if (words_include(words, METRIC_WORDS) &&
        !(strlen(profile->name) == 2 && has_sibling(profiles, profile)))
        return after || (loose && (tracker || !is_about_metric(profiles, profile))) ||
               words_only(words, METRIC_WORDS "|" STATISTIC_WORDS);
    if (words_include(words, TIME_WORDS) &&
        words_include(words, "fit|train|training|wall|cpu|gpu|eval|inference|predict"))
        return loose;
    if (words_include(words, "cost|purity"))
        return after || (loose && words->count == 1);
    /* A tracker lists the settings, and then all that a run logged. */
    bool logged = after || (profile->column && profile[-1].use == USE_RESULT &&
                            count_varying(profiles, 0, profile->column));
    return tracker && logged && (loose || words_include(words, "best|final|epoch"));
}

/* Empty in just the rows that have no result. */
static bool is_filled_with_results(const Profiles *profiles, const Profile *profile) {
    const Table *table = profiles->table;
    int empty = 0;
    for (int row = 0; row < profiles->rows; row++) {
        if ((profile->codes[row] == BLANK) != (profiles->objective->codes[row] == BLANK))
            return false;
        /* A row that is empty throughout tells nothing. */
        bool set = false;
        for (int c = 0; profile->codes[row] == BLANK && !set && c < table->columns; c++)
            set = profile_varies(&profiles->columns[c]) && profiles->columns[c].codes[row] != BLANK;
        empty += set;
    }
    return empty;
}

/* A rank, an error rate beside an accuracy, the mass behind a yield. A sweep follows its result
 * too, but in the order of the rows or in even steps, and it stands before the result. */
static bool follows_objective(const Profiles *profiles, const Profile *profile) {
    const Profile *objective = profiles->objective;
    if (profile->distinct < 4 || 2 * profile->distinct < objective->distinct ||
        2 * objective->distinct < profile->distinct ||
        count_varying(profiles, 0, profiles->count) < 2 ||
        !profiles_trend(profiles, objective, profile, 0))
        return false;
    if (words_include(&profile->words, "rank") && profile->low == 1)
        return true;
    if (follows_results(profiles, profile))
        return profile->distinct >= 6;
    double gap = INFINITY;
    for (int i = 1; i < profile->distinct; i++)
        gap = fmin(gap, profile->numbers[i] - profile->numbers[i - 1]);
    return profile->distinct >= ENOUGH_ROWS && profile->column + 1 == objective->column &&
           profile->high - profile->low > 3 * gap * profile->distinct &&
           !profile_ascends(profiles, profile) &&
           profiles_linearity(profiles, objective, profile) > 0.9999;
}

/* Whether these columns average to the objective, but for rounding. */
static bool average_to_objective(const Profiles *profiles, Profile *const *parts, int count,
                                 double slack) {
    int rows = 0;
    for (int row = 0; row < profiles->rows; row++) {
        double sum = 0, target = profile_number(profiles->objective, row);
        int filled = 0;
        for (int i = 0; i < count; i++)
            if (parts[i]->codes[row] != BLANK) {
                sum += profile_number(parts[i], row);
                filled++;
            }
        if (fabs(sum / filled - target) > slack + 1e-6 * fabs(target))
            return false;
        rows += filled > 1 && !isnan(target);
    }
    return rows >= 3;
}

/* Folds or replicates: columns that are neighbours, or are numbered alike. */
static void find_replicates(Profiles *profiles, Profile *first) {
    const Profile *objective = profiles->objective;
    if (first->high < objective->low || first->low > objective->high)
        return;
    double slack = fmin(fmax(profile_resolution(objective), profile_resolution(first)),
                        (objective->high - objective->low) / 20);
    for (int siblings = 0; siblings < 2; siblings++) {
        Profile *parts[MAX_FOLDS] = {first};
        int count = 1;
        for (Profile *next = first + 1;
             next < profiles->columns + profiles->count && count < MAX_FOLDS; next++) {
            bool fits = is_open(next) && next->numbers &&
                        (!siblings || names_are_siblings(first->name, next->name));
            if (!fits && !siblings)
                break;
            if (!fits)
                continue;
            parts[count++] = next;
            if (!average_to_objective(profiles, parts, count, slack) ||
                count_varying(profiles, 0, profiles->count) <= count)
                continue;
            while (count)
                parts[--count]->use = USE_RESULT;
            return;
        }
    }
}

/* A clock that ran through the campaign, while the settings jumped about. */
static bool is_running_time(const Profiles *profiles, const Profile *profile) {
    if (!words_include(&profile->words, TIME_WORDS) ||
        profile->distinct < max_int(profiles->rows, ENOUGH_ROWS) ||
        !profile_ascends(profiles, profile))
        return false;
    int round = 0;
    for (int i = 2; i < profile->distinct; i++) {
        const double *at = &profile->numbers[i];
        round += fabs(at[0] - 2 * at[-1] + at[-2]) < 1e-9 * at[0] || !fmod(at[0], 5) ||
                 at[0] == 2 * at[-1];
    }
    bool scattered = false;
    for (EACH_PROFILE(other, profiles))
        scattered |= profile_varies(other) && 2 * other->distinct > profiles->rows &&
                     !profile_ascends(profiles, other);
    return scattered && 3 * round < profile->distinct;
}

/* Ax lists its own columns, then every metric, and then the parameters. */
static int last_of_ax(const Table *table) {
    return max_int(table_find(table, "generation_method"), table_find(table, "generation_node"));
}

static bool is_ax_metric(const Profiles *profiles, const Profile *profile) {
    int own = last_of_ax(profiles->table), objective = profiles->objective->column;
    return own >= 0 && own < profile->column && profile->column < objective &&
           count_varying(profiles, objective, profiles->count) && profile_is_scattered(profile);
}

/* Nothing shows where Ax's metrics end, so the first column after the objective may be one. */
static bool follows_ax_metrics(const Profiles *profiles, const Profile *profile) {
    int own = last_of_ax(profiles->table);
    return own >= 0 && profiles->objective && own < profiles->objective->column &&
           profiles->objective->column < profile->column &&
           !count_varying(profiles, 0, profile->column) &&
           count_varying(profiles, profile->column + 1, profiles->count) &&
           !has_sibling(profiles, profile);
}

/* Two or more numbers of a few levels, then only numbers that hardly repeat, then the objective.
 */
static bool follows_design(const Profiles *profiles, const Profile *profile) {
    int designed = 0, scattered = 0;
    for (EACH_PROFILE(other, profiles)) {
        if (!profile_varies(other))
            continue;
        if (other->numbers && profile_is_scattered(other))
            scattered++;
        else if (scattered || other->distinct > FEW_LEVELS)
            return false;
        else
            designed += other->numbers != NULL;
    }
    return designed > 1 && scattered <= designed && !profile->is_part && profiles->objective &&
           profile < profiles->objective;
}

bool measured_perhaps(const Profiles *profiles, const Profile *profile) {
    return is_open(profile) && profile->numbers && profile->distinct > FEW_LEVELS &&
           profile_is_scattered(profile) &&
           (follows_results(profiles, profile) || follows_ax_metrics(profiles, profile) ||
            follows_design(profiles, profile));
}

/* After a design of a few levels and its objective come only columns that hardly repeat. Names in
 * the order of the alphabet were put so by a program, and show nothing. */
static void find_trailing(Profiles *profiles) {
    int designed = 0;
    bool sorted = true;
    for (EACH_PROFILE(profile, profiles)) {
        sorted = sorted && (!profile->column || strcasecmp(profile[-1].name, profile->name) < 0);
        if (!profile_varies(profile) ||
            (follows_results(profiles, profile) && measured_perhaps(profiles, profile)))
            continue;
        if (follows_results(profiles, profile) || 2 * profile->distinct > profile->filled)
            return;
        designed++;
    }
    for (EACH_PROFILE(profile, profiles))
        if (designed > 1 && !sorted && profiles->rows >= ENOUGH_ROWS &&
            follows_results(profiles, profile) && measured_perhaps(profiles, profile)) {
            profile->use = USE_RESULT;
            profile->doubtful = true;
        }
}

void measured_mark(Profiles *profiles) {
    /* A list of things to try has no results, so its cost or purity is a property of each. */
    if (roles_first_result(profiles->setup, &profiles->roles) < 0 && !profiles->roles.wide)
        return;
    bool tracker = is_tracker_log(profiles), plain = profiles->objective;
    for (EACH_PROFILE(profile, profiles))
        if (plain && is_open(profile) && profile->numbers && is_ax_metric(profiles, profile))
            profile->use = USE_RESULT;
    for (EACH_PROFILE(profile, profiles))
        if (plain && is_open(profile) && profile->numbers)
            find_replicates(profiles, profile);
    for (EACH_PROFILE(profile, profiles))
        if (is_open(profile) && is_named_result(profiles, profile, tracker)) {
            profile->use = USE_RESULT;
            profile->doubtful = words_include(&profile->words, "cost|purity") ||
                                (words_include(&profile->words, METRIC_WORDS) &&
                                 !follows_results(profiles, profile) &&
                                 !words_only(&profile->words, METRIC_WORDS "|" STATISTIC_WORDS));
        }
    for (EACH_PROFILE(profile, profiles))
        if (plain && is_open(profile) && profile->numbers &&
            (is_filled_with_results(profiles, profile) || follows_objective(profiles, profile) ||
             is_running_time(profiles, profile)))
            profile->use = USE_RESULT;
    find_trailing(profiles);
}
