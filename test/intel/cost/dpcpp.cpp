/* The steps in DPC++, on an in-order queue, with the launches that return no event. */
#include <algorithm>
#include <optional>

#include <sycl/sycl.hpp>

#include "side.h"

namespace
{

namespace extension = sycl::ext::oneapi::experimental;
using executable_graph = extension::command_graph<extension::graph_state::executable>;

/* Never destroyed: the runtime may have gone first. */
sycl::queue *queue;
executable_graph *graph, *changing_graph;
extension::dynamic_parameter<uint32_t> *changing_value;
extension::node *changing_node;
sycl::buffer<uint32_t> *out_buffer, *in_buffer;
uint32_t *out, *in;

const sycl::nd_range<1> one_group(GROUP_ITEMS, GROUP_ITEMS);

struct step_once {
    uint32_t *out;
    const uint32_t *in;
    uint32_t value;
    void operator()(sycl::nd_item<1> item) const
    {
        size_t i = item.get_global_id(0);
        out[i] += in[i] * value;
    }
};

void launch(uint32_t value)
{
    extension::nd_launch(*queue, one_group, step_once{out, in, value});
}

void start()
{
    queue = new sycl::queue(sycl::gpu_selector_v, sycl::property::queue::in_order());
    out = sycl::malloc_device<uint32_t>(GROUP_ITEMS, *queue);
    in = sycl::malloc_device<uint32_t>(GROUP_ITEMS, *queue);
    extension::command_graph recorded(*queue);
    recorded.begin_recording(*queue);
    for (uint32_t i = 0; i < GRAPH_KERNELS; i++)
        launch(i);
    recorded.end_recording();
    graph = new executable_graph(recorded.finalize());
}

void wait_for_queue()
{
    queue->wait();
}

void launch_and_wait(uint32_t value)
{
    launch(value);
    wait_for_queue();
}

void replay_and_wait(uint32_t)
{
    extension::execute_graph(*queue, *graph);
    wait_for_queue();
}

void replay_then_launch(uint32_t value)
{
    extension::execute_graph(*queue, *graph);
    launch(value);
}

void start_changing()
{
    start();
    extension::command_graph built(*queue);
    changing_value = new extension::dynamic_parameter<uint32_t>(built, 0);
    std::optional<extension::node> last;
    for (uint32_t i = 0; i < GRAPH_KERNELS; i++) {
        extension::node node = built.add([&](sycl::handler &group) {
            if (i == GRAPH_KERNELS / 2)
                group.set_arg(2, *changing_value);
            group.parallel_for(one_group, step_once{out, in, i});
        });
        if (last)
            built.make_edge(*last, node);
        if (i == GRAPH_KERNELS / 2)
            changing_node = new extension::node(node);
        last = node;
    }
    changing_graph = new executable_graph(built.finalize(extension::property::graph::updatable()));
}

void change_and_replay(uint32_t value)
{
    changing_value->update(value);
    changing_graph->update(*changing_node);
    extension::execute_graph(*queue, *changing_graph);
    wait_for_queue();
}

void start_with_buffers()
{
    queue = new sycl::queue(sycl::gpu_selector_v, sycl::property::queue::in_order());
    out_buffer = new sycl::buffer<uint32_t>(GROUP_ITEMS);
    in_buffer = new sycl::buffer<uint32_t>(GROUP_ITEMS);
}

void launch_on_buffers(uint32_t value)
{
    extension::submit(*queue, [&](sycl::handler &group) {
        sycl::accessor to(*out_buffer, group, sycl::read_write);
        sycl::accessor from(*in_buffer, group, sycl::read_only);
        group.parallel_for(one_group, [=](sycl::nd_item<1> item) {
            size_t i = item.get_global_id(0);
            to[i] += from[i] * value;
        });
    });
}

void launch_on_buffers_and_wait(uint32_t value)
{
    launch_on_buffers(value);
    wait_for_queue();
}

sycl::nd_range<1> over(size_t items)
{
    constexpr size_t width = 256;
    return {(items + width - 1) / width * width, width};
}

sycl::queue *other;
uint32_t *arrays[MANY_ARRAYS], *pinned;

void start_loops()
{
    queue = new sycl::queue(sycl::gpu_selector_v, sycl::property::queue::in_order());
    other = new sycl::queue(queue->get_context(), queue->get_device(),
                            sycl::property::queue::in_order());
    for (uint32_t *&array : arrays)
        array = sycl::malloc_device<uint32_t>(MOST_ITEMS, *queue);
    pinned = sycl::malloc_host<uint32_t>(1, *queue);
    out = arrays[0];
    in = arrays[1];
}

void six_sizes(uint32_t value)
{
    extension::nd_launch(*queue, over(level_items(value)), step_once{out, in, value});
}

void changing_count(uint32_t value)
{
    const uint32_t count = particle_count(value);
    extension::nd_launch(*queue, over(count),
                         [step = step_once{out, in, value}, count](sycl::nd_item<1> item) {
                             if (item.get_global_id(0) < count)
                                 step(item);
                         });
}

void odd_grids(uint32_t value)
{
    const size_t edge = grid_side(value);
    extension::parallel_for(*queue, sycl::range<3>(edge, edge, edge),
                            [to = out, from = in, value](sycl::item<3> item) {
                                to[item.get_linear_id()] += from[item.get_linear_id()] * value;
                            });
}

void assertions(uint32_t value)
{
    for (uint32_t i = 0; i < ASSERTING_LAUNCHES; i++)
        extension::nd_launch(
            *queue, over(1),
            [step = step_once{out, in, value + i}, failed = pinned](sycl::nd_item<1> item) {
                if (step.in[item.get_global_id(0)] < 1000)
                    step(item);
                else
                    *failed = 1;
            });
    wait_for_queue();
}

void temporary(uint32_t value)
{
    extension::nd_launch(*queue, over(1), step_once{arrays[2], in, value});
    extension::nd_launch(*queue, over(1), step_once{out, arrays[2], value});
}

void dot_to_host(uint32_t)
{
    const auto sum = sycl::reduction(pinned, sycl::plus<uint32_t>(),
                                     sycl::property::reduction::initialize_to_identity());
    queue->parallel_for(over(DOT_ITEMS), sum,
                        [x = out, y = in](sycl::nd_item<1> item, auto &total) {
                            total += x[item.get_global_id(0)] * y[item.get_global_id(0)];
                        });
    wait_for_queue();
}

void two_queues(uint32_t value)
{
    static sycl::event &last = *new sycl::event;
    last = (value % 2 ? other : queue)->parallel_for(over(1), last, step_once{out, in, value});
}

void halo_exchange(uint32_t value)
{
    for (size_t i = 0; i < HALO_COPIES; i++)
        extension::nd_launch(*queue, over(HALO_SIDE), step_once{arrays[2 + i], out, 1});
    extension::nd_launch(*queue, over(HALO_SIDE * HALO_SIDE), step_once{out, in, value});
}

struct step_many {
    uint32_t *arrays[MANY_ARRAYS], values[MANY_VALUES];
    void operator()(sycl::nd_item<1> item) const
    {
        uint32_t sum = values[MANY_VALUES - 2] * values[MANY_VALUES - 1];
        for (size_t i = 0; i < MANY_ARRAYS; i++)
            sum += arrays[i][item.get_global_id(0)] * values[i];
        arrays[0][item.get_global_id(0)] = sum;
    }
};

void thirty_arguments(uint32_t value)
{
    step_many step{{}, {value}};
    std::copy(std::begin(arrays), std::end(arrays), step.arrays);
    extension::nd_launch(*queue, over(1), step);
}

void twenty_launches(uint32_t value)
{
    for (size_t i = 0; i < STEP_LAUNCHES; i++)
        extension::nd_launch(*queue, over(1),
                             step_once{arrays[value % 2], arrays[!(value % 2)], value});
    wait_for_queue();
}

const named_step pointer_steps[] = {
    STEP(launch), STEP(launch_and_wait), STEP(replay_and_wait), STEP(replay_then_launch), {}};
const named_step buffer_steps[] = {
    {"launch", launch_on_buffers}, {"launch_and_wait", launch_on_buffers_and_wait}, {}};
const named_step changing_steps[] = {STEP(change_and_replay), {}};
const named_step loop_steps[] = {LOOP_STEPS, {}};

const side with_pointers = {"dpcpp", start, wait_for_queue, pointer_steps};
const side with_buffers = {"dpcpp_buffers", start_with_buffers, wait_for_queue, buffer_steps};
const side changing = {"dpcpp_changing", start_changing, wait_for_queue, changing_steps};
const side loops = {"dpcpp_loops", start_loops, wait_for_queue, loop_steps};

} // namespace

const side *const sides[] = {&with_pointers, &with_buffers, &changing, &loops, nullptr};
