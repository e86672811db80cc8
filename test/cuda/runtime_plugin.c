/* A shared object with a kernel and a variable of its own, for runtime_process.c to unload. */
#include <offze/cuda/detail/launch.h>

const char plugin_kernel = 1;
const unsigned plugin_addends[4] = {0};

static offze_detail_cuda_binary wrapper;
static void *module;

/* `shared` stands for a template's kernel that the program has too. */
void plugin_register(const void *binary, const void *shared);

void plugin_register(const void *binary, const void *shared)
{
    wrapper.binary = binary;
    module = __hipRegisterFatBinary(&wrapper);
    for (int pass = 0; pass < 2; pass++) {
        __hipRegisterFunction(module, &plugin_kernel, "", "add_table", -1, 0, 0, 0, 0, 0);
        __hipRegisterFunction(module, shared, "", "advance", -1, 0, 0, 0, 0, 0);
        __hipRegisterVar(module, plugin_addends, "", "addends", 0, sizeof plugin_addends, 0, 0);
    }
}

__attribute__((destructor)) static void unregister(void)
{
    __hipUnregisterFatBinary(module);
}
