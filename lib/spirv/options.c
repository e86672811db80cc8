#include "spirv/options.h"

#include <string.h>

#include "base/vector.h"

/* By the place of the option's bit. */
static const char *const names[] = {"-cl-fast-relaxed-math",
                                    "-cl-finite-math-only",
                                    "-cl-unsafe-math-optimizations",
                                    "-cl-no-signed-zeros",
                                    "-cl-mad-enable",
                                    "-cl-denorms-are-zero",
                                    "-cl-fp32-correctly-rounded-divide-sqrt",
                                    "-ze-opt-large-register-file",
                                    "-cl-opt-disable",
                                    "-g",
                                    "-ze-take-global-address",
                                    "--separate-kernels",
                                    "--cuda-accuracy"};

ofz_options ofz_options_parse(const char *flags)
{
    ofz_options options = 0;
    for (size_t length; *(flags += strspn(flags, " ")); flags += length) {
        length = strcspn(flags, " ");
        for (size_t i = 0; i < OFZ_COUNT(names); i++)
            if (strlen(names[i]) == length && strncmp(flags, names[i], length) == 0)
                options |= 1u << i;
    }
    if (options & OFZ_OPTION_FAST_MATH)
        options |= OFZ_OPTION_FINITE_MATH | OFZ_OPTION_UNSAFE_MATH;
    if (options & OFZ_OPTION_UNSAFE_MATH)
        options |= OFZ_OPTION_NO_SIGNED_ZEROS | OFZ_OPTION_MAD;
    return options;
}

ofz_build_flags ofz_options_to_flags(ofz_options options)
{
    ofz_build_flags flags = {""};
    char *end = flags.text;
    for (size_t i = 0; i < OFZ_COUNT(names); i++)
        if (options >> i & 1)
            end = stpcpy(stpcpy(end, " "), names[i]);
    return flags;
}
