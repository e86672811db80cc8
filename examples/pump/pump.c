/* FPGA memory attributes are hints: a kernel that has them gives the same results on a device that
 * does not know them. `offze inspect` lists them by variable. */
#include "example.h"
#include "pump.offze.h"

enum { TAPS = 4, GROUP = 64, N = 16 * GROUP };

static int sample(int i)
{
    return i * i % 101;
}

int main(void)
{
    static int samples[N];
    for (int i = 0; i < N; i++)
        samples[i] = sample(i);

    offze_queue *queue;
    offze_program *program;
    const offze_image *spirv;
    check(offze_queue_create(NULL, &queue));
    check(pump_get_program(&program));
    check(offze_program_get_image(program, 0, &spirv));
    const bool has_hints = spirv->features & OFFZE_FEATURE_FPGA_MEMORY;
    const offze_features features = offze_device_get_info(offze_queue_get_device(queue))->features;
    printf("the SPIR-V %s memory attributes; %s runs it %s them\n", has_hints ? "has" : "lacks",
           device_name(queue), features & OFFZE_FEATURE_FPGA_MEMORY ? "with" : "without");

    offze_buffer *buffer;
    check(
        offze_buffer_create(OFFZE_BUFFER(int, .host = samples, .range = OFFZE_RANGE(N)), &buffer));
    check(filter_launch(queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(N)), buffer));
    check(offze_buffer_destroy(buffer));
    check(offze_queue_destroy(queue));

    int wrong = 0;
    for (int i = 0; i < N; i++) {
        int sum = 0;
        for (int tap = 0; tap < TAPS; tap++)
            sum += (2 * tap + 1) * sample(i / GROUP * GROUP + (i + tap) % GROUP);
        wrong += samples[i] != sum;
    }
    return verdict(has_hints && wrong == 0);
}
