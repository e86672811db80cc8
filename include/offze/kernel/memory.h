/* FPGA memory attributes, for private, local and constant variables and for struct fields. They
 * become the decorations of SPV_INTEL_fpga_memory_attributes, and change no result. */
#ifndef OFFZE_KERNEL_MEMORY_H
#define OFFZE_KERNEL_MEMORY_H

/* The memory is clocked at the kernel's rate, or at twice that. */
#define OFFZE_SINGLEPUMP OFFZE_DETAIL_MEMORY("SINGLEPUMP", "", 0)
#define OFFZE_DOUBLEPUMP OFFZE_DETAIL_MEMORY("DOUBLEPUMP", "", 0)

/* Registers instead of memory. It goes with no other attribute. */
#define OFFZE_REGISTER OFFZE_DETAIL_MEMORY("REGISTER", "", 0)

/* "DEFAULT", "MLAB" or "BLOCK_RAM". The attributes other than OFFZE_REGISTER imply "DEFAULT". */
#define OFFZE_MEMORY(kind) OFFZE_DETAIL_MEMORY("MEMORY", kind, 0)

/* Each takes a constant expression that is a power of two. */
#define OFFZE_NUMBANKS(count) OFFZE_DETAIL_MEMORY("NUMBANKS", "", count)
#define OFFZE_BANKWIDTH(bytes) OFFZE_DETAIL_MEMORY("BANKWIDTH", "", bytes)

/* `offze compile` reads and checks these annotations. Each has the number of its expansion, also as
 * an argument, so that clang shares its arguments with no other. */
#define OFFZE_DETAIL_MEMORY(name, kind, value)                                                     \
    OFFZE_DETAIL_MEMORY_AT(__COUNTER__, name, kind, value)
#define OFFZE_DETAIL_MEMORY_AT(...) OFFZE_DETAIL_MEMORY_USE(__VA_ARGS__)
#define OFFZE_DETAIL_MEMORY_USE(use, name, kind, value)                                            \
    __attribute__((__annotate__("offze-memory|" #use "|" name "|" kind, value, use)))

#endif
