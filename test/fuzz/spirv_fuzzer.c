#include <string.h>

#include "fuzz.h"
#include "spirv/hints.h"
#include "spirv/intel/avoid.h"
#include "spirv/spirv.h"

static void check_kernel(const ofz_spirv *module, const ofz_spirv_kernel *kernel)
{
    require(strlen(kernel->name) > 0);
    require(!(kernel->features & ~module->features));
    OFZ_EACH (parameter, &kernel->parameters) {
        require(strlen(parameter->info.name) + strlen(parameter->info.type.name) > 0);
        require(parameter->alignment > 0);
    }
}

static void check_hints(const ofz_spirv *module)
{
    ofz_memory_hints hints;
    require(ofz_spirv_read_hints(module, &hints) == OFFZE_OK);
    OFZ_EACH (hint, &hints)
        require(strlen(hint->attribute) > 0 && (!hint->text || strlen(hint->text) < 1 << 18));
    ofz_vector_free(&hints);
}

/* The reader lets some invalid modules through, and what is left of those may be refused. */
static void check_restriction(const ofz_spirv *module, offze_features available)
{
    void *bytes;
    size_t size;
    require(ofz_spirv_restrict(module, available, &bytes, &size) == OFFZE_OK);
    ofz_spirv restricted;
    if (accepted(ofz_spirv_read(bytes, size, &restricted))) {
        require(restricted.kernels.count <= module->kernels.count);
        ofz_spirv_free(&restricted);
    }
    free(bytes);
}

static void check_avoidance(const ofz_spirv *module)
{
    void *bytes;
    size_t size;
    accepted(ofz_spirv_avoid_intel_faults(module, &bytes, &size));
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ofz_spirv module;
    if (!accepted(ofz_spirv_read(data, size, &module)))
        return 0;
    OFZ_EACH (kernel, &module.kernels)
        check_kernel(&module, kernel);
    check_hints(&module);
    check_avoidance(&module);
    /* The header's generator word means nothing to the reader, so it picks the features. */
    check_restriction(&module, module.words[2] & OFZ_ALL_FEATURES);
    ofz_spirv_free(&module);
    return 0;
}
