/* Which kind of picture the Surfaces view shows, on which axes, and how closely. */
#include "core/domain/results.h"
#include "core/search/turn.h"
#include "models/support/stats.h"
#include "ui/tui/views/surfaces/surfaces.h"

#include <assert.h>
#include <math.h>

enum { ZOOM_STEP = 2, MOST_ZOOM = 4 };

/* A context has a range to draw once the trials have differed in it. */
static bool can_be_axis(const Param *param) {
    return !param->context || (param->kind == PARAM_CATEGORY ? param_choices(param) > 1
                                                             : isfinite(param->high - param->low) &&
                                                                   param->low < param->high);
}

/* The next parameter after `from` that is on no axis, or -1. A context may be put on an axis, but
 * the slice is never moved along one. */
static int next_off_axes(const Surfaces *surfaces, const Space *space, int from, bool for_axis) {
    for (int step = 1; step <= space->count; step++) {
        int i = (from + step) % space->count;
        if (cut_has_axis(&surfaces->cut, i))
            continue;
        if (!for_axis               ? !space->params[i].context
            : surfaces->cut.ternary ? surfaces->suited.mixture.is_part[i]
                                    : can_be_axis(&space->params[i]))
            return i;
    }
    return -1;
}

static void keep_held(Surfaces *surfaces, const Space *space) {
    if (surfaces->held < 0 || cut_has_axis(&surfaces->cut, surfaces->held))
        surfaces->held = next_off_axes(surfaces, space, -1, false);
}

static void remember_axes(Surfaces *surfaces, bool by_user) {
    const SliceSpec *cut = &surfaces->cut;
    surfaces->axes[surfaces->page] = (PageAxes){.known = true,
                                                .by_user = by_user,
                                                .across = cut->across,
                                                .up = cut->up,
                                                .third = cut->third};
}

static bool axes_suit(const Surfaces *surfaces, const Space *space) {
    for (int i = 0; i < space->count; i++)
        if (cut_has_axis(&surfaces->cut, i) &&
            !(surfaces->cut.ternary ? surfaces->suited.mixture.is_part[i]
                                    : can_be_axis(&space->params[i])))
            return false;
    return true;
}

static void turn_to(Surfaces *surfaces, const Space *space, MapKind page) {
    SliceSpec *cut = &surfaces->cut;
    const PageAxes *axes = &surfaces->axes[page];
    if (page != surfaces->page || !axes->known) {
        cut->across = axes->across;
        cut->up = axes->up;
        cut->third = axes->third;
    }
    surfaces->page = page;
    cut->ternary = page == MAP_TERNARY;
    if (!axes->known || !axes_suit(surfaces, space)) {
        map_axes(page, space, &surfaces->suited.mixture, surfaces->order, cut);
        remember_axes(surfaces, false);
        surfaces->held = -1;
    }
    keep_held(surfaces, space);
}

static void start_afresh(Surfaces *surfaces, const Space *space) {
    surfaces->width = space->count;
    surfaces->contexts = context_count(space);
    surfaces->placed = false;
    surfaces->ordered_results = surfaces->cut.zoom = 0;
    for (MapKind kind = 0; kind < MAP_KIND_COUNT; kind++)
        surfaces->axes[kind] = (PageAxes){0};
    for (int i = 0; i < space->count; i++)
        surfaces->cut.through[i] =
            space->params[i].context ? NAN : param_at(&space->params[i], 0.5);
}

/* The space may have changed which of them vary, so the order is kept only as far as it holds. */
static void keep_order(Surfaces *surfaces, const Space *space, bool afresh) {
    Effect effects[MAX_PARAMS];
    Importance was = {.items = effects};
    while (!afresh && surfaces->order[was.count] >= 0) {
        effects[was.count] = (Effect){.param = surfaces->order[was.count]};
        was.count++;
    }
    params_by_importance(space, &was, surfaces->order);
}

static int place_among(const MapChoice *suited, MapKind kind) {
    for (int i = 0; i < suited->count; i++)
        if (suited->kinds[i] == kind)
            return i;
    return -1;
}

/* Other views that use the cursor know only maps, and starting points go on one. */
static MapKind wanted_page(const App *app, const Surfaces *surfaces) {
    MapKind first = surfaces->suited.kinds[0];
    if (app->view != &SURFACES_VIEW || opening_applies(app))
        return first == MAP_TERNARY ? first : MAP_SLICE;
    return surfaces->page_chosen && place_among(&surfaces->suited, surfaces->chosen_page) >= 0
               ? surfaces->chosen_page
               : first;
}

static RulesShown rules_shown(const App *app, const Surfaces *surfaces) {
    const Setup *setup = &app_study(app)->setup;
    const Outcome *first = &setup->outcomes[0];
    if (!app->model || !model_suits(app->model, app_study(app)))
        return surfaces->rules;
    bool awaits_model = !model_ready(app->model, 0) && setup_objectives(setup) == 1 &&
                        first->goal != GOAL_TARGET && !first->formula;
    if (awaits_model ||
        turn_may_seek_information(app->model->snapshot, app->acquisition ?: setup->acquisition))
        return app->outcome ? RULES_NONE : RULES_EACH;
    return RULES_IN_USE;
}

/* About one for each pixel of the page's rules, whose surfaces are the sharpest. */
static int wanted_samples(const App *app, const Surfaces *surfaces) {
    enum { SMALL = 25, LARGE = 49, MOST_SMALL_WIDTH = 180 };
    if (surfaces->page == MAP_PROFILES)
        return PLANE_SAMPLES;
    if (app->view != &SURFACES_VIEW || app->headless || surfaces->cut.up < 0 ||
        surfaces->cut.ternary)
        return 0;
    if (app->maximised)
        return LARGE;
    return surfaces->rules == RULES_EACH && app->body.width <= MOST_SMALL_WIDTH ? SMALL : 0;
}

void page_update(const App *app, Surfaces *surfaces) {
    const Setup *setup = &app_study(app)->setup;
    const Space *space = &setup->space;
    bool afresh = surfaces->width != space->count || surfaces->contexts != context_count(space);
    if (afresh)
        start_afresh(surfaces, space);
    if (afresh || surfaces->suited_revision != app->revision) {
        surfaces->suited = map_choice(setup);
        surfaces->suited_revision = app->revision;
        keep_order(surfaces, space, afresh);
    }
    turn_to(surfaces, space, wanted_page(app, surfaces));
    if (unless_zoomable(app))
        surfaces->cut.zoom = 0;
    surfaces->rules = rules_shown(app, surfaces);
    surfaces->cut.in_use = surfaces->rules == RULES_IN_USE;
    surfaces->cut.scored = app->view == &SURFACES_VIEW;
    surfaces->cut.samples = wanted_samples(app, surfaces);
}

bool page_outgrown(const App *app, const Surfaces *surfaces) {
    bool several = surfaces->order[0] >= 0 && surfaces->order[1] >= 0 && surfaces->order[2] >= 0;
    int results = study_count(app->model->study, TRIAL_DONE);
    return several && !opening_applies(app) && results + 1 >= 2 * surfaces->ordered_results;
}

/* Axes that changed with every result could not be followed, and those in use are left alone. */
void page_reorder(const App *app, Surfaces *surfaces) {
    const ParamRanking *ranking = &surfaces->ranking;
    if (!model_suits(ranking->model, app_study(app)) || !page_outgrown(app, surfaces) ||
        surfaces->width != app_study(app)->setup.space.count)
        return;
    surfaces->ordered_results = study_count(app->model->study, TRIAL_DONE) + 1;
    params_by_importance(&app_study(app)->setup.space, &ranking->importance, surfaces->order);
    for (MapKind kind = 0; kind < MAP_KIND_COUNT; kind++)
        surfaces->axes[kind].known &=
            surfaces->axes[kind].by_user || (surfaces->placed && kind == surfaces->page);
}

/* Fills params[space.count] with all that have a profile, and gives the place of the cursor's. */
static int list_profiles(const App *app, const Surfaces *surfaces, int *params, int *place) {
    const Space *space = &app_study(app)->setup.space;
    const SliceSpec *cut = &surfaces->cut;
    int count = 0;
    for (const int *i = surfaces->order; *i >= 0; i++)
        if (param_applies(space, *i, cut->through) || *i == cut->across)
            params[count++] = *i;
    for (int i = 0; i < space->count; i++)
        if (!param_varies(&space->params[i]) &&
            (i == cut->across || (space->params[i].context && can_be_axis(&space->params[i]))))
            params[count++] = i;
    for (*place = 0; *place < count && params[*place] != cut->across;)
        ++*place;
    assert(*place < count);
    return count;
}

int page_profiles(const App *app, const Surfaces *surfaces, int most, int *params, Phrase *which) {
    int all[MAX_PARAMS], place, count = list_profiles(app, surfaces, all, &place);
    int first = place / most * most, shown = min_int(count - first, most);
    for (int i = 0; i < shown; i++)
        params[i] = all[first + i];
    if (which && shown < count)
        phrase_add(which, ", %d–%d of %d", first + 1, first + shown, count);
    return shown;
}

void next_profile(App *app, int step) {
    Surfaces *surfaces = surfaces_of(app);
    int all[MAX_PARAMS], place, count = list_profiles(app, surfaces, all, &place);
    surfaces->cut.across = all[(place + step + count) % count];
    remember_axes(surfaces, true);
}

int outcome_beside(const App *app, const Surfaces *surfaces) {
    const Setup *setup = &app_study(app)->setup;
    for (int step = 1; surfaces->rules == RULES_IN_USE && step < setup->outcome_count; step++) {
        int k = (app->outcome + step) % setup->outcome_count;
        if (!outcome_is_tracked(&setup->outcomes[k]) && app->model &&
            model_suits(app->model, app_study(app)) && !model_unready(app->model->fitted, k))
            return k;
    }
    return -1;
}

const char *show_page(App *app, int index) {
    Surfaces *surfaces = surfaces_of(app);
    cursor_update(app, surfaces);
    if (index >= surfaces->suited.count)
        return NULL;
    surfaces->page_chosen = true;
    surfaces->chosen_page = surfaces->suited.kinds[index];
    return map_kind_name(surfaces->chosen_page);
}

void next_page(App *app) {
    Surfaces *surfaces = surfaces_of(app);
    const MapChoice *suited = &surfaces->suited;
    int index = (place_among(suited, surfaces->page) + 1) % suited->count;
    remember_axes(surfaces, surfaces->axes[surfaces->page].by_user);
    const char *name = show_page(app, index);
    app_maximise(app, 0);
    app_say(app, INK_ACCENT, "%s; v goes on to the %s", name,
            map_kind_name(suited->kinds[(index + 1) % suited->count]));
}

const char *unless_pages(const App *app) {
    return opening_applies(app)                 ? "there are too few results for other pictures"
           : surfaces_of(app)->suited.count < 2 ? "one parameter has only this picture"
                                                : NULL;
}

const char *unless_zoomable(const App *app) {
    const Surfaces *surfaces = surfaces_of(app);
    const Space *space = &app_study(app)->setup.space;
    if (app->view != &SURFACES_VIEW || opening_applies(app) || surfaces->page == MAP_TABLE)
        return "this picture has no zoom";
    for (int i = 0; i < space->count; i++)
        if ((surfaces->page == MAP_PROFILES || cut_has_axis(&surfaces->cut, i)) &&
            (surfaces->cut.ternary || !axis_of_param(&space->params[i]).choices))
            return NULL;
    return "levels cannot be zoomed";
}

void change_zoom(App *app) {
    SliceSpec *cut = &surfaces_of(app)->cut;
    cut->zoom = cut->zoom < MOST_ZOOM ? cut->zoom + ZOOM_STEP : 0;
    for (int i = 0; i < surfaces_of(app)->width; i++)
        cut->centre[i] = cut->through[i];
}

const char *unless_plane(const App *app) {
    const Surfaces *surfaces = surfaces_of(app);
    return surfaces->cut.up >= 0 ||
                   next_off_axes(surfaces, &app_study(app)->setup.space, -1, true) >= 0
               ? NULL
               : "this study has one parameter";
}

const char *unless_held(const App *app) {
    return surfaces_of(app)->held >= 0 ? NULL : "every parameter is on an axis";
}

/* x brings a part in at the right, and passes the one there on to the left. With no other part to
 * bring in, the corners change places. */
static void change_corner(SliceSpec *cut, bool across, int next) {
    int *corner = across ? &cut->across : &cut->up, was = *corner;
    *corner = next >= 0 ? next : cut->third;
    if (across || next < 0)
        cut->third = was;
}

/* With nothing held, x swaps the axes. y also passes through having no second axis. */
void change_axis(App *app) {
    Surfaces *surfaces = surfaces_of(app);
    SliceSpec *cut = &surfaces->cut;
    const Space *space = &app_study(app)->setup.space;
    int *axis = key_is(&app->key, "x") ? &cut->across : &cut->up;
    int next = next_off_axes(surfaces, space, *axis, true);
    if (cut->ternary) {
        change_corner(cut, axis == &cut->across, next);
    } else if (axis == &cut->up) {
        cut->up = next > cut->up ? next : -1;
    } else if (next >= 0) {
        cut->across = next;
    } else {
        next = cut->up;
        cut->up = cut->across;
        cut->across = next;
    }
    if (surfaces->page == MAP_PROFILES && cut->up >= 0) {
        surfaces->page = surfaces->chosen_page = MAP_SLICE;
        surfaces->page_chosen = true;
    }
    remember_axes(surfaces, true);
    keep_held(surfaces, space);
    if (*axis >= 0 && space->params[*axis].context)
        app_say(app, INK_ACCENT, "%s is only looked along: suggestions keep the context at hand",
                space->params[*axis].name);
}

void change_held(App *app) {
    Surfaces *surfaces = surfaces_of(app);
    surfaces->held = next_off_axes(surfaces, &app_study(app)->setup.space, surfaces->held, false);
    app_say(app, INK_ACCENT, ", and . now move %s",
            app_study(app)->setup.space.params[surfaces->held].name);
}
