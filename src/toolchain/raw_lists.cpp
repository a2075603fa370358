// Parses and edits the manifest's raw lists of compiler arguments, such as `host` and `link`.
#include <utility>

#include "kflags/toolchain/argument_meaning.h"

namespace kflags {
namespace {

// Parses `lines`, each of which may hold several words. An argument's `first` and `last` are
// indices of `lines`.
std::vector<Argument> parseLines(Tool tool, const Strings& lines, Quoting quoting) {
  Strings words;
  std::vector<size_t> origins;
  for (size_t i = 0; i < lines.size(); ++i) {
    extend(words, splitCommandLine(lines[i], quoting));
    origins.resize(words.size(), i);
  }
  std::vector<Argument> arguments = parseCommand(tool, words).arguments;
  for (Argument& one : arguments) {
    one.first = origins[one.first];
    one.last = origins[one.last];
  }
  return arguments;
}

// Removes the dropped arguments from `items`; `command` was parsed from one word for each item. A
// word that is spelt anew gets the location of the first dropped argument.
void dropFrom(std::vector<OptionItem>& items, const ParsedCommand& command,
              const std::function<bool(const Argument&)>& isDropped) {
  const auto first = std::ranges::find_if(command.arguments, isDropped);
  if (first == command.arguments.end()) return;
  const std::vector<OptionItem> before = std::exchange(items, {});
  for (const std::string& word : command.without(isDropped)) {
    const auto at =
        static_cast<size_t>(std::ranges::find(command.words, word) - command.words.begin());
    items.push_back(at < before.size() ? before[at]
                                       : OptionItem{word, before[first->last].where, true});
  }
}

}  // namespace

bool hasRawArguments(const Options& options) {
  return std::ranges::any_of(kBackends, [&](Backend backend) {
    return !options[rawListOf(backend).value_or(Option::kHost)].empty();
  });
}

std::vector<Argument> parseRawOption(Option list, const Strings& words) {
  std::vector<Argument> arguments;
  if (list == Option::kHost || list == Option::kNvcc) {
    arguments = parseCommand(list == Option::kHost ? Tool::kGcc : Tool::kNvcc, words).arguments;
    // What GCC takes for an input may be an option of cl.exe.
    Strings slashed(words.size());
    for (const Argument& one : arguments) {
      if (one.role() == Role::kInput) append(slashed[one.last], ' ', windowsQuote(one.value));
    }
    extend(arguments, parseLines(Tool::kMsvc, slashed, Quoting::kMicrosoft));
  } else if (list == Option::kOpencl) {
    arguments = parseLines(Tool::kOpencl, words, Quoting::kPosix);  // It gets them as one string.
  } else if (const std::optional<Backend> reader = readerOf(list)) {
    arguments = parseCommand(factsOf(*reader).tool, words).arguments;
  }
  return arguments;
}

bool setsCompilersApart(Option list, const Argument& argument) {
  const std::optional<Option> owner = ownerOf(argument);
  if (!owner) return false;
  // `host` reaches the host compiler behind nvcc too, but not nvcc's own front end.
  if (list == Option::kHost) return owner == Option::kStd;
  if (specOf(*owner).shape == OptionSpec::Shape::kArch || owner == Option::kIncludeDirs)
    return true;
  const auto isReached = [&](Backend backend) { return reaches(*owner, backend); };
  // A build has only one compiler of `.cu` files, so it is enough to count the default back ends.
  return std::ranges::count_if(backendsOf(Options()), isReached) > 1 && owner != Option::kCStd;
}

std::optional<OptionItem> takeCRuntime(Options& options, const Site& site, bool isForMsvc) {
  const auto chooses = [&](const Argument& one) {
    return one.tool == Tool::kMsvc && (isForMsvc || one.name.starts_with('/')) &&
           contains(std::array{"MD", "MDd", "MT", "MTd"},
                    one.name.substr(std::min<size_t>(1, one.name.size())));
  };
  std::optional<OptionItem> last;
  for (const auto& [list, tool] :
       {std::pair(Option::kHost, Tool::kMsvc), {Option::kNvcc, Tool::kNvcc}}) {
    Strings words;
    for (const OptionItem& item : options[list]) words.push_back(site.text(item));
    const ParsedCommand command = parseCommand(tool, words, {{}, Tool::kMsvc});
    const auto choice = std::find_if(command.arguments.rbegin(), command.arguments.rend(), chooses);
    if (choice == command.arguments.rend()) continue;
    last = OptionItem{choice->shown(), options[list][choice->last].where};
    dropFrom(options[list], command, chooses);
  }
  return last;
}

void dropOutputArguments(std::vector<OptionItem>& items, Backend host, const Site& site) {
  Strings words;
  for (const OptionItem& item : items) {
    // A variable that is not set is an error once the link needs it.
    words.push_back(item.text);
    Problems().attempt([&] { words.back() = site.text(item); });
  }
  const bool isMsvc = host == Backend::kMsvc;
  dropFrom(items,
           parseCommand(isMsvc ? Tool::kMsvcLinker : Tool::kGcc, words,
                        {filesIn(site.manifestFolder), factsOf(host).tool}),
           [](const Argument& one) {
             return (one.effects & kDescribesOutput) != 0 ||
                    (one.name == "-z" && one.value == "defs");
           });
}

}  // namespace kflags
