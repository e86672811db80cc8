/* Specialization constants: values that the host sets with offze_program_set_constant, and that the
 * device's compiler then treats as literals. */
#ifndef OFFZE_KERNEL_CONSTANT_H
#define OFFZE_KERNEL_CONSTANT_H

/* At file scope, OFFZE_SPEC_CONSTANT(int, radius, 0, 3); makes radius() give constant number 0,
 * which is 3 until it is set. T is an integer type, float or double. The translator to SPIR-V knows
 * __spirv_SpecConstant by name. */
#define OFFZE_SPEC_CONSTANT(T, name, id, default_value)                                            \
    __attribute__((overloadable, const)) T __spirv_SpecConstant(int, T);                           \
    static inline __attribute__((unused)) T name(void)                                             \
    {                                                                                              \
        return __spirv_SpecConstant((int)(id), (T)(default_value));                                \
    }                                                                                              \
    _Static_assert((int)(id) >= 0, "a specialization constant's id is a number from 0")

#endif
