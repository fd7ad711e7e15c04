/* The report's tables. */
#pragma once

#include "ui/present/findings_words.h"

#include <stdio.h>

/* Those that apply, and the labels of `trial` unless that is NULL. */
void listing_settings(FILE *out, const Space *space, const double *point, const Trial *trial);
/* The best predicted settings, if there are any, with what is expected of them if `with_values`. */
void listing_prediction(FILE *out, const Setup *setup, const Findings *findings, bool with_values);
/* The trials that are `chosen`, best first, or all in order if that is NULL; the latest, where
 * there are very many. `picked`, which may be NULL, stands out. */
void listing_trials(FILE *out, const Study *study, const bool *chosen, const Trial *picked);
void listing_setup(FILE *out, const Setup *setup);
