#include "ui/report/summary.h"

#include "ui/report/html.h"
#include "ui/report/listing.h"

#include <math.h>
#include <stdlib.h>

static const char *const TONES[] = {
    [TONE_PLAIN] = "", [TONE_GOOD] = "good", [TONE_WARN] = "warn", [TONE_BAD] = "bad"};

static void put_tag(FILE *out, Tone tone, const char *text) {
    html_element(out, phrase_of("span class='tag %s'", TONES[tone]).text, "%s", text);
}

static void put_recommendation(FILE *out, const Study *study, const Recommendation *advice) {
    fprintf(out, "<section class='recommendation %s'><h2>Recommendation</h2>", TONES[advice->tone]);
    html_element(out, "p class='verdict'", "%s", advice->verdict.text);
    html_take(out, "p class='lead'", sentences_join(&advice->lead));
    if (advice->pick_count)
        listing_settings(out, &study->setup.space, advice->picks->trial->point,
                         advice->picks->trial);
    fputs("<div class='columns'>", out);
    if (advice->sureness || advice->grounds.count) {
        fputs(advice->sureness ? "<div><h3>How sure is this? " : "<div><h3>Worth knowing", out);
        if (advice->sureness)
            put_tag(out, advice->sureness_tone, advice->sureness);
        fputs("</h3>", out);
        html_sentences(out, "p", &advice->grounds);
        fputs("</div>", out);
    }
    if (advice->run.count) {
        fputs("<div><h3>The run</h3>", out);
        html_sentences(out, "p", &advice->run);
        fputs("</div>", out);
    }
    fputs("<div><h3>What to do next</h3><ol>", out);
    html_sentences(out, "li", &advice->steps);
    fputs("</ol></div></div></section>\n", out);
}

/* On a phone the table has no header, and each cell shows its own title. */
static void open_cell(FILE *out, const char *title) {
    fprintf(out, "<td data-title='%s'>", title);
}

static void put_result(FILE *out, const Setup *setup, const Trial *trial, int index) {
    const Outcome *outcome = &setup->outcomes[index];
    double value = trial_result(setup, trial, index, NULL);
    open_cell(out, phrase_of("Trial %d", trial->id).text);
    if (isnan(value)) {
        const char *why = missing_text(setup, trial, index);
        put_tag(out, *why ? TONE_WARN : TONE_PLAIN, *why ? why : "no value");
    } else {
        html_element(out, "strong", "%s ", summary_numeral(outcome, value).text);
        if (meets_specification(outcome, value) && has_specification(outcome))
            put_tag(out, TONE_GOOD, "✓ met");
        else if (has_specification(outcome))
            put_tag(out, TONE_BAD, "✗ not met");
    }
    fputs("</td>", out);
}

static void put_all_results(FILE *out, const Study *study, int index) {
    const Outcome *outcome = &study->setup.outcomes[index];
    OutcomeTally tally = outcome_tally(study, index);
    open_cell(out, "All results");
    if (!tally.results)
        fputs("<span class='soft'>none yet</span>", out);
    else
        html_element(out, "span", tally.least < tally.most ? "%s to %s" : "%s",
                     summary_numeral(outcome, tally.least).text,
                     summary_numeral(outcome, tally.most).text);
    if (tally.results && has_specification(outcome))
        html_element(out, "small", "%d of %d meet%s it", tally.met, tally.results,
                     tally.met == 1 ? "s" : "");
    fputs("</td>", out);
}

static void put_expected(FILE *out, const Outcome *outcome, const Prediction *prediction) {
    open_cell(out, "Best predicted");
    if (isnan(prediction->mean))
        fputs("<span class='soft'>no model yet</span>", out);
    else
        html_element(out, "span", "%s",
                     (prediction->low < prediction->high
                          ? prediction_number(prediction, prediction->median)
                          : summary_numeral(outcome, prediction->median))
                         .text);
    if (prediction->low < prediction->high)
        html_element(out, "small", "90%%: %s to %s",
                     prediction_number(prediction, prediction->low).text,
                     prediction_number(prediction, prediction->high).text);
    else if (outcome->formula)
        fputs("<small>computed</small>", out);
    fputs("</td>", out);
}

static void put_outcomes(FILE *out, const Study *study, const Findings *findings,
                         const Recommendation *advice) {
    const Setup *setup = &study->setup;
    const BestPredicted *best = &findings->predicted;
    bool predicted = setup_objectives(setup) == 1 && !best->none;
    fputs("<h2>Outcomes</h2><table class='outcomes'><thead><tr><th>Outcome</th>"
          "<th>Specification</th>",
          out);
    for (const PickedTrial *pick = advice->picks; pick < advice->picks + advice->pick_count;
         pick++) {
        fprintf(out, "<th>Trial %d", pick->trial->id);
        html_element(out, "small", "%s", pick->why.text);
        fputs("</th>", out);
    }
    if (predicted)
        fprintf(out, "<th>Best predicted<small>at the %s</small></th>",
                prediction_agrees(&setup->space, advice, findings) ? "same settings"
                                                                   : "settings below");
    fputs("<th>All results</th></tr></thead>\n", out);
    for (int k = 0; k < setup->outcome_count; k++) {
        const Outcome *outcome = &setup->outcomes[k];
        fputs("<tr><td>", out);
        html_element(out, "strong", "%s", outcome->name);
        if (outcome->formula)
            html_element(out, "small", "computed as %s", outcome->formula);
        fputs("</td>", out);
        open_cell(out, "Specification");
        markup_text(out, specification_phrase(outcome).text);
        fputs("</td>", out);
        for (int i = 0; i < advice->pick_count; i++)
            put_result(out, setup, advice->picks[i].trial, k);
        if (predicted)
            put_expected(out, outcome, &best->outcomes[k]);
        put_all_results(out, study, k);
        fputs("</tr>\n", out);
    }
    fputs("</table>\n", out);
}

/* The settings of the table's other columns. */
static void put_alternatives(FILE *out, const Study *study, const Recommendation *advice) {
    for (int i = 1; i < advice->pick_count; i++) {
        const PickedTrial *pick = &advice->picks[i];
        fprintf(out, "<div class='topic words'><div><h3>Trial %d</h3>", pick->trial->id);
        html_element(out, "p class='soft'", "%s", pick->why.text);
        fputs("</div>", out);
        listing_settings(out, &study->setup.space, pick->trial->point, pick->trial);
        fputs("</div>\n", out);
    }
}

void summary_write(FILE *out, const Study *study, const Findings *findings,
                   const Recommendation *advice) {
    put_recommendation(out, study, advice);
    put_outcomes(out, study, findings, advice);
    put_alternatives(out, study, advice);
    if (setup_objectives(&study->setup) > 1)
        return;
    if (prediction_agrees(&study->setup.space, advice, findings))
        html_sentences(out, "p", &findings->predicted.remarks);
    else
        listing_prediction(out, &study->setup, findings, false);
}
