/* The quantities of two results side by side, and the verdict on each.
 *
 * A source (sources.h) enters what each side measured, and equal names meet:
 *
 *     struct change *change = changes_enter(changes, changes_item(changes, section, name), &kind);
 *     change_add(change, SIDE_OLD, value, share);
 *
 * changes_judge() then gives the verdicts. docs/commands/compare.md has the rules.
 */
#ifndef SHARDPROF_VIEWS_COMPARE_CHANGES_H
#define SHARDPROF_VIEWS_COMPARE_CHANGES_H

#include "base/map.h"
#include "base/patterns.h"
#include "base/string_set.h"

enum side {
    SIDE_OLD,
    SIDE_NEW,
    SIDE_COUNT,
};

enum direction {
    LOWER_IS_BETTER,
    HIGHER_IS_BETTER,
    EQUAL_IS_BETTER,
    NO_DIRECTION,
};

/* In the order in which they are listed. */
enum status {
    CHANGE_REGRESSED,
    CHANGE_IMPROVED,
    CHANGE_CHANGED, /* past the thresholds, in a quantity that has no direction */
    CHANGE_APPEARED,
    CHANGE_VANISHED,
    CHANGE_UNCHANGED,
    CHANGE_STATUS_COUNT,
};

/* What was measured of an item. Values meet if `metric`, `unit` and `variant` are equal. */
struct quantity {
    const char *metric;
    const char *unit; /* as human_quantity() takes it */
    int32_t variant;  /* keeps namesakes apart */
    enum direction direction;
    bool is_headline; /* it describes the whole run, and is listed even if unchanged */
    bool is_timer;    /* it counts as microseconds for --delta-usec-thresh, whatever its unit */
    bool is_premise;  /* the others mean nothing if it regresses, so no selection leaves it out */
};

struct change_key {
    int32_t item;
    uint32_t metric;
    uint32_t unit;
    int32_t variant;
};

struct change {
    struct change_key key;
    struct quantity quantity;
    double values[SIDE_COUNT]; /* NaN for a side that lacks it */
    double shares[SIDE_COUNT]; /* of that side's run; NaN where that has no meaning */

    /* Set by changes_judge(). */
    enum status status;
    double delta;   /* a missing side counts as 0 */
    double percent; /* NaN if there is no old value */
};

struct thresholds {
    double percent;
    double microseconds;
    double least_share;       /* what is smaller on both sides is unchanged */
    double least_time_share;  /* the same, for times */
    bool has_rounded_percent; /* two decimals, and 100 for a rise from 0 */
};

struct changes {
    struct map entries; /* struct change */
    struct map items;
    struct string_set texts;
};

struct changes changes_make(void);
void changes_free(struct changes *changes);

/* Items form a tree whose roots are the sections, such as "function". Both calls give the item of
 * that name, made if it is new. Texts are copied.
 */
int32_t changes_section(struct changes *changes, const char *name);
int32_t changes_item(struct changes *changes, int32_t parent, const char *name);

size_t changes_item_count(const struct changes *changes);
int32_t changes_section_of(const struct changes *changes, int32_t item);
const char *changes_name(const struct changes *changes, int32_t item);

/* Replaces `path`, a VECTOR_OF(char), by the last `most` names down to the item, without its
 * section, and returns it. "..." stands for those left out.
 */
const char *changes_path(const struct changes *changes, int32_t item, const char *separator,
                         size_t most, struct vector *path);

/* The entry for this quantity of the item. It is valid until the next one is made. */
struct change *changes_enter(struct changes *changes, int32_t item,
                             const struct quantity *quantity) NEVER_NULL;

/* Namesakes on one side add up. A value that is not finite adds nothing. */
void change_add(struct change *change, enum side side, double value, double share);

/* Judges the entries whose item's name or metric is selected, and the premises, and appends them
 * to a VECTOR_OF(const struct change *).
 */
void changes_judge(struct changes *changes, const struct thresholds *thresholds,
                   const struct patterns *selected, struct vector *judged);

const char *change_status_name(enum status status);

#endif
