/* Names and literals, and the list of what is still to be written. */
#include <ctype.h>

#include "compile/translate/translator.h"

enum { MAX_NAME_LENGTH = 64 };

void ofz_want(ofz_translator *self, const ofz_definition *definition)
{
    if (ofz_note_of(self, definition)->is_wanted)
        return;
    if (ofz_vector_push(&self->wanted, definition) == OFFZE_OK)
        ofz_note_of(self, definition)->is_wanted = true;
    else
        self->status = OFFZE_ERROR_OUT_OF_MEMORY;
}

void ofz_put_string(ofz_translator *self, const void *bytes, size_t size)
{
    const unsigned char *byte = bytes;
    fputc('"', self->out);
    for (; size > 0; size--, byte++)
        fprintf(self->out, *byte < 0x80 && isalnum(*byte) ? "%c" : "\\%03o", *byte);
    fputc('"', self->out);
}

/* The sign keeps it apart from the names of kernels. The rest of it is for debuggers. */
void ofz_put_function_name(ofz_translator *self, const ofz_definition *function)
{
    const char *name = function->name ? function->name : "";
    fputc('f', self->out);
    for (size_t i = 0; name[i] && i < MAX_NAME_LENGTH; i++)
        fprintf(self->out, i ? "%c" : "_%c",
                (unsigned char)name[i] < 0x80 && isalnum(name[i]) ? name[i] : '_');
    fprintf(self->out, "$%u", ofz_id(function));
}
