// Options of GCC and clang that few builds have. They are looked up only if gcc_options.cpp has no
// row for a word, so that a usual command does not pay for them.
#include "option_lookup.h"

namespace kflags {
namespace {

using enum Arity;
using enum Role;

// clang-format off
constexpr OptionFacts kRareGccRows[] = {
  // GCC's optimisations, and those that it still accepts but ignores.
  {"-fallocation-dce -fargument-alias -fargument-noalias -fargument-noalias-anything -fargument-noalias-global "
   "-fassume-sane-operators-new-delete -fauto-inc-dec -favoid-store-forwarding -fbit-tests -fbranch-target-load-optimize "
   "-fbranch-target-load-optimize2 -fbtr-bb-exclusive -fcheck-data-deps -fcombine-stack-adjustments -fconserve-space "
   "-fcse-skip-blocks -fdeclone-ctor-dtor -fdefault-inline -fdelayed-branch -fext-dce -ffold-mem-offsets "
   "-ffold-simple-inlines -fforce-addr -ffunction-cse -fhoist-adjacent-loads -flate-combine-instructions "
   "-flimit-function-alignment -flive-range-shrinkage -flra-remat -fnothrow-opt -foptimize-crc -foptimize-register-move "
   "-fprintf-return-value -fregmove -frerun-loop-opt -freschedule-modulo-scheduled-loops -fsee -fstdarg-opt "
   "-fstrength-reduce -funconstrained-commons -funit-at-a-time -funreachable-traps -funsafe-loop-optimizations -fzee"},
  {"-fchecking -flive-patching -fmalloc-dce -fmin-function-alignment= -fzero-init-padding-bits=", kJoined},
  {"-ffp-int-builtin-inexact -fprotect-parens -fstrict-float-cast-overflow -fexperimental-strict-floating-point",
   kNone, kPlain, kChangesMath},

  // GCC's languages, ABIs and checks.
  {"-fallow-parameterless-variadic-functions -fbuilding-libgcc -fcanon-prefix-map -fcond-mismatch -fdeduce-init-list "
   "-feliminate-dwarf2-dups -femit-class-debug-always -fenforce-eh-specs -fextern-tls-init -ffor-scope -ffriend-injection "
   "-fimmediate-escalation -fimplicit-constexpr -finhibit-size-directive -fkeep-gc-roots-live -flarge-source-files "
   "-fleading-underscore -fmultiflags -fnew-inheriting-ctors -fnonansi-builtins -foptional-diags -fplan9-extensions "
   "-fprofile -frandom-seed -frange-for-ext-temps -fstack-limit -fsync-libcalls -ftrampolines -fuse-cxa-get-exception-ptr "
   "--all-warnings --extra-warnings --no-warnings --no-standard-includes"},
  {"-fabi-compat-version= -fasan-shadow-offset= -fhardcfr- -fopenacc-dim= -fpath-coverage-limit= "
   "-fpermitted-flt-eval-methods= -fprofile-exclude-files= -fprofile-filter-files= -fprofile-info-section "
   "-fsanitize-sections= -fsso-struct= -fstack-limit-register= -fstack-limit-symbol= -fstrong-eval-order -fstrub= "
   "-ftrampoline-impl=", kJoined},
  // A violated contract reports its line and its own text.
  {"-fcontract", kJoined, kPlain, kRecordsLines | kReadsComments},

  // clang's languages and ABIs.
  {"-faapcs-bitfield-load -faapcs-bitfield-width -fapple-pragma-pack -fapplication-extension -fassume-nothrow-exception-dtor "
   "-fassume-sane-operator-new -fassume-unique-vtables -fassumptions -fasync-exceptions -fauto-import -fautolink "
   "-fborland-extensions -fc++-static-destructors -fcomplete-member-pointers -fconstant-cfstrings -fconvergent-functions "
   "-fcoro-aligned-allocation -fdefer-ts -fdefine-target-os-macros -fdirect-access-external-data -fdwarf-exceptions "
   "-femulated-tls -fenable-matrix -fexperimental-late-parse-attributes -fexperimental-relative-c++-abi-vtables "
   "-ffile-reproducible -ffine-grained-bitfield-accesses -fforce-emit-vtables -fforce-enable-int128 -fgnu-inline-asm "
   "-fgnu-runtime -fheinous-gnu-extensions -fignore-exceptions -fknr-functions -fms-anonymous-structs -fms-define-stdc "
   "-fms-hotpatch -fms-tls-guards -fms-volatile -fnamed-loops -fnew-infallible -fregister-global-dtors-with-atexit -fropi "
   "-frtti-data -frwpi -fseh-exceptions -fsjlj-exceptions -fstrict-bool -fstrict-return -fwasm-exceptions "
   "-fwritable-strings -fxl-pragma-pack -fzvector"},
  {"-fbinutils-version= -fc++-abi= -fc++-static-destructors= -fextend-arguments= -flax-vector-conversions= "
   "-fmax-type-align= -fms-runtime-lib= -fmsc-version= -fnew-alignment= -fobjc- -foperator-arrow-depth= -fptrauth- "
   "-frandomize-layout-seed= --gcc-triple=", kJoined},

  // clang's code generation and checks.
  {"-faarch64-jump-table-hardening -fatomic-fine-grained-memory -fatomic-ignore-denormal-mode -fatomic-remote-memory "
   "-fbasic-block-address-map -fbasic-block-sections=all -fbasic-block-sections=none -fdebug-ranges-base-address "
   "-fdiscard-value-names -fexperimental-new-pass-manager -flegacy-pass-manager -fforce-dwarf-frame -fglobal-isel "
   "-finstrument-function-entry-bare -fintegrated-objemitter -fpartition-static-data-sections -fpreserve-as-comments "
   "-fseparate-named-sections -fsplit-dwarf-inlining -fsplit-machine-functions -fstack-size-section -ftemp-file "
   "-funified-lto -funique-basic-block-section-names -funique-section-names -fverify-intermediate-code "
   "-fvirtual-function-elimination -fprofile-sample-accurate -fsample-profile-use-profi -ftemporal-profile "
   "-fprofile-continuous -fcoverage-mcdc -fsanitize-ignorelist -fsanitize-blacklist -fsanitize-stable-abi "
   "-fsanitize-stats -fsanitize-link-runtime -fsanitize-link-c++-runtime -fxray-instrument -fxray-ignore-loops "
   "-fxray-function-index -frtlib-add-rpath -Qn -Qy --no-default-config --offload-compress --no-offload-compress"},
  {"-fdebug-default-version= -femit-dwarf-unwind= -fextend-variable-liveness -fpreferred-function-alignment= "
   "-fsanitize-cfi- -fsanitize-hwaddress- -fsanitize-kcfi- -fsanitize-memtag-mode= -fsanitize-merge -fsanitize-thread- "
   "-ftrap-function= -ftrapv-handler= -ftrivial-auto-var-init- -fxray-instruction-threshold= "
   "-fxray-instrumentation-bundle= -fxray-modes= -fdebug-compilation-dir= -ffile-compilation-dir= "
   "-fcoverage-compilation-dir= -fcoverage-prefix-map=", kJoined},
  {"-fdebug-compilation-dir -resource-dir", kNext},
  {"-funique-internal-linkage-names -fpseudo-probe-for-profiling", kNone, kPlain, kRecordsFolder},
  {"-fxray-always-instrument= -fxray-never-instrument= -fmemory-profile-use=", kJoined, kPlain, kReadsPath},

  // Debug information. Each of these may turn it on.
  {"-gas-loc-support -gas-locview-support -ginternal-reset-location-views -gcodeview-ghash -ginline-line-tables "
   "-gkey-instructions -gomit-unreferenced-methods -gtemplate-alias", kNone, kPlain, kRecordsFolder},

  // clang's messages. Only a crash, which is never cached, writes a report.
  {"-fsafe-buffer-usage-suggestions -fshow-source-location --start-no-unused-arguments --end-no-unused-arguments"},
  {"-fcaret-diagnostics-max-lines= -fcrash-diagnostics -fshow-overloads= -fspell-checking-limit=", kJoined},
  {"-fparse-all-comments", kNone, kPlain, kReadsComments},
  {"-fcomment-block-commands=", kJoined, kPlain, kReadsComments},
};

// What -Xclang may carry, beyond the driver's own options.
constexpr OptionFacts kFrontEndRows[] = {
  {"-fno-pch-timestamp -disable-llvm-passes -disable-llvm-optzns -disable-llvm-verifier -disable-O0-optnone "
   "-disable-lifetime-markers -fallow-half-arguments-and-returns -fnative-half-type -fnative-half-arguments-and-returns "
   "-fcuda-allow-variadic-functions -fexternc-nounwind -fuse-ctor-homing -no-opaque-pointers -opaque-pointers "
   "-vectorize-loops -vectorize-slp -relaxed-aliasing -fmath-errno"},
  {"-target-feature -target-cpu -target-abi -tune-cpu -fdebug-compilation-dir", kNext},
  {"-emit-pch", kNone, kPlain, kReadsUnseen},
  {"-load -plugin-arg-", kNext, kPlain, kPluginEffects},
  {"-add-plugin", kNext, kPlain, kPluginEffects & ~kReadsUnseen},
};
// clang-format on

}  // namespace

OptionRows rareGccOptions() { return kRareGccRows; }
OptionRows frontEndOptions() { return kFrontEndRows; }

// LLVM has thousands of options, which no manual lists. One with no value, or with a number or a
// truth value, cannot name a file, so it is plain unless its name speaks of files or of reports.
bool isLlvmTuningOption(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  const std::string_view value = word.substr(std::min(word.size(), name.size() + 1));
  const auto isNamed = [&](std::string_view part) { return has(name, part); };
  return name.starts_with('-') &&
         (std::ranges::all_of(value, isDigit) || isOneOf(value, "true false") ||
          name.ends_with("-asm-syntax")) &&
         std::ranges::none_of(
             split("print dump stat time debug view dot file path dir out remark report trace "
                   "export import load save log json help version cov",
                   ' '),
             isNamed);
}

}  // namespace kflags
