/* The kernels' arithmetic, in double precision. Points are rows. */
#pragma once

#include <stdbool.h>

typedef enum { MATERN_52, RBF, MATERN_32 } KernelKind;

/* x [count][width] with each column times sqrt(weight), then the squared length and a 1:
 * [count][width + 2], so that one matrix product gives squared distances. */
void stretch_points(const double *x, int count, int width, const double *weight, double *stretched);

/* r2 [keys][rows] between two sets of stretched points. */
void stretched_distances(const double *keys, int key_count, const double *points, int rows,
                         int width, double *r2);

/* For each of the rows, the key with the least r2 [keys][rows]. */
void find_least_rows(const double *r2, int key_count, int rows, int *keys);

/* products [keys][rows] between two sets of rows of `width` numbers. */
void inner_products(const double *keys, int key_count, const double *points, int rows, int width,
                    double *products);

/* Turns squared distances into covariances in place: the kernel, a constant, and the trend. */
void covariances(KernelKind kind, double *r2, const double *trend_products, double trend,
                 long count);

/* The same for Matérn 5/2, and minus its derivative by each. */
void matern_and_slopes(double *r2, const double *trend_products, double trend, long count,
                       double *slopes);

/* Multiplies covariances [keys][rows], but for their constant, by the heights at both ends. */
void apply_heights(double *covariances, const double *key_heights, int key_count,
                   const double *heights, int rows);

/* Turns the lower triangle into its Cholesky factor. Returns the log determinant, or NAN if the
 * matrix is not positive definite. */
double try_factorise(double *gram, int count);

/* Adds `*noise` to the diagonal and leaves the Cholesky factor in the lower triangle. Raises the
 * noise until that succeeds; `gram` must be finite. Returns the log determinant. */
double factorise(double *gram, int count, double *noise);

/* Turns that factor into the whole inverse. */
void invert_factor(double *factor, int count);

/* Solves gram · x = b in place, given the factor. */
void solve_factor(const double *factor, int count, double *b);

/* Turns a symmetric matrix, given by its lower triangle, into its eigenvectors as rows, the one
 * with the least eigenvalue first. */
void principal_axes(double *matrix, int size);
