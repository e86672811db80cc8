/* OFFZE_CHECK=1: finding a program's mistakes, on any device.
 *
 * This file keeps the handles. Each is noted when it is made, and its memory is never reused once
 * it is destroyed, so a stale one is always recognized. buffer/shadow.h watches buffers' host
 * memory, and program/guard.h the bytes around what kernels are given. */
#ifndef OFZ_RUNTIME_CHECK_H
#define OFZ_RUNTIME_CHECK_H

#include "base/error.h"

/* Any of them takes every call off its steady path, so that they cost it one test in all. */
enum { OFZ_ALERT_FORKED = 1, OFZ_ALERT_CHECKING = 2 };
extern unsigned char ofz_alerts;

static inline bool ofz_checking(void)
{
    return OFZ_UNLIKELY(ofz_alerts & OFZ_ALERT_CHECKING);
}

/* Prints the last error, since the program that is being checked may not. Gives its status. */
offze_status ofz_check_report(offze_status status);

/* Whether this is the first time that it is asked of the text. */
bool ofz_check_is_news(const char *interned);

/* These do nothing unless checking. `kind` is such as "queue", and lasts. */
void ofz_check_note_made(const void *handle, const char *kind, offze_site site);
void ofz_check_note_destroyed(const void *handle);
void ofz_check_forget(const void *handle); /* of memory, whose address will be used again */

/* Fails with DESTROYED. */
offze_status ofz_check_alive(const void *handle);

/* free(), for the memory of a handle. */
void ofz_check_free(void *handle);

#endif
