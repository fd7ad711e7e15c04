#include "core/thaw/others.h"

#include "core/study/computed.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

/* Only the newest runs are read. The kernels, whose cost is cubic, take a sample of those, which
 * is denser towards the newest. */
enum { MOST_RUNS = 256, MOST_FITTED = 100 };
/* A logistic distribution with this scale is close to a standard normal, with longer tails. */
static const double LOGISTIC_SCALE = 0.5875;

/* Epochs 1 to 2, 2 to 4, 4 to 8, and so on. */
enum { OCTAVES = 17 };
_Static_assert(1 << OCTAVES >= MAX_EPOCHS, "the octaves cover the longest run");

typedef struct {
    double change, spread;
} Drift;

typedef struct {
    Drift octaves[OCTAVES];
    double usual; /* the mean value at the end; NAN if no run has one */
    Surrogate *surrogate;
} OtherOutcome;

struct OtherOutcomes {
    const Setup *setup;
    int span;
    OtherOutcome outcomes[MAX_OUTCOMES];
    Computed *computed;
    pthread_mutex_t lock; /* over `computed` */
};

static double median_of(double *values, int count) {
    sort_ascending(values, count);
    return quantile_of(values, count, 0.5);
}

/* Between two reports the value runs straight in the epoch's logarithm. */
static double interpolated(OutcomeCurve curve, int epoch) {
    const CurvePoint *after =
        curve.points + first_not_below(curve.points, curve.count, sizeof(CurvePoint), epoch);
    if (after->epoch == epoch)
        return after->value;
    double back = log((double)after->epoch / epoch) / log((double)after->epoch / after[-1].epoch);
    return after->value + back * (after[-1].value - after->value);
}

/* Fills rates[count] for the runs that have reported across some of the octave, and counts them. */
static int rates_in(int octave, const Trial *const *runs, int count, int outcome, double *rates) {
    int known = 0;
    for (int i = 0; i < count; i++) {
        OutcomeCurve curve = trial_curve(runs[i], outcome);
        int from = max_int(curve.points[0].epoch, 1 << octave);
        int to = min_int(curve.points[curve.count - 1].epoch, 2 << octave);
        if (to > from)
            rates[known++] =
                (interpolated(curve, to) - interpolated(curve, from)) / log2((double)to / from);
    }
    return known;
}

static void fit_drift(OtherOutcome *other, const Trial *const *runs, int count, int outcome) {
    double values[MOST_RUNS];
    bool went_on = false;
    for (int i = 0; i < count; i++) {
        values[i] = fabs(trial_curve(runs[i], outcome).points[0].value);
        went_on |= runs[i]->curve_count > 1;
    }
    /* A value that was reported only once, by a run that went on, is one that does not change. */
    Drift drift = {.spread = went_on ? 0 : median_of(values, count) / 6};
    for (int octave = 0; octave < OCTAVES; octave++) {
        int known = rates_in(octave, runs, count, outcome, values);
        if (known) {
            drift.change = median_of(values, known);
            for (int i = 0; i < known; i++)
                values[i] = fabs(values[i] - drift.change);
            drift.spread = hypot(1.5 * median_of(values, known), drift.change / (2 + 2 * known));
        } else { /* Beyond the longest run, a trend may go on or level off. */
            drift.change *= 0.7;
            drift.spread = fmax(drift.spread, fabs(drift.change) / 2);
        }
        other->octaves[octave] = drift;
    }
}

/* From one epoch to another that is no earlier. */
static Drift drift_over(const OtherOutcome *other, int from, int to) {
    Drift sum = {0};
    double start = log2(from), end = log2(to);
    for (int octave = (int)start; octave < end; octave++) {
        double part = fmin(end, octave + 1) - fmax(start, octave);
        sum.change += part * other->octaves[octave].change;
        sum.spread += part * other->octaves[octave].spread;
    }
    return sum;
}

static void fit_outcome(OtherOutcomes *others, const Study *study, const Encoding *encoding,
                        int outcome) {
    const Outcome *spec = &study->setup.outcomes[outcome];
    OtherOutcome *other = &others->outcomes[outcome];
    const Trial *runs[MOST_RUNS];
    int count = 0;
    for (int i = study->count - 1; i >= 0 && count < MOST_RUNS; i--)
        if (!study->trials[i].excluded && trial_curve(&study->trials[i], outcome).count)
            runs[count++] = &study->trials[i];
    other->usual = NAN;
    if (!count)
        return;
    fit_drift(other, runs, count, outcome);
    Observations ends = {.width = study->setup.space.count};
    for (int taken = 0; taken < min_int(count, MOST_FITTED); taken++) {
        int i =
            taken + (int)(max_int(count - MOST_FITTED, 0) * square((double)taken / MOST_FITTED));
        OutcomeCurve curve = trial_curve(runs[i], outcome);
        CurvePoint last = curve.points[curve.count - 1];
        double end =
            last.value + drift_over(other, last.epoch, max_int(last.epoch, others->span)).change;
        observations_add(&ends, runs[i]->point,
                         outcome_clamp(spec, isfinite(end) ? end : last.value), runs[i]->id);
    }
    other->usual = mean_of(ends.values, ends.count);
    double bounds[2];
    Preference preference = {.sign = 1, .two_sided = true, .thresholds = bounds};
    if (isfinite(spec->low))
        bounds[preference.threshold_count++] = spec->low;
    if (isfinite(spec->high))
        bounds[preference.threshold_count++] = spec->high;
    if (observations_vary(&ends))
        other->surrogate = surrogate_fit(
            encoding, &ends, (FitOptions){.preference = preference, .kernels_only = true});
    observations_free(&ends);
}

OtherOutcomes *others_fit(const Study *study, const Encoding *encoding, int span) {
    OtherOutcomes *others = allocate(1, sizeof *others);
    others->setup = &study->setup;
    others->span = span;
    others->computed = computed_new(&study->setup, &(Error){0});
    pthread_mutex_init(&others->lock, NULL);
    for (int i = 1; i < study->setup.outcome_count; i++)
        if (!outcome_is_computed(&study->setup.outcomes[i]))
            fit_outcome(others, study, encoding, i);
    return others;
}

void others_free(OtherOutcomes *others) {
    if (!others)
        return;
    for (int i = 0; i < MAX_OUTCOMES; i++)
        surrogate_free(others->outcomes[i].surrogate);
    computed_free(others->computed);
    pthread_mutex_destroy(&others->lock);
    free(others);
}

const char *others_unready(const OtherOutcomes *others, int outcome) {
    return isnan(others->outcomes[outcome].usual) ? "no run has reported a value" : NULL;
}

const Surrogate *others_surrogate(const OtherOutcomes *others, int outcome) {
    return others->outcomes[outcome].surrogate;
}

/* A value is `shift` plus one that has this centre and spread on the surrogate's standard scale, or
 * in the user's units if that is NULL. */
typedef struct {
    const Surrogate *scale;
    double centre, spread, shift;
} OtherEstimate;

static OtherEstimate estimate(const OtherOutcomes *others, int outcome, const Trial *run,
                              const double *point, int epoch) {
    const OtherOutcome *other = &others->outcomes[outcome];
    point = run ? run->point : point;
    if (outcome_is_computed(&others->setup->outcomes[outcome])) {
        pthread_mutex_t *lock = (pthread_mutex_t *)&others->lock;
        pthread_mutex_lock(lock);
        double value = computed_value(others->computed, outcome, point);
        pthread_mutex_unlock(lock);
        return (OtherEstimate){.centre = value};
    }
    epoch = max_int(epoch, 1);
    OutcomeCurve curve = run ? trial_curve(run, outcome) : (OutcomeCurve){0};
    if (curve.count) {
        CurvePoint last = curve.points[curve.count - 1];
        Drift drift = drift_over(other, last.epoch, max_int(epoch, last.epoch));
        return (OtherEstimate){.centre = last.value + drift.change, .spread = drift.spread};
    }
    OtherEstimate guess = {.scale = other->surrogate,
                           .centre = other->usual,
                           .spread = drift_over(other, 1, epoch).spread,
                           .shift = -drift_over(other, epoch, max_int(epoch, others->span)).change};
    if (!guess.scale)
        return guess;
    double own, drift = guess.spread;
    surrogate_moments(guess.scale, point, 1, &guess.centre, &own);
    double value = surrogate_to_user(guess.scale, guess.centre);
    drift = fmin(surrogate_to_standard(guess.scale, value + drift) - guess.centre,
                 guess.centre - surrogate_to_standard(guess.scale, value - drift));
    guess.spread = hypot(hypot(own, surrogate_noise(guess.scale)), drift);
    return guess;
}

static double value_at(OtherEstimate guess, double deviations) {
    double place = guess.centre + deviations * guess.spread;
    return guess.shift + (guess.scale ? surrogate_to_user(guess.scale, place) : place);
}

OtherForecast others_forecast(const OtherOutcomes *others, int outcome, const Trial *run,
                              const double *point, int epoch) {
    const Outcome *spec = &others->setup->outcomes[outcome];
    OtherEstimate guess = estimate(others, outcome, run, point, epoch);
    return (OtherForecast){.median = outcome_clamp(spec, value_at(guess, 0)),
                           .low = outcome_clamp(spec, value_at(guess, -Z_95)),
                           .high = outcome_clamp(spec, value_at(guess, Z_95))};
}

static double chance_below(OtherEstimate guess, double bound) {
    if (isinf(bound))
        return bound > 0;
    bound -= guess.shift;
    double place = guess.scale ? surrogate_to_standard(guess.scale, bound) : bound;
    return 1 / (1 + exp((guess.centre - place) / (LOGISTIC_SCALE * guess.spread)));
}

static double chance_within(const OtherOutcomes *others, int outcome, const Trial *run,
                            const double *point, int epoch) {
    const Outcome *spec = &others->setup->outcomes[outcome];
    if (!outcome_has_bounds(spec) || others_unready(others, outcome))
        return 1;
    OtherEstimate guess = estimate(others, outcome, run, point, epoch);
    if (guess.spread > 0)
        return chance_below(guess, spec->high) - chance_below(guess, spec->low);
    if (value_at(guess, 0) >= spec->low && value_at(guess, 0) <= spec->high)
        return 1;
    /* That every run so far gave one value does not mean that every other will. */
    bool certain = outcome_is_computed(spec) || (run && trial_curve(run, outcome).count);
    return certain ? 0 : 0.5;
}

double others_chance(const OtherOutcomes *others, const Trial *run, const double *point,
                     int epoch) {
    double chance = 1;
    for (int i = 1; chance > 0 && i < others->setup->outcome_count; i++)
        chance *= chance_within(others, i, run, point, epoch);
    return chance;
}
