/* A comparison's figures and rules in words, for every form that people read. */
#ifndef SHARDPROF_VIEWS_COMPARE_WORDING_H
#define SHARDPROF_VIEWS_COMPARE_WORDING_H

#include "base/units.h"
#include "views/compare/comparison.h"

struct human spell_value(double value, const char *unit);

/* Both with their sign. */
struct human spell_difference(double difference, const char *unit);
struct human spell_percent(double percent);

/* The rest append to a VECTOR_OF(char). This one gives "+18.2% to +21.9%", for a change that has a
 * margin.
 */
void append_interval(struct vector *text, const struct change *change);

/* Whole sentences. */
void append_verdict(struct vector *text, const struct comparison *comparison);
void append_thresholds(struct vector *text, const struct comparison *comparison);
void append_noise_rule(struct vector *text, const struct comparison *comparison);

#endif
