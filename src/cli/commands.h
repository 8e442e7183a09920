/* Each command is defined in the file of its name, and listed in main.c. */
#ifndef SHARDPROF_CLI_COMMANDS_H
#define SHARDPROF_CLI_COMMANDS_H

#include "cli/command.h"

extern const struct command reduce_command;
extern const struct command cut_command;
extern const struct command show_command;
extern const struct command export_command;
extern const struct command scaling_command;
extern const struct command compare_command;
extern const struct command report_command;

/* Those of a `struct scaling_options`, which `report` takes too. */
extern const struct flag scaling_flags[];

#endif
