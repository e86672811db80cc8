/* usage: cases NAME
 * Small programs for check.sh, which knows how each must end under the harness. */
#include <offze/interop.h>
#include <spirv/unified1/spirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cases.offze.h"
#include "unoptimized.offze.h"

enum { ITEMS = 96 };

#define ONE_GROUP OFFZE_ND_RANGE(.global = OFFZE_RANGE(ITEMS), .local = OFFZE_RANGE(ITEMS))

static offze_device *device;
static offze_queue *queue;
static int *numbers;

static void must(offze_status status)
{
    if (status == OFFZE_OK)
        return;
    fprintf(stderr, "%s\n", offze_last_error()->message);
    exit(2);
}

/* Changes the first instruction that has this opcode. */
static void plant(uint32_t *words, size_t count, SpvOp op)
{
    enum { HEADER_WORDS = 5, GROUP_OPERATION = 4 };
    uint32_t *code = words + HEADER_WORDS;
    while (code < words + count && (*code & SpvOpCodeMask) != op)
        code += *code >> SpvWordCountShift;
    if (code >= words + count) {
        fprintf(stderr, "the SPIR-V has no instruction with the opcode %d\n", op);
        exit(2);
    }
    if (op == SpvOpBitwiseXor) {
        *code = (*code & ~SpvOpCodeMask) | SpvOpBitwiseOr;
    } else if (op == SpvOpGroupIAdd) {
        code[GROUP_OPERATION] = SpvGroupOperationExclusiveScan;
    } else { /* a barrier of the group becomes a mere fence, and a harmless word */
        code[0] = 3 << SpvWordCountShift | SpvOpMemoryBarrier;
        memmove(code + 1, code + 2, 2 * sizeof *code);
        code[3] = 1 << SpvWordCountShift | SpvOpNoLine;
    }
}

/* With SpvOpNop it plants no fault. */
static void reverse_and_scan(SpvOp faulty)
{
    offze_program *program;
    const offze_image *image;
    void *words;
    must(cases_get_program(&program));
    must(offze_program_get_image(program, 0, &image));
    must(offze_image_copy(image, &words));
    if (faulty != SpvOpNop)
        plant(words, image->size / sizeof(uint32_t), faulty);

    offze_kernel *kernel;
    offze_kernel_resources resources = {.struct_size = sizeof resources};
    must(offze_program_create(words, image->size, &program));
    must(offze_program_find_kernel(program, "reverse_and_scan", &kernel));
    must(offze_kernel_get_resources(kernel, device, &resources));
    for (int i = 0; i < ITEMS; i++)
        numbers[i] = i * i;
    must(offze_queue_launch(queue, kernel, ONE_GROUP,
                            (offze_arg[]){OFFZE_POINTER(numbers), OFFZE_LOCAL(ITEMS * sizeof(int))},
                            2));
    must(offze_queue_wait(queue));

    int wrong = 0;
    for (int i = 0, sum = 0; i < ITEMS; i++) {
        const int other = ITEMS - 1 - i;
        sum = (i % resources.sub_group_size ? sum : 0) + (other * other ^ 5);
        wrong += numbers[i] != sum;
    }
    printf("%d wrong in sub-groups of %zu\n", wrong, resources.sub_group_size);
    exit(wrong != 0);
}

static void append_timestamp(void)
{
    ze_command_list_handle_t list;
    must(offze_queue_get_ze(queue, &list));
    OFFZE_ZE(device, zeCommandListAppendWriteGlobalTimestamp)
    (list, (uint64_t *)numbers, NULL, 0, NULL);
}

int main(int argc, char **argv)
{
    must(offze_device_select(NULL, &device));
    must(offze_queue_create(NULL, &queue));
    must(offze_memory_alloc(device, OFFZE_MEMORY_PINNED, ITEMS * sizeof *numbers,
                            (void **)&numbers));
    *numbers = 0;
    const offze_nd_range *one = OFFZE_ND_RANGE(.global = OFFZE_RANGE(1));
    const char *name = argv[argc - 1];
    if (!strcmp(name, "right"))
        reverse_and_scan(SpvOpNop);
    else if (!strcmp(name, "wrong_operator"))
        reverse_and_scan(SpvOpBitwiseXor);
    else if (!strcmp(name, "wrong_scan"))
        reverse_and_scan(SpvOpGroupIAdd);
    else if (!strcmp(name, "no_barrier"))
        reverse_and_scan(SpvOpControlBarrier);
    else if (!strcmp(name, "print"))
        must(print_launch(queue, one, -3));
    else if (!strcmp(name, "print_unoptimized"))
        must(unoptimized_print_launch(queue, one, -3));
    else if (!strcmp(name, "waiting_group"))
        must(wait_for_last_group_launch(
            queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(3), .local = OFFZE_RANGE(1)), numbers));
    else if (!strcmp(name, "host_pointer"))
        must(write_through_launch(queue, one, (uintptr_t)&argc));
    else if (!strcmp(name, "misaligned"))
        must(write_through_launch(queue, one, (uintptr_t)numbers + 2));
    else if (!strcmp(name, "local_overrun"))
        must(write_local_launch(queue, one, numbers, OFFZE_LOCAL(128), 32));
    else if (!strcmp(name, "lost_barrier"))
        must(leave_before_barrier_launch(queue, ONE_GROUP, numbers));
    else if (!strcmp(name, "other_command"))
        append_timestamp();
    must(offze_queue_wait(queue));
    printf("the first number is %d\n", *numbers);
    return 0;
}
