/* A thread that does a rank's tasks, so that its main thread is always free to talk. */
#pragma once

#include "cli/mpi/farm.h"

#include <pthread.h>
#include <semaphore.h>

typedef struct Helper {
    const Farm *farm;
    pthread_t thread;
    sem_t given, done;
    Parcel parcel; /* the task, then its result; no bytes dismisses the thread */
    spherule_status status;
    spherule_error error;
} Helper;

spherule_status helper_start(Helper *helper, const Farm *farm, spherule_error *error);

/* Only while it has no task. */
void helper_give(Helper *helper, Parcel task);
void helper_dismiss(Helper *helper);

/* Waits so long at most for the task to end. If it has, its result and status may be read. */
bool helper_wait(Helper *helper, double seconds);
