#include "kflags/toolchain/abi_options.h"

#include "kflags/support/files.h"

namespace kflags {
namespace {

struct AbiAlternative {
  std::string_view options;  // Between spaces, and with a dash for cl.exe's slash.
  std::string_view macros = {};
  bool needs32Bits = false;     // Other targets take it for the default.
  bool isUnsignedChar = false;  // Some targets have it as their default.
};

struct AbiSetting {
  std::string_view subject;
  AbiChoice::Harm harm;
  std::vector<AbiAlternative> alternatives;  // The first is the default on x86.
  bool isOnlyForWideCharacters = false;
};

const std::vector<AbiSetting>& abiSettingsOf(Tool host) {
  using enum AbiChoice::Harm;
  // clang-format off
  static const std::vector<AbiSetting> kMsvc = {
    {"the C runtime library", kLink,
     {{"-MT", "_MT"}, {"-MTd", "_MT _DEBUG"}, {"-MD", "_MT _DLL"}, {"-MDd", "_MT _DLL _DEBUG"}}},
    // No type needs more than 8 bytes unless it asks for them, and then /Zp has no say.
    {"the packing of structs", kLayout, {{"-Zp16 -Zp8"}, {"-Zp4"}, {"-Zp2"}, {"-Zp1 -Zp"}}},
    {"the sign of char", kLayout, {{""}, {"-J", "_CHAR_UNSIGNED"}}},
    {"the size of enums", kLayout, {{"-Zc:enumTypes-"}, {"-Zc:enumTypes"}}},
    {"the layout of virtual bases", kLayout, {{"-vd1"}, {"-vd0"}, {"-vd2"}}},
    {"the size of pointers to members", kLayout, {{"-vmb"}, {"-vmg"}}},
    {"the type of wchar_t", kLink,
     {{"-Zc:wchar_t", "_NATIVE_WCHAR_T_DEFINED _WCHAR_T_DEFINED"}, {"-Zc:wchar_t-"}}, true},
    {"the calling convention", kLink, {{"-Gd"}, {"-Gv"}, {"-Gz", "", true}, {"-Gr", "", true}}},
    {"AddressSanitizer's containers", kLink, {{""}, {"-fsanitize=address", "__SANITIZE_ADDRESS__"}}},
    {"run-time type information", kOnlyMacros, {{"-GR", "_CPPRTTI"}, {"-GR-"}}},
    {"exceptions", kOnlyMacros,
     {{"-EHs- -EHs-c- -EHa-"}, {"-EHsc -EHs -EHa -EHac -EHsc- -EHscr -GX", "_CPPUNWIND"}}},
    {"run-time checks", kOnlyMacros, {{""}, {"-RTC1 -RTCs -RTCu -RTCc -RTCsu", "__MSVC_RUNTIME_CHECKS"}}},
    {"control flow guard", kOnlyMacros, {{"-guard:cf-"}, {"-guard:cf", "_CONTROL_FLOW_GUARD"}}},
    {"floating point", kOnlyMacros,
     {{"-fp:precise", "_M_FP_PRECISE"}, {"-fp:fast", "_M_FP_FAST"}, {"-fp:strict", "_M_FP_STRICT"}}},
    {"the instruction set", kOnlyMacros,
     {{"-arch:SSE2"}, {"-arch:AVX", "__AVX__"}, {"-arch:AVX2", "__AVX__ __AVX2__"},
      {"-arch:AVX512", "__AVX__ __AVX2__ __AVX512F__ __AVX512BW__ __AVX512CD__ __AVX512DQ__ __AVX512VL__"}}},
  };
  static const std::vector<AbiSetting> kGcc = {
    {"the packing of structs", kLayout,
     {{"-fno-pack-struct"}, {"-fpack-struct=8"}, {"-fpack-struct=4"}, {"-fpack-struct=2"},
      {"-fpack-struct -fpack-struct=1"}}},
    {"the sign of char", kLayout,
     {{"-fsigned-char -fno-unsigned-char"}, {.options = "-funsigned-char -fno-signed-char", .isUnsignedChar = true}}},
    {"the size of enums", kLayout, {{"-fno-short-enums"}, {"-fshort-enums"}}},
    {"the size of wchar_t", kLayout, {{"-fno-short-wchar"}, {"-fshort-wchar"}}},
  };
  // clang-format on
  return host == Tool::kMsvc ? kMsvc : kGcc;
}

// The parts of the target's triple, from --target or from a name such as aarch64-linux-gnu-g++.
// Empty if the command shows none.
Strings tripleOf(const std::string& compiler, const std::vector<Argument>& arguments) {
  Strings triple;
  const auto take = [&](const std::string& name) {
    const std::vector<std::string_view> parts = split(fileName(name), '-');
    if (parts.size() >= 3 &&
        isOneOf(parts[1], "linux none pc unknown w64 windows conda redhat poky"))
      triple = Strings(parts.begin(), parts.end());
  };
  take(compiler);
  for (const Argument& argument : arguments) {
    if (isOneOf(argument.name, "-ccbin --compiler-bindir -target --target --target="))
      take(argument.value);
  }
  return triple;
}

}  // namespace

WordSize wordSizeOf(const std::string& compiler, const std::vector<Argument>& arguments) {
  const Strings triple = tripleOf(compiler, arguments);
  bool is32 = triple.empty() ? sizeof(void*) == 4 : !has(triple[0], "64") && triple[0] != "s390x";
  for (const Argument& argument : arguments) {
    const bool isMachine = argument.tool == Tool::kNvcc && isOneOf(argument.name, "-m --machine");
    const std::string word = isMachine ? "-m" + argument.value : argument.shown();
    if (isOneOf(word, "-m32 -m31 -m64")) is32 = word != "-m64";
  }
  return is32 ? WordSize::k32 : WordSize::k64;
}

std::optional<bool> hasUnsignedChar(const std::string& compiler,
                                    const std::vector<Argument>& arguments) {
  const Strings triple = tripleOf(compiler, arguments);
  if (triple.empty()) return std::nullopt;
  const auto startsTriple = [&](std::string_view start) { return triple[0].starts_with(start); };
  return !contains(triple, "w64") && !contains(triple, "windows") &&
         std::ranges::any_of(split("aarch64 arm powerpc ppc riscv s390", ' '), startsTriple);
}

std::vector<AbiChoice> abiChoicesOf(Tool host, AbiTarget target,
                                    const std::vector<Argument>& arguments) {
  const bool is32 = target.size == WordSize::k32;
  std::vector<std::pair<std::string, const Argument*>> dashed;
  for (const Argument& argument : arguments) {
    // nvcc can be told to pass on what starts with a slash, which is otherwise an input to it.
    const bool hasSlash = host == Tool::kMsvc && argument.shown().starts_with('/');
    if (hasSlash || argument.tool == host)
      dashed.emplace_back(hasSlash ? "-" + argument.shown().substr(1) : argument.shown(),
                          &argument);
  }
  std::vector<AbiChoice> choices;
  if (host == Tool::kGcc) {
    choices.push_back({"the size of pointers",
                       AbiChoice::Harm::kLayout,
                       is32 ? 1U : 0U,
                       is32 ? "-m32" : "-m64",
                       !is32,
                       {}});
  }
  for (const auto& [subject, harm, alternatives, isOnlyForWide] : abiSettingsOf(host)) {
    const size_t first =
        target.hasUnsignedChar && alternatives.back().isUnsignedChar ? alternatives.size() - 1 : 0;
    std::string usual(alternatives[first].options.substr(0, alternatives[first].options.find(' ')));
    if (host == Tool::kMsvc && !usual.empty()) usual[0] = '/';
    AbiChoice& choice =
        choices.emplace_back(AbiChoice{subject, harm, first, usual, true, {}, isOnlyForWide});
    for (const auto& [word, argument] : dashed) {
      for (size_t i = 0; i < alternatives.size(); ++i) {
        if (isOneOf(word, alternatives[i].options) && (is32 || !alternatives[i].needs32Bits))
          choice = {subject, harm, i, argument->shown(), false, {}, isOnlyForWide};
      }
    }
    for (const std::string_view macro : split(alternatives[choice.index].macros, ' ')) {
      if (!macro.empty()) choice.macros.emplace_back(macro);
    }
  }
  return choices;
}

bool changesTypes(const Argument& argument) {
  const std::string option = argument.shown();
  const auto hasOption = [&](const AbiSetting& setting) {
    return std::ranges::any_of(setting.alternatives, [&](const AbiAlternative& one) {
      return isOneOf(option, one.options);
    });
  };
  return std::ranges::any_of(abiSettingsOf(Tool::kGcc), hasOption) ||
         startsWithAny(option,
                       "-m32 -mx32 -mlong-double- -mms-bitfields -malign-double "
                       "-funsigned-bitfields -fabi-version= -fclang-abi-compat=");
}

bool choosesInstructions(std::string_view option) {
  return option.starts_with("-m") && !option.starts_with("-mtune=") &&
         !isOneOf(option, "-m31 -m32 -m64 -mx32");
}

}  // namespace kflags
