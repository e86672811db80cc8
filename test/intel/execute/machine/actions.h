/* Every kind of step. Unless it says otherwise, one acts in the active lanes only, and gives `out`
 * a value of `bits` bits. */
#ifndef EXECUTE_MACHINE_ACTIONS_H
#define EXECUTE_MACHINE_ACTIONS_H

#include "machine/code.h"

/* control.c */
action do_operation; /* `operation` of all inputs, under `rounding` */
action do_jump;      /* to the place in[0] */
action do_call;      /* `call` */
action do_return;
action do_barrier;
action do_stop; /* for the reason `text` */

/* access.c. The address is in[0]. */
action do_load;   /* at the offset `number`, from a multiple of `alignment` */
action do_store;  /* in[1], likewise */
action do_atomic; /* stores `operation` of the old value and in[1], or else in[1] itself */
action do_compare_exchange; /* stores in[2] if `operation` holds of the old value and in[1] */
action do_copy;             /* to in[0], from in[1], in[2] bytes */
action do_fill;             /* in[0], with the byte in[1], in[2] bytes */
action do_private_address;  /* of the offset `number` in the function's private memory */

/* exchange.c. The first three fold in[0] with `operation`, from the identity `number`. They take
 * the active lanes where in[1] holds, of the same cluster of in[2] lanes, and in[3] lanes apart. */
action do_reduce, do_inclusive_scan, do_exclusive_scan;
action do_ballot;       /* of in[0], in the same cluster of in[1] lanes */
action do_shuffle;      /* in[0] of the lane in[1] */
action do_shuffle_down; /* of in[0] and then in[1], in[2] lanes further on */

/* payload.c: what the driver and the hardware tell a kernel. `number` is the element. */
action do_argument; /* at the offset `number` */
action do_thread_header, do_global_offset, do_dimensions, do_group_count, do_global_size;
action do_group_size, do_local_id, do_lane, do_width, do_sub_group_id, do_printf_buffer;

#endif
