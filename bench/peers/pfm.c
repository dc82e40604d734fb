#include "pfm.h"

#include <stdio.h>

bool pfm_write(const char *path, int width, int height, const float *rgb) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    const size_t count = 3 * (size_t)width * (size_t)height;
    const bool written = fprintf(file, "PF\n%d %d\n-1.0\n", width, height) > 0 &&
                         fwrite(rgb, sizeof *rgb, count, file) == count;
    return fclose(file) == 0 && written;
}
