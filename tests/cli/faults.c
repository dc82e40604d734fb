/* Linked in front of two functions with --wrap. */
#include "spherule.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
void __real_spherule_film_read(const spherule_film *film, float *rgba);
size_t __real_fwrite(const void *data, size_t size, size_t count, FILE *stream);

/* Every film after the first is one bit off in one pixel. */
void __wrap_spherule_film_read(const spherule_film *film, float *rgba) {
    static int films_read;
    __real_spherule_film_read(film, rgba);
    spherule_film_info info = {.size = sizeof info};
    spherule_film_get_info(film, &info);
    const size_t x = 7, y = 3;
    float *green = &rgba[(y * info.width + x) * 4 + 1];
    if (films_read++ > 0)
        *green = nextafterf(*green, INFINITY);
}

/* SIGKILL comes once a file holds $KILL_AFTER_BYTES. */
size_t __wrap_fwrite(const void *data, size_t size, size_t count, FILE *stream) {
    const char *limit = getenv("KILL_AFTER_BYTES");
    const size_t room = limit ? strtoul(limit, NULL, 10) - (size_t)ftell(stream) : SIZE_MAX;
    if (size * count >= room) {
        (void)__real_fwrite(data, 1, room, stream);
        (void)fflush(stream);
        (void)raise(SIGKILL);
    }
    return __real_fwrite(data, size, count, stream);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
