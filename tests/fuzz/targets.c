#include "targets.h"

#include "base/memory.h"
#include "base/text.h"
#include "profile/formats/registry.h"

static const struct {
    const char *name;
    void (*run)(struct fuzz_input input);
} targets[] = {
    {"header", fuzz_header},
    {"records", fuzz_records},
    {"pcf", fuzz_pcf},
    {"row", fuzz_row},
    {"gzip", fuzz_gzip},
    {"pytorch", fuzz_pytorch},
    {"baseline", fuzz_baseline},
    {"reduce", fuzz_reduce},
    {"result-types", fuzz_result_types},
    {"result-tables", fuzz_result_tables},
};

/* One of the two is set. */
static void (*chosen_target)(struct fuzz_input input);
static int chosen_format = NO_FORMAT;

void require(bool holds, const char *promise)
{
    if (!holds) {
        fprintf(stderr, "broken promise: %s\n", promise);
        abort();
    }
}

static void choose(const char *name)
{
    chosen_format = format_find(name);
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (strcmp(targets[i].name, name) == 0) {
            chosen_target = targets[i].run;
        }
    }
}

static void list_targets(void)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        puts(targets[i].name);
    }
    for (size_t i = 0; formats[i] != NULL; i++) {
        puts(formats[i]->name);
    }
}

/* libFuzzer leaves alone the arguments that begin with two dashes. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    static const char flag[] = "--target=";
    const char *first = *argc > 1 ? (*argv)[1] : "";

    if (strcmp(first, "--list") == 0) {
        list_targets();
        exit(EXIT_SUCCESS);
    }
    if (text_starts_with(first, flag)) {
        choose(first + strlen(flag));
    }
    if (chosen_target == NULL && chosen_format == NO_FORMAT) {
        fputs("Usage: fuzz --list, or fuzz --target=NAME INPUT...\n", stderr);
        exit(EXIT_FAILURE);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct fuzz_input input = {allocate(size + 1, 1), size};

    memcpy(input.bytes, bytes, size);
    if (chosen_target != NULL) {
        chosen_target(input);
    } else {
        fuzz_profile(chosen_format, input);
    }
    free(input.bytes);
    return 0;
}
