#include "ir/text.h"

#include <ctype.h>
#include <search.h>
#include <string.h>

#include "stop.h"
#include "storage.h"

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || (letter && strchr("_.$+-", letter));
}

token peek(cursor at)
{
    while (*at == ' ' || *at == '\n')
        at++;
    cursor end = at + (*at && strchr("@%!#", *at));
    if (*end == '"') { /* a quote inside a string is written as \22 */
        end = strchrnul(end + 1, '"');
        end += *end != '\0';
    } else {
        while (is_in_word(*end))
            end++;
    }
    return (token){at, end == at && *at ? 1 : (size_t)(end - at)};
}

token take(cursor *at)
{
    const token next = peek(*at);
    if (!next.length)
        stop("Intel's IR ends too soon");
    *at = next.start + next.length;
    return next;
}

long long take_number(cursor *at)
{
    const token digits = take(at);
    char *end;
    const long long number = strtoll(digits.start, &end, 10);
    if (end != *at)
        stop_at(digits.start, "a number is missing");
    return number;
}

bool is(token token, const char *spelling)
{
    return strncmp(token.start, spelling, token.length) == 0 && !spelling[token.length];
}

bool are_same(token a, token b)
{
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool is_one_of(token token, const char *words)
{
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (are_same(token, (struct token){words, length}))
            return true;
    }
    return false;
}

bool accept(cursor *at, const char *spelling)
{
    return is(peek(*at), spelling) && take(at).length;
}

void expect(cursor *at, const char *spelling)
{
    if (!accept(at, spelling))
        stop_at(peek(*at).start, "the syntax is unknown");
}

bool accept_comma(cursor *at)
{
    return accept(at, ",") && *peek(*at).start != '!';
}

void skip(cursor *at)
{
    if (is_one_of(take(at), "( [ { <")) {
        while (!is_one_of(peek(*at), ") ] } >"))
            skip(at);
        take(at);
    }
}

cursor next_line(cursor at)
{
    at = strchrnul(at, '\n');
    return at + (*at != '\0');
}

cursor find_in_line(cursor at, const char *text)
{
    return memmem(at, (size_t)(next_line(at) - at), text, strlen(text));
}

token bare(token name)
{
    const size_t sigil = *name.start == '@' || *name.start == '%', quote = name.start[sigil] == '"';
    return (token){name.start + sigil + quote, name.length - sigil - 2 * quote};
}

void stop_at(cursor at, const char *problem)
{
    stop("in Intel's IR, %s at: %.*s", problem, (int)OFZ_MIN(strcspn(at, "\n"), 200), at);
}

typedef struct definition {
    token name;
    void *meaning;
} definition;

static int compare(const void *left, const void *right)
{
    const token a = ((const definition *)left)->name, b = ((const definition *)right)->name;
    return a.length == b.length ? memcmp(a.start, b.start, a.length) : a.length < b.length ? -1 : 1;
}

void define_name(names *names, token name, void *meaning)
{
    definition *added = duplicate(&(definition){name, meaning}, sizeof *added);
    definition **found = tsearch(added, &names->root, compare);
    if (!found || *found != added)
        stop_at(name.start, "a name cannot be defined");
}

void *meaning_of(const names *names, token name)
{
    definition **found = tfind(&(definition){name, NULL}, &names->root, compare);
    return found ? (*found)->meaning : NULL;
}

void forget_names(names *names)
{
    tdestroy(names->root, free);
    names->root = NULL;
}
