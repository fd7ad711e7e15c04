#include "sessions/table/infer/dependent.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

/* Tables are small and people's designs are far from random, so a coincidence must be rare. */
static const double RARE = 0.005, UNCOMMON = 0.05;
enum { ENOUGH_ROWS = 8, ROWS_TO_A_SLIP = 12, MAX_OPERANDS = 64 };

#define NOTATION_WORDS "smiles|inchi|inchikey|cas|code|id|idx|index|no|abbr|formula|structure"
#define UNIT_WORDS                                                                            \
    "s|sec|seconds|min|mins|minutes|h|hr|hours|c|k|f|degc|celsius|kelvin|mg|g|ml|ul|mm|mmol|" \
    "mol|pct|percent|frac|fraction|equiv|eq|bar|psi|log"
#define FORM_WORDS NOTATION_WORDS "|name|label|" UNIT_WORDS

double chance_of_following(const Profile *leader, const int *counts, int distinct) {
    double chance = 1, total = 0;
    for (int v = 0; v < distinct; v++)
        total += counts[v];
    for (int level = 0; level < leader->distinct && chance > 1e-30; level++) {
        double same = 0;
        for (int v = 0; leader->counts[level] > 1 && v < distinct; v++)
            same += pow(counts[v] / total, leader->counts[level]);
        chance *= leader->counts[level] > 1 ? same : 1;
    }
    return chance;
}

static bool is_notation(const Profile *profile) {
    return words_include(&profile->words, NOTATION_WORDS);
}

bool dependent_is_property(const Profile *profile) {
    return profile->numbers && !is_notation(profile) && profile->filled == profile->leader->filled;
}

/* Whether the names give one thing in two forms: base and base_code, "T (°C)" and "T (K)". A bare
 * SMILES belongs to its neighbour. */
static bool are_named_alike(const Profile *a, const Profile *b) {
    const NameWords *left = &a->words, *right = &b->words;
    if (a->labels && b->labels && abs(a->column - b->column) == 1 &&
        (words_only(left, NOTATION_WORDS) || words_only(right, NOTATION_WORDS)))
        return true;
    if (!words_overlap(left, right))
        return false;
    /* Beside "base", the numbers of "base (equiv)" are an amount of it. */
    if (!a->labels != !b->labels && !is_notation(a->labels ? b : a))
        return false;
    const char *except =
        words_only(left, FORM_WORDS) || words_only(right, FORM_WORDS) ? "" : FORM_WORDS;
    return words_within(left, right, except) && words_within(right, left, except);
}

/* Minutes and seconds, or degrees on two scales, whatever they are named. */
static bool is_conversion(const Profile *from, const Profile *to) {
    static const double LINES[][2] = {{60, 0}, {3600, 0}, {1, 273.15}, {1.8, 32}};
    double slack = 0.01 * (to->high - to->low);
    for (int i = 0; i < COUNT_OF(LINES); i++) {
        double off = slack + (LINES[i][1] ? 1 : 0);
        if (fabs(from->low * LINES[i][0] + LINES[i][1] - to->low) <= off &&
            fabs(from->high * LINES[i][0] + LINES[i][1] - to->high) <= off)
            return true;
    }
    return false;
}

/* Such a pair may be the larger parts of a mixture, whose search also settles a pair alone. */
static bool are_complements(const Profile *a, const Profile *b) {
    return a->low >= 0 && b->low >= 0 &&
           fabs(a->high - a->low - b->high + b->low) < 0.2 * (a->high - a->low);
}

/* Whether one number is a rising or falling function of the other, but for rounding. */
static bool move_together(const Profiles *profiles, const Profile *a, const Profile *b,
                          bool alike) {
    int fewer = min_int(a->distinct, b->distinct);
    /* Most pairs are ruled out by two rows, which matters where nearly every cell is 0. */
    int ends = abs(b->codes[a->firsts[0]] - b->codes[a->firsts[a->distinct - 1]]);
    if (!alike && (fewer < 3 || a->filled != b->filled || 2 * ends < b->distinct))
        return false;
    int trend = profiles_trend(profiles, a, b, alike ? profiles->rows / ROWS_TO_A_SLIP : 0);
    if (!trend || (trend < 0 && are_complements(a, b)))
        return false;
    double linearity = profiles_linearity(profiles, a, b);
    if (alike)
        return linearity > (fewer < FEW_LEVELS ? 0.99 : 0.95) || fewer >= ENOUGH_ROWS;
    if (linearity < 0.99)
        return false;
    if (trend > 0 && (is_conversion(a, b) || is_conversion(b, a)))
        return true;
    /* Two settings that were raised together from row to row only look alike. */
    if (profile_ascends(profiles, a) || profile_ascends(profiles, b))
        return fewer >= 2 * ENOUGH_ROWS && linearity > 0.99999;
    return a->filled >= ENOUGH_ROWS && (fewer >= ENOUGH_ROWS || linearity > 0.9999);
}

/* Whether each value of `leader` goes with one of `other`, more surely than by accident. */
static bool is_tied(const Profiles *profiles, const Profile *leader, const Profile *other,
                    bool alike, int designs) {
    int slips = alike ? profiles->rows / ROWS_TO_A_SLIP : 0;
    if (other->distinct > leader->distinct + slips ||
        (leader->numbers && leader->distinct > FEW_LEVELS) ||
        !profile_determines(profiles, leader, other, slips))
        return false;
    bool mutual = profile_determines(profiles, other, leader, slips);
    if (alike && mutual && leader->labels)
        return true;
    if (mutual && leader->labels && other->labels && leader->distinct >= ENOUGH_ROWS)
        return true;
    /* A few experiments, however often repeated, may differ in all their settings at once. */
    bool crossed = designs > leader->distinct || profiles->candidates;
    double chance = crossed ? chance_of_following(leader, other->counts, other->distinct) : 1;
    if (leader->numbers)
        return mutual && other->numbers && chance < RARE * RARE;
    bool fine = mutual || (other->distinct > 2 && 2 * other->distinct > leader->distinct);
    bool named = words_within(&leader->words, &other->words, NOTATION_WORDS "|name") &&
                 !words_only(&leader->words, FORM_WORDS) &&
                 other->words.count > leader->words.count &&
                 !words_include(&other->words, "loading|conc|concentration|amount|equiv|eq|volume");
    if (fine || (named && other->labels))
        return chance < (named ? UNCOMMON : RARE);
    /* Catalysts that were each run in one of two solvents could be run in the other. Only beside a
     * sure property is so coarse a column another. */
    for (const Profile *sure = profiles->columns;
         chance < RARE && sure < profiles->columns + profiles->count; sure++)
        if (sure->leader == leader && sure->numbers && other->numbers &&
            dependent_is_property(sure))
            return true;
    return false;
}

/* Which of two columns is the better one to keep: the user's, a label before a number, a name
 * before a code, the fuller, the first. */
static int compare_merit(const void *left, const void *right) {
    const Profile *a = *(Profile *const *)left, *b = *(Profile *const *)right;
    const int DIFFERENCES[] = {b->given - a->given, !b->numbers - !a->numbers,
                               is_notation(a) - is_notation(b), b->filled - a->filled,
                               a->labels ? b->distinct - a->distinct : 0};
    for (int i = 0; i < COUNT_OF(DIFFERENCES); i++)
        if (DIFFERENCES[i])
            return DIFFERENCES[i];
    return a->column - b->column;
}

/* Finds those of order[count] that go with the first. Returns whether any does. */
static bool find_followers(Profiles *profiles, Profile **order, int count, int designs) {
    bool found = false;
    for (int k = 1; k < count && order[0]->use == USE_SETTING; k++) {
        Profile *leader = order[0], *other = order[k];
        if (other->use != USE_SETTING || other->given || other->fill)
            continue;
        bool alike = are_named_alike(leader, other);
        bool smooth =
            leader->numbers && other->numbers && move_together(profiles, leader, other, alike);
        if (!smooth && !is_tied(profiles, leader, other, alike, designs))
            continue;
        bool finer = 4 * other->distinct > 5 * leader->distinct;
        if (smooth && finer && !leader->given) {
            leader = order[k];
            other = order[0];
        }
        other->use = USE_DEPENDENT;
        other->leader = leader;
        leader->listed |= !smooth;
        found = true;
    }
    return found;
}

/* Whether `whole` is a+b, or in proportion to a*b or a/b, but for rounding. */
static bool is_made_of(const Profiles *profiles, const Profile *whole, const Profile *a,
                       const Profile *b, char sign, double resolution) {
    double least = 0, most = INFINITY; /* the factors that fit the rows so far */
    if (sign == '+')
        least = most = 1;
    for (int row = 0; row < profiles->rows; row++) {
        double x = profile_number(a, row), y = profile_number(b, row),
               z = profile_number(whole, row);
        double made = sign == '+' ? x + y : sign == '*' ? x * y : x / y;
        double slack = 0.501 * resolution + 1e-6 * fabs(z);
        if (!(made >= 0 && isfinite(made)) || (!made && z))
            return false;
        least = made ? fmax(least, (z - slack) / made) : least;
        most = made ? fmin(most, (z + slack) / made) : most;
        if (least > most)
            return false;
    }
    return true;
}

static bool is_operand(const Profiles *profiles, const Profile *profile) {
    return profile_varies(profile) && profile->numbers && profile->filled == profiles->rows;
}

/* Whether it is the sum of the columns just before it. */
static bool is_total(const Profiles *profiles, const Profile *whole, double resolution) {
    double *rests = allocate(profiles->rows, sizeof *rests), worst = INFINITY;
    int parts = 0;
    for (const Profile *part = whole;
         worst > parts * resolution / 2 && part > profiles->columns && is_operand(profiles, --part);
         parts++) {
        worst = 0;
        for (int row = 0; row < profiles->rows; row++)
            worst = fmax(worst, fabs(profile_number(whole, row) -
                                     (rests[row] += profile_number(part, row))));
    }
    free(rests);
    return parts > 1 && worst <= parts * resolution / 2;
}

static bool is_computed(const Profiles *profiles, const Profile *whole, Profile *const *order,
                        int count) {
    double resolution = fmin(profile_resolution(whole), (whole->high - whole->low) / 50);
    for (int i = 0; i < count * count; i++) {
        const Profile *a = order[i / count], *b = order[i % count];
        if (a == b || a == whole || b == whole || !is_operand(profiles, a) ||
            !is_operand(profiles, b))
            continue;
        /* What is computed takes more values than what it is computed from, or else comes later. */
        if (whole->distinct < max_int(a->distinct, b->distinct) &&
            whole->column < max_int(a->column, b->column))
            continue;
        for (const char *sign = "+*/"; *sign; sign++)
            if (is_made_of(profiles, whole, a, b, *sign, resolution) &&
                profiles_linearity(profiles, whole, a) < 0.9999 &&
                profiles_linearity(profiles, whole, b) < 0.9999)
                return true;
    }
    return is_total(profiles, whole, resolution);
}

/* A mixture's total hardly varies, so only its name sets it apart from a setting. */
static void find_totals(Profiles *profiles) {
    for (EACH_PROFILE(whole, profiles))
        if (whole->use == USE_SETTING && whole->numbers && !whole->given &&
            whole->filled == profiles->rows && words_include(&whole->words, "total|sum") &&
            whole->distinct < profiles->rows / 2 &&
            is_total(profiles, whole, fmin(profile_resolution(whole), whole->high / 100)))
            whole->use = USE_DEPENDENT;
}

/* Of a, b and a/b any is made of the other two, so the last is tried first. */
static void find_computed(Profiles *profiles, Profile *const *order, int count, int least_values) {
    for (int c = profiles->count - 1; c >= 0; c--) {
        Profile *whole = &profiles->columns[c];
        if (is_operand(profiles, whole) && !whole->given && !whole->marked &&
            whole->distinct >= least_values && is_computed(profiles, whole, order, count)) {
            whole->use = USE_DEPENDENT;
            whole->doubtful = true;
        }
    }
}

void dependent_mark(Profiles *profiles) {
    find_totals(profiles);
    Profile **order = allocate(profiles->count, sizeof(Profile *));
    bool *varying = allocate(profiles->count, sizeof *varying);
    int count = 0;
    for (EACH_PROFILE(profile, profiles)) {
        /* A tool drew each setting by itself. */
        varying[profile->column] = profile_varies(profile) && !profile->marked;
        if (varying[profile->column])
            order[count++] = profile;
    }
    int designs = profiles_combinations(profiles, varying);
    qsort(order, count, sizeof(Profile *), compare_merit);
    for (int i = 0; i < count; i++) /* A label's sure properties vouch for earlier columns too. */
        if (find_followers(profiles, order + i, count - i, designs) && order[i]->labels)
            find_followers(profiles, order + i, count - i, designs);
    if (designs >= ENOUGH_ROWS && count <= MAX_OPERANDS) {
        find_computed(profiles, order, count, FEW_LEVELS + 1);
        find_computed(profiles, order, count, 3);
    }
    free(varying);
    free(order);
}
