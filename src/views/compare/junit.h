/* A comparison as JUnit's XML, which fills the test tab of a CI service. */
#ifndef SHARDPROF_VIEWS_COMPARE_JUNIT_H
#define SHARDPROF_VIEWS_COMPARE_JUNIT_H

#include "views/compare/comparison.h"

/* A test case for each of `rows`, a VECTOR_OF(const struct change *). */
void junit_write(const struct comparison *comparison, const struct vector *rows, FILE *stream);

#endif
