#include "launch_log.h"

#include "database.h"

namespace kflags {
namespace {

struct LoggedCommand {
  std::string folder;
  Json arguments;
  std::vector<Json> sources;
  Location where;
};

// Makes the places in a line that was parsed by itself point into the log.
void placeInLog(Json& json, const Document& log, size_t lineStart) {
  json.where = log.at(lineStart + json.where.offset, json.where.length);
  json.keyWhere = {};
  for (Json& item : json.items) placeInLog(item, log, lineStart);
}

std::optional<LoggedCommand> readLogLine(std::string_view line, const Document& log,
                                         Console& console) {
  const auto start = static_cast<size_t>(line.data() - log.text().data());
  std::string version = "1";
  try {
    Json json = parseJson(Document(log.name(), std::string(line)));
    placeInLog(json, log, start);
    version = json["version"].text;
    if (version == "1" && !json["arguments"].strings().empty())
      return LoggedCommand{json["folder"].text, json["arguments"], json["sources"].items,
                           json.where};
  } catch (const Error&) {
    // The warning below says it.
  }
  if (version != "1") {
    throw Error(log.at(start),
                strf("this kflags cannot read version {} of the launcher's log", version),
                "upgrade kflags, or record the build again");
  }
  console.report({log.at(start), "this line is no command of the launcher's log, so it is left out",
                  "", Severity::kWarning});
  return std::nullopt;
}

// CMake and Meson try the compilers in folders of their own, which they leave behind.
bool isOfProject(const LoggedCommand& command) {
  const auto exists = [&](const Json& source) {
    return statusOf(pathFrom(command.folder, source.text)).isFile();
  };
  return statusOf(command.folder).isFolder() && !has(command.folder, "/CMakeFiles/") &&
         !has(command.folder, "/meson-private") && std::ranges::all_of(command.sources, exists);
}

Json memberOf(const char* key, Json value) {
  value.key = key;
  return value;
}

Json textAt(std::string text, Location where) {
  return {Json::Kind::kString, std::move(text), {}, where, {}, {}};
}

}  // namespace

bool isLaunchLog(const Document& document) {
  std::string_view text = document.text();
  const std::string_view line = takeLine(text);
  return line.starts_with('{') && has(line, "\"version\"") && has(line, "\"arguments\"");
}

Json entriesOfLaunchLog(const Document& document, Console& console) {
  Json entries{Json::Kind::kArray, {}, {}, document.at(0), {}, {}};
  std::map<std::pair<std::string, std::string>, size_t> places;
  for (const std::string_view line : split(document.text(), '\n')) {
    if (trim(line).empty()) continue;
    std::optional<LoggedCommand> command = readLogLine(line, document, console);
    if (!command || !isOfProject(*command)) continue;
    const std::vector<ForeignCommand> chain = ForeignCommand::chain(command->arguments.strings());
    if (chain.empty()) continue;
    const std::vector<Argument> arguments = chain[0].parse(filesIn(command->folder), "").arguments;
    if (std::ranges::any_of(arguments, makesNoCode)) continue;
    const Strings outputs = valuesOf(arguments, Role::kOutput);
    const std::string output = pathFrom(command->folder, outputs.empty() ? "." : outputs.back());
    // A link has no source, and a query such as --version has no input either.
    if (command->sources.empty() && !valuesOf(arguments, Role::kInput).empty())
      command->sources.push_back(textAt("", command->where));
    for (const Json& source : command->sources) {
      const auto [place, isNew] = places.try_emplace(
          {output, pathFrom(command->folder, source.text)}, entries.items.size());
      if (isNew) entries.items.emplace_back();
      entries.items[place->second] = {
          Json::Kind::kObject,
          {},
          {memberOf("directory", textAt(command->folder, command->where)),
           memberOf("arguments", command->arguments), memberOf("file", source)},
          command->where,
          {},
          {}};
    }
  }
  return entries;
}

}  // namespace kflags
