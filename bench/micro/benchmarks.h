/* The benchmarks. Each takes a Case. */
#pragma once

#include "shim.h"

void closest_intersection_camera(BenchState *state, const void *argument);
void closest_intersection_scattered(BenchState *state, const void *argument);
void shadow_rays(BenchState *state, const void *argument);

/* Whole paths through a back end's bounce loop, with no film. */
void diffuse_bounce(BenchState *state, const void *argument);

/* The same paths through the public interface: a new film, the scheduler and the sums. */
void frame(BenchState *state, const void *argument);
