#include "cc/halves.h"

#include <string.h>
#include <unistd.h>

#include <offze/cuda/detail/binary.h>

#include "base/file.h"
#include "compile/frontend/cuda.h"
#include "compile/frontend/frontend.h"
#include "tool/images.h"

/* The variable of a linked object. Without one, clang would register nothing. */
#define LINKED_MARK "offze_detail_linked"

typedef struct part {
    uint64_t mark, options, size; /* the bitcode follows */
} part;

typedef struct piece {
    const void *bytes;
    size_t size;
} piece;

static offze_status write_pieces(const char *path, piece head, piece rest)
{
    ofz_output output;
    OFZ_TRY(ofz_output_open(path, &output));
    fwrite(head.bytes, 1, head.size, output.stream);
    if (rest.size)
        fwrite(rest.bytes, 1, rest.size, output.stream);
    return ofz_output_commit(&output);
}

static void write_bundle(const ofz_cc_job *job, const ofz_compile_options *device, uint64_t flag,
                         const char *path)
{
    ofz_unit unit;
    void *bundle = NULL;
    size_t size = 0;
    offze_status status = ofz_frontend_run(&device->input, &job->scratch, &unit);
    if (status == OFFZE_OK && unit.module.kernels.count + unit.module.tables.count > 0)
        status = ofz_images_bundle(device, &job->scratch, &unit.module, &bundle, &size);
    const uint64_t head = flag | size;
    if (status == OFFZE_OK)
        status = write_pieces(path, (piece){&head, sizeof head}, (piece){bundle, size});
    free(bundle);
    ofz_unit_free(&unit);
    ofz_arena_check(job->arena, status);
}

static void write_part(const ofz_cc_job *job, const ofz_source *source, const char *path)
{
    ofz_compilation file = {
        {job->arena, ofz_cc_find_clang(job), source, .has_typed_pointers = true},
        &job->scratch,
        .path = source->path};
    piece bitcode;
    bitcode.bytes = ofz_arena_read_file(job->arena, ofz_make_cuda_bitcode(&file), &bitcode.size);
    const part head = {OFFZE_DETAIL_CUDA_PART, source->options, bitcode.size};
    ofz_arena_check(job->arena, write_pieces(path, (piece){&head, sizeof head}, bitcode));
}

/* `binary` is NULL if no object is to be made. */
static void compile_host_half(const ofz_cc_job *job, const ofz_source *source, const char *binary,
                              const char *output)
{
    const ofz_compilation host = {{job->arena, ofz_cc_find_clang(job), source, .is_for_host = true},
                                  .path = source->path};
    ofz_strings flags = {0};
    char *log;
    if (binary)
        OFZ_CC_ADD(job, &flags, "-c", "-Xclang", "-fcuda-include-gpubinary", "-Xclang", binary);
    /* clang names a symbol by this, and leaves it empty in version 19. */
    const char *folder = ofz_arena_adopt(job->arena, realpath(".", NULL));
    OFZ_CC_ADD(
        job, &flags, "-Xclang",
        ofz_arena_format(job->arena, "-cuid=%s:%s:%s", folder ? folder : "", source->path, output));
    ofz_cc_add_all(job, &flags, &job->options.for_host);
    OFZ_CC_ADD(job, &flags, "-o", output, NULL);
    if (!ofz_run_clang(&host.clang, source->path, false, flags.items, &log))
        ofz_fail_compilation(&host, log);
    fputs(log, stderr);
}

void ofz_cc_compile_cuda(const ofz_cc_job *job, const char *path, const char *output)
{
    const ofz_cc_options *options = &job->options;
    const char *binary = options->goal == OFZ_CC_TEXT ? NULL : ofz_cc_scratch_file(job, "binary");
    ofz_compile_options device = options->device;
    ofz_strings *flags = &device.input.clang_flags;
    OFZ_CC_ADD(job, &device.input.paths, device.input.path = path);
    ofz_cc_add_all(job, flags, &options->for_all);
    if (options->standard)
        OFZ_CC_ADD(job, flags, options->standard);
    if (options->has_openmp)
        OFZ_CC_ADD(job, flags, "-fopenmp");
    if (options->makes_parts)
        OFZ_CC_ADD(job, flags, "-DOFFZE_DETAIL_CUDA_IS_PART", "-D__CUDACC_RDC__");
    if (binary && options->makes_parts)
        write_part(job, &device.input, binary);
    else if (binary)
        write_bundle(job, &device, 0, binary);
    compile_host_half(job, &device.input, binary, output);
}

typedef struct gatherer {
    const ofz_cc_job *job;
    ofz_compile_options device;
    OFZ_VECTOR(piece) parts;
    bool is_linked;
} gatherer;

/* One module has one set of options, so it takes a liberty only if every part allows it. */
static void add_part(gatherer *self, const char *holder, part head, piece bitcode)
{
    const ofz_options liberties = OFZ_OPTION_MAD | OFZ_OPTION_FLUSH_DENORMALS;
    ofz_source *source = &self->device.input;
    OFZ_EACH (known, &self->parts)
        if (known->size == bitcode.size && memcmp(known->bytes, bitcode.bytes, known->size) == 0)
            return;
    const ofz_options own = (ofz_options)head.options,
                      others = self->parts.count ? source->options : own;
    source->options = ((own | others) & ~liberties) | (own & others);
    const char *path =
        ofz_cc_scratch_file(self->job, ofz_arena_format(self->job->arena, "part%zu.%.100s",
                                                        self->parts.count, basename(holder)));
    ofz_arena_check(self->job->arena, ofz_file_write(path, bitcode.bytes, bitcode.size));
    OFZ_PUSH(self->job->arena, &self->parts, bitcode);
    OFZ_CC_ADD(self->job, &source->paths, path);
}

/* Neither an object nor an archive changes the bytes that it holds, so they can be searched for. */
static void gather(gatherer *self, const char *path)
{
    const uint64_t mark = OFFZE_DETAIL_CUDA_PART;
    size_t size;
    if (access(path, R_OK) != 0) /* the linker will say so */
        return;
    const char *at = ofz_arena_read_file(self->job->arena, path, &size), *end = at + size;
    self->is_linked |= memmem(at, size, LINKED_MARK, sizeof LINKED_MARK) != NULL;
    for (part head; (at = memmem(at, (size_t)(end - at), &mark, sizeof mark)) &&
                    (size_t)(end - at) > sizeof head;) {
        memcpy(&head, at, sizeof head);
        at += sizeof head;
        if (head.size <= (size_t)(end - at) && strncmp(at, "BC", 2) == 0)
            add_part(self, path, head, (piece){at, head.size});
    }
}

static void gather_library(gatherer *self, const ofz_strings *words, const char *name)
{
    OFZ_EACH (word, words) {
        if (strncmp(*word, "-L", 2) != 0)
            continue;
        const char *stem = ofz_arena_format(self->job->arena, "%s/lib%s", *word + 2, name);
        const char *archive = ofz_arena_format(self->job->arena, "%s.a", stem);
        if (access(ofz_arena_format(self->job->arena, "%s.so", stem), F_OK) == 0)
            return;
        if (access(archive, F_OK) == 0) {
            gather(self, archive);
            return;
        }
    }
}

bool ofz_cc_link_parts(const ofz_cc_job *job, const ofz_strings *words, const char *output)
{
    static const char text[] =
        "__device__ char " LINKED_MARK ";\n"
        "__attribute__((visibility(\"hidden\"))) char offze_detail_cuda_link\n"
        "    __asm__(OFFZE_DETAIL_CUDA_LINK_SYMBOL);\n";
    gatherer self = {job, .device = job->options.device};
    OFZ_EACH (word, words) {
        const char *ending = strrchr(*word, '.') ? strrchr(*word, '.') : "";
        if (strncmp(*word, "-l", 2) == 0)
            gather_library(&self, words, *word + 2);
        else if (strcmp(ending, ".o") == 0 || strcmp(ending, ".a") == 0)
            gather(&self, *word);
    }
    if (self.parts.count == 0 || self.is_linked)
        return false;
    const char *binary = ofz_cc_scratch_file(job, "binary");
    self.device.input.path = self.device.input.paths.items[0];
    self.device.input.is_bitcode = true;
    write_bundle(job, &self.device, OFFZE_DETAIL_CUDA_LINKED, binary);

    ofz_source host = {ofz_cc_scratch_file(job, "linked.cu"), .has_host_half = true};
    OFZ_CC_ADD(job, &host.clang_flags, "-fPIC");
    ofz_arena_check(job->arena, ofz_file_write(host.path, text, strlen(text)));
    compile_host_half(job, &host, binary, output);
    return true;
}
