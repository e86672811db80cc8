/* A body's w is its mass. Both ranges are padded to whole groups, so both kernels check `count`. */

kernel void drift(global float4 *body, global const float4 *velocity, int count, float dt)
{
    int i = get_global_id(0);
    if (i < count)
        body[i].xyz += dt * velocity[i].xyz;
}

/* A group loads the bodies a tile at a time, and each of its work-items reads the whole tile. */
kernel void kick(global const float4 *body, global float4 *velocity, int count, float dt,
                 float softening_squared, local float4 *tile)
{
    int i = get_global_id(0), item = get_local_id(0), tile_size = get_local_size(0);
    float4 self = body[min(i, count - 1)];
    float ax = 0, ay = 0, az = 0;
    for (int first = 0; first < count; first += tile_size) {
        tile[item] = first + item < count ? body[first + item] : (float4)0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < tile_size; j++) {
            float dx = tile[j].x - self.x, dy = tile[j].y - self.y, dz = tile[j].z - self.z;
            float inverse = rsqrt(dx * dx + dy * dy + dz * dz + softening_squared);
            float pull = tile[j].w * inverse * inverse * inverse;
            ax += pull * dx;
            ay += pull * dy;
            az += pull * dz;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < count)
        velocity[i] += dt * (float4)(ax, ay, az, 0);
}
