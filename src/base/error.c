#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_format(spherule_error *error, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_prefix(spherule_error *error, const char *format, ...) {
    if (!error)
        return;
    const spherule_error cause = *error;
    spherule_error place;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(place.message, sizeof place.message, format, arguments);
    va_end(arguments);
    error_format(error, "%s: %s", place.message, cause.message);
}
