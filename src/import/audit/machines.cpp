#include "machines.h"

#include "kflags/toolchain/abi_options.h"
#include "unit_compiler.h"

namespace kflags {
namespace {

bool choosesTarget(const Argument& argument) {
  return argument.tool == Tool::kGcc && (isOneOf(argument.name, "-target --target --target=") ||
                                         isOneOf(argument.shown(), "-m31 -m32 -m64 -mx32"));
}

Strings machineOptionsOf(const DatabaseUnit& unit) {
  Strings options;
  for (const Argument& argument : unit.others) {
    const bool isForHostPass = argument.name == "-Xarch_host";
    const std::string word = isForHostPass ? argument.value : argument.shown();
    const bool isForHost = argument.tool == Tool::kGcc || argument.tool == Tool::kMsvc;
    if (isForHost && choosesInstructions(word) && (isForHostPass || argument.words.size() == 1))
      options.push_back(word);
  }
  return options;
}

// Empty if the compiler gives no answer. cl.exe and clang-cl have no -dM.
MacroValues predefinedWith(const DatabaseUnit& unit, Strings options) {
  for (const Argument& argument : unit.others) {
    if (choosesTarget(argument)) extend(options, argument.words);
  }
  // nvcc hands the options to a shell, which must find nothing to expand.
  const auto isPlain = [](const std::string& word) { return shellQuote(word) == word; };
  if (takesMsvcOptions(unit) || !std::ranges::all_of(options, isPlain)) return {};
  options.emplace_back("-dM");
  if (fileName(unit.compiler) == "nvcc_wrapper") {
    options.emplace_back("--host-only");
  } else if (unit.backend == Backend::kNvcc || fileName(unit.compiler) == "nvcc") {
    for (std::string& option : options) option.insert(0, "-Xcompiler=");
  } else if (unit.language != Language::kC) {
    extend(options, {"-x", "c++"});  // hipcc would otherwise list the macros of a device pass too.
  }
  const std::string listing =
      preprocessedBy(unit, options, unit.language == Language::kC ? "a.c" : "a.cpp", "")
          .value_or("");
  constexpr std::string_view kDefine = "#define ";
  MacroValues macros;
  for (std::string_view rest = listing; !rest.empty();) {
    const std::string_view line = takeLine(rest);
    const size_t space = line.find(' ', kDefine.size());
    if (line.starts_with(kDefine) && space != std::string_view::npos)
      macros.emplace(line.substr(kDefine.size(), space - kDefine.size()), line.substr(space + 1));
  }
  return macros;
}

Machine askForMachine(const DatabaseUnit& unit, const Strings& options) {
  Machine machine{options, predefinedWith(unit, options)};
  if (!machine.macros.empty()) machine.plainMacros = predefinedWith(unit, {});
  if (machine.plainMacros.empty()) return {options};
  for (const std::string& name : unit.undefined) {
    machine.macros.erase(name);
    machine.plainMacros.erase(name);
  }
  return machine;
}

}  // namespace

Machines::Machines(std::vector<DatabaseUnit>& units) {
  const bool hasBothSides = std::ranges::any_of(units, &DatabaseUnit::isCuda) &&
                            !std::ranges::all_of(units, &DatabaseUnit::isCuda);
  for (const DatabaseUnit& unit : units) {
    for (const auto& [name, macro] : unit.macros) stated_.insert(name);
  }
  for (DatabaseUnit& unit : units) {
    const Strings options = machineOptionsOf(unit);
    const Machine own =
        hasBothSides && !options.empty() ? askForMachine(unit, options) : Machine{options};
    byUnit_[&unit] =
        &machines_.try_emplace({options, own.macros, own.plainMacros}, own).first->second;
    if (own.macros.empty()) continue;
    std::erase_if(unit.impliedMacros, isTabledMachineMacro);
    for (const auto& [name, value] : own.macros) {
      if (value == "1" && (isStated(name) || isOneOf(name, "__AVX__ __AVX2__ __AVX512F__")) &&
          !own.plainMacros.contains(name))
        unit.impliedMacros.insert(name);
    }
  }
  addCompilersMacros(units);
}

bool Machines::areKnown(const DatabaseUnit* first, const DatabaseUnit* second) const {
  return !takesMsvcOptions(*first) && !takesMsvcOptions(*second) && !of(first).isUnknown() &&
         !of(second).isUnknown();
}

bool Machines::goesByTable(const DatabaseUnit* unit, const DatabaseUnit* peer) const {
  const auto isInTable = [](const std::string& option) {
    return isOneOf(option, "-mavx -mavx2 -mavx512f");
  };
  const auto takesAway = [](const std::string& option) {
    return option.starts_with("-mno-avx") || option.starts_with("-mno-sse");
  };
  return !areKnown(unit, peer) && std::ranges::none_of(of(peer).options, takesAway) &&
         (!of(unit).isUnknown() || std::ranges::all_of(of(unit).options, isInTable));
}

}  // namespace kflags
