// Finds the words that could end a command line. A missing or broken manifest is no error.
#include "catalogue.h"

namespace kflags {
namespace {

Strings configNames(const Manifest& manifest) {
  Strings names = {std::string(kDefaultConfig)};
  for (const Config& config : manifest.configs) names.push_back(config.name);
  return names;
}

// NAME= for each switch. Once NAME= has been typed, NAME=VALUE for each of the switch's values.
Strings assignments(const Manifest& manifest, std::string_view typed) {
  Strings words;
  for (const Switch& spec : manifest.switches) {
    if (spec.derived) continue;
    const std::string start = spec.name + "=";
    if (!typed.starts_with(start)) {
      words.push_back(start);
    } else if (isBoolean(spec.type)) {
      extend(words, {start + "true", start + "false"});
    } else {
      for (const Value& value : spec.values) words.push_back(start + valueText(spec.type, value));
    }
  }
  return words;
}

Strings namesInManifest(const Manifest& manifest, const std::string& role, std::string_view typed) {
  Strings names;
  if (role == "--config" || role == "sides") names = configNames(manifest);
  if (role == "--define" || role == "switches") names = assignments(manifest, typed);
  for (const Switch& spec : manifest.switches) {
    if (role == "switch") names.push_back(spec.name);
    if (role == "--bind") extend(names, {spec.name + "=runtime", spec.name + "=compile"});
  }
  if (role == "--target" || role == "target" || role == "targets") {
    for (const Target& target : manifest.targets) names.push_back(target.name);
  }
  return names;
}

// `role` is the last name of the argument that is being typed.
Strings valuesFor(const std::string& role, std::string_view typed, const std::string& manifest) {
  if (role == "compiler") return shellSplit(join(backendNames(), " ") + " link");
  if (role == "shell") return shellSplit("bash zsh fish man");
  if (role == "action") return shellSplit("show trim clear zero check");
  if (role == "--error-format") return shellSplit("gcc msvc github");
  if (role == "--color") return shellSplit("auto always never");
  Strings names;
  if (role == "--option" || role == "--omit") {
    for (const OptionSpec& spec : optionTable())
      names.push_back(strf("{}{}", spec.key, role == "--omit" ? "" : "="));
  } else {
    Problems().attempt(
        [&] { names = namesInManifest(*loadProject(manifest).manifest, role, typed); });
  }
  return names;
}

// Which argument is being typed, and which manifest applies, according to the finished words.
struct Position {
  Position(const Strings& words, const std::vector<ArgumentEntry>& arguments) {
    size_t positionals = 0;
    for (size_t i = 2; i < words.size(); ++i) {
      const auto named = std::find_if(arguments.begin(), arguments.end(), [&](const auto& entry) {
        return !entry.kind.empty() && contains(entry.names, words[i]);
      });
      if (named == arguments.end()) {
        positionals += words[i].starts_with('-') ? 0 : 1;
      } else if (++i == words.size()) {
        role = named->names.back();
        return;
      } else if (named->names.back() == "--manifest") {
        manifest = words[i];
      }
    }
    for (const ArgumentEntry& entry : arguments) {
      if (entry.isPositional() && role.empty() && (entry.repeats || positionals-- == 0))
        role = entry.names[0];
    }
  }

  std::string role;
  std::string manifest;
};

Strings candidates(const Strings& words, const std::string& typed) {
  Strings found;
  std::vector<ArgumentEntry> arguments = commonArguments();
  for (const CommandEntry& command : allCommands()) {
    if (words.size() == 1) found.emplace_back(command.name);
    if (words.size() > 1 && words[1] == command.name) extend(arguments, argumentsOf(command));
  }
  if (words.size() <= 1 || contains(words, "--")) return found;
  const Position position(words, arguments);
  std::string start;  // What stays before the name: a joined option, or the items of a list.
  std::string role = position.role;
  if (typed.starts_with("-D")) {
    start = "-D";
    role = "--define";
  } else if (typed.starts_with('-')) {
    for (const ArgumentEntry& entry : arguments) extend(found, entry.names);
    return found;
  } else if (!has(typed, "=")) {
    start = typed.substr(0, typed.rfind(',') + 1);
  }
  for (const std::string& value : valuesFor(role, typed.substr(start.size()), position.manifest))
    found.push_back(start + value);
  return found;
}

}  // namespace

Strings completions(std::string_view line) {
  Strings words = shellSplit(strf("{}_", line));  // So the last word is there even if it is empty.
  const std::string typed = words.back().substr(0, words.back().size() - 1);
  words.pop_back();
  Strings found = candidates(words, typed);
  // The shells put these on the command line, and not all of them quote.
  std::erase_if(found, [&](const std::string& word) {
    return !word.starts_with(typed) || shellQuote(word) != word;
  });
  return found;
}

}  // namespace kflags
