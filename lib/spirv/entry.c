/* Entry points, and the strings in which llvm-spirv lists their parameters' types. */
#include <string.h>

#include "spirv/definition.h"

static offze_status add_entry_point(ofz_spirv_index *index, const uint32_t *code)
{
    ofz_entry_point entry = {.name = ofz_spirv_text(code, 3),
                             .function = ofz_spirv_operand(index, code, 2)};
    if (ofz_spirv_word(code, 1) != SpvExecutionModelKernel || !*entry.name)
        return ofz_spirv_damaged("an entry point is not a named kernel");
    if (!ofz_spirv_is(entry.function, SpvOpFunction))
        return ofz_spirv_truncated("kernel %.200s has no code", entry.name);
    if (entry.function->traits & OFZ_TRAIT_KERNEL)
        return ofz_spirv_damaged("kernel %.200s shares its function with another", entry.name);
    if (index->entry_points.count == OFZ_SPIRV_MAX_KERNELS)
        return ofz_spirv_too_large("it has over %d kernels", OFZ_SPIRV_MAX_KERNELS);
    entry.function->traits |= OFZ_TRAIT_KERNEL;
    return ofz_vector_push(&index->entry_points, entry);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const ofz_entry_point *)a)->name, ((const ofz_entry_point *)b)->name);
}

/* Names point into the module, so their addresses give its order. */
static int compare_places(const void *a, const void *b)
{
    const char *first = ((const ofz_entry_point *)a)->name;
    const char *second = ((const ofz_entry_point *)b)->name;
    return (first > second) - (first < second);
}

/* The key is a name that ends at a dot. */
static int compare_key(const void *key, const void *entry)
{
    const char *name = ((const ofz_entry_point *)entry)->name;
    size_t length = strcspn(key, ".");
    int order = strncmp(key, name, length);
    return order ? order : -(name[length] != '\0');
}

/* Such a string reads "kernel_arg_type.saxpy.float*,float,". */
static void attach_list(const ofz_spirv_index *index, ofz_definition *string)
{
    static const char prefix[] = "kernel_arg_";
    const char *text = ofz_spirv_text(string->code, 2);
    if (!ofz_starts_with(text, prefix))
        return;
    const char *topic = text + sizeof prefix - 1, *name = strchr(topic, '.');
    const char *list = name ? strchr(name + 1, '.') : NULL;
    if (!list)
        return;
    ofz_entry_point *entry = bsearch(name + 1, index->entry_points.items, index->entry_points.count,
                                     sizeof *entry, compare_key);
    if (!entry)
        return;
    string->owner = entry->function;
    if (ofz_starts_with(topic, "type."))
        entry->types = list + 1;
    else if (ofz_starts_with(topic, "base_type."))
        entry->base_types = list + 1;
    else if (ofz_starts_with(topic, "type_qual."))
        entry->qualifiers = list + 1;
    else if (ofz_starts_with(topic, "layout."))
        entry->layouts = list + 1;
    else if (ofz_starts_with(topic, "bounds."))
        entry->bounds = list + 1;
}

offze_status ofz_spirv_find_entry_points(ofz_spirv_index *index)
{
    OFZ_EACH_INSTRUCTION (code, index->module)
        if (ofz_spirv_op(code) == SpvOpEntryPoint)
            OFZ_TRY(add_entry_point(index, code));
    ofz_entry_point *entries = index->entry_points.items;
    size_t count = index->entry_points.count;
    if (count == 0)
        return OFFZE_OK;
    qsort(entries, count, sizeof *entries, compare_names);
    for (size_t i = 1; i < count; i++)
        if (compare_names(&entries[i - 1], &entries[i]) == 0)
            return ofz_spirv_damaged("two kernels are named %.200s", entries[i].name);
    for (size_t i = 1; i < index->definition_count; i++)
        if (ofz_spirv_is(&index->definitions[i], SpvOpString))
            attach_list(index, &index->definitions[i]);
    qsort(entries, count, sizeof *entries, compare_places);
    return OFFZE_OK;
}
