#ifdef HAS_VARIABLE
global int calls;
#define COUNT_CALL() (++calls)
#else
#define COUNT_CALL() 0
#endif

constant int primes[] = {2, 3, 5, 7};

__attribute__((noinline)) int prime(int index)
{
    return primes[index] + 100 * COUNT_CALL();
}

kernel void add_prime(global int *values, int index)
{
    values[get_global_id(0)] += prime(index);
}

kernel __attribute__((reqd_work_group_size(2, 1, 1))) void swap(global int *values)
{
    local int pair[2];
    pair[get_local_id(0)] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = pair[1 - get_local_id(0)];
}

kernel void set_prime(global int *value, int index)
{
    *value = prime(index);
}
