/* The text of a file of kernels/built_ins, inside the program. */
#ifndef OFZ_COMPILE_EMBED_H
#define OFZ_COMPILE_EMBED_H

/* Defines `name`, a string. CMakeLists.txt makes the object depend on the file. */
#define OFZ_EMBED(name, path)                                                                      \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" OFZ_BUILT_INS_DIR "/" path "\"\n"       \
            ".byte 0\n.popsection");                                                               \
    extern const char(name)[] __attribute__((visibility("hidden")))

#endif
