#include "hooks.h"

#include "kflags/support/text.h"
#include "portable_text.h"

namespace kflags {
namespace {

// In `body`, $N is the call's Nth machine word, of which a dim3 has two. CALL is the real
// function's result, API says whose function it is, and STREAM(x) is the stream that `x` means.
struct Hook {
  std::string_view name;
  int words;
  std::string_view body;
  // Under `--default-stream per-thread`, the function's name has this ending.
  std::string_view perThreadEnding = {};
};

constexpr std::string_view kRuntimeLaunch =
    "KFLAGS_FIRST(kflags_before_launch(API, $0, STREAM($7)), CALL)";
constexpr std::string_view kDriverLaunch =
    "KFLAGS_FIRST(kflags_before_launch(API, $0, STREAM($8)), CALL)";
constexpr std::string_view kConfiguredLaunch =
    "KFLAGS_FIRST(kflags_before_launch(API, $1, STREAM(kflags_field($0, 32))), CALL)";
constexpr std::string_view kAddKernelNode =
    "KFLAGS_FIRST(kflags_before_kernel_node(API, $4), CALL)";
constexpr std::string_view kSetKernelNode =
    "KFLAGS_FIRST(kflags_before_kernel_node(API, $1), CALL)";
constexpr std::string_view kUpdateKernelNode =
    "KFLAGS_FIRST(kflags_before_kernel_node(API, $2), CALL)";
constexpr std::string_view kAddNode = "KFLAGS_FIRST(kflags_before_node(API, $5), CALL)";
constexpr std::string_view kSetNode = "KFLAGS_FIRST(kflags_before_node(API, $1), CALL)";
constexpr std::string_view kUpdateNode = "KFLAGS_FIRST(kflags_before_node(API, $2), CALL)";
constexpr std::string_view kNewGraph = "KFLAGS_FIRST(kflags_new_graph_begins(), CALL)";
constexpr std::string_view kUnload = "kflags_after(kflags_module_unloaded, CALL)";
// Code that lacks the config header may launch the program's kernels. These calls come before that.
constexpr std::string_view kUseContext = "kflags_after(kflags_context_used, CALL)";

constexpr Hook kHooks[] = {
    // For <<<>>>, nvcc calls __cudaLaunchKernel or cudaLaunchKernel. The call that clang generates
    // cannot be renamed, so there __cudaPushCallConfiguration is hooked.
    {"__cudaLaunchKernel", 8, kRuntimeLaunch, "_ptsz"},
    {"cudaLaunchKernel", 8, kRuntimeLaunch, "_ptsz"},
    {"__cudaPushCallConfiguration", 6, "KFLAGS_FIRST(kflags_before_launch(API, 0, $5), CALL)"},
    {"cudaLaunchCooperativeKernel", 8, kRuntimeLaunch, "_ptsz"},
    {"cudaLaunchKernelExC", 3, kConfiguredLaunch, "_ptsz"},
    {"cudaGetFuncBySymbol", 2, "KFLAGS_FIRST(kflags_before_launch(API, $1, 0), CALL)"},
    {"cuLaunchKernel", 11, kDriverLaunch, "_ptsz"},
    {"cuLaunchCooperativeKernel", 10, kDriverLaunch, "_ptsz"},
    {"cuLaunchKernelEx", 4, kConfiguredLaunch, "_ptsz"},

    {"cudaGraphAddKernelNode", 5, kAddKernelNode},
    {"cuGraphAddKernelNode_v2", 5, kAddKernelNode},
    {"cudaGraphKernelNodeSetParams", 2, kSetKernelNode},
    {"cuGraphKernelNodeSetParams_v2", 2, kSetKernelNode},
    {"cudaGraphExecKernelNodeSetParams", 3, kUpdateKernelNode},
    {"cuGraphExecKernelNodeSetParams_v2", 3, kUpdateKernelNode},
    {"cudaGraphAddNode", 6,
     "KFLAGS_FIRST(kflags_before_node(API, kflags_is_cuda_13() ? $5 : $4), CALL)"},
    {"cuGraphAddNode", 5, "KFLAGS_FIRST(kflags_before_node(API, $4), CALL)"},
    {"cudaGraphAddNode_v2", 6, kAddNode},
    {"cuGraphAddNode_v2", 6, kAddNode},
    {"cudaGraphNodeSetParams", 2, kSetNode},
    {"cuGraphNodeSetParams", 2, kSetNode},
    {"cudaGraphExecNodeSetParams", 3, kUpdateNode},
    {"cuGraphExecNodeSetParams", 3, kUpdateNode},

    {"cudaStreamBeginCapture", 2, kNewGraph, "_ptsz"},
    {"cuStreamBeginCapture_v2", 2, kNewGraph, "_ptsz"},
    {"hipStreamBeginCapture", 2, kNewGraph, "_spt"},
    {"cudaGraphCreate", 2, kNewGraph},
    {"cuGraphCreate", 2, kNewGraph},
    {"hipGraphCreate", 2, kNewGraph},

    {"cudaSetDevice", 1, kUseContext},
    {"cudaMemcpy", 4, kUseContext, "_ptds"},
    {"cudaMemset", 3, kUseContext, "_ptds"},
    {"cudaMalloc", 2, kUseContext},
    {"cudaMallocManaged", 3, kUseContext},
    {"cuModuleUnload", 1, kUnload},
    {"cuLibraryUnload", 1, kUnload},
    {"cudaLibraryUnload", 1, kUnload},
};

// cuda_runtime.h overloads these, and after that no pragma can rename them.
constexpr std::array<std::string_view, 4> kOverloaded = {
    "cudaLaunchKernel", "cudaLaunchCooperativeKernel", "cudaMalloc", "cudaMallocManaged"};

// kNames renames these by itself. A host unit may call nothing but one of them, and that call then
// has to draw the runtime into the link.
constexpr std::array<std::string_view, 4> kOnlyInGpuUnits = {
    "__cudaPushCallConfiguration", "cudaSetDevice", "cudaMemcpy", "cudaMemset"};

// A name is expanded before it is renamed, as CUDA's headers define some as others.
//
// A launch that is overloaded is declared again with its new name. clang keeps the name of the
// declaration that is used first, so KFLAGS_MEET takes the address of the new one. nvcc drops the
// new name of an allocation, which device code may call too, so other calls are hooked there.
constexpr std::string_view kNames = R"(#if {0} && !defined(KFLAGS_HOOK)
#define KFLAGS_PRAGMA(kflags_text) _Pragma(#kflags_text)
#define KFLAGS_HOOK(kflags_name) KFLAGS_HOOK_(kflags_name)
#define KFLAGS_HOOK_(kflags_name) KFLAGS_PRAGMA(redefine_extname kflags_name kflags_##kflags_name)
{1}#if defined(__clang__) && defined(__CUDA__)
KFLAGS_HOOK(__cudaPushCallConfiguration)
#endif
#ifdef __CUDACC__
KFLAGS_HOOK(cudaSetDevice)
KFLAGS_HOOK(cudaMemcpy)
KFLAGS_HOOK(cudaMemset)
#endif
#if !defined(__cplusplus) || !defined(__CUDA_RUNTIME_H__)
{2}#else
#define KFLAGS_LAUNCH(kflags_name) KFLAGS_LAUNCH_(kflags_name)
#define KFLAGS_LAUNCH_(kflags_name) \
  extern "C" cudaError_t kflags_name(const void*, dim3, dim3, void**, size_t, cudaStream_t) __asm__("kflags_" #kflags_name); \
  KFLAGS_MEET(kflags_name)
#ifdef __clang__
#define KFLAGS_MEET(kflags_name) __attribute__((__used__)) static cudaError_t (*kflags_met_##kflags_name)( \
  const void*, dim3, dim3, void**, size_t, cudaStream_t) = kflags_name;
#else
#define KFLAGS_MEET(kflags_name)
#endif
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wredundant-decls"
KFLAGS_LAUNCH(cudaLaunchKernel)
KFLAGS_LAUNCH(cudaLaunchCooperativeKernel)
#pragma GCC diagnostic pop
#endif
#endif
)";

// The assembler gives a hook the name that calls have, so that no optimiser sees one function with
// two types. A hook's own symbol has a dot, as libtool declares every other symbol of an object
// again, as a variable. 801 is CUDA's "not supported", for a program that was linked without the
// function.
constexpr std::string_view kDefinitions = R"(#if {0} && !defined(KFLAGS_DEFINE_HOOK){1}
#ifdef __cplusplus
extern "C" {{
#define KFLAGS_KEPT __attribute__((__used__)) KFLAGS_FUNCTION
#else
#define KFLAGS_KEPT KFLAGS_MERGED KFLAGS_HIDDEN KFLAGS_SELDOM
#endif
#ifdef __clang__
#define KFLAGS_UNTYPED __attribute__((__no_sanitize__("function", "cfi")))
#else
#define KFLAGS_UNTYPED
#endif
#define KFLAGS_FIRST(kflags_step, kflags_then) (kflags_status = kflags_step) ? kflags_status : kflags_then
#define KFLAGS_DEFINE_HOOK(kflags_by, kflags_name, kflags_words, kflags_body) \
  KFLAGS_IMPORT(int kflags_real_##kflags_name kflags_words, #kflags_name) \
  KFLAGS_HIDDEN int kflags_hook_##kflags_name kflags_words __asm__("kflags_hook." #kflags_name); \
  KFLAGS_UNTYPED KFLAGS_KEPT int kflags_hook_##kflags_name kflags_words {{ \
    typedef int kflags_type kflags_words; \
    kflags_type* kflags_real = kflags_real_##kflags_name; \
    int kflags_status = 801; \
    __asm__(".weak kflags_" #kflags_name "\n.hidden kflags_" #kflags_name "\n.set kflags_" #kflags_name ", kflags_hook." #kflags_name); \
    if (!kflags_real) {{ \
      const kflags_address kflags_found = kflags_unlinked(kflags_by, #kflags_name); \
      kflags_real = KFLAGS_POINTER(kflags_type, kflags_found); \
    }} \
    return !kflags_real ? kflags_status : kflags_body; \
  }}
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wredundant-decls"
{2}#pragma GCC diagnostic pop
#ifdef __cplusplus
}}
#endif
#endif
)";

std::string definitionOf(const Hook& hook, std::string_view ending) {
  const std::string name = joined(hook.name, ending);
  Strings arguments;
  for (int i = 0; i < hook.words; ++i) arguments.push_back(strf("${}", i));
  const char* const api =
      has(name, "cuda") || has(name, "hip") ? "kflags_runtime_api" : "kflags_driver_api";
  std::string body = replaceAll(hook.body, "CALL", strf("kflags_real({})", join(arguments, ", ")));
  body =
      replaceAll(replaceAll(body, "API", api), "STREAM", ending.empty() ? "" : "kflags_per_thread");
  return replaceAll(strf("KFLAGS_DEFINE_HOOK({}, {}, (kflags_address {}), {})\n", api, name,
                         join(arguments, ", kflags_address "), body),
                    "$", "kflags_");
}

}  // namespace

const std::string& hookNames() {
  static const std::string kText = [] {
    std::string plain;
    std::string overloaded;
    for (const Hook& hook : kHooks) {
      if (contains(kOnlyInGpuUnits, hook.name)) continue;
      std::string& lines = contains(kOverloaded, hook.name) ? overloaded : plain;
      append(lines, "KFLAGS_HOOK(", hook.name, ")\n");
      if (!hook.perThreadEnding.empty())
        append(lines, "KFLAGS_HOOK(", hook.name, hook.perThreadEnding, ")\n");
    }
    return strf(kNames, kHasHooks, plain, overloaded);
  }();
  return kText;
}

const std::string& hookDefinitions() {
  static const std::string kText = [] {
    std::string lines;
    for (const Hook& hook : kHooks) {
      lines += definitionOf(hook, "");
      if (!hook.perThreadEnding.empty()) lines += definitionOf(hook, hook.perThreadEnding);
    }
    return strf(kDefinitions, kHasHooks, portableText(Portable::kHooks), lines);
  }();
  return kText;
}

}  // namespace kflags
