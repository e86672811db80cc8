/* Under OFFZE_CHECK, a buffer's host copy is a shadow of the memory that it was given.
 *
 * The program's own memory has the contents only while they are mapped. At other times it is all
 * ones, which is NaN or -1, so that a read cannot pass for right and a write can be seen. The
 * memory of a read-only buffer is never written, only compared. */
#ifndef OFZ_RUNTIME_BUFFER_SHADOW_H
#define OFZ_RUNTIME_BUFFER_SHADOW_H

#include "runtime/buffer/view.h"

/* For a new root buffer. Fails with INVALID_POINTER if another has some of its host bytes. */
offze_status ofz_shadow_create(offze_buffer *root);

/* The rest need the storage's lock, and do nothing for a buffer without a shadow. */

/* Fails with NOT_MAPPED if the host has written to the memory since the last map ended. */
offze_status ofz_shadow_check(const offze_buffer *view);

/* Once a map has brought the contents to the shadow: shows them, and changes `host` to match. */
void ofz_shadow_show(const offze_buffer *view, void **host);

/* Before a map ends, and after. */
void ofz_shadow_save(const offze_buffer *view);
void ofz_shadow_hide(const offze_buffer *view);

/* Gives the program its memory back, with the contents. */
void ofz_shadow_destroy(offze_buffer *root);

#endif
