#include "render/fingerprint.h"

#include "base/error.h"
#include "base/little_endian.h"

#include <inttypes.h>
#include <xxhash.h>

/* Chains XXH64 over each number's eight bytes, with the hash so far as the seed. */
static uint64_t hash_numbers(uint64_t hash, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint8_t bytes[8], *cursor = bytes;
        put_f64(&cursor, numbers[i] == 0 ? 0 : numbers[i]); /* -0 is 0 */
        hash = XXH64(bytes, sizeof bytes, hash);
    }
    return hash;
}

static uint64_t hash_number(uint64_t hash, double number) { return hash_numbers(hash, &number, 1); }

static uint64_t hash_camera(const CameraSettings *camera) {
    uint64_t hash = hash_numbers(0, camera->position, 3);
    hash = hash_numbers(hash, camera->look_at, 3);
    hash = hash_numbers(hash, camera->up, 3);
    hash = hash_number(hash, camera->ortho_height > 0 ? 0 : camera->fov);
    hash = hash_number(hash, camera->ortho_height);
    hash = hash_number(hash, camera->aperture);
    hash = hash_number(hash, camera->focus_distance);
    return hash_numbers(hash, camera->shift, 2);
}

static uint64_t hash_background(const Settings *settings) {
    const uint64_t hash = hash_number(0, settings->background);
    if (settings->background != BACKGROUND_COLOR)
        return hash;
    return hash_numbers(hash, settings->background_color, 3);
}

static uint64_t hash_lights(const Settings *settings) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < settings->light_count; i++) {
        const LightSettings *light = &settings->lights[i];
        hash = hash_number(hash, light->type);
        hash = hash_numbers(hash, light->intensity, 3);
        if (light->type != LIGHT_AMBIENT)
            hash = hash_numbers(hash, light->vector, 3);
        if (light->type == LIGHT_DIRECTIONAL)
            hash = hash_number(hash, light->angle);
    }
    return hash;
}

Fingerprint fingerprint_settings(const spherule_world *world) {
    const Settings *settings = &world->settings;
    return (Fingerprint){{
        [PART_WIDTH] = settings->width,
        [PART_HEIGHT] = settings->height,
        [PART_SEED] = settings->seed,
        [PART_BOUNCES] = settings->bounces,
        [PART_SPHERE_COUNT] = world->sphere_count,
        [PART_NOISE] = settings->noise > 0 ? (DoubleBits){.value = settings->noise}.bits : 0,
        [PART_ANTIALIAS] = settings->antialias,
        [PART_SHADING] = settings->shading,
        [PART_CAMERA] = hash_camera(&settings->camera),
        [PART_SKY] = hash_numbers(hash_numbers(0, settings->sky_bottom, 3), settings->sky_top, 3),
        [PART_BACKGROUND] = hash_background(settings),
        [PART_LIGHTS] = hash_lights(settings),
    }};
}

Fingerprint fingerprint_world(const spherule_world *world) {
    Fingerprint fingerprint = fingerprint_settings(world);
    fingerprint.part[PART_SPHERES] = world_spheres_hash(world);
    return fingerprint;
}

static const char *const PART_NAMES[FINGERPRINT_PARTS] = {
    [PART_WIDTH] = "image.width",
    [PART_HEIGHT] = "image.height",
    [PART_SEED] = "image.seed",
    [PART_BOUNCES] = "bounces",
    [PART_SPHERE_COUNT] = "the number of spheres",
    [PART_NOISE] = "image.noise (which may be lowered, but not raised, added or removed)",
    [PART_ANTIALIAS] = "image.antialias",
    [PART_SHADING] = "shading",
    [PART_CAMERA] = "camera",
    [PART_SKY] = "sky",
    [PART_BACKGROUND] = "background",
    [PART_LIGHTS] = "lights",
    [PART_SPHERES] = "the spheres or their materials"};

/* A lower noise level only asks for more samples. Positive doubles order like their bits. */
static bool part_allows(int part, uint64_t held, uint64_t wanted) {
    return held == wanted || (part == PART_NOISE && wanted != 0 && wanted < held);
}

spherule_status fingerprint_match(const Fingerprint *held, const Fingerprint *wanted,
                                  const char *holder, spherule_error *error) {
    spherule_error list = {""};
    for (int part = 0; part < FINGERPRINT_PARTS; part++) {
        if (part_allows(part, held->part[part], wanted->part[part]))
            continue;
        const spherule_error before = list;
        const char *comma = before.message[0] ? ", " : "";
        if (part <= PART_SPHERE_COUNT)
            error_format(&list, "%s%s%s (%" PRIu64 " there, %" PRIu64 " here)", before.message,
                         comma, PART_NAMES[part], held->part[part], wanted->part[part]);
        else
            error_format(&list, "%s%s%s", before.message, comma, PART_NAMES[part]);
    }
    if (!list.message[0])
        return SPHERULE_OK;
    return FAIL(error, SPHERULE_BAD_INPUT, "the %s belongs to another scene, which differs in %s",
                holder, list.message);
}
