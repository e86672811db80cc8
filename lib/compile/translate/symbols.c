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

/* A question mark could start a trigraph. */
static bool is_plain(unsigned char byte)
{
    return byte >= ' ' && byte <= '~' && !strchr("\"\\?", byte);
}

void ofz_put_string(ofz_translator *self, const void *bytes, size_t size)
{
    const unsigned char *byte = bytes;
    fputc('"', self->out);
    for (; size > 0; size--, byte++)
        fprintf(self->out, is_plain(*byte) ? "%c" : "\\%03o", *byte);
    fputc('"', self->out);
}

bool ofz_put_line(ofz_translator *self, const uint32_t *line)
{
    const uint32_t number = ofz_spirv_word(line, 2);
    const char *file = ofz_spirv_text(ofz_spirv_operand(&self->index, line, 1)->code, 2);
    if (number == 0 || number > INT32_MAX)
        return false;
    fprintf(self->out, "\n#line %u ", number);
    ofz_put_string(self, file, strlen(file));
    fputc('\n', self->out);
    return true;
}

void ofz_put_case(ofz_translator *self, const uint32_t *code, uint32_t number)
{
    enum { FIRST_CASE = 3 };
    const size_t size = ofz_spirv_type_of(&self->index, code, 1)->size;
    const uint32_t at = FIRST_CASE + number * (size > sizeof(uint32_t) ? 3 : 2);
    const unsigned long long high = size > sizeof(uint32_t) ? ofz_spirv_word(code, at + 1) : 0;
    fprintf(self->out, "case (u%zu)%#llx", 8 * size, high << 32 | ofz_spirv_word(code, at));
}

/* The id makes it unique. The rest of it is for debuggers. */
void ofz_put_function_name(ofz_translator *self, const ofz_definition *function)
{
    const char *name = function->name ? function->name : "";
    fprintf(self->out, "fn%u_", ofz_id(function));
    for (size_t i = 0; name[i] && i < MAX_NAME_LENGTH; i++)
        fputc((unsigned char)name[i] < 0x80 && isalnum(name[i]) ? name[i] : '_', self->out);
}
