/* The commands that read a result, run as the command line runs them. */
#include "base/memory.h"
#include "bundle.h"
#include "cli/commands.h"

/* "@" stands for the result. Those that do not apply to its kind refuse it at once. */
static const struct {
    const struct command *command;
    const char *arguments;
} calls[] = {
    {&show_command, "@"},
    {&show_command, "@ --model additive --top 2"},
    {&show_command, "@ --group-by hostname --per-rank"},
    {&show_command, "@ --aggregate median --models all"},
    {&show_command, "@ calls --sort total_ns --top 2"},
    {&show_command, "@ statistics --sort sum"},
    {&export_command, "@ --to csv --table regions"},
    {&export_command, "@ --to json --table metadata"},
    {&export_command, "@ --to hatchet"},
    {&export_command, "@ --to caliper-json"},
    {&export_command, "@ --to folded"},
    {&export_command, "@ --to dot"},
    {&export_command, "@ --to dot --all-threads --color-by wait"},
    {&export_command, "@ --to catapult"},
    {&export_command, "@ --to lnt"},
    {&export_command, "@ --to baseline"},
    {&export_command, "@ --to perun"},
    {&scaling_command, "@ @"},
    {&scaling_command, "@ --by ranks"},
    {&compare_command, "@ @ --group-by ranks --to junit"},
    {&compare_command, "@ @ --include-unchanged"},
    {&report_command, "@ -o -"},
};

struct vector split_words(char *text)
{
    struct vector words = VECTOR_OF(char *);

    while (text != NULL) {
        *(char **)vector_push(&words) = strsep(&text, " ");
    }
    return words;
}

static void call(const struct command *command, const char *arguments, char *path)
{
    char *text = duplicate_text(arguments);
    struct vector list = split_words(text);
    char **words = list.items;

    for (size_t i = 0; i < list.count; i++) {
        words[i] = strcmp(words[i], "@") == 0 ? path : words[i];
    }
    command->execute((struct arguments){(int)list.count, words});
    vector_free(&list);
    free(text);
}

void view_in_every_way(const char *path)
{
    char *word = duplicate_text(path);

    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        call(calls[i].command, calls[i].arguments, word);
    }
    free(word);
}
