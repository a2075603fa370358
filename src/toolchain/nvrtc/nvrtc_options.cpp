// The table of NVRTC's options.
#include "option_lookup.h"

namespace kflags {
namespace {

using enum Arity;
using enum Role;

// clang-format off
constexpr OptionFacts kNvrtcRows[] = {
  {"-std --std", kNext, kStandard, 0, "std"},
  {"-D", kEither, kDefine},
  {"--define-macro", kNext, kDefine},
  {"-U", kEither, kUndefine},
  {"--undefine-macro", kNext, kUndefine},
  {"-I", kEither, kIncludeFolder, 0, "include_dirs"},
  {"--include-path", kNext, kIncludeFolder, 0, "include_dirs"},
  {"-include", kEither, kForcedHeader},
  {"--pre-include", kNext, kForcedHeader},
  {"-Xptxas --ptxas-options", kNext, kToDeviceTool},

  {"-arch --gpu-architecture", kNext, kPlain, 0, "arch"},
  {"-rdc --relocatable-device-code", kNext, kPlain, 0, "rdc"},
  {"-dc --device-c", kNone, kPlain, 0, "rdc=true"},
  {"-dw --device-w", kNone, kPlain, 0, "rdc=false"},
  {"-G --device-debug", kNone, kPlain, kRecordsFolder, "device_debug=true"},
  {"-lineinfo --generate-line-info", kNone, kPlain, kRecordsFolder, "line_info=true"},
  {"-maxrregcount --maxrregcount", kNext, kPlain, 0, "max_registers"},
  {"-use_fast_math --use_fast_math", kNone, kPlain, 0, "fast_math=true"},
  {"-fmad --fmad", kNext, kPlain, 0, "fmad"},
  {"-ftz --ftz", kNext, kPlain, 0, "ftz"},
  {"-prec-div --prec-div", kNext, kPlain, 0, "prec_div"},
  {"-prec-sqrt --prec-sqrt", kNext, kPlain, 0, "prec_sqrt"},

  {"-w --disable-warnings -restrict --restrict -default-device --device-as-default-execution-space -device-int128 "
   "--device-int128 -device-float128 --device-float128 -extra-device-vectorization --extra-device-vectorization "
   "-ewp --extensible-whole-program -minimal --minimal -no-cache --no-cache -err-no --display-error-number "
   "-no-err-no --no-display-error-number -no-source-include --no-source-include"},
  {"-dopt --dopt -Ofc --Ofast-compile -diag-error --diag-error -diag-suppress --diag-suppress -diag-warn --diag-warn "
   "-builtin-move-forward --builtin-move-forward -builtin-initializer-list --builtin-initializer-list "
   "-split-compile --split-compile -frandom-seed --frandom-seed -brief-diag --brief-diagnostics", kNext},
  {"-use-pch --use-pch", kNext, kPlain, kReadsUnseen},
};
// clang-format on

}  // namespace

OptionRows nvrtcOptions() { return kNvrtcRows; }

}  // namespace kflags
