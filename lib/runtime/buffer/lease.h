/* A stream's record of its uses of a view. See view.h. */
#ifndef OFZ_RUNTIME_BUFFER_LEASE_H
#define OFZ_RUNTIME_BUFFER_LEASE_H

#include "runtime/buffer/view.h"

static inline ofz_lease *ofz_lease_find(const offze_buffer *buffer, const ofz_stream *stream)
{
    ofz_lease *lease = ofz_stream_table_get(&buffer->leases, stream->index);
    return lease && lease->stream == stream ? lease : NULL;
}

/* The next two need the stream's lock. For the first, the storage's lock does as well. */

static inline bool ofz_lease_grants(const ofz_lease *lease, offze_access access)
{
    return lease && !(access & ~lease->granted);
}

/* Notes that command `sequence` makes this access on the device. */
static inline void ofz_lease_note(ofz_lease *lease, offze_access access, uint64_t sequence)
{
    atomic_store_explicit(&lease->last_use, sequence, memory_order_relaxed);
    if (access & OFFZE_WRITE)
        atomic_store_explicit(&lease->last_write, sequence, memory_order_relaxed);
}

/* The rest need the storage's lock. */

/* Finds or adds the stream's lease. */
offze_status ofz_lease_get(offze_buffer *buffer, ofz_stream *stream, ofz_lease **lease);

/* Call before noting a use in a lease that has no grant. */
void ofz_lease_activate(ofz_lease *lease);

/* The next active lease on any of the buffer's bytes, or with NULL the first. */
ofz_lease *ofz_lease_next(const offze_buffer *buffer, const ofz_lease *after);

/* Ends the grants that conflict with an access, but for those of `spared`, which may be NULL. Call
 * with no stream locked. */
void ofz_lease_revoke(const offze_buffer *buffer, offze_access access, const ofz_stream *spared);

/* Once a write in this lease has been ordered after the view's other uses: it stands for them from
 * now on, so that later uses need not look at them. */
void ofz_lease_supersede(const ofz_lease *writer);

/* For a view whose work is done, and which goes. */
void ofz_lease_forget_all(offze_buffer *buffer);

#endif
