/* Compressing a PNG's filtered rows on many threads. */
#pragma once

#include <stdint.h>

/* Returns a zlib stream for the caller to free, or NULL if memory ran out. The work goes as tasks
 * to the OpenMP team that the caller is in; the bytes do not depend on its size. */
uint8_t *deflate_in_tasks(const uint8_t *data, int size, int *compressed_size);
