/* The unfinished files that a process removes if it has to end at once. */
#ifndef SHARDPROF_BASE_CLEANUP_H
#define SHARDPROF_BASE_CLEANUP_H

enum {
    MOST_UNFINISHED_FILES = 3
};

/* The name is borrowed until the same pointer is forgotten. */
void cleanup_add_file(const char *path);
void cleanup_forget_file(const char *path);

/* The one that was added while there was no other, or NULL. */
const char *cleanup_first_file(void);

/* Removes the files, and exits. Safe in a signal handler. */
_Noreturn void cleanup_and_exit(int status);

#endif
