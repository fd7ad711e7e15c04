/* The sentences of findings whose numbers are known. Each fills its part of them. */
#pragma once

#include "ui/present/findings.h"

void describe_measured(const Study *study, Findings *findings);
void describe_stop(const Study *study, Findings *findings);
void describe_trust(const Study *study, Findings *findings);
void describe_pressed(const Study *study, Findings *findings);
/* Also marks the value that each sentence calls best. */
void describe_effects(const Study *study, Findings *findings);
