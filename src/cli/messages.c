#include "cli/messages.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool muted;
static int status_length; /* guarded by the lock of stderr */

void messages_mute(void) { muted = true; }

bool messages_muted(void) { return muted; }

void message_status(const char *text) {
    struct winsize window;
    if (muted || ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0)
        return;
    /* A line that wrapped could not be taken back. */
    const int room = window.ws_col ? window.ws_col - 1 : 79, length = (int)strlen(text);
    flockfile(stderr);
    if (length || status_length)
        (void)fprintf(stderr, "\r%-*.*s\r", status_length, room, text);
    status_length = length < room ? length : room;
    funlockfile(stderr);
}

void message_print(const char *format, ...) {
    if (muted)
        return;
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    flockfile(stderr);
    message_status("");
    (void)fprintf(stderr, "%s\n", line);
    funlockfile(stderr);
}
