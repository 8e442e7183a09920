/* The one unfinished file that a process removes if it has to end at once. */
#ifndef SHARDPROF_BASE_CLEANUP_H
#define SHARDPROF_BASE_CLEANUP_H

/* The name is borrowed until the next call. NULL stands for none. */
void cleanup_set_file(const char *path);
const char *cleanup_file(void);

/* Removes the file, if there is one, and exits. Safe in a signal handler. */
_Noreturn void cleanup_and_exit(int status);

#endif
