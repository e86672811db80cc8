kernel void write_through(ulong address)
{
    *(global volatile int *)address = 1;
}
