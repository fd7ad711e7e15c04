#include "ui/report/report.h"

#include "models/support/memory.h"
#include "sessions/table/export/output.h"
#include "ui/present/flags.h"
#include "ui/present/priors.h"
#include "ui/report/charts.h"
#include "ui/report/html.h"
#include "ui/report/listing.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAX_EFFECTS = 12 };
/* Below this share, only an objective's effect is drawn. */
static const double SLIGHT = 0.005;

static void open_card(FILE *out, const char *heading) {
    fputs("<div class='card'>", out);
    html_element(out, "h3", "%s", heading);
}

static void put_sentences(FILE *out, const char *tag, const Sentences *sentences) {
    for (int i = 0; i < sentences->count; i++)
        html_element(out, tag, "%s", sentences->items[i]);
}

static void put_measured(FILE *out, const Study *study, const Findings *findings) {
    const BestMeasured *best = &findings->measured;
    open_card(out, "Best measured");
    if (best->trial) {
        int epoch;
        double value = trial_result(&study->setup, best->trial, findings->outcome, &epoch);
        Replicates replicates = best->replicates[best->trial - study->trials];
        html_element(out, "p class='big best'", "%s", number_rounded(value, 6).text);
        html_element(out, "p class='soft'", epoch ? "trial %d, at epoch %d" : "trial %d",
                     best->trial->id, epoch);
        if (replicates.count > 1)
            html_element(out, "p class='soft'", "%s", replicates_phrase(replicates).text);
    } else {
        html_element(out, "p", "No result counts yet.");
        html_element(out, "p class='soft'", "%s", best->none);
    }
    put_sentences(out, "p", &best->remarks);
    if (best->trial)
        listing_trial(out, &study->setup, best->trial, findings->outcome);
    fputs("</div>\n", out);
}

static void put_predicted(FILE *out, const Setup *setup, const Findings *findings) {
    const BestPredicted *best = &findings->predicted;
    const Prediction *prediction = &best->prediction;
    open_card(out, "Best predicted");
    html_element(out, "p class='big'", "%s",
                 prediction_number(prediction, prediction->median).text);
    if (prediction->trial)
        html_element(out, "p class='soft'", "trial %d, at epoch %d", prediction->trial,
                     prediction->epoch);
    if (prediction->low < prediction->high)
        html_element(out, "p class='soft'", "90%% range %s to %s",
                     prediction_number(prediction, prediction->low).text,
                     prediction_number(prediction, prediction->high).text);
    else if (setup->outcomes[findings->outcome].formula)
        html_element(out, "p class='soft'",
                     "computed, at settings that are expected to be in spec");
    put_sentences(out, "p", &best->remarks);
    listing_prediction(out, setup, best, findings->outcome);
    fputs("</div>\n", out);
}

static void put_answer(FILE *out, const char *question, const Sentences *answer) {
    open_card(out, question);
    put_sentences(out, "p", answer);
    fputs("</div>\n", out);
}

static void put_answers(FILE *out, const Setup *setup, const Findings *findings) {
    const Importance *importance = &findings->importance;
    if (findings->objective)
        put_answer(out, findings->stop_question, &findings->stop);
    fputs(findings->objective ? "<div class='row'><div class='stack'>" : "<div class='row'><div>",
          out);
    if (findings->objective)
        put_answer(out, "Is the best pressed against a bound?", &findings->pressed_answer);
    open_card(out, "Which parameters matter?");
    fputs("<p>Each one's share of the variation in the predictions, interactions included. Below, "
          "each one's effect: the prediction averaged over the others.</p>",
          out);
    put_sentences(out, "p", &findings->effect_remarks);
    chart_importance(out, &setup->space, importance);
    fputs("</div></div>", out);
    open_card(out, "Can I trust the model?");
    put_sentences(out, "p", &findings->trust_answer);
    if (findings->trust.count)
        chart_held_out(out, &findings->trust, &setup->outcomes[findings->outcome]);
    fputs("</div></div>\n<div class='row small'>", out);
    for (int i = 0; i < importance->count && i < MAX_EFFECTS; i++) {
        if (!findings->objective && importance->items[i].share < SLIGHT)
            break;
        open_card(out, setup->space.params[importance->items[i].param].name);
        html_element(out, "p class='soft'", "%s", findings->effects.items[i]);
        chart_effect(out, setup, findings, i);
        fputs("</div>\n", out);
    }
    fputs("</div>\n", out);
}

static void put_key(FILE *out, const Study *study, const Outcome *outcome) {
    Phrase key = {0};
    bool awaits = false;
    for (int i = 0; i < study->count; i++)
        awaits |= trial_standing(&study->setup, &study->trials[i]) == STANDING_AWAITS;
    phrase_join(&key, outcome_has_bounds(outcome) || outcome->has_range ? "green is in spec" : "");
    phrase_join(
        &key, space_has_context(&study->setup.space) ? "a pale dot is from an unlike context" : "");
    phrase_join(&key, awaits ? "an orange ring awaits a value" : "");
    if (*key.text)
        html_element(out, "p class='soft'", "%c%s.", toupper(*key.text), key.text + 1);
}

static void put_history(FILE *out, const Study *study, int outcome) {
    if (study->setup.epochs && !outcome) {
        fputs("<div class='row'>", out);
        open_card(out, "Learning curves");
        chart_curves(out, study);
        fputs("</div></div>\n", out);
    }
    fputs("<div class='row'>", out);
    open_card(out, outcome_is_objective(&study->setup.outcomes[outcome]) ? "Progress" : "Results");
    chart_progress(out, study, outcome);
    put_key(out, study, &study->setup.outcomes[outcome]);
    fputs("</div></div>\n", out);
}

static void put_outcome(FILE *out, const Model *model, int outcome) {
    const Study *study = model_study(model);
    const char *unready = model_unready(model, outcome);
    Findings findings = findings_all(model, outcome, NULL);
    html_element(out, "h2", "%s", study->setup.outcomes[outcome].name);
    const Outcome *about = &study->setup.outcomes[outcome];
    if (study->setup.outcome_count > 1 || outcome_has_bounds(about) || about->formula)
        html_element(out, "p class='soft'", about->formula ? "%s; computed as %s" : "%s",
                     outcome_phrase(about).text, about->formula);
    if (findings.objective) {
        fputs("<div class='row'>", out);
        put_measured(out, study, &findings);
        if (!findings.predicted.none)
            put_predicted(out, &study->setup, &findings);
        fputs("</div>\n", out);
    }
    if (findings.headroom.results)
        put_history(out, study, outcome);
    if (unready)
        html_element(out, "p class='soft'", "There is no model yet: %s.", unready);
    else
        put_answers(out, &study->setup, &findings);
    findings_free(&findings);
}

static void put_front(FILE *out, const Study *study) {
    int objectives = setup_objectives(&study->setup);
    bool *on_front = allocate(study->count, sizeof *on_front);
    if (objectives > 1 && study_front(study, on_front)) {
        fputs("<h2>Pareto front</h2>", out);
        html_element(out, "p class='soft'", "The trials%s that no other beats in every objective.",
                     space_has_context(&study->setup.space) ? " from a like context" : "");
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

static void put_awaited(FILE *out, const Study *study) {
    if (!*awaited_phrase(study).text)
        return;
    fputs("<div class='row'>", out);
    open_card(out, "Still awaited");
    listing_awaited(out, study);
    fputs("</div></div>\n", out);
}

static void put_priors(FILE *out, const Model *model) {
    Priors priors = priors_find(model);
    if (priors.count) {
        html_element(out, "h2", PRIORS_QUESTION);
        put_sentences(out, "p class='soft'", &priors.remarks);
        fputs("<div class='row small'>", out);
        for (const PriorItem *item = priors.items; item < priors.items + priors.count; item++) {
            open_card(out, item->title.text);
            html_element(out, "p", "%s", item->verdict.text);
            fprintf(out, "<div class='meter'><div style='width:%.0f%%'></div></div>",
                    100 * item->weight);
            put_sentences(out, "p class='soft'", &item->details);
            fputs("</div>\n", out);
        }
        fputs("</div>\n", out);
    }
    priors_free(&priors);
}

void report_write(const Study *study, const char *title, FILE *out) {
    html_begin(out, title);
    html_element(out, "h1", "%s", title);
    html_element(out, "p class='soft'", "%s \u00b7 %s", goal_phrase(&study->setup).text,
                 statuses_phrase(study).text);
    if (*context_sentence(study).text)
        html_element(out, "p", "%s", context_sentence(study).text);
    put_awaited(out, study);
    put_front(out, study);
    Model *model = model_fit(study);
    for (int i = 0; i < study->setup.outcome_count; i++)
        put_outcome(out, model, i);
    put_priors(out, model);
    model_free(model);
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
