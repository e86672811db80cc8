/* What `offze info` and `offze inspect` share: printing to the standard output, and ending. */
#ifndef OFZ_TOOL_INFO_REPORT_H
#define OFZ_TOOL_INFO_REPORT_H

#include <offze/device.h>

#include "base/error.h"

/* Prints a name from a file or a driver, with control characters and invalid UTF-8 as \xNN. */
void ofz_report_text(const char *text);

/* Prints "fp64, fp16" or "none". */
void ofz_report_features(offze_features features);

/* One indented JSON value. All zeros is a fresh one. `key` is NULL except inside an object. */
typedef struct ofz_json {
    int depth;
    bool has_items;
} ofz_json;

/* The bracket is the character that opens or closes an object or an array. */
void ofz_json_open(ofz_json *json, const char *key, char bracket);
void ofz_json_close(ofz_json *json, char bracket);

void ofz_json_string(ofz_json *json, const char *key, const char *value);
void ofz_json_size(ofz_json *json, const char *key, size_t value);
void ofz_json_bool(ofz_json *json, const char *key, bool value);
void ofz_json_features(ofz_json *json, offze_features features);
OFZ_PRINTF(3) void ofz_json_literal(ofz_json *json, const char *key, const char *format, ...);

/* They give the exit status: 2 for a wrong command line; 1 if there is a `problem` or the output
 * was lost, else 0. */
OFZ_PRINTF(2) int ofz_report_misuse(const char *usage, const char *format, ...);
int ofz_report_end(const char *problem);

/* The driver's faster paths that the library takes: their names, or a member for each. */
void ofz_report_paths(const offze_device_info *device);
void ofz_json_paths(ofz_json *json, const offze_device_info *device);

#endif
