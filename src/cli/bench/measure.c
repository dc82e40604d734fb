#include "cli/bench/measure.h"

#include "base/clock.h"
#include "cli/progress.h"
#include "cli/scene_keys.h"

#include <math.h>
#include <stdlib.h>
#include <xxhash.h>

/* Small enough that the scalar reference on one thread leaves the default run under a minute. */
enum { MOST_PIXELS = 100000, MOST_SAMPLES = 16 };

/* Without --repeats, rounds past the fewest are run while the input's time lasts. */
enum { FEWEST_ROUNDS = 3, MOST_ROUNDS = 9 };
static const double SECONDS_FOR_AN_INPUT = 10;

/* A picture that takes less is drawn again and again, and the mean of its times counts. */
static const double SHORTEST_TIMING = 0.03;

typedef struct Bench {
    Series *series;
    const Plan *plan;
    spherule_world *worlds[MAX_BACKENDS]; /* all at once, so that back ends can take turns */
    float *rgba;
    size_t rgba_size;
    bool has_checksum;
    Progress progress;
} Bench;

static spherule_world_info info_of(const spherule_world *world) {
    spherule_world_info info = {.size = sizeof info};
    spherule_world_get_info(world, &info);
    return info;
}

static spherule_status shrink(spherule_scene *scene, spherule_world *world,
                              const Arguments *arguments, spherule_error *error) {
    const spherule_world_info info = info_of(world);
    const double scale = sqrt(MOST_PIXELS / ((double)info.width * info.height));
    if (scale < 1 && !arguments_has(arguments, "size")) {
        const json_int_t width = lround(fmax(info.width * scale, 1));
        const json_int_t height = lround(fmax(info.height * scale, 1));
        TRY(scene_key_set(scene, "image.width", json_integer(width), error));
        TRY(scene_key_set(scene, "image.height", json_integer(height), error));
    }
    if (info.samples > MOST_SAMPLES && !arguments_has(arguments, "samples"))
        TRY(scene_key_set(scene, "image.samples", json_integer(MOST_SAMPLES), error));
    return spherule_world_update(world, scene, error);
}

static spherule_status build_worlds(Bench *bench, spherule_scene *scene, const Arguments *arguments,
                                    spherule_error *error) {
    const Plan *plan = bench->plan;
    for (size_t b = 0; b < plan->backend_count; b++) {
        const spherule_world_options options = {.size = sizeof options,
                                                .backend = plan->backends[b],
                                                .threads = plan->threads[plan->thread_count - 1]};
        TRY(spherule_world_build(scene, &options, &bench->worlds[b], error));
        TRY(shrink(scene, bench->worlds[b], arguments, error));
    }
    return SPHERULE_OK;
}

static spherule_status lay_out(Bench *bench, int cores, spherule_error *error) {
    const Plan *plan = bench->plan;
    const spherule_world_info info = info_of(bench->worlds[0]);
    Series *series = bench->series;
    *series = (Series){.input = series->input,
                       .width = info.width,
                       .height = info.height,
                       .samples = info.samples,
                       .spheres = info.spheres,
                       .backend_count = plan->backend_count,
                       .thread_count = plan->thread_count};
    series->results = calloc(series_size(series), sizeof(Result));
    bench->rgba_size = (size_t)info.width * info.height * sizeof(float[4]);
    bench->rgba = malloc(bench->rgba_size);
    if (!series->results || !bench->rgba)
        return FAIL_MEMORY(error, "the pictures to compare");
    for (size_t b = 0; b < plan->backend_count; b++)
        for (size_t t = 0; t < plan->thread_count; t++)
            *series_at(series, b, t) = (Result){.backend = plan->backends[b],
                                                .threads = plan->threads[t],
                                                .oversubscribed = plan->threads[t] > cores};
    return SPHERULE_OK;
}

/* OpenMP starts threads when a team grows, which must not happen on the clock. */
static spherule_status start_threads(int wanted, spherule_error *error) {
    int started = 0;
#pragma omp parallel num_threads(wanted) reduction(+ : started)
    started++;
    if (started < wanted)
        return FAIL(error, SPHERULE_UNSUPPORTED,
                    "OpenMP gave %d of %d threads; unset OMP_THREAD_LIMIT and OMP_DYNAMIC, or name "
                    "fewer with --threads",
                    started, wanted);
    return SPHERULE_OK;
}

static spherule_status check_bits(Bench *bench, const spherule_film *film, const Result *result,
                                  spherule_error *error) {
    Series *series = bench->series;
    spherule_film_read(film, bench->rgba);
    const uint64_t checksum = XXH3_64bits(bench->rgba, bench->rgba_size);
    if (bench->has_checksum && checksum != series->checksum)
        return FAIL(
            error, SPHERULE_BAD_INPUT,
            "%s: %s with --threads %d gave other bits than the first run, of %s; the verify "
            "command names the pixel",
            series->input, result->backend, result->threads, series->results[0].backend);
    bench->has_checksum = true;
    series->checksum = checksum;
    return SPHERULE_OK;
}

/* Adds the time of one picture to `*seconds`. With NULL it warms up, on one sample a pixel. */
static spherule_status draw(Bench *bench, size_t index, double *seconds, spherule_error *error) {
    Result *result = &bench->series->results[index];
    const spherule_world *world = bench->worlds[index / bench->series->thread_count];
    const spherule_render_options options = {
        .size = sizeof options, .threads = result->threads, .sample_limit = seconds ? 0 : 1};
    spherule_film *film;
    TRY(start_threads(result->threads, error));
    TRY(spherule_film_create(world, &film, error));
    const double start = clock_seconds();
    spherule_status status = spherule_render(world, film, &options, error);
    if (status == SPHERULE_OK && seconds) {
        *seconds += clock_seconds() - start;
        spherule_film_info info = {.size = sizeof info};
        spherule_film_get_info(film, &info);
        result->rays = info.rays;
        status = check_bits(bench, film, result, error);
    }
    spherule_film_destroy(film);
    return status;
}

static spherule_status time_result(Bench *bench, size_t index, spherule_error *error) {
    const double start = clock_seconds();
    double seconds = 0;
    int pictures = 0;
    do {
        TRY(draw(bench, index, &seconds, error));
        pictures++;
    } while (clock_seconds() - start < SHORTEST_TIMING);
    Times *times = &bench->series->results[index].times;
    times->seconds[times->count++] = seconds / pictures;
    return SPHERULE_OK;
}

/* Every other round runs backward, so that a drifting machine favours no result. */
static spherule_status run_round(Bench *bench, int round, int rounds, spherule_error *error) {
    const size_t count = series_size(bench->series);
    for (size_t step = 0; step < count; step++) {
        const double done = (round + (double)step / (double)count) / rounds;
        progress_show(&bench->progress, done, bench->series->input);
        TRY(time_result(bench, round % 2 ? count - 1 - step : step, error));
    }
    return SPHERULE_OK;
}

static spherule_status run_rounds(Bench *bench, spherule_error *error) {
    for (size_t index = 0; index < series_size(bench->series); index++)
        TRY(draw(bench, index, NULL, error));
    const int asked = bench->plan->repeats;
    int rounds = asked ? asked : FEWEST_ROUNDS;
    for (int round = 0; round < rounds; round++) {
        const double start = clock_seconds();
        TRY(run_round(bench, round, rounds, error));
        const double affordable = SECONDS_FOR_AN_INPUT / (clock_seconds() - start);
        if (round == 0 && !asked)
            rounds = (int)fmin(fmax(affordable, FEWEST_ROUNDS), MOST_ROUNDS);
    }
    series_summarize(bench->series);
    return SPHERULE_OK;
}

spherule_status series_measure(Series *series, spherule_scene *scene, const Plan *plan,
                               const Arguments *arguments, int cores, spherule_error *error) {
    Bench bench = {.series = series, .plan = plan, .progress = {.hidden = plan->quiet}};
    spherule_status status = build_worlds(&bench, scene, arguments, error);
    if (status == SPHERULE_OK)
        status = lay_out(&bench, cores, error);
    if (status == SPHERULE_OK)
        status = run_rounds(&bench, error);
    progress_hide();
    for (size_t b = 0; b < plan->backend_count; b++)
        spherule_world_destroy(bench.worlds[b]);
    free(bench.rgba);
    return status;
}
