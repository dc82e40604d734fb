/* Finding the name that a misspelt word was meant to be. */
#pragma once

#include <stddef.h>

typedef struct Spelling {
    const char *word;
    const char *best; /* the nearest name offered so far, or NULL if none is near */
    size_t distance;
} Spelling;

Spelling spelling_start(const char *word);

/* Of names that are equally near, the first wins. Letter case does not count. */
void spelling_offer(Spelling *spelling, const char *name);
