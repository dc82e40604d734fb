/* A small stand-in for any number of spheres, which encloses them closely from every side, so that
 * a camera can be fitted again and again without them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { OUTLINE_SIDE = 128, OUTLINE_BOXES = OUTLINE_SIDE * OUTLINE_SIDE };

/* Everything within `radius` of a box of centres. Empty if the radius is negative. */
typedef struct RoundedBox {
    double low[3], high[3], radius;
} RoundedBox;

/* Each sphere has a box of its own until they run out. From then on the boxes are the columns of a
 * grid over x and y. The largest sphere stays apart, since it may be a ground. */
typedef struct Outline {
    RoundedBox largest;
    size_t count; /* of boxes, empty ones included */
    bool gridded;
    double grid_low[2], grid_high[2], grid_scale[2];
    RoundedBox *boxes, *spare;
    RoundedBox storage[2][OUTLINE_BOXES];
} Outline;

/* NULL if memory ran out. Release it with free(). */
Outline *outline_create(void);

void outline_add(Outline *outline, const double center[3], double radius);

/* What adding a sphere would do. Spheres that at most widen a column of the grid give the same
 * outline in any order, so several threads may add them at once, with outline_widen. */
typedef enum OutlineEffect { OUTLINE_HOLDS, OUTLINE_WIDENS, OUTLINE_CHANGES } OutlineEffect;

OutlineEffect outline_effect(const Outline *outline, const double center[3], double radius);
void outline_widen(Outline *outline, const double center[3], double radius);

/* Adds the spheres of `other`, each larger by `growth`. */
void outline_merge(Outline *outline, const Outline *other, double growth);

/* One box around all spheres but the largest. */
RoundedBox outline_bounds(const Outline *outline);

void rounded_box_join(RoundedBox *box, const RoundedBox *other);
