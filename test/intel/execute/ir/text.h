/* The tokens of LLVM's IR, and tables of its names.
 *
 * LLVM's own reader is of no use here. Intel's compiler writes the text of the version that it was
 * built with, and neither older nor newer versions read all of that. */
#ifndef EXECUTE_IR_TEXT_H
#define EXECUTE_IR_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* A word, a number, a string, a name with its @, % or !, or a single mark. */
typedef struct token {
    const char *start;
    size_t length;
} token;

/* The arguments of "%.*s". */
#define SPELLED(token) (int)(token).length, (token).start

/* A place in text that ends with a NUL. */
typedef const char *cursor;

token peek(cursor at);
token take(cursor *at);
long long take_number(cursor *at);

bool is(token token, const char *spelling);
bool are_same(token a, token b);
bool starts_with(const char *text, const char *prefix);

/* `words` are separated by spaces. */
bool is_one_of(token token, const char *words);

/* These take the next token if it has this spelling. */
bool accept(cursor *at, const char *spelling);
void expect(cursor *at, const char *spelling);

/* Takes a comma, unless what follows it is the metadata that ends an instruction. */
bool accept_comma(cursor *at);

/* Takes a token, and all that it encloses if it opens brackets of any kind. */
void skip(cursor *at);

/* Gives the NUL after the last line. */
cursor next_line(cursor at);

/* Gives NULL if the rest of the line lacks the text. */
cursor find_in_line(cursor at, const char *text);

/* A name without its @ or %, and without quotes. */
token bare(token name);

/* Stops the run, and shows the line. */
_Noreturn void stop_at(cursor at, const char *problem);

/* A map from tokens, whose text must outlive it. All zeros is an empty one. */
typedef struct names {
    void *root;
} names;

void define_name(names *names, token name, void *meaning);
void *meaning_of(const names *names, token name);
void forget_names(names *names);

#endif
