/* What the commands share: their table entry, their arguments and their exit status. */
#ifndef SHARDPROF_CLI_COMMAND_H
#define SHARDPROF_CLI_COMMAND_H

#include "base/flags.h"

enum exit_status {
    STATUS_SUCCESS = 0,
    STATUS_FAILURE = 1,
    STATUS_USAGE = 2,
    STATUS_REGRESSION = 3,
    STATUS_SIGNAL_BASE = 128,
};

/* The words after the command's name. */
struct arguments {
    int count;
    char *const *words;
};

struct command {
    const char *name;
    const char *summary;     /* one line, for the list of commands */
    const char *usage;       /* what follows the name */
    const char *description; /* whole lines */
    const char *examples;    /* whole lines, indented by two */
    enum exit_status (*execute)(struct arguments arguments);
};

/* If the arguments ask for help, prints it and returns true. */
bool command_help(const struct command *command, const struct flag_group *groups,
                  struct arguments arguments);

/* The exit status for an outcome. */
enum exit_status command_status(bool ok, const struct error *error);

/* The same, after printing the error if there is one. */
enum exit_status command_finish(const struct command *command, bool ok, const struct error *error);

#endif
