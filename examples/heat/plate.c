#include "plate.h"

#include "example.h"

enum { SPOTS = 34, MAX_PIXELS = 512 };

/* A Gaussian between two cold walls, at 0 and at n + 1, by the method of images. */
static void profile(int n, double centre, double variance, double *values)
{
    const double period = 2.0 * (n + 1);
    const int images = 1 + (int)(6 * sqrt(variance) / period);
    for (int x = 1; x <= n; x++) {
        values[x] = 0;
        for (int k = -images; k <= images; k++)
            values[x] += exp(-pow(x - centre + k * period, 2) / (2 * variance)) -
                         exp(-pow(x + centre + k * period, 2) / (2 * variance));
        if (fabs(values[x]) < 1e-9) /* subnormal numbers are slow on some processors */
            values[x] = 0;
    }
}

float *plate_solution(int n, int steps, int first_row, int rows)
{
    const size_t width = (size_t)n + 2;
    float *field = allocate((size_t)rows * width, sizeof *field);
    double *across = allocate(2 * width, sizeof *across), *down = across + width;
    const double first_variance = pow(fmax(n / 40.0, 6), 2);
    const double variance = first_variance + 2.0 * PLATE_RATE * steps;
    for (int spot = 0; spot < SPOTS; spot++) {
        /* The spots lie as a sunflower's seeds do, and the middle ones are hottest. */
        double radius = 0.42 * n * sqrt((spot + 0.5) / SPOTS), angle = 2.39996 * spot;
        double height = (1 - 0.6 * spot / SPOTS) * first_variance / variance;
        profile(n, n / 2.0 + radius * cos(angle), variance, across);
        profile(n, n / 2.0 + radius * sin(angle), variance, down);
        for (int y = 0; y < rows; y++)
            for (size_t x = 0; x < width; x++)
                field[(size_t)y * width + x] += (float)(height * down[first_row + y] * across[x]);
    }
    free(across);
    return field;
}

bool plate_check(int n, int steps, const float *field)
{
    float *start = plate_solution(n, 0, 0, n + 2), *exact = plate_solution(n, steps, 0, n + 2);
    double error = 0, change = 0;
    for (size_t i = 0; i < (size_t)(n + 2) * (size_t)(n + 2); i++) {
        error = worse(error, fabsf(field[i] - exact[i]));
        change = worse(change, fabsf(start[i] - exact[i]));
    }
    free(start);
    free(exact);
    printf("error against the analytic solution: %.1e, where the field changed by %.1e\n", error,
           change);
    /* The first term allows for the scheme, and the second for rounding. */
    return error <= 0.01 * change + 1e-6 * sqrt(steps);
}

static int channel(float level)
{
    return (int)(255 * fminf(fmaxf(level, 0), 1));
}

bool plate_draw(int n, const float *field, const char *path)
{
    const size_t width = (size_t)n + 2, stride = (size_t)(n + MAX_PIXELS - 1) / MAX_PIXELS;
    const size_t pixels = (size_t)n / stride;
    float hottest = 0;
    for (size_t i = 0; i < width * width; i++)
        hottest = fmaxf(hottest, field[i]);

    FILE *file = fopen(path, "wb");
    if (file) {
        fprintf(file, "P6\n%zu %zu\n255\n", pixels, pixels);
        for (size_t i = 0; i < pixels * pixels; i++) {
            float level = 3 * field[(1 + i / pixels * stride) * width + 1 + i % pixels * stride];
            for (int colour = 0; colour < 3; colour++) /* black, red, yellow, white */
                fputc(channel(level / hottest - (float)colour), file);
        }
        bool is_whole = !ferror(file);
        if (fclose(file) == 0 && is_whole)
            return true;
    }
    perror(path);
    return false;
}
