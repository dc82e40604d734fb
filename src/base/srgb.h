/* The sRGB curve without the C library's pow, whose last bit differs between machines. */
#pragma once

/* The linear value of an encoded one from 0 to 1. */
static inline double srgb_to_linear(double encoded) {
    if (encoded <= 0.04045)
        return encoded / 12.92;
    const double base = (encoded + 0.055) / 1.055, square = base * base;
    /* base^2.4 is the square times its fifth root, which Newton's method finds from above. */
    double root = 1;
    for (int step = 0; step < 12; step++)
        root = (4 * root + square / (root * root * root * root)) / 5;
    return square * root;
}
