#include "compile/ptx/entry.h"

#include "ptx_launch.h"

/* CUDA refuses a whole module over one kernel that has more of either. */
enum { MOST_STATIC_LOCAL_BYTES = 48 << 10, MOST_PARAMETER_BYTES = 4096, MOST_GROUP_SIZE = 1024 };

/* A larger kernel gains too little from further entries to be compiled again for them. */
enum { MOST_SMALL_WEIGHT = 160 };

/* Kernels cast local memory to wider types than they declare. */
enum { LEAST_LOCAL_ALIGNMENT = 16 };

static bool is_passed_as_bytes(const ofz_translator *self, const ofz_definition *parameter)
{
    return ofz_is_struct_parameter(self, parameter) && !ofz_is_aggregate(ofz_type(self, parameter));
}

/* One that the function takes as it is has its name aID, and any other is bID. */
static void put_parameter(ofz_translator *self, const ofz_definition *parameter,
                          const ofz_spirv_parameter *signature)
{
    const ofz_definition *type = ofz_type(self, parameter);
    const uint32_t id = ofz_id(parameter);
    if (is_passed_as_bytes(self, parameter)) {
        fprintf(self->out, "BYTES(%zu, %zu) b%u, ", OFZ_MAX(signature->info.type.size, 1),
                OFZ_MAX(signature->alignment, 1), id);
    } else if (signature->info.kind == OFFZE_PARAMETER_LOCAL) {
        fprintf(self->out, "u32 b%u, ", id);
    } else {
        const bool is_alone = ofz_spirv_is(type, SpvOpTypePointer) &&
                              (ofz_spirv_word(type->code, 2) == SpvStorageClassUniformConstant ||
                               parameter->traits & OFZ_TRAIT_NO_ALIAS);
        ofz_put_stored_type(self, type);
        fprintf(self->out, " %sa%u, ", is_alone ? "RESTRICT " : "", id);
    }
}

/* Gives the bytes that they take. */
static size_t put_local_variables(ofz_translator *self, const ofz_entry *entry)
{
    size_t bytes = 0;
    OFZ_EACH (each, entry->reached) {
        if (!ofz_is_local_variable(*each))
            continue;
        const size_t size = OFZ_MAX(ofz_pointee(&self->index, *each)->size, 1);
        const uint32_t id = ofz_id(*each), own = ofz_variable_alignment(&self->index, *each);
        const uint32_t alignment =
            size % LEAST_LOCAL_ALIGNMENT ? own : OFZ_MAX(own, LEAST_LOCAL_ALIGNMENT);
        fprintf(self->out, "__shared__ BYTES(%zu, %u) m%u;\nown.m%u = (pointer)&m%u;\n", size,
                alignment, id, id, id);
        bytes = (bytes + alignment - 1) / alignment * alignment + size;
    }
    return bytes;
}

/* Makes an aID of each bID. The first `local` argument always has the offset 0. Knowing that, the
 * compiler sees how its memory is aligned, and joins neighbouring accesses. */
static void put_pointers(ofz_translator *self, const ofz_entry *entry)
{
    bool is_first_local = true;
    for (size_t i = 0; i < entry->kernel->parameters.count; i++) {
        const uint32_t id = ofz_id(entry->function + 1 + i);
        if (is_passed_as_bytes(self, entry->function + 1 + i)) {
            fprintf(self->out, "pointer a%u = (pointer)&b%u;\n", id, id);
        } else if (entry->kernel->parameters.items[i].info.kind == OFFZE_PARAMETER_LOCAL) {
            fprintf(self->out, "pointer a%u = dynamic_shared", id);
            if (!is_first_local)
                fprintf(self->out, " + b%u", id);
            fputs(";\n", self->out);
            is_first_local = false;
        }
    }
}

static void put_entry(ofz_translator *self, const ofz_entry *entry, int shape)
{
    const ofz_spirv_kernel *kernel = entry->kernel;
    const uint32_t *required = kernel->required_local, *bounds = kernel->launch_bounds;
    const double items = (double)required[0] * required[1] * required[2];
    uint32_t parameter_bytes = 0;
    fputs("ENTRY void ", self->out);
    /* Knowing the group's size, the compiler never takes more registers than it leaves room for. */
    if (items >= 1 && items <= MOST_GROUP_SIZE)
        fprintf(self->out, "__launch_bounds__(%u) ", (unsigned)items);
    else if (bounds[0] >= 1 && bounds[0] <= MOST_GROUP_SIZE)
        fprintf(self->out, bounds[1] ? "__launch_bounds__(%u, %u) " : "__launch_bounds__(%u) ",
                bounds[0], bounds[1]);
    fprintf(self->out, shape == OFZ_PTX_ANY ? "%s(" : "%s_%d(",
            ofz_entry_name_of(entry->number, kernel->name).text, shape);
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        put_parameter(self, entry->function + 1 + i, &kernel->parameters.items[i]);
        ofz_place_argument(&kernel->parameters.items[i], &parameter_bytes);
    }
    fprintf(self->out,
            "ofz_ptx_launch launch)\n{\nSTART_KERNEL();\ncontext own, *const ctx = &own;\n"
            "own.launch = launch;\nown.shape = %d;\n",
            shape);
    for (int axis = 0; axis < 3; axis++)
        fprintf(self->out, "own.required[%d] = %u;\n", axis, required[axis]);
    const size_t local_bytes = put_local_variables(self, entry);
    put_pointers(self, entry);
    ofz_put_kernel_call(self, entry);
    fputs("}\n", self->out);
    if (local_bytes > MOST_STATIC_LOCAL_BYTES)
        ofz_refuse(
            self,
            "its local variables take %zu bytes, and CUDA allows %d: pass them as an argument",
            local_bytes, MOST_STATIC_LOCAL_BYTES);
    if (parameter_bytes + sizeof(ofz_ptx_launch) > MOST_PARAMETER_BYTES)
        ofz_refuse(self, "its arguments take %u bytes, and CUDA leaves room for %zu",
                   parameter_bytes, MOST_PARAMETER_BYTES - sizeof(ofz_ptx_launch));
}

/* Such a kernel pays for all three axes, though it is mostly launched along one. */
static bool joins_axes(const ofz_entry *entry)
{
    OFZ_EACH (each, entry->reached) {
        const uint32_t which = (*each)->literal;
        if ((*each)->traits & OFZ_TRAIT_BUILT_IN &&
            (which == SpvBuiltInGlobalOffset || which == SpvBuiltInGlobalLinearId ||
             which == SpvBuiltInLocalInvocationIndex || which == SpvBuiltInSubgroupId))
            return true;
    }
    return false;
}

void ofz_define_ptx_entry(ofz_translator *self, const ofz_entry *entry)
{
    put_entry(self, entry, OFZ_PTX_ANY);
    if (ofz_summary_of(&self->calls, entry->function)->weight > MOST_SMALL_WEIGHT ||
        ofz_spirv_is_internal(entry->kernel->name))
        return;
    put_entry(self, entry, OFZ_PTX_BOX);
    if (joins_axes(entry))
        put_entry(self, entry, OFZ_PTX_LINE);
}
