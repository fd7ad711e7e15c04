/* What the Surfaces view computes: the page's sheets first, then the choices, and the cursor's
 * reading. */
#include "core/domain/results.h"
#include "core/search/suggest.h"
#include "core/study/problems.h"
#include "ui/tui/views/surfaces/surfaces.h"
#include "ui/tui/views/views.h"

#include <math.h>
#include <stdlib.h>

Surfaces *surfaces_of(const App *app) {
    return app_state((App *)app, &SURFACES_VIEW);
}

static void compute_sheets(void *data, Progress *progress) {
    Sheets *sheets = data;
    const Slice *first = sheets->slices[0];
    bool beside = sheets->slices[sheets->count - 1]->cut.outcome != first->cut.outcome;
    slices_compute(sheets->slices, sheets->count - beside, &progress->cancel);
    if (beside)
        slice_compute(sheets->slices[1], &progress->cancel);
    if (first->cut.in_use && !progress->cancel)
        slices_score(sheets->slices, sheets->count);
    if (sheets->tabled)
        sheets->table = level_table_of(first->model->study, &first->cut);
}

static void show_sheets(App *app, void *replaced) {
    (void)replaced;
    surfaces_of(app)->slice = surfaces_of(app)->sheets.slices[0];
}

static void release_sheets(void *data) {
    Sheets *sheets = data;
    level_table_free(&sheets->table);
    for (int i = 0; i < sheets->count; i++)
        slice_free(sheets->slices[i]);
}

static const JobKind SLICING = {.label = "drawing the surfaces",
                                .size = sizeof(Sheets),
                                .work = compute_sheets,
                                .finish = show_sheets,
                                .release = release_sheets};

/* Fills cuts[MOST_PROFILES]. Returns how many. */
static int wanted_cuts(const App *app, const Surfaces *surfaces, SliceSpec *cuts) {
    cuts[0] = cuts[1] = surfaces->cut;
    if (surfaces->page != MAP_PROFILES) {
        cuts[1].outcome = outcome_beside(app, surfaces);
        cuts[1].in_use = cuts[1].truth = false;
        return 1 + (cuts[1].outcome >= 0 && surfaces->page != MAP_TABLE);
    }
    int params[MOST_PROFILES], count = page_profiles(app, surfaces, MOST_PROFILES, params, NULL);
    for (int i = 0; i < count; i++) {
        cuts[i] = surfaces->cut;
        cuts[i].across = params[i];
    }
    return count;
}

static bool sheets_are(const Surfaces *surfaces, const SharedModel *model, const SliceSpec *cuts,
                       int count) {
    const Sheets *sheets = &surfaces->sheets;
    bool same = sheets->count == count && sheets->tabled == (surfaces->page == MAP_TABLE);
    for (int i = 0; same && i < count; i++)
        same = slice_is(sheets->slices[i], model, &cuts[i]);
    return same;
}

/* A large study's maps take a tenth of a second, so rough ones are shown first. */
static void draft_first(const Surfaces *surfaces, const SharedModel *model, SliceSpec *cuts,
                        int count) {
    enum { LARGE_STUDY = 1000, DRAFT_SAMPLES = 13 };
    SliceSpec drafts[] = {cuts[0], cuts[1]};
    drafts[0].samples = drafts[1].samples = DRAFT_SAMPLES;
    if (model->study->count >= LARGE_STUDY && surfaces->page == MAP_SLICE && cuts->up >= 0 &&
        !sheets_are(surfaces, model, drafts, count))
        cuts[0].samples = cuts[1].samples = DRAFT_SAMPLES;
}

static void rank(void *data, Progress *progress) {
    ParamRanking *ranking = data;
    const Model *model = ranking->model->fitted;
    ranking->importance = insight_importance(model, ranking->outcome);
    if (ranking->with_effects && !progress->cancel)
        ranking->effects = level_effects(model, ranking->outcome, &ranking->importance);
}

static void show_ranking(App *app, void *replaced) {
    (void)replaced;
    page_reorder(app, surfaces_of(app));
}

static void release_ranking(void *data) {
    ParamRanking *ranking = data;
    importance_free(&ranking->importance);
    level_effects_free(&ranking->effects);
    model_release(ranking->model);
}

static const JobKind RANKING = {.label = "ranking the parameters",
                                .size = sizeof(ParamRanking),
                                .work = rank,
                                .finish = show_ranking,
                                .release = release_ranking};

static bool needs_ranking(const App *app, const Surfaces *surfaces) {
    const ParamRanking *ranking = &surfaces->ranking;
    if (model_unready(app->model->fitted, app->outcome))
        return false;
    return page_outgrown(app, surfaces) ||
           (surfaces->page == MAP_TABLE &&
            (ranking->model != app->model || ranking->outcome != app->outcome ||
             !ranking->with_effects));
}

static void choose(const Choices *choices, Acquisition acquisition, Progress *progress, Pick *pick,
                   Error *error) {
    Request request = {.acquisition = acquisition, .cancel = &progress->cancel};
    if (progress->cancel ||
        !model_suggest(choices->model->fitted, &request, &pick->proposals, error))
        *pick = (Pick){0};
    if (proposal_of(pick) && model_ready(choices->model, choices->outcome))
        snapshot_predict(choices->model->snapshot, choices->outcome, proposal_of(pick)->point, 1,
                         &pick->posterior);
    progress->permille += 1000 / (RULE_LAYERS + 2);
}

static void compute_choices(void *data, Progress *progress) {
    Choices *choices = data;
    choose(choices, choices->acquisition, progress, &choices->next, &choices->refusal);
    const Setup *setup = &choices->model->study->setup;
    if (!model_ready(choices->model, choices->outcome) ||
        choices->outcome >= setup_objectives(setup))
        return;
    for (Layer rule = 0; choices->of_each_rule && rule < RULE_LAYERS; rule++)
        choose(choices, rule_of_layer(rule), progress, &choices->rules[rule], &(Error){0});
    choices->has_best =
        !progress->cancel &&
        snapshot_best(choices->model->snapshot, choices->outcome, choices->best, &choices->at_best);
}

static void release_choices(void *data) {
    Choices *choices = data;
    proposals_free(&choices->next.proposals);
    for (Layer rule = 0; rule < RULE_LAYERS; rule++)
        proposals_free(&choices->rules[rule].proposals);
    model_release(choices->model);
}

static const JobKind CHOOSING = {.label = "finding each maximum",
                                 .size = sizeof(Choices),
                                 .work = compute_choices,
                                 .release = release_choices};

const Choices *current_choices(const App *app, const Surfaces *surfaces) {
    const Choices *choices = &surfaces->choices;
    return choices->model && choices->model == app_model(app) && choices->outcome == app->outcome &&
                   choices->acquisition == app->acquisition
               ? choices
               : NULL;
}

void surfaces_work(App *app, Surfaces *surfaces) {
    SharedModel *model = app->model;
    /* The choices give way to a suggestion that the user is waiting for. */
    bool settled = app_model(app) && !jobs_state(app->jobs).holds_keys;
    if (!settled)
        jobs_cancel(app->jobs, &CHOOSING);
    /* A slice under way is left to finish, so that a held key still shows movement. */
    if (!model || !model_suits(model, app_study(app)) || jobs_running(app->jobs, &SLICING))
        return;
    if (needs_ranking(app, surfaces) && !jobs_running(app->jobs, &RANKING)) {
        ParamRanking ranking = {.model = model_hold(model),
                                .outcome = app->outcome,
                                .with_effects = surfaces->page == MAP_TABLE};
        jobs_start(app->jobs, &RANKING, &ranking, &surfaces->ranking);
    }
    if (jobs_running(app->jobs, &RANKING) && page_outgrown(app, surfaces))
        return; /* The axes are about to change. */
    SliceSpec cuts[MOST_PROFILES];
    int count = wanted_cuts(app, surfaces, cuts);
    if (!sheets_are(surfaces, model, cuts, count)) {
        draft_first(surfaces, model, cuts, count);
        Sheets sheets = {.count = count, .tabled = surfaces->page == MAP_TABLE};
        for (int i = 0; i < count; i++)
            sheets.slices[i] = slice_new(model, &cuts[i]);
        jobs_start(app->jobs, &SLICING, &sheets, &surfaces->sheets);
    } else if (settled && !current_choices(app, surfaces) && !jobs_running(app->jobs, &CHOOSING)) {
        Choices choices = {.model = model_hold(model),
                           .outcome = app->outcome,
                           .acquisition = app->acquisition,
                           .of_each_rule = surfaces->rules == RULES_EACH};
        jobs_start(app->jobs, &CHOOSING, &choices, &surfaces->choices);
    }
}

static void clear_readout(CursorReadout *readout) {
    constraints_free(readout->constraints);
    computed_free(readout->computed);
    model_release(readout->model);
}

const CursorReadout *read_cursor(const App *app, Surfaces *surfaces) {
    CursorReadout *readout = &surfaces->readout;
    const SliceSpec *cut = &surfaces->cut;
    if (!app->model || !model_suits(app->model, app_study(app)))
        return NULL;
    const Setup *setup = &app->model->study->setup;
    if (readout->model != app->model) {
        clear_readout(readout);
        readout->model = model_hold(app->model);
        readout->constraints = constraints_new(setup, &(Error){0});
        readout->computed = computed_new(setup, &(Error){0});
    } else if (cut_equal(&readout->cut, cut, surfaces->width) &&
               point_equal(&setup->space, readout->cut.through, cut->through)) {
        return readout;
    }
    readout->cut = *cut;
    readout->permitted = cut_point(cut, setup, readout->constraints, readout->point);
    readout->modelled = model_ready(readout->model, cut->outcome);
    readout->truth = readout->exact = NAN;
    if (setup->outcomes[cut->outcome].formula)
        readout->exact = computed_value(readout->computed, cut->outcome, readout->point);
    if (readout->modelled)
        snapshot_detail(readout->model->snapshot, cut->outcome, readout->point, &readout->detail);
    readout->beside = outcome_beside(app, surfaces);
    if (readout->beside >= 0)
        snapshot_detail(readout->model->snapshot, readout->beside, readout->point,
                        &readout->beside_detail);
    if (!readout->permitted)
        readout->beside_detail.posterior.better = readout->beside_detail.others = 0;
    if (!readout->permitted) /* A result there could not be the best. */
        readout->detail.posterior.better = readout->detail.others = 0;
    if (cut->truth)
        problem_values(setup, readout->point, 1, &readout->truth);
    return readout;
}

void surfaces_release(void *state) {
    Surfaces *surfaces = state;
    release_sheets(&surfaces->sheets);
    release_ranking(&surfaces->ranking);
    free(surfaces->flags);
    free(surfaces->parallel.lines.items);
    release_choices(&surfaces->choices);
    clear_readout(&surfaces->readout);
    opening_release(&surfaces->opening);
}
