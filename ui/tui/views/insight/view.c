/* The Insight view: finding the answers, where each goes, and the settings to suppose. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/specification.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/views/insight/insight.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>
#include <string.h>

enum { ROOMY_WIDTH = 140, ROOMY_HEIGHT = 38 };
enum {
    ASK_STOP,
    ASK_MATTERS,
    ASK_TRUST,
    ASK_WHY,
    ASK_WHAT_IF,
    ASK_BOUNDS,
    ASK_PRIORS,
    QUESTION_COUNT
};

static const struct {
    const char *brief, *title;
    Answer *answer;
} QUESTIONS[QUESTION_COUNT] = {
    {"Stop now?", "Should I stop?", answer_stop},
    {"What matters?", "Which parameters matter, and how?", answer_matters},
    {"Trust it?", "Can I trust the model?", answer_trust},
    {"Why this?", "Why this point?", answer_why},
    {"What if?", "What would happen here?", answer_what_if},
    {"At a bound?", "Is the best pressed against a bound?", answer_bounds},
    {"Known before?", PRIORS_QUESTION, answer_priors},
};

static void find(void *data, Progress *progress) {
    ModelAnswers *answers = data;
    answers->findings =
        findings_pictured(answers->model->fitted, answers->findings.outcome, &progress->cancel);
    answers->priors = priors_find(answers->model->fitted);
}

static void release_answers(void *data) {
    ModelAnswers *answers = data;
    findings_free(&answers->findings);
    priors_free(&answers->priors);
    model_release(answers->model);
}

static const JobKind FINDING = {.label = "questioning the model",
                                .size = sizeof(ModelAnswers),
                                .work = find,
                                .release = release_answers};

static const char *unless_fitted(const App *app) {
    return app->model && app->outcome < app->model->study->setup.outcome_count
               ? NULL
               : "the model is being fitted";
}

static int count_priors(const App *app) {
    return app_study(app)->source_count + app_study(app)->setup.hunch_count;
}

static int count_questions(const App *app) {
    return count_priors(app) ? QUESTION_COUNT : ASK_PRIORS;
}

static void update(App *app, void *state) {
    Insight *insight = state;
    insight->questions.rows = count_questions(app);
    insight->questions.selected = min_int(insight->questions.selected, count_questions(app) - 1);
    if (unless_fitted(app) || jobs_running(app->jobs, &FINDING) ||
        (insight->answers.model == app->model && insight->answers.findings.outcome == app->outcome))
        return;
    ModelAnswers answers = {.model = model_hold(app->model), .findings.outcome = app->outcome};
    jobs_start(app->jobs, &FINDING, &answers, &insight->answers);
}

static void release(void *state) {
    release_answers(&((Insight *)state)->answers);
}

/* Older answers stand in while new ones are sought. */
static const char *unless_found(const App *app) {
    const ModelAnswers *answers = &((const Insight *)view_state(app))->answers;
    bool answered = answers->model && answers->findings.outcome == app->outcome &&
                    model_suits(answers->model, app_study(app));
    return unless_fitted(app) ?: answered ? NULL : "the model is being questioned";
}

static const char *unless_answered(const App *app) {
    const ModelAnswers *answers = &((const Insight *)view_state(app))->answers;
    return unless_fitted(app) ?: model_unready(app->model->fitted, app->outcome) ?: unless_found(app) ?:
           model_unready(answers->model->fitted, app->outcome) ? "the model is being questioned" : NULL;
}

static void draw_question(const App *app, Insight *insight, int question, Canvas canvas) {
    const Setup *setup = &app_study(app)->setup;
    const char *asked = question == ASK_STOP ? insight->answers.findings.stop_question : NULL;
    Canvas inside = canvas_inset(
        panel_draw(&canvas, INK_STRONG, "%s", asked ?: QUESTIONS[question].title), 1, 0);
    const char *refusal = (question == ASK_PRIORS ? unless_found : unless_answered)(app);
    Phrase badge = {0};
    if (question == ASK_WHY && app->trial)
        phrase_add(&badge, canvas.grid->recording ? "trial %d" : "trial %d · - + others",
                   app->trial);
    else if (setup->outcome_count > 1 && question != ASK_PRIORS)
        phrase_add(&badge, "%s", setup->outcomes[app->outcome].name);
    if (*badge.text)
        panel_badge(canvas, STYLE(INK_DIM), badge.text);
    if (refusal)
        draw_notice(inside, refusal);
    else
        QUESTIONS[question].answer(app, insight, inside);
}

static Phrase stop_gist(const Study *study, const Findings *findings) {
    const Headroom *headroom = &findings->headroom;
    if (!findings->objective) {
        OutcomeTally tally = outcome_tally(study, findings->outcome);
        return outcome_is_tracked(&study->setup.outcomes[findings->outcome])
                   ? phrase_of("%d result%s", tally.results, plural(tally.results))
                   : phrase_of("%d of %d", tally.met, tally.results);
    }
    if (headroom->kind == HEADROOM_UNMODELLED)
        return phrase_of(findings->predicted.none ? "none yet" : "trial %d",
                         findings->predicted.prediction.trial);
    if (headroom->kind == HEADROOM_BOUNDED || headroom->gain > 0)
        return phrase_of(headroom->kind == HEADROOM_BOUNDED ? "up to %s" : "%s off",
                         number_rounded(headroom->gain, 2).text);
    return phrase_of(!headroom->gain                       ? "none left"
                     : headroom->kind == HEADROOM_COMPUTED ? "computed"
                     : headroom->kind == HEADROOM_NO_BEST  ? "not yet"
                                                           : "cannot say");
}

/* An answer in a word or two. */
static Phrase gist(const App *app, const Insight *insight, int question) {
    const Study *study = insight->answers.model->study;
    const Findings *findings = &insight->answers.findings;
    const Effect *most = findings->importance.items;
    int pressed = 0;
    switch (question) {
    case ASK_STOP:
        return stop_gist(study, findings);
    case ASK_MATTERS:
        return findings->importance.count ? phrase_of("%.0f%% %s", 100 * most->share,
                                                      study->setup.space.params[most->param].name)
                                          : (Phrase){0};
    case ASK_TRUST:
        return trust_verdict(&findings->trust)
                   ? phrase_of("explains %.0f%%", floor(100 * fmax(0, findings->trust.explained)))
                   : phrase_of("%s", findings->trust.count ? "too early" : "");
    case ASK_WHY:
        return app->trial ? phrase_of("trial %d", app->trial) : (Phrase){0};
    case ASK_WHAT_IF:
        return phrase_of("%s", supposed_point(insight) == insight->typed ? "as typed"
                               : supposed_point(insight)                 ? "at the best"
                                                                         : "");
    case ASK_BOUNDS:
        while (findings->any_pressed && !findings->pressed[pressed])
            pressed++;
        return phrase_of("%s", findings->any_pressed      ? study->setup.space.params[pressed].name
                               : findings->predicted.none ? ""
                                                          : "no");
    default:
        return phrase_of("%d in all", count_priors(app));
    }
}

static const char *brief_question(const App *app, int question) {
    const Outcome *outcome = &app_study(app)->setup.outcomes[app->outcome];
    return question != ASK_STOP             ? QUESTIONS[question].brief
           : outcome_is_tracked(outcome)    ? "Its results"
           : !outcome_is_objective(outcome) ? "In spec?"
           : suits_freeze_thaw(app)         ? "Which run?"
                                            : QUESTIONS[question].brief;
}

/* Each question, with the gist of its answer where there is room. */
static void draw_menu(const App *app, Insight *insight, Canvas canvas) {
    Canvas inside = insight->menu = panel_box(canvas, INK_STRONG, "Ask");
    insight->pitch = clamp_int((inside.height + 1) / count_questions(app), 1, 3);
    for (int question = 0; question < count_questions(app); question++) {
        Canvas entry = cut_top(&inside, insight->pitch);
        bool selected = question == insight->questions.selected;
        entry.height = min_int(entry.height, 2);
        if (selected)
            draw_fill(entry, ' ', STYLE(0, INK_CHOSEN, LIT));
        draw_text(entry, 1, 0, STYLE(selected ? INK_STRONG : INK_TEXT),
                  brief_question(app, question));
        if (!unless_answered(app))
            draw_text(entry, 1, 1, STYLE(INK_MODEL), gist(app, insight, question).text);
    }
}

static void draw_all(const App *app, Insight *insight, Canvas canvas) {
    bool answered = !unless_answered(app);
    Canvas left = cut_share(&canvas, 3);
    int bounds = answered ? bounds_rows(insight, canvas_inset(left, 2, 0)) : 1;
    bool objective = app->outcome < setup_objectives(&app_study(app)->setup);
    bounds = objective ? min_int(bounds + 2, left.height / 3) : 0;
    draw_question(app, insight, ASK_STOP, cut_top(&left, (left.height - bounds) / 2));
    if (bounds)
        draw_question(app, insight, ASK_BOUNDS, cut_top(&left, bounds));
    draw_question(app, insight, ASK_TRUST, left);
    int priors = count_priors(app)
                     ? min_int(2 + 2 * count_priors(app) + insight->answers.priors.remarks.count,
                               canvas.height / 4)
                     : 0;
    int matters = answered ? 2 + matters_rows(insight, canvas_inset(canvas, 2, 0)) : 0;
    Canvas bottom = cut_bottom(&canvas, clamp_int(canvas.height - priors - matters,
                                                  canvas.height / 3, canvas.height * 9 / 20));
    if (priors)
        draw_question(app, insight, ASK_PRIORS, cut_bottom(&canvas, priors));
    draw_question(app, insight, ASK_MATTERS, canvas);
    draw_question(app, insight, ASK_WHY, cut_left(&bottom, bottom.width * 5 / 9));
    draw_question(app, insight, ASK_WHAT_IF, bottom);
}

static void draw(App *app, void *state, Canvas canvas) {
    enum { MENU_WIDTH = 17 };
    Insight *insight = state;
    insight->roomy = canvas.width >= ROOMY_WIDTH && canvas.height >= ROOMY_HEIGHT;
    insight->menu = (Canvas){0};
    if (insight->roomy) {
        draw_all(app, insight, canvas);
        return;
    }
    draw_menu(app, insight, cut_left(&canvas, MENU_WIDTH));
    draw_question(app, insight, insight->questions.selected, canvas);
}

static void select_question(App *app) {
    Insight *insight = view_state(app);
    if (!listing_key(&insight->questions, &app->key) && app->key.kind == KEY_CLICKED &&
        canvas_holds(insight->menu, app->key.x, app->key.y))
        insight->questions.selected =
            min_int((app->key.y - insight->menu.y) / insight->pitch, count_questions(app) - 1);
}

static const char *unless_listed(const App *app) {
    return ((const Insight *)view_state(app))->roomy ? "every answer is in sight" : NULL;
}

static void scroll_effects(App *app) {
    Insight *insight = view_state(app);
    int step = key_is(&app->key, "Left") ? -1 : 1;
    bool priors_alone = !insight->roomy && insight->questions.selected == ASK_PRIORS;
    if (priors_alone || insight->roomy)
        insight->first_prior += step;
    if (!priors_alone) {
        insight->first_effect += step;
        insight->questions.selected = ASK_MATTERS;
    }
}

static bool submit_supposition(App *app, Form *form, Error *error) {
    Insight *insight =
        app_state(app, suits_plain_study(app) ? &INSIGHT_VIEW : &CURVES_INSIGHT_VIEW);
    const Space *space = &app_study(app)->setup.space;
    double point[MAX_PARAMS];
    if (!read_what_if_form(form, space, point, error))
        return false;
    for (int i = 0; i < space->count; i++)
        if (!param_applies(space, i, point))
            point[i] = NAN;
    if (!entry_point(space, &(Typed){0}, point, error))
        return false;
    memcpy(insight->typed, point, space->count * sizeof *point);
    insight->typed_width = space->count;
    insight->questions.selected = ASK_WHAT_IF;
    return true;
}

static void open_supposition_form(App *app) {
    open_what_if_form(app, supposed_point(view_state(app)), submit_supposition);
}

static const KeyAction ACTIONS[] = {
    {"question", "Up Down WheelUp WheelDown", "show another answer, in a small window",
     select_question, unless_listed, 0, "question"},
    {"what if", "g", "predict the result at settings that you type", open_supposition_form,
     unless_answered, 0, "what if"},
    {"effects", "Left Right", "show the other parameters' effects, or the other sources",
     scroll_effects},
    {0},
};

#define INSIGHT_PARTS                                                                 \
    .name = "Insight", .state_size = sizeof(Insight), .update = update, .draw = draw, \
    .mouse = select_question, .release = release, .actions = ACTIONS

const View INSIGHT_VIEW = {
    INSIGHT_PARTS,
    .suits = suits_plain_study,
    .about = "What the model has to say. A parameter's share is of the variation in the "
             "predictions, and its line is the prediction averaged over the other parameters. The "
             "model is checked by predicting each result from the others: the nearer the diagonal, "
             "the better. In a distribution, the green area is the chance of a new best.",
};

const View CURVES_INSIGHT_VIEW = {
    INSIGHT_PARTS,
    .suits = suits_freeze_thaw,
    .about =
        "What the model has to say of a run's last epoch. A parameter's share is of the variation "
        "in the forecasts, and its line is the forecast averaged over the other parameters. The "
        "model is checked by predicting each run from the others: the nearer the diagonal, the "
        "better. In a distribution, the green area is the chance of a new best.",
};
