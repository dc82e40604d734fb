/* The machine and the build that a report was measured on. */
#pragma once

typedef struct Host {
    char cpu[128];
    int cores; /* the logical ones that this process may use */
    const char *compiler, *flags;
    const char *proc_bind; /* as OMP_PROC_BIND spells it */
    char places[128];      /* OMP_PLACES, or "" */
} Host;

Host host_describe(void);
