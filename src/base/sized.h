/* Public structs that begin with `size`: the caller's may be older or newer than ours. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <string.h>

static inline size_t sized_common(const void *callers, size_t our_size) {
    size_t size;
    memcpy(&size, callers, sizeof size);
    return size < our_size ? size : our_size;
}

/* Copies what the caller gave, which may be NULL, and zeroes the rest. A forgotten size is an
 * error, since it would quietly turn every member into its default. */
static inline spherule_status sized_read(void *ours, size_t our_size, const void *callers,
                                         const char *type, spherule_error *error) {
    memset(ours, 0, our_size);
    if (callers && sized_common(callers, our_size) < sizeof(size_t))
        return FAIL(error, SPHERULE_BAD_INPUT, "%s.size is not set", type);
    if (callers)
        memcpy(ours, callers, sized_common(callers, our_size));
    return SPHERULE_OK;
}

/* Fills as much as the caller has room for, and leaves its `size` alone. */
static inline void sized_write(void *callers, const void *ours, size_t our_size) {
    const size_t size = sized_common(callers, our_size);
    if (size > sizeof size)
        memcpy((char *)callers + sizeof size, (const char *)ours + sizeof size, size - sizeof size);
}
