/* A kernel's entry on the CPU: the loops that run it for work-items and for gangs, and the
 * ofz_cpu_entry that tells the driver of them. */
#include "compile/cpu/gang.h"
#include "cpu_launch.h"

/* In weight. Beyond it a gang's code takes the compiler many seconds. */
enum { MOST_VECTORIZED = 2500 };

/* Kernels cast local memory to wider types than they declare. */
enum { LEAST_LOCAL_ALIGNMENT = 32, LOCAL_ARGUMENT_ALIGNMENT = 128 };

static size_t round_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

/* Gives the bytes that they take. */
static size_t put_local_variables(ofz_translator *self, const ofz_entry *entry)
{
    size_t end = 0;
    OFZ_EACH (each, entry->reached) {
        if (!ofz_is_local_variable(*each))
            continue;
        const uint32_t alignment = ofz_variable_alignment(&self->index, *each);
        const size_t offset = round_up(end, OFZ_MAX(alignment, LEAST_LOCAL_ALIGNMENT));
        fprintf(self->out, "ctx->m%u = room->local + %zu;\n", ofz_id(*each), offset);
        end = offset + ofz_pointee(&self->index, *each)->size;
    }
    return round_up(end, LOCAL_ARGUMENT_ALIGNMENT);
}

static void put_argument(ofz_translator *self, const ofz_definition *parameter,
                         const ofz_spirv_parameter *signature, size_t offset, size_t local_bytes)
{
    const ofz_definition *type = ofz_type(self, parameter);
    ofz_put_type(self, type);
    fprintf(self->out, " a%u = ", ofz_id(parameter));
    if (signature->info.kind == OFFZE_PARAMETER_LOCAL) {
        fprintf(self->out, "room->local + %zu + ARGUMENT(u32, %zu);\n", local_bytes, offset);
    } else if (ofz_is_struct_parameter(self, parameter) && !ofz_is_aggregate(type)) {
        fprintf(self->out, "launch->arguments + %zu;\n", offset);
    } else {
        fputs("ARGUMENT(", self->out);
        ofz_put_stored_type(self, type);
        fprintf(self->out, ", %zu);\n", offset);
    }
}

/* Starts an ofz_cpu_runner, and gives the bytes of the kernel's local variables. */
static size_t start_runner(ofz_translator *self, const ofz_entry *entry, const char *name)
{
    const ofz_spirv_kernel *kernel = entry->kernel;
    fprintf(self->out,
            "static void %s%zu(const ofz_cpu_launch *launch, ofz_cpu_room *room, u64 first, "
            "u64 end)\n{\ncontext own, *const ctx = &own;\n"
            "ctx->launch = *launch;\nctx->room = room;\n",
            name, entry->number);
    for (int axis = 0; axis < 3 && kernel->required_local[0]; axis++)
        fprintf(self->out, "LOCAL_SIZE(%d) = %u;\n", axis, kernel->required_local[axis]);
    if (kernel->required_sub_group_size)
        fprintf(self->out, "SUB_GROUP_MAX_SIZE = %u;\n", kernel->required_sub_group_size);
    const size_t local_bytes = put_local_variables(self, entry);
    uint32_t end = 0;
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        const ofz_spirv_parameter *signature = &kernel->parameters.items[i];
        put_argument(self, entry->function + 1 + i, signature, ofz_place_argument(signature, &end),
                     local_bytes);
    }
    return local_bytes;
}

/* A function that does not copy a struct argument itself may still write to it. */
static void put_own_structs(ofz_translator *self, const ofz_entry *entry)
{
    for (size_t i = 0; i < entry->kernel->parameters.count; i++) {
        const ofz_definition *parameter = entry->function + 1 + i;
        if (!ofz_is_struct_parameter(self, parameter) || parameter->traits & OFZ_TRAIT_BY_VALUE ||
            ofz_is_aggregate(ofz_type(self, parameter)))
            continue;
        const uint32_t id = ofz_id(parameter);
        ofz_put_storage(self, parameter);
        fprintf(self->out, " m%u; __builtin_memcpy(&m%u, a%u, %zu); pointer a%u = (pointer)&m%u;\n",
                id, id, id, ofz_pointee(&self->index, parameter)->size, id, id);
    }
}

static size_t define_items(ofz_translator *self, const ofz_entry *entry, bool is_for_one)
{
    const size_t local_bytes = start_runner(self, entry, "items");
    for (int axis = 0; axis < 3 && is_for_one; axis++)
        fprintf(self->out, "LOCAL_SIZE(%d) = 1;\n", axis);
    fputs("EACH_GROUP EACH_ITEM {\n", self->out);
    put_own_structs(self, entry);
    ofz_put_kernel_call(self, entry);
    fputs("}\n}\n", self->out);
    return local_bytes;
}

static size_t define_gangs(ofz_gang *gang, const ofz_entry *entry, bool stops)
{
    ofz_translator *self = gang->translator;
    fprintf(self->out, "#define WIDTH %uu\n#define HAS_SUB_GROUPS %d\n", gang->flow.options.width,
            gang->flow.options.spans_rows);
    ofz_define_gang(gang);
    const size_t local_bytes = start_runner(self, entry, "gangs");
    fputs(stops ? "EACH_GROUP RUN_IN_TURNS(" : "EACH_GROUP RUN_TO_END(", self->out);
    ofz_put_gang_name(gang, "frame", entry->function);
    ofz_put_gang_name(gang, ", gang", entry->function);
    for (size_t i = 0; i < entry->kernel->parameters.count; i++)
        fprintf(self->out, ", a%u", ofz_id(entry->function + 1 + i));
    fputs(");\n}\n#undef WIDTH\n#undef HAS_SUB_GROUPS\n", self->out);
    return local_bytes;
}

static ofz_flow_options choose_options(const ofz_translator *self, const ofz_entry *entry)
{
    const ofz_summary *summary = ofz_summary_of(&self->calls, entry->function);
    const bool is_in_step = entry->kernel->required_sub_group_size > 1;
    const bool has_sub_groups =
        is_in_step || summary->facts & (OFZ_FACT_SEES_SUB_GROUPS | OFZ_FACT_TAKES_LOCK);
    const bool is_plain = summary->weight > MOST_VECTORIZED ||
                          self->index.module->options & OFZ_OPTION_NO_OPTIMIZATION;
    const uint32_t wanted =
        has_sub_groups ? entry->kernel->required_sub_group_size : entry->kernel->required_local[0];
    uint32_t width = has_sub_groups ? OFZ_CPU_WIDEST_GANG : OFZ_CPU_GANG_WIDTH;
    while (wanted && width / 2 >= OFZ_MAX(wanted, OFZ_CPU_NARROWEST_GANG))
        width /= 2;
    return (ofz_flow_options){is_plain ? OFZ_INLINE_COLLECTIVES : OFZ_INLINE_MOST,
                              width,
                              .spans_rows = has_sub_groups,
                              .is_kernel = true,
                              .keeps_variables_separate = is_plain,
                              .is_in_step = is_in_step};
}

void ofz_define_cpu_entry(ofz_translator *translator, const ofz_entry *entry)
{
    const unsigned facts = ofz_summary_of(&translator->calls, entry->function)->facts;
    const uint32_t *required = entry->kernel->required_local;
    const ofz_flow_options options = choose_options(translator, entry);
    const bool needs_gangs = facts & OFZ_FACT_COLLECTIVE || options.is_in_step;
    const bool has_items = !needs_gangs || (required[0] | required[1] | required[2]) <= 1;
    ofz_gang gang = {0};
    uint32_t shortest_row = 0;
    if (needs_gangs || (options.inlining == OFZ_INLINE_MOST && !(facts & OFZ_FACT_MAY_SPIN))) {
        translator->status =
            ofz_gang_schedule(translator, entry->function, entry->number, options, &gang);
        if (!needs_gangs && translator->status == OFFZE_OK)
            shortest_row = ofz_find_shortest_row(&gang);
    }
    const bool has_gangs = (needs_gangs || shortest_row) && translator->status == OFFZE_OK;
    const bool stops =
        has_gangs && ofz_stops_between(&gang, 0, (uint32_t)gang.flow.blocks.count - 1);
    size_t local_bytes = has_items ? define_items(translator, entry, needs_gangs) : 0;
    if (has_gangs)
        local_bytes = define_gangs(&gang, entry, stops);

    FILE *out = translator->out;
    fprintf(out, "EXPORTED const ofz_cpu_entry %s = {.local_bytes = %zu",
            ofz_entry_name_of(entry->number, entry->kernel->name).text, local_bytes);
    if (has_gangs && !needs_gangs && ofz_rounds_as_items_do(&gang))
        fputs(", .contest = &(ofz_cpu_contest){0}", out);
    if (facts & OFZ_FACT_TAKES_LOCK)
        fputs(", .takes_lock = 1", out);
    if (has_items)
        fprintf(out, ", .run_items = items%zu", entry->number);
    if (has_gangs) {
        fprintf(out,
                ", .run_gangs = gangs%zu, .width = %u, .shortest_row = %u, .has_sub_groups = %d, "
                ".stops = %d, .frame_bytes = sizeof(",
                entry->number, options.width, shortest_row, options.spans_rows, stops);
        ofz_put_gang_name(&gang, "frame", entry->function);
        fputc(')', out);
    }
    fputs("};\n", out);
    ofz_gang_free(&gang);
}
