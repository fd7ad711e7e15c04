#include "ui/report/recommendation.h"

#include "core/insight/probe.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/axis.h"
#include "ui/present/run_words.h"

#include <math.h>
#include <stdlib.h>

/* A best prediction with less chance than this of a new best is not worth a step of its own. */
static const double WORTH_TRYING = 0.2;
/* Nor is one that can hope to gain less than this share of the results' range. */
static const double WORTH_GAINING = 0.005;
/* One that is sure to gain this share comes before the best result. */
static const double CLEAR_GAIN = 0.05;
/* Below this chance that a repeat is in spec, a single result is in doubt. */
static const double LIKELY = 0.5;

static double result_of(const Study *study, const Trial *trial, int outcome) {
    return trial_result(&study->setup, trial, outcome, NULL);
}

/* Which trials */

static void pick(Recommendation *advice, const Trial *trial, Phrase why) {
    for (PickedTrial *known = advice->picks; known < advice->picks + advice->pick_count; known++)
        if (known->trial == trial) {
            phrase_join(&known->why, why.text);
            return;
        }
    advice->picks[advice->pick_count++] = (PickedTrial){.trial = trial, .why = why};
}

/* The member that is nearest to the best of every objective, each scaled by its range on the front.
 * With `alone` 0 or more, that objective comes first and the others only break ties. */
static const Trial *nearest_to_ideal(const Study *study, const bool *on_front, int alone) {
    const Setup *setup = &study->setup;
    Axis merits[MAX_OBJECTIVES] = {0};
    for (int k = 0; k < setup_objectives(setup); k++) {
        merits[k] = axis_empty(false);
        for (int i = 0; i < study->count; i++)
            if (on_front[i])
                axis_include(&merits[k], outcome_merit(&setup->outcomes[k],
                                                       result_of(study, &study->trials[i], k)));
    }
    const Trial *nearest = NULL;
    double least = INFINITY;
    for (int i = 0; i < study->count; i++) {
        double distance = on_front[i] ? 0 : INFINITY;
        for (int k = 0; on_front[i] && k < setup_objectives(setup); k++) {
            double merit =
                outcome_merit(&setup->outcomes[k], result_of(study, &study->trials[i], k));
            double loss = merit < merits[k].high ? 1 - axis_share(&merits[k], merit) : 0;
            distance = k == alone && merit < merits[k].high ? INFINITY : hypot(distance, loss);
        }
        if (on_front[i] && (!nearest || distance < least)) {
            nearest = &study->trials[i];
            least = distance;
        }
    }
    return nearest;
}

/* Of the results in today's space and context that miss a bound, the one that misses by least,
 * in shares of each outcome's range. NULL if there is none. */
static const Trial *nearest_to_spec(const Study *study) {
    const Setup *setup = &study->setup;
    double spreads[MAX_OUTCOMES] = {0}, least = INFINITY;
    for (int k = 0; k < setup->outcome_count; k++) {
        Axis range = axis_empty(false);
        for (int i = 0; i < study->count; i++)
            axis_include(&range, result_of(study, &study->trials[i], k));
        spreads[k] = range.high - range.low;
    }
    bool *inside = allocate(study->count, sizeof *inside);
    study_in_space(study, inside);
    const Trial *nearest = NULL;
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        if (!inside[trial - study->trials] || !point_in_context(&setup->space, trial->point) ||
            trial_standing(setup, trial) != STANDING_MISSES_BOUND)
            continue;
        double miss = 0;
        for (int k = 0; k < setup->outcome_count; k++)
            if (spreads[k] > 0)
                miss += specification_shortfall(&setup->outcomes[k], result_of(study, trial, k)) /
                        spreads[k];
        if (!nearest || miss < least) {
            nearest = trial;
            least = miss;
        }
    }
    free(inside);
    return nearest;
}

/* The verdict */

/* "a, b and c". Frees the parts, and the caller frees the text. */
static char *take_list(Sentences *parts) {
    char *text = duplicate_text("");
    for (int i = 0; i < parts->count; i++) {
        char *longer = format_text("%s%s%s", text,
                                   !i                     ? ""
                                   : i + 1 < parts->count ? ", "
                                                          : " and ",
                                   parts->items[i]);
        free(text);
        text = longer;
    }
    sentences_free(parts);
    return text;
}

/* "yield 83.6 and cost 12" */
static char *objectives_text(const Study *study, const Trial *trial) {
    Sentences parts = {0};
    for (int k = 0; k < setup_objectives(&study->setup); k++)
        sentences_add(&parts, "%s %s", study->setup.outcomes[k].name,
                      summary_numeral(&study->setup.outcomes[k], result_of(study, trial, k)).text);
    return take_list(&parts);
}

/* Adds a sentence for each specification that the trial misses, and returns how many that is. */
static int say_misses(const Study *study, const Trial *trial, Sentences *lead) {
    int misses = 0;
    for (int k = 0; k < study->setup.outcome_count; k++) {
        const Outcome *outcome = &study->setup.outcomes[k];
        double value = result_of(study, trial, k);
        Axis wanted = axis_of_wanted(outcome);
        if (specification_shortfall(outcome, value) > 0 && ++misses)
            sentences_add(lead, "Its %s is %s, and should be %s.", outcome->name,
                          summary_numeral(outcome, value).text,
                          range_phrase(wanted.low, wanted.high).text);
    }
    return misses;
}

static void say_whether_in_spec(const Study *study, Recommendation *advice) {
    int specified = 0;
    for (int k = 0; k < study->setup.outcome_count; k++)
        specified += has_specification(&study->setup.outcomes[k]);
    if (say_misses(study, advice->picks->trial, &advice->lead))
        advice->tone = TONE_WARN;
    else if (specified)
        sentences_add(&advice->lead, "It meets %s specification.", specified > 1 ? "every" : "the");
}

/* Whether a model that has been seen to predict is all but sure of a gain that matters. */
static bool expects_better(const Study *study, const Findings *findings) {
    const Prediction *best = &findings->predicted.prediction;
    const Outcome *goal = &study->setup.outcomes[0];
    if (findings->predicted.none || best->trial || !trust_is_earned(&findings->trust))
        return false;
    double sure = fmin(outcome_merit(goal, best->low), outcome_merit(goal, best->high)) -
                  outcome_merit(goal, result_of(study, findings->measured.trial, 0));
    return best->better >= LIKELY && sure > CLEAR_GAIN * result_spread(study, 0, 0, 1);
}

static void recommend_best(const Study *study, const Findings *findings, Recommendation *advice) {
    const BestMeasured *best = &findings->measured;
    const Outcome *goal = &study->setup.outcomes[0];
    const Trial *trial = best->by_mean ?: best->trial;
    Replicates replicates = best->replicates[trial - study->trials];
    int epoch, eligible = 0;
    double value = trial_result(&study->setup, trial, 0, &epoch);
    bool *is_eligible = allocate(study->count, sizeof *is_eligible);
    study_eligible(study, is_eligible);
    for (int i = 0; i < study->count; i++)
        eligible += is_eligible[i];
    free(is_eligible);
    pick(advice, trial, phrase_of("recommended"));
    Phrase rank = eligible == 1 ? phrase_of("the only result")
                                : phrase_of("the %s of %d results",
                                            goal->goal == GOAL_MAXIMIZE   ? "highest"
                                            : goal->goal == GOAL_MINIMIZE ? "lowest"
                                                                          : "nearest to the target",
                                            eligible);
    if (eligible < findings->headroom.results)
        phrase_add(&rank, " that qualif%s", eligible == 1 ? "ies" : "y");
    Numeral mean = number_on_scale(replicates.mean, 10 * replicates.spread);
    if (best->by_mean)
        sentences_add(&advice->lead,
                      "Its settings average %s %s over %d result%s. Trial %d had a better single "
                      "reading, which its repeats did not bear out.",
                      goal->name, mean.text, replicates.count, plural(replicates.count),
                      best->trial->id);
    else
        sentences_add(
            &advice->lead, "It gave %s %s%s, %s%s.", goal->name, summary_numeral(goal, value).text,
            phrase_of(epoch ? " at epoch %d" : "", epoch).text, rank.text,
            phrase_of(replicates.spread > 0 ? ", and its settings average %s" : "", mean.text)
                .text);
    say_whether_in_spec(study, advice);
    advice->verdict = advice->tone == TONE_WARN
                          ? phrase_of("The target is not met yet; trial %d is nearest", trial->id)
                          : phrase_of("Use the settings of trial %d", trial->id);
    advice->provisional = expects_better(study, findings);
    if (!advice->provisional)
        return;
    sentences_add(
        &advice->lead,
        "But the model expects %s %s at other settings, which should be tried first.", goal->name,
        prediction_number(&findings->predicted.prediction, findings->predicted.prediction.median)
            .text);
    advice->picks->why = phrase_of("best so far");
    if (advice->tone != TONE_WARN)
        advice->verdict =
            phrase_of("Trial %d is the best so far, but better is in sight", trial->id);
    advice->tone = TONE_WARN;
}

static void recommend_compromise(const Study *study, Recommendation *advice) {
    bool *on_front = allocate(study->count, sizeof *on_front);
    int members = study_front(study, on_front);
    const Trial *trial = nearest_to_ideal(study, on_front, -1);
    pick(advice, trial, phrase_of(members > 1 ? "balanced" : "recommended"));
    for (int k = 0; members > 1 && k < setup_objectives(&study->setup); k++)
        pick(advice, nearest_to_ideal(study, on_front, k),
             phrase_of("best in %s", study->setup.outcomes[k].name));
    char *values = objectives_text(study, trial);
    if (advice->pick_count > 1) {
        advice->verdict = phrase_of("Choose among %d trade-offs", members);
        sentences_add(&advice->lead,
                      "No trial is best in every objective. If they matter alike, use the settings "
                      "of trial %d, which gave %s.",
                      trial->id, values);
    } else {
        advice->verdict = phrase_of("Use the settings of trial %d", trial->id);
        sentences_add(&advice->lead, "It gave %s, and no trial beats it in any objective.", values);
    }
    say_whether_in_spec(study, advice);
    free(values);
    free(on_front);
}

static void recommend_none(const Study *study, const Findings *findings, Recommendation *advice) {
    const Trial *awaiting = findings->measured.awaiting, *nearest = nearest_to_spec(study);
    advice->verdict = phrase_of("No settings can be recommended yet");
    advice->tone = nearest ? TONE_BAD : awaiting ? TONE_WARN : TONE_PLAIN;
    if (nearest) {
        advice->verdict = phrase_of("Nothing meets the specification yet");
        pick(advice, nearest, phrase_of("nearest to the specification"));
        sentences_add(&advice->lead, "Trial %d comes nearest.", nearest->id);
        say_misses(study, nearest, &advice->lead);
    } else if (awaiting) {
        pick(advice, awaiting, phrase_of("most promising"));
        sentences_add(&advice->lead, "Trial %d is the most promising, but still awaits %s.",
                      awaiting->id, trial_awaited_phrase(&study->setup, awaiting, false).text);
    } else {
        sentences_add(&advice->lead,
                      findings->headroom.results ? "No result counts yet: %s."
                                                 : "No result counts yet, as none has come in.",
                      findings->measured.none);
    }
    for (int i = 0; (nearest || !awaiting) && i < findings->measured.remarks.count; i++)
        sentences_add(&advice->grounds, "%s", findings->measured.remarks.items[i]);
}

/* How sure */

typedef struct {
    int runs, misses;
} Repeats;

static Repeats count_repeats(const Study *study, const Trial *trial) {
    Repeats repeats = {0};
    for (const Trial *twin = study->trials; twin < study->trials + study->count; twin++) {
        if (twin->excluded || (twin->status != TRIAL_DONE && twin->status != TRIAL_FAILED) ||
            !point_equal(&study->setup.space, twin->point, trial->point))
            continue;
        TrialStanding standing = trial_standing(&study->setup, twin);
        repeats.runs += standing != STANDING_AWAITS;
        repeats.misses += standing == STANDING_NONE || standing == STANDING_MISSES_BOUND;
    }
    return repeats;
}

/* Whether every outcome that has a say is computed, or measured without noise. */
static bool is_exact(const Setup *setup) {
    for (const Outcome *outcome = setup->outcomes; outcome < setup->outcomes + setup->outcome_count;
         outcome++)
        if (!outcome_is_tracked(outcome) && !outcome->formula &&
            !(outcome->has_noise && !outcome->noise))
            return false;
    return true;
}

/* A sentence that ends in the list, unless that is empty. Frees the parts. */
static void add_list(Sentences *sentences, const char *start, Sentences *parts) {
    char *list = take_list(parts);
    if (*list)
        sentences_add(sentences, "%s %s.", start, list);
    free(list);
}

/* Returns the chance that a repeat works and is in spec, or NAN if the model cannot say. */
static double say_what_a_repeat_gives(const Model *model, const Findings *findings,
                                      const Trial *trial, Sentences *grounds) {
    const Study *study = model_study(model);
    Sentences ranges = {0};
    double success = NAN;
    for (int k = 0; k < setup_objectives(&study->setup); k++) {
        const Outcome *outcome = &study->setup.outcomes[k];
        Replicates own = findings[k].measured.replicates[trial - study->trials];
        Prediction repeat;
        if (own.count > 1 && !outcome->formula)
            sentences_add(grounds,
                          "Over %d results at these settings, %s averages %s, with a spread of %s.",
                          own.count, outcome->name, number_on_scale(own.mean, 10 * own.spread).text,
                          number_rounded(own.spread, 2).text);
        if (study->setup.epochs || model_unready(model, k) ||
            !model_predict(model, k, 0, trial->point, &repeat))
            continue;
        success = repeat.success;
        double width = repeat.measured_high - repeat.measured_low;
        if (!outcome->formula)
            sentences_add(&ranges, "%s from %s to %s", outcome->name,
                          number_on_scale(repeat.measured_low, 10 * width).text,
                          number_on_scale(repeat.measured_high, 10 * width).text);
    }
    add_list(grounds, "Nine times in ten, the model expects a repeat to give", &ranges);
    if (success < 0.95)
        sentences_add(grounds, "The chance that a repeat works and is in spec is %s.",
                      chance_phrase(success).text);
    return success;
}

static void say_how_the_model_does(const Setup *setup, const Findings *findings,
                                   Sentences *grounds) {
    Sentences verdicts = {0};
    const char *last = NULL;
    for (int k = 0; k < setup_objectives(setup); k++) {
        const char *verdict = trust_verdict(&findings[k].trust);
        if (verdict)
            sentences_add(&verdicts, "%s%sfor %s", verdict == last ? "" : verdict,
                          verdict == last ? "" : " ", setup->outcomes[k].name);
        last = verdict ?: last;
    }
    add_list(grounds, "Checked on results that were hidden from it, the model", &verdicts);
}

static void say_how_the_run_went(const Study *study, const Trial *trial, Sentences *run) {
    describe_ending(&study->setup, trial, run);
    if (run->count && trial->seconds > 0)
        sentences_add(run, "It trained for %s, of the %s that all runs took.",
                      seconds_phrase(trial->seconds).text,
                      seconds_phrase(study_seconds(study)).text);
}

/* Returns whether the settings should be run again. */
static bool judge_sureness(const Model *model, const Findings *findings, Recommendation *advice) {
    const Study *study = model_study(model);
    const Trial *trial = advice->picks->trial;
    Repeats repeats = count_repeats(study, trial);
    bool exact = is_exact(&study->setup) && !study->setup.epochs;
    double success =
        exact ? NAN : say_what_a_repeat_gives(model, findings, trial, &advice->grounds);
    bool doubted = repeats.misses || trial_doubt(study, trial) || success < LIKELY;
    bool settled = !doubted && (exact || repeats.runs > 1);
    advice->sureness_tone = doubted ? TONE_BAD : settled ? TONE_GOOD : TONE_WARN;
    advice->sureness = doubted               ? "In doubt"
                       : exact               ? "Measured exactly"
                       : settled             ? "Confirmed by repeats"
                       : study->setup.epochs ? "Trained once"
                                             : "Measured once";
    advice->tone = doubted ? TONE_WARN : advice->tone;
    if (exact)
        sentences_add(&advice->grounds, "There is no noise, so a repeat would give the same.");
    else if (study->setup.epochs && repeats.runs < 2 && study->count > 1)
        sentences_add(&advice->grounds,
                      "Luck flatters the best of many runs, so another seed may do worse.");
    say_how_the_run_went(study, trial, &advice->run);
    for (int k = 0; k < setup_objectives(&study->setup); k++) {
        const BestMeasured *best = &findings[k].measured;
        for (int i = 0; (best->trial == trial || best->by_mean == trial) && i < best->remarks.count;
             i++)
            if (!sentences_have(&advice->grounds, best->remarks.items[i]) &&
                !sentences_have(&advice->run, best->remarks.items[i]))
                sentences_add(&advice->grounds, "%s", best->remarks.items[i]);
    }
    say_how_the_model_does(&study->setup, findings, &advice->grounds);
    return !settled;
}

/* What next */

bool prediction_agrees(const Space *space, const Recommendation *advice, const Findings *findings) {
    return advice->pick_count && !findings->predicted.none &&
           point_equal(space, advice->picks->trial->point, findings->predicted.point);
}

static bool is_worth_trying(const Study *study, const Findings *findings) {
    const Prediction *best = &findings->predicted.prediction;
    const Outcome *goal = &study->setup.outcomes[0];
    double hoped = fmax(outcome_merit(goal, best->low), outcome_merit(goal, best->high)) -
                   outcome_merit(goal, result_of(study, findings->measured.trial, 0));
    /* Near a target, or near 0, a little is a lot. */
    bool slight = goal->goal != GOAL_TARGET &&
                  hoped < WORTH_GAINING * fmin(result_spread(study, 0, 0, 1), fabs(best->median));
    return best->better >= WORTH_TRYING && !slight;
}

static Phrase try_phrase(const Study *study, const double *point) {
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++)
        if (trial->status == TRIAL_PENDING && point_equal(&study->setup.space, trial->point, point))
            return phrase_of("Pending trial %d has", trial->id);
    return phrase_of("Try");
}

static void step_to_prediction(const Study *study, const Findings *findings,
                               Recommendation *advice) {
    const Prediction *best = &findings->predicted.prediction;
    const Outcome *goal = &study->setup.outcomes[0];
    const Trial *run = study_find(study, best->trial);
    if (run && best->epoch > run->epochs_run)
        sentences_add(&advice->steps, "Train trial %d on, as it is expected to end best. %s",
                      run->id, forecast_phrase(goal, best).text);
    else if (run || prediction_agrees(&study->setup.space, advice, findings))
        return;
    else if (!advice->usable || is_worth_trying(study, findings))
        sentences_add(&advice->steps, "%s the best predicted settings, given below: %s %s%s.",
                      try_phrase(study, findings->predicted.point).text, goal->name,
                      prediction_phrase(goal, best).text,
                      isnan(best->better)
                          ? ""
                          : phrase_of(". The chance of %s is %s",
                                      advice->usable ? "a new best" : "a result in spec",
                                      chance_phrase(best->better).text)
                                .text);
}

static void step_to_stop(const Study *study, const Findings *findings, Sentences *steps) {
    const Headroom *headroom = &findings->headroom;
    const Outcome *goal = &study->setup.outcomes[0];
    if (headroom->kind == HEADROOM_ALL_TRIED)
        sentences_add(steps, "Stop searching: every setting that can be run has been tried.");
    else if (setup_objectives(&study->setup) > 1)
        sentences_add(steps, "Go on searching if none of the trade-offs is good enough.");
    else if (headroom->kind == HEADROOM_AT_LIMIT)
        sentences_add(steps, "Stop searching: %s has reached its limit.", goal->name);
    else if (goal->goal == GOAL_TARGET &&
             !outcome_merit(goal, result_of(study, findings->measured.trial, 0)))
        sentences_add(steps, "Stop searching: the target is met.");
    else if (headroom->kind == HEADROOM_TO_TARGET)
        sentences_add(steps, "Go on searching, unless %s from the target is near enough.",
                      number_rounded(headroom->gain, 2).text);
    else if (headroom->kind == HEADROOM_BOUNDED)
        sentences_add(
            steps,
            "Go on searching only if a gain of up to about %s in %s is worth more trials. "
            "That is a cautious bound, and no promise.",
            number_rounded(headroom->gain, 2).text, goal->name);
    else if (headroom->kind == HEADROOM_BARELY_TRIED)
        sentences_add(steps, "Try %s, or rule it out: too little is known there to stop.",
                      gap_phrase(&study->setup.space, headroom->gap).text);
    else if (headroom->kind == HEADROOM_TOO_EARLY)
        sentences_add(steps, "Go on searching: it is too early to say how much is left to gain.");
    else
        sentences_add(steps, "Go on searching if you can: better settings are not ruled out.");
}

static void add_steps(const Study *study, const Findings *findings, bool repeat,
                      Recommendation *advice) {
    const Setup *setup = &study->setup;
    Sentences *steps = &advice->steps;
    int pending = study_count(study, TRIAL_PENDING);
    if (*awaited_phrase(study).text)
        sentences_add(steps, "Measure what is still awaited: %s.", awaited_phrase(study).text);
    if (pending)
        sentences_add(steps,
                      pending > 1 ? "Finish the %d trials that are pending."
                                  : "Finish the trial that is pending.",
                      pending);
    if (repeat && !advice->provisional)
        sentences_add(steps, "Repeat trial %d%s before you rely on it.", advice->picks->trial->id,
                      setup->epochs ? " with another seed" : "");
    if (setup_objectives(setup) == 1 && !findings->predicted.none)
        step_to_prediction(study, findings, advice);
    for (int i = 0; setup_objectives(setup) == 1 && i < setup->space.count; i++)
        if (findings->pressed[i])
            sentences_add(
                steps,
                "Try %s %s %s if you can: the prediction still improves at that end of its range.",
                setup->space.params[i].name, findings->pressed[i] > 0 ? "above" : "below",
                number_exact(findings->pressed[i] > 0 ? setup->space.params[i].high
                                                      : setup->space.params[i].low)
                    .text);
    if (advice->usable)
        step_to_stop(study, findings, steps);
    else if (advice->tone == TONE_BAD && study_count_results(study, 0) < HEADROOM_RESULTS)
        sentences_add(steps,
                      "Go on searching: it is too early to call the specification out of reach.");
    else if (advice->tone == TONE_BAD)
        sentences_add(steps,
                      findings->headroom.kind == HEADROOM_NO_BEST && findings->predicted.none
                          ? "Widen the ranges or relax the specification: the model expects "
                            "no settings to meet it."
                          : "Go on searching; or widen the ranges, or relax the specification.");
    else if (!pending && !advice->pick_count)
        sentences_add(steps, study->count ? "Run more trials." : "Run the first trials.");
}

Recommendation recommend(const Model *model, const Findings *findings) {
    const Study *study = model_study(model);
    Recommendation advice = {.tone = TONE_GOOD, .usable = findings->measured.trial};
    if (!advice.usable)
        recommend_none(study, findings, &advice);
    else if (setup_objectives(&study->setup) > 1)
        recommend_compromise(study, &advice);
    else
        recommend_best(study, findings, &advice);
    add_steps(study, findings, advice.usable && judge_sureness(model, findings, &advice), &advice);
    return advice;
}

void recommendation_free(Recommendation *recommendation) {
    sentences_free(&recommendation->lead);
    sentences_free(&recommendation->grounds);
    sentences_free(&recommendation->steps);
    sentences_free(&recommendation->run);
}
