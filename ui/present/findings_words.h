/* Findings put into words. */
#pragma once

#include "ui/present/findings_parts.h"
#include "ui/present/prediction_words.h"

/* Why a trial's entry deserves a second look, as a typing error would; or NULL. Needs no model. */
const char *trial_doubt(const Study *study, const Trial *trial);

/* Which context the findings are for, and whether it is the latest; "" if the study has none. */
Phrase context_sentence(const Study *study);

/* "solvent=THF", "temp=20..40" */
Phrase gap_phrase(const Space *space, SpacePart gap);
/* Whether the model has been seen to have at least the broad trends. */
bool trust_is_earned(const Trust *trust);
/* "predicts well", and so on; NULL if there are too few results to say. */
const char *trust_verdict(const Trust *trust);

/* For findings.c: each writes the sentences of one part, from its numbers. */
void describe_measured(const Study *study, Findings *findings);
void describe_stop(const Study *study, Findings *findings);
void describe_trust(const Study *study, Findings *findings);
void describe_pressed(const Study *study, Findings *findings);
/* Also marks the value that each sentence calls best. */
void describe_effects(const Study *study, Findings *findings);
