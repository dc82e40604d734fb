/* One run of `render`, from the command line to the summary. */
#pragma once

#include "cli/progress.h"
#include "cli/render/crew.h"
#include "cli/render/sequence.h"
#include "cli/render/tally.h"
#include "cli/render/video.h"

struct Run {
    const Crew *crew;
    Job job;
    Sequence sequence;
    bool estimates_noise;

    /* For the thread that draws. */
    spherule_scene *scene;
    spherule_world *world;
    Stopwatch watch;

    /* For the leader's thread that collects. */
    Video video;
    Tally tally;
    Progress progress;
};

/* `start_time`, on clock_seconds, is when the time limit and the statistics begin to count. */
spherule_status run_render(const Arguments *arguments, const Crew *crew, double start_time,
                           spherule_error *error);

/* The whole crew draws one frame after another. */
spherule_status run_draw_in_turn(Run *run, spherule_error *error);

/* Whether --skip-existing leaves a frame alone; if so, counts it. */
bool run_skip_frame(Run *run, long long index);

/* Takes the frames' results, in order if there is a video. */
spherule_status run_collect(Run *run, const Tally *tally, const uint8_t *rgb,
                            spherule_error *error);

bool run_must_stop(const Run *run);

/* `frames_under_way` is the work done beyond the frames collected. */
void run_show_progress(Run *run, double frames_under_way);
