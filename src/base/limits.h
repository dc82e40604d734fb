/* The product's limits. Input past them is refused before anything is allocated for it. */
#pragma once

enum {
    MAX_SPHERES = 1000000000,
    MAX_IMAGE_SIDE = 32768,
    MAX_IMAGE_PIXELS = 1 << 28,
    MAX_SAMPLES = 1 << 28,
    MAX_BOUNCES = 100000,
    MAX_LIGHTS = 256,
    MAX_THREADS = 4096
};

/* Squares of lengths, and their products with a ray's inverse direction, must fit a float. */
#define MAX_LENGTH 1e15
#define MIN_RADIUS 1e-15

/* Of a colour times its intensity or strength. */
#define MAX_RADIANCE 1e30
#define MAX_EXPONENT 1e6
