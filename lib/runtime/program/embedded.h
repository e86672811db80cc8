#ifndef OFZ_RUNTIME_PROGRAM_EMBEDDED_H
#define OFZ_RUNTIME_PROGRAM_EMBEDDED_H

#include "runtime/program/binding.h"

/* The binding of the only kernel of one of the library's own programs, given its NAME_get_program.
 * Call with no lock held. */
offze_status ofz_embedded_get_binding(offze_status get_program(offze_program **),
                                      ofz_stream *stream, ofz_binding **binding);

#endif
