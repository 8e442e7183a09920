/* Runs the parser on a text, for the tests that hold its scanners equal. */
#ifndef SHARDPROF_TESTS_PARSING_H
#define SHARDPROF_TESTS_PARSING_H

#include "trace/formats/paraver/parser.h"

/* Two applications: ranks of 3, 0 and 1 threads, and one rank of 12. */
#define PARSING_HEADER "#Paraver (01/02/2025 at 10:30):9_ns:1(4):2:3(3:1,0:0,1:1),1(12:1)"

struct comparison {
    bool is_same;     /* in records, notes, warnings, the last line read and the error */
    bool is_accepted; /* by the portable scanner */
};

/* Parses whole lines with the portable scanner alone, and with each that the processor can run.
 * The bits of `flags` turn on --records, --skip-bad-lines, the replay, --roi, and a cut from 200 to
 * 300 ns. With a vector scanner, a cut also skims.
 */
struct comparison compare_scanners(const char *text, size_t size, unsigned flags);

#endif
