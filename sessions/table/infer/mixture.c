#include "sessions/table/infer/mixture.h"

#include "core/space/expression.h"
#include "core/space/point_set.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Every choice of up to ANY_CHOICE columns is tried, and beyond that only neighbours. */
enum { SAMPLE_ROWS = 48, LEAST_ROWS = 5, ROWS_TO_A_SLIP = 8, ANY_CHOICE = 14 };
/* Parts that were rounded or weighed one by one miss their sum by about this share. */
static const double SLACK = 0.021;

/* The columns that could be parts, over rows that differ in them. */
typedef struct {
    Profile *columns[MAX_PARAMS];
    double values[MAX_PARAMS][SAMPLE_ROWS], spreads[MAX_PARAMS];
    int count, rows;
} PartSample;

/* A choice of those columns, and how well it keeps to a total. */
typedef struct {
    int chosen[MAX_PARAMS], count;
    double total, tolerance;
    double misfit; /* less is better; infinite if it is no mixture */
} PartChoice;

static double amount(const Profile *profile, int row) {
    return profile->codes[row] == BLANK ? 0 : profile_number(profile, row);
}

static bool could_be_part(const Profile *profile) {
    return profile->use == USE_SETTING && profile->numbers && profile->low >= 0 &&
           !profile->is_part;
}

static void take_sample(Profiles *profiles, PartSample *sample) {
    for (EACH_PROFILE(profile, profiles))
        if (could_be_part(profile) && sample->count < MAX_PARAMS &&
            profile->distinct + (profile->filled < profiles->rows) > 1)
            sample->columns[sample->count++] = profile;
    PointSet seen = {.width = max_int(sample->count, 1)};
    double point[MAX_PARAMS] = {0};
    /* A prime stride visits every row once, and spreads the sample over a sorted table. */
    long stride = profiles->rows % 7919 ? 7919 : 1;
    for (int i = 0; i < profiles->rows && seen.count < SAMPLE_ROWS; i++) {
        double sum = 0;
        for (int c = 0; c < sample->count; c++)
            sum += point[c] = amount(sample->columns[c], (int)(i * stride % profiles->rows));
        if (sum)
            point_set_add(&seen, point);
    }
    sample->rows = seen.count;
    for (int c = 0; c < sample->count && seen.count; c++) {
        for (int row = 0; row < seen.count; row++)
            sample->values[c][row] = point_set_at(&seen, row)[c];
        double sorted[SAMPLE_ROWS];
        memcpy(sorted, sample->values[c], sizeof sorted);
        sort_ascending(sorted, seen.count);
        /* Without the largest value, which may be the slip. */
        sample->spreads[c] = deviation_of(sorted, seen.count - (seen.count >= ROWS_TO_A_SLIP));
    }
    point_set_free(&seen);
}

/* The shortest number that the sums could all have been aiming at. */
static double round_total(double median, double miss) {
    int digits = 1;
    while (digits < 12 && fabs(round_digits(median, digits) - median) > miss * 1.001)
        digits++;
    return round_digits(median, digits);
}

static void judge(const PartSample *sample, PartChoice *choice, double tries) {
    double sums[SAMPLE_ROWS] = {0}, variance = 0, widest = 0;
    int rows = sample->rows;
    for (int i = 0; i < choice->count; i++) {
        for (int row = 0; row < rows; row++)
            sums[row] += sample->values[choice->chosen[i]][row];
        variance += square(sample->spreads[choice->chosen[i]]);
        widest = fmax(widest, sample->spreads[choice->chosen[i]]);
    }
    choice->misfit = INFINITY;
    double spread = sqrt(variance);
    int slips = rows / ROWS_TO_A_SLIP, jumps = 0;
    for (int row = 1; row < rows; row++)
        jumps += fabs(sums[row] - sums[row - 1]) > spread / 2;
    if (jumps > 2 * slips)
        return;
    sort_ascending(sums, rows);
    double median = quantile_of(sums, rows, 0.5), miss = 0, misses = 0;
    choice->tolerance = fmin(SLACK * median, spread / 4);
    int kept = 0;
    for (int row = 0; row < rows; row++) {
        double off = fabs(sums[row] - median);
        kept += off <= choice->tolerance;
        miss = off <= choice->tolerance ? fmax(miss, off) : miss;
        misses += fmin(off, choice->tolerance);
    }
    if (rows - kept > slips || !(median > 0))
        return;
    /* A small slip lies within the tolerance, and must not pass for the usual rounding. */
    choice->total =
        round_total(median, fmax(median - sums[slips], sums[rows - 1 - slips] - median));
    /* Neighbours that make 1 or 100 need no more proof. Otherwise unrelated columns must be
     * unlikely to do as well in any of the choices tried; coarse levels coincide at least half the
     * time. */
    bool usual = (choice->total == 1 || choice->total == 100) &&
                 choice->chosen[choice->count - 1] - choice->chosen[0] < choice->count;
    double coarsest = INFINITY;
    for (int i = 0; i < choice->count; i++) {
        const Profile *part = sample->columns[choice->chosen[i]];
        coarsest = fmin(coarsest, part->high / part->distinct / 2);
    }
    double chance =
        tries * pow(rows, rows - kept) * pow(fmin(fmax(miss, coarsest) / spread, 0.5), kept - 1);
    /* Between equal fits the fewer parts win, so that two mixtures are not taken for one. */
    if (usual || chance < 0.01)
        choice->misfit = (misses / rows / widest + 1e-9) * (1 + 0.02 * choice->count);
}

static PartChoice choose_parts(const PartSample *sample) {
    PartChoice best = {.misfit = INFINITY}, choice;
    int count = sample->count;
    for (int first = 0; first < count; first++)
        for (choice.count = 0; first + choice.count < count;) {
            choice.chosen[choice.count] = first + choice.count;
            if (++choice.count < 2)
                continue;
            judge(sample, &choice, count * (count - 1) / 2.0);
            best = choice.misfit < best.misfit ? choice : best;
        }
    for (unsigned set = 0; count <= ANY_CHOICE && set < 1U << count; set++) {
        choice.count = 0;
        for (int c = 0; c < count; c++)
            if (set >> c & 1)
                choice.chosen[choice.count++] = c;
        if (choice.count < 3)
            continue;
        judge(sample, &choice, 1U << count);
        best = choice.misfit < best.misfit ? choice : best;
    }
    return best;
}

static bool is_constant(const Profile *profile) {
    return could_be_part(profile) && profile->distinct == 1;
}

/* Takes in the neighbours that never change: unused parts, and those that complete 1 or 100. One
 * that holds the total is no setting. */
static void add_constants(Profiles *profiles, Mixture *mixture) {
    Profile *first = mixture->parts[0], *last = mixture->parts[mixture->count - 1];
    double varied = mixture->total, whole = varied;
    while (first > profiles->columns && is_constant(first - 1))
        first--;
    while (last + 1 < profiles->columns + profiles->count && is_constant(last + 1))
        last++;
    for (Profile *other = first; other <= last; other++)
        whole += is_constant(other) && other->low < varied && varied != 1 && varied != 100
                     ? other->low
                     : 0;
    whole = round_digits(whole, 12);
    mixture->total = whole == 1 || whole == 100 ? whole : varied;
    for (Profile *other = first; other <= last && mixture->count < MAX_PARAMS; other++) {
        if (!is_constant(other))
            continue;
        if (!other->low || (mixture->total != varied && other->low < varied)) {
            other->is_part = true;
            mixture->parts[mixture->count++] = other;
        } else if (other->low == mixture->total && !other->given &&
                   words_include(&other->words, "total|sum")) {
            other->use = USE_DEPENDENT;
        }
    }
}

/* Sets the parts' bounds from the rows that make the total. */
static void bound_parts(Profiles *profiles, Mixture *mixture, double tolerance) {

    for (int i = 0; i < mixture->count; i++) {
        Profile *part = mixture->parts[i];
        if (part->filled < profiles->rows)
            profile_fill(profiles, part, "0");
        part->is_part = true;
        part->low = INFINITY;
        part->high = 0;
    }
    for (int row = 0; row < profiles->rows; row++) {
        double off = -mixture->total;
        for (int i = 0; i < mixture->count; i++)
            off += amount(mixture->parts[i], row);
        if (fabs(off) > tolerance) {
            mixture->first_slip = mixture->slips++ ? mixture->first_slip : profiles->row_of[row];
            continue;
        }

        for (int i = 0; i < mixture->count; i++) {
            mixture->parts[i]->low = fmin(mixture->parts[i]->low, amount(mixture->parts[i], row));
            mixture->parts[i]->high = fmax(mixture->parts[i]->high, amount(mixture->parts[i], row));
        }
    }
    for (int i = 0; i < mixture->count; i++) {
        Profile *part = mixture->parts[i];
        part->continuous = !profiles->candidates; /* Three levels of 0.33 would never make 1. */
        part->low = part->fill && !part->numbers[0] ? 0 : part->low;
    }
}

bool mixture_find(Profiles *profiles, Mixture *mixture) {
    PartSample *sample = allocate(1, sizeof *sample);
    take_sample(profiles, sample);
    PartChoice choice =
        sample->rows >= LEAST_ROWS ? choose_parts(sample) : (PartChoice){.misfit = INFINITY};
    *mixture = (Mixture){.total = choice.total};
    for (int i = 0; isfinite(choice.misfit) && i < choice.count; i++)
        mixture->parts[mixture->count++] = sample->columns[choice.chosen[i]];
    free(sample);
    if (!mixture->count)
        return false;
    bound_parts(profiles, mixture, 1.5 * choice.tolerance);
    add_constants(profiles, mixture);
    if (mixture->count > 2)
        return true;
    /* Of two parts, one is enough. */
    Profile *kept = mixture->parts[mixture->parts[1]->given],
            *rest = mixture->parts[!mixture->parts[1]->given];
    if (rest->given || rest->marked || rest->fill || kept->fill)
        return true;
    rest->use = USE_DEPENDENT;
    rest->leader = kept;
    return mixture_find(profiles, mixture);
}

static bool is_constrained(const Mixture *mixture, const Setup *setup) {
    bool covered = false;
    for (int k = 0; !covered && k < setup->constraint_count; k++) {
        Expression *rule = expression_new(&setup->space, setup->constraints[k], &(Error){0});
        covered = rule;
        for (int i = 0; covered && i < mixture->count; i++)
            covered =
                mixture->parts[i]->distinct == 1 || expression_uses(rule, mixture->parts[i]->param);
        expression_free(rule);
    }
    return covered;
}

bool mixture_constrain(const Mixture *mixture, const Profiles *profiles, Setup *setup,
                       Error *error) {
    if (is_constrained(mixture, setup))
        return true;
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (int i = 0; i < mixture->count; i++) {
        const char *name = setup->space.params[mixture->parts[i]->param].name;
        const char *quote = isalpha((unsigned char)*name) || *name & 0x80 ? "" : "`";
        fprintf(out, "%s%s%s%s", i ? " + " : "", quote, name, quote);
    }
    fprintf(out, " == %s", number_exact(mixture->total).text);
    fclose(out);
    remarks_add(profiles->remarks, "took it for a mixture, since %s row has %s",
                mixture->slips ? "nearly every" : "every", text);
    if (mixture->slips)
        remarks_add(profiles->remarks, "%d row%s off that total, first on line %d", mixture->slips,
                    mixture->slips == 1 ? " is" : "s are",
                    profiles->table->lines[mixture->first_slip]);
    bool sound = setup_add_constraint(setup, text, error);
    free(text);
    return sound;
}
