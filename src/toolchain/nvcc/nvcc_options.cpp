// The options of nvcc, and of the tools that it runs for device code.
#include "option_lookup.h"

namespace kflags {
namespace {

using enum Arity;
using enum Role;

// clang-format off
constexpr OptionFacts kNvccRows[] = {
  {"-c --compile -E --preprocess -cuda --cuda -dlink --device-link -link --link -lib --lib -run --run "
   "-ltoir --ltoir", kNone, kMode},
  {"-ptx --ptx -cubin --cubin -fatbin --fatbin -optix-ir --optix-ir", kNone, kProduct},
  {"-o --output-file", kNext, kOutput},
  {"-x --x", kNext, kLanguage},
  {"-std --std", kNext, kStandard, 0, "std"},

  {"-D", kEither, kDefine},
  {"--define-macro", kNext, kDefine},
  {"-U", kEither, kUndefine},
  {"--undefine-macro", kNext, kUndefine},
  {"-I", kEither, kIncludeFolder, 0, "include_dirs"},
  {"--include-path", kNext, kIncludeFolder, 0, "include_dirs"},
  {"-isystem --system-include", kNext, kSystemFolder},
  {"-include --pre-include", kNext, kForcedHeader},
  {"-l", kEither, kLibrary},
  {"--library", kNext, kLibrary},
  {"-L", kEither, kLibraryFolder},
  {"--library-path", kNext, kLibraryFolder},
  {"-M --generate-dependencies -MM --generate-nonsystem-dependencies -MD --generate-dependencies-with-compile "
   "-MMD --generate-nonsystem-dependencies-with-compile -MP --generate-dependency-targets", kNone, kDependencies},
  {"-MF --dependency-output -MT --dependency-target-name -ddp --dependency-drive-prefix", kNext, kDependencies},

  {"-optf --options-file", kNext, kResponseFile, kReadsPath},
  {"-Xcompiler --compiler-options", kNext, kToHost},
  {"-Xlinker --linker-options", kNext, kToLinker},
  {"-Xptxas --ptxas-options -Xnvlink --nvlink-options -Xfatbin --fatbin-options -Xcudafe", kNext, kToDeviceTool},
  {"-forward-unknown-to-host-compiler --forward-unknown-to-host-compiler -forward-unknown-opts --forward-unknown-opts",
   kNone, kForwardsUnknown},

  // What the manifest has keys for.
  {"-arch --gpu-architecture", kNext, kPlain, kForDeviceLink | kAsksMachine, "arch"},
  {"-code --gpu-code -gencode --generate-code", kNext, kPlain, kForDeviceLink, "arch"},
  {"-ccbin --compiler-bindir", kNext, kPlain, kForDeviceLink, "cuda_host"},
  {"-rdc --relocatable-device-code", kNext, kPlain, 0, "rdc"},
  {"-dc --device-c", kNone, kPlain, 0, "rdc=true"},
  {"-dw --device-w", kNone, kPlain, 0, "rdc=false"},
  {"-cudart --cudart", kNext, kPlain, 0, "cudart"},
  {"-O", kEither, kPlain, 0, "optimize"},
  {"--optimize", kNext, kPlain, 0, "optimize"},
  {"-g --debug", kNone, kPlain, kRecordsFolder, "debug=true"},
  {"-G --device-debug", kNone, kPlain, kRecordsFolder | kForDeviceLink, "device_debug=true"},
  {"-lineinfo --generate-line-info", kNone, kPlain, kRecordsFolder, "line_info=true"},
  {"-maxrregcount --maxrregcount", kNext, kPlain, 0, "max_registers"},
  {"-use_fast_math --use_fast_math", kNone, kPlain, 0, "fast_math=true"},
  {"-fmad --fmad", kNext, kPlain, 0, "fmad"},
  {"-ftz --ftz", kNext, kPlain, 0, "ftz"},
  {"-prec-div --prec-div", kNext, kPlain, 0, "prec_div"},
  {"-prec-sqrt --prec-sqrt", kNext, kPlain, 0, "prec_sqrt"},

  // These name the module after the source's whole path. So does -rdc=true; see isRelocatable.
  {"-dlto --dlink-time-opt", kNone, kPlain, kForDeviceLink | kRecordsFolder, "device_lto=true"},
  {"-lto --lto", kNone, kPlain, kForDeviceLink | kRecordsFolder},
  {"-ewp --extensible-whole-program", kNone, kPlain, kRecordsFolder},

  {"-m64 --m64 -allow-unsupported-compiler --allow-unsupported-compiler "
   "-Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets", kNone, kPlain, kForDeviceLink},
  {"-m --machine -target-dir --target-directory", kNext, kPlain, kForDeviceLink},

  {"-keep --keep -save-temps --save-temps -objtemp --objdir-as-tempdir", kNone, kPlain, kWritesMore | kRecordsFolder},
  {"-keep-dir --keep-dir -time --time -fdevice-time-trace --fdevice-time-trace -odir --output-directory",
   kNext, kPlain, kWritesMore | kRecordsFolder},
  {"-ldir --libdevice-directory", kNext, kPlain, kReadsPath},
  {"-src-in-ptx --source-in-ptx -keep-device-functions --keep-device-functions", kNone, kPlain, kKeepsUnused},

  {"-w --disable-warnings -v --verbose -pg --profile -noeh --no-exceptions -shared --shared -restrict --restrict "
   "-expt-relaxed-constexpr --expt-relaxed-constexpr -extended-lambda --extended-lambda -expt-extended-lambda "
   "--expt-extended-lambda -nohdinitlist --no-host-device-initializer-list -nohdmoveforward "
   "--no-host-device-move-forward -extra-device-vectorization --extra-device-vectorization -Wreorder --Wreorder "
   "-Wdefault-stream-launch --Wdefault-stream-launch -Wmissing-launch-bounds --Wmissing-launch-bounds "
   "-Wext-lambda-captures-this --Wext-lambda-captures-this -Wno-deprecated-declarations "
   "--Wno-deprecated-declarations -res-usage --resource-usage -no-compress "
   "--no-compress -err-no --display-error-number -no-err-no --no-display-error-number -reloc-ptx --relocatable-ptx "
   "-gen-opt-lto --gen-opt-lto -use-local-env --use-local-env -forward-unknown-to-host-linker "
   "--forward-unknown-to-host-linker -nodlink --no-device-link --no-align-double -jobserver --jobserver"},
  {"-Werror --Werror -diag-error --diag-error -diag-suppress --diag-suppress -diag-warn --diag-warn -brief-diag "
   "--brief-diagnostics -default-stream --default-stream --threads -split-compile --split-compile "
   "-split-compile-extended --split-compile-extended -dopt --dopt -Ofc --Ofast-compile -opt-info "
   "--optimization-info -ftemplate-depth --ftemplate-depth -ftemplate-backtrace-limit --ftemplate-backtrace-limit "
   "-cudadevrt --cudadevrt -e --entries -jtd --jump-table-density -compress-mode --compress-mode -frandom-seed "
   "--frandom-seed -sanitize --sanitize -device-stack-protector --device-stack-protector "
   "-static-global-template-stub --static-global-template-stub -device-entity-has-hidden-visibility "
   "--device-entity-has-hidden-visibility -t", kNext},
  {"-t0 -t1 -t2 -t3 -t4 -t5 -t6 -t7 -t8 -t9", kJoined},
};

constexpr OptionFacts kDeviceToolRows[] = {
  {"-v --verbose -w --disable-warnings -Werror --warning-as-error -warn-spills --warn-on-spills -warn-lmem-usage "
   "--warn-on-local-memory-usage -warn-double-usage --warn-on-double-precision-use -suppress-stack-size-warning "
   "--suppress-stack-size-warning -disable-optimizer-consts --disable-optimizer-constants -preserve-relocs "
   "--preserve-relocs -compress-all --compress-all --display_error_number --promote_warnings "
   "-astoolspatch --compile-as-tools-patch -no-bb-merge --dont-merge-basicblocks -ret-end --return-at-end -opt-fp-atomics "
   "--optimize-float-atomics -override-directive-values --override-directive-values -sp-bounds-check --sp-bounds-check "
   "-suppress-double-demote-warning --suppress-double-demote-warning -suppress-sparse-mma-advisory-info "
   "--suppress-sparse-mma-advisory-info -suppress-async-bulk-multicast-advisory-warning "
   "--suppress-async-bulk-multicast-advisory-warning"},
  {"-O", kEither},
  {"--opt-level -dlcm --def-load-cache -dscm --def-store-cache -flcm --force-load-cache -fscm --force-store-cache "
   "-maxrregcount --maxrregcount -fmad --fmad -allow-expensive-optimizations --allow-expensive-optimizations "
   "-regUsageLevel --register-usage-level -maxntid --maxntid -minnctapersm --minnctapersm -compress --compress "
   "-func-maxrregcount --device-function-maxrregcount -pic --position-independent-code -compress-mode --compress-mode "
   "--diag_suppress --diag_warning --diag_error --diag_remark", kNext},
  {"-g --device-debug -lineinfo --generate-line-info", kNone, kPlain, kRecordsFolder},
  {"-nvptx-prec-divf32= -nvptx-prec-sqrtf32= -nvvm-reflect-add= -amdgpu-early-inline-all -amdgpu-function-calls", kJoined},  // LLVM's.
};
// clang-format on

}  // namespace

OptionRows nvccOptions() { return kNvccRows; }
OptionRows deviceToolOptions() { return kDeviceToolRows; }

}  // namespace kflags
