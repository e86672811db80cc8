/* The steps in DPC++, on an in-order queue, with the launches that return no event. */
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

const side with_pointers = {"dpcpp",         start,           wait_for_queue,     launch,
                            launch_and_wait, replay_and_wait, replay_then_launch, nullptr};
const side with_buffers = {"dpcpp_buffers",
                           start_with_buffers,
                           wait_for_queue,
                           launch_on_buffers,
                           launch_on_buffers_and_wait,
                           nullptr,
                           nullptr,
                           nullptr};
const side changing = {"dpcpp_changing", start_changing, wait_for_queue, nullptr,
                       nullptr,          nullptr,        nullptr,        change_and_replay};

} // namespace

const side *const sides[] = {&with_pointers, &with_buffers, &changing, nullptr};
