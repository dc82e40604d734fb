/* Which frames a run draws, and what each one changes in the scene. A still is one frame. */
#pragma once

#include "cli/render/job.h"

typedef struct Sequence {
    Range numbers;
    size_t file_frames; /* 1 unless they were counted, which may stop after the last one drawn */
    bool moves_spheres; /* a number is a frame of the particle files */
    long long turns;    /* if not 0, a number is also a step of a turntable with so many */
} Sequence;

/* With --frames, fits the scene to all the frames of its files. */
spherule_status sequence_plan(const Job *job, spherule_scene *scene, Sequence *sequence,
                              spherule_error *error);

static inline long long sequence_number(const Sequence *sequence, long long index) {
    return sequence->numbers.first + index * sequence->numbers.step;
}

spherule_status sequence_pose(const Sequence *sequence, long long number, spherule_scene *scene,
                              spherule_error *error);
