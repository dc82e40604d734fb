/* Sampling to a noise level, held against the error that is really left. */
#include "render/fixtures.h"
#include "render/noise.h"

#include <math.h>
#include <stdlib.h>

static spherule_film *render_and_destroy(spherule_world *world) {
    spherule_film *film = rendered_film(world);
    spherule_world_destroy(world);
    return film;
}

static double tile_error(TileView tile, TileView truth) {
    double squares = 0;
    for (uint32_t i = 0; i < 3 * tile.order->count; i++) {
        const double error = tile.sums[i / 3].value[i % 3] / tile.tile->samples -
                             truth.sums[i / 3].value[i % 3] / truth.tile->samples;
        squares += error * error;
    }
    return sqrt(squares / (3 * tile.order->count));
}

#define SIZE "image.width", "48", "image.height", "32"

static void the_estimate_is_close_to_the_real_error(void **state) {
    (void)state;
    spherule_film *truth =
        render_and_destroy(WORLD(SIZE, "image.samples", "2048", "image.seed", "99"));
    spherule_film *film =
        render_and_destroy(WORLD(SIZE, "image.samples", "4096", "image.noise", "0.005"));
    double estimated = 0, real = 0;
    for (uint32_t i = 0; i < film->bands * film->tiles_across; i++) {
        const uint32_t band = i / film->tiles_across, column = i % film->tiles_across;
        const TileView view = film_tile(film, band, column);
        const double error = tile_error(view, film_tile(truth, band, column));
        assert_true(error < 1.5 * film->noise);
        real += error * error;
        estimated += noise_now(&view) * noise_now(&view);
    }
    /* It errs high on a scene this smooth, where half the samples are far worse than all. */
    assert_in_range(lround(100 * sqrt(estimated / real)), 90, 350);

    const spherule_film_info info = info_of(film);
    assert_true(info.finished && info.noise <= film->noise && info.noise > 0.7 * film->noise);
    assert_true((double)info.total_samples < 0.7 * info.max_samples * info.width * info.height);
    spherule_film_destroy(film);
    spherule_film_destroy(truth);
}

static void the_cap_ends_a_render_above_the_level(void **state) {
    (void)state;
    const char *const caps[] = {"1", "2", "7", "16", "50", "200"};
    double last_noise = 2;
    for (size_t i = 0; i < sizeof caps / sizeof *caps; i++) {
        spherule_film *film =
            render_and_destroy(WORLD("image.samples", caps[i], "image.noise", "1e-6"));
        const spherule_film_info info = info_of(film);
        assert_true(info.finished && info.min_samples == film->samples);
        assert_true(info.noise > 1e-6 && info.noise < last_noise);
        last_noise = info.noise;
        spherule_film_destroy(film);
    }
}

/* One tile, black but for a glowing speck that covers a fiftieth of one pixel. */
static void samples_that_agree_do_not_hide_a_speck(void **state) {
    (void)state;
    const char scene[] =
        "{\"version\": 1, \"image\": {\"width\": 8, \"height\": 8, \"samples\": 4096,"
        " \"noise\": 0.0005}, \"camera\": {\"position\": [0, 0, 5], \"look_at\": [0, 0, 0],"
        " \"up\": [0, 1, 0], \"ortho_height\": 8}, \"spheres\": [{\"center\": [0.5, 0.5, 0],"
        " \"radius\": 0.0798, \"material\": {\"type\": \"emissive\", \"color\": [1, 1, 1]}}]}";
    for (char seed[] = "0"; seed[0] <= '9'; seed[0]++) {
        spherule_film *film = render_and_destroy(
            world_with(NULL, scene, (const char *const[]){"image.seed", seed, NULL}));
        float *rgba = pixels_of(film);
        assert_float_equal(rgba[4 * (3 * 8 + 4)], 0.02, 0.01);
        free(rgba);
        spherule_film_destroy(film);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_estimate_is_close_to_the_real_error),
                                       cmocka_unit_test(the_cap_ends_a_render_above_the_level),
                                       cmocka_unit_test(samples_that_agree_do_not_hide_a_speck)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
