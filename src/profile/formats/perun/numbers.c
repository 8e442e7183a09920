#include "profile/formats/perun/numbers.h"

#include <math.h>

#include "syntax/decimal.h"

double perun_number(const cJSON *item)
{
    double value = NAN;

    if (item == NULL || !cJSON_IsString(item)) {
        return cJSON_GetNumberValue(item);
    }
    return decimal_parse(item->valuestring, strlen(item->valuestring), &value) && isfinite(value)
               ? value
               : NAN;
}

static int compare_numbers(const void *left, const void *right)
{
    return THREE_WAY(*(const double *)left, *(const double *)right);
}

int64_t perun_sort_numbers(struct vector *numbers)
{
    const double *sorted = numbers->items;
    int64_t distinct = 0;

    vector_sort(numbers, compare_numbers);
    for (size_t i = 0; i < numbers->count; i++) {
        distinct += i == 0 || sorted[i] != sorted[i - 1];
    }
    return distinct;
}

double perun_quantile(const struct vector *numbers, double fraction)
{
    const double *sorted = numbers->items;
    double place = fraction * (double)(numbers->count - 1);
    size_t below = (size_t)place;
    double weight = place - (double)below;

    if (weight == 0 || sorted[below] == sorted[below + 1]) {
        return sorted[below];
    }
    return (1 - weight) * sorted[below] + weight * sorted[below + 1];
}
