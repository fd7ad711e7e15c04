#include "core/thaw/ranking.h"

#include "core/domain/hunch.h"
#include "core/domain/results.h"
#include "core/thaw/focus.h"
#include "core/thaw/fresh.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_INITIAL = 8, MOST_INITIAL = 48 };
/* The share of a budget that the starting design takes, between those numbers of runs. */
static const double INITIAL_SHARE = 0.12;
/* The new configurations of each origin. The network reads a shortlist of each. */
enum { SCATTERED = 128, NEARBY = 64, NEARBY_ROUNDS = 2, CENTRES = 4, FAVOURED = 32, ELSEWHERE = 8 };
enum { SHORTLIST = 6 };
/* The share of a new configuration's score that the regression's doubt can make up. */
static const double DOUBT_SHARE = 0.9;
/* A mature search has only refinements left, and a first step sifts those for far less than a thaw
 * costs. */
static const double MATURE_WEIGHT = 3.5;
/* A new configuration's score falls by e to this power for each standard deviation by which a
 * wholly trusted source ranks it below its favourite. That halves once the study has so many runs.
 */
static const double SOURCE_PULL = 2, PULL_HALVED = 40;

typedef struct {
    Ranking *ranking;
    bool *trainable; /* [study->count] */
    Domain *domain;
    FreshPoints fresh;
    int points_used;
    double top_standing; /* by the sources, of any new configuration so far */
} RankingBuilder;

static const ThawRule *rule_for(const Setup *setup, const Request *request) {
    switch (request->acquisition ?: setup->acquisition) {
    case ACQUISITION_DC_MFPI:
        return &RULE_DC_MFPI;
    case ACQUISITION_MFPI_RANDOM:
        return &RULE_MFPI_RANDOM;
    case ACQUISITION_HALVING:
        return &RULE_HALVING;
    case ACQUISITION_RANDOM:
        return &RULE_RANDOM;
    default:
        return &RULE_AUTO;
    }
}

static bool can_thaw(const RankingBuilder *builder, const Trial *trial) {
    const RuleState *state = &builder->ranking->state;
    return !state->timeline.whole_runs && trial->status == TRIAL_FROZEN &&
           builder->trainable[trial - state->study->trials] &&
           timeline_reach(&state->timeline, trial) && domain_permits(builder->domain, trial->point);
}

static bool can_rank(const RankingBuilder *builder, const Trial *trial) {
    return !timeline_awaits(&builder->ranking->state.timeline, trial) && can_thaw(builder, trial);
}

static void add_run(Ranking *ranking, OptionKind kind, const Trial *trial, const ThawToken *token) {
    ThawOption option = option_of(ranking->model, trial, NULL, token);
    option.kind = kind;
    APPEND(ranking->options, ranking->count, option);
}

/* Adds the frozen runs that the network sees. In a study so large that it sees none that can be
 * thawed, adds the newest that can. */
static void add_modelled_runs(RankingBuilder *builder) {
    Ranking *ranking = builder->ranking;
    const Study *study = ranking->state.study;
    const Trial *runs[MODEL_RUNS];
    int count = 0;
    for (int i = 0; i < ranking->model->count; i++)
        if (can_rank(builder, ranking->model->trials[i]))
            runs[count++] = ranking->model->trials[i];
    for (int i = count ? 0 : study->count; i-- > 0 && count < MODEL_RUNS;)
        if (can_rank(builder, &study->trials[i]))
            runs[count++] = &study->trials[i];
    ranking->run_tokens = allocate(count, sizeof *ranking->run_tokens);
    thaw_model_read_trials(ranking->model, runs, count, ranking->run_tokens);
    for (int i = 0; i < count; i++)
        add_run(ranking, OPTION_RANKED, runs[i], &ranking->run_tokens[i]);
}

static double *next_points(const RankingBuilder *builder) {
    return builder->ranking->points + (long)builder->points_used * builder->fresh.taken.width;
}

/* Makes options of the points that were just written at next_points(). */
static void add_points(RankingBuilder *builder, OptionKind kind, int count) {
    Ranking *ranking = builder->ranking;
    const double *points = next_points(builder);
    for (int i = 0; i < count; i++) {
        ThawOption option =
            option_of(ranking->model, NULL, points + (long)i * builder->fresh.taken.width, NULL);
        option.kind = kind;
        APPEND(ranking->options, ranking->count, option);
    }
    builder->points_used += count;
}

/* Under a budget of time, a forecast's score is for each second of the option's next steps. */
static double thrift_of(const Ranking *ranking, const ThawOption *option) {
    const Timeline *timeline = &ranking->state.timeline;
    if (!option->epoch_seconds)
        return 1;
    double overhead = timeline->restart_seconds / max_int(timeline->least, timeline->stride);
    return (costs_usual_seconds(ranking->model->costs) + overhead) /
           (option->epoch_seconds + overhead);
}

static void score_options(const Ranking *ranking, ThawOption *options, int count) {
    ranking->rule->score(&ranking->state, options, count);
    for (int i = 0; ranking->rule->forecasts && i < count; i++)
        options[i].score *= options[i].weight * thrift_of(ranking, &options[i]);
}

static void score_from(Ranking *ranking, int first) {
    if (ranking->count > first)
        score_options(ranking, ranking->options + first, ranking->count - first);
}

/* Marks down the new options from `first` on that the sources or the hunches think little of. */
static void heed_priors(RankingBuilder *builder, int first) {
    Ranking *ranking = builder->ranking;
    const Setup *setup = &ranking->focus->setup;
    int count = ranking->count - first, runs = builder->fresh.runs;
    ThawOption *options = ranking->options + first;
    double *standings = allocate(count, sizeof *standings), top = builder->top_standing;
    if (ranking->prior && count)
        prior_standings(ranking->prior, options->point, count, 0, standings);
    for (int i = 0; isinf(builder->top_standing) && i < count; i++)
        top = fmax(top, standings[i]);
    builder->top_standing = top;
    double pull = SOURCE_PULL * prior_trust(ranking->prior) / (1 + runs / PULL_HALVED);
    for (int i = 0; i < count; i++)
        options[i].weight *=
            exp(pull * fmin(standings[i] - top, 0)) * hunch_weight(setup, options[i].point, runs);
    free(standings);
}

static void sort_options(Ranking *ranking, int first) {
    int count = ranking->count - first, *order = allocate(count, sizeof *order);
    ThawOption *options = duplicate(ranking->options + first, count, sizeof *options);
    double *keys = allocate(count, sizeof *keys);
    for (int i = 0; i < count; i++)
        keys[i] = options[i].score;
    order_descending(keys, count, order);
    for (int i = 0; i < count; i++)
        ranking->options[first + i] = options[order[i]];
    free(order);
    free(options);
    free(keys);
}

/* Where to look for more new configurations: at the best result, and at the leading frozen and new
 * options. From `first` on, those of each kind are sorted. */
static int find_centres(const Ranking *ranking, int first, const double **centres) {
    int count = 0, runs = 0, fresh = 0;
    const Trial *best = study_best(ranking->state.study, 0);
    if (best)
        centres[count++] = best->point;
    for (const ThawOption *option = ranking->options + first;
         option < ranking->options + ranking->count; option++)
        if (option->trial ? ++runs < CENTRES : fresh++ < CENTRES)
            centres[count++] = option->point;
    return count;
}

/* A first step does not settle the doubt about how runs end, so longer runs come first. A budget of
 * two whole runs cannot pay for those, and one of four can. With no budget, any decision may be the
 * last. */
static double worth_starting(const Ranking *ranking) {
    const ThawModel *model = ranking->model;
    double left = rule_epochs_left(&ranking->state);
    double whole_runs = (left + epochs_counted(model->study)) / model->timeline.span;
    double affordable = clamp(whole_runs / 2 - 1, 0, 1);
    return (1 - affordable * DOUBT_SHARE * peaks_doubt(model->regression)) *
           (MATURE_WEIGHT - (MATURE_WEIGHT - 1) * model->youth);
}

/* Makes options of the most promising few of the points at next_points(), by the regression. */
static void shortlist(RankingBuilder *builder, int count, int kept) {
    Ranking *ranking = builder->ranking;
    const ThawModel *model = ranking->model;
    int first = ranking->count;
    if (!count)
        return;
    ScratchMark mark = scratch_mark();
    float *x = scratch(count, model->encoding->width * sizeof *x);
    double *crowds = scratch(count, sizeof *crowds);
    Forecast *forecasts = scratch(count, sizeof *forecasts);
    thaw_model_encode(model, next_points(builder), count, x);
    peaks_forecast(model->regression, x, count, forecasts);
    peaks_crowding(model->regression, x, count, crowds);
    add_points(builder, OPTION_RANKED, count);
    heed_priors(builder, first);
    double worth = worth_starting(ranking);
    for (int i = 0; i < count; i++) {
        ThawOption *option = &ranking->options[first + i];
        /* In a young search, a near-copy's forecast is mostly its neighbour's: the same ticket. */
        option->weight *= worth / (1 + model->youth * crowds[i]);
        option->score = forecast_excess(&forecasts[i], ranking->state.threshold) * option->weight *
                        thrift_of(ranking, option) *
                        thaw_model_keeps(model, NULL, option->point, model->timeline.span);
    }
    scratch_release(mark);
    sort_options(ranking, first);
    ranking->count = first + min_int(kept, count);
}

/* Scattered points first, then more near whatever looks good. A few pass unjudged, since the
 * network may hope for more than the regression does where no run has been. */
static void shortlist_new(RankingBuilder *builder, int runs_from) {
    Ranking *ranking = builder->ranking;
    FreshPoints *fresh = &builder->fresh;
    int first = ranking->count, kept = SHORTLIST + ranking->batch - 1;
    if (prior_trust(ranking->prior) > 0)
        shortlist(builder,
                  fresh_favoured(fresh, ranking->focus->count, FAVOURED, next_points(builder)),
                  kept);
    shortlist(builder, fresh_elsewhere(fresh, ELSEWHERE, next_points(builder)), ELSEWHERE);
    shortlist(builder, fresh_anywhere(fresh, SHORTLIST, next_points(builder)), SHORTLIST);
    shortlist(builder,
              fresh_anywhere(fresh, max_int(SCATTERED, ranking->batch), next_points(builder)),
              kept);
    for (int round = 0; round < NEARBY_ROUNDS; round++) {
        const double *centres[2 * CENTRES];
        sort_options(ranking, first);
        int count = find_centres(ranking, runs_from, centres);
        shortlist(builder, fresh_near(fresh, centres, count, NEARBY, next_points(builder)), kept);
    }
}

static void rank_by_forecast(RankingBuilder *builder) {
    Ranking *ranking = builder->ranking;
    int runs_from = ranking->count, width = builder->fresh.taken.width;
    add_modelled_runs(builder);
    score_from(ranking, runs_from);
    sort_options(ranking, runs_from);
    int first = ranking->count;
    shortlist_new(builder, runs_from);
    int count = ranking->count - first;
    double *points = allocate(count, width * sizeof *points);
    ranking->new_tokens = allocate(count, sizeof *ranking->new_tokens);
    for (long i = 0; i < count; i++) {
        memcpy(points + i * width, ranking->options[first + i].point, width * sizeof *points);
        ranking->options[first + i].token = &ranking->new_tokens[i];
    }
    thaw_model_read_points(ranking->model, points, count, ranking->new_tokens);
    free(points);
    score_from(ranking, first);
}

static bool needs_others(const Setup *setup) {
    for (int i = 1; i < setup->outcome_count; i++)
        if (!outcome_is_tracked(&setup->outcomes[i]))
            return true;
    return false;
}

static void rank_without_model(RankingBuilder *builder) {
    Ranking *ranking = builder->ranking;
    const Study *study = ranking->state.study;
    int first = ranking->count;
    for (int i = 0; i < study->count; i++)
        if (can_rank(builder, &study->trials[i]))
            add_run(ranking, OPTION_RANKED, &study->trials[i], NULL);
    FreshPoints *fresh = &builder->fresh;
    int runs = ranking->count;
    if (!ranking->rule->blind && (ranking->prior || study->setup.hunch_count))
        add_points(builder, OPTION_RANKED,
                   fresh_start(fresh, ranking->batch, next_points(builder)));
    else if (!ranking->rule->blind && ranking->model && needs_others(&study->setup))
        add_points(builder, OPTION_RANKED,
                   fresh_favoured(fresh, 0, ranking->batch, next_points(builder)));
    add_points(
        builder, OPTION_RANKED,
        fresh_anywhere(fresh, ranking->batch - (ranking->count - runs), next_points(builder)));
    score_from(ranking, first);
}

/* A new point would tell little that one about to be tried nearby will not. */
static void discount_near(Ranking *ranking, int first, const double *point) {
    const ThawModel *model = ranking->model;
    ScratchMark mark = scratch_mark();
    float *centre = scratch(model->encoding->width, sizeof *centre);
    float *x = scratch(model->encoding->width, sizeof *x);
    thaw_model_encode(model, point, 1, centre);
    for (ThawOption *option = ranking->options + first; option < ranking->options + ranking->count;
         option++)
        if (!option->trial) {
            thaw_model_encode(model, option->point, 1, x);
            option->score *= 1 - 0.9 * exp(-thaw_model_distance(model, centre, x) / square(0.12));
        }
    scratch_release(mark);
}

/* Sorts the options from `first` on, with those of the batch chosen one after another. */
static void spread_batch(Ranking *ranking, int first) {
    const Study *study = ranking->state.study;
    for (int i = 0; i < study->count; i++)
        if (study->trials[i].status == TRIAL_PENDING && !study->trials[i].curve_count)
            discount_near(ranking, first, study->trials[i].point);
    sort_options(ranking, first);
    for (int i = first; i + 1 < min_int(ranking->batch, ranking->count); i++)
        if (!ranking->options[i].trial) {
            discount_near(ranking, i + 1, ranking->options[i].point);
            sort_options(ranking, i + 1);
        }
}

/* A first step costs little, so the starting design grows with the budget. It takes no more than a
 * quarter of a small one, and stays short where a source is trusted to lead the way. */
static int initial_runs_due(const RankingBuilder *builder) {
    const Ranking *ranking = builder->ranking;
    const RuleState *state = &ranking->state;
    if (!ranking->model)
        return ranking->batch;
    Timeline thawing = state->timeline;
    thawing.whole_runs = false;
    double left = rule_epochs_left(state);
    double starts = (left + study_epochs_spent(state->study)) / timeline_stop(&thawing, NULL, 1);
    /* Starts that a misleading source chose show little of the space, so the design begins anew. */
    int runs = ranking->prior && !prior_trust(ranking->prior) ? 2 * FEWEST_INITIAL : FEWEST_INITIAL;
    if (!prior_trust(ranking->prior))
        runs = (int)clamp(INITIAL_SHARE * starts, runs, MOST_INITIAL);
    if (left)
        runs = (int)fmin(runs, starts / 4);
    return clamp_int(runs - builder->fresh.runs, 0, ranking->batch);
}

static void gather_options(RankingBuilder *builder) {
    Ranking *ranking = builder->ranking;
    const Study *study = ranking->state.study;
    for (int i = 0; i < study->count; i++)
        if (timeline_awaits(&ranking->state.timeline, &study->trials[i]) &&
            can_thaw(builder, &study->trials[i]))
            add_run(ranking, OPTION_UNREPORTED, &study->trials[i], NULL);
    if (!ranking->rule->forecasts) {
        int first = ranking->count;
        rank_without_model(builder);
        sort_options(ranking, first);
        return;
    }
    add_points(builder, OPTION_INITIAL,
               fresh_start(&builder->fresh, initial_runs_due(builder), next_points(builder)));
    if (ranking->model) {
        int first = ranking->count;
        rank_by_forecast(builder);
        spread_batch(ranking, first);
    }
}

static void prepare_rule(Ranking *ranking, bool modelled, Random *random) {
    if (!ranking->rule->blind)
        ranking->prior = prior_fit(ranking->focus);
    if (modelled || ranking->rule->forecasts || needs_others(&ranking->focus->setup))
        ranking->model = thaw_model_fit(ranking->state.study, &ranking->state.timeline);
    ranking->state.model = ranking->model;
    if (!ranking->model)
        return;
    if (modelled || ranking->rule->heeds_difficulty)
        ranking->state.difficulty = difficulty_measure(ranking->model);
    ranking->state.threshold = ranking->model->likely_best;
    if (ranking->rule->prepare)
        ranking->rule->prepare(&ranking->state, random);
}

Ranking *ranking_new(const Study *study, const Request *request, bool modelled, Error *error) {
    Domain *domain = domain_of_request(&study->setup, request, error);
    if (!domain)
        return NULL;
    Ranking *ranking = allocate(1, sizeof *ranking);
    ranking->rule = rule_for(&study->setup, request);
    study = ranking->focus = focus_new(study, request->fixed);
    if (!ranking->rule->blind)
        focus_trade_off(ranking->focus);
    ranking->state = (RuleState){.study = study,
                                 .timeline = timeline_of(study, request),
                                 .epochs_left = max_int(request->epochs_left, 0)};
    ranking->batch = clamp_int(request->count, 1, MAX_BATCH);
    int room =
        2 * ranking->batch + SHORTLIST + SCATTERED + NEARBY_ROUNDS * NEARBY + FAVOURED + ELSEWHERE;
    ranking->points = allocate((size_t)room * study->setup.space.count, sizeof *ranking->points);

    Random random =
        random_seeded(study->setup.seed, (uint64_t)study->stint_count << 32 | study->count);
    prepare_rule(ranking, modelled, &random);
    RankingBuilder builder = {
        .ranking = ranking,
        .trainable = find_trainable(study),
        .domain = domain,
        .top_standing = -INFINITY,
        .fresh = fresh_open(study, ranking->model, ranking->prior, domain, &random)};
    bool cancelled = request->cancel && *request->cancel;
    if (!cancelled)
        gather_options(&builder);
    free(builder.trainable);
    fresh_close(&builder.fresh);
    domain_free(domain);
    if (!cancelled)
        return ranking;
    ranking_free(ranking);
    error_set(error, STATUS_FAILED, "cancelled");
    return NULL;
}

void ranking_free(Ranking *ranking) {
    if (!ranking)
        return;
    difficulty_free(ranking->state.difficulty);
    thaw_model_free(ranking->model);
    prior_free(ranking->prior);
    focus_free(ranking->focus);
    free(ranking->options);
    free(ranking->points);
    free(ranking->run_tokens);
    free(ranking->new_tokens);
    free(ranking);
}

ThawOption ranking_judge(const Ranking *ranking, const Trial *run, const double *point,
                         ThawToken *token) {
    if (ranking->model)
        *token = thaw_model_read(ranking->model, run, point);
    ThawOption option = option_of(ranking->model, run, point, ranking->model ? token : NULL);
    score_options(ranking, &option, 1);
    return option;
}

int ranking_stop(const Ranking *ranking, const ThawOption *option) {
    const Timeline *timeline = &ranking->state.timeline;
    int stop = timeline_stop(timeline, option->trial, option->steps);
    if (timeline->whole_runs)
        return stop;
    return min_int(stop, option_epoch(option) +
                             max_int(option_reach(timeline, option), timeline->stride));
}
