#include "figure/outline.h"

#include <math.h>
#include <stdlib.h>

static const RoundedBox empty_box = {
    {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, -1};

Outline *outline_create(void) {
    Outline *outline = calloc(1, sizeof *outline);
    if (outline) {
        outline->largest = empty_box;
        outline->boxes = outline->storage[0];
        outline->spare = outline->storage[1];
    }
    return outline;
}

void rounded_box_join(RoundedBox *box, const RoundedBox *other) {
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = other->low[axis] < box->low[axis] ? other->low[axis] : box->low[axis];
        box->high[axis] = other->high[axis] > box->high[axis] ? other->high[axis] : box->high[axis];
    }
    box->radius = other->radius > box->radius ? other->radius : box->radius;
}

RoundedBox outline_bounds(const Outline *outline) {
    RoundedBox bounds = empty_box;
    for (size_t i = 0; i < outline->count; i++)
        rounded_box_join(&bounds, &outline->boxes[i]);
    return bounds;
}

static bool grid_covers(const Outline *outline, const RoundedBox *box, int axis) {
    return box->low[axis] >= outline->grid_low[axis] && box->high[axis] <= outline->grid_high[axis];
}

static inline RoundedBox *column_at(const Outline *outline, double x, double y) {
    const int column = (int)((x - outline->grid_low[0]) * outline->grid_scale[0]),
              row = (int)((y - outline->grid_low[1]) * outline->grid_scale[1]);
    return &outline->boxes[row * OUTLINE_SIDE + column];
}

static void add_to_column(Outline *outline, const RoundedBox *box) {
    rounded_box_join(
        column_at(outline, (box->low[0] + box->high[0]) / 2, (box->low[1] + box->high[1]) / 2),
        box);
}

/* Leaves room to spare on both sides, so that spreading data needs few new grids. */
static void widen_grid(Outline *outline, const RoundedBox *newcomer) {
    RoundedBox bounds = outline_bounds(outline);
    rounded_box_join(&bounds, newcomer);
    for (int axis = 0; axis < 2; axis++) {
        if (outline->gridded && grid_covers(outline, &bounds, axis))
            continue;
        const double room = (bounds.high[axis] - bounds.low[axis]) / 4;
        outline->grid_low[axis] = bounds.low[axis] - room;
        outline->grid_high[axis] = bounds.high[axis] + room;
        const double width = outline->grid_high[axis] - outline->grid_low[axis];
        outline->grid_scale[axis] = width > 1e-300 ? (OUTLINE_SIDE - 1) / width : 0;
    }
    outline->gridded = true;

    RoundedBox *old = outline->boxes;
    outline->boxes = outline->spare;
    outline->spare = old;
    for (size_t i = 0; i < OUTLINE_BOXES; i++)
        outline->boxes[i] = empty_box;
    for (size_t i = 0; i < OUTLINE_BOXES; i++)
        if (old[i].radius >= 0)
            add_to_column(outline, &old[i]);
}

static void add_box(Outline *outline, const RoundedBox *box) {
    if (box->radius < 0)
        return;
    if (outline->count < OUTLINE_BOXES) {
        outline->boxes[outline->count++] = *box;
        return;
    }
    if (!outline->gridded || !grid_covers(outline, box, 0) || !grid_covers(outline, box, 1))
        widen_grid(outline, box);
    add_to_column(outline, box);
}

static inline bool grid_reaches(const Outline *outline, double x, double y) {
    return outline->gridded && x >= outline->grid_low[0] && x <= outline->grid_high[0] &&
           y >= outline->grid_low[1] && y <= outline->grid_high[1];
}

/* True of nearly all spheres of a large set, which then cost no store. */
static inline bool already_holds(const Outline *outline, double x, double y, double z,
                                 double radius) {
    if (!grid_reaches(outline, x, y))
        return false;
    const RoundedBox *box = column_at(outline, x, y);
    return x >= box->low[0] && x <= box->high[0] && y >= box->low[1] && y <= box->high[1] &&
           z >= box->low[2] && z <= box->high[2] && radius <= box->radius;
}

void outline_add(Outline *outline, const double center[3], double radius) {
    if (already_holds(outline, center[0], center[1], center[2], radius))
        return;
    const RoundedBox box = {
        {center[0], center[1], center[2]}, {center[0], center[1], center[2]}, radius};
    if (radius > outline->largest.radius) {
        add_box(outline, &outline->largest);
        outline->largest = box;
    } else {
        add_box(outline, &box);
    }
}

OutlineEffect outline_effect(const Outline *outline, const double center[3], double radius) {
    if (already_holds(outline, center[0], center[1], center[2], radius))
        return OUTLINE_HOLDS;
    for (int axis = 0; axis < 3; axis++)
        if (center[axis] == 0 && signbit(center[axis])) /* of 0 and -0, a box keeps the first */
            return OUTLINE_CHANGES;
    return radius <= outline->largest.radius && grid_reaches(outline, center[0], center[1])
               ? OUTLINE_WIDENS
               : OUTLINE_CHANGES;
}

/* Moves a bound that other threads may be moving too, up or down, out to `value`. */
static inline void push_bound(double *bound, double value, bool up) {
    double seen;
    __atomic_load(bound, &seen, __ATOMIC_RELAXED);
    while ((up ? value > seen : value < seen) &&
           !__atomic_compare_exchange(bound, &seen, &value, true, __ATOMIC_RELAXED,
                                      __ATOMIC_RELAXED)) {
    }
}

void outline_widen(Outline *outline, const double center[3], double radius) {
    RoundedBox *box = column_at(outline, center[0], center[1]);
    for (int axis = 0; axis < 3; axis++) {
        push_bound(&box->low[axis], center[axis], false);
        push_bound(&box->high[axis], center[axis], true);
    }
    push_bound(&box->radius, radius, true);
}

void outline_merge(Outline *outline, const Outline *other, double growth) {
    if (other->largest.radius >= 0)
        outline_add(outline, other->largest.low, other->largest.radius + growth);
    for (size_t i = 0; i < other->count; i++) {
        RoundedBox box = other->boxes[i];
        if (box.radius >= 0) {
            box.radius += growth;
            add_box(outline, &box);
        }
    }
}
