/* The element-wise steps of the networks, vectorised. Arrays are [width][rows], as in layers.h. */
#pragma once

/* The tanh form, in place. */
void gelu(float *x, int count);

/* Divides each token by its root mean square. `out` may be x. */
void rms_norm(const float *x, int width, int rows, float *out);

/* Over the width of each token, in place. */
void softmax(float *x, int width, int rows);

/* Turns scores [count][rows] into softmax(scores * gain - slope * distance). `gain` may be NULL. */
void attention_shares(float *scores, const float *gain, float slope, const float *distance,
                      int count, int rows);

/* Sets, or adds, vector[i] to feature i of every token. */
void broadcast(const float *vector, int width, int rows, float *x);
void broadcast_add(const float *vector, int width, int rows, float *x);
