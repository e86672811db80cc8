/* Options for the device's compiler. SPIR-V has no way to say them, so a module carries them as a
 * string, and whoever builds the module passes them on as flags. */
#ifndef OFZ_SPIRV_OPTIONS_H
#define OFZ_SPIRV_OPTIONS_H

/* The numbers are stored in native images. */
enum {
    OFZ_OPTION_FAST_MATH = 1 << 0, /* it implies the next two */
    OFZ_OPTION_FINITE_MATH = 1 << 1,
    OFZ_OPTION_UNSAFE_MATH = 1 << 2, /* it implies the next two */
    OFZ_OPTION_NO_SIGNED_ZEROS = 1 << 3,
    OFZ_OPTION_MAD = 1 << 4,
    OFZ_OPTION_FLUSH_DENORMALS = 1 << 5,
    OFZ_OPTION_EXACT_DIVIDE = 1 << 6, /* float division and sqrt are correctly rounded */
    OFZ_OPTION_LARGE_REGISTERS = 1 << 7,
    OFZ_OPTION_NO_OPTIMIZATION = 1 << 8,
    OFZ_OPTION_DEBUG = 1 << 9,
    OFZ_OPTION_TABLES = 1 << 10,           /* the host may ask for the address of a variable */
    OFZ_OPTION_SEPARATE_KERNELS = 1 << 11, /* the library builds each kernel at its first use */
    OFZ_OPTION_CUDA_ACCURACY = 1 << 12,    /* math functions keep to the bounds of CUDA */
    OFZ_OPTIONS_OF_COMPILERS = OFZ_OPTION_SEPARATE_KERNELS - 1
};

typedef unsigned ofz_options;

/* The start of the OpString whose rest is the flags. */
#define OFZ_OPTIONS_STRING "offze_build_flags:"

/* The options of the flags in a text, with those that they imply. Other words are passed over. */
ofz_options ofz_options_parse(const char *flags);

typedef struct ofz_build_flags {
    char text[320];
} ofz_build_flags;

/* The flags, each after a space. zeModuleCreate and ocloc take those of OFZ_OPTIONS_OF_COMPILERS.
 */
ofz_build_flags ofz_options_to_flags(ofz_options options);

#endif
