/* C++ for OpenCL. Each kernel is a case of language_test.c. */
#define CASE(name) kernel void name(global long *out, global const long *in)

template <typename T, int count> struct series {
    T terms[count];

    template <typename F> T fold(F combine) const
    {
        T result = terms[0];
        for (int i = 1; i < count; i++)
            result = combine(result, terms[i]);
        return result;
    }
};

CASE(templates_and_lambdas)
{
    series<long, 3> numbers{{in[0], in[1], in[2]}};
    out[0] = numbers.fold([](long a, long b) { return a * b; });
    out[1] = numbers.fold([&](long a, long b) { return a + b + in[0]; });
}

struct pair {
    long x, y;
};

/* Their names start as those of built-in functions do. */
int convert_celsius(int degrees)
{
    return degrees * 9 / 5 + 32;
}

long dot(const pair &a, const pair &b)
{
    return a.x * b.x + a.y * b.y;
}

long atomic_mass(long protons, long neutrons)
{
    return protons + neutrons;
}

long vload_factor(long größe)
{
    return größe + 1;
}

CASE(own_functions_keep_their_names)
{
    pair p{in[1], in[2]};
    out[0] = convert_celsius((int)in[0]), out[1] = dot(p, p);
    out[2] = atomic_mass(in[1], in[2]), out[3] = vload_factor(in[0]);
}
