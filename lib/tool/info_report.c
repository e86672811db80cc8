#include "tool/info_report.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

#include "base/json.h"
#include "base/path_names.h"
#include "base/utf8.h"
#include "spirv/spirv.h"

static bool is_control(const unsigned char *bytes)
{
    return bytes[0] < ' ' || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0);
}

void ofz_report_text(const char *text)
{
    while (*text) {
        size_t length = ofz_utf8_length(text);
        if (length == 0 || is_control((const unsigned char *)text)) {
            printf("\\x%02x", (unsigned char)*text++);
        } else {
            fwrite(text, 1, length, stdout);
            text += length;
        }
    }
}

void ofz_report_features(offze_features features)
{
    if (!features)
        fputs("none", stdout);
    for (offze_features left = features; left; left &= left - 1)
        printf("%s%s", left == features ? "" : ", ", ofz_feature_name(left & -left));
}

static void start_item(ofz_json *json, const char *key)
{
    if (json->depth > 0)
        printf("%s\n%*s", json->has_items ? "," : "", 2 * json->depth, "");
    if (key)
        printf("\"%s\": ", key);
    json->has_items = true;
}

void ofz_json_open(ofz_json *json, const char *key, char bracket)
{
    start_item(json, key);
    putchar(bracket);
    *json = (ofz_json){.depth = json->depth + 1};
}

void ofz_json_close(ofz_json *json, char bracket)
{
    json->depth--;
    if (json->has_items)
        printf("\n%*s", 2 * json->depth, "");
    printf("%c%s", bracket, json->depth == 0 ? "\n" : "");
    json->has_items = true;
}

void ofz_json_string(ofz_json *json, const char *key, const char *value)
{
    start_item(json, key);
    ofz_json_write_string(stdout, value);
}

void ofz_json_literal(ofz_json *json, const char *key, const char *format, ...)
{
    start_item(json, key);
    va_list args;
    va_start(args, format);
    vprintf(format, args);
    va_end(args);
}

void ofz_json_size(ofz_json *json, const char *key, size_t value)
{
    ofz_json_literal(json, key, "%zu", value);
}

void ofz_json_bool(ofz_json *json, const char *key, bool value)
{
    ofz_json_literal(json, key, "%s", value ? "true" : "false");
}

void ofz_json_features(ofz_json *json, offze_features features)
{
    ofz_json_open(json, "features", '[');
    for (offze_features left = features; left; left &= left - 1)
        ofz_json_string(json, NULL, ofz_feature_name(left & -left));
    ofz_json_close(json, ']');
}

int ofz_report_misuse(const char *usage, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fputs("offze: ", stderr);
    vfprintf(stderr, format, args);
    fprintf(stderr, "\n%s", usage);
    va_end(args);
    return 2;
}

int ofz_report_end(const char *problem)
{
    bool lost = fflush(stdout) != 0 || ferror(stdout);
    if (lost)
        fprintf(stderr, "offze: cannot write the output: %s\n", strerror(errno));
    if (problem)
        fprintf(stderr, "offze: %s\n", problem);
    return lost || problem;
}

void ofz_report_paths(const offze_device_info *device)
{
    const char *separator = "";
    for (size_t path = OFZ_PATH_COUNT; path-- > 0;) {
        if (ofz_path_is_taken(device, path)) {
            printf("%s%s", separator, ofz_path_name(path));
            separator = ", ";
        }
    }
    fputs(*separator ? "" : "only those of Level Zero 1.3", stdout);
}

void ofz_json_paths(ofz_json *json, const offze_device_info *device)
{
    for (size_t path = OFZ_PATH_COUNT; path-- > 0;) {
        char key[64];
        snprintf(key, sizeof key, "has_%s", ofz_path_name(path));
        ofz_json_bool(json, key, ofz_path_is_taken(device, path));
    }
}
