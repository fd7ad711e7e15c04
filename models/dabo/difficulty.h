/* DABO's three levels of difficulty, measured on partial curves. */
#pragma once

#include "models/dabo/curves.h"

typedef enum { LEVEL_TASK, LEVEL_CONFIG, LEVEL_CURVE, DIFFICULTY_LEVELS } DifficultyLevel;

typedef enum {
    FEATURE_SPAN, /* of the task */
    FEATURE_DIVERSITY,
    FEATURE_RATE_SPREAD,
    FEATURE_VARIANCE, /* among a configuration's neighbours */
    FEATURE_SLOPE,
    FEATURE_IMPROVEMENT, /* of one curve */
    FEATURE_VOLATILITY,
    FEATURE_SATURATION,
    DIFFICULTY_FEATURES,
} DifficultyFeature;

/* Level i has the features from LEVEL_FEATURES[i] up to LEVEL_FEATURES[i + 1]. */
extern const int LEVEL_FEATURES[DIFFICULTY_LEVELS + 1];
extern const char *const LEVEL_NAMES[DIFFICULTY_LEVELS];
extern const char *const FEATURE_NAMES[DIFFICULTY_FEATURES];

enum { EASIEST_SCORE = 1, HARDEST_SCORE = 8 };

typedef struct {
    float features[DIFFICULTY_FEATURES];
    float scores[DIFFICULTY_LEVELS];
} Difficulty;

/* Each fills its own level's part of features[DIFFICULTY_FEATURES]. */
void task_features(const Curves *started, float *features);
/* From the `latest` values of the configurations nearest to `point`, leaving out number `self`. */
void config_features(const Curves *started, const float *latest, const float *point, int self,
                     float *features);
void curve_features(const float *y, int length, float *features);

/* The mean over all pairs of dynamic time warping with cost |a - b|, over the longer length. */
double mean_warping_distance(const Curves *started);

/* A feature on the roughly logarithmic scale that the networks read, and back. */
float feature_compress(DifficultyFeature feature, float value);
float feature_expand(DifficultyFeature feature, float compressed);
