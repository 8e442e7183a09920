#include "trace/records/gpu_names.h"

#include <fnmatch.h>

#include "base/integers.h"
#include "base/text.h"

struct rule {
    const char *pattern;
    int meaning;
};

static int first_match(const struct rule *rules, size_t count, const char *name, int otherwise)
{
    for (size_t i = 0; i < count; i++) {
        if (fnmatch(rules[i].pattern, name, FNM_CASEFOLD) == 0) {
            return rules[i].meaning;
        }
    }
    return otherwise;
}

bool kernel_communicates(const char *name)
{
    static const char result[] = "void ";
    const char *function = name + (text_starts_with(name, result) ? strlen(result) : 0);

    return text_starts_with(function, "nccl") || text_starts_with(function, "rccl");
}

enum copy_direction copy_direction_of(const char *name)
{
    static const struct rule rules[] = {
        {"*memset*", COPY_MEMSET},
        {"*Hto[DA]*", COPY_TO_DEVICE},
        {"*Host*to*Device*", COPY_TO_DEVICE},
        {"*[DA]toH*", COPY_TO_HOST},
        {"*Device*to*Host*", COPY_TO_HOST},
        {"*[DAP]to[DAP]*", COPY_AMONG_GPUS},
        {"*Device*to*Device*", COPY_AMONG_GPUS},
        {"*Peer*", COPY_AMONG_GPUS},
    };

    return (enum copy_direction)first_match(rules, COUNT_OF(rules), name, COPY_UNKNOWN);
}

enum gpu_call_role gpu_call_role_of(const char *name)
{
    static const struct rule rules[] = {
        {"*Launch*", GPU_CALL_LAUNCH},
        {"*ConfigureCall*", GPU_CALL_LAUNCH},
        {"*Synchroni[sz]e*", GPU_CALL_SYNCHRONISE},
        {"*StreamWaitEvent*", GPU_CALL_OTHER}, /* the stream waits, and the host goes on */
        {"*wait*", GPU_CALL_SYNCHRONISE},
        {"*Memcpy*", GPU_CALL_COPY},
        {"*Memset*", GPU_CALL_COPY},
        {"*upload*", GPU_CALL_COPY},
        {"*download*", GPU_CALL_COPY},
    };

    return (enum gpu_call_role)first_match(rules, COUNT_OF(rules), name, GPU_CALL_OTHER);
}
