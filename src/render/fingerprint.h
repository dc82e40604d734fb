/* What a picture's sums depend on, part by part, so that a mismatch can be named. Checkpoints store
 * it: neither the order nor the hashes may ever change (docs/checkpoint-format.md). */
#pragma once

#include "world/world.h"

typedef enum FingerprintPart {
    PART_WIDTH,
    PART_HEIGHT,
    PART_SEED,
    PART_BOUNCES,
    PART_SPHERE_COUNT,
    PART_NOISE,
    PART_ANTIALIAS,
    PART_SHADING,
    PART_CAMERA,
    PART_SKY,
    PART_BACKGROUND,
    PART_LIGHTS,
    PART_SPHERES,
    FINGERPRINT_PARTS
} FingerprintPart;

typedef struct Fingerprint {
    uint64_t part[FINGERPRINT_PARTS];
} Fingerprint;

/* Quick: leaves PART_SPHERES at 0. */
Fingerprint fingerprint_settings(const spherule_world *world);

/* Takes time in proportion to the number of spheres. */
Fingerprint fingerprint_world(const spherule_world *world);

/* Refuses samples that cannot go on to the wanted picture, and lists what differs. `holder` names
 * what holds them. */
spherule_status fingerprint_match(const Fingerprint *held, const Fingerprint *wanted,
                                  const char *holder, spherule_error *error);
