kernel void square(global int *values)
{
    values[get_global_id(0)] = get_global_id(0) * get_global_id(0);
}

typedef struct {
    int is_ready, value;
} mailbox;

/* The third number tells the host that it has looked. */
kernel void poll(global int *numbers)
{
    volatile global mailbox *box = (volatile global mailbox *)numbers;
    mailbox seen;
    do {
        seen = *box;
        atomic_xchg(numbers + 2, 1);
    } while (!seen.is_ready);
    numbers[3] = seen.value;
}

kernel void count_under_lock(global int *total)
{
    local int lock;
    volatile local int count;
    lock = count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    while (atomic_cmpxchg(&lock, 0, 1) != 0)
        continue;
    count++;
    atomic_xchg(&lock, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    *total = count;
}
