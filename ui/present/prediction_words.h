/* Predictions put into words. */
#pragma once

#include "core/domain/results.h"
#include "core/model/prediction.h"
#include "ui/present/sentences.h"
#include "ui/present/wording.h"

/* One of its values, with as many digits as its range can bear. */
Numeral prediction_number(const Prediction *prediction, double value);
/* "80.1 (90%: 77 to 83)", "3.2 (computed)", or a measured value as it is. */
Phrase prediction_phrase(const Outcome *outcome, const Prediction *prediction);
/* "At epoch 30, loss about 0.41 (90%: 0.38 to 0.45)." */
Phrase forecast_phrase(const Outcome *outcome, const Prediction *prediction);
/* The chance that the trial fails or misses a bound, as a sentence; "" where that is small. */
Phrase risk_phrase(const Prediction *prediction);
/* The caller frees them. */
Sentences prediction_sentences(const Setup *setup, int index, const double *point,
                               const Prediction *prediction);
/* "34%", in words that claim no certainty. */
Phrase chance_phrase(double chance);
