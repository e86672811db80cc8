#include "tool/bundled_images.h"

#include <stdio.h>

#include "base/guest.h"
#include "compile/lower.h"
#include "ptx_launch.h"
#include "spirv/fit.h"

enum { CPU_ARGUMENT_BYTES = 4096 };

typedef struct job {
    const ofz_spirv *module;
    offze_backend backend;
    const char *architecture; /* of a cubin, or NULL */
    bool uses_cache;
    ofz_spirv fitted;
    ofz_omissions omissions;
    void *bytes;
    size_t size;
    offze_status status;
    ofz_error error;
} job;

/* The module as the library would give it to that driver. */
static offze_status fit(job *self)
{
    const ofz_spirv_consumer consumer = {self->module->features, .newest_minor_version = UINT_MAX,
                                         .max_argument_bytes = self->backend == OFFZE_BACKEND_CPU
                                                                   ? CPU_ARGUMENT_BYTES
                                                                   : OFZ_PTX_ARGUMENT_BYTES};
    ofz_spirv words = *self->module;
    void *owned = NULL;
    offze_status status = ofz_spirv_fit(consumer, &words, &owned);
    if (status == OFFZE_OK)
        status = ofz_spirv_read(words.words, words.word_count * sizeof *words.words, &self->fitted);
    free(owned);
    return status;
}

static void *lower(void *argument)
{
    job *self = argument;
    const ofz_lowering lowering = {self->uses_cache, .is_for_bundle = true,
                                   .architecture = self->architecture};
    self->status = fit(self);
    if (self->status == OFFZE_OK)
        self->status =
            (self->backend == OFFZE_BACKEND_CPU ? ofz_lower_for_cpu : ofz_lower_for_cuda)(
                &self->fitted, lowering, &self->omissions, &self->bytes, &self->size);
    ofz_error_save(&self->error);
    return NULL;
}

/* The first job, which is for NVRTC, runs beside the others. */
static void lower_all(job *jobs, size_t count)
{
    pthread_t thread;
    const bool has_thread = count > 1 && ofz_guest_start_thread(&thread, lower, jobs) == 0;
    for (size_t i = count; i-- > has_thread;)
        lower(&jobs[i]);
    if (has_thread)
        pthread_join(thread, NULL);
}

static const char *target_of(const job *done)
{
    if (done->backend == OFFZE_BACKEND_CPU)
        return ofz_native_format_of_this_cpu() == OFZ_NATIVE_CPU_V3 ? "x86-64-v3" : "x86-64";
    return done->architecture ? done->architecture : "ptx";
}

static const char *device_of(const job *done)
{
    return done->backend == OFFZE_BACKEND_CPU ? "the CPU"
           : done->architecture               ? done->architecture
                                              : "NVIDIA GPUs";
}

static offze_status take_image(const char *path, job *done, ofz_images *images)
{
    OFZ_TRY(
        ofz_vector_push(images, (offze_image){done->backend, OFFZE_IMAGE_NATIVE, target_of(done),
                                              done->module->features, done->bytes, done->size}));
    done->bytes = NULL;
    OFZ_EACH (omission, &done->omissions)
        fprintf(stderr, "%s: warning: the kernel %s cannot run on %s: %s\n", path, omission->kernel,
                device_of(done), omission->reason);
    return OFFZE_OK;
}

/* A bundle does without an image that was not asked for, since a driver can build its SPIR-V. */
static offze_status report_failure(const char *path, const job *done)
{
    ofz_error_raise(&done->error);
    if (done->architecture || done->status == OFFZE_ERROR_OUT_OF_MEMORY ||
        ofz_process_interruption()) {
        ofz_error_prefix("%s: no image for %s", path, device_of(done));
        return done->status;
    }
    if (done->status != OFFZE_ERROR_NOT_FOUND)
        fprintf(stderr, "%s: warning: no native image for %s: %s\n", path, device_of(done),
                offze_last_error()->message);
    return OFFZE_OK;
}

/* The library takes the first image that loads, so the cubins come before the PTX. */
offze_status ofz_add_bundled_images(const ofz_compile_options *options, const ofz_spirv *module,
                                    ofz_images *images)
{
    job *jobs = calloc(options->nvidia_devices.count + 2, sizeof *jobs);
    size_t count = 0;
    if (!jobs)
        return ofz_out_of_memory();
    OFZ_EACH (device, &options->nvidia_devices)
        jobs[count++] = (job){module, OFFZE_BACKEND_CUDA, .architecture = *device};
    if (!options->no_native) {
        jobs[count++] = (job){module, .backend = OFFZE_BACKEND_CUDA};
        jobs[count++] = (job){module, .backend = OFFZE_BACKEND_CPU};
    }
    for (size_t i = 0; i < count; i++)
        jobs[i].uses_cache = options->uses_cache;
    lower_all(jobs, count);
    offze_status status = OFFZE_OK;
    for (job *done = jobs; done < jobs + count; done++) {
        if (status == OFFZE_OK)
            status = done->status == OFFZE_OK ? take_image(options->input.path, done, images)
                                              : report_failure(options->input.path, done);
        free(done->bytes);
        ofz_vector_free(&done->omissions);
        ofz_spirv_free(&done->fitted);
    }
    free(jobs);
    return status;
}
