// Chooses each language's compiler from the manifest's options, then the environment, then a
// default.
#include "named_compiler.h"

#include "kflags/toolchain/compilers.h"
#include "kflags/toolchain/foreign_command.h"

namespace kflags {
namespace {

// A path may have spaces, so the text is split only if it is no program as it stands. A relative
// path starts at `folder`.
NamedCompiler readCompiler(const std::string& text, std::string source,
                           const std::string& folder = {}) {
  const auto placed = [&](const std::string& name) {
    return fileName(name) != name ? joinPath(folder, name) : name;
  };
  NamedCompiler named{placed(text), std::move(source)};
  if (!has(text, " ") || findProgram(named.name)) return named;
  Strings words = splitCommandLine(text, kWindows ? Quoting::kMicrosoft : Quoting::kPosix);
  // `kflags build` has its own cache, so `kflags launch` before the compiler is dropped.
  if (words.size() > 2 && fileName(words[0]).starts_with("kflags") && words[1] == "launch")
    words.erase(words.begin(), words.begin() + (words[2] == "--" ? 3 : 2));
  while (words.size() > 1 && isCompilerCache(words[0])) {
    if (named.launcher.empty()) named.launcher = placed(words[0]);
    words.erase(words.begin());
  }
  if (words.empty() || (isAbsolute(text) && !findProgram(words[0]))) return named;
  named.name = placed(words[0]);
  named.arguments.assign(words.begin() + 1, words.end());
  return named;
}

// -ccbin takes one program. In "env A=1 g++" or "scorep g++", that is the compiler at the end.
NamedCompiler behindNvcc(NamedCompiler named) {
  Strings& words = named.arguments;
  const auto options =
      std::ranges::find_if(words, [](const std::string& one) { return one.starts_with('-'); });
  if (options != words.begin() && findProgram(options[-1])) {
    named.name = options[-1];
    words.erase(words.begin(), options);
  }
  return named;
}

// The compiler that an option or a variable names; nothing if neither does.
std::optional<NamedCompiler> statedCompiler(Language language, const Options& options,
                                            const Site& site) {
  const Option other = language == Language::kC ? Option::kCc : Option::kCxx;
  const Option option = language == Language::kCuda ? Option::kCudaHost : other;
  if (!options[option].empty()) {
    const OptionItem& item = options[option][0];
    NamedCompiler named = readCompiler(site.text(item), strf("the option {}", specOf(option).key),
                                       site.manifestFolder);
    named.where = item.where;
    return named;
  }
  const Strings variables = language == Language::kCuda
                                ? Strings{"CUDAHOSTCXX", "NVCC_CCBIN"}
                                : Strings{language == Language::kC ? "CC" : "CXX"};
  for (const std::string& name : variables) {
    if (NamedCompiler named = compilerInVariable(name); !named.name.empty()) return named;
  }
  return std::nullopt;
}

NamedCompiler chosenCompiler(Language language, const Options& options, const Site& site) {
  if (auto stated = statedCompiler(language, options, site)) return *stated;
  if (language == Language::kCxx) {
    // A clang may come with a C++ library of its own, which then has to be the one that is linked.
    if (gpuBackend(options) == Backend::kClangCuda) return namedClang(options, site);
    return {kWindows ? "cl" : (findProgram("g++") ? "g++" : "c++"), "CXX", true};
  }
  NamedCompiler cxx = chosenCompiler(Language::kCxx, options, site);
  // cl.exe compiles C too.
  if (language == Language::kCuda || cxx.isMsvc()) return cxx;
  return {"cc", "CC", true};
}

}  // namespace

bool NamedCompiler::isMsvc() const {
  const std::string file = lowered(fileName(name));
  return file == "cl" || file == "cl.exe" || file.starts_with("clang-cl");
}

bool NamedCompiler::isClang() const { return has(fileName(name), "clang") && !isMsvc(); }

std::string NamedCompiler::path() const {
  if (!isDefault) return requiredProgram(name, source, where);
  if (std::optional<std::string> found = findProgram(name)) return *found;
  throw Error("cannot find " + name,
              name == "cl" ? "run kflags in a Developer Command Prompt of Visual Studio"
                           : "install it, or name another with " + source);
}

Strings NamedCompiler::command() const {
  Strings words = {path()};
  extend(words, arguments);
  return words;
}

NamedCompiler compilerInVariable(const std::string& variable) {
  return readCompiler(environmentVariable(variable).value_or(""), variable);
}

NamedCompiler namedCompiler(Language language, const Options& options, const Site& site) {
  const NamedCompiler named = chosenCompiler(language, options, site);
  return language == Language::kCuda ? behindNvcc(named) : named;
}

NamedCompiler namedNvcc() {
  const NamedCompiler named = compilerInVariable("CUDACXX");
  return named.isClang() ? NamedCompiler() : named;
}

NamedCompiler namedClang(const Options& options, const Site& site) {
  if (NamedCompiler named = compilerInVariable("CUDACXX"); named.isClang()) return named;
  for (const Language language : {Language::kCuda, Language::kCxx}) {
    if (auto stated = statedCompiler(language, options, site); stated && stated->isClang())
      return *stated;
  }
  return {"clang++", "CUDACXX", true};
}

}  // namespace kflags
