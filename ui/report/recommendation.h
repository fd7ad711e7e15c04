/* What the report opens with: which settings to use, how sure that is, and what to do next. */
#pragma once

#include "ui/present/findings.h"
#include "ui/present/specification.h"

/* A trial that the reader may pick. */
typedef struct {
    const Trial *trial;
    Phrase why; /* "recommended", "best in cost" */
} PickedTrial;

typedef enum { TONE_PLAIN, TONE_GOOD, TONE_WARN, TONE_BAD } Tone;

/* Borrows the model's study. */
typedef struct {
    Tone tone;
    Phrase verdict; /* "Use the settings of trial 24" */
    Sentences lead;
    /* The first is the one to use or, if none can be, the nearest to that. With several objectives
     * it is a compromise, and the best in each follows. */
    PickedTrial picks[1 + MAX_OBJECTIVES];
    int pick_count;
    bool usable;      /* the first pick is eligible */
    bool provisional; /* and the model is all but sure of better */
    Tone sureness_tone;
    const char *sureness; /* "Measured once"; NULL if there is nothing to be sure of */
    Sentences grounds, steps;
    Sentences run; /* with epochs: how the first pick ended, its checkpoint and its duration */
} Recommendation;

/* `findings` are findings_all()'s of each outcome. */
Recommendation recommend(const Model *model, const Findings *findings);
/* Whether the best prediction is at the first pick's settings. */
bool prediction_agrees(const Space *space, const Recommendation *advice, const Findings *findings);
void recommendation_free(Recommendation *recommendation);
