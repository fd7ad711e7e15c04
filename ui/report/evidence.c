#include "ui/report/evidence.h"

#include "models/support/stats.h"
#include "ui/present/chart/svg_chart.h"
#include "ui/present/curves_chart.h"
#include "ui/present/insight_charts.h"
#include "ui/present/maps/choice.h"
#include "ui/present/maps/front.h"
#include "ui/present/maps/maps.h"
#include "ui/present/priors.h"
#include "ui/present/progress_chart.h"
#include "ui/report/html.h"
#include "ui/report/listing.h"

#include <math.h>
#include <stdlib.h>
#include <wchar.h>

/* In pixels: beside a topic's words, on a phone, and as one or two thirds of a row. */
enum { WIDE = 720, NARROW = 360, SMALL = 330, DOUBLE = 684 };
enum { MOST_MARKS = 600, MOST_EFFECTS = 12, MOST_RANGES = 150, MOST_LEVELS = 16 };
/* Below this share, only an objective's effect is drawn. */
static const double SLIGHT = 0.005;

/* Beyond MOST_MARKS of a kind a picture gains nothing but size. Returns whether any went. */
static bool thin_points(Chart *chart) {
    bool thinned = false;
    for (ChartSeries *series = chart->series; series < chart->series + chart->count; series++) {
        if (series->kind != SERIES_POINTS || series->count <= MOST_MARKS)
            continue;
        for (long i = 0; i < MOST_MARKS; i++)
            series->points[i] = series->points[i * series->count / MOST_MARKS];
        series->count = MOST_MARKS;
        thinned = true;
    }
    return thinned;
}

static bool has_points_off_scale(const Chart *chart) {
    for (const ChartSeries *series = chart->series; series < chart->series + chart->count; series++)
        for (int i = 0; series->kind == SERIES_POINTS && i < series->count; i++) {
            Placed placed;
            if (chart_place(chart, &series->pen, series->points[i], &placed) && placed.marker &&
                wcschr(L"△▽◁▷", (wchar_t)placed.marker))
                return true;
        }
    return false;
}

static void put_svg(const Svg *svg, const StudyMap *map, const char *style, double width,
                    double height) {
    fprintf(svg->out, "<div class='%s'>", style);
    svg_begin(svg, width, height, map->title.text);
    svg_chart(svg, map->chart, (SvgBox){.width = width, .height = height}, map->options);
    svg_end(svg);
    fputs("</div>", svg->out);
}

/* A wide one is drawn again for a phone, where scaling would make its text too small. */
static void put_picture(const Svg *svg, const StudyMap *map, bool titled) {
    bool small = map->width <= SMALL, wide = map->width > 1.3 * NARROW;
    bool thinned = thin_points(map->chart);
    fputs(titled && wide ? "<figure class='double'>" : "<figure>", svg->out);
    if (titled)
        html_element(svg->out, "figcaption", "%s", map->title.text);
    put_svg(svg, map, wide ? "wide" : "", small ? SMALL : map->width, map->height);
    if (wide)
        put_svg(svg, map, "narrow", NARROW,
                axis_has_cells(&map->chart->y) ? map->height + 30 : fmin(map->height, NARROW));
    if (thinned)
        fputs("<small>Only an even sample of the results is drawn.</small> ", svg->out);
    if (has_points_off_scale(map->chart))
        fputs("<small>A triangle points to a result that lies off the scale.</small>", svg->out);
    fputs("</figure>\n", svg->out);
}

/* Frees the chart. */
static void take_picture(const Svg *svg, StudyMap map) {
    if (map.chart)
        put_picture(svg, &map, false);
    chart_free(map.chart);
}

/* A topic is a heading and its words; then, after beside(), what they are about. */
static void open_topic(FILE *out, const char *heading) {
    fputs("<div class='topic'><div>", out);
    html_element(out, "h3", "%s", heading);
}

static void beside(FILE *out) {
    fputs("</div><div>", out);
}

static void close_topic(FILE *out) {
    fputs("</div></div>\n", out);
}

static void put_words(FILE *out, const char *heading, const Sentences *words) {
    fputs("<div class='topic words'><div>", out);
    html_element(out, "h3", "%s", heading);
    beside(out);
    html_sentences(out, "p", words);
    close_topic(out);
}

static Chart *marked_front(const Study *study, const TrialFlags *flags, FrontLook look,
                           const Trial *picked) {
    Chart *chart = front_chart(study, flags, look);
    chart_point(
        chart,
        PEN(.name = phrase_of("trial %d", picked->id).text, .ink = INK_STRONG, .marker = L'★'),
        trial_result(&study->setup, picked, look.across, NULL),
        trial_result(&study->setup, picked, look.up, NULL), picked->id);
    return chart;
}

void evidence_of_front(const Svg *svg, const Study *study, const Recommendation *advice) {
    const Outcome *outcomes = study->setup.outcomes;
    int objectives = setup_objectives(&study->setup);
    if (objectives < 2 || !advice->usable)
        return;
    FILE *out = svg->out;
    TrialFlags *flags = flags_find(study, 0);
    fputs("<h2>The trade-offs<small>the Pareto front</small></h2>", out);
    for (int across = 0; across < objectives; across++)
        for (int up = across + 1; up < objectives; up++) {
            FrontLook look = {
                .across = across, .up = up, .numbered = true, .crowded = study->count > MOST_MARKS};
            open_topic(out,
                       phrase_of("%s against %s", outcomes[up].name, outcomes[across].name).text);
            if (up == 1)
                html_element(out, "p",
                             "The green trials are those%s that no other beats in every objective. "
                             "Among them, a gain in one costs something in another.",
                             space_has_context(&study->setup.space) ? " from a like context" : "");
            beside(out);
            take_picture(svg,
                         (StudyMap){.title = phrase_of("The Pareto front"),
                                    .chart = marked_front(study, flags, look, advice->picks->trial),
                                    .width = WIDE,
                                    .height = 380,
                                    .options = SVG_LEGEND});
            close_topic(out);
        }
    bool *on_front = allocate(study->count, sizeof *on_front);
    study_front(study, on_front);
    listing_trials(out, study, on_front, advice->picks->trial);
    free(on_front);
    free(flags);
}

static void put_progress(const Svg *svg, const Study *study, const Findings *findings) {
    FILE *out = svg->out;
    Chart *chart =
        progress_chart(study, findings->outcome,
                       (ProgressLook){.ceiling = findings->headroom.kind == HEADROOM_BOUNDED
                                                     ? findings->headroom.ceiling
                                                     : NAN,
                                      .room = MOST_MARKS / 2});
    if (!chart)
        return;
    open_topic(out, findings->stop_question ?: "Results");
    html_sentences(out, "p", &findings->stop);
    if (setup_objectives(&study->setup) > 1)
        html_sentences(out, "p", &findings->measured.remarks);
    beside(out);
    take_picture(svg, (StudyMap){.title = phrase_of("The results, and the best so far"),
                                 .chart = chart,
                                 .width = WIDE,
                                 .height = findings->objective ? 300 : 240,
                                 .options = SVG_LEGEND});
    close_topic(out);
}

static void put_curves(const Svg *svg, const Study *study, int outcome) {
    Chart *chart = curves_chart_of(study, outcome);
    if (!chart)
        return;
    open_topic(svg->out, "Learning curves");
    fputs("<p>A line for each run, with the leaders labelled. Those that end early were paused or "
          "stopped.</p>",
          svg->out);
    beside(svg->out);
    take_picture(svg, (StudyMap){.title = phrase_of("Learning curves"),
                                 .chart = chart,
                                 .width = WIDE,
                                 .height = outcome ? 260 : 380});
    close_topic(svg->out);
}

/* What the maps pass through is not always recommended. `name` must outlast the chart. */
static void name_star(Chart *chart, const char *name) {
    for (ChartSeries *series = chart->series; series < chart->series + chart->count; series++)
        if (series->pen.marker == L'★')
            series->pen.name = name;
}

static void put_maps(const Svg *svg, const Model *model, const Findings *findings,
                     const Recommendation *advice) {
    FILE *out = svg->out;
    const Trial *trial = advice->pick_count ? advice->picks->trial : NULL;
    const double *through = trial                      ? trial->point
                            : findings->predicted.none ? NULL
                                                       : findings->predicted.point;
    Phrase starred = trial
                         ? phrase_of("trial %d", trial->id)
                         : phrase_of("the %s", through ? "best prediction" : "middle of the space");
    StudyMaps maps = study_maps(model, findings->outcome, through, &findings->importance);
    for (int i = 0; i < maps.count; i++)
        name_star(maps.items[i].chart, starred.text);
    int small = 0;
    while (small < maps.count && maps.items[small].width <= SMALL)
        small++;
    if (small) {
        fputs("<div class='topic words'><h3>What if one setting changes?</h3>", out);
        html_element(out, "p",
                     "The prediction along each parameter, with its central 90%%, while the others "
                     "stay as in %s, which is the star.",
                     starred.text);
        fputs("</div><div class='multiples'>", out);
        for (int i = 0; i < small; i++)
            put_picture(svg, &maps.items[i], true);
        fputs("</div>\n", out);
    }
    for (const StudyMap *map = maps.items + small; map < maps.items + maps.count; map++) {
        open_topic(out, map->title.text);
        html_element(out, "p", "%s",
                     *map->caption.text ? map->caption.text
                                        : "What the model expects at each setting.");
        beside(out);
        put_picture(svg, map, false);
        close_topic(out);
    }
    study_maps_free(&maps);
}

static void put_shares(FILE *out, const Space *space, const Findings *findings) {
    open_topic(out, "Which parameters matter?");
    fputs("<p>Each one's share of the variation in the predictions, interactions included. Its "
          "average is the prediction over all values of the others.</p>",
          out);
    html_sentences(out, "p", &findings->effect_remarks);
    beside(out);
    fputs("<table class='shares' aria-label='The importance of each parameter'>", out);
    for (int i = 0; i < findings->importance.count; i++) {
        const Effect *effect = &findings->importance.items[i];
        fputs("<tr><td>", out);
        html_element(out, "strong", "%s", space->params[effect->param].name);
        fputs("</td><td>", out);
        html_meter(out, effect->share);
        fprintf(out, "</td><td>%.0f%%</td>", 100 * effect->share);
        html_element(out, "td", "%s", findings->effects.items[i]);
        fputs("</tr>\n", out);
    }
    fputs("</table>", out);
    close_topic(out);
}

/* `mapped` is whether the study's maps were drawn, which may have shown some effects already. */
static void put_effects(const Svg *svg, const Setup *setup, const Findings *findings, bool mapped) {
    enum { ROW = 20, AXIS = 50, LONG_LABEL = 14 };
    bool tabled = mapped && !setup->epochs && map_choice(setup).kinds[0] == MAP_TABLE;
    bool starred = false;
    fputs("<div class='multiples'>", svg->out);
    for (int i = 0; i < min_int(findings->importance.count, MOST_EFFECTS); i++) {
        const Effect *effect = &findings->importance.items[i];
        const Param *param = &setup->space.params[effect->param];
        Axis axis = axis_of_param(param);
        if ((!findings->objective && effect->share < SLIGHT) || (tabled && axis_has_cells(&axis)))
            continue;
        int rows = min_int(effect_rows(setup, effect), MOST_LEVELS);
        Phrase title =
            phrase_of(rows ? "Average at each level of %s" : "Average along %s", param->name);
        if (rows && rows < effect->count)
            phrase_add(&title, ", the best %d of %d", rows, effect->count);
        StudyMap map = {.title = title,
                        .chart = effect_chart(setup, findings, i, rows),
                        .width = effect_label_width(setup, effect) > LONG_LABEL ? DOUBLE : SMALL,
                        .height = fmax(210, rows * ROW + AXIS)};
        put_picture(svg, &map, true);
        chart_free(map.chart);
        starred |= !isnan(findings->marked[i]);
    }
    if (starred)
        fputs("<small class='key'>A star is the value in the best prediction.</small>", svg->out);
    fputs("</div>\n", svg->out);
}

static void put_trust(const Svg *svg, const Outcome *outcome, const Findings *findings) {
    static const char QUESTION[] = "Can I trust the model?";
    const Trust *trust = &findings->trust;
    if (!trust->count) {
        put_words(svg->out, QUESTION, &findings->trust_answer);
        return;
    }
    open_topic(svg->out, QUESTION);
    html_sentences(svg->out, "p", &findings->trust_answer);
    fputs("<p class='soft'>The nearer the diagonal, the better.</p>", svg->out);
    beside(svg->out);
    HeldOutLook look = {.ranges = trust->count <= MOST_RANGES,
                        .crowded = trust->count > MOST_MARKS};
    take_picture(
        svg, (StudyMap){.title = phrase_of("Each result against its prediction from the others"),
                        .chart = held_out_chart(trust, outcome, look),
                        .width = 520,
                        .height = 360,
                        .options = SVG_LEGEND});
    close_topic(svg->out);
}

void evidence_of_outcome(const Svg *svg, const Model *model, const Findings *findings,
                         const Recommendation *advice) {
    FILE *out = svg->out;
    const Study *study = model_study(model);
    const Outcome *outcome = &study->setup.outcomes[findings->outcome];
    const char *unready = model_unready(model, findings->outcome);
    if (!findings->headroom.results && (unready || outcome->formula))
        return;
    fputs("<h2>Evidence on ", out);
    markup_text(out, outcome->name);
    html_element(out, "small", outcome->formula ? "%s; computed as %s" : "%s",
                 outcome_is_tracked(outcome) ? "only tracked" : specification_phrase(outcome).text,
                 outcome->formula);
    fputs("</h2>\n", out);
    if (study->setup.epochs && !outcome->formula)
        put_curves(svg, study, findings->outcome);
    put_progress(svg, study, findings);
    if (setup_objectives(&study->setup) > 1)
        listing_prediction(out, &study->setup, findings, true);
    if (unready) {
        html_element(out, "p class='soft'", "There is no model yet: %s.", unready);
        return;
    }
    bool mapped = (findings->objective || !(outcome_is_tracked(outcome) || outcome->formula)) &&
                  !(study->setup.epochs && findings->outcome);
    if (mapped)
        put_maps(svg, model, findings, advice);
    /* The map of a single parameter has said it all. */
    if (findings->importance.count > (mapped && !study->setup.epochs)) {
        put_shares(out, &study->setup.space, findings);
        put_effects(svg, &study->setup, findings, mapped);
    }
    if (findings->objective)
        put_words(out, "Is the best pressed against a bound?", &findings->pressed_answer);
    if (!outcome->formula)
        put_trust(svg, outcome, findings);
}

void evidence_of_priors(FILE *out, const Model *model) {
    Priors priors = priors_find(model);
    if (priors.count) {
        html_element(out, "h2", PRIORS_QUESTION);
        html_sentences(out, "p class='soft'", &priors.remarks);
    }
    for (const PriorItem *item = priors.items; item < priors.items + priors.count; item++) {
        open_topic(out, item->title.text);
        html_element(out, "p", "%s", item->verdict.text);
        html_meter(out, item->weight);
        beside(out);
        html_sentences(out, "p", &item->details);
        close_topic(out);
    }
    priors_free(&priors);
}
