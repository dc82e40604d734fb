/* Portable float map: little-endian RGB floats, bottom row first. */
#include "base/error.h"
#include "base/little_endian.h"
#include "io/image/formats.h"

#include <stdlib.h>

/* Packs the row in place. */
static void write_row(float *rgba, size_t width, FILE *stream) {
    uint8_t *packed = (uint8_t *)rgba;
    for (size_t x = 0; x < width; x++)
        for (size_t channel = 0; channel < 3; channel++)
            put_f32(&packed, rgba[4 * x + channel]);
    (void)fwrite(rgba, 3 * sizeof *rgba, width, stream);
}

spherule_status write_pfm(const spherule_film *film, FILE *stream, int threads,
                          spherule_error *error) {
    (void)threads;
    const size_t row_floats = (size_t)film->width * 4;
    float *rgba = malloc(TILE_SIDE * row_floats * sizeof *rgba);
    if (!rgba)
        return FAIL_MEMORY(error, "the picture");
    (void)fprintf(stream, "PF\n%u %u\n-1.0\n", film->width, film->height);
    for (uint32_t band = film->bands; band-- > 0 && !ferror(stream);) {
        film_read_band(film, band, rgba);
        for (uint32_t row = film_band_height(film, band); row-- > 0;)
            write_row(rgba + row * row_floats, film->width, stream);
    }
    free(rgba);
    return SPHERULE_OK;
}
