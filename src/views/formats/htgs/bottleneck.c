#include "views/formats/htgs/bottleneck.h"

#include <math.h>

#include "base/text.h"
#include "views/formats/htgs/colours.h"
#include "views/writers/numbers.h"

/* NULL unless some task's figure is above 0. */
static const struct task_row *find_greatest(const struct task_graph *graph, enum htgs_figure figure)
{
    const struct task_row *greatest = NULL;
    int64_t most = 0;

    for (size_t i = 0; i < graph->task_count; i++) {
        if (htgs_task_figure(&graph->tasks[i], figure) > most) {
            greatest = &graph->tasks[i];
            most = htgs_task_figure(greatest, figure);
        }
    }
    return greatest;
}

const struct task_row *htgs_bottleneck(const struct task_graph *graph)
{
    const struct task_row *busiest = find_greatest(graph, HTGS_COMPUTE);

    return busiest != NULL ? busiest : find_greatest(graph, HTGS_QUEUE);
}

static const char *name_of(const struct task_row *task, struct arena *texts)
{
    return arena_format(texts, "'%s'%s%s", task->name, task->cluster[0] != '\0' ? " in " : "",
                        task->cluster);
}

static const char *describe_bottleneck(const struct task_graph *graph, const struct task_row *task,
                                       struct arena *texts)
{
    int64_t graph_us = graph->graphs[0].compute_us;
    struct vector text = VECTOR_OF(char);

    if (task->compute_us <= 0) {
        return arena_format(texts,
                            "The profile gives no compute times. The likely bottleneck is %s, "
                            "whose queue grew longest, to %s.",
                            name_of(task, texts), human_count(task->max_queue).text);
    }

    text_printf(&text, "The bottleneck is %s: ", name_of(task, texts));
    if (task->threads == 1) {
        text_append(&text, "its one thread computes");
    } else {
        text_printf(&text, "its %s threads each compute", human_count(task->threads).text);
    }
    text_printf(&text, " for %s", human_quantity((double)task->compute_us, "us").text);
    if (graph_us > 0) {
        text_printf(&text, ", %s of the graph's time",
                    human_percent((double)task->compute_us / (double)graph_us).text);
    }
    if (task->max_queue > 0) {
        text_printf(&text, ", and its queue grew to %s", human_count(task->max_queue).text);
    }
    text_append(&text, ". Give it more threads, or less work.");

    const char *sentence = arena_duplicate(texts, text_string(&text));
    vector_free(&text);
    return sentence;
}

/* How much longer it computes than any other task, which would then be the bottleneck. */
static double lead_of(const struct task_graph *graph, const struct task_row *bottleneck)
{
    int64_t second = 0;

    for (size_t i = 0; i < graph->task_count; i++) {
        const struct task_row *task = &graph->tasks[i];
        second = task != bottleneck && task->compute_us > second ? task->compute_us : second;
    }
    return second > 0 ? (double)(bottleneck->compute_us - second) : NAN;
}

void htgs_findings(const struct task_graph *graph, struct vector *findings, struct arena *texts)
{
    const struct task_row *bottleneck = htgs_bottleneck(graph);
    const struct task_row *starved = find_greatest(graph, HTGS_MEMORY_WAIT);
    struct profile_finding finding = {
        NAN, "The profile gives no compute times and no queue sizes, so the bottleneck is unknown.",
        "", "tasks"};

    if (bottleneck != NULL) {
        finding.loss = lead_of(graph, bottleneck);
        finding.text = describe_bottleneck(graph, bottleneck, texts);
    }
    vector_append(findings, &finding, 1);

    if (starved != NULL && starved->compute_us != HTGS_HIDDEN &&
        starved->memory_wait_us > starved->compute_us) {
        finding.loss = (double)starved->memory_wait_us;
        finding.text = arena_format(
            texts,
            "%s waits for memory longer than it computes (%s and %s): its pool may be too small.",
            name_of(starved, texts), human_quantity((double)starved->memory_wait_us, "us").text,
            human_quantity((double)starved->compute_us, "us").text);
        finding.advice = "Give its memory manager a larger pool.";
        vector_append(findings, &finding, 1);
    }
}
