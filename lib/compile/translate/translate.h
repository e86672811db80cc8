/* From SPIR-V to plain C, which is how both bundled drivers get their code.
 *
 * The text has no undefined behaviour that the module lacks. It calls what kernels/built_ins
 * defines for each device, and the device's own compiler does all the optimizing. */
#ifndef OFZ_COMPILE_TRANSLATE_H
#define OFZ_COMPILE_TRANSLATE_H

#include "compile/translate/target.h"
#include "image/native.h"

/* A kernel that cannot be translated is left out, and costs no other. */
typedef struct ofz_omission {
    const char *kernel; /* its name, in the module */
    char reason[256];   /* such as "it uses an image" */
} ofz_omission;

typedef OFZ_VECTOR(ofz_omission) ofz_omissions;

typedef struct ofz_translation {
    char *text;
    size_t length;
    ofz_native_contents contents; /* the kernels that were kept, and the module's data */
} ofz_translation;

/* Free the translation whether or not this succeeds. It points into `module`. */
offze_status ofz_translate(const ofz_spirv *module, const ofz_target *target,
                           ofz_omissions *omissions, ofz_translation *translation);
void ofz_translation_free(ofz_translation *translation);

#endif
