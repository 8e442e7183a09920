/* Recognising a format by the start of a JSON file. */
#ifndef SHARDPROF_SYNTAX_JSON_HEAD_H
#define SHARDPROF_SYNTAX_JSON_HEAD_H

#include <stdbool.h>

/* Whether `head` begins with the brackets in `opening`, such as "{" or "[{", and that object has a
 * member `name`. The head may stop anywhere. Only quotes and brackets are looked at, so that a
 * damaged file is still recognised, and then reported by its reader.
 */
bool json_head_has_member(const char *head, const char *opening, const char *name);

#endif
