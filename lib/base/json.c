#include "base/json.h"

#include "base/utf8.h"

void ofz_json_write_string(FILE *stream, const char *text)
{
    if (!text) {
        fputs("null", stream);
        return;
    }
    putc('"', stream);
    while (*text) {
        unsigned char first = (unsigned char)*text;
        size_t length = ofz_utf8_length(text);
        if (length == 0)
            fputs("\\ufffd", stream);
        else if (first == '"' || first == '\\')
            fprintf(stream, "\\%c", first);
        else if (first < ' ')
            fprintf(stream, "\\u%04x", first);
        else
            fwrite(text, 1, length, stream);
        text += length ? length : 1;
    }
    putc('"', stream);
}
