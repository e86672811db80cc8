#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/intern.h"

static _Thread_local ofz_error last;

static void set_message(const char *format, va_list args)
{
    static const char ellipsis[] = "...";
    char text[OFZ_MESSAGE_CAPACITY];
    if (vsnprintf(text, sizeof text, format, args) >= (int)sizeof text)
        memcpy(text + sizeof text - sizeof ellipsis, ellipsis, sizeof ellipsis);
    memcpy(last.text, text, strlen(text) + 1);
}

OFZ_PRINTF(1) static void rewrite_message(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    set_message(format, args);
    va_end(args);
}

void ofz_error_set(offze_status status, uint32_t ze_result, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    set_message(format, args);
    va_end(args);
    last.error = (offze_error){.status = status, .ze_result = ze_result, .message = last.text};
}

void ofz_error_prefix(const char *format, ...)
{
    char context[OFZ_MESSAGE_CAPACITY / 2];
    va_list args;
    va_start(args, format);
    vsnprintf(context, sizeof context, format, args);
    va_end(args);
    rewrite_message("%s: %s", context, last.text);
}

void ofz_error_set_site(offze_site site)
{
    if (!site.file || last.error.site.file)
        return;
    last.error.site = (offze_site){ofz_intern(site.file), site.line};
    ofz_error_prefix(site.line ? "%s:%d" : "%s", site.file, site.line);
}

static void copy_error(ofz_error *to, const ofz_error *from)
{
    to->error = from->error;
    to->error.message = memcpy(to->text, from->text, strlen(from->text) + 1);
}

void ofz_error_save(ofz_error *saved)
{
    copy_error(saved, &last);
}

offze_status ofz_error_raise(const ofz_error *saved)
{
    copy_error(&last, saved);
    return last.error.status;
}

const offze_error *offze_last_error(void)
{
    last.error.message = last.text;
    return &last.error;
}

offze_status offze_set_last_error(offze_status status, const char *message)
{
    return ofz_fail(status, "%s", message ? message : "");
}

void offze_set_last_error_site(offze_site site)
{
    ofz_error_set_site(site);
}

const char *offze_status_name(offze_status status)
{
#define NAME(suffix) [OFFZE_ERROR_##suffix] = "OFFZE_ERROR_" #suffix
    static const char *const names[] = {
        [OFFZE_OK] = "OFFZE_OK",
        NAME(INVALID_ARGUMENT),
        NAME(OUT_OF_MEMORY),
        NAME(DRIVER),
        NAME(DEVICE_LOST),
        NAME(FORKED),
        NAME(NO_DEVICE),
        NAME(UNSUPPORTED),
        NAME(OVERFLOW),
        NAME(OUT_OF_BOUNDS),
        NAME(INVALID_POINTER),
        NAME(INVALID_RANGE),
        NAME(GROUP_SIZE),
        NAME(LOCAL_MEMORY),
        NAME(ARGUMENT_COUNT),
        NAME(ARGUMENT_TYPE),
        NAME(READ_ONLY),
        NAME(MAPPED),
        NAME(NOT_MAPPED),
        NAME(IN_USE),
        NAME(DESTROYED),
        NAME(NOT_FOUND),
        NAME(FILE),
        NAME(DAMAGED),
        NAME(TOO_NEW),
        NAME(TOO_LARGE),
        NAME(BUILD),
        NAME(NOT_BUILT),
        NAME(RECORDING),
        NAME(TIMEOUT),
        NAME(TASK_FAILED),
        NAME(DEADLOCK),
        NAME(KERNEL_FAILED),
    };
#undef NAME
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "unknown status";
}
