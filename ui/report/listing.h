/* The report's tables. */
#pragma once

#include "ui/present/findings_words.h"

#include <stdio.h>

/* Names and values, without what does not apply. */
/* The settings, and every outcome but one. */
void listing_trial(FILE *out, const Setup *setup, const Trial *trial, int but);
void listing_prediction(FILE *out, const Setup *setup, const BestPredicted *best, int but);
void listing_awaited(FILE *out, const Study *study);
/* The trials that are `chosen`, or all if that is NULL; the latest, where there are very many. */
void listing_trials(FILE *out, const Study *study, const bool *chosen);
void listing_setup(FILE *out, const Setup *setup);
