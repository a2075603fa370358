// What kflags knows of each compiler's own options. The tables are in each compiler's folder.
#pragma once

#include <cstdint>
#include <span>

#include "kflags/support/text.h"

namespace kflags {

// A program that reads arguments. Those after kOpencl are no compilers.
enum class Tool : uint8_t {
  kNvcc,
  kGcc,  // And clang.
  kMsvc,
  kNvrtc,
  kOpencl,
  kPreprocessor,
  kAssembler,
  kLinker,
  kMsvcLinker,
  kDeviceTool,  // ptxas, nvlink, fatbinary or cudafe++.
};

// GCC and clang share one table of options, but do not agree on what all of them do.
enum class Family : uint8_t { kGccAndClang, kGcc, kClang };

enum class Arity : uint8_t {
  kNone,
  kJoined,  // -std=c++17: the rest of the word, which may be empty.
  kNext,    // -arch sm_80, or -arch=sm_80.
  kEither,  // -Idir, or -I dir.
};

enum class Role : uint8_t {
  kPlain,  // It changes code or messages, and nothing else.
  kUnknown,
  kInput,
  kOutput,
  kMode,     // -c, -E: how far the compiler goes.
  kProduct,  // -ptx, -cubin.
  kLanguage,
  kStandard,
  kDefine,
  kUndefine,
  kIncludeFolder,
  kSystemFolder,
  kForcedHeader,
  kForcedMacros,  // -imacros, which is read before every forced header.
  kDependencies,  // It asks for a dependency file, or changes what that lists.
  kLibrary,
  kLibraryFolder,
  kForwardsUnknown,  // nvcc hands what it does not know to the host compiler.

  // The value of each of these holds more arguments.
  kResponseFile,
  kToHost,
  kToCompiler,
  kToPreprocessor,
  kToAssembler,
  kToLinker,
  kToDeviceTool,
};

// What an option does to a step's inputs and outputs. They combine with `|`.
enum Effect : uint32_t {
  kRecordsFolder = 1 << 0,   // The output holds the folder that the compiler ran in.
  kKeepsUnused = 1 << 1,     // The output may show a switch that no code reads.
  kChangesText = 1 << 2,     // Preprocessed text is no longer what is compiled.
  kChangesLexing = 1 << 3,   // Sources are not read as ASCII text under the usual rules.
  kWritesMore = 1 << 4,      // It writes further files, or records its command or output.
  kReadsPath = 1 << 5,       // It reads a file or folder that it names.
  kReadsUnseen = 1 << 6,     // It reads files that nothing lists.
  kAsksMachine = 1 << 7,     // Its meaning depends on this machine's CPU or GPU.
  kForDeviceLink = 1 << 8,   // The device link needs it too.
  kUsesProfile = 1 << 9,     // GCC names a profile after the object.
  kRecordsLines = 1 << 10,   // The output holds lines or columns, as it does under kRecordsFolder.
  kReadsComments = 1 << 11,  // Any byte of a source may change the output or the warnings.
  kJudgesMacros = 1 << 12,   // It warns of macros that nothing uses.
  kWarnsOfUndefined = 1 << 13,  // It warns of undefined names in an #if.
  kRejectsNvccCode = 1 << 14,   // The host code that nvcc generates cannot be built with it.
  kDescribesOutput = 1 << 15,  // It is about the file that a link makes, not about what that needs.
  kChangesMath = 1 << 16,      // It changes floating-point results.
  kSeesPrecompiled = 1 << 17,  // A precompiled header may change its output or its warnings.
};
using Effects = unsigned;

inline constexpr Effects kUnknownEffects = kRecordsFolder | kKeepsUnused | kWritesMore | kReadsPath;

struct OptionFacts {
  std::string_view names;  // Space-separated: aliases, or options with the same facts.
  Arity arity = Arity::kNone;
  Role role = Role::kPlain;
  Effects effects = 0;

  // The manifest key that expresses the option. With "optimize", the key takes the option's value;
  // "debug=true" states the value too.
  std::string_view key = {};

  // The compilers for which this row holds. A compiler that rejects the option may be among them.
  Family family = Family::kGccAndClang;
};

using OptionRows = std::span<const OptionFacts>;
OptionRows optionRows(Tool tool);

}  // namespace kflags
