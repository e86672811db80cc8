/* Writing a SPIR-V module, most often as a changed copy of another.
 *
 * The format fixes an order of sections. The writer keeps each apart and sends every instruction to
 * the end of its own, so a pass that is copying a function can add a type, a constant or a
 * decoration on the spot. A failure is remembered until the module is finished. */
#ifndef OFZ_SPIRV_WRITER_H
#define OFZ_SPIRV_WRITER_H

#include "spirv/code.h"

enum { OFZ_SPIRV_SECTION_COUNT = 12 };

typedef OFZ_VECTOR(uint32_t) ofz_words;

typedef struct ofz_spirv_writer {
    uint32_t header[OFZ_SPIRV_HEADER_WORDS];
    ofz_words sections[OFZ_SPIRV_SECTION_COUNT];
    ofz_words *current; /* the section of the last instruction */
    size_t start;       /* and its place there */
    bool in_function;
    offze_status status;
} ofz_spirv_writer;

/* Starts a module that has the version of `original`, and room for its ids. */
void ofz_spirv_writer_init(ofz_spirv_writer *writer, const ofz_spirv *original);

/* Gives the module, the caller's to free(), or the first failure. Either way it frees the writer.
 */
offze_status ofz_spirv_writer_finish(ofz_spirv_writer *writer, void **bytes, size_t *size);

static inline uint32_t ofz_spirv_new_id(ofz_spirv_writer *writer)
{
    return writer->header[OFZ_SPIRV_BOUND_WORD]++;
}

/* Starts an instruction. An OpVariable or OpUndef goes in the function that is open, if one is. */
void ofz_spirv_emit(ofz_spirv_writer *writer, SpvOp op, const uint32_t *operands, size_t count);

#define OFZ_SPIRV_EMIT(writer, op, ...)                                                            \
    ofz_spirv_emit(writer, op, (const uint32_t[]){__VA_ARGS__},                                    \
                   OFZ_COUNT(((const uint32_t[]){__VA_ARGS__})))

/* Each adds to the end of the last instruction. */
void ofz_spirv_append(ofz_spirv_writer *writer, const uint32_t *operands, size_t count);
void ofz_spirv_append_text(ofz_spirv_writer *writer, const char *text);

/* The id of the type that has these operands after its id. It is declared unless it has been
 * written already, since SPIR-V forbids a second declaration. */
uint32_t ofz_spirv_get_type(ofz_spirv_writer *writer, SpvOp op, const uint32_t *operands,
                            uint32_t count);

static inline void ofz_spirv_add_string(ofz_spirv_writer *writer, const char *text)
{
    uint32_t id = ofz_spirv_new_id(writer);
    ofz_spirv_emit(writer, SpvOpString, &id, 1);
    ofz_spirv_append_text(writer, text);
}

static inline void ofz_spirv_copy(ofz_spirv_writer *writer, const uint32_t *code)
{
    ofz_spirv_emit(writer, ofz_spirv_op(code), code + 1, ofz_spirv_length(code) - 1);
}

#endif
