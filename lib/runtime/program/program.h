/* Making and freeing programs. */
#ifndef OFZ_RUNTIME_PROGRAM_PROGRAM_H
#define OFZ_RUNTIME_PROGRAM_PROGRAM_H

#include "runtime/program/parts.h"

/* A program with room for its kernels, which the caller then describes. */
offze_status ofz_program_allocate(const char *name, size_t kernel_count, offze_program **program);

/* The program keeps pointing into `bytes`. */
offze_status ofz_program_read(const char *name, const void *bytes, size_t size,
                              offze_program **program);

/* It takes NULL. */
void ofz_program_release(offze_program *program);

/* The stream's latest command writes one of the program's tables. */
offze_status ofz_program_note_table_write(offze_program *program, ofz_stream *stream);

/* Waits for the program's own launches and writes of tables, on every queue. Fails with DEADLOCK or
 * TIMEOUT. */
offze_status ofz_program_wait(offze_program *program, uint64_t deadline);

#endif
