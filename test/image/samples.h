/* The files in data/. */
#ifndef OFZ_TEST_IMAGE_SAMPLES_H
#define OFZ_TEST_IMAGE_SAMPLES_H

#include "tool/tool.h"

static const char stored_bundle[] = SOURCE_DIR "/test/image/data/version1.offze";

/* Writes sample.spv in the current folder. */
static inline void assemble_sample(void)
{
    static const char source[] = SOURCE_DIR "/test/image/data/sample.spvasm";
    if (!is_installed("spirv-as"))
        skip_because("spirv-as is not installed");
    expect_silence(WORDS("spirv-as", "--target-env", "spv1.4", source, "-o", "sample.spv"));
}

#endif
