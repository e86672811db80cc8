#ifndef OFZ_BASE_JSON_H
#define OFZ_BASE_JSON_H

#include <stdio.h>

/* Writes `text` as a quoted JSON string, or null for NULL. Each byte that is not part of valid
 * UTF-8 becomes U+FFFD. */
void ofz_json_write_string(FILE *stream, const char *text);

#endif
