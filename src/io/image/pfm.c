/* Portable float map: little-endian RGB floats, bottom row first. */
#include "base/error.h"
#include "base/little_endian.h"
#include "io/image/formats.h"

#include <stdlib.h>

spherule_status write_pfm(const spherule_film *film, FILE *stream, int threads,
                          spherule_error *error) {
    (void)threads;
    float *row = malloc((size_t)film->width * 4 * sizeof *row);
    if (!row)
        return FAIL_MEMORY(error, "the picture");
    (void)fprintf(stream, "PF\n%u %u\n-1.0\n", film->width, film->height);
    for (uint32_t y = film->height; y-- > 0 && !ferror(stream);) {
        film_read_pixels(film, 0, y, film->width, row);
        uint8_t *packed = (uint8_t *)row; /* never ahead of the pixel being read */
        for (size_t x = 0; x < film->width; x++)
            for (size_t channel = 0; channel < 3; channel++)
                put_f32(&packed, row[4 * x + channel]);
        (void)fwrite(row, 3 * sizeof *row, film->width, stream);
    }
    free(row);
    return SPHERULE_OK;
}
