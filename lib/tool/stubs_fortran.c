/* A Fortran module of typed stubs. It holds the bundle too, so that it needs no C compiler. Names
 * that go to the library are written as numbers, like the bundle, so any bytes may be in them. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "tool/stubs.h"

/* Within the standard's 132 columns and 255 continuation lines. */
enum { MAX_NAME = 63, WRAP_COLUMN = 60, WORDS_PER_LINE = 5, WORDS_PER_STATEMENT = 500 };

typedef struct fortran_name {
    char text[MAX_NAME + 1]; /* empty for one that would be too long */
} fortran_name;

/* A name is in ASCII, and starts with a letter. */
static fortran_name make_name(const char *identifier, size_t length, const char *suffix)
{
    fortran_name name;
    const char *lead = isalpha((unsigned char)*identifier) ? "" : "k";
    if (snprintf(name.text, sizeof name.text, "%s%.*s%s", lead, (int)length, identifier, suffix) >
        MAX_NAME)
        name.text[0] = '\0';
    for (char *byte = name.text; *byte; byte++)
        if (!isalnum((unsigned char)*byte))
            *byte = '_';
    return name;
}

static fortran_name program_name(const ofz_stubs *stubs, const char *suffix)
{
    return make_name(stubs->name, MAX_NAME - sizeof "_get_program", suffix);
}

/* Empty for a kernel that gets no stub. */
static fortran_name stub_name(const ofz_stub *stub)
{
    if (!ofz_stubs_can_launch(stub->kernel))
        return (fortran_name){""};
    return make_name(stub->name, MAX_NAME, "_launch");
}

static bool is_reserved(const char *name)
{
    static const char *const starts[] = {"offze_", "ofz_", "c_"};
    for (size_t i = 0; i < OFZ_COUNT(starts); i++)
        if (strncasecmp(name, starts[i], strlen(starts[i])) == 0)
            return true;
    return strcasecmp(name, "queue") == 0 || strcasecmp(name, "range") == 0 ||
           strcasestr(name, "_launch");
}

/* A parameter keeps its name, for use as a keyword, wherever Fortran allows that. */
static fortran_name dummy_name(const ofz_spirv_kernel *kernel, size_t index)
{
    const char *given = kernel->parameters.items[index].info.name;
    fortran_name name = make_name(given, MAX_NAME, "");
    bool is_usable = strcmp(name.text, given) == 0 && !is_reserved(given);
    for (size_t other = 0; other < index; other++)
        is_usable &= strcasecmp(given, kernel->parameters.items[other].info.name) != 0;
    if (!is_usable)
        snprintf(name.text, sizeof name.text, "ofz_arg%zu", index + 1);
    return name;
}

/* Declares an array that holds the bytes, and at least one zero after them. */
static void print_words(FILE *out, int indent, const char *name, const void *bytes, size_t size)
{
    const size_t count = size / sizeof(uint64_t) + 1;
    fprintf(out, "%*sinteger(c_int64_t), save, target :: %s(%zu)\n", indent, "", name, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + i * sizeof word,
               OFZ_MIN(sizeof word, size - i * sizeof word));
        if (i % WORDS_PER_STATEMENT == 0)
            fprintf(out, "%*sdata %s(%zu:%zu) /", indent, "", name, i + 1,
                    OFZ_MIN(i + WORDS_PER_STATEMENT, count));
        if (i % WORDS_PER_LINE == 0)
            fprintf(out, " &\n%*s", indent + 3, "");
        bool is_last = i + 1 == count || (i + 1) % WORDS_PER_STATEMENT == 0;
        fprintf(out, " z'%016" PRIx64 "'%s", word, is_last ? " /\n" : ",");
    }
}

/* NULL for a struct. A half travels as its bits. */
static const char *component_type(const offze_parameter *info)
{
    bool is_float = info->type.kind == OFFZE_TYPE_FLOAT;
    switch (info->type.kind == OFFZE_TYPE_OTHER ? 0 : info->component_size) {
    case 1:
        return "integer(c_int8_t)";
    case 2:
        return "integer(c_int16_t)";
    case 4:
        return is_float ? "real(c_float)" : "integer(c_int32_t)";
    case 8:
        return is_float ? "real(c_double)" : "integer(c_int64_t)";
    default:
        return NULL;
    }
}

/* A vector of 3 is as large as one of 4, so only its name tells. */
static size_t component_count(const offze_parameter *info)
{
    size_t count = component_type(info) ? info->type.size / info->component_size : 1;
    const char *digit = strpbrk(info->type.name, "0123456789");
    return count == 4 && digit && strcmp(digit, "3") == 0 ? 3 : count;
}

/* Such a parameter takes any kind of integer, and a logical. */
static bool is_integer(const offze_parameter *info)
{
    return info->kind == OFFZE_PARAMETER_VALUE && component_type(info) &&
           info->type.kind != OFFZE_TYPE_FLOAT && component_count(info) == 1;
}

static bool is_vector(const offze_parameter *info)
{
    return info->kind == OFFZE_PARAMETER_VALUE && component_count(info) > 1;
}

static bool is_complex(const offze_parameter *info)
{
    return info->kind == OFFZE_PARAMETER_VALUE && info->type.kind == OFFZE_TYPE_FLOAT &&
           info->component_size >= sizeof(float) && component_count(info) == 2;
}

static void print_dummy(FILE *out, offze_parameter parameter, const char *name, bool takes_complex)
{
    const offze_parameter *info = &parameter;
    if (takes_complex && is_complex(info)) {
        fprintf(out, "        complex(c_%s), intent(in) :: %s\n",
                info->component_size == sizeof(float) ? "float" : "double", name);
        return;
    }
    const char *type = "class(offze_memory)", *component = component_type(info);
    if (info->kind == OFFZE_PARAMETER_LOCAL)
        type = "type(offze_arg)";
    else if (info->kind == OFFZE_PARAMETER_VALUE)
        type = component && !is_integer(info) ? component : "class(*), target";
    /* An explicit shape would let through an array that is too short at run time. */
    if (is_vector(info))
        fprintf(out, "        %s, contiguous, intent(in) :: %s(..)\n", type, name);
    else
        fprintf(out, "        %s, intent(in) :: %s\n", type, name);
}

static void print_conversion(FILE *out, offze_parameter parameter, const char *name)
{
    const offze_parameter *info = &parameter;
    bool is_half = info->type.kind == OFFZE_TYPE_FLOAT && info->type.size == 2;
    if (info->kind == OFFZE_PARAMETER_LOCAL)
        fprintf(out, "%s\n", name);
    else if (info->kind != OFFZE_PARAMETER_VALUE)
        fprintf(out, "offze_use(%s)\n", name);
    else if (is_vector(info))
        fprintf(out, "offze_stub_vector(%s, &\n            %zu_c_int)\n", name,
                component_count(info));
    else if (is_half) /* an array is checked by its size alone */
        fprintf(out, "offze_value([%s])\n", name);
    else if (is_integer(info))
        fprintf(out, "offze_stub_integer(%s, &\n            %zu, unsigned=.%s.)\n", name,
                info->type.size, info->type.kind == OFFZE_TYPE_UNSIGNED ? "true" : "false");
    else
        fprintf(out, "offze_value(%s)\n", name);
}

static void print_heading(FILE *out, const ofz_stub *stub, const char *name)
{
    const ofz_spirv_kernel *kernel = stub->kernel;
    int column = fprintf(out, "    recursive integer(c_int) function %s(queue, range%s", name,
                         stub->choices.count ? ", ofz_variant" : "");
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        fputs(column > WRAP_COLUMN ? ", &\n" : ", ", out);
        if (column > WRAP_COLUMN)
            column = fprintf(out, "%8s", "");
        column += fprintf(out, "%s", dummy_name(kernel, i).text) + 2;
    }
    fputs(") &\n        result(ofz_status)\n", out);
}

/* A value whose type depends on the variant is taken as a struct is, and checked at the launch. */
static offze_parameter parameter_at(const ofz_stub *stub, size_t index)
{
    offze_parameter info = stub->kernel->parameters.items[index].info;
    if (ofz_stub_parameter_varies(stub, index))
        info.type.kind = OFFZE_TYPE_OTHER;
    return info;
}

static void print_launch(FILE *out, const ofz_spirv_kernel *kernel)
{
    fputs("        block\n            type(offze_embedded_kernel), save, target :: ofz_kernel\n",
          out);
    print_words(out, 12, "ofz_name", kernel->name, strlen(kernel->name));
    fputs("            ofz_status = offze_queue_launch_embedded(queue, &\n"
          "                offze_embed_kernel(ofz_kernel, ofz_name, ofz_embedded()), range, "
          "ofz_args)\n"
          "        end block\n",
          out);
}

static void print_choices(FILE *out, const ofz_stubs *stubs, const ofz_stub *stub)
{
    const char *quote = stubs->has_numbered_variants ? "" : "\"";
    fputs("        select case (ofz_variant)\n", out);
    for (size_t i = 0; i < stub->choices.count; i++) {
        if (!stub->choices.items[i])
            continue;
        fprintf(out, "        case (%s%s%s)\n", quote, stubs->variants->values.items[i], quote);
        print_launch(out, stub->choices.items[i]);
    }
    fprintf(out,
            "        case default\n"
            "            ofz_status = offze_set_last_error(OFFZE_ERROR_NOT_FOUND, &\n"
            "                \"%s has no such variant\")\n"
            "        end select\n",
            stub_name(stub).text);
}

/* A stub with a float2 or a double2 is generic. Its second form takes complex numbers for those. */
static bool has_complex_form(const ofz_stub *stub)
{
    for (size_t i = 0; i < stub->kernel->parameters.count; i++) {
        const offze_parameter info = parameter_at(stub, i);
        if (is_complex(&info))
            return true;
    }
    return false;
}

static fortran_name complex_form_name(const ofz_stubs *stubs, const ofz_stub *stub)
{
    fortran_name name;
    snprintf(name.text, sizeof name.text, "ofz_complex%td", stub - stubs->list.items);
    return name;
}

static void print_stub(FILE *out, const ofz_stubs *stubs, const ofz_stub *stub, bool takes_complex)
{
    const ofz_spirv_kernel *kernel = stub->kernel;
    const size_t count = kernel->parameters.count;
    print_heading(out, stub,
                  (takes_complex ? complex_form_name(stubs, stub) : stub_name(stub)).text);
    fputs("        type(offze_queue), intent(in) :: queue\n"
          "        type(offze_nd_range), intent(in) :: range\n",
          out);
    if (stub->choices.count)
        fprintf(out, "        %s, intent(in) :: ofz_variant\n",
                stubs->has_numbered_variants ? "integer" : "character(*)");
    for (size_t i = 0; i < count; i++)
        print_dummy(out, parameter_at(stub, i), dummy_name(kernel, i).text, takes_complex);
    fprintf(out, "        type(offze_arg) :: ofz_args(%zu)\n", count);

    for (size_t i = 0; i < count; i++) {
        fprintf(out, "        ofz_args(%zu) = ", i + 1);
        print_conversion(out, parameter_at(stub, i), dummy_name(kernel, i).text);
    }
    if (stub->choices.count)
        print_choices(out, stubs, stub);
    else
        print_launch(out, kernel);
    fputs("    end function\n", out);
}

static void print_program(FILE *out, const ofz_stubs *stubs)
{
    fputs("    type(offze_embedded_program), save, target :: ofz_program\n", out);
    print_words(out, 4, "ofz_file", stubs->file_name, strlen(stubs->file_name));
    print_words(out, 4, "ofz_bundle", stubs->bundle, stubs->bundle_size);
    fprintf(out,
            "\ncontains\n\n"
            "    recursive type(c_ptr) function ofz_embedded()\n"
            "        ofz_embedded = offze_embed_program(ofz_program, ofz_file, ofz_bundle, "
            "%zu_c_size_t)\n"
            "    end function\n\n"
            "    ! The program that holds these kernels. The library owns it.\n"
            "    recursive integer(c_int) function %s(program) result(status)\n"
            "        type(offze_program), intent(out) :: program\n"
            "        status = offze_program_get_embedded(ofz_embedded(), program)\n"
            "    end function\n",
            stubs->bundle_size, program_name(stubs, "_get_program").text);
}

offze_status ofz_stubs_check_fortran(const ofz_stubs *stubs)
{
    OFZ_EACH (stub, &stubs->list) {
        const fortran_name name = stub_name(stub);
        if (strcasecmp(name.text, "offze_queue_launch") == 0)
            return ofz_fail(
                OFFZE_ERROR_INVALID_ARGUMENT,
                "the Fortran stub of kernel %s would be the library's own %s: rename it",
                stub->kernel->name, name.text);
        for (const ofz_stub *other = stubs->list.items; *name.text && other < stub; other++)
            if (strcasecmp(name.text, stub_name(other).text) == 0)
                return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT,
                                "kernels %s and %s would both have the Fortran stub %s, since "
                                "Fortran's names have no case and no accents: rename one",
                                other->kernel->name, stub->kernel->name, name.text);
    }
    return OFFZE_OK;
}

void ofz_stubs_write_fortran(FILE *out, const ofz_stubs *stubs)
{
    fprintf(out,
            "! Written by offze compile. Do not edit.\n"
            "module %s\n"
            "    use, intrinsic :: iso_c_binding\n"
            "    use offze\n"
            "    implicit none\n"
            "    private\n"
            "    public :: %s\n",
            program_name(stubs, "_kernels").text, program_name(stubs, "_get_program").text);
    OFZ_EACH (stub, &stubs->list)
        if (*stub_name(stub).text)
            fprintf(out, "    public :: %s\n", stub_name(stub).text);
    OFZ_EACH (stub, &stubs->list)
        if (*stub_name(stub).text && has_complex_form(stub))
            fprintf(out, "    interface %s\n        module procedure %s, %s\n    end interface\n",
                    stub_name(stub).text, stub_name(stub).text,
                    complex_form_name(stubs, stub).text);
    fputc('\n', out);
    print_program(out, stubs);

    OFZ_EACH (stub, &stubs->list) {
        fputc('\n', out);
        if (*stub_name(stub).text && has_complex_form(stub))
            print_stub(out, stubs, stub, true);
        if (*stub_name(stub).text)
            print_stub(out, stubs, stub, false);
        else
            fprintf(
                out, "    ! %s has no stub: %s.\n", make_name(stub->name, MAX_NAME / 2, "").text,
                ofz_stubs_can_launch(stub->kernel) ? "its name is too long, so launch it by name"
                                                   : "it takes an image, sampler or pipe");
    }
    fputs("end module\n", out);
}
