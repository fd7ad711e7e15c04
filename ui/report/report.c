#include "ui/report/report.h"

#include "core/domain/results.h"
#include "core/search/suggest.h"
#include "models/support/memory.h"
#include "sessions/table/export/output.h"
#include "ui/report/charts.h"
#include "ui/report/html.h"
#include "ui/report/listing.h"

#include <stdlib.h>

enum { MAX_EFFECTS = 12 };

static void open_card(FILE *out, const char *heading) {
    fputs("<div class='card'>", out);
    html_element(out, "h3", "%s", heading);
}

static void put_heading(FILE *out, const Study *study, const char *title) {
    const Setup *setup = &study->setup;
    html_element(out, "h1", "%s", title);
    fputs("<p class='soft'>", out);
    for (int i = 0; i < setup_objectives(setup); i++) {
        const Outcome *outcome = &setup->outcomes[i];
        if (outcome->goal == GOAL_TARGET)
            html_element(out, "span", "bring %s to %s \u00b7 ", outcome->name,
                         number_exact(outcome->target).text);
        else
            html_element(out, "span", "%s %s \u00b7 ",
                         outcome->goal == GOAL_MAXIMIZE ? "maximise" : "minimise", outcome->name);
    }
    fprintf(out, "%d trial%s", study->count, study->count == 1 ? "" : "s");
    const char *joint = ": ";
    for (TrialStatus status = 0; status < TRIAL_STATUS_COUNT; status++)
        if (study_count(study, status)) {
            fprintf(out, "%s%d %s", joint, study_count(study, status), trial_status_name(status));
            joint = ", ";
        }
    fputs("</p>\n", out);
}

static void put_measured(FILE *out, const Study *study, int outcome) {
    const Trial *best = study_best(study, outcome);
    open_card(out, "Best measured");
    if (best) {
        int epoch;
        double value = trial_result(&study->setup, best, outcome, &epoch);
        html_element(out, "p class='big best'", "%s", number_rounded(value, 6).text);
        fprintf(out, "<p class='soft'>trial %d", best->id);
        if (study->setup.epochs)
            fprintf(out, ", at epoch %d", epoch);
        fputs("</p>", out);
        listing_point(out, &study->setup.space, best->point);
    } else {
        fputs("<p>No result counts yet.</p>", out);
    }
    fputs("</div>\n", out);
}

static void put_predicted(FILE *out, const Space *space, const double *point,
                          const Posterior *posterior) {
    double scale = posterior->high - posterior->low;
    open_card(out, "Best predicted");
    html_element(out, "p class='big'", "%s", insight_number(posterior->mean, scale).text);
    html_element(out, "p class='soft'", "90%% range %s to %s",
                 insight_number(posterior->low, scale).text,
                 insight_number(posterior->high, scale).text);
    listing_point(out, space, point);
    fputs("</div>\n", out);
}

static void put_headroom(FILE *out, const Snapshot *snapshot, int outcome) {
    Headroom headroom = insight_headroom(snapshot, outcome);
    open_card(out, "Should I stop?");
    html_take(out, "p",
              headroom_sentence(&headroom, &snapshot_study(snapshot)->setup.outcomes[outcome]));
    fputs("</div>\n", out);
}

static void put_pressed(FILE *out, const Snapshot *snapshot, int outcome, const double *best) {
    Pressed pressed[MAX_PARAMS];
    int count = best ? insight_pressed(snapshot, outcome, best, pressed) : 0;
    open_card(out, "Is the best pressed against a bound?");
    for (int i = 0; i < count; i++)
        html_take(out, "p", pressed_sentence(&pressed[i], &snapshot_study(snapshot)->setup.space));
    fputs(count ? "</div>\n" : "<p>Not as far as the model can tell.</p></div>\n", out);
}

/* `best` is the best predicted point, or NULL. */
static void put_model(FILE *out, const Snapshot *snapshot, int outcome, const double *best) {
    const Setup *setup = &snapshot_study(snapshot)->setup;
    Effects effects = insight_effects(snapshot, outcome);
    Trust trust = insight_trust(snapshot, outcome);
    put_headroom(out, snapshot, outcome);
    fputs("<div class='row'><div class='stack'>", out);
    put_pressed(out, snapshot, outcome, best);
    open_card(out, "Which parameters matter?");
    fputs("<p>Each one's share of the variation in the predictions, interactions included. Below, "
          "each one's effect: the prediction averaged over the others.</p>",
          out);
    chart_importance(out, &setup->space, &effects);
    fputs("</div></div>", out);
    open_card(out, "Can I trust the model?");
    html_take(out, "p", trust_sentence(&trust, &setup->outcomes[outcome]));
    chart_held_out(out, &trust, &setup->outcomes[outcome]);
    fputs("</div></div>\n<div class='row small'>", out);
    for (int i = 0; i < effects.count && i < MAX_EFFECTS; i++) {
        open_card(out, setup->space.params[effects.items[i].param].name);
        html_take(out, "p class='soft'", effect_sentence(&effects.items[i], &setup->space));
        chart_effect(out, &setup->space, &effects, i);
        fputs("</div>\n", out);
    }
    fputs("</div>\n", out);
    free(trust.points);
    insight_effects_free(&effects);
}

static void put_progress(FILE *out, const Study *study, int outcome) {
    fputs("<div class='row'>", out);
    open_card(out, "Progress");
    chart_progress(out, study, outcome);
    fputs("</div></div>\n", out);
}

/* `snapshot` is NULL in a freeze-thaw study. */
static void put_objective(FILE *out, const Study *study, const Snapshot *snapshot, int outcome) {
    const char *unready = snapshot ? snapshot_unready(snapshot, outcome) : NULL;
    double best[MAX_PARAMS];
    Posterior posterior;
    bool predicted = snapshot && !unready && snapshot_best(snapshot, outcome, best, &posterior);
    html_element(out, "h2", "%s", study->setup.outcomes[outcome].name);
    fputs("<div class='row'>", out);
    put_measured(out, study, outcome);
    if (predicted)
        put_predicted(out, &study->setup.space, best, &posterior);
    fputs("</div>\n", out);
    if (!study_best(study, outcome))
        return;
    if (!snapshot) {
        fputs("<div class='row'>", out);
        open_card(out, "Learning curves");
        chart_curves(out, study);
        fputs("</div></div>\n", out);
    }
    put_progress(out, study, outcome);
    if (unready)
        html_element(out, "p class='soft'", "There is no model yet: %s.", unready);
    else if (snapshot)
        put_model(out, snapshot, outcome, predicted ? best : NULL);
}

static void put_front(FILE *out, const Study *study) {
    int objectives = setup_objectives(&study->setup);
    bool *on_front = allocate(study->count, sizeof *on_front);
    if (objectives > 1 && study_front(study, on_front)) {
        fputs("<h2>Pareto front</h2><p class='soft'>The trials that no other beats in every "
              "objective.</p>",
              out);
        fputs(objectives == 2 ? "<div class='row'>" : "<div class='row pairs'>", out);
        for (int first = 0; first < objectives; first++)
            for (int second = first + 1; second < objectives; second++) {
                fputs("<div class='card'>", out);
                chart_front(out, study, on_front, first, second);
                fputs("</div>", out);
            }
        fputs("</div>\n", out);
        listing_trials(out, study, on_front);
    }
    free(on_front);
}

static void put_pending(FILE *out, const Study *study) {
    for (int i = 0, shown = 0; i < study->count && shown < MAX_EFFECTS; i++) {
        const Trial *trial = &study->trials[i];
        if (trial->status != TRIAL_PENDING || !trial->reason)
            continue;
        fputs(shown++ ? "" : "<h2>Why these points?</h2>", out);
        html_element(out, "p", "Trial %d: %s", trial->id, trial->reason);
    }
}

void report_write(const Study *study, const char *title, FILE *out) {
    html_begin(out, title);
    put_heading(out, study, title);
    put_front(out, study);
    Snapshot *snapshot = study->setup.epochs ? NULL : snapshot_fit(study);
    for (int i = 0; i < setup_objectives(&study->setup); i++)
        put_objective(out, study, snapshot, i);
    if (snapshot)
        snapshot_free(snapshot);
    put_pending(out, study);
    if (study->count) {
        fputs("<h2>Trials</h2>\n", out);
        listing_trials(out, study, NULL);
    }
    fputs("<h2>Search space</h2>\n", out);
    listing_setup(out, &study->setup);
    html_end(out);
}

bool save_report(const Study *study, const char *title, const char *path, Error *error) {
    if (!check_not_study(path, error))
        return false;
    if (file_has_content(path) && !file_starts_with(path, "<!doctype html"))
        return fail(error, "%s exists and is not a web page; choose another name", path);
    Output output;
    if (!output_open(&output, path, error))
        return false;
    report_write(study, title, output.out);
    return output_finish(&output, path, error);
}
