// Interprets parsed arguments: which macros they set, and which manifest keys express them.
#include "kflags/toolchain/argument_meaning.h"

#include <utility>

#include "kflags/support/files.h"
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

// Adds each `sm_90` and `compute_90` of a list to `archs`. Returns false, and adds none, if an
// entry is no architecture.
bool addCodes(std::string_view codes, Strings& archs) {
  Strings added = archs;
  for (const std::string_view piece : split(codes, ',')) {
    std::string code(piece.substr(piece.starts_with("code=") ? 5 : 0));
    std::erase_if(code, std::not_fn(isWordChar));
    const std::optional<Arch> arch = Arch::parse(code);
    if (!arch) return false;
    const auto other = std::find(added.begin(), added.end(),
                                 arch->number + (arch->machineCode ? "-virtual" : "-real"));
    if (other != added.end()) {
      *other = arch->number;
    } else {
      addOnce(added, arch->number + (arch->machineCode ? "-real" : "-virtual"));
    }
  }
  archs = std::move(added);
  return true;
}

bool addArchitectures(const Argument& argument, Strings& archs) {
  const std::string& value = argument.value;
  if (!has(argument.name, "arch")) {
    const size_t start = has(value, "code=") ? value.find("code=") : 0;
    const std::string codes = replaceAll(value.substr(start), "lto_", "sm_");
    // No key says that code for one architecture is made from the PTX of another.
    Strings own;
    const auto isOfItsPtx = [&](const std::string& arch) {
      return start == 0 || has(value, strf("compute_{},code=", arch.substr(0, arch.find('-'))));
    };
    return addCodes(codes, own) && std::ranges::all_of(own, isOfItsPtx) && addCodes(codes, archs);
  }
  const std::vector<std::string_view> names = split(value, ',');  // clang takes several.
  if (!std::ranges::all_of(names, [](auto name) { return Arch::parse(name).has_value(); }))
    return false;
  for (const std::string_view name : names)
    addOnce(archs, std::string(name.substr(name.starts_with("sm_") ? 3 : 0)));
  return true;
}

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

std::string standardOf(const Argument& argument) {
  const std::string& value = argument.value;
  const std::string version =
      value.substr(std::min(value.size(), value.find_first_not_of("cgnu+")));
  const std::map<std::string, std::string> drafts = {{"0x", "11"}, {"1y", "14"}, {"1z", "17"},
                                                     {"2a", "20"}, {"2b", "23"}, {"2x", "23"}};
  return drafts.contains(version) ? drafts.at(version) : version;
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

std::optional<Product> productOf(const Argument& argument) {
  for (const Product product :
       {Product::kPtx, Product::kCubin, Product::kFatbin, Product::kOptixIr}) {
    if (argument.role() == Role::kProduct && argument.name.ends_with(productArgument(product)))
      return product;
  }
  return std::nullopt;
}

std::optional<Option> ownerOf(const Argument& argument) {
  const std::string_view key = argument.facts->key;
  if (key.empty() || argument.isForOnePass()) return std::nullopt;
  if (key == "arch" && argument.value.starts_with("gfx")) return Option::kHipArch;
  if (argument.role() == Role::kStandard && !has(argument.value, "++")) return Option::kCStd;
  return findOption(key.substr(0, key.find('=')), {}).id;
}

bool addOwnedValue(const Argument& argument, OptionValues& values) {
  const std::optional<Option> owner = ownerOf(argument);
  if (!owner) return false;
  if (owner == Option::kHipArch) {
    return Problems().attempt([&] {
      for (const OptionItem& item : hipArchList({argument.value, {}}))
        addOnce(values[*owner], item.text);
    });
  }
  if (owner == Option::kArch) {
    const bool isSaid = addArchitectures(argument, values[*owner]);
    if (isSaid && has(argument.value, "lto_")) values[Option::kDeviceLto] = {"true"};
    return isSaid;
  }
  const OptionSpec& spec = specOf(*owner);
  const std::string_view key = argument.facts->key;
  const std::string value = has(key, "=") ? std::string(key.substr(key.find('=') + 1))
                            : argument.role() == Role::kStandard ? standardOf(argument)
                                                                 : argument.value;
  const bool fits = spec.shape != OptionSpec::Shape::kBool || value == "true" || value == "false";
  if (!fits || !Problems().attempt([&] { checkedItems(spec, {value, {}}); })) return false;
  if (spec.shape != OptionSpec::Shape::kList) values[*owner].clear();
  values[*owner].push_back(value);
  return true;
}

OptionValues ownedValues(const std::vector<Argument>& arguments) {
  OptionValues values;
  for (const Argument& argument : arguments) addOwnedValue(argument, values);
  return values;
}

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

HeaderOrder separateForcedHeaders(const ParsedCommand& command) {
  HeaderOrder order;
  order.options =
      command.without([](const Argument& one) { return one.role() == Role::kForcedHeader; });
  order.forcedHeaders = valuesOf(command.arguments, Role::kForcedHeader);
  for (const Argument& argument : command.arguments) {
    order.hasUnreadFile = order.hasUnreadFile || argument.isUnreadFile();
    order.readsMacrosFirst = order.readsMacrosFirst || argument.role() == Role::kForcedMacros;
  }
  return order;
}

}  // namespace kflags
