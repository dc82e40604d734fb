/* Where things lie in a rendered picture. */
#pragma once

#include "scene/scene_fixtures.h"

#include <math.h>
#include <stdlib.h>

/* In fractions of the picture, with y running up. */
typedef struct Coverage {
    double left, right, bottom, top;
    double share;      /* of pixels that show a sphere */
    double brightness; /* the mean of those pixels' strongest channel */
    double spot[3][2]; /* the middle of the red, the green and the blue pixels */
} Coverage;

static inline Coverage coverage_of(spherule_scene *scene) {
    set_key(scene, "background", "\"transparent\"");
    set_key(scene, "image",
            "{\"width\": 120, \"height\": 90, \"samples\": 1, \"antialias\": false}");
    spherule_film *film = film_from(scene);
    float *pixels = pixels_of(film);
    Coverage seen = {.left = 1, .bottom = 1};
    double count = 0, spot_counts[3] = {0};
    for (int i = 0; i < 120 * 90; i++) {
        const float *pixel = &pixels[4 * i];
        if (pixel[3] == 0)
            continue;
        const int column = i % 120, row = i / 120;
        const double x = (column + 0.5) / 120, y = 1 - (row + 0.5) / 90;
        seen.left = fmin(seen.left, x);
        seen.right = fmax(seen.right, x);
        seen.bottom = fmin(seen.bottom, y);
        seen.top = fmax(seen.top, y);
        seen.brightness += (fmaxf(pixel[0], fmaxf(pixel[1], pixel[2])) - seen.brightness) / ++count;
        for (int c = 0; c < 3; c++)
            if (pixel[c] > 4 * (pixel[(c + 1) % 3] + pixel[(c + 2) % 3])) {
                spot_counts[c]++;
                seen.spot[c][0] += (x - seen.spot[c][0]) / spot_counts[c];
                seen.spot[c][1] += (y - seen.spot[c][1]) / spot_counts[c];
            }
    }
    seen.share = count / (120 * 90);
    free(pixels);
    spherule_film_destroy(film);
    return seen;
}

static inline bool is_uncropped(Coverage seen) {
    return seen.share > 0 && seen.left > 0.015 && seen.right < 0.985 && seen.bottom > 0.015 &&
           seen.top < 0.985;
}

static inline double filled_side(Coverage seen) {
    return fmax(seen.right - seen.left, seen.top - seen.bottom);
}
