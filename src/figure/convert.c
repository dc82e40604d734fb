/* From a figure's rows to spheres. */
#include "figure/figure.h"

#include <stdlib.h>

/* A column of floats gives back whole huge pages at a time. */
enum { CHUNK_ROWS = 1 << 19, LEVELS = 256, MISSING_LEVEL = LEVELS };

/* Particles share shades: one for each category or level of a scale. A shade becomes a surface
 * when it is first used. A file's own colours are too many for that, and go straight to surfaces.
 */
typedef struct Shades {
    const Figure *figure;
    const Fit *fit;
    Painter *painter;
    double low, width; /* of a scale */
    double channel_levels[LEVELS];
    uint32_t surfaces[]; /* plus 1, or 0 if there is none yet */
} Shades;

static inline uint32_t level_of(double position) {
    return position >= 1  ? LEVELS - 1
           : position > 0 ? (uint32_t)(position * (LEVELS - 1) + 0.5)
                          : 0;
}

static inline uint32_t shade_at(const Shades *shades, const Coloring *coloring, size_t row) {
    if (coloring->source == COLOR_BY_CATEGORY)
        return grouping_at(&coloring->grouping, row);
    if (coloring->source == COLOR_PLAIN)
        return 0;
    const double value = column_number(coloring->column, row);
    return isnan(value) ? MISSING_LEVEL : level_of((value - shades->low) / shades->width);
}

static spherule_status make_surface(Shades *shades, uint32_t shade, spherule_error *error) {
    const ParticleStyle *style = shades->figure->style;
    const Coloring *coloring = &shades->figure->coloring;
    double color[3];
    if (coloring->source == COLOR_PLAIN)
        plain_color(style, color);
    else if (coloring->source == COLOR_BY_CATEGORY)
        category_color(style, shades->fit, grouping_name(&coloring->grouping, shade), color);
    else if (shade == MISSING_LEVEL)
        missing_value_color(style, color);
    else
        scale_color(style, shade / (LEVELS - 1.0), color);
    TRY(painter_surface(shades->painter, &style->paint, color, &shades->surfaces[shade], error));
    shades->surfaces[shade]++;
    return SPHERULE_OK;
}

static inline spherule_status surface_at(Shades *shades, size_t row, uint32_t *surface,
                                         spherule_error *error) {
    const Coloring *coloring = &shades->figure->coloring;
    if (coloring->source == COLOR_FROM_FILE) {
        double color[3];
        for (int i = 0; i < 3; i++)
            color[i] = shades->channel_levels[level_of(column_number(coloring->channels[i], row))];
        return painter_surface(shades->painter, &shades->figure->style->paint, color, surface,
                               error);
    }
    const uint32_t shade = shade_at(shades, coloring, row);
    if (shades->surfaces[shade] == 0)
        TRY(make_surface(shades, shade, error));
    *surface = shades->surfaces[shade] - 1;
    return SPHERULE_OK;
}

static spherule_status convert_rows(Figure *figure, Shades *shades, size_t *sizeless,
                                    spherule_error *error) {
    const SpacedRadii spaced = spaced_radii(figure->style, shades->fit);
    for (size_t row = 0; row < figure->table.rows; row++) {
        if (row % CHUNK_ROWS == 0)
            table_discard_rows(&figure->table, row);
        if (!is_selected(&figure->selection, row))
            continue;
        const double radius = sizing_radius(&figure->sizing, row, spaced);
        if (radius == 0) {
            ++*sizeless;
            continue;
        }
        double center[3];
        position_at(&figure->positions, row, center);
        uint32_t surface;
        TRY(surface_at(shades, row, &surface, error));
        const spherule_status status =
            sphere_list_add(shades->painter->list, center, radius, surface, error);
        if (status != SPHERULE_OK) {
            error_prefix(error, "%s: frame %zu, particle %zu of %zu", figure->style->file,
                         figure->frame, row + 1, figure->table.rows);
            return status;
        }
    }
    return SPHERULE_OK;
}

spherule_status figure_convert(Figure *figure, const Fit *fit, Painter *painter, size_t *sizeless,
                               spherule_error *error) {
    *sizeless = 0;
    TRY(sphere_list_expect(painter->list, figure->selection.count, error));
    const size_t shade_count = (size_t)figure->coloring.grouping.count + LEVELS + 1;
    Shades *shades = calloc(1, sizeof *shades + shade_count * sizeof *shades->surfaces);
    if (!shades)
        return FAIL_MEMORY(error, "colours");
    double range[2];
    scale_range(figure->style, fit, range);
    *shades = (Shades){figure, fit, painter, range[0], range[1] - range[0], {0}};
    for (int level = 0; level < LEVELS; level++)
        file_color(figure->style, level / (LEVELS - 1.0), &shades->channel_levels[level]);
    const spherule_status status = convert_rows(figure, shades, sizeless, error);
    free(shades);
    return status;
}
