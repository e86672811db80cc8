#include "spirv/spirv.h"

#include "spirv/index.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "strings are read in place");

static uint32_t first_word(const void *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

bool ofz_spirv_has_magic(const void *bytes, size_t size)
{
    return size >= sizeof(uint32_t) && (first_word(bytes) == SpvMagicNumber ||
                                        first_word(bytes) == __builtin_bswap32(SpvMagicNumber));
}

static offze_status copy_words(const void *bytes, size_t size, ofz_spirv *module)
{
    if (!ofz_spirv_has_magic(bytes, size))
        return ofz_fail(OFFZE_ERROR_DAMAGED, "the %zu bytes do not start as SPIR-V does", size);
    if (size > OFZ_SPIRV_MAX_BYTES)
        return ofz_spirv_too_large("%zu bytes, over the limit of %d", size, OFZ_SPIRV_MAX_BYTES);
    if (size % sizeof(uint32_t) != 0 || size < OFZ_SPIRV_HEADER_WORDS * sizeof(uint32_t))
        return ofz_spirv_truncated("%zu bytes are not a header and whole words", size);
    module->words = malloc(size);
    if (!module->words)
        return ofz_out_of_memory();
    memcpy(module->words, bytes, size);
    module->word_count = size / sizeof(uint32_t);
    if (first_word(bytes) != SpvMagicNumber)
        for (size_t i = 0; i < module->word_count; i++)
            module->words[i] = __builtin_bswap32(module->words[i]);
    return OFFZE_OK;
}

static offze_status read_header(ofz_spirv *module)
{
    uint32_t version = module->words[1], bound = module->words[OFZ_SPIRV_BOUND_WORD];
    module->version_major = version >> 16 & 0xff;
    module->version_minor = version >> 8 & 0xff;
    if (version & 0xff0000ff || module->version_major == 0)
        return ofz_spirv_damaged("0x%08x is not a version", version);
    if (module->version_major > 1 || module->version_minor > OFZ_SPIRV_MAX_MINOR_VERSION)
        return ofz_fail(OFFZE_ERROR_TOO_NEW,
                        "SPIR-V version %u.%u is newer than 1.%d, the latest that offze reads",
                        module->version_major, module->version_minor, OFZ_SPIRV_MAX_MINOR_VERSION);
    if (bound > OFZ_SPIRV_MAX_BOUND)
        return ofz_spirv_too_large("%u ids, over the limit of %d", bound, OFZ_SPIRV_MAX_BOUND);
    return OFFZE_OK;
}

static void read_group_size(const ofz_spirv_index *index, const uint32_t *mode, uint32_t size[3])
{
    if (!mode || ofz_spirv_op(mode) == SpvOpDecorate)
        return;
    for (uint32_t i = 0; i < 3; i++)
        size[i] = ofz_spirv_word(mode, 2) == SpvExecutionModeLocalSizeId
                      ? (uint32_t)ofz_spirv_integer(ofz_spirv_operand(index, mode, 3 + i))
                      : ofz_spirv_word(mode, 3 + i);
    if (!size[0] || !size[1] || !size[2])
        memset(size, 0, 3 * sizeof *size);
}

bool ofz_spirv_is_internal(const char *name)
{
    return ofz_starts_with(name, OFZ_INTERNAL_PREFIX);
}

/* Each costs a test in every work-item, so a dimension that the kernel ignores is left out. */
static unsigned find_rounded_axes(const ofz_definition *function)
{
    return 1u | (function->needs & OFZ_NEEDS_SECOND_ID ? 2u : 0) |
           (function->needs & OFZ_NEEDS_THIRD_ID ? 4u : 0);
}

static offze_status read_kernels(const ofz_spirv_index *index, ofz_spirv *module)
{
    OFZ_EACH (entry, &index->entry_points) {
        const ofz_definition *function = entry->function;
        ofz_spirv_kernels *list =
            ofz_spirv_is_internal(entry->name) ? &module->internal_kernels : &module->kernels;
        OFZ_TRY(ofz_vector_reserve(list, 1));
        ofz_spirv_kernel *kernel = &list->items[list->count++];
        *kernel =
            (ofz_spirv_kernel){.name = entry->name,
                               .features = function->needs & OFZ_ALL_FEATURES,
                               .static_local_bytes = function->size,
                               .private_bytes = function->private_bytes,
                               .uses_atomics = function->needs & OFZ_NEEDS_ATOMICS,
                               .prints = function->needs & OFZ_NEEDS_PRINTF,
                               .may_fail = function->needs & OFZ_NEEDS_FAILURE,
                               .reads_range = function->needs & OFZ_NEEDS_RANGE,
                               .required_sub_group_size = function->literal,
                               .follows_pointers = function->needs & OFZ_NEEDS_POINTER_FOLLOWING};
        read_group_size(index, function->detail, kernel->required_local);
        kernel->uses_group = function->needs & OFZ_NEEDS_GROUP || kernel->required_local[0];
        kernel->rounded_axes = kernel->uses_group ? 0 : find_rounded_axes(function);
        OFZ_TRY(ofz_spirv_read_signature(index, entry, module, kernel));
    }
    return OFFZE_OK;
}

static int compare_constants(const void *a, const void *b)
{
    uint32_t first = ((const ofz_spirv_constant *)a)->id;
    uint32_t second = ((const ofz_spirv_constant *)b)->id;
    return (first > second) - (first < second);
}

static offze_status read_constants(const ofz_spirv_index *index, ofz_spirv *module)
{
    for (size_t i = 1; i < index->definition_count; i++) {
        const ofz_definition *constant = &index->definitions[i];
        SpvOp op = ofz_spirv_op(constant->code);
        if (!constant->detail || op < SpvOpSpecConstantTrue || op > SpvOpSpecConstant)
            continue;
        ofz_spirv_constant found = {.id = ofz_spirv_word(constant->detail, 3),
                                    .size = ofz_spirv_operand(index, constant->code, 1)->size,
                                    .features = constant->needs & OFZ_ALL_FEATURES};
        OFZ_TRY(ofz_vector_push(&module->constants, found));
    }
    /* The translator defines a constant again at each place that reads it. */
    module->constants.count = ofz_sort_unique(module->constants.items, module->constants.count,
                                              sizeof(ofz_spirv_constant), compare_constants);
    return OFFZE_OK;
}

static offze_status read_variables(const ofz_spirv_index *index, ofz_spirv *module)
{
    for (size_t i = 1; i < index->definition_count; i++) {
        const ofz_definition *variable = &index->definitions[i];
        if (ofz_spirv_op(variable->code) != SpvOpVariable)
            continue;
        const uint32_t storage = ofz_spirv_word(variable->code, 3);
        module->has_global_variables |= storage == SpvStorageClassCrossWorkgroup;
        if (variable->name &&
            (variable->traits & (OFZ_TRAIT_CONSTANT | OFZ_TRAIT_EXPORTED)) == OFZ_TRAIT_EXPORTED)
            OFZ_TRY(ofz_vector_push(&module->tables, variable->name));
    }
    return OFFZE_OK;
}

static offze_features find_features(const ofz_spirv_index *index)
{
    offze_features features = 0;
    OFZ_EACH_INSTRUCTION (code, index->module)
        if (ofz_spirv_op(code) == SpvOpCapability)
            features |= ofz_spirv_capability_feature(ofz_spirv_word(code, 1));
    for (size_t i = 1; i < index->definition_count; i++)
        features |= index->definitions[i].needs & OFZ_ALL_FEATURES;
    return features;
}

static ofz_options find_options(const ofz_spirv *module)
{
    OFZ_EACH_INSTRUCTION (code, module)
        if (ofz_spirv_op(code) == SpvOpString &&
            ofz_starts_with(ofz_spirv_text(code, 2), OFZ_OPTIONS_STRING))
            return ofz_options_parse(ofz_spirv_text(code, 2) + strlen(OFZ_OPTIONS_STRING));
    return 0;
}

static offze_status read_module(const void *bytes, size_t size, ofz_spirv *module,
                                ofz_spirv_index *index)
{
    OFZ_TRY(copy_words(bytes, size, module));
    OFZ_TRY(read_header(module));
    OFZ_TRY(ofz_spirv_index_build(module, index));
    module->features = find_features(index);
    module->options = find_options(module);
    OFZ_TRY(read_kernels(index, module));
    OFZ_TRY(read_variables(index, module));
    return read_constants(index, module);
}

offze_status ofz_spirv_read(const void *bytes, size_t size, ofz_spirv *module)
{
    *module = (ofz_spirv){0};
    ofz_spirv_index index = {0};
    offze_status status = read_module(bytes, size, module, &index);
    ofz_spirv_index_free(&index);
    if (status != OFFZE_OK)
        ofz_spirv_free(module);
    return status;
}

static void free_kernels(ofz_spirv_kernels *kernels)
{
    OFZ_EACH (kernel, kernels)
        ofz_vector_free(&kernel->parameters);
    ofz_vector_free(kernels);
}

void ofz_spirv_free(ofz_spirv *module)
{
    free_kernels(&module->kernels);
    free_kernels(&module->internal_kernels);
    OFZ_EACH (string, &module->strings)
        free(*string);
    ofz_vector_free(&module->constants);
    ofz_vector_free(&module->tables);
    ofz_vector_free(&module->strings);
    free(module->words);
    *module = (ofz_spirv){0};
}

static const ofz_spirv_kernel *find_among(const ofz_spirv_kernels *kernels, const char *name)
{
    OFZ_EACH (kernel, kernels)
        if (strcmp(kernel->name, name) == 0)
            return kernel;
    return NULL;
}

const ofz_spirv_kernel *ofz_spirv_find_kernel(const ofz_spirv *module, const char *name)
{
    return find_among(&module->kernels, name);
}

const ofz_spirv_kernel *ofz_spirv_find_internal(const ofz_spirv *module, const char *name)
{
    return find_among(&module->internal_kernels, name);
}

const char *ofz_spirv_next_table(const ofz_spirv *module, const char *name, const char *previous)
{
    if (!module->words)
        return NULL;
    OFZ_EACH_INSTRUCTION (code, module) {
        const char *text = ofz_spirv_op(code) == SpvOpString ? ofz_spirv_text(code, 2) : "";
        if (ofz_spirv_op(code) == SpvOpFunction)
            break;
        if (!ofz_starts_with(text, OFZ_TABLE_STRING) || (previous && text < previous))
            continue;
        text += strlen(OFZ_TABLE_STRING);
        if (ofz_starts_with(text, name) && text[strlen(name)] == '=')
            return text + strlen(name) + 1;
    }
    return NULL;
}

const char *ofz_feature_name(offze_features feature)
{
    switch (feature) {
    case OFFZE_FEATURE_FP64:
        return "fp64";
    case OFFZE_FEATURE_FP16:
        return "fp16";
    case OFFZE_FEATURE_INT64_ATOMICS:
        return "int64_atomics";
    case OFFZE_FEATURE_FPGA_MEMORY:
        return "fpga_memory";
    default:
        return "unknown";
    }
}
