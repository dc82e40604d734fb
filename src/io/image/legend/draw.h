/* Draws a legend in the strip at a picture's right that a fitted camera leaves free. */
#pragma once

#include "io/image/bitmap.h"
#include "io/image/transfer.h"
#include "scene/legend.h"

spherule_status legend_draw(const Legend *legend, const Bitmap *bitmap,
                            const TransferTable *transfer, spherule_error *error);
