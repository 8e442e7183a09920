#include "syntax/json_head.h"

#include <string.h>

static const char BLANKS[] = " \t\r\n";

static const char *end_of_string(const char *next)
{
    while (*next != '\0' && *next != '"') {
        next += next[0] == '\\' && next[1] != '\0' ? 2 : 1;
    }
    return *next == '"' ? next + 1 : next;
}

bool json_head_has_member(const char *head, const char *opening, const char *name)
{
    size_t length = strlen(name);

    for (; *opening != '\0'; opening++) {
        head += strspn(head, BLANKS);
        if (*head++ != *opening) {
            return false;
        }
    }
    for (size_t depth = 1; depth > 0 && *head != '\0';) {
        char letter = *head++;

        depth += letter == '{' || letter == '[';
        depth -= letter == '}' || letter == ']';
        if (letter == '"') {
            const char *text = head;

            head = end_of_string(text);
            if (depth == 1 && head == text + length + 1 && memcmp(text, name, length) == 0 &&
                head[strspn(head, BLANKS)] == ':') {
                return true;
            }
        }
    }
    return false;
}
