/* Reading LLVM's IR as text, in which each item has a line of its own. */
#ifndef OFZ_COMPILE_FRONTEND_IR_TEXT_H
#define OFZ_COMPILE_FRONTEND_IR_TEXT_H

#include "spirv/code.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$-"

#define EACH_LINE(line, text) for (const char *(line) = (text); *(line); (line) = next_line(line))

static inline const char *next_line(const char *line)
{
    line = strchrnul(line, '\n');
    return line + (*line != '\0');
}

static inline const char *find_in_line(const char *line, const char *text)
{
    return memmem(line, strcspn(line, "\n"), text, strlen(text));
}

/* Of what follows an @, a % or a !. */
static inline size_t name_length(const char *name)
{
    return *name == '"' ? strcspn(name + 1, "\"") + 2 : strspn(name, NAME_CHARACTERS);
}

#endif
