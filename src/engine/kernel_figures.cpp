// Parses the output of `ptxas -v`.
#include "kernel_figures.h"

#include "kflags/support/elf.h"

#include <charconv>

namespace kflags {
namespace {

// The sum of the numbers that stand before `unit`, as in "16 bytes smem".
int64_t amountOf(std::string_view line, std::string_view unit) {
  int64_t sum = 0;
  for (size_t at = 0; (at = line.find(unit, at + 1)) != std::string_view::npos;) {
    int64_t number = 0;
    std::from_chars(line.data() + line.rfind(' ', at - 1) + 1, line.data() + at, number);
    sum += number;
  }
  return sum;
}

}  // namespace

void readKernelFigures(std::string_view messages, const std::string& source,
                       std::vector<KernelFigures>& kernels) {
  int64_t moduleConstants = 0;
  std::string symbol;
  bool describesKernel = false;  // Device functions get a line of spills too.
  while (!messages.empty()) {
    const std::string_view line = trim(takeLine(messages));
    const std::vector<std::string_view> quoted = split(line, '\'');
    if (has(line, " bytes gmem")) {
      moduleConstants = amountOf(line, " bytes cmem");
    } else if (has(line, "Compiling entry function") && quoted.size() >= 4) {
      symbol = quoted[1];
      kernels.push_back({demangled(symbol), source, std::string(quoted[3])});
    } else if (has(line, "Function properties for ")) {
      describesKernel = !symbol.empty() && line.ends_with(" " + symbol);
    } else if (describesKernel && has(line, " bytes spill stores")) {
      kernels.back().spillStores = amountOf(line, " bytes spill stores");
      kernels.back().spillLoads = amountOf(line, " bytes spill loads");
    } else if (!symbol.empty() && has(line, ": Used ")) {
      kernels.back().registers = amountOf(line, " registers");
      kernels.back().shared = amountOf(line, " bytes smem");
      kernels.back().constant = amountOf(line, " bytes cmem") + moduleConstants;
      symbol.clear();
    }
  }
}

}  // namespace kflags
