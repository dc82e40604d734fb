/* An .mp4, written whole or not at all by a child ffmpeg. */
#pragma once

#include "base/atomic_file.h"

#include <sys/types.h>

typedef struct Video {
    AtomicFile file;
    pid_t encoder;
    FILE *pipe; /* NULL unless the video is open */
    FILE *log;  /* what ffmpeg prints */
} Video;

/* `video` starts zeroed. After any failure, and if it is not to be finished, abandon it. */
spherule_status video_open(Video *video, const char *path, double frame_rate,
                           spherule_error *error);

spherule_status video_add_frame(Video *video, const uint8_t *rgb, uint32_t width, uint32_t height,
                                spherule_error *error);

spherule_status video_finish(Video *video, spherule_error *error);

/* Does nothing to a video that was finished or never opened. */
void video_abandon(Video *video);
