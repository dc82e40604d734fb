#include "cli/render/frame.h"

#include "cli/scene_options.h"
#include "cli/stop.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static spherule_film_info film_info(const Frame *frame) {
    spherule_film_info info = {.size = sizeof info};
    spherule_film_get_info(frame->film, &info);
    return info;
}

static spherule_world_info world_info(const Run *run) {
    spherule_world_info info = {.size = sizeof info};
    spherule_world_get_info(run->world, &info);
    return info;
}

static spherule_status prepare_world(Run *run, long long number, spherule_error *error) {
    TRY(sequence_pose(&run->sequence, number, run->scene, error));
    if (run->world && !run->sequence.moves_spheres)
        return spherule_world_update(run->world, run->scene, error);
    spherule_world_destroy(run->world);
    run->world = NULL;
    const spherule_status status =
        spherule_world_build(run->scene, &run->job.machine, &run->world, error);
    TRY(scene_blame_option(run->job.arguments, status, error));
    stopwatch_lap(&run->watch, PHASE_LOAD);
    const double building = world_info(run).build_seconds;
    run->watch.seconds[PHASE_LOAD] -= building;
    run->watch.seconds[PHASE_BUILD] += building;
    return SPHERULE_OK;
}

static spherule_status open_film(Frame *frame, long long number, spherule_error *error) {
    Run *run = frame->run;
    frame->checkpoint = file_name_expand(&run->job.checkpoint, number);
    if (access(frame->checkpoint.text, F_OK) == 0) {
        TRY(spherule_checkpoint_load(run->world, frame->checkpoint.text, &frame->film, error));
        frame->tally.resumed_samples = frame->checkpoint_samples = film_info(frame).total_samples;
        stopwatch_lap(&run->watch, PHASE_LOAD);
    } else {
        TRY(spherule_film_create(run->world, &frame->film, error));
    }
    frame->checkpoint_time = clock_seconds();
    return SPHERULE_OK;
}

void frame_show_progress(const Frame *frame, double done) {
    if (frame->shows_progress)
        run_show_progress(frame->run, done);
}

bool frame_checkpoint_is_due(const Frame *frame) {
    return frame->checkpoint.text[0] &&
           clock_seconds() - frame->checkpoint_time >= frame->run->job.checkpoint_every;
}

spherule_status frame_save_checkpoint(Frame *frame, spherule_error *error) {
    Run *run = frame->run;
    stopwatch_lap(&run->watch, PHASE_RENDER);
    const uint64_t samples = frame->checkpoint.text[0] ? film_info(frame).total_samples : 0;
    spherule_status status = SPHERULE_OK;
    if (samples != frame->checkpoint_samples)
        status = spherule_checkpoint_save(run->world, frame->film, frame->checkpoint.text, error);
    if (status == SPHERULE_OK)
        frame->checkpoint_samples = samples;
    frame->checkpoint_time = clock_seconds();
    stopwatch_lap(&run->watch, PHASE_WRITE);
    return status;
}

static void count(Frame *frame) {
    const spherule_world_info world = world_info(frame->run);
    const spherule_film_info film = film_info(frame);
    Tally *tally = &frame->tally;
    tally->frames_finished = film.finished;
    tally->frames_unfinished = !film.finished;
    tally->width = film.width;
    tally->height = film.height;
    tally->samples = world.samples;
    tally->spheres = world.spheres;
    tally->pixels = (uint64_t)film.width * film.height;
    tally->rays += film.rays;
    tally->total_samples = film.total_samples;
    tally->min_samples = film.min_samples;
    tally->max_samples = film.max_samples;
    tally->noise = film.noise;
}

static spherule_status write_picture(const Frame *frame, const FileName *name, long long number,
                                     spherule_error *error) {
    const Job *job = &frame->run->job;
    const bool finished = frame->tally.frames_finished;
    if (!finished && frame->run->sequence.numbers.count > 1)
        return SPHERULE_OK; /* a movie has no use for half a frame */
    const Path path = job_picture_path(job, name, number, finished);
    TRY(spherule_film_write(frame->film, path.text, job->machine.threads, error));
    const Path draft = job_picture_path(job, name, number, false);
    if (finished && strcmp(draft.text, path.text) != 0)
        (void)unlink(draft.text);
    return SPHERULE_OK;
}

static spherule_status keep_pixels(Frame *frame, spherule_error *error) {
    frame->rgb = malloc(3 * frame->tally.pixels);
    if (!frame->rgb)
        return FAIL_MEMORY(error, "a frame of the movie");
    return spherule_film_read_bytes(frame->film, frame->rgb, error);
}

/* Hours of work may be at stake, so every file is tried whatever has failed before it. The first
 * failure is the one reported. */
static spherule_status write_files(Frame *frame, long long number, spherule_status status,
                                   spherule_error *error) {
    const Job *job = &frame->run->job;
    const spherule_status saved = frame_save_checkpoint(frame, status ? NULL : error);
    status = status ? status : saved;
    count(frame);
    if (frame->tally.total_samples == 0)
        return status; /* sampling failed before it began: keep the old pictures */
    for (size_t i = 0; i < job->picture_count; i++) {
        const spherule_status written =
            write_picture(frame, &job->pictures[i], number, status ? NULL : error);
        status = status ? status : written;
    }
    if (status == SPHERULE_OK && job->video && frame->tally.frames_finished)
        status = keep_pixels(frame, error);
    return status;
}

spherule_status frame_draw(Frame *frame, const Crew *crew, spherule_error *error) {
    Run *run = frame->run;
    const long long number = sequence_number(&run->sequence, frame->index);
    spherule_status status = prepare_world(run, number, error);
    if (status == SPHERULE_OK && crew->is_leader)
        status = open_film(frame, number, error);
    status = crew->agree(status, error);
    stopwatch_lap(&run->watch, PHASE_BUILD);
    if (status == SPHERULE_OK) {
        stop_defer();
        status = crew->sample(frame, error);
        if (crew->is_leader)
            status = write_files(frame, number, status, error);
        status = crew->agree(status, error);
        stop_allow();
    }
    spherule_film_destroy(frame->film);
    frame->film = NULL;
    stopwatch_lap(&run->watch, PHASE_WRITE);
    return status;
}
