#include "real_compilers.h"

#include "kflags/support/compiler_links.h"
#include "kflags/support/files.h"
#include "kflags/support/process.h"

namespace kflags {
namespace {

std::string withoutLink(const std::string& program) {
  if (fileName(program) == program || !isCompilerLink(program)) return program;
  return programBehindLink(program).value_or(program);
}

// How many words at the start are `kflags launch` and its options; 0 unless a compiler follows.
size_t launcherLength(std::span<const std::string> words) {
  if (words.size() < 3 || words[1] != "launch") return 0;
  size_t length = 2;
  if (words[length].starts_with("--out")) length += words[length] == "--out" ? 2 : 1;
  if (length < words.size() && words[length] == "--") ++length;
  return length < words.size() && findProgram(words[0]) ? length : 0;
}

// The value of -ccbin starts after `skipped` characters of words[at]. A Makefile's $(CXX) may have
// come as one word or as several.
void mendHostCompiler(Strings& words, size_t at, size_t skipped) {
  const std::string option = words[at].substr(0, skipped);
  words[at].erase(0, skipped);
  const auto start = words.begin() + static_cast<ptrdiff_t>(at);
  words.erase(start, start + static_cast<ptrdiff_t>(launcherLength({start, words.end()})));
  const Strings quoted = shellSplit(words[at]);
  if (quoted.size() > 1 && launcherLength(quoted) == quoted.size() - 1) words[at] = quoted.back();
  words[at] = option + withoutLink(words[at]);
}

}  // namespace

Strings withRealCompilers(Strings words) {
  bool isPastPrograms = false;
  for (size_t i = 0; i < words.size(); ++i) {
    isPastPrograms = isPastPrograms || words[i].starts_with('-');
    if (!isPastPrograms) words[i] = withoutLink(words[i]);
    const std::string name = words[i].substr(0, words[i].find('='));
    if (name != "-ccbin" && name != "--compiler-bindir") continue;
    if (name != words[i]) {
      mendHostCompiler(words, i, name.size() + 1);
    } else if (++i < words.size()) {
      mendHostCompiler(words, i, 0);
    }
  }
  return words;
}

}  // namespace kflags
