#include "figure/figure.h"

#include <stdlib.h>

void style_columns(const ParticleStyle *style, StyleColumns *columns) {
    const char **next = columns->names;
    const bool own_colors = !style->color_by && !style->colors.has_rest && !style->paint.has_color;
    const bool keyed = own_colors || style_wants_categories(style) || style->radii.count > 0;
    if (style->color_by)
        *next++ = style->color_by;
    if (own_colors && !style_wants_categories(style)) {
        *next++ = "red";
        *next++ = "green";
        *next++ = "blue";
    }
    if (keyed)
        *next++ = "type";
    if (keyed || !style->radii.has_rest)
        *next++ = "element";
    if (!style->radii.has_rest) {
        *next++ = "radius";
        *next++ = "diameter";
    }
    for (size_t i = 0; i < style->condition_count; i++) {
        Condition condition;
        if (condition_parse(style->conditions[i], &condition, NULL) == SPHERULE_OK)
            *next++ = memcpy(columns->condition_columns[i], condition.column,
                             strlen(condition.column) + 1);
    }
    columns->choice = (ColumnChoice){false, columns->names, (size_t)(next - columns->names)};
}

spherule_status figure_open(Figure *figure, spherule_error *error) {
    const Table *table = &figure->table;
    if (table->rows == 0) /* an empty frame need not even have the columns */
        return SPHERULE_OK;
    figure->positions = positions_of(table);
    TRY(selection_make(&figure->selection, figure->style, table, figure->threads, error));
    TRY(coloring_open(&figure->coloring, figure->style, table, figure->threads, error));
    return sizing_open(&figure->sizing, figure->style, table, &figure->coloring, figure->threads,
                       error);
}

void figure_free(Figure *figure) {
    sizing_free(&figure->sizing);
    grouping_free(&figure->coloring.grouping);
    free(figure->selection.dropped);
    table_free(&figure->table);
    *figure = (Figure){0};
}
