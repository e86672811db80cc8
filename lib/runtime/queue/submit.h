/* Running a submission on a queue, or recording it. */
#ifndef OFZ_RUNTIME_QUEUE_SUBMIT_H
#define OFZ_RUNTIME_QUEUE_SUBMIT_H

#include "runtime/queue/queue.h"

/* Call with no lock held. */
offze_status ofz_submit(offze_queue *queue, const ofz_submission *submission);

/* For a part of a replay: the caller has locked and checked the storages, which keep their copies.
 */
offze_status ofz_submit_replayed(offze_queue *queue, const ofz_submission *submission);

#endif
