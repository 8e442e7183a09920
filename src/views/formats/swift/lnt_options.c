#include "views/formats/swift/lnt_options.h"

#include <string.h>

static bool parse_pair(const struct flag *flag, const char *value, void *field, struct error *error)
{
    struct vector *pairs = field;

    if (value[0] == '=' || strchr(value, '=') == NULL) {
        return FAIL(error, "KEY=VALUE");
    }
    pairs->item_size = sizeof value;
    return flag_texts(flag, value, pairs, error);
}

#define FIELD(member) offsetof(struct lnt_options, member)

const struct flag lnt_flags[] = {
    {"lnt-machine", "NAME", flag_text, FIELD(machine), "the machine (default this host's name)", 0},
    {"lnt-machine-info", "KEY=VALUE", parse_pair, FIELD(machine_info),
     "a fact about the machine; may be repeated", 0},
    {"lnt-run-info", "KEY=VALUE", parse_pair, FIELD(run_info),
     "a fact about the run; may be repeated", 0},
    {"lnt-order", "ORDER", flag_text, FIELD(order),
     "the run's place among others, such as a revision (default its start, in Unix seconds)", 0},
    {"lnt-tag", "TAG", flag_text, FIELD(tag), "the test suite (default swift-compile)", 0},
    {0},
};

void lnt_options_free(struct lnt_options *options)
{
    vector_free(&options->machine_info);
    vector_free(&options->run_info);
}
