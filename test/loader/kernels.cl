/* With several drivers, loader 1.8 reads 8 bytes of each argument, however small. */
kernel void add(global int *values, char step)
{
    values[get_global_id(0)] += step;
}
