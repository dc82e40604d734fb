/* The two ways to share work among ranks: the `sample` and `draw_frames` of their Crew. */
#pragma once

#include "cli/render/frame.h"

spherule_status share_rows(Frame *frame, spherule_error *error);

spherule_status share_frames(Run *run, spherule_error *error);
