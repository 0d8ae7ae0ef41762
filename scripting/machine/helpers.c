#include "machine/helpers.h"

#include "numbers/arithmetic.h"
#include "numbers/comparison.h"
#include "tree/access.h"
#include "tree/field_order.h"
#include "tree/formulas.h"

const luaL_Reg script_helpers[] = {
    {"walk", helper_walk},
    {"path", helper_path},
    {"copy", helper_copy},
    {"result", helper_result},
    {"truth", helper_truth},
    {"test", helper_test},
    {"absent", helper_absent},
    {"eq", helper_equal},
    {"ne", helper_unequal},
    {"lt", helper_less},
    {"le", helper_less_or_equal},
    {"gt", helper_greater},
    {"ge", helper_greater_or_equal},
    {"key", helper_key},
    {"bound", helper_bound},
    {"ordered", helper_ordered},
    {"fields", helper_fields},
    {"calculate", helper_calculate},
    {NULL, NULL},
};
