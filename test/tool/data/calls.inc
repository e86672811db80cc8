/* A C and C++ program that calls the stubs of typed.cl, and takes the library's place to see what
 * they pass. With WRONG defined, it also makes that call. */
#include <assert.h>
#include <string.h>

#include "typed.offze.h"
#include "typed.offze.h"

typedef struct {
    int x;
    float y;
} pair;

typedef struct {
    int x[3];
} triple;

void call_from_other_unit(void);

static offze_embedded_program *program;
static offze_arg got[5];
static unsigned char values[5][32];

offze_status offze_queue_launch_embedded(offze_queue *queue, offze_embedded_kernel *kernel,
                                         const offze_nd_range *range, const offze_arg *args,
                                         size_t count)
{
    (void)queue, (void)range;
    program = kernel->program;
    for (size_t i = 0; i < count; i++) {
        got[i] = args[i];
        if (args[i].kind == OFFZE_ARG_VALUE)
            memcpy(values[i], args[i].data, args[i].size);
    }
    return OFFZE_OK;
}

#define IS(i, expected, address) (got[i].kind == OFFZE_ARG_##expected && got[i].data == (address))
#define HOLDS(i, value) (got[i].size == sizeof value && !memcmp(values[i], &value, sizeof value))

int main(void)
{
    offze_queue *q = NULL;
    const offze_nd_range *r = NULL;
    float floats[2] = {0}, *next = floats, two = 2;
    const float *fixed = floats;
    offze_buffer *const buffer = (offze_buffer *)floats;
    unsigned u = 0;
    long long wide = 0;
    pair p = {1, 2}, other = {3, 4};
    const pair *fixed_pair = &p;
    triple t = {{0}};
    offze_float4 a = {1, 2, 3, 4};
    offze_int2 b = {5, 6};
    offze_double4 d = {7, 8, 9, 10};

    scale_launch(q, OFFZE_ND_RANGE(.global = OFFZE_RANGE(2, 3)), buffer, next++, 2, OFFZE_LOCAL(8));
    assert(IS(0, BUFFER, buffer) && IS(1, POINTER, floats) && next == floats + 1);
    assert(HOLDS(2, two) && got[2].type == OFFZE_TYPE_FLOAT);
    assert(got[3].kind == OFFZE_ARG_LOCAL && got[3].size == 8);
    scale_launch(q, r, fixed, NULL, two, OFFZE_LOCAL(8));
    assert(IS(0, POINTER, floats) && IS(1, POINTER, NULL));
    float counted = 2;
    size_t bytes = 8;
    scale_launch(q, r, (const void *)floats, (void *)floats, counted++, OFFZE_LOCAL(bytes++));
    assert(HOLDS(2, two) && counted > 2 && counted < 4 && got[3].size == 8 && bytes == 9);
    integers_launch(q, r, &u, &wide, "text", &t);
    integers_launch(q, r, buffer, buffer, buffer, buffer);
    assert(IS(3, BUFFER, buffer));

    records_launch(q, r, *fixed_pair++, &p, other, buffer);
    assert(HOLDS(0, p) && IS(1, POINTER, &p) && HOLDS(2, other) && fixed_pair == &p + 1);
    records_launch(q, r, other, buffer, OFFZE_DETAIL_LITERAL(pair, 1, 2), fixed_pair);
    assert(HOLDS(0, other) && HOLDS(2, p));
    vectors_launch(q, r, a, b, &a, d, 1);
    assert(HOLDS(0, a) && HOLDS(1, b) && HOLDS(3, d) && got[4].size == 1);

#ifdef __cplusplus
    records_launch(q, r, pair{3, 4}, nullptr, pair{1, 2}, nullptr);
#else
    vectors_launch(q, r, (offze_float4){1, 2, 3, 4}, (offze_int2){5, 6}, buffer, d, 1);
    assert(HOLDS(0, a) && HOLDS(1, b) && IS(2, BUFFER, buffer) && HOLDS(3, d));
    vectors_launch(q, r, a, b, buffer, (offze_double4){7, 8, 9, 10}, 1);
    assert(HOLDS(3, d));
    records_launch(q, r, (pair){.x = 1, .y = 2}, buffer, other, NULL);
    assert(HOLDS(0, p) && IS(1, BUFFER, buffer) && HOLDS(2, other));
    records_launch(q, r, ((pair){3, 4}), NULL, (pair){1, 2}, NULL);
#endif
    assert(HOLDS(0, other) && HOLDS(2, p));

#ifdef WRONG
    WRONG;
#endif
    nothing_launch(q, r);
    assert(strcmp(program->name, "typed.cl") == 0);
    offze_embedded_program *own = program;
    call_from_other_unit();
    assert(program == own);
    return 0;
}
