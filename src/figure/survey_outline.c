/* A survey's pass that adds a figure's spheres to the outline. */
#include "base/limits.h"
#include "base/parallel.h"
#include "figure/survey.h"

typedef struct Placed {
    double center[3], radius;
} Placed;

/* The outline that the row's sphere belongs in, or NULL. */
static inline Outline *place_row(const Survey *survey, const Figure *figure, SpacedRadii spaced,
                                 size_t row, Placed *sphere) {
    if (!is_selected(&figure->selection, row))
        return NULL;
    position_at(&figure->positions, row, sphere->center);
    sphere->radius = sizing_radius(&figure->sizing, row, spaced);
    /* Spheres past the limits are refused when they are drawn. */
    if (!(fabs(sphere->center[0]) <= MAX_LENGTH && fabs(sphere->center[1]) <= MAX_LENGTH &&
          fabs(sphere->center[2]) <= MAX_LENGTH && sphere->radius <= MAX_LENGTH))
        return NULL;
    if (sphere->radius > 0)
        return survey->outline;
    sphere->radius = 0;
    return figure->sizing.needs_fallback ? survey->unsized : NULL;
}

/* The first row from `first` on whose place in the order matters, or `end`. */
static size_t find_unusual_row(const Survey *survey, const Figure *figure, SpacedRadii spaced,
                               size_t first, size_t end) {
    size_t unusual = end;
#pragma omp parallel for num_threads(figure->threads) reduction(min : unusual)
    for (size_t row = first; row < end; row++) {
        Placed sphere;
        const Outline *outline =
            row < unusual ? place_row(survey, figure, spaced, row, &sphere) : NULL;
        if (outline && !outline_is_routine(outline, sphere.center, sphere.radius))
            unusual = row;
    }
    return unusual;
}

/* Returns how far it came. */
static size_t add_with_team(const Survey *survey, const Figure *figure, SpacedRadii spaced,
                            size_t first) {
    const size_t end =
        find_unusual_row(survey, figure, spaced, first, team_horizon(first, figure->table.rows));
#pragma omp parallel for num_threads(figure->threads)
    for (size_t row = first; row < end; row++) {
        Placed sphere;
        Outline *outline = place_row(survey, figure, spaced, row, &sphere);
        if (outline)
            outline_add_routine(outline, sphere.center, sphere.radius);
    }
    return end;
}

spherule_status survey_add_outline(Survey *survey, const Figure *figure, spherule_error *error) {
    if (figure->sizing.needs_fallback && !survey->unsized && !(survey->unsized = outline_create()))
        return FAIL_MEMORY(error, "fitting the camera");
    const SpacedRadii spaced = {0, spaced_radii(survey->style, survey->fit).element_factor};
    const size_t rows = figure->table.rows;
    for (size_t row = 0, stretch = FIRST_STRETCH; row < rows;) {
        const size_t end = smaller_size(row + stretch, rows);
        for (; row < end; row++) {
            Placed sphere;
            Outline *outline = place_row(survey, figure, spaced, row, &sphere);
            if (outline)
                outline_add(outline, sphere.center, sphere.radius);
        }
        if (worth_a_team(rows - end, figure->threads))
            row = add_with_team(survey, figure, spaced, end);
        stretch = next_stretch(stretch, row - end);
    }
    return SPHERULE_OK;
}
