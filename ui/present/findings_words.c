#include "ui/present/findings_words.h"

#include "core/domain/check.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/axis.h"
#include "ui/present/specification.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With fewer results than this, held-out figures are mostly chance. */
enum { TRUST_RESULTS = 8 };
/* The shares of the variation from which the model predicts well, and has the broad trends. */
static const double WELL = 0.7, BROADLY = 0.3;
/* A parameter hardly matters below this much of the largest share. */
static const double SLIGHT_SHARE = 0.01;
/* The best settings agree with an effect's peak if they lose less than this share of its range. */
static const double NEAR_PEAK = 0.1;

static double result_of(const Study *study, const Trial *trial, int outcome) {
    return trial_result(&study->setup, trial, outcome, NULL);
}

/* The best result */

const char *trial_doubt(const Study *study, const Trial *trial) {
    ValueFlag *flags = allocate(study->count, sizeof *flags);
    study_flags(study, flags);
    ValueFlag flag = flags[trial - study->trials];
    free(flags);
    if (flag == VALUE_SUSPECT)
        return "It is far beyond every other result: if that is a slip, edit it.";
    if (flag == VALUE_PENALTY)
        return "It is so much worse than the other results that the model takes it for a failure.";
    if (trial_outside(&study->setup, trial))
        return "It lies outside the space: it is kept and used, and suggestions stay inside.";
    if (point_violates(&study->setup, trial->point))
        return "It breaks a constraint: it is kept and used, and suggestions keep them all.";
    return NULL;
}

/* The root mean square of the replicates' spreads; 0 if there are none. */
static double usual_spread(const Replicates *replicates, int count) {
    double norm = 0;
    int replicated = 0;
    for (int i = 0; i < count; i++) {
        norm = hypot(norm, replicates[i].spread);
        replicated += replicates[i].count > 1;
    }
    return norm / sqrt(max_int(replicated, 1));
}

/* The eligible trials that the best leads by less than two standard errors of a difference. */
static int count_rivals(const Study *study, int outcome, const Trial *best) {
    const Outcome *goal = &study->setup.outcomes[outcome];
    double reach = outcome_merit(goal, result_of(study, best, outcome)) - 2 * M_SQRT2 * goal->noise;
    bool *eligible = allocate(study->count, sizeof *eligible);
    study_eligible(study, eligible);
    int rivals = -1;
    for (int i = 0; i < study->count; i++)
        rivals += eligible[i] &&
                  outcome_merit(goal, result_of(study, &study->trials[i], outcome)) >= reach;
    free(eligible);
    return rivals;
}

static void remark_on_margins(const Study *study, BestMeasured *best) {
    for (int i = 0; i < study->setup.outcome_count; i++) {
        const Outcome *outcome = &study->setup.outcomes[i];
        double value = result_of(study, best->trial, i);
        if (outcome->has_noise &&
            fmin(value - outcome->low, outcome->high - value) < outcome->noise)
            sentences_add(&best->remarks,
                          "Trial %d keeps the bound on %s by less than its noise of %s.",
                          best->trial->id, outcome->name, number_exact(outcome->noise).text);
    }
}

static void remark_on_luck(const Study *study, int outcome, BestMeasured *best) {
    const Outcome *goal = &study->setup.outcomes[outcome];
    const Trial *trial = best->trial;
    Replicates own = best->replicates[trial - study->trials];
    double spread = usual_spread(best->replicates, study->count);
    int runs = 0, misses = 0;
    for (const Trial *twin = study->trials; twin < study->trials + study->count; twin++)
        if (!twin->excluded && (twin->status == TRIAL_DONE || twin->status == TRIAL_FAILED) &&
            point_equal(&study->setup.space, twin->point, trial->point)) {
            runs++;
            TrialStanding standing = trial_standing(&study->setup, twin);
            misses += standing == STANDING_NONE || standing == STANDING_MISSES_BOUND;
        }
    if (misses)
        sentences_add(&best->remarks,
                      "Of the %d trials at trial %d's settings, %d failed or missed a bound.", runs,
                      trial->id, misses);
    if (best->by_mean) {
        Replicates other = best->replicates[best->by_mean - study->trials];
        double gap = fabs(own.mean - other.mean);
        sentences_add(&best->remarks,
                      "Trial %d may have been lucky: its settings average %s over %d results, and "
                      "those of trial %d do better, with %s over %d result%s.",
                      trial->id, number_on_scale(own.mean, gap).text, own.count, best->by_mean->id,
                      number_on_scale(other.mean, gap).text, other.count, plural(other.count));
    } else if (own.count == 1 && goal->has_noise) {
        int rivals = goal->noise ? count_rivals(study, outcome, trial) : 0;
        if (rivals)
            sentences_add(
                &best->remarks,
                "Trial %d was measured once, and with a noise of %s, %d other trial%s may "
                "be as good. Repeat it before you rely on it.",
                trial->id, number_exact(goal->noise).text, rivals, plural(rivals));
    } else if (own.count == 1 && spread > 0) {
        sentences_add(&best->remarks,
                      "Trial %d was measured once, and replicates elsewhere have a spread of %s. "
                      "Repeat it before you rely on it.",
                      trial->id, number_rounded(spread, 2).text);
    }
}

/* "Trial 9 did better, with yield=93, but ..." */
static void remark_on_contender(const Study *study, Findings *findings, const Trial *trial,
                                const char *but) {
    sentences_add(&findings->measured.remarks, "Trial %d %s %s=%s, but %s.", trial->id,
                  findings->measured.trial ? "did better, with" : "gave",
                  study->setup.outcomes[findings->outcome].name,
                  value_numeral(result_of(study, trial, findings->outcome)).text, but);
}

void describe_measured(const Study *study, Findings *findings) {
    const Setup *setup = &study->setup;
    BestMeasured *best = &findings->measured;
    const char *doubt = best->trial ? trial_doubt(study, best->trial) : NULL;
    if (best->trial) {
        remark_on_luck(study, findings->outcome, best);
        remark_on_margins(study, best);
    } else {
        best->none = no_best_text(study);
    }
    if (doubt)
        sentences_add(&best->remarks, "Trial %d: %s", best->trial->id, doubt);
    if (best->awaiting)
        remark_on_contender(
            study, findings, best->awaiting,
            phrase_of("still awaits %s", trial_awaited_phrase(setup, best->awaiting, false).text)
                .text);
    if (best->outside)
        remark_on_contender(study, findings, best->outside,
                            trial_outside(setup, best->outside)
                                ? "lies outside today's space"
                                : "breaks a constraint, and so lies outside today's space");
    if (best->elsewhere)
        remark_on_contender(
            study, findings, best->elsewhere,
            phrase_of("under %s", point_context_phrase(&setup->space, best->elsewhere->point).text)
                .text);
}

Phrase context_sentence(const Study *study) {
    const Space *space = &study->setup.space;
    Phrase now = context_phrase(space);
    if (!*now.text)
        return now;
    bool latest = true;
    for (int p = 0; p < space->count; p++) {
        int i = study->count - 1;
        while (i >= 0 &&
               (study->trials[i].status == TRIAL_DROPPED || isnan(study->trials[i].point[p])))
            i--;
        if (space->params[p].context && !isnan(space->params[p].now))
            latest &= i >= 0 && study->trials[i].point[p] == space->params[p].now;
    }
    return phrase_of("For %s%s.", now.text, latest ? ", the latest context" : "");
}

/* Should I stop? */

/* A setting as it would be typed, or where a range is continuous to about three digits. */
static Phrase setting_words(const Param *param, double value) {
    if (param_choices(param))
        return phrase_of("%s", param_write(param, value, &(Numeral){0}));
    double span = param->log ? 0 : param->high - param->low;
    double unit = pow(10, floor(log10(span / 200)));
    /* A search leaves a trace, such as 0.007 in 0..100, where it means none. */
    return phrase_of("%s", number_on_scale(fabs(value) < unit / 2 ? 0 : value, span).text);
}

Phrase gap_phrase(const Space *space, SpacePart gap) {
    const Param *param = &space->params[gap.param];
    double scale = param->log ? 0 : param->high - param->low;
    return gap.low == gap.high
               ? phrase_of("%s=%s", param->name, setting_words(param, gap.low).text)
               : phrase_of("%s=%s..%s", param->name, number_on_scale(gap.low, scale).text,
                           number_on_scale(gap.high, scale).text);
}

static void add_gap(Sentences *stop, const Space *space, SpacePart gap) {
    Phrase tried =
        gap.tried ? phrase_of("has been tried at only %d setting%s", gap.tried, plural(gap.tried))
                  : phrase_of("has not been tried");
    for (int i = 0, said = 0; i < space->count; i++)
        if (space->params[i].context && space->params[i].kind == PARAM_CATEGORY && !said++)
            phrase_add(&tried, " in this context");
    sentences_add(stop, "Too early to say: %s %s, and the model cannot tell what it would give.",
                  gap_phrase(space, gap).text, tried.text);
    sentences_add(stop, "Run trials there, or leave it out of the space if you can rule it out.");
}

static void add_bound(Sentences *stop, const Headroom *headroom, const Outcome *outcome,
                      double best) {
    Numeral ceiling = number_on_scale(headroom->ceiling, headroom->gain);
    /* With noise, the gain does not count from the best reading. */
    sentences_add(stop,
                  "At most about %s may be left to gain in %s, from an estimated %s as far as %s. "
                  "The bound is no verdict: it holds in eight or nine runs in ten, can be far too "
                  "high, and misses a narrow peak that no trial has come near.",
                  number_rounded(headroom->gain, 2).text, outcome->name,
                  number_on_scale(headroom->leader, headroom->gain).text, ceiling.text);
    if (outcome_merit(outcome, best) > outcome_merit(outcome, strtod(ceiling.text, NULL)))
        sentences_add(stop,
                      "The best result, %s, lies beyond it, as the model puts that down to noise.",
                      value_numeral(best).text);
}

static void add_computed(Sentences *stop, const Outcome *outcome, const BestPredicted *predicted,
                         double best) {
    sentences_add(stop, "There is nothing to learn about %s, which is computed.", outcome->name);
    if (!predicted->none &&
        outcome_merit(outcome, predicted->prediction.mean) > outcome_merit(outcome, best))
        sentences_add(
            stop, "It is %s in the best result, and would be %s at the best predicted settings.",
            value_numeral(best).text, value_numeral(predicted->prediction.mean).text);
}

static void add_leading_run(const Study *study, Findings *findings) {
    const BestPredicted *best = &findings->predicted;
    const Outcome *outcome = &study->setup.outcomes[findings->outcome];
    if (best->none) {
        sentences_add(&findings->stop, "None yet: %s.", best->none);
        return;
    }
    char *settings = point_write(&study->setup.space, best->point);
    sentences_add(&findings->stop, "Trial %d, %s", best->prediction.trial, settings);
    free(settings);
    if (best->prediction.low < best->prediction.high)
        sentences_add(&findings->stop, "%s", forecast_phrase(outcome, &best->prediction).text);
    else if (findings->outcome)
        sentences_add(&findings->stop, "It has the best %s so far, %s.", outcome->name,
                      value_numeral(best->prediction.median).text);
    else
        sentences_add(
            &findings->stop,
            "At epoch %d it gave %s %s, and no run that has begun is expected to beat that.",
            best->prediction.epoch, outcome->name, value_numeral(best->prediction.median).text);
}

/* For an outcome that is no objective. */
static void add_record(const Study *study, Findings *findings) {
    const Outcome *outcome = &study->setup.outcomes[findings->outcome];
    OutcomeTally tally = outcome_tally(study, findings->outcome);
    bool tracked = outcome_is_tracked(outcome);
    findings->stop_question = tracked ? "How has it varied?" : "Is it in spec?";
    if (tracked || !tally.results)
        sentences_add(&findings->stop, "This outcome is only %s.",
                      tracked ? "tracked" : "kept within bounds");
    else
        sentences_add(&findings->stop, "%d of %d result%s %s %s.", tally.met, tally.results,
                      plural(tally.results), tally.met == 1 ? "is" : "are",
                      range_phrase(outcome->low, outcome->high).text);
    if (tally.least < tally.most)
        sentences_add(&findings->stop, "Its results run from %s to %s.",
                      result_numeral(outcome, tally.least).text,
                      result_numeral(outcome, tally.most).text);
    const Trial *best = setup_objectives(&study->setup) == 1 ? study_best(study, 0) : NULL;
    if (best && !isnan(result_of(study, best, findings->outcome)))
        sentences_add(&findings->stop, "The best trial, %d, has %s.", best->id,
                      result_numeral(outcome, result_of(study, best, findings->outcome)).text);
}

void describe_stop(const Study *study, Findings *findings) {
    const Headroom *headroom = &findings->headroom;
    const Outcome *outcome = &study->setup.outcomes[findings->outcome];
    const Trial *best = findings->measured.trial;
    Sentences *stop = &findings->stop;
    const char *here = *context_phrase(&study->setup.space).text ? " in a like context" : "";
    findings->stop_question = "Should I stop?";
    if (!findings->objective) {
        add_record(study, findings);
        return;
    }
    switch (headroom->kind) {
    case HEADROOM_UNMODELLED:
        findings->stop_question = "Which run is expected to end best?";
        add_leading_run(study, findings);
        return;
    case HEADROOM_NO_BEST:
        sentences_add(stop, "Not yet: %s.", findings->measured.none);
        return;
    case HEADROOM_COMPUTED:
        add_computed(stop, outcome, &findings->predicted,
                     result_of(study, best, findings->outcome));
        break;
    case HEADROOM_TO_TARGET:
        if (outcome->has_range && !headroom->gain)
            sentences_add(stop, "The target is met: trial %d has %s=%s, in the range %s.", best->id,
                          outcome->name, value_numeral(headroom->leader).text,
                          range_phrase(outcome->target, outcome->target_end).text);
        else
            sentences_add(stop, "The best %s is %s from its target%s.", outcome->name,
                          number_rounded(headroom->gain, 2).text,
                          outcome->has_range ? " range" : "");
        break;
    case HEADROOM_AT_LIMIT:
        sentences_add(stop,
                      "The best %s has reached its limit, %s, so nothing is left to gain in it.",
                      outcome->name, number_exact(outcome_utmost(outcome)).text);
        break;
    case HEADROOM_ALL_TRIED:
        sentences_add(stop, "Every point that can be run has been tried. Only replicates can add "
                            "to what is known.");
        break;
    case HEADROOM_TOO_EARLY:
        sentences_add(
            stop, "Too early to say: a bound on what is left needs %d results%s, and there %s %d.",
            HEADROOM_RESULTS, headroom->inside < headroom->results ? " in today's space" : "",
            headroom->inside == 1 ? "is" : "are", headroom->inside);
        break;
    case HEADROOM_BARELY_TRIED:
        add_gap(stop, &study->setup.space, headroom->gap);
        break;
    case HEADROOM_TOO_WIDE:
        sentences_add(stop,
                      "Nothing says so yet: the model cannot rule out a large gain in %s, nor does "
                      "it promise one.",
                      outcome->name);
        break;
    case HEADROOM_BOUNDED:
        add_bound(stop, headroom, outcome,
                  trial_doubt(study, best) ? NAN : result_of(study, best, findings->outcome));
        break;
    }
    if (isnan(headroom->gain) && isfinite(outcome_utmost(outcome)))
        sentences_add(
            stop, "The best %s is %s short of its limit, %s.", outcome->name,
            number_rounded(
                fabs(outcome_utmost(outcome) - result_of(study, best, findings->outcome)), 3)
                .text,
            number_exact(outcome_utmost(outcome)).text);
    if (headroom->since_best)
        sentences_add(stop, "The best result came %d result%s ago%s.", headroom->since_best,
                      plural(headroom->since_best), here);
    else
        sentences_add(stop, "The latest result%s is the best.", here);
}

/* Can I trust the model? */

bool trust_is_earned(const Trust *trust) {
    return trust->count >= TRUST_RESULTS && trust->explained >= BROADLY;
}

const char *trust_verdict(const Trust *trust) {
    return trust->count < TRUST_RESULTS  ? NULL
           : trust->explained >= WELL    ? "predicts well"
           : trust->explained >= BROADLY ? "has the broad trends"
                                         : "predicts little so far";
}

void describe_trust(const Study *study, Findings *findings) {
    const Trust *trust = &findings->trust;
    const Outcome *outcome = &study->setup.outcomes[findings->outcome];
    if (outcome->formula) {
        sentences_add(&findings->trust_answer, "There is no model to check: %s is computed as %s.",
                      outcome->name, outcome->formula);
        return;
    }
    if (trust->count < TRUST_RESULTS) {
        sentences_add(&findings->trust_answer,
                      "Too early to say: the check needs %d %s, and there %s %d.", TRUST_RESULTS,
                      trust->epoch ? "runs at one epoch" : "results",
                      trust->count == 1 ? "is" : "are", trust->count);
        return;
    }
    /* Two standard errors of a share of 90%, and no less than what would matter. */
    double excess = (double)trust->covered / trust->count - 0.9;
    double margin = fmax(0.05, 2 * sqrt(0.09 / trust->count));
    const char *ranges = excess < -margin  ? "so they are too narrow"
                         : excess > margin ? "so they are on the wide side"
                                           : "which is about right";
    Phrase each =
        trust->epoch ? phrase_of("run's value at epoch %d", trust->epoch) : phrase_of("result");
    sentences_add(
        &findings->trust_answer,
        "It %s: predicting each %s from the others, it explains %.0f%% of the variation in "
        "%s, with a typical error of %s. Its 90%% ranges hold %d of %d results, %s.",
        trust_verdict(trust), each.text, floor(100 * fmax(0, trust->explained)), outcome->name,
        number_rounded(trust->error, 3).text, trust->covered, trust->count, ranges);
}

/* Is the best pressed against a bound? */

void describe_pressed(const Study *study, Findings *findings) {
    const Setup *setup = &study->setup;
    for (int i = 0; i < setup->space.count; i++) {
        const Param *param = &setup->space.params[i];
        double bound = findings->pressed[i] > 0 ? param->high : param->low;
        if (findings->pressed[i])
            sentences_add(&findings->pressed_answer,
                          "%s is %s its %s bound, %s, and the prediction still improves towards "
                          "it. %s if you can.",
                          param->name, findings->predicted.point[i] == bound ? "at" : "near",
                          bound == param->high ? "upper" : "lower", number_exact(bound).text,
                          setup->candidate_count ? "Add candidates beyond it" : "Widen the range");
    }
    findings->any_pressed = findings->pressed_answer.count;
    if (findings->predicted.none)
        sentences_add(&findings->pressed_answer, "There is no best prediction: %s.",
                      findings->predicted.none);
    else if (!findings->any_pressed)
        sentences_add(&findings->pressed_answer, "Not as far as the model can tell.");
}

/* Which parameters matter? */

static Phrase place_words(const Param *param, double value) {
    bool exact = param_choices(param) || value == param->low || value == param->high;
    return phrase_of("%s %s", exact ? "at" : "near", setting_words(param, value).text);
}

/* The indices of the lowest and the highest mean. */
static void find_ends(const Effect *effect, int *lowest, int *highest) {
    *lowest = *highest = 0;
    for (int i = 1; i < effect->count; i++) {
        *lowest = effect->means[i] < effect->means[*lowest] ? i : *lowest;
        *highest = effect->means[i] > effect->means[*highest] ? i : *highest;
    }
}

static double effect_span(const Effect *effect) {
    int lowest, highest;
    find_ends(effect, &lowest, &highest);
    return effect->means[highest] - effect->means[lowest];
}

/* `placed` says where the ends lie. */
static Phrase average_words(const Param *param, const Effect *effect, double scale, bool placed) {
    int ends[2], unknown = 0;
    find_ends(effect, &ends[0], &ends[1]);
    Phrase words[2];
    for (int i = 0; i < 2; i++)
        words[i] = phrase_of("%s", number_on_scale(effect->means[ends[i]], scale).text);
    bool flat = !strcmp(words[0].text, words[1].text);
    for (int i = 0; i < 2 && placed && !flat; i++)
        phrase_add(&words[i], " (%s)", place_words(param, effect->values[ends[i]]).text);
    Phrase phrase = phrase_of(flat ? "the average stays near %s" : "the average runs from %s to %s",
                              words[0].text, words[1].text);
    for (int i = 0; i < effect->count; i++)
        unknown += effect->unknown[i];
    phrase_add(&phrase, unknown ? ", with %d level%s untried" : "", unknown, plural(unknown));
    return phrase;
}

static bool is_trusted(const Setup *setup, const Findings *findings) {
    const Trust *trust = &findings->trust;
    return setup->outcomes[findings->outcome].formula || trust_is_earned(trust);
}

/* Why the best settings may lie away from the peak of an average. */
static const char *circumstances(const Setup *setup, const Findings *findings) {
    bool bounded = false;
    for (int i = 0; i < setup->outcome_count; i++)
        bounded |= isfinite(setup->outcomes[i].low) || isfinite(setup->outcomes[i].high);
    return findings->predicted.prediction.trial ? "in the leading run"
           : bounded                            ? "within the required bounds"
                                                : "with the other best settings";
}

/* Where the average peaks somewhere other than in the best settings, as with an interaction, the
 * sentence says both. Returns the value that it calls best. */
static double describe_best_value(const Setup *setup, Findings *findings, const Effect *effect,
                                  const char *range) {
    const Param *param = &setup->space.params[effect->param];
    const Outcome *goal = &setup->outcomes[findings->outcome];
    double best = findings->predicted.point[effect->param];
    Phrase place = place_words(param, effect->values[effect->peak]), peak = {0};
    for (int i = 0; i < effect->count; i++)
        if (effect->unknown[i] && effect->values[i] == best) {
            sentences_add(&findings->effects,
                          "best %s of those tried, though the best prediction guesses %s; %s",
                          place.text, setting_words(param, best).text, range);
            return effect->values[effect->peak];
        }
    if (goal->goal != GOAL_TARGET)
        peak = phrase_of(", and is %s %s", goal->goal == GOAL_MINIMIZE ? "lowest" : "highest",
                         place.text);
    double loss = outcome_merit(goal, effect->means[effect->peak]) -
                  outcome_merit(goal, effect_near(effect, param, best));
    if (isnan(best))
        sentences_add(&findings->effects, "unused in the best settings; %s%s", range, peak.text);
    else if (loss <= NEAR_PEAK * effect_span(effect))
        sentences_add(&findings->effects, "best %s; %s", place_words(param, best).text, range);
    else
        sentences_add(&findings->effects, "best %s %s; %s%s", place_words(param, best).text,
                      circumstances(setup, findings), range, peak.text);
    return best;
}

/* The value that is called best is always the best prediction's, so that no two answers disagree.
 * A context has none. */
static double describe_effect(const Setup *setup, Findings *findings, const Effect *effect) {
    const Param *param = &setup->space.params[effect->param];
    const Effect *top = findings->importance.items;
    double span = effect_span(effect), scale = fmax(span, effect_span(top) / 10);
    bool slight = effect->share < SLIGHT_SHARE * top->share && !findings->pressed[effect->param];
    for (int i = 0; i < effect->count; i++)
        slight &= !effect->unknown[i];
    bool has_best = !slight && !param->context && !findings->predicted.none;
    Phrase range = average_words(param, effect, scale, !slight && !has_best);
    if (has_best)
        return describe_best_value(setup, findings, effect, range.text);
    double here = param->context && !slight ? effect_at(effect, param, param->now) : NAN;
    for (int i = 0; i < effect->count; i++)
        here = effect->unknown[i] && effect->values[i] == param->now ? NAN : here;
    if (!isnan(here))
        phrase_add(&range, "; now %s", number_on_scale(here, scale).text);
    sentences_add(&findings->effects, "%s%s%s", param->context ? "context; " : "",
                  !slight                                               ? ""
                  : setup->outcomes[findings->outcome].formula && !span ? "no effect; "
                  : is_trusted(setup, findings)                         ? "hardly matters; "
                                                                        : "no effect seen yet; ",
                  range.text);
    return NAN;
}

void describe_effects(const Study *study, Findings *findings) {
    bool coupled = false;
    for (int i = 0; i < findings->importance.count; i++) {
        findings->marked[i] =
            describe_effect(&study->setup, findings, &findings->importance.items[i]);
        coupled |= findings->importance.items[i].coupled;
    }
    if (findings->importance.count && !is_trusted(&study->setup, findings))
        sentences_add(&findings->effect_remarks,
                      "These are guesses until the model is seen to predict.");
    if (coupled)
        sentences_add(&findings->effect_remarks,
                      "The parts of a mixture cannot move alone, so each one's figures include the "
                      "others giving way.");
}
