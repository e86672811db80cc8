kernel void set(global int *values, int value)
{
    values[get_global_id(0)] = value;
}

kernel void add_one(global int *to, global const int *from)
{
    to[get_global_id(0)] = from[get_global_id(0)] + 1;
}

kernel void count(global int *counter)
{
    atomic_inc(counter);
}

kernel void set_at_address(ulong address, int value)
{
    *(global int *)address = value;
}

kernel void set_at_stored_address(global const ulong *address, int value)
{
    *(global int *)*address = value;
}

kernel void use_local(global int *values, local int *scratch)
{
    scratch[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = scratch[0];
}

kernel __attribute__((reqd_work_group_size(2, 1, 1))) void in_pairs(global int *values)
{
    values[get_global_id(0)] = 2;
}

kernel void greet(int number)
{
    printf("hello %d\n", number);
}

kernel void tell_size(global int *size)
{
    *size = get_global_size(0);
}
