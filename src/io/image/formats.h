/* The image formats. A writer need not check its writes: its caller checks the stream. */
#pragma once

#include "render/film.h"

#include <stdio.h>

typedef spherule_status ImageWriter(const spherule_film *film, FILE *stream, int threads,
                                    spherule_error *error);

ImageWriter write_png, write_jpeg, write_hdr, write_pfm, write_exr;
