// The table of OpenCL's build options.
#include "option_lookup.h"

namespace kflags {
namespace {

using enum Arity;
using enum Role;

constexpr OptionFacts kOpenclRows[] = {
    {"-D", kEither, kDefine},
    {"-U", kEither, kUndefine},
    {"-I", kEither, kIncludeFolder, 0, "include_dirs"},
    {"-cl-fast-relaxed-math", kNone, kPlain, 0, "fast_math=true"},
    {"-cl-mad-enable", kNone, kPlain, 0, "fmad=true"},
    {"-cl-denorms-are-zero", kNone, kPlain, 0, "ftz=true"},
    {"-cl-fp32-correctly-rounded-divide-sqrt", kNone, kPlain, 0, "prec_div=true"},
    {"-cl-", kJoined},
    {"-g -w -Werror"},
};

}  // namespace

OptionRows openclOptions() { return kOpenclRows; }

}  // namespace kflags
