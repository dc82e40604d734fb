/* Sampling to a noise level. A tile is checked at fixed sample counts, from its own sums alone, so
 * where it stops depends on nothing but the scene. */
#pragma once

#include "render/film.h"

/* Whether a tile holds fewer than `goal` samples and has not reached the film's noise level. */
static inline bool tile_lacks_samples(const spherule_film *film, const Tile *tile, uint32_t goal) {
    return tile->samples < goal && !(tile->noise > 0 && tile->noise <= film->noise);
}

/* The goal, or an earlier sample count at which a tile must pause for the estimate's sake. */
uint32_t noise_next_pause(const spherule_film *film, uint32_t samples, uint32_t goal);

/* Call before and after adding samples to a tile. */
void noise_before_samples(const spherule_film *film, const TileView *view);
void noise_after_samples(const TileView *view);

/* The tile's estimated noise at the samples that it holds. */
double noise_now(const TileView *view);
