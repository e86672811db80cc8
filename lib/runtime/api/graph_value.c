/* Changing a graph's values between replays. */
#include "runtime/api/argument.h"
#include "runtime/api/graph.h"
#include "runtime/api_checks.h"
#include "runtime/stream/wait.h"

static bool is_same_name(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* The index of the parameter that the setting is for, or SIZE_MAX if it is not for this node. */
static size_t find_parameter(const ofz_submission *node, const ofz_setting *setting)
{
    const ofz_launch *launch = ofz_launch_of(node->command);
    if (!launch)
        return SIZE_MAX;
    const offze_kernel *kernel = launch->binding->kernel;
    const char *name = setting->launch;
    if (name && !is_same_name(name, kernel->info.name) &&
        !is_same_name(name, kernel->info.display_name) && !is_same_name(name, node->label))
        return SIZE_MAX;
    for (size_t i = 0; kernel->parameters && i < kernel->info.parameter_count; i++)
        if (is_same_name(kernel->parameters[i].info.name, setting->parameter))
            return i;
    return SIZE_MAX;
}

static offze_status add_target(ofz_setting *setting, ofz_stage *stage, ofz_variable wanted)
{
    const ofz_variable *known = stage->variables.items;
    size_t place = 0;
    while (place < stage->variables.count &&
           (known[place].launch != wanted.launch || known[place].index != wanted.index))
        place++;
    if (place == stage->variables.count)
        OFZ_TRY(ofz_vector_push(&stage->variables, wanted));
    return ofz_vector_push(&setting->targets, (struct ofz_target){stage, place});
}

static offze_status find_targets(offze_graph *graph, ofz_setting *setting)
{
    OFZ_EACH (stage, &graph->stages)
        for (const ofz_submission *node = stage->nodes; node < stage->nodes + stage->count;
             node++) {
            size_t index = find_parameter(node, setting);
            if (index != SIZE_MAX)
                OFZ_TRY(add_target(
                    setting, stage,
                    (ofz_variable){ofz_launch_of(node->command), .index = (uint32_t)index}));
        }
    if (setting->targets.count)
        return OFFZE_OK;
    return ofz_fail(OFFZE_ERROR_NOT_FOUND, "no launch%s%s in the graph has a parameter \"%s\"",
                    setting->launch ? " of " : "", setting->launch ? setting->launch : "",
                    setting->parameter);
}

static offze_status describe_setting(offze_graph *graph, const char *launch, const char *parameter,
                                     ofz_setting *setting)
{
    OFZ_TRY(ofz_copy_name(launch, &setting->launch));
    OFZ_TRY(ofz_copy_name(parameter, &setting->parameter));
    return find_targets(graph, setting);
}

/* A time loop sets the same names at every step, so the search through the nodes is made once. */
static offze_status get_setting(offze_graph *graph, const char *launch, const char *parameter,
                                const ofz_setting **setting)
{
    OFZ_EACH (known, &graph->settings)
        if (is_same_name(known->parameter, parameter) && is_same_name(known->launch, launch)) {
            *setting = known;
            return OFFZE_OK;
        }
    ofz_setting added = {0};
    OFZ_TRY(ofz_vector_reserve(&graph->settings, 1));
    offze_status status = describe_setting(graph, launch, parameter, &added);
    if (status != OFFZE_OK) {
        free((char *)added.launch);
        free((char *)added.parameter);
        ofz_vector_free(&added.targets);
        return status;
    }
    graph->settings.items[graph->settings.count] = added;
    *setting = &graph->settings.items[graph->settings.count++];
    return OFFZE_OK;
}

static void replace(ofz_stage *stage, ofz_variable *variable, const offze_arg *arg)
{
    ofz_value *value = &variable->launch->values[variable->index];
    void *bytes = value->form == OFZ_VALUE_LARGE ? (void *)value->pointer : &value->bits;
    if (!arg->data || memcmp(bytes, arg->data, arg->size) == 0)
        return;
    memcpy(bytes, arg->data, arg->size);
    variable->version = ++stage->version;
}

static offze_status set(offze_graph *graph, const char *launch, const char *parameter,
                        const offze_arg *value)
{
    const ofz_setting *setting;
    OFZ_TRY(get_setting(graph, launch, parameter, &setting));
    OFZ_EACH (target, &setting->targets) {
        const ofz_variable *variable = &target->stage->variables.items[target->variable];
        const offze_kernel *kernel = variable->launch->binding->kernel;
        if (!value->data ||
            !ofz_filter_takes_value(&kernel->parameters[variable->index].filter, value))
            OFZ_TRY(ofz_kernel_blame(kernel, ofz_value_check(kernel, variable->index, value)));
    }
    OFZ_EACH (target, &setting->targets)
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
