/* A study with epochs as the trainer reads it for fine-tuning, so that it never guesses a space. */
#pragma once

#include "core/study/study.h"

#include <stdio.h>

/* One line of JSON: the length of a whole run and, for each trial that is not excluded, its status,
 * its point as the network sees it, and its curve turned so that more is better. */
void encoded_write(const Study *study, FILE *out);
