/* The tokens of a file that clang has preprocessed. */
#ifndef OFZ_COMPILE_SOURCE_TOKENS_H
#define OFZ_COMPILE_SOURCE_TOKENS_H

#include <stdbool.h>

#include "base/arena.h"

typedef struct ofz_place {
    const char *file;
    unsigned line;
    bool is_in_system_header;
} ofz_place;

typedef enum ofz_token_kind {
    OFZ_TOKEN_END,
    OFZ_TOKEN_WORD,
    OFZ_TOKEN_NUMBER,
    OFZ_TOKEN_QUOTED,
    OFZ_TOKEN_SIGN /* always one character: `::` is two tokens */
} ofz_token_kind;

typedef struct ofz_token {
    char *text; /* in the file's */
    unsigned length;
    ofz_token_kind kind;
    ofz_place place;
} ofz_token;

/* The first is followed by the others, and an END stands on either side of them. The text is that
 * of `clang -E -dD`. Its macros must not apply twice, so their definitions are overwritten with
 * blanks, except those by which clang decides which built-in functions to declare. */
ofz_token *ofz_read_tokens(ofz_arena *arena, char *text);

/* Whether it is one of `choices`, which have a blank between them. */
bool ofz_token_is(const ofz_token *token, const char *choices);

bool ofz_tokens_are_equal(const ofz_token *a, const ofz_token *b);

/* The token after this one, or after the bracket that closes it, or the END. */
const ofz_token *ofz_skip_group(const ofz_token *token);

#endif
