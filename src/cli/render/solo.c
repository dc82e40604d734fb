/* The crew of one process. */
#include "cli/render/frame.h"

static spherule_status agree(spherule_status status, spherule_error *error) {
    (void)error;
    return status;
}

static bool anyone(bool claim) { return claim; }

/* The film cannot be saved from here, so a checkpoint that is due pauses the render. */
static bool carry_on(double done, void *user) {
    Frame *frame = user;
    frame_show_progress(frame, done);
    return !run_must_stop(frame->run) && !frame_checkpoint_is_due(frame);
}

static spherule_status sample(Frame *frame, spherule_error *error) {
    const spherule_render_options options = {.size = sizeof options,
                                             .threads = frame->run->job.machine.threads,
                                             .progress = carry_on,
                                             .user = frame};
    for (;;) {
        const spherule_status status =
            spherule_render(frame->run->world, frame->film, &options, error);
        if (status != SPHERULE_CANCELLED)
            return status;
        if (run_must_stop(frame->run))
            return SPHERULE_OK;
        TRY(frame_save_checkpoint(frame, error));
    }
}

const Crew solo_crew = {1, true, agree, anyone, sample, run_draw_in_turn};
