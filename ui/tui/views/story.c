#include "ui/tui/views/story.h"

#include "core/model/model.h"
#include "core/study/problems.h"
#include "models/support/stats.h"
#include "ui/tui/widgets/panel.h"
#include "ui/tui/widgets/plot.h"

#include <math.h>

static const int TRIALS_AT[STORY_MOMENTS] = {4, 7, STORY_TRIALS};

static void predict(Story *story, int moment, const Model *model) {
    Posterior posteriors[STORY_SAMPLES];
    snapshot_predict(model_snapshot(model), 0, story->x, STORY_SAMPLES, posteriors);
    for (int i = 0; i < STORY_SAMPLES; i++) {
        story->moments[moment].mean[i] = posteriors[i].mean;
        story->moments[moment].low[i] = posteriors[i].low;
        story->moments[moment].high[i] = posteriors[i].high;
    }
}

/* Suggests and measures one more trial. */
static bool take_step(Story *story, Study *study, const Model *model, Progress *progress) {
    Proposals next;
    if (!model_suggest(model, &(Request){.cancel = &progress->cancel}, &next, &(Error){0}))
        return false;
    Trial *trial = study_add(study, study->count + 1, next.items[0].point);
    trial->status = TRIAL_DONE;
    story->settings[study->count - 1] = trial->point[0];
    story->results[study->count - 1] = trial->values[0] = problem_measure(&study->setup, trial);
    proposals_free(&next);
    return true;
}

void story_compute(void *data, Progress *progress) {
    Story *story = data;
    Setup setup = {.seed = 1};
    problem_setup(problem_find("hills"), &setup);
    problem_declare_exact(&setup);
    Study *study = study_new(&setup);
    Axis axis = axis_of_param(&study->setup.space.params[0]);
    for (int i = 0; i < STORY_SAMPLES; i++)
        story->x[i] = heatmap_sample(&axis, i, STORY_SAMPLES);
    problem_values(&study->setup, story->x, STORY_SAMPLES, story->truth);
    story->told = true;
    for (int moment = 0; story->told && moment < STORY_MOMENTS;) {
        Model *model = model_fit(study);
        if (study->count == TRIALS_AT[moment])
            predict(story, moment++, model);
        story->told = take_step(story, study, model, progress);
        model_free(model);
    }
    study_free(study);
}

static Chart *moment_chart(const Story *story, int moment) {
    Axis values = axis_empty(false);
    for (int i = 0; i < STORY_SAMPLES; i++)
        axis_include(&values, story->truth[i]);
    Chart *chart = chart_new((Axis){.low = story->x[0], .high = story->x[STORY_SAMPLES - 1]},
                             axis_padded(values, 0.15));
    int count = TRIALS_AT[moment], best = 0;
    chart_band(chart, PEN(.ink = INK_MODEL), story->x, story->moments[moment].low,
               story->moments[moment].high, STORY_SAMPLES);
    chart_line(chart, PEN(.ink = INK_GOAL, .label = "truth"), story->x, story->truth,
               STORY_SAMPLES);
    chart_line(chart, PEN(.ink = INK_MODEL, .label = "model", .strong = true), story->x,
               story->moments[moment].mean, STORY_SAMPLES);
    for (int i = 0; i < count; i++) {
        best = story->results[i] > story->results[best] ? i : best;
        chart_point(chart, PEN(.ink = INK_STRONG, .marker = L'●'), story->settings[i],
                    story->results[i], 0);
    }
    if (moment + 1 < STORY_MOMENTS)
        chart_rule(chart, PEN(.ink = INK_WARN, .label = "next"), ALONG_X, story->settings[count]);
    else
        chart_point(chart, PEN(.ink = INK_GOOD, .marker = L'★', .label = "best", .strong = true),
                    story->settings[best], story->results[best], 0);
    return chart;
}

void draw_story(const Story *story, Canvas canvas) {
    static const char *const LESSONS[STORY_MOMENTS] = {"a model, and how unsure it is",
                                                       "each trial goes where it tells most",
                                                       "the best that it has found"};
    for (int moment = 0; moment < STORY_MOMENTS; moment++) {
        Canvas panel = cut_top(&canvas, canvas.height / (STORY_MOMENTS - moment));
        Canvas inside = panel_draw(&panel, INK_STRONG, "After %d trials", TRIALS_AT[moment]);
        panel_badge(panel, STYLE(INK_DIM), LESSONS[moment]);
        if (story->told)
            plot_chart(inside, moment_chart(story, moment), 0);
    }
}
