#include "cli/render/sequence.h"

#include "cli/scene_keys.h"

#include <limits.h>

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

/* False on a fault too, which the full count then reports. */
static bool holds_frames(const json_t *entry, size_t count) {
    spherule_reader *reader;
    if (spherule_reader_open(json_string_value(json_object_get(entry, "file")),
                             json_string_value(json_object_get(entry, "format")), &reader, NULL))
        return false;
    bool found = true;
    for (size_t i = 0; found && i < count; i++)
        found = spherule_reader_skip(reader, &found, NULL) == SPHERULE_OK && found;
    spherule_reader_destroy(reader);
    return found;
}

/* A saved scene needs no fitting, so a job reads its file no further than its own frames. */
static spherule_status fit_and_count(const Job *job, spherule_scene *scene, size_t *count,
                                     spherule_error *error) {
    const long long reach = slice_reach(&job->slice);
    json_t *entry = scene_entry_count(scene) == 1 ? scene_key_get(scene, "particles[0]") : NULL;
    /* Two frames tell a trajectory from a still. */
    *count = reach < 2 ? 2 : (size_t)reach;
    const bool stops_early = json_object_get(entry, "fitted") && reach < LLONG_MAX &&
                             slice_apply(&job->slice, reach).count > 0 &&
                             holds_frames(entry, *count);
    json_decref(entry);
    return spherule_scene_fit_frames(scene, job->machine.threads, stops_early ? NULL : count,
                                     error);
}

/* The number for the # signs of a scene that is one frame or one turn. */
static long long own_number(const spherule_scene *scene) {
    const double frame = scene_key_number(scene, "particles[].frame", -1);
    const double turn = scene_key_number(scene, "camera.turn", 0);
    return (long long)(frame >= 0 ? frame : turn);
}

spherule_status sequence_plan(const Job *job, spherule_scene *scene, Sequence *sequence,
                              spherule_error *error) {
    *sequence = (Sequence){.file_frames = 1, .turns = count_turns(scene)};
    const Range all_turns = {0, 1, sequence->turns ? sequence->turns : 1};
    if (!job->frames && !sequence->turns) {
        sequence->numbers = (Range){own_number(scene), 1, 1};
        return SPHERULE_OK;
    }
    if (job->frames)
        TRY(fit_and_count(job, scene, &sequence->file_frames, error));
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
