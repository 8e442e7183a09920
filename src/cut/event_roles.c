#include "cut/event_roles.h"

#include "base/compiler.h"

/* Of the types that no analysis tells apart, by Extrae's numbers. */
static const struct {
    uint32_t first;
    uint32_t last;
    enum event_role role;
} ranges[] = {
    {30000000, 32999999, ROLE_MOMENT},    /* samples, and the addresses that they touched */
    {40000050, 40000050, ROLE_MOMENT},    /* the raw clock */
    {43000000, 49999999, ROLE_MOMENT},    /* running totals, and the use of resources */
    {50000006, 50199999, ROLE_DETAIL},    /* sizes, targets and communicators */
    {54000000, 54000099, ROLE_STATISTIC}, /* counts, bytes and times of MPI */
    {60000119, 60000119, ROLE_NESTED},    /* the line of a user function */
    {60000123, 60000123, ROLE_NESTED},    /* the line of a task */
    {70000000, 70000999, ROLE_DETAIL},    /* callers */
    {80000000, 80000999, ROLE_DETAIL},    /* their lines */
};

enum event_role event_role_of(const struct meanings *meanings, uint32_t type)
{
    enum event_kind kind = meanings_kind(meanings, type);

    switch (kind) {
    case KIND_COUNTER:
        return ROLE_COUNTER;
    case KIND_USER_FUNCTION:
    case KIND_TASK:
    case KIND_NEW_TASK:
    case KIND_PARALLEL:
    case KIND_NEW_PARALLEL:
    case KIND_OUTLINED:
    case KIND_NEW_OUTLINED:
    case KIND_OUTLINED_LINE:
    case KIND_NEW_OUTLINED_LINE:
        return ROLE_NESTED;
    default:
        break;
    }
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        if (type >= ranges[i].first && type <= ranges[i].last) {
            return ranges[i].role;
        }
    }
    return kind < MPI_KIND_COUNT ? ROLE_CALL : ROLE_SETTING;
}
