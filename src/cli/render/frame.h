/* Drawing one picture: its world, its film, its checkpoint and its files. */
#pragma once

#include "cli/render/run.h"

struct Frame {
    Run *run;
    long long index; /* in the run's sequence */
    bool shows_progress;

    spherule_film *film; /* the leader's alone */
    Path checkpoint;
    double checkpoint_time;
    uint64_t checkpoint_samples;

    Tally tally;
    uint8_t *rgb; /* if it is finished and the run has a video; for the caller to free */
};

/* The caller fills the first three members, and zeroes the rest. */
spherule_status frame_draw(Frame *frame, const Crew *crew, spherule_error *error);

/* For a crew that is sampling the frame. */
void frame_show_progress(const Frame *frame, double done);
bool frame_checkpoint_is_due(const Frame *frame);
spherule_status frame_save_checkpoint(Frame *frame, spherule_error *error);
