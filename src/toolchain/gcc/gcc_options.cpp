// The options of GCC and clang, and of the tools that they run. A name with a joined value may
// stand for a family, such as -W or -ftree-, but only one whose members are all alike. A row
// is true for both compilers unless it names one. A test tries each row on the real compilers.
#include "option_lookup.h"

namespace kflags {
namespace {

using enum Arity;
using enum Role;

constexpr OptionFacts forGcc(OptionFacts row) {
  row.family = Family::kGcc;
  return row;
}

constexpr OptionFacts forClang(OptionFacts row) {
  row.family = Family::kClang;
  return row;
}

// clang-format off
constexpr OptionFacts kGccRows[] = {
  // What is made, and of what.
  {"-c -S -E -fsyntax-only --compile --assemble --preprocess --", kNone, kMode},
  {"-o", kEither, kOutput},
  {"--output", kNext, kOutput},
  {"-x", kEither, kLanguage},
  {"--language", kNext, kLanguage},
  {"-std=", kJoined, kStandard, 0, "std"},
  {"--std", kNext, kStandard, 0, "std"},
  {"-O", kJoined, kPlain, 0, "optimize"},

  // The preprocessor.
  {"-D", kEither, kDefine},
  {"--define-macro", kNext, kDefine},
  {"-U", kEither, kUndefine},
  {"--undefine-macro", kNext, kUndefine},
  {"-I -iquote", kEither, kIncludeFolder},
  {"--include-directory", kNext, kIncludeFolder},
  {"-isystem -idirafter -cxx-isystem -isystem-after", kEither, kSystemFolder},
  {"--include-directory-after", kNext, kSystemFolder},
  {"-include", kEither, kForcedHeader},
  {"--include", kNext, kForcedHeader},
  {"-imacros", kEither, kForcedMacros},
  {"--imacros", kNext, kForcedMacros},
  {"-isysroot -iprefix -iwithprefix -iwithprefixbefore -imultilib -imultiarch -stdlib++-isystem", kEither},
  {"--sysroot --param -target --gcc-toolchain --gcc-install-dir", kNext},
  {"-nostdinc -nostdinc++ -nostdlibinc -nobuiltininc -undef -trigraphs -ftrigraphs -fdigraphs -ansi -H"},
  {"-M -MM -MD -MMD -MP -MG -MV -fpch-deps --dependencies --user-dependencies --write-dependencies "
   "--write-user-dependencies --print-missing-file-dependencies", kNone, kDependencies},
  {"-MF -MT -MQ", kEither, kDependencies},
  {"-dependency-file", kNext, kDependencies},
  {"-P -C -CC -dD -dM -dN -dI -dU -fdirectives-only -fdebug-cpp -frewrite-includes -fuse-line-directives "
   "-fminimize-whitespace", kNone, kPlain, kChangesText},
  {"-traditional -traditional-cpp -fpreprocessed", kNone, kPlain, kChangesText | kChangesLexing},
  {"-finput-charset=UTF-8 -finput-charset=utf-8 -finput-charset=UTF8 -finput-charset=utf8"},
  {"-finput-charset=", kJoined, kPlain, kChangesLexing},

  // Arguments for other tools.
  {"-Wp,", kJoined, kToPreprocessor},
  {"-Xpreprocessor", kNext, kToPreprocessor},
  {"-Wa,", kJoined, kToAssembler},
  {"-Xassembler", kNext, kToAssembler},
  {"-Wl,", kJoined, kToLinker},
  {"-Xlinker", kNext, kToLinker},
  {"-Xclang -Xarch_host -Xarch_device", kNext, kToCompiler},
  {"-mllvm -Xcuda-ptxas -Xcuda-fatbinary", kNext, kToDeviceTool},
  {"-wrapper -Xopenmp-target", kNext, kUnknown, kUnknownEffects},

  // Debug information.
  {"-g --debug", kNone, kPlain, kRecordsFolder, "debug=true"},
  {"-g1 -g2 -ggdb -ggdb1 -ggdb2 -gdwarf -gdwarf32 -gdwarf64 -gline-tables-only -gline-directives-only -gmlt "
   "-glldb -gsce -gcodeview -gbtf -gctf -gtoggle", kNone, kPlain, kRecordsFolder},
  {"-gdwarf- -debug-info-kind=", kJoined, kPlain, kRecordsFolder},
  {"-g0 -ggdb0 -gstrict-dwarf -gcolumn-info -gpubnames -ggnu-pubnames -gdescribe-dies "
   "-gstatement-frontiers -gvariable-location-views -ginline-points -gsimple-template-names"},
  {"-gno- -gz", kJoined},
  {"-gno-dwarf -gno-gdb -gno-inline-line-tables", kNone, kPlain, kRecordsFolder},  // Each turns it on.
  {"-gno-stabs -gno-vms -gno-xcoff", kJoined, kUnknown, kUnknownEffects},

  // The object shows what no code uses.
  {"-g3 -ggdb3 -gembed-source", kNone, kPlain, kRecordsFolder | kKeepsUnused},
  {"-fdebug-macro -debug-info-macro -fkeep-inline-functions -fkeep-static-functions -fkeep-static-consts "
   "-fkeep-persistent-storage-variables -femit-all-decls -fno-eliminate-unused-debug-types "
   "-fno-eliminate-unused-debug-symbols -fno-toplevel-reorder -fno-unit-at-a-time",
   kNone, kPlain, kKeepsUnused},

  // The object holds the command or its own name. GCC leaves macros and paths out of what it records.
  forGcc({"-grecord-gcc-switches -frecord-gcc-switches"}),
  forClang({"-grecord-gcc-switches -frecord-gcc-switches -grecord-command-line -frecord-command-line -gcodeview-command-line",
            kNone, kPlain, kWritesMore | kRecordsFolder | kKeepsUnused}),
  forClang({"-object-file-name= -fembed-bitcode", kJoined, kPlain, kWritesMore | kRecordsFolder}),
  forClang({"-object-file-name", kNext, kPlain, kWritesMore | kRecordsFolder}),

  // More outputs.
  {"--coverage -coverage -ftest-coverage -fprofile-arcs -fprofile-generate -fprofile-abs-path "
   "-fcondition-coverage -fpath-coverage", kNone, kPlain, kWritesMore | kRecordsFolder},
  {"-gsplit-dwarf -save-temps --save-temps -fdump- -ftime-trace -fsave-optimization-record "
   "-foptimization-record- -fopt-info -fprofile-note= -fdiagnostics-format=json-file "
   "-fdiagnostics-format=sarif -fdiagnostics-add-output= -fdiagnostics-set-output= "
   "-fproc-stat-report -save-stats -fcompare-debug", kJoined, kPlain, kWritesMore | kRecordsFolder},
  {"-fstack-usage -fdump-ipa-clones", kNone, kPlain, kWritesMore | kRecordsLines},
  {"-fcallgraph-info", kJoined, kPlain, kWritesMore | kRecordsLines},
  {"-fdeps-format= -fdeps-file= -fdeps-target=", kJoined, kPlain, kWritesMore},
  {"-MJ", kEither, kPlain, kWritesMore | kRecordsFolder},
  forGcc({"-aux-info -dumpbase -dumpbase-ext -dumpdir", kNext, kPlain, kWritesMore | kRecordsFolder}),
  {"-split-dwarf-file", kNext, kPlain, kWritesMore | kRecordsFolder},
  {"--serialize-diagnostics -serialize-diagnostics", kNext, kPlain, kWritesMore | kRecordsFolder | kReadsComments},
  {"-fprofile-generate= -fprofile-dir=", kJoined, kPlain, kWritesMore | kRecordsFolder | kUsesProfile},
  {"-fcoverage-mapping", kNone, kPlain, kRecordsFolder | kReadsComments},

  // More inputs.
  {"-fprofile-use=", kJoined, kPlain, kWritesMore | kRecordsFolder | kUsesProfile | kReadsPath},
  {"-fprofile-instr-use= -fprofile-sample-use= -fauto-profile= -fprofile-instrument-use-path= -fprofile-list= "
   "-fprofile-remapping-file= -fsanitize-ignorelist= -fsanitize-blacklist= -fsanitize-system-ignorelist= "
   "-fsanitize-coverage-allowlist= -fsanitize-coverage-ignorelist= -fxray-attr-list= -frandomize-layout-seed-file= "
   "--warning-suppression-mappings=", kJoined, kPlain, kReadsPath},
  {"-specs --specs", kNext, kPlain, kReadsPath},
  forClang({"--config --config-system-dir --config-user-dir", kNext, kPlain, kReadsPath}),
  {"-B", kEither, kPlain, kReadsPath},
  {"-fplugin= -fplugin-arg-", kJoined, kPlain, kPluginEffects},
  {"-fpass-plugin=", kJoined, kPlain, kReadsUnseen | kRecordsLines},
  {"-iplugindir=", kJoined},
  {"-fprofile-use -fbranch-probabilities", kNone, kPlain, kReadsUnseen | kWritesMore | kRecordsFolder},
  {"-fprofile-instr-use -fauto-profile -fmodules -fmodules-ts -fcxx-modules -fimplicit-module-maps", kNone, kPlain, kReadsUnseen},
  {"-fmodule-file= -fmodule-map-file= -fmodule-mapper= -fprebuilt-module-path=", kJoined, kPlain, kReadsUnseen},
  {"-fopenmp-targets=", kJoined, kPlain, kReadsUnseen},  // clang lists only what the host pass reads.
  {"-include-pch -ivfsoverlay", kNext, kPlain, kReadsUnseen},
  {"-fpch-preprocess -fpch-instantiate-templates -fpch-codegen -fpch-debuginfo -fpch-validate-input-files-content",
   kNone, kPlain, kSeesPrecompiled},
  // Each treats the main file unlike others, or judges or describes the unit in a way of its own.
  {"-femit-struct-debug- -fanalyzer -ftrack-macro-expansion", kJoined, kPlain, kSeesPrecompiled},
  forGcc({"-Wmismatched-tags -Werror=mismatched-tags -Wredundant-tags -Werror=redundant-tags", kNone, kPlain, kSeesPrecompiled}),
  forClang({"-Wmismatched-tags -Werror=mismatched-tags -Wredundant-tags -Werror=redundant-tags"}),
  {"-fopenacc -fgnu-tm -fdelayed-template-parsing", kNone, kPlain, kSeesPrecompiled},

  // The machine.
  {"-march= -mtune= -mcpu=", kJoined, kPlain, kAsksMachine},
  {"-m --target= -stdlib= -rtlib= --rtlib= -unwindlib= --unwindlib=", kJoined},
  forClang({"-mthread-model -meabi", kNext}),
  forClang({"-module-dependency-dir -mmlir -multiply_defined -multiply_defined_unused -multi-lib-config", kNext, kUnknown, kUnknownEffects}),

  // clang's CUDA and HIP.
  {"--offload-arch= --cuda-gpu-arch= --amdgpu-target= --gpu-architecture=", kJoined, kPlain, kAsksMachine | kForDeviceLink, "arch"},
  {"-fgpu-rdc -fcuda-rdc", kNone, kPlain, 0, "rdc=true"},
  {"-fno-gpu-rdc -fno-cuda-rdc", kNone, kPlain, 0, "rdc=false"},
  {"-fgpu-flush-denormals-to-zero -fcuda-flush-denormals-to-zero", kNone, kPlain, 0, "ftz=true"},
  {"-fno-gpu-flush-denormals-to-zero -fno-cuda-flush-denormals-to-zero", kNone, kPlain, 0, "ftz=false"},
  {"-fcuda-approx-transcendentals -fgpu-approx-transcendentals -fhip-fp32-correctly-rounded-divide-sqrt -fcuda-short-ptr "
   "-fgpu-allow-device-init -fgpu-defer-diag -fhip-new-launch-api -fhip-kernel-arg-name -fgpu-sanitize -nogpulib -nocudalib "
   "--cuda-noopt-device-debug --no-cuda-version-check --offload-new-driver --no-offload-new-driver --hip-link "
   "--hipcc-func-supp --hipcc-no-func-supp"},
  {"--cuda-include-ptx= --no-cuda-include-ptx= --cuda-path= --ptxas-path= --rocm-path= --hip-path= --hip-version= "
   "--rocm-device-lib-path= --hip-device-lib-path= --gpu-max-threads-per-block= -fgpu-default-stream= "
   "-fgpu-inline-threshold= -cuid= -fuse-cuid=", kJoined},
  {"--include=hip/hip_runtime.h"},  // It keeps its place before the config header, as nvcc's own header does.

  // Messages.
  {"-W -Rpass -fdiagnostics- -fmessage-length= -fmax-errors= -ferror-limit= -ftemplate-backtrace-limit= "
   "-fconstexpr- -ftemplate-depth -fmacro-backtrace-limit= -ftabstop= "
   "-fconcepts -fbracket-depth= -fmax-include-depth=", kJoined},
  {"-fdiagnostics-absolute-paths", kNone, kPlain, kRecordsFolder},
  {"-ftime-report -fmem-report", kNone, kPlain, kWritesMore},  // Their figures are those of one run.
  {"-Wundef -Werror=undef", kJoined, kPlain, kWarnsOfUndefined},
  // These look at macros that no code uses, or at the directives themselves.
  {"-Wunused-macros -Werror=unused-macros -Wreserved- -Werror=reserved- -Wkeyword-macro -Werror=keyword-macro "
   "-Wsystem-headers -Werror=system-headers -Wvariadic-macros -Werror=variadic-macros -Wheader-guard -Werror=header-guard "
   "-Wnonportable-system-include-path -Werror=nonportable-system-include-path -Wgnu -Werror=gnu -Wmicrosoft -Werror=microsoft",
   kJoined, kPlain, kJudgesMacros},
  // These look at comments and white space.
  {"-Wdocumentation -Werror=documentation -Wimplicit-fallthrough=1 -Werror=implicit-fallthrough=1 -Wnewline-eof "
   "-Werror=newline-eof -Wtrailing-whitespace -Werror=trailing-whitespace -Wleading-whitespace -Werror=leading-whitespace "
   "-Wbidi-chars= -Werror=bidi-chars= -Winvalid-utf8 -Werror=invalid-utf8 -Wnormalized -Werror=normalized",
   kJoined, kPlain, kReadsComments},
  forGcc({"-fno-diagnostics-show-line-numbers", kNone, kPlain, kReadsComments}),  // Its messages quote lines that they do not number.
  // These do both, as they judge each token by the rules of another standard.
  {"-Weverything -Werror=everything -Wtraditional -Werror=traditional -Wc90-c99-compat -Werror=c90-c99-compat "
   "-Wc99- -Werror=c99- -Wc11- -Werror=c11- -Wc2x- -Werror=c2x- -Wc23- -Werror=c23- -Wc++-compat -Werror=c++-compat "
   "-Wc++98-compat -Werror=c++98-compat -Wc++0x-compat -Werror=c++0x-compat -Wc++11-compat -Werror=c++11-compat "
   "-Wc++14-compat -Werror=c++14-compat -Wc++17-compat -Werror=c++17-compat -Wc++1z-compat -Werror=c++1z-compat "
   "-Wc++20-compat -Werror=c++20-compat -Wc++2a-compat -Werror=c++2a-compat -Wc++23-compat -Werror=c++23-compat "
   "-Wc++26-compat -Werror=c++26-compat -Wc++2c-compat -Werror=c++2c-compat -Wc++98-c++11- -Werror=c++98-c++11- "
   "-Wpre-c -Werror=pre-c", kJoined, kPlain, kJudgesMacros | kReadsComments},
  {"-pedantic -pedantic-errors --pedantic --pedantic-errors -Wpedantic -Werror=pedantic -Wold-style-cast "
   "-Werror=old-style-cast -Wredundant-decls -Werror=redundant-decls -Wlong-long -Werror=long-long "
   "-Wzero-as-null-pointer-constant -Werror=zero-as-null-pointer-constant", kNone, kPlain, kRejectsNvccCode},
  {"-w -v -pipe -Qunused-arguments -fcolor-diagnostics "
   "-fansi-escape-codes -fcaret-diagnostics -fshow-column -fpermissive -fspell-checking "
   "-felide-type -fpretty-templates -no-canonical-prefixes -fcanonical-system-headers -fintegrated-as "
   "-fintegrated-cc1 -integrated-as -no-integrated-as"},

  // Languages and ABIs.
  {"-pthread -pg -p -fPIC -fpic -fPIE -fpie -fplt -fcommon -fexceptions -fcxx-exceptions -fnon-call-exceptions -frtti "
   "-fopenmp-simd -fsigned-char -funsigned-char -fsigned-bitfields -funsigned-bitfields -fshort-enums "
   "-fshort-wchar -fchar8_t -fcoroutines -fcoroutines-ts -fsized-deallocation -fthreadsafe-statics -fuse-cxa-atexit "
   "-fuse-init-array -felide-constructors -fgnu-keywords -fgnu89-inline -fgnu-unique -fasm -fms-extensions "
   "-fms-compatibility -fdeclspec -fdollars-in-identifiers -fextended-identifiers "
   "-fext-numeric-literals -foperator-names -faccess-control -fimplicit-templates -fimplicit-inline-templates "
   "-fimplement-inlines -fnew-ttp-matching -frelaxed-template-template-args -fcheck-new -fweak -fhosted "
   "-ffreestanding -flax-vector-conversions -fblocks -fexperimental-library -fident -fverbose-asm -faddrsig "
   "-fasynchronous-unwind-tables -funwind-tables -ffunction-sections -fdata-sections -fsemantic-interposition "
   "-fzero-initialized-in-bss -freg-struct-return -fpcc-struct-return -fsplit-stack -ffat-lto-objects "
   "-fwhole-program -fwhole-program-vtables -fsplit-lto-unit -fuse-linker-plugin -fworking-directory "
   "-fstandalone-debug -flimit-debug-info -fdebug-types-section -fdebug-info-for-profiling -fdwarf2-cfi-asm "
   "-feliminate-unused-debug-types -feliminate-unused-debug-symbols -fmerge-debug-strings"},
  {"-fopenmp -fvisibility -fbuiltin -faligned-new -faligned-allocation -fabi-version= -fpack-struct -ftls-model= "
   "-fexec-charset= -fwide-exec-charset= -ffile-prefix-map= -fdebug-prefix-map= -fmacro-prefix-map= "
   "-fprofile-prefix- -frandom-seed= -fvar-tracking -fstrict-flex-arrays -fms-compatibility-version= "
   "-fgnuc-version= -fclang-abi-compat= -ffixed- -fcall-used- -fcall-saved-", kJoined},
  forGcc({"-flto", kJoined, kPlain, kRecordsFolder | kRecordsLines | kRejectsNvccCode}),
  forGcc({"-foffload", kJoined, kPlain, kRecordsFolder | kRecordsLines}),
  forClang({"-flto", kJoined, kPlain, kRecordsLines | kRejectsNvccCode}),
  forClang({"-emit-llvm", kNone, kPlain, kRecordsLines}),
  forClang({"-foffload", kJoined, kPlain, kRecordsLines}),

  // Checks and instrumentation.
  {"-fsanitize=", kJoined, kPlain, kRecordsLines},
  {"-fsanitize-recover -fsanitize-trap -fsanitize-address- -fsanitize-memory- -fsanitize-undefined- "
   "-fsanitize-coverage= -fsanitize-minimal-runtime -fstack-protector -fstack-check -fstack-clash-protection "
   "-fstack-reuse= -fcf-protection -fharden -ftrivial-auto-var-init= -fzero-call-used-regs= -finstrument-functions "
   "-fpatchable-function-entry= -fprofile-instr-generate -fprofile-update= -fprofile-correction "
   "-fprofile-partial-training -fprofile-values -fprofile-reproducible= -fprofile-reorder-functions", kJoined},

  // Optimisation and arithmetic.
  {"-ftree- -fipa- -fsched -fsel- -fselective-scheduling -falign- -floop- -fgcse -fira- -fgraphite -finline -funroll- "
   "-freorder- -fsplit-loops -fsplit-paths -fsplit-wide-types -fsplit-ivs-in-unroller -fdevirtualize -fif-conversion "
   "-fpeephole -fshrink-wrap -fssa- -fmodulo-sched -fmove-loop- -fisolate-erroneous-paths- -flifetime-dse "
   "-fvect-cost-model -fsimd-cost-model", kJoined},
  {"-ffp-contract= -ffp-model= -ffp-exception-behavior= -ffp-eval-method= -fexcess-precision= -fdenormal-fp-math "
   "-fcomplex-arithmetic= -fveclib= -fcx-", kJoined, kPlain, kChangesMath},
  {"-ffast-math -fmath-errno -funsafe-math-optimizations -fassociative-math -freciprocal-math -ffinite-math-only "
   "-fsigned-zeros -ftrapping-math -frounding-math -fsignaling-nans -fsingle-precision-constant -ffloat-store "
   "-fapprox-func -fhonor-nans -fhonor-infinities", kNone, kPlain, kChangesMath},
  {"-fstrict-aliasing -fstrict-overflow -fstrict-enums "
   "-fstrict-vtable-pointers -fstrict-volatile-bitfields -fwrapv -fwrapv-pointer -ftrapv -fomit-frame-pointer "
   "-foptimize-sibling-calls -foptimize-strlen -fdelete-null-pointer-checks -fdelete-dead-exceptions -ffinite-loops "
   "-faggressive-loop-optimizations -fallow-store-data-races -fvectorize -fslp-vectorize -fpeel-loops "
   "-funswitch-loops -fprefetch-loop-arrays -fpredictive-commoning -fversion-loops-for-strides -fivopts -ftracer "
   "-fweb -frename-registers -fjump-tables -fthread-jumps -fcrossjumping -fcaller-saves -fcode-hoisting "
   "-fconserve-stack -fdce -fdse -fdefer-pop -fearly-inlining -findirect-inlining -fpartial-inlining "
   "-fexpensive-optimizations -fforward-propagate -fguess-branch-probability -fmerge-constants "
   "-fmerge-all-constants -fstore-merging -fsection-anchors -fvariable-expansion-in-unroller -ftoplevel-reorder "
   "-fcse-follow-jumps -frerun-cse-after-loop -fcprop-registers -fcompare-elim -fbranch-count-reg -free -fvpt"},

  // The link.
  {"-l", kEither, kLibrary},
  {"-L", kEither, kLibraryFolder},
  {"-T", kEither, kPlain, kReadsPath | kDescribesOutput},
  {"-u -z", kNext},
  {"-Tbss -Tdata -Ttext", kNext, kUnknown, kUnknownEffects},  // A recent clang takes these for -T.
  {"-e", kNext, kPlain, kDescribesOutput},
  {"-shared", kNone, kPlain, kDescribesOutput},
  {"-static -static-pie -pie -no-pie -rdynamic -s -r -nostdlib -nostdlib++ -nostartfiles -nodefaultlibs "
   "-nolibc -shared-libgcc -shared-libasan -shared-libsan -static-openmp"},
  {"-static-lib -fuse-ld= --ld-path=", kJoined},
};

// Here, unlike in the compiler's own words, the file follows.
constexpr OptionFacts kPreprocessorRows[] = {
  {"-MD -MMD", kNext, kDependencies},
};

constexpr OptionFacts kAssemblerRows[] = {
  {"--noexecstack --execstack --fatal-warnings --no-warn -W --32 --64 --x32 --nocompress-debug-sections --warn -L "
   "--keep-locals --strip-local-absolute --divide -n -q -EB -EL --gsframe --no-pad-sections --reduce-memory-overheads"},
  {"-m -O --compress-debug-sections --generate-missing-build-notes= --size-check= --elf-stt-common= --gsframe=", kJoined},
  {"-I", kEither},  // Only for `.include`, and a unit that has that is never reused.
  {"--debug-prefix-map", kNext},
  {"--defsym", kNext},
  {"-g --gdwarf", kJoined, kPlain, kRecordsFolder},
  {"-a", kJoined, kPlain, kWritesMore | kRecordsLines | kReadsComments | kChangesText},  // A listing quotes the sources.
};

constexpr OptionFacts kLinkerRows[] = {
  {"-l", kEither, kLibrary},
  {"-L", kEither, kLibraryFolder},
  {"-rpath --rpath -rpath-link --rpath-link --defsym --wrap -wrap -u --undefined "
   "--hash-style --icf --unresolved-symbols --dynamic-linker --sort-section -m", kNext},
  {"-z -O", kEither},
  {"--symbol-ordering-file", kNext, kPlain, kReadsPath},
  {"--as-needed --no-as-needed --whole-archive --no-whole-archive --start-group --end-group -( -) --push-state "
   "--pop-state --gc-sections --no-gc-sections --allow-shlib-undefined --no-allow-shlib-undefined "
   "--allow-multiple-definition -E --export-dynamic -export-dynamic -Bstatic -Bdynamic "
   "--enable-new-dtags --disable-new-dtags -s -S --strip-all --strip-debug --fatal-warnings "
   "--warn-common --relax --no-relax --eh-frame-hdr --gdb-index --copy-dt-needed-entries --no-keep-memory"},
  {"--build-id --sort-common --compress-debug-sections= --threads", kJoined},

  // The output itself.
  {"-soname --soname -h --exclude-libs -e --entry -init -fini --export-dynamic-symbol --auxiliary --filter",
   kNext, kPlain, kDescribesOutput},
  {"-Bsymbolic -Bsymbolic-functions --no-undefined --no-undefined-version --undefined-version --default-symver",
   kNone, kPlain, kDescribesOutput},
  {"--version-script -version-script --dynamic-list --export-dynamic-symbol-list --script --retain-symbols-file",
   kNext, kPlain, kReadsPath | kDescribesOutput},
  {"-T", kEither, kPlain, kReadsPath | kDescribesOutput},
  {"-Map --Map --out-implib --dependency-file", kNext, kPlain, kWritesMore | kDescribesOutput},
};
// clang-format on

}  // namespace

OptionRows gccOptions() { return kGccRows; }
OptionRows preprocessorOptions() { return kPreprocessorRows; }
OptionRows assemblerOptions() { return kAssemblerRows; }
OptionRows linkerOptions() { return kLinkerRows; }

}  // namespace kflags
