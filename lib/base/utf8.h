#ifndef OFZ_BASE_UTF8_H
#define OFZ_BASE_UTF8_H

#include <stddef.h>

/* The bytes in the first character of a string, or 0 if that is not well-formed UTF-8. */
static inline size_t ofz_utf8_length(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text, lead = *bytes;
    if (lead < 0x80)
        return 1;
    if (lead < 0xc2 || lead > 0xf4)
        return 0;
    /* The second byte's range rules out overlong forms, surrogates and what is past U+10FFFF. */
    if (bytes[1] < (lead == 0xe0   ? 0xa0
                    : lead == 0xf0 ? 0x90
                                   : 0x80) ||
        bytes[1] > (lead == 0xed   ? 0x9f
                    : lead == 0xf4 ? 0x8f
                                   : 0xbf))
        return 0;
    size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    for (size_t i = 2; i < length; i++)
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

#endif
