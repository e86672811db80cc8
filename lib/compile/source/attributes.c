#include "compile/source/attributes.h"

#include <string.h>

/* Consumers read a number as an int. */
enum { MAX_NUMBER = 1 << 30 };

SpvDecoration ofz_attribute_decoration(const ofz_attribute *attribute)
{
    static const struct {
        const char *name;
        SpvDecoration decoration;
    } forms[] = {
        {"REGISTER", SpvDecorationRegisterINTEL},     {"MEMORY", SpvDecorationMemoryINTEL},
        {"NUMBANKS", SpvDecorationNumbanksINTEL},     {"BANKWIDTH", SpvDecorationBankwidthINTEL},
        {"SINGLEPUMP", SpvDecorationSinglepumpINTEL}, {"DOUBLEPUMP", SpvDecorationDoublepumpINTEL}};
    size_t i = 0;
    while (i + 1 < OFZ_COUNT(forms) && strcmp(forms[i].name, attribute->name) != 0)
        i++;
    return forms[i].decoration;
}

static bool check_alone(const ofz_attribute *attribute)
{
    const char *kind = attribute->kind;
    long long value = attribute->value;
    const SpvDecoration decoration = ofz_attribute_decoration(attribute);
    if (attribute->subject == OFZ_ON_OTHER)
        OFZ_REPORT_ATTRIBUTE(attribute, "error", "%s",
                             "applies only to variables and to fields of structs");
    else if (ofz_decoration_has_number(decoration) && attribute->has_value &&
             (value < 1 || value > MAX_NUMBER || (value & (value - 1))))
        OFZ_REPORT_ATTRIBUTE(attribute, "error",
                             "on '%s': %lld is not a power of two from 1 to 2^30",
                             attribute->subject_name, value);
    else if (decoration == SpvDecorationMemoryINTEL && strcmp(kind, "DEFAULT") != 0 &&
             strcmp(kind, "MLAB") != 0 && strcmp(kind, "BLOCK_RAM") != 0)
        OFZ_REPORT_ATTRIBUTE(attribute, "error",
                             "on '%s': \"%s\" is not \"DEFAULT\", \"MLAB\" or \"BLOCK_RAM\"",
                             attribute->subject_name, kind);
    else
        return true;
    return false;
}

static bool is_pump(SpvDecoration decoration)
{
    return decoration == SpvDecorationSinglepumpINTEL || decoration == SpvDecorationDoublepumpINTEL;
}

static bool check_with_earlier(const ofz_attribute *attribute, const ofz_attribute *first)
{
    SpvDecoration own = ofz_attribute_decoration(attribute);
    for (const ofz_attribute *earlier = first; earlier < attribute; earlier++) {
        if (earlier->subject_name != attribute->subject_name)
            continue;
        SpvDecoration other = ofz_attribute_decoration(earlier);
        if (own == other) {
            OFZ_REPORT_ATTRIBUTE(attribute, "warning", "is repeated on '%s'; the first one counts",
                                 attribute->subject_name);
            return true;
        }
        if (own == SpvDecorationRegisterINTEL || other == SpvDecorationRegisterINTEL ||
            (is_pump(own) && is_pump(other))) {
            OFZ_REPORT_ATTRIBUTE(attribute, "error", "on '%s' is not compatible with OFFZE_%s",
                                 attribute->subject_name, earlier->name);
            return false;
        }
    }
    return true;
}

offze_status ofz_attributes_check(const ofz_syntax *syntax)
{
    size_t errors = 0;
    OFZ_EACH (attribute, &syntax->attributes)
        errors +=
            !check_alone(attribute) || !check_with_earlier(attribute, syntax->attributes.items);
    if (errors)
        return ofz_fail(OFFZE_ERROR_BUILD, "%zu wrong memory attribute%s", errors,
                        errors == 1 ? "" : "s");
    return OFFZE_OK;
}
