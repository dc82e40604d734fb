#include "cli/render/sequence.h"

#include "cli/scene_keys.h"

static spherule_status select_from(const Job *job, long long length, Range *range,
                                   spherule_error *error) {
    *range = slice_apply(&job->slice, length);
    if (range->count == 0)
        return FAIL(error, SPHERULE_BAD_INPUT,
                    "--frames %s: selects nothing from the %lld frame%s of %s, numbered from 0",
                    job->frames, length, length == 1 ? "" : "s", job->input);
    /* Files are read forwards, and only a movie cares about the order. */
    if (range->step < 0 && !job->video) {
        range->first += (range->count - 1) * range->step;
        range->step = -range->step;
    }
    return SPHERULE_OK;
}

/* A scene that names one step of its turntable is a still. */
static long long count_turns(const spherule_scene *scene) {
    if (scene_key_number(scene, "camera.turn", -1) >= 0)
        return 0;
    return (long long)scene_key_number(scene, "camera.turntable", 0);
}

static spherule_status set_frame(spherule_scene *scene, long long frame, spherule_error *error) {
    return scene_key_set(scene, "particles[].frame", json_integer(frame), error);
}

spherule_status sequence_plan(const Job *job, spherule_scene *scene, Sequence *sequence,
                              spherule_error *error) {
    *sequence = (Sequence){.file_frames = 1, .turns = count_turns(scene)};
    const Range all_turns = {0, 1, sequence->turns ? sequence->turns : 1};
    if (job->frames)
        TRY(spherule_scene_fit_frames(scene, &sequence->file_frames, error));
    if (sequence->file_frames == 1)
        return select_from(job, all_turns.count, &sequence->numbers, error);

    TRY(select_from(job, (long long)sequence->file_frames, &sequence->numbers, error));
    const bool circles_one_frame = sequence->turns && job->slice.is_index;
    sequence->moves_spheres = !circles_one_frame;
    if (circles_one_frame) {
        TRY(set_frame(scene, sequence->numbers.first, error));
        sequence->numbers = all_turns;
    }
    return SPHERULE_OK;
}

spherule_status sequence_pose(const Sequence *sequence, long long number, spherule_scene *scene,
                              spherule_error *error) {
    if (sequence->moves_spheres)
        TRY(set_frame(scene, number, error));
    if (sequence->turns)
        TRY(scene_key_set(scene, "camera.turn", json_integer(number % sequence->turns), error));
    return SPHERULE_OK;
}
