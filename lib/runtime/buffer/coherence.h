/* Moving a buffer's bytes and ordering its uses, when no lease covers them. See buffer.h. Every
 * function here needs the storage's lock. */
#ifndef OFZ_RUNTIME_BUFFER_COHERENCE_H
#define OFZ_RUNTIME_BUFFER_COHERENCE_H

#include "runtime/buffer/buffer.h"

/* Why the library moves data, for traces. */
typedef struct ofz_cause {
    const char *name;
    offze_site site;
} ofz_cause;

/* Fails with DESTROYED or MAPPED. */
offze_status ofz_coherence_check(const offze_buffer *buffer, offze_access access);

/* Makes the bytes current for a stream's next command, on its device or on the host, and makes the
 * stream wait for conflicting uses. */
offze_status ofz_coherence_prepare(const ofz_use *use, bool on_host, ofz_cause cause);

/* With the stream's lock held too: notes the command, once it has been submitted. */
void ofz_coherence_commit(const ofz_use *use, bool on_host, uint64_t sequence);

/* Starts making the bytes current on the stream's device, without granting a lease. */
offze_status ofz_coherence_upload(offze_buffer *buffer, ofz_stream *stream, ofz_cause cause);

/* Starts making them current on the host, preferably through `stream`, which may be NULL. */
offze_status ofz_coherence_download(offze_buffer *buffer, ofz_stream *stream, ofz_cause cause);

/* The same, for only the bytes that the device lacks too. */
offze_status ofz_coherence_download_for(offze_buffer *buffer, const offze_device *device,
                                        ofz_cause cause);

/* Ends the leases that conflict with an access by the host. */
void ofz_coherence_revoke(const offze_buffer *buffer, offze_access access);

/* Blocks until the driver has the commands that write the buffer, giving up the lock meanwhile. A
 * download then need not queue behind later host tasks. Fails with DEADLOCK. */
offze_status ofz_coherence_wait_issued(const offze_buffer *buffer);

/* Blocks until the host may make that access, giving up the lock meanwhile. It waits for all uses
 * even if one has failed, unless the failure is DEADLOCK. With `own_uses_only` it passes over
 * other views. */
offze_status ofz_coherence_wait(const offze_buffer *buffer, offze_access access,
                                bool own_uses_only);

#endif
