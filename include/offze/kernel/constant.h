/* What the host can set in a program: tables, and specialization constants. */
#ifndef OFFZE_KERNEL_CONSTANT_H
#define OFFZE_KERNEL_CONSTANT_H

/* Before a `constant` variable at file scope: offze_queue_set_table may change it, so no compiler
 * builds its first values into the code. A `global` variable needs no such mark. */
#define OFFZE_SETTABLE __attribute__((__weak__))

/* At file scope, OFFZE_SPEC_CONSTANT(int, radius, 0, 3); makes radius() give constant number 0,
 * which is 3 until offze_program_set_constant changes it. The device's compiler treats it as a
 * literal. T is an integer type, float or double. The translator to SPIR-V knows
 * __spirv_SpecConstant by name. */
#define OFFZE_SPEC_CONSTANT(T, name, id, default_value)                                            \
    __attribute__((__overloadable__, __const__)) T __spirv_SpecConstant(int, T);                   \
    static inline __attribute__((__unused__)) T name(void)                                         \
    {                                                                                              \
        return __spirv_SpecConstant((int)(id), (T)(default_value));                                \
    }                                                                                              \
    _Static_assert((int)(id) >= 0, "a specialization constant's id is a number from 0")

#endif
