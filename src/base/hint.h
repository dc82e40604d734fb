/* The end of a message about an unknown word: a guess, and the words that would do. */
#pragma once

#include "base/spelling.h"

typedef struct Hint {
    Spelling spelling;
    size_t listed, unlisted;
    char list[800], text[1024];
} Hint;

Hint hint_start(const char *word);
void hint_offer(Hint *hint, const char *name);

/* `did you mean "radius"? The keys are center, radius, material`, where `plural` is "keys". */
const char *hint_text(Hint *hint, const char *plural);
