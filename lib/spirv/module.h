/* What is known of a SPIR-V module: its kernels, their signatures, and what they need of a device.
 */
#ifndef OFZ_SPIRV_MODULE_H
#define OFZ_SPIRV_MODULE_H

#include <offze/program.h>

#include "base/vector.h"
#include "spirv/options.h"

enum {
    OFZ_SPIRV_MAX_BYTES = 256 << 20,
    OFZ_SPIRV_MAX_MINOR_VERSION = 6,
    OFZ_SPIRV_MAX_BOUND = 4194303, /* the specification's limit on ids */
    OFZ_SPIRV_MAX_KERNELS = 65536,
    OFZ_SPIRV_MAX_PARAMETERS = 4096
};

#define OFZ_ALL_FEATURES                                                                           \
    (OFFZE_FEATURE_FP64 | OFFZE_FEATURE_FP16 | OFFZE_FEATURE_INT64_ATOMICS |                       \
     OFFZE_FEATURE_FPGA_MEMORY)

typedef struct ofz_spirv_parameter {
    offze_parameter info; /* an integer of unknown sign is SIGNED; `is_const` is as declared */
    size_t alignment;     /* of info.type */
    bool is_void;         /* it points to void, and not to a type that the module hides */
    bool sign_is_unknown; /* SPIR-V's integers have none, and the type's name did not tell */
} ofz_spirv_parameter;

enum { OFZ_SPIRV_REGISTER_BYTES = 32 };

/* Entry points that are offze's own have this before their names, and users do not see them. */
#define OFZ_INTERNAL_PREFIX "offze_detail_"

/* It gives variables the values that have to be computed. It takes no arguments, and must run as
 * one work-item before any other kernel of its module. A second run changes nothing. */
#define OFZ_INITIALIZER OFZ_INTERNAL_PREFIX "initialize"

/* In a module that has this entry point, kernels take the hidden parameters after their own. See
 * spirv/draft/hidden.c. */
#define OFZ_HIDDEN_MARK OFZ_INTERNAL_PREFIX "has_hidden_parameters"
enum { OFZ_HIDDEN_RECORD, OFZ_HIDDEN_SURPLUS, OFZ_HIDDEN_COUNT };

/* The start of an OpString whose rest is "NAME=SYMBOL": a table's name in the source, and that of
 * one of its copies in the module. A table that has no such string has one name for both. */
#define OFZ_TABLE_STRING "offze_table:"

/* The start of an OpString whose rest is the symbol of a global table that no kernel writes. */
#define OFZ_READ_ONLY_STRING "offze_read_only:"

/* The start of an OpString whose rest names a kernel in which some work-items may return while
 * others go on to a barrier. */
#define OFZ_EARLY_LEAVER_STRING "offze_leaves_early:"

typedef struct ofz_spirv_kernel {
    const char *name;
    OFZ_VECTOR(ofz_spirv_parameter) parameters;
    offze_features features;          /* of all the code that it can reach */
    uint32_t required_local[3];       /* zeros unless the kernel fixes it */
    uint32_t required_sub_group_size; /* or 0 */
    /* A hint, or zeros: the most work-items of a group, and the groups to keep room for at once. */
    uint32_t launch_bounds[2];
    size_t static_local_bytes;
    size_t private_bytes;  /* of a work-item's variables that are over OFZ_SPIRV_REGISTER_BYTES */
    bool follows_pointers; /* it may use global memory that no argument points to directly */
    bool uses_atomics;
    bool prints;
    bool may_fail; /* it has an assertion or a trap */
    /* It could tell how its work-items are grouped: by a barrier, local memory, a function of its
     * group or sub-group, a local or group id or size, or a size that it requires. */
    bool uses_group;
    bool reads_range; /* the global size, the global linear id or the number of dimensions */
    /* A bit for each dimension in which its range can be rounded up, given hidden parameters. */
    unsigned rounded_axes;
} ofz_spirv_kernel;

typedef OFZ_VECTOR(ofz_spirv_kernel) ofz_spirv_kernels;

typedef struct ofz_spirv_constant {
    uint32_t id;
    size_t size;
    offze_features features; /* a module restricted to fewer lacks the constant */
} ofz_spirv_constant;

typedef struct ofz_spirv {
    uint32_t *words; /* a copy of the module, in the host's byte order */
    size_t word_count;
    unsigned version_major, version_minor;
    offze_features features; /* all that it declares or uses */
    ofz_options options;     /* for the device's compiler */
    bool has_global_variables;
    ofz_spirv_kernels kernels, internal_kernels;
    OFZ_VECTOR(ofz_spirv_constant) constants; /* specialization constants, by rising id */
    OFZ_VECTOR(const char *) tables; /* the symbols of the variables that the host may use */
    OFZ_VECTOR(char *) strings;      /* the names that `words` does not hold */
} ofz_spirv;

#endif
