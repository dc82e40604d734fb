/* A path tracer for the workloads and nothing else, so that nearly all its time is Embree's. */
#pragma once

#include "query.h"
#include "workload.h"

#include <stdint.h>

/* A batch is a square of pixels with this many samples each. Pictures are multiples of both. */
enum { TILE = 4, TILE_SAMPLES = BATCH / (TILE * TILE) };

typedef struct Tracing {
    RTCScene scene;
    int threads, camera_packet, bounce_packet;
} Tracing;

/* Fills `rgb`, bottom row first. Returns the number of rays traced. */
uint64_t render(const Workload *workload, const Tracing *tracing, float *rgb);
