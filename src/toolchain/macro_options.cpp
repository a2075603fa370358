// The macros that an argument defines or undefines, as the preprocessor gets them.
#include "kflags/toolchain/argument_meaning.h"
#include "nvcc/nvcc_quoting.h"

namespace kflags {
namespace {

using Passage = MacroOption::Passage;

MacroOption splitDefinition(std::string_view text, Tool tool) {
  const size_t equals = text.find(tool == Tool::kMsvc && !has(text, "=") ? '#' : '=');
  const std::string_view head = trim(text.substr(0, equals));
  const std::string_view name = head.substr(0, head.find('('));
  MacroOption macro{std::string(name), std::string(head.substr(name.size()))};
  if (equals != std::string_view::npos) macro.body = text.substr(equals + 1);
  return macro;
}

std::vector<MacroOption> macrosThroughNvcc(const Argument& argument) {
  const std::string& written = argument.value;
  Strings items = argument.values;
  // `-DA=1,B=2` and `-DA,B` are lists on purpose; `-DA=x,y` has lost a part of its value.
  const auto isDefinition = [&](const std::string& item) {
    return isIdentifier(item.substr(0, item.find('='))) && has(item, "=") == has(items[0], "=");
  };
  if (!std::all_of(items.begin(), items.end(), isDefinition)) items.resize(1);
  std::vector<MacroOption> macros;
  for (const std::string& item : items) {
    const std::optional<std::string> received = argument.isOnWindows ? item : afterNvccShell(item);
    MacroOption& macro = macros.emplace_back(splitDefinition(received.value_or(item), Tool::kNvcc));
    if (received && (items.size() > 1 || *received == written)) continue;
    const bool deliberate = argument.values.size() == 1 &&
                            (has(written, "\\,") || has(written, "\\$") || has(written, "=\\\""));
    macro.passage = !received    ? Passage::kExpanded
                    : deliberate ? Passage::kEscaped
                                 : Passage::kMangled;
    macro.written = written;
  }
  return macros;
}

}  // namespace

std::vector<MacroOption> macrosOf(const Argument& argument) {
  if (argument.role() != Role::kDefine && argument.role() != Role::kUndefine) return {};
  if (argument.values.empty()) return {};
  if (argument.tool == Tool::kNvcc) return macrosThroughNvcc(argument);
  return {splitDefinition(argument.value, argument.tool)};
}

Strings macroNamesOf(const Argument& argument) {
  if (argument.role() != Role::kDefine && argument.role() != Role::kUndefine) return {};
  Strings names;
  for (const std::string& value : argument.values) {
    names.push_back(splitDefinition(value, argument.tool).name);
    if (has(value, "(")) break;
  }
  return names;
}

Strings impliedMacrosOf(const Argument& argument) {
  static const std::map<std::string, Strings> kMacros = {
      {"-fopenmp", {"_OPENMP"}},
      {"-openmp", {"_OPENMP"}},
      {"/openmp", {"_OPENMP"}},
      {"-qopenmp", {"_OPENMP"}},
      {"-fopenacc", {"_OPENACC"}},
      {"-ffast-math", {"__FAST_MATH__"}},
      {"-Ofast", {"__FAST_MATH__"}},
      {"-mavx", {"__AVX__"}},
      {"-mavx2", {"__AVX__", "__AVX2__"}},
      {"-mavx512f", {"__AVX__", "__AVX2__", "__AVX512F__"}}};
  const std::string word = argument.shown();
  const auto found = kMacros.find(word.substr(0, word.find_first_of("=:")));
  return found != kMacros.end() ? found->second : Strings();
}

}  // namespace kflags
