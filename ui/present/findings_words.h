/* Findings and predictions put into words. */
#pragma once

#include "ui/present/findings_parts.h"
#include "ui/present/wording.h"

void sentences_add(Sentences *sentences, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void sentences_free(Sentences *sentences);

/* One of its values, with as many digits as its range can bear. */
Numeral prediction_number(const Prediction *prediction, double value);
/* The chance that the trial fails or misses a bound, as a sentence; "" where that is small. */
Phrase risk_phrase(const Prediction *prediction);
/* The caller frees these. */
Sentences prediction_sentences(const Setup *setup, int index, const double *point,
                               const Prediction *prediction);
/* "80.1 (90%: 77 to 83)", or a measured value as it is. */
char *prediction_text(const Prediction *prediction);

/* Why a trial's entry deserves a second look, as a typing error would; or NULL. Needs no model. */
const char *trial_doubt(const Study *study, const Trial *trial);

/* For findings.c: each writes the sentences of one part, from its numbers. */
void describe_measured(const Study *study, Findings *findings);
void describe_stop(const Study *study, Findings *findings);
void describe_trust(const Study *study, Findings *findings);
void describe_pressed(const Study *study, Findings *findings);
/* Also marks the value that each sentence calls best. */
void describe_effects(const Study *study, Findings *findings);
