#include "render/noise.h"

#include <math.h>

/* Checks fall at 16, 24, 32, 48, 64, 96... and early means are taken at the powers of two between,
 * so the samples since the early mean are always one aligned, well stratified run. */
enum { FIRST_CHECK = 16, FIRST_EARLY_MEAN = FIRST_CHECK / 2 };

/* What is reported when nothing is known: the range from black to white. */
#define UNKNOWN_NOISE 1.0

static uint32_t power_of_two_at_most(uint32_t number) { return 1U << (31 - __builtin_clz(number)); }

static bool is_check(uint32_t samples) {
    return samples >= FIRST_CHECK && samples % (power_of_two_at_most(samples) / 2) == 0;
}

/* A render too short for any check still needs an early mean to report its noise. */
static uint32_t first_early_mean(const spherule_film *film) {
    if (film->samples > FIRST_EARLY_MEAN || film->samples < 2)
        return FIRST_EARLY_MEAN;
    return power_of_two_at_most(film->samples - 1);
}

uint32_t noise_next_pause(const spherule_film *film, uint32_t samples) {
    if (samples < first_early_mean(film))
        return first_early_mean(film);
    const uint32_t base = power_of_two_at_most(samples);
    return base >= FIRST_CHECK && samples < base + base / 2 ? base + base / 2 : 2 * base;
}

void noise_before_samples(const spherule_film *film, const TileView *view) {
    const uint32_t samples = view->tile->samples;
    if (samples < first_early_mean(film) || samples != power_of_two_at_most(samples))
        return;
    const double weight = 1.0 / samples;
    for (uint32_t pixel = 0; pixel < view->order->count; pixel++)
        for (int channel = 0; channel < 4; channel++)
            view->early_means[pixel].value[channel] =
                (float)(view->sums[pixel].value[channel] * weight);
    view->tile->early_samples = samples;
}

/* The mean square of how far the pixels have moved since their early means. */
static double mean_square_drift(const TileView *view) {
    const double weight = 1.0 / view->tile->samples;
    double squares[4] = {0};
    for (uint32_t pixel = 0; pixel < view->order->count; pixel++) {
        for (int channel = 0; channel < 4; channel++) {
            const double mean = view->sums[pixel].value[channel] * weight;
            /* Above white, noise counts in proportion, or a lamp's edge would never finish. */
            const double drift =
                (mean - view->early_means[pixel].value[channel]) / (mean > 1 ? mean : 1);
            squares[channel] += drift * drift;
        }
    }
    return fmax((squares[0] + squares[1] + squares[2]) / 3, squares[3]) / view->order->count;
}

static double estimate_noise(const TileView *view) {
    const double all = view->tile->samples, early = view->tile->early_samples;
    if (early == 0 || early >= all)
        return UNKNOWN_NOISE;
    /* The drift's variance is s^2 (1/early - 1/all), and the mean's is s^2 / all. */
    const double seen = mean_square_drift(view) * early / (all - early);
    /* Samples that all agree may have missed something small: allow for one white sample. */
    const double unseen = 1 / (all * all * TILE_PIXELS);
    return sqrt(seen + unseen);
}

void noise_after_samples(const TileView *view) {
    if (is_check(view->tile->samples))
        view->tile->noise = (float)estimate_noise(view);
}

double noise_now(const TileView *view) {
    return is_check(view->tile->samples) ? view->tile->noise : estimate_noise(view);
}
