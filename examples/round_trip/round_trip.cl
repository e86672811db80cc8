kernel void square(global int *squares)
{
    int i = get_global_id(0);
    squares[i] = i * i;
}
