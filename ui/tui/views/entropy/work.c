/* What the Entropy view computes. Optima and averages come in short jobs, one after another, so
 * the pictures fill in as they are watched and the work stops when the view is left. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/tui/views/entropy/entropy.h"
#include "ui/tui/views/views.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double INSTALMENT_SECONDS = 0.04;

static Optima copy_optima(const SampledOptima *from) {
    return optima_copy(&from->optima, &from->model->study->setup.space);
}

static void release_drawn(void *data) {
    SampledOptima *drawn = data;
    optima_free(&drawn->optima);
    model_release(drawn->model);
}

/* A job's SampledOptima starts as a copy of the view's. */
static void draw_more(void *data, Progress *progress) {
    SampledOptima *drawn = data;
    int first = drawn->optima.count;
    double start = seconds_now();
    progress->permille = 1000 * first / MOST_OPTIMA;
    optima_sample(drawn->model->snapshot, first / OPTIMA_GROUP, &progress->cancel, &drawn->optima);
    if (!first)
        drawn->seconds = seconds_now() - start;
    drawn->finished = drawn->optima.count == first || drawn->optima.count >= MOST_OPTIMA;
}

/* The one to begin with: of those with a typical f*, it has most to say about a measurement at the
 * cursor. */
static int nearest_optimum(const Entropy *entropy, const double *cursor) {
    const Optima *optima = &entropy->drawn.optima;
    const Space *space = &entropy->drawn.model->study->setup.space;
    int nearest = 0;
    if (!optima->count)
        return 0;
    double least = INFINITY, low = optimum_quantile(entropy, 0.25),
           high = optimum_quantile(entropy, 0.75);
    for (int i = 0; i < optima->count; i++) {
        double distance = squared_gap(space, optima->points + i * space->count, cursor);
        if (distance < least && optima->values[i] >= low && optima->values[i] <= high) {
            nearest = i;
            least = distance;
        }
    }
    return nearest;
}

static bool is_possible(const SharedModel *model, const Hypothesis *hypothesis) {
    return optimum_is_possible(model->snapshot,
                               hypothesis->kind == GAIN_MES ? NULL : hypothesis->point,
                               hypothesis->kind == GAIN_PES ? NAN : hypothesis->value);
}

/* A draw belongs to its model. The user's own supposition lasts while the results allow it. */
static void adopt_drawn(App *app, void *data) {
    Entropy *entropy = app_state(app, &ENTROPY_VIEW);
    const SharedModel *before = ((SampledOptima *)data)->model, *model = entropy->drawn.model;
    Hypothesis *hypothesis = &entropy->hypothesis;
    if (before == model)
        return;
    if (hypothesis->sample < 0 && before && model_suits(before, model->study)) {
        if (is_possible(model, hypothesis))
            return;
        app_say(app, INK_WARN,
                "the results rule out the optimum that you supposed; supposing a draw");
    }
    hypothesis->sample = model_suits(model, app_study(app))
                             ? nearest_optimum(entropy, surfaces_of(app)->cut.through)
                             : 0;
}

static const JobKind DRAWING = {.label = "sampling optima",
                                .size = sizeof(SampledOptima),
                                .work = draw_more,
                                .finish = adopt_drawn,
                                .release = release_drawn};

static void trace_functions(Conditioned *supposed) {
    const Slice *slice = supposed->slice;
    double *values = allocate(slice->count, sizeof *values);
    supposed->functions = allocate(SHOWN_FUNCTIONS + 1, slice->columns * sizeof *values);
    for (int i = 0; i <= SHOWN_FUNCTIONS; i++) {
        double *function = supposed->functions + i * slice->columns;
        int index = i < SHOWN_FUNCTIONS ? i : supposed->hypothesis.sample;
        for (int column = 0; column < slice->columns; column++)
            function[column] = NAN;
        if (index < 0 || index >= supposed->optima.count)
            continue;
        optima_function(slice->model->snapshot, &supposed->optima, index, slice->points,
                        slice->count, values);
        for (int k = 0; k < slice->count; k++)
            function[slice->places[k]] = values[k];
    }
    free(values);
}

static void suppose(void *data, Progress *progress) {
    Conditioned *supposed = data;
    Slice *slice = supposed->slice;
    const Snapshot *snapshot = slice->model->snapshot;
    const Hypothesis *hypothesis = &supposed->hypothesis;
    supposed->plain = conditional_new(snapshot, NULL, NAN);
    supposed->told =
        conditional_for(snapshot, hypothesis->kind, hypothesis->point, hypothesis->value);
    slice_locate(slice);
    if (progress->cancel)
        return;
    Posterior *posteriors = allocate(slice->count, sizeof *posteriors);
    conditional_predict(supposed->told, slice->points, slice->count, posteriors);
    for (int i = 0; i < slice->count; i++)
        slice_put_posterior(slice, i, &posteriors[i]);
    free(posteriors);
    if (slice->cut.up < 0)
        trace_functions(supposed);
}

static void release_supposed(void *data) {
    Conditioned *supposed = data;
    conditional_free(supposed->plain);
    conditional_free(supposed->told);
    free(supposed->functions);
    optima_free(&supposed->optima);
    slice_free(supposed->slice);
}

static const JobKind SUPPOSING = {.label = "supposing",
                                  .size = sizeof(Conditioned),
                                  .work = suppose,
                                  .release = release_supposed};

static void average_more(void *data, Progress *progress) {
    SampledGains *job = data;
    Slice *slice = job->slice;
    SampledSearch *search = &job->search;
    slice_locate(slice);
    progress->permille = 1000 * search->samples / SEARCH_SAMPLES;
    double start = seconds_now();
    do
        sampled_search_step(search, slice->model->snapshot, &job->optima, slice->points,
                            slice->count);
    while (search->samples < SEARCH_SAMPLES && seconds_now() < start + INSTALMENT_SECONDS);
    job->seconds += seconds_now() - start;
    job->samples = search->samples;
    slice_put(slice, LAYER_MEAN, search->gains[0]); /* Only to tell where a trial can be run. */
    for (int kind = 0; kind < GAIN_KINDS; kind++)
        slice_put(slice, kind, search->gains[kind]);
}

static void release_averaging(void *data) {
    SampledGains *job = data;
    sampled_search_free(&job->search);
    optima_free(&job->optima);
    slice_free(job->slice);
}

static const JobKind AVERAGING = {.label = "averaging over optima",
                                  .size = sizeof(SampledGains),
                                  .work = average_more,
                                  .release = release_averaging};

const char *entropy_unready(const App *app) {
    const char *unsuited = optima_unsuited(&app_study(app)->setup);
    if (unsuited)
        return unsuited;
    if (!app->model || !model_suits(app->model, app_study(app)))
        return "the model is being fitted";
    return model_unready(app->model->fitted, 0);
}

Phrase entropy_idle(const App *app) {
    Acquisition rule = app->acquisition ?: app_study(app)->setup.acquisition;
    if (rule != ACQUISITION_EI && rule != ACQUISITION_RANDOM)
        return (Phrase){0};
    return phrase_of("Entropy search plays no part: trials are picked by %s.",
                     acquisition_title(rule).text);
}

bool has_optima(const App *app, const Entropy *entropy) {
    return entropy->drawn.model == app->model && entropy->drawn.optima.count;
}

static void start_drawing(App *app, Entropy *entropy) {
    SampledOptima drawn = {.model = model_hold(app->model), .seconds = entropy->drawn.seconds};
    if (has_optima(app, entropy))
        drawn.optima = copy_optima(&entropy->drawn);
    jobs_start(app->jobs, &DRAWING, &drawn, &entropy->drawn);
}

static void start_averaging(App *app, Entropy *entropy, const SliceSpec *cut) {
    SampledGains *last = &entropy->averaged;
    if (!slice_is(last->slice, app->model, cut))
        sampled_search_free(&last->search);
    SampledGains next = {.slice = slice_new(app->model, cut),
                         .seconds = last->search.samples ? last->seconds : entropy->drawn.seconds,
                         .search = last->search};
    last->search = (SampledSearch){0};
    next.optima = copy_optima(&entropy->drawn);
    jobs_start(app->jobs, &AVERAGING, &next, last);
}

static void keep_supposing(App *app, Entropy *entropy, const SliceSpec *cut) {
    const Space *space = &app->model->study->setup.space;
    const Optima *optima = &entropy->drawn.optima;
    Hypothesis *hypothesis = &entropy->hypothesis;
    const Hypothesis *shown = &entropy->supposed.hypothesis;
    if (hypothesis->sample >= 0) {
        hypothesis->sample %= optima->count;
        hypothesis->value = optima->values[hypothesis->sample];
        memcpy(hypothesis->point, optima->points + hypothesis->sample * space->count,
               space->count * sizeof *hypothesis->point);
    }
    if (jobs_running(app->jobs, &SUPPOSING) ||
        (slice_is(entropy->supposed.slice, app->model, cut) && shown->kind == hypothesis->kind &&
         shown->sample == hypothesis->sample && shown->value == hypothesis->value &&
         point_equal(space, shown->point, hypothesis->point)))
        return;
    Conditioned supposed = {.slice = slice_new(app->model, cut), .hypothesis = *hypothesis};
    supposed.optima = copy_optima(&entropy->drawn);
    jobs_start(app->jobs, &SUPPOSING, &supposed, &entropy->supposed);
}

static void follow_cursor(const App *app, Conditioned *supposed) {
    const CursorReadout *readout = read_cursor(app, surfaces_of(app));
    if (!supposed->slice || !model_suits(supposed->slice->model, app_study(app)) ||
        (supposed->narrowed &&
         point_equal(&app_study(app)->setup.space, supposed->cursor, readout->point)))
        return;
    conditional_compare(supposed->plain, supposed->told, readout->point, &supposed->narrowing);
    memcpy(supposed->cursor, readout->point, sizeof supposed->cursor);
    supposed->narrowed = true;
}

void entropy_work(App *app, Entropy *entropy) {
    const Surfaces *surfaces = surfaces_of(app);
    const SliceSpec *cut = &surfaces->cut;
    if (entropy_unready(app))
        return;
    follow_cursor(app, &entropy->supposed);
    if (has_optima(app, entropy))
        keep_supposing(app, entropy, cut);
    /* These are timed, so they wait for the view's other work. */
    if (jobs_running(app->jobs, &SUPPOSING) || jobs_running(app->jobs, &DRAWING) ||
        jobs_running(app->jobs, &AVERAGING) || !current_choices(app, surfaces) ||
        !slice_is(surfaces->slice, app->model, cut))
        return;
    if (entropy->drawn.model != app->model || !entropy->drawn.finished)
        start_drawing(app, entropy);
    else if (has_optima(app, entropy) && (!slice_is(entropy->averaged.slice, app->model, cut) ||
                                          entropy->averaged.samples < SEARCH_SAMPLES))
        start_averaging(app, entropy, cut);
}

void entropy_release(void *state) {
    Entropy *entropy = state;
    release_drawn(&entropy->drawn);
    release_supposed(&entropy->supposed);
    release_averaging(&entropy->averaged);
}
