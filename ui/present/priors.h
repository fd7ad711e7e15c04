/* What a study knew before its first trial, its sources and hunches, and how much each still
 * counts: for the command line, the screen and the report to draw. */
#pragma once

#include "core/model/model.h"
#include "core/study/sources.h"
#include "ui/present/json.h"
#include "ui/present/sentences.h"
#include "ui/present/wording.h"

#define PRIORS_QUESTION "What is known from before?"

typedef struct {
    const StudySource *source; /* with its map; or NULL for a hunch */
    SourceMap *map;
    const Hunch *hunch;
    double weight;     /* from 0 to 1 */
    Phrase title;      /* "arbr.cairn", "Hunch temp=60..70" */
    Phrase verdict;    /* "trusted 62%", "still counts 40%" */
    Sentences details; /* what matched and what did not */
} PriorItem;

/* Borrows the model's study. A zeroed one is empty. */
typedef struct {
    PriorItem *items;
    int count;
    Sentences remarks;
} Priors;

Priors priors_find(const Model *model);
void priors_free(Priors *priors);
/* "sources" and "hunches", each only if there are any. */
void priors_put_json(JsonWriter *json, const Setup *setup, const Priors *priors);
/* A warning if an outcome's model rests on the sources alone, or on their scale; otherwise "". */
const char *sources_alone_text(const Study *study, int outcome);
