#include "trace/replay/operation.h"

#include "base/integers.h"

static inline void merge(struct operation *operation, const struct operation *part)
{
    if (operation->entered == 0) {
        *operation = *part;
        return;
    }

    operation->is_mixed |= part->is_mixed || part->call_value != operation->call_value;
    operation->is_passed |= part->is_passed;
    operation->entered += part->entered;
    operation->earliest_end = smaller(operation->earliest_end, part->earliest_end);
    operation->latest = later_arrival(operation->latest, part->latest);
    if (operation->latest.rank == part->latest.rank) {
        operation->call_value = part->call_value;
    }
    if (part->root_claim > operation->root_claim) {
        operation->root_claim = part->root_claim;
        operation->root = part->root;
    } else if (part->root_claim == operation->root_claim) {
        operation->root.is_known = false;
    }
}

void operation_merge(struct operation *operation, const struct operation *part)
{
    merge(operation, part);
}

/* On a sub-communicator Extrae flags the wrong member of a gather or a scatter, or none. Only the
 * root has the sizes of a root, so they count for more.
 */
void operation_add_call(struct operation *operation, uint32_t rank, const struct step *step)
{
    int claim = (step->flags & HAS_SIZES_OF_ROOT ? 2 : 0) + (step->flags & IS_FLAGGED_ROOT ? 1 : 0);
    struct operation part = {
        .latest = {step->start, rank, true},
        .root = {step->start, rank, claim > 0},
        .earliest_end = step->start + step->length,
        .entered = 1,
        .call_value = step->call_value,
        .root_claim = (uint8_t)claim,
        .is_passed = !step_waits_at_entry(step),
    };

    merge(operation, &part);
}

struct arrival operation_awaited(const struct operation *operation, uint32_t rank,
                                 bool is_flagged_root)
{
    const struct arrival nobody = {0};
    uint16_t value = operation->call_value;

    if (value == CALL_BCAST || value == CALL_IBCAST || call_is_scatter(value)) {
        return operation->root;
    }
    if (value == CALL_REDUCE || value == CALL_IREDUCE) {
        return is_flagged_root ? operation->latest : nobody;
    }
    if (call_is_gather(value)) {
        return operation->root.is_known && operation->root.rank == rank ? operation->latest
                                                                        : nobody;
    }
    /* The trace does not say who a rank's neighbours are. */
    return call_is_neighbourhood(value) ? nobody : operation->latest;
}
