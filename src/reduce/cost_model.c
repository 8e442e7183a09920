#include "reduce/cost_model.h"

#define CPU_SECONDS_PER_BYTE 3.5e-9
#define SECONDS_PER_GROUP 2e-4
#define SECONDS_PER_MESSAGE 1e-5

enum {
    FIXED_MEETINGS = 100, /* the replay adds more for each time step, which no plan can count */
    MEETINGS_PER_EXCHANGE = 2,
};

/* At worst, a meeting is one message from every worker to every other, sent in turn. */
struct predicted_cost cost_predict(uint64_t text_size, uint64_t ranks, uint64_t workers)
{
    uint64_t meetings =
        FIXED_MEETINGS + MEETINGS_PER_EXCHANGE * (text_size / workers / EXCHANGE_SIZE);

    return (struct predicted_cost){
        .computing_s = CPU_SECONDS_PER_BYTE * (double)text_size / (double)workers,
        .meetings = meetings,
        .meeting_s = SECONDS_PER_MESSAGE * (double)(meetings * (workers - 1)),
        .groups_s = SECONDS_PER_GROUP * (double)ranks,
    };
}
