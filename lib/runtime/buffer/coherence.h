/* Moving a buffer's bytes and ordering its uses, when no lease covers them. See view.h. Every
 * function here needs the storage's lock. */
#ifndef OFZ_RUNTIME_BUFFER_COHERENCE_H
#define OFZ_RUNTIME_BUFFER_COHERENCE_H

#include "runtime/buffer/lease.h"

/* Why the library moves data, for traces. */
typedef struct ofz_cause {
    const char *name;
    offze_site site;
} ofz_cause;

/* Gives a use by a stream's device, or by one of its host tasks, its lease and its address. Nothing
 * moves yet. */
offze_status ofz_coherence_place(ofz_use *use, ofz_stream *stream, bool on_host);

/* Makes the bytes current for a stream's next command, on its device or on the host, and makes the
 * stream wait for conflicting uses. */
offze_status ofz_coherence_prepare(const ofz_use *use, bool on_host, ofz_cause cause);

/* With the stream's lock held too: grants the lease, once the command has been submitted. */
void ofz_coherence_commit(const ofz_use *use, bool on_host, uint64_t sequence);

/* Starts making the bytes current on the stream's device, without granting a lease. */
offze_status ofz_coherence_upload(offze_buffer *buffer, ofz_stream *stream, ofz_cause cause);

/* Starts making them current on the host, preferably through `stream`, which may be NULL. */
offze_status ofz_coherence_download(offze_buffer *buffer, ofz_stream *stream, ofz_cause cause);

/* The same, for only the bytes that are current on none of these copies either. */
offze_status ofz_coherence_download_unless(offze_buffer *buffer, uint64_t copies, ofz_cause cause);

void ofz_coherence_set_current(const offze_buffer *buffer, uint64_t copies);

static inline uint64_t ofz_copy_bit(size_t replica)
{
    return UINT64_C(1) << replica;
}

/* Blocks until the driver has the commands that write the buffer, giving up the lock meanwhile. A
 * download then need not queue behind later host tasks. Fails with DEADLOCK. */
offze_status ofz_coherence_wait_issued(const offze_buffer *buffer);

/* Blocks until the host may make that access, giving up the lock meanwhile. It waits for all uses
 * even if one has failed, unless the failure is DEADLOCK. With `own_uses_only` it passes over
 * other views. */
offze_status ofz_coherence_wait(const offze_buffer *buffer, offze_access access,
                                bool own_uses_only);

#endif
