#include <stdio.h>
#include <string.h>

#include "base/vector.h"
#include "tool/compile.h"
#include "tool/info.h"
#include "tool/inspect.h"
#include "tool/selftest.h"

static const struct command {
    const char *name, *summary;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"compile", "turn OpenCL C, CUDA or SPIR-V into a bundle and typed stubs", ofz_tool_compile},
    {"inspect", "show a file's images, kernels and signatures", ofz_tool_inspect},
    {"info", "show the devices, and why any driver is absent", ofz_tool_info},
    {"selftest", "check and measure the selected device", ofz_tool_selftest},
};

static void print_usage(FILE *out)
{
    fputs("usage: offze COMMAND [ARGUMENT]...\n       offze --help | --version\n\n", out);
    for (size_t i = 0; i < OFZ_COUNT(commands); i++)
        fprintf(out, "  %-10s%s\n", commands[i].name, commands[i].summary);
    fputs("\nEach command takes --help.\n", out);
}

int main(int argc, char **argv)
{
    const char *word = argc > 1 ? argv[1] : "";
    for (size_t i = 0; i < OFZ_COUNT(commands); i++)
        if (strcmp(word, commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);

    if (strcmp(word, "--version") == 0) {
        ofz_tool_print_version();
        return EXIT_SUCCESS;
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    if (argc > 1)
        fprintf(stderr, "offze: error: there is no command %s\n", word);
    print_usage(stderr);
    return OFZ_EXIT_USAGE;
}
