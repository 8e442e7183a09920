#include "cli/signals.h"

#include <pthread.h>
#include <signal.h>

#include "base/cleanup.h"
#include "cli/command.h"

static pthread_t main_thread;
static volatile sig_atomic_t failure;

/* Scratch files have no name, so the staged output is all that there is to clean up. */
static void leave(int number)
{
    /* From one of MPI's threads, the clean-up would race with the thread that makes the files. */
    if (!pthread_equal(pthread_self(), main_thread)) {
        pthread_kill(main_thread, number);
        return;
    }
    cleanup_and_exit(failure != 0 ? failure : STATUS_SIGNAL_BASE + number);
}

void signals_install(void)
{
    static const int ending[] = {SIGINT, SIGTERM, SIGUSR1};
    struct sigaction action = {.sa_handler = leave, .sa_flags = SA_RESTART};
    struct sigaction hangup;

    main_thread = pthread_self();
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(ending); i++) {
        sigaction(ending[i], &action, NULL);
    }
    /* Under nohup it is ignored, and must stay so. */
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
        sigaction(SIGHUP, &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN);
}

void signals_keep_failure(int status)
{
    failure = status;
}
