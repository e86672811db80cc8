/* The problem that both heat examples solve: hot spots on a square plate whose rim is held at 0.
 * A field has n + 2 rows of n + 2 cells, the rim included. */
#ifndef PLATE_H
#define PLATE_H

#include <stdbool.h>

/* Diffusivity times the time step, over the cell's area. The scheme is stable up to 0.25. */
#define PLATE_RATE 0.2f

/* Some rows of the analytic solution after so many steps, the caller's to free(). */
float *plate_solution(int n, int steps, int first_row, int rows);

/* Prints how far a field is from the analytic solution, and says whether that is near enough. */
bool plate_check(int n, int steps, const float *field);

/* Writes a field as a PPM picture, or says why it cannot. */
bool plate_draw(int n, const float *field, const char *path);

#endif
