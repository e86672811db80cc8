/* Happens-before. Commands get serial numbers as they run, and the layer reasons about the last
 * STRICT_WINDOW of them. Older ones count as complete and flushed, which can only forgive. */
#ifndef OFZ_STRICT_ORDER_H
#define OFZ_STRICT_ORDER_H

#include <stdbool.h>
#include <stdint.h>

enum { STRICT_WINDOW = 512, STRICT_SET_WORDS = STRICT_WINDOW / 64 };

/* Bit `serial % STRICT_WINDOW` stands for a command of the window that ends at `newest`. All zeros
 * is the empty set. */
typedef struct strict_set {
    uint64_t newest;
    uint64_t words[STRICT_SET_WORDS];
} strict_set;

/* What is certain at some point of a program. */
typedef struct strict_order {
    strict_set done;    /* these commands have completed */
    strict_set flushed; /* and the writes of these can be seen from other lists */
} strict_order;

/* Moves the window on by one command, and gives its serial number. */
uint64_t ofz_strict_next_serial(void);

/* Brings a set to the present window, after which its words may be read. */
void ofz_strict_set_refresh(strict_set *set);

void ofz_strict_set_add(strict_set *set, uint64_t serial);
bool ofz_strict_set_has(strict_set *set, uint64_t serial);
void ofz_strict_set_join(strict_set *set, strict_set *other);

static inline void strict_order_join(strict_order *order, strict_order *other)
{
    ofz_strict_set_join(&order->done, &other->done);
    ofz_strict_set_join(&order->flushed, &other->flushed);
}

#endif
