/* The life of a process: plug-ins, exit handlers, and what is printed at its end. */
#include <dlfcn.h>
#include <fcntl.h>

#include "cuda/runtime_common.h"

static void *load_plugin(void)
{
    void *plugin = dlopen(text_of("%s.plugin.so", own_path((char[PATH_MAX]){0})), RTLD_NOW);
    if (!plugin)
        fail_now("%s", dlerror());
    void (*register_all)(const void *, const void *) = dlsym(plugin, "plugin_register");
    register_all(read_binary(), &advance_kernel);
    return plugin;
}

static void plugins_come_and_go(void **state)
{
    (void)state;
    tracked data = new_tracked();
    for (uint32_t round = 0; round < 3; round++) {
        void *plugin = load_plugin();
        const void *kernel = dlsym(plugin, "plugin_kernel");
        const uint32_t table[4] = {10, round ? 20 : 21, 30, 40};
        if (round == 0) { /* the plug-in's copy of the shared kernel comes first, and then goes */
            advance_on(0, &data, 1);
            register_kernels();
            assert_cuda(cudaMemcpyToSymbolAsync(dlsym(plugin, "plugin_addends"), table + 1, 4, 4,
                                                cudaMemcpyHostToDevice, 0));
        }
        delay_stream(0);
        assert_cuda(launch(kernel, DIM(COUNT / BLOCK), DIM(BLOCK), 0, 0, &data.memory));
        for (size_t i = 0; i < COUNT; i++)
            data.want[i] = data.want[i] * 3 + table[i % 4];
        assert_int_equal(dlclose(plugin), 0);
        advance_on(0, &data, round);
        if (round == 0)
            continue;
        assert_error(cudaFuncSetCacheConfig(kernel, cudaFuncCachePreferL1),
                     cudaErrorInvalidDeviceFunction, "__global__");
        assert_cuda(cudaDeviceSynchronize());
    }
    assert_holds(data.memory, data.want, BYTES);
}

static tracked last;
enum { LEAK_LINE = __LINE__ + 7, COPY_LINE = LEAK_LINE + 1 };

/* Like a static destructor, it runs after the file's kernels have been unregistered. */
static void work_at_exit(void)
{
    uint32_t got, one = 1;
    void *leaked;
    const cudaError_t error = cudaMalloc(&leaked, 4);
    cudaMemcpyAsync(last.memory, &one, 4, cudaMemcpyHostToDevice, 0);
    launch(&advance_kernel, DIM(1), DIM(1), 0, cudaStreamPerThread, &last.memory, &one);
    cudaMemcpy(&got, last.memory, 4, cudaMemcpyDeviceToHost);
    if (error || cudaFree(last.memory) || cudaGetLastError() || got != 4)
        _exit(1);
}

static int be_the_child(const char *log)
{
    dup2(open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), STDERR_FILENO);
    void *module = register_kernels();
    last = new_tracked();
    atexit(work_at_exit);
    __hipUnregisterFatBinary(module);
    return 0;
}

static char *printed_under(const char *setting)
{
    const char *log = scratch_path("log");
    const int status = run_self(setting, log);
    char *text = read_whole_file(log, NULL);
    if (status != 0)
        fail_now("the child gave %d: %s", status, text);
    return text;
}

static void only_the_programs_own_leak_is_reported(void **state)
{
    (void)state;
    char *text = printed_under("OFFZE_CHECK=1");
    assert_contains(text, text_of("the allocation made at %s:%d was leaked", __FILE__, LEAK_LINE));
    assert_null(strstr(strstr(text, "was leaked") + 1, "was leaked"));
    free(text);
}

static void the_profile_names_a_copys_line(void **state)
{
    (void)state;
    char *text = printed_under("OFFZE_PROFILE=1");
    assert_contains(text, text_of("runtime_process.c:%d", COPY_LINE));
    assert_contains(text, "advance");
    free(text);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return be_the_child(argv[1]);
    const struct CMUnitTest tests[] = {
        cuda_test(plugins_come_and_go),
        cuda_test(only_the_programs_own_leak_is_reported),
        cuda_test(the_profile_names_a_copys_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
