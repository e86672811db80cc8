#include "stubs_body.h"

typedef uint counter;

struct gain {
    float scale;
    char add;
};

kernel void move(global body *bodies, body extra, float3 shift, global counter *moved, int8 wide)
{
    global body *own = bodies + get_global_id(0);
    own->id += extra.id + wide.s7;
    own->place += extra.place + shift;
    own->mass += extra.mass;
    atomic_inc(moved);
}

kernel void amplify(global float2 *values, struct gain gain, global const float *optional)
{
    values[get_global_id(0)] *= gain.scale + gain.add + (optional ? *optional : 0);
}
