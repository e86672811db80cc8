/* Random commands over several queues, devices and threads, against plain arrays on the host. */
#ifndef OFZ_TEST_RUNTIME_MODEL_H
#define OFZ_TEST_RUNTIME_MODEL_H

#include <stddef.h>
#include <stdint.h>

/* With a `capacity`, each of its seven buffers has that many words, and three are needed at once.
 * OFFZE_TEST_SEED sets the run, and OFFZE_TEST_STEPS overrides `steps`. */
void assert_random_commands_match_the_model(size_t capacity, uint64_t steps);

#endif
