/* The quantities of two results side by side, and the verdict on each.
 *
 * A source enters what each side measured, and equal names meet:
 *
 *     struct change *change = changes_enter(changes, changes_item(changes, section, name), &kind);
 *     change_add(change, SIDE_OLD, value, share);
 *
 * verdicts.h then gives the verdicts. docs/commands/compare.md has the rules.
 */
#ifndef SHARDPROF_VIEWS_COMPARE_CHANGES_H
#define SHARDPROF_VIEWS_COMPARE_CHANGES_H

#include "base/map.h"
#include "base/string_set.h"
#include "profile/tree/statistics.h"
#include "views/label_tree.h"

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
    CHANGE_BECAME_NAN,
    CHANGE_UNCHANGED,
    CHANGE_STATUS_COUNT,
};

/* What was measured of an item. Values meet if the first four are equal. */
struct quantity {
    const char *metric;
    const char *unit;  /* as human_quantity() takes it */
    int32_t variant;   /* keeps namesakes apart */
    const char *group; /* of --group-by, or NULL */
    enum direction direction;
    bool is_headline; /* it describes the whole run, and is listed even if unchanged */
    bool is_timer;    /* it counts as microseconds for --delta-usec-thresh, whatever its unit */
    bool is_premise;  /* the others mean nothing if it regresses, so no selection leaves it out */
};

struct quantity_key {
    uint32_t group;
    uint32_t metric;
    uint32_t unit;
    int32_t variant;
};

struct change_key {
    int32_t item;
    struct quantity_key quantity;
};

struct change {
    struct change_key key;
    struct quantity quantity;
    double values[SIDE_COUNT]; /* NaN for a side that lacks it */
    double shares[SIDE_COUNT]; /* of that side's run; NaN where that has no meaning */
    struct spread
        runs[SIDE_COUNT];    /* of which the value is the mean; a single one may be left out */
    bool is_nan[SIDE_COUNT]; /* the side gave NaN for it */

    /* Set by changes_judge(). */
    bool is_large; /* enough of the run to count */
    bool is_noise; /* past the thresholds, and yet unchanged */
    enum status status;
    double delta;   /* a missing side counts as 0 */
    double percent; /* NaN if there is no old value */
    double margin;  /* of the interval around `delta`; NaN, as is `p_value`, with too few runs */
    double p_value;
};

struct changes {
    struct map entries; /* struct change */
    struct label_tree items;
    struct string_set texts;
};

struct changes changes_make(void);
void changes_free(struct changes *changes);

/* Items form a tree whose roots are the sections, such as "function". Both calls give the item of
 * that name, made if it is new. Texts are copied.
 */
int32_t changes_section(struct changes *changes, const char *name);
int32_t changes_item(struct changes *changes, int32_t parent, const char *name);

/* Whether the item stands right under its section. */
bool changes_is_outermost(const struct changes *changes, int32_t item);

/* Equal texts get equal numbers. Groups, of which NULL is one, sort by them as they came. */
uint32_t changes_group(struct changes *changes, const char *group);
struct quantity_key changes_key(struct changes *changes, const struct quantity *quantity);

/* The entry for this quantity of the item. It is valid until the next one is made. */
struct change *changes_enter(struct changes *changes, int32_t item,
                             const struct quantity *quantity) NEVER_NULL;

/* The same, for a quantity whose key is known. */
struct change *changes_enter_key(struct changes *changes, struct change_key key,
                                 const struct quantity *quantity) NEVER_NULL;

/* Namesakes on one side add up. A value that is not finite adds nothing. */
void change_add(struct change *change, enum side side, double value, double share);

/* One more run's value. The side stands for the mean of those that are finite. */
void change_add_run(struct change *change, enum side side, double value, double share);

/* Adds what `run` holds for the side as one more run of this group, which may be NULL. */
void changes_add_run(struct changes *changes, enum side side, const struct changes *run,
                     const char *group);

/* How many runs the side's value stands for. */
uint64_t change_run_count(const struct change *change, enum side side);

/* For programs, and for people. */
const char *change_status_name(enum status status);
const char *change_status_words(enum status status);

#endif
