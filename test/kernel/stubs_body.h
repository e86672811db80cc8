/* A type that stubs.cl and its host share. */
#ifndef OFZ_TEST_KERNEL_STUBS_BODY_H
#define OFZ_TEST_KERNEL_STUBS_BODY_H

#include <offze/vectors.h>

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): both sides must pad it alike. */
typedef struct body {
    short id;
    offze_float3 place;
    float mass;
} body;

#endif
