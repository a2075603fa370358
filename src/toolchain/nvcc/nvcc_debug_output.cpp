#include "nvcc/nvcc_debug_output.h"

#include "kflags/support/files.h"
#include "kflags/toolchain/argument_meaning.h"

namespace kflags {
namespace {

// The "90a" that follows `prefix`; empty if the text lacks the prefix.
std::string_view numberAfter(std::string_view text, std::string_view prefix) {
  const size_t at = text.rfind(prefix);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + prefix.size());
  return text.substr(0, text.find_first_not_of("0123456789af"));
}

// Takes the text up to the end of the brackets that it starts with.
std::string_view takeBracketed(std::string_view& text) {
  size_t end = 0;
  for (int depth = 0; end < text.size() && (end == 0 || depth > 0); ++end)
    depth += text[end] == '(' ? 1 : text[end] == ')' ? -1 : 0;
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(end);
  return taken;
}

// Moves past the next `mark`. False if there is none.
bool skipPast(std::string_view& text, std::string_view mark) {
  const size_t at = text.find(mark);
  if (at != std::string_view::npos) text.remove_prefix(at + mark.size());
  return at != std::string_view::npos;
}

}  // namespace

Strings asPtxOnly(const Argument& architecture) {
  if (isOneOf(architecture.name, "-code --gpu-code")) return {};
  const std::string& value = architecture.value;
  for (const std::string_view prefix : {"arch=compute_", "compute_", "sm_", "lto_"}) {
    if (const std::string_view number = numberAfter(value, prefix); !number.empty())
      return {strf("-gencode=arch=compute_{0},code=compute_{0}", number)};
  }
  return architecture.words;  // native, all or all-major.
}

Strings nvccDescribingOptions(const CompileCommand& command, Strings forHost) {
  Strings words;
  if (command.language != Language::kCuda) {
    forHost.emplace_back("-save-temps=obj");
  } else if (!ownedValues(command.allArguments()).contains(Option::kDeviceDebug)) {
    words = {"-G", "-U__CUDACC_DEBUG__"};
  }
  // ptxas still checks the text, and PTX for OptiX calls functions that only its loader has.
  if (command.language == Language::kCuda) words.emplace_back("-Xptxas=--compile-only");
  words.push_back("-Xcompiler=" + join(forHost, ","));
  return words;
}

// With one architecture the files are STEM.cpp1.ii and STEM.ptx. With several, STEM ends in
// `.compute_80`.
std::vector<KeptPass> nvccKeptPasses(const std::string& scratch, const std::string& output) {
  std::vector<KeptPass> passes = {{"", "", output}};
  for (const FolderEntry& entry : listFolder(scratch)) {
    const std::string text = joinPath(scratch, entry.name);
    if (text.ends_with(".cpp4.ii")) passes[0].text = text;
    if (!text.ends_with(".cpp1.ii")) continue;
    const std::string ptx = text.substr(0, text.rfind("cpp1.ii")) + "ptx";
    constexpr size_t kHeadSize = 4096;
    passes.push_back(
        {joined("sm_", numberAfter(tryReadFile(ptx, kHeadSize).value_or(""), "\n.target sm_")),
         text, ptx});
  }
  return passes;
}

// nvcc's generated stubs have these two forms, with the same text for KERNEL:
//   void __device_stub_NAME(...) { ... __cudaLaunch(((char *)(KERNEL))...
//   __cudaRegisterEntry(handle, (KERNEL), SYMBOL, ...
// A variable is registered as `__shadow_var(SYMBOL, ...`.
std::map<std::string, std::string> nvccRegisteredSymbols(const std::string& scratch) {
  std::map<std::string, std::string> stubs;
  for (const FolderEntry& entry : listFolder(scratch)) {
    if (!entry.name.ends_with(".cudafe1.stub.c")) continue;
    const std::string text = readFile(joinPath(scratch, entry.name));
    std::map<std::string_view, std::string_view> byKernel;
    for (const std::string_view line : split(text, '\n')) {
      std::string_view name = line;
      std::string_view launch = line;
      if (skipPast(name, " __device_stub_") && skipPast(launch, "__cudaLaunch(((char *)"))
        byKernel[takeBracketed(launch)] = name.substr(0, name.find('('));
    }
    for (std::string_view rest = text;
         skipPast(rest, "__cudaRegisterEntry(") && skipPast(rest, ", ");) {
      const auto stub = byKernel.find(takeBracketed(rest));
      skipPast(rest, ", ");
      stubs[std::string(rest.substr(0, rest.find(',')))] =
          stub != byKernel.end() ? joined("__device_stub_", stub->second) : "";
    }
    for (std::string_view rest = text; skipPast(rest, "__shadow_var(");)
      stubs.try_emplace(std::string(rest.substr(0, rest.find(','))));
  }
  return stubs;
}

}  // namespace kflags
