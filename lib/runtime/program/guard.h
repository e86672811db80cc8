/* Under OFFZE_CHECK, every allocation has a zone on each side. As part of a launch's own command, a
 * small kernel paints the zones of its arguments before it, and reports any changed byte after it.
 */
#ifndef OFZ_RUNTIME_PROGRAM_GUARD_H
#define OFZ_RUNTIME_PROGRAM_GUARD_H

#include "runtime/program/binding.h"

/* The zones around one argument's allocation. */
typedef struct ofz_guard {
    size_t argument;
    uint64_t before, after; /* the bytes of the allocation before the argument, and from it on */
    const char *subject;    /* the start of the message; it lasts */
} ofz_guard;

/* The binding of the kernel that visits zones. Call with no lock held. */
offze_status ofz_guard_get_binding(ofz_stream *stream, ofz_binding **visitor);

offze_status ofz_guard_append_painting(ofz_binding *visitor, const ofz_guard *guard,
                                       const ofz_value *arguments, ofz_list *list);
offze_status ofz_guard_append_inspection(ofz_binding *visitor, const ofz_guard *guard,
                                         const ofz_value *arguments, ofz_list *list);

#endif
