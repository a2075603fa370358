#include "unit_compiler.h"

namespace kflags {

std::optional<std::string> preprocessedBy(const DatabaseUnit& unit, const Strings& options,
                                          const std::string& source, const std::string& text) {
  const auto located = [&](const std::string& program) {
    return fileName(program) == program ? program : pathFrom(unit.folder, program);
  };
  Strings command = {located(unit.compiler)};
  const OptionValues owned = ownedValues(unit.others);
  if (const auto host = owned.find(Option::kCudaHost); host != owned.end())
    extend(command, {"-ccbin", located(host->second[0])});
  extend(command, options);
  extend(command, {"-E", source});

  static std::map<std::pair<Strings, std::string>, std::optional<std::string>> answers;
  const auto [answer, isNew] = answers.try_emplace({command, text});
  if (!isNew) return answer->second;
  const TempFolder folder;
  writeFile(folder / source, text);
  ProcessResult result;
  if (Problems().attempt([&] {
        result = runProcess(withStreamsApart({command, folder.path()}));
      }) &&
      result.ok())
    answer->second = std::move(result.output);
  return answer->second;
}

}  // namespace kflags
