/* The peers' pictures, which the benchmarks compare with Spherule's. */
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `rgb` holds the bottom row first, as the file does. Sets errno on failure. */
bool pfm_write(const char *path, int width, int height, const float *rgb);

#ifdef __cplusplus
}
#endif
