/* What differs between the devices that a module is translated for. */
#ifndef OFZ_COMPILE_TARGET_H
#define OFZ_COMPILE_TARGET_H

#include <stdbool.h>

typedef struct ofz_target {
    const char *const *built_ins; /* the texts of the device's own files; the list ends with NULL */
    bool keeps_constants_open;    /* or else a specialization constant is its default */
    bool keeps_vectors_whole;     /* see ofz_put_either */
    bool prints_reals_apart;      /* through PRINT_REAL */
    bool has_debugger;            /* with -g and -O0, variables have their names */
} ofz_target;

#endif
