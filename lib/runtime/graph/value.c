/* Changing a graph's values between replays. */
#include <search.h>

#include "runtime/api/argument.h"
#include "runtime/api_checks.h"
#include "runtime/graph/parts.h"
#include "runtime/stream/wait.h"

/* The variables that one pair of names in offze_graph_set_value stands for. */
typedef struct setting {
    const char *launch, *parameter;
    OFZ_VECTOR(struct target {
        ofz_stage *stage;
        size_t variable;
    })
    targets;
} setting;

/* NULL, which stands for every launch, comes first. */
static int compare_names(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) : !b - !a;
}

static int compare_aliases(const void *a, const void *b)
{
    return compare_names(((const ofz_alias *)a)->name, ((const ofz_alias *)b)->name);
}

static int compare_settings(const void *left, const void *right)
{
    const setting *a = left, *b = right;
    int order = compare_names(a->launch, b->launch);
    return order ? order : strcmp(a->parameter, b->parameter);
}

static offze_status add_aliases(offze_graph *graph, ofz_stage *stage, size_t node)
{
    const ofz_launch *launch = ofz_launch_of(stage->nodes[node].command);
    if (!launch || launch->is_sealed)
        return OFFZE_OK;
    const offze_kernel_info *kernel = &launch->dispatch.binding->kernel->info;
    const char *names[] = {NULL, kernel->name, kernel->display_name, stage->nodes[node].label};
    for (size_t i = 0; i < OFZ_COUNT(names); i++) {
        size_t first = 0;
        while (compare_names(names[first], names[i]) != 0)
            first++;
        if (first == i)
            OFZ_TRY(ofz_vector_push(&graph->aliases, (ofz_alias){names[i], stage, node}));
    }
    return OFFZE_OK;
}

static offze_status list_aliases(offze_graph *graph)
{
    graph->aliases.count = 0;
    OFZ_EACH (stage, &graph->stages) {
        if (!stage->latest_variables &&
            !(stage->latest_variables = calloc(stage->count, sizeof(size_t))))
            return ofz_out_of_memory();
        for (size_t node = 0; node < stage->count; node++)
            OFZ_TRY(add_aliases(graph, stage, node));
    }
    if (graph->aliases.count)
        qsort(graph->aliases.items, graph->aliases.count, sizeof(ofz_alias), compare_aliases);
    graph->has_aliases = true;
    return OFFZE_OK;
}

/* The place of the first alias that is not before this name. */
static size_t find_alias(const offze_graph *graph, const char *name)
{
    size_t low = 0, high = graph->aliases.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_names(graph->aliases.items[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static offze_status add_target(setting *added, const ofz_alias *alias, uint32_t index)
{
    ofz_stage *stage = alias->stage;
    size_t *latest = &stage->latest_variables[alias->node], number = *latest;
    while (number && stage->variables.items[number - 1].index != index)
        number = stage->variables.items[number - 1].previous;
    if (!number) {
        OFZ_TRY(ofz_vector_push(&stage->variables,
                                (ofz_variable){ofz_launch_of(stage->nodes[alias->node].command),
                                               alias->node, index, .previous = *latest}));
        number = *latest = stage->variables.count;
    }
    return ofz_vector_push(&added->targets, (struct target){stage, number - 1});
}

static offze_status find_targets(offze_graph *graph, setting *added)
{
    for (size_t place = find_alias(graph, added->launch); place < graph->aliases.count; place++) {
        const ofz_alias *alias = &graph->aliases.items[place];
        if (compare_names(alias->name, added->launch) != 0)
            break;
        const offze_kernel *kernel =
            ofz_launch_of(alias->stage->nodes[alias->node].command)->dispatch.binding->kernel;
        for (uint32_t i = 0; kernel->parameters && i < kernel->info.parameter_count; i++)
            if (strcmp(kernel->parameters[i].info.name, added->parameter) == 0)
                OFZ_TRY(add_target(added, alias, i));
    }
    if (added->targets.count)
        return OFFZE_OK;
    return ofz_fail(OFFZE_ERROR_NOT_FOUND, "no launch%s%s in the graph has a parameter \"%s\"",
                    added->launch ? " of " : "", added->launch ? added->launch : "",
                    added->parameter);
}

static void free_setting(void *pointer)
{
    setting *freed = pointer;
    free((char *)freed->launch);
    free((char *)freed->parameter);
    ofz_vector_free(&freed->targets);
    free(freed);
}

static offze_status add_setting(offze_graph *graph, const setting *names, setting *added)
{
    if (!graph->has_aliases)
        OFZ_TRY(list_aliases(graph));
    OFZ_TRY(ofz_copy_name(names->launch, &added->launch));
    OFZ_TRY(ofz_copy_name(names->parameter, &added->parameter));
    OFZ_TRY(find_targets(graph, added));
    return tsearch(added, &graph->settings, compare_settings) ? OFFZE_OK : ofz_out_of_memory();
}

/* A time loop sets the same names at every step, so their launches are looked for once. */
static offze_status get_setting(offze_graph *graph, const setting *names, setting **found)
{
    setting **known = tfind(names, &graph->settings, compare_settings);
    *found = known ? *known : calloc(1, sizeof **found);
    if (!*found)
        return ofz_out_of_memory();
    offze_status status = known ? OFFZE_OK : add_setting(graph, names, *found);
    if (status != OFFZE_OK)
        free_setting(*found);
    return status;
}

void ofz_graph_forget_settings(offze_graph *graph)
{
    tdestroy(graph->settings, free_setting);
    ofz_vector_free(&graph->aliases);
}

static void replace(ofz_stage *stage, ofz_variable *variable, const offze_arg *arg)
{
    ofz_value *value = &variable->launch->dispatch.values[variable->index];
    void *bytes = value->form == OFZ_VALUE_LARGE ? (void *)value->pointer : &value->bits;
    if (!arg->data || memcmp(bytes, arg->data, arg->size) == 0)
        return;
    memcpy(bytes, arg->data, arg->size);
    variable->version = ++stage->version;
}

static offze_status set(offze_graph *graph, const char *launch, const char *parameter,
                        const offze_arg *value)
{
    setting *found;
    OFZ_TRY(get_setting(graph, &(setting){launch, .parameter = parameter}, &found));
    OFZ_EACH (target, &found->targets) {
        const ofz_variable *variable = &target->stage->variables.items[target->variable];
        const offze_kernel *kernel = variable->launch->dispatch.binding->kernel;
        if (!value->data ||
            !ofz_filter_takes_value(&kernel->parameters[variable->index].filter, value))
            OFZ_TRY(ofz_kernel_blame(kernel, ofz_value_check(kernel, variable->index, value)));
    }
    OFZ_EACH (target, &found->targets)
        replace(target->stage, &target->stage->variables.items[target->variable], value);
    return OFFZE_OK;
}

offze_status offze_graph_set_value(offze_graph *graph, const char *launch, const char *parameter,
                                   offze_arg value)
{
    OFZ_ENTER(graph);
    OFZ_REQUIRE(parameter);
    if (value.kind != OFFZE_ARG_VALUE)
        return ofz_fail(OFFZE_ERROR_ARGUMENT_TYPE, "only an OFFZE_VALUE can replace \"%s\"",
                        parameter);
    OFZ_TRY(ofz_stream_check_caller(graph->queue->stream));
    ofz_lock_take(&graph->lock);
    offze_status status = set(graph, launch, parameter, &value);
    ofz_lock_release(&graph->lock);
    return status;
}
