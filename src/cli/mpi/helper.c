#include "cli/mpi/helper.h"

#include "base/error.h"

#include <string.h>
#include <time.h>

static void *do_tasks(void *user) {
    Helper *helper = user;
    for (;;) {
        if (sem_wait(&helper->given) != 0)
            continue; /* woken by a signal */
        if (!helper->parcel.bytes)
            return NULL;
        helper->status = helper->farm->work(helper->farm->context, &helper->parcel, &helper->error);
        (void)sem_post(&helper->done);
    }
}

spherule_status helper_start(Helper *helper, const Farm *farm, spherule_error *error) {
    *helper = (Helper){.farm = farm};
    (void)sem_init(&helper->given, 0, 0);
    (void)sem_init(&helper->done, 0, 0);
    const int cause = pthread_create(&helper->thread, NULL, do_tasks, helper);
    if (cause)
        return FAIL(error, SPHERULE_OUT_OF_MEMORY, "cannot start a thread: %s", strerror(cause));
    return SPHERULE_OK;
}

void helper_give(Helper *helper, Parcel task) {
    helper->parcel = task;
    (void)sem_post(&helper->given);
}

void helper_dismiss(Helper *helper) {
    helper_give(helper, (Parcel){0});
    (void)pthread_join(helper->thread, NULL);
    (void)sem_destroy(&helper->given);
    (void)sem_destroy(&helper->done);
}

bool helper_wait(Helper *helper, double seconds) {
    const long second = 1000000000;
    struct timespec deadline;
    (void)clock_gettime(CLOCK_MONOTONIC, &deadline);
    const long nanoseconds = deadline.tv_nsec + (long)(seconds * (double)second);
    deadline.tv_sec += nanoseconds / second;
    deadline.tv_nsec = nanoseconds % second;
    return sem_clockwait(&helper->done, CLOCK_MONOTONIC, &deadline) == 0;
}
