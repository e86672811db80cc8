/* `offze compile` alone, for the kernels that must be compiled before the library can be linked. */
#include "tool/compile.h"

int main(int argc, char **argv)
{
    return ofz_tool_compile(argc - 1, argv + 1);
}
