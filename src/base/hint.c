#include "base/hint.h"

#include <stdio.h>
#include <string.h>

Hint hint_start(const char *word) { return (Hint){.spelling = spelling_start(word)}; }

void hint_offer(Hint *hint, const char *name) {
    spelling_offer(&hint->spelling, name);
    const size_t used = strlen(hint->list), room = sizeof hint->list - used;
    if (hint->unlisted > 0 || strlen(name) + sizeof ", " > room)
        hint->unlisted++;
    else
        (void)snprintf(hint->list + used, room, "%s%s", hint->listed++ ? ", " : "", name);
}

const char *hint_text(Hint *hint, const char *plural) {
    char rest[48] = "";
    if (hint->unlisted > 0)
        (void)snprintf(rest, sizeof rest, " and %zu more", hint->unlisted);
    if (hint->listed + hint->unlisted == 0)
        (void)snprintf(hint->text, sizeof hint->text, "there are no %s", plural);
    else if (hint->spelling.best)
        (void)snprintf(hint->text, sizeof hint->text, "did you mean \"%.64s\"? The %s are %s%s",
                       hint->spelling.best, plural, hint->list, rest);
    else
        (void)snprintf(hint->text, sizeof hint->text, "the %s are %s%s", plural, hint->list, rest);
    return hint->text;
}
