#include <errno.h>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/signals.h"

static const struct command *const commands[] = {
    &reduce_command,  &cut_command,     &show_command,   &export_command,
    &scaling_command, &compare_command, &report_command,
};

static void print_overview(FILE *stream)
{
    fputs("Usage: shardprof COMMAND [ARGUMENT...]\n\n"
          "Reduces Paraver, OTF2 and PyTorch traces, and profiles, to HDF5 in parallel,\n"
          "and answers questions from the result.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    }
    fputs("\n'shardprof COMMAND --help' gives its options, and 'shardprof --version' the release.\n"
          "\nExamples:\n"
          "  mpirun -n 8 shardprof reduce run.prv -o run.h5\n"
          "  shardprof show run.h5\n",
          stream);
}

static enum exit_status dispatch(const char *name, struct arguments arguments)
{
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_overview(stdout);
        return STATUS_SUCCESS;
    }
    if (strcmp(name, "--version") == 0) {
        puts("shardprof " SHARDPROF_VERSION);
        return STATUS_SUCCESS;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0) {
            return commands[i]->execute(arguments);
        }
    }
    text_print_notice(stderr, "unknown command ", name);
    fputs("Try 'shardprof --help'.\n", stderr);
    return STATUS_USAGE;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return STATUS_USAGE;
    }
    signals_install();

    enum exit_status status = dispatch(argv[1], (struct arguments){argc - 2, argv + 2});
    if ((fflush(stdout) != 0 || ferror(stdout)) && status != STATUS_FAILURE) {
        text_print_notice(stderr, "cannot write to standard output: ", strerror(errno));
        return STATUS_FAILURE;
    }
    return (int)status;
}
