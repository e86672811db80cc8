/* Woken together, two of PoCL's threads often share a core for milliseconds while another core
 * idles. POCL_AFFINITY=1 prevents that, but ignores which cores the process was given. */
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/environment.h"
#include "driver/opencl/opencl.h"

/* One command reaches each thread, since none returns before all have started. */
static struct {
    cpu_set_t cores;
    atomic_int arrivals;
    uint64_t deadline; /* some builds of PoCL run one command at a time */
} meeting;

static void CL_CALLBACK take_own_core(void *unused)
{
    int place = meeting.arrivals++;
    cpu_set_t own;
    (void)unused;
    while (meeting.arrivals < CPU_COUNT(&meeting.cores) && ofz_now() < meeting.deadline)
        usleep(1);
    CPU_ZERO(&own);
    for (size_t core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &meeting.cores) && place-- == 0)
            CPU_SET(core, &own);
    if (ofz_now() < meeting.deadline)
        sched_setaffinity(0, sizeof own, &own);
}

void ofz_cl_pin_pocl_threads(const ofz_backend_device *device, uint32_t thread_count)
{
    static const cl_queue_properties unordered[] = {CL_QUEUE_PROPERTIES,
                                                    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    /* With fewer threads than cores, every process would crowd the same first cores. */
    if (ofz_env_text(OFZ_ENV_POCL_AFFINITY) ||
        sched_getaffinity(0, sizeof meeting.cores, &meeting.cores) ||
        (uint32_t)CPU_COUNT(&meeting.cores) != thread_count)
        return;
    cl_command_queue queue =
        clCreateCommandQueueWithProperties(device->context, device->id, unordered, NULL);
    if (!queue)
        return;
    meeting.deadline = ofz_now() + OFZ_NS_PER_SECOND / 4;
    for (uint32_t i = 0; i < thread_count; i++)
        clEnqueueNativeKernel(queue, take_own_core, NULL, 0, 0, NULL, NULL, 0, NULL, NULL);
    clFinish(queue);
    clReleaseCommandQueue(queue);
}
