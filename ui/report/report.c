#include "ui/report/report.h"

#include "models/support/memory.h"
#include "sessions/table/export/output.h"
#include "ui/present/run_words.h"
#include "ui/report/evidence.h"
#include "ui/report/html.h"
#include "ui/report/listing.h"
#include "ui/report/summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_REASONS = 12, MOST_DESCRIBED = 100, LONGEST_SETTINGS = 400 };

/* For the tip of its point in a picture. */
static char *describe_trial(const void *context, int id) {
    const Study *study = context;
    const Trial *trial = study_find(study, id);
    if (!trial)
        return NULL;
    Phrase values = {0}, labels = {0};
    for (int k = 0; k < study->setup.outcome_count; k++) {
        double value = trial_result(&study->setup, trial, k, NULL);
        if (!isnan(value))
            phrase_add(&values, "%s=%s ", study->setup.outcomes[k].name, value_numeral(value).text);
    }
    for (int i = 0; i < trial->label_count; i++)
        phrase_add(&labels, "\n%s: %s", trial->labels[i].name, trial->labels[i].text);
    char *point = point_write(&study->setup.space, trial->point);
    char *text = format_text("%s\n%s%s", values.text,
                             strlen(point) <= LONGEST_SETTINGS ? point : "", labels.text);
    free(point);
    return text;
}

static void put_header(FILE *out, const Study *study, const char *title) {
    Phrase facts =
        phrase_of("%s · %s", goal_phrase(&study->setup).text, statuses_phrase(study).text);
    if (study->setup.epochs)
        phrase_add(&facts, " · %d epochs", study_epochs_spent(study));
    if (study_seconds(study) > 0)
        phrase_add(&facts, " · ran for %s", seconds_phrase(study_seconds(study)).text);
    char today[16];
    struct tm now;
    if (localtime_r(&(time_t){time(NULL)}, &now) && strftime(today, sizeof today, "%F", &now))
        phrase_add(&facts, " · as of %s", today);
    html_element(out, "h1", "%s", title);
    html_element(out, "p class='soft'", "%s", facts.text);
    if (*context_sentence(study).text)
        html_element(out, "p", "%s", context_sentence(study).text);
}

static void put_pending(FILE *out, const Study *study) {
    for (int i = 0, shown = 0; i < study->count && shown < MOST_REASONS; i++) {
        const Trial *trial = &study->trials[i];
        if (trial->status != TRIAL_PENDING || !trial->reason)
            continue;
        fputs(shown++ ? "" : "<h2>Why these points?<small>the pending trials</small></h2>", out);
        fprintf(out, "<div class='topic words'><div><h3>Trial %d</h3>", trial->id);
        html_element(out, "p", "%s", trial->reason);
        fputs("</div>", out);
        listing_settings(out, &study->setup.space, trial->point, trial);
        fputs("</div>\n", out);
    }
}

static void put_body(const Svg *svg, const Study *study) {
    int outcomes = study->setup.outcome_count;
    Model *model = model_fit(study);
    Findings *findings = allocate(outcomes, sizeof *findings);
    for (int k = 0; k < outcomes; k++)
        findings[k] = findings_pictured(model, k, NULL);
    Recommendation advice = recommend(model, findings);
    summary_write(svg->out, study, findings, &advice);
    evidence_of_front(svg, study, &advice);
    for (int tracked = 0; tracked < 2; tracked++)
        for (int k = 0; k < outcomes; k++)
            if (outcome_is_tracked(&study->setup.outcomes[k]) == tracked)
                evidence_of_outcome(svg, model, &findings[k], &advice);
    evidence_of_priors(svg->out, model);
    put_pending(svg->out, study);
    fputs("<h2>Search space</h2>\n", svg->out);
    listing_setup(svg->out, &study->setup);
    if (study->count) {
        fputs("<h2>Trials</h2>\n", svg->out);
        listing_trials(svg->out, study, NULL, advice.usable ? advice.picks->trial : NULL);
    }
    recommendation_free(&advice);
    for (int k = 0; k < outcomes; k++)
        findings_free(&findings[k]);
    free(findings);
    model_free(model);
}

void report_write(const Study *study, const char *title, FILE *out) {
    /* The style sheet comes first, but needs to know the pictures' colours. */
    SvgPage page = {.describe = study->count <= MOST_DESCRIBED ? describe_trial : NULL,
                    .context = study};
    char *text;
    size_t length;
    FILE *body = open_memstream(&text, &length);
    put_header(body, study, title);
    put_body(&(Svg){.out = body, .page = &page}, study);
    fclose(body);
    html_page(out, title, &page, text);
    free(text);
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
