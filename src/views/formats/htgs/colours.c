#include "views/formats/htgs/colours.h"

#include <math.h>

static const char *const SCALE[] = {"#0000ff", "#0055ff", "#00aaff", "#00ffff", "#55ffaa",
                                    "#aaff55", "#ffff00", "#ffaa00", "#ff5500", "#ff0000"};

int64_t htgs_task_figure(const struct task_row *task, enum htgs_figure figure)
{
    return (int64_t[]){task->compute_us, task->wait_us, task->max_queue,
                       task->memory_wait_us}[figure];
}

int64_t htgs_colour_reference(enum htgs_figure figure, const struct task_graph_row *outermost,
                              int64_t largest)
{
    return figure == HTGS_COMPUTE && outermost->compute_us > 0 ? outermost->compute_us : largest;
}

const char *htgs_cluster_colour(int64_t value, int64_t reference)
{
    const size_t last = COUNT_OF(SCALE) - 1;

    if (value <= 0 || reference <= 0) {
        return SCALE[0];
    }

    double step = ceil(trunc((double)value / (double)reference * 100) / 10);
    return SCALE[step < (double)last ? (size_t)step : last];
}

const char *htgs_task_colour(int64_t value, int64_t reference)
{
    return value > 0 ? htgs_cluster_colour(value, reference) : "black";
}
