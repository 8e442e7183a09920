#include "trace/formats/paraver/scanner.h"

#include "base/integers.h"
#include "base/units.h"
#include "trace/formats/paraver/vector_scanners.h"

enum {
    SAFE_DIGITS = 19, /* no number of this many overflows */
    LONGEST_QUOTE = 40,
};

static bool fail_field(const char *field, const char *end, size_t number, const char *fault,
                       struct error *error)
{
    const char *colon = memchr(field, ':', (size_t)(end - field));
    size_t length = (size_t)((colon != NULL ? colon : end) - field);

    if (length == 0) {
        return FAIL(error, "field %zu is empty", number);
    }
    if (memchr(field, '\0', length) != NULL) {
        return FAIL(error, "field %zu holds NUL bytes", number);
    }
    return FAIL(error, "field %zu, '%.*s%s', %s", number, (int)smaller(length, LONGEST_QUOTE),
                field, length > LONGEST_QUOTE ? "..." : "", fault);
}

bool scan_line(const char *line, size_t length, struct vector *fields, struct error *error)
{
    const char *end = line + length;
    const char *next = line;

    fields->count = 0;
    do {
        const char *field = next;
        bool is_negative = next < end && *next == '-';
        const char *digits = next + is_negative;
        uint64_t value = 0;

        for (next = digits; next < end && *next >= '0' && *next <= '9'; next++) {
            value = 10 * value + (uint64_t)(*next - '0');
        }
        if (next == digits || (next < end && *next != ':')) {
            return fail_field(field, end, fields->count + 1, "is not a number", error);
        }
        if ((next - digits > SAFE_DIGITS && !scan_unsigned(&digits, &value)) ||
            (is_negative && value > (uint64_t)INT64_MAX + 1)) {
            return fail_field(field, end, fields->count + 1, "is too large for 64 bits", error);
        }
        *(uint64_t *)vector_extend(fields, 1) = is_negative ? 0 - value : value;
    } while (next++ < end);
    return true;
}

size_t scanners_for_this_processor(vector_scanner *scanners[MOST_SCANNERS])
{
    size_t count = 0;

#ifdef SHARDPROF_HAVE_AVX2
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi") &&
        __builtin_cpu_supports("avx512vbmi2")) {
        scanners[count++] = scan_with_avx512;
    }
    if (processor_has_avx2()) {
        scanners[count++] = scan_with_avx2;
    }
#endif
    scanners[count++] = NULL;
    return count;
}
