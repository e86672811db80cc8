/* Linked with generated kernels, this writes their inputs and then each one's outputs. */
#include "host.h"
#include "shape.h"

extern const ulong inputs[ITEMS * INPUTS];
extern host_kernel *const kernels[];

int main(void)
{
    static ulong outputs[KERNEL_OUTPUTS];
    fwrite(inputs, sizeof inputs, 1, stdout);
    for (host_kernel *const *kernel = kernels; *kernel; kernel++) {
        for (ulong item = 0; item < ITEMS; item++)
            (*kernel)(inputs, outputs, item);
        fwrite(outputs, sizeof outputs, 1, stdout);
    }
    return fflush(stdout) != 0;
}
