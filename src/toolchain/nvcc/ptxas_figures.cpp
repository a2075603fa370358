// Gets each kernel's registers and memory from `ptxas -v`, apart from a compile's other messages.
#include <array>

#include "gpu_drivers.h"
#include "kflags/support/files.h"
#include "kflags/toolchain/argument_meaning.h"

namespace kflags {

bool runsQuietPtxas(const CompileCommand& command) {
  const auto asks = [](const Argument& one) {
    return isForDeviceTools(one) &&
           contains(std::array{"-v", "--verbose", "-res-usage", "--resource-usage"}, one.name);
  };
  return command.product != Product::kPtx && command.product != Product::kOptixIr &&
         std::ranges::none_of(command.allArguments(), asks);
}

std::string takeFigures(std::string& messages) {
  constexpr std::array kSigns = {
      " bytes gmem", "Compiling entry function", "Function properties for",
      ": Used ",     "Compile time = ",          ": Overriding "};
  std::string figures;
  std::string others;
  for (std::string_view rest = messages; !rest.empty();) {
    const std::string_view line = takeLine(rest);
    const bool isFigure =
        line.starts_with("ptxas info")
            ? std::ranges::any_of(kSigns, [&](const char* sign) { return has(line, sign); })
            : !figures.empty() && has(line, " bytes stack frame, ");
    append(isFigure ? figures : others, line, '\n');
  }
  if (!figures.empty()) messages = std::move(others);
  return figures;
}

std::string ptxFigures(const Toolkit& toolkit, const std::string& path, bool isRelocatable) {
  const std::string ptx = tryReadFile(path).value_or("");
  const size_t start = ptx.find("sm_", ptx.find("\n.target "));
  if (start == std::string::npos) return "";
  const std::string arch = ptx.substr(start, ptx.find_first_of(", \r\n", start) - start);
  const TempFolder scratch{scratchParent()};
  Strings args = {toolkit.program("ptxas"), "-v", "-arch=" + arch, path, "-o",
                  scratch / "unit.cubin"};
  if (isRelocatable) args.emplace_back("-c");
  return runProcess({args}).output;
}

}  // namespace kflags
