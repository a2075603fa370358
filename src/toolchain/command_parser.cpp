// Splits a compiler's command into arguments, and writes the command back with some of them
// changed.
#include "kflags/toolchain/command_parser.h"

#include <map>
#include <utility>

#include "compiler_answers.h"
#include "kflags/support/encoding.h"
#include "kflags/support/files.h"
#include "nvcc/nvcc_quoting.h"
#include "option_lookup.h"

namespace kflags {
namespace {

constexpr int kMostResponseFiles = 50;
constexpr size_t kDeepestNesting = 8;

constexpr OptionFacts kUnknownOption{"", Arity::kNone, Role::kUnknown, kUnknownEffects};
constexpr OptionFacts kInputFile{"", Arity::kNone, Role::kInput, kReadsPath};
constexpr OptionFacts kAtFile{"@", Arity::kJoined, Role::kResponseFile, kReadsPath};

// Takes one word at a time, as an option and its value may come by separate carriers:
// `-Xlinker -Map -Xlinker out.map`.
class CommandParser {
 public:
  CommandParser(ParsedCommand& command, const ParseContext& context)
      : arguments_(command.arguments),
        context_(context),
        quoting_(command.tool == Tool::kMsvc || context.host == Tool::kMsvc ? Quoting::kMicrosoft
                                                                            : Quoting::kPosix) {}

  void takeAll(Tool tool, const Strings& words) {
    for (; position_ < words.size(); ++position_) take(tool, words[position_]);
  }

 private:
  void take(Tool tool, const std::string& word) {
    if (const auto waiting = waiting_.extract({tool, carriers_.size()})) {
      arguments_[waiting.mapped()].words.push_back(word);
      return complete(waiting.mapped(), word);
    }
    const auto [reader, match] = identify(tool, word);
    const size_t index = arguments_.size();
    Argument& argument =
        arguments_.emplace_back(Argument{match.facts, reader, word.substr(0, match.nameSize)});
    argument.words = {word};
    argument.effects = match.facts->effects;
    argument.isOnWindows = quoting_ == Quoting::kMicrosoft;
    argument.first = argument.last = position_;
    argument.carriers = carriers_;

    const Arity arity = match.facts->arity;
    std::string value = word.substr(match.nameSize);
    if (value.empty() && arity >= Arity::kNext) {
      waiting_[{tool, carriers_.size()}] = index;
      return;
    }
    if (value.starts_with('=') && (arity == Arity::kNext || reader == Tool::kNvcc))
      value.erase(0, 1);
    complete(index, value);
  }

  std::pair<Tool, OptionMatch> identify(Tool tool, std::string word) const {
    if (word == context_.source) return {tool, {&kInputFile, 0}};
    if (word.starts_with('@')) return {tool, {&kAtFile, 1}};
    if (tool == Tool::kMsvcLinker) word = lowered(word);
    const bool takesSlash =
        tool == Tool::kMsvc || (tool == Tool::kMsvcLinker && (has(word, ":") || !has(word, ".")));
    if (takesSlash && word.starts_with('/')) word[0] = '-';
    if (!word.starts_with('-')) return {tool, {&kInputFile, 0}};
    OptionMatch match =
        carriers_.empty() ? OptionMatch() : lookUpCarriedOption(carriers_.back(), word);
    if (match.facts == nullptr) match = lookUpOption(tool, word);
    if (match.facts == nullptr && tool == Tool::kPreprocessor)
      match = lookUpOption(Tool::kGcc, word);
    if (match.facts != nullptr) return {tool, match};
    if (tool == Tool::kNvcc) {
      match = lookUpOption(context_.host, word);
      if (match.facts != nullptr) return {context_.host, match};
      if (forwardsUnknown_) tool = context_.host;
    }
    return {tool, {&kUnknownOption, word.size()}};
  }

  void complete(size_t index, const std::string& value) {
    Argument& argument = arguments_[index];
    argument.last = position_;
    argument.value = value;
    argument.values = {value};
    const bool keeps = quoting_ == Quoting::kMicrosoft && argument.role() != Role::kDefine;
    if (argument.tool == Tool::kNvcc)
      argument.values = nvccListItems(value, keeps ? Backslashes::kKept : Backslashes::kDropped);
    if (argument.tool == Tool::kNvcc && argument.role() >= Role::kIncludeFolder &&
        argument.role() <= Role::kResponseFile) {
      for (std::string& path : argument.values) std::erase(path, '"');
    }
    if (!value.starts_with("native")) argument.effects &= ~kAsksMachine;
    forwardsUnknown_ = forwardsUnknown_ || argument.role() == Role::kForwardsUnknown;
    if (argument.role() == Role::kResponseFile) {
      readResponseFiles(index);
    } else if (argument.holdsArguments()) {
      passOn(index);
    }
  }

  void readResponseFiles(size_t index) {
    const Tool tool = arguments_[index].tool;
    for (const std::string& path : Strings(arguments_[index].values)) {
      const bool mayRead = context_.reader && ++responseFiles_ <= kMostResponseFiles;
      std::optional<std::string> text = mayRead ? context_.reader(path) : std::nullopt;
      if (text && isUtf16(*text)) text = fromUtf16(*text);
      if (!text) {
        arguments_[index].effects |= kReadsUnseen;
        continue;
      }
      for (const std::string& word : fileWords(tool, withoutByteOrderMark(*text))) take(tool, word);
    }
  }

  [[nodiscard]] Strings fileWords(Tool tool, std::string_view text) const {
    if (quoting_ == Quoting::kPosix)
      return tool == Tool::kNvcc ? shellSplit(text) : splitGnuResponseFile(text);
    return tool == Tool::kNvcc ? nvccExeFileWords(text) : splitCommandLine(text, quoting_);
  }

  // Some databases keep the quotes around several options, which a shell would have taken away.
  [[nodiscard]] bool isQuotedList(const std::string& item) const {
    if (!item.starts_with('"')) return false;
    const std::string first = item.substr(1, item.find(' ') - 1);
    return quoting_ == Quoting::kPosix ||
           identify(context_.host, first).second.facts->role == Role::kPlain;
  }

  void passOn(size_t index) {
    if (carriers_.size() == kDeepestNesting) {
      arguments_[index].effects |= kUnknownEffects;
      return;
    }
    const Argument carrier = arguments_[index];
    Strings words;
    if (carrier.tool == Tool::kNvcc) {
      for (std::string item : carrier.values) {
        if (isQuotedList(item)) std::erase(item, '"');
        extend(words, splitCommandLine(item, quoting_));
      }
    } else if (carrier.name.ends_with(',')) {
      for (const std::string_view word : split(carrier.value, ',')) words.emplace_back(word);
    } else {
      words = {carrier.value};
    }
    const std::array tools = {context_.host,    Tool::kGcc,    Tool::kPreprocessor,
                              Tool::kAssembler, Tool::kLinker, Tool::kDeviceTool};
    const Tool tool =
        tools[static_cast<size_t>(carrier.role()) - static_cast<size_t>(Role::kToHost)];
    const size_t firstChild = arguments_.size();
    carriers_.push_back(carrier.name);
    for (const std::string& word : words) take(tool, word);
    carriers_.pop_back();
    for (Argument& child : std::span(arguments_).subspan(firstChild)) {
      child.first = carrier.first;
      // A macro or a folder for one pass alone has no place in what kflags knows of a command.
      if (child.isForOnePass() && child.role() != Role::kPlain) {
        child.facts = &kUnknownOption;
        child.effects |= kUnknownEffects;
      }
    }
  }

  std::vector<Argument>& arguments_;
  const ParseContext& context_;
  Quoting quoting_;
  size_t position_ = 0;
  Strings carriers_;
  // Indices of the arguments that still wait for their value, by tool and depth of carriers.
  std::map<std::pair<Tool, size_t>, size_t> waiting_;
  int responseFiles_ = 0;
  bool forwardsUnknown_ = false;
};

// Wraps `words` in the argument's carriers, such as -Xcompiler, for a command of the tool `top`.
Strings respelt(const Argument& argument, Strings words, Tool top) {
  for (size_t depth = argument.carriers.size(); depth-- > 0;) {
    const std::string& carrier = argument.carriers[depth];
    Strings carried;
    for (const std::string& word : words) {
      if (carrier.ends_with(',') || carrier.ends_with(':')) {
        carried.push_back(carrier + word);
      } else if (depth == 0 && top == Tool::kNvcc) {
        carried.push_back(nvccCarrying(carrier, word));
      } else {
        extend(carried, {carrier, word});
      }
    }
    words = std::move(carried);
  }
  return words;
}

}  // namespace

Strings splitGnuResponseFile(std::string_view text) {
  Strings words;
  bool inWord = false;
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote == 0 && isSpace(c)) {
      inWord = false;
      continue;
    }
    if (!std::exchange(inWord, true)) words.emplace_back();
    if (c == '\\' && i + 1 < text.size()) {
      words.back() += text[++i];
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  return words;
}

FileReader filesIn(std::string folder) {
  return [folder = std::move(folder)](const std::string& name) {
    const std::string path = joinPath(folder, name);
    return statusOf(path).isFile() ? tryReadFile(path) : std::nullopt;
  };
}

ParsedCommand parseCommand(Tool tool, Strings words, const ParseContext& context) {
  ParsedCommand command{tool, std::move(words), {}};
  CommandParser(command, context).takeAll(command.tool, command.words);
  return command;
}

Strings ParsedCommand::without(const std::function<bool(const Argument&)>& isDropped) const {
  return rewritten([&](const Argument& one) {
    return isDropped(one) ? std::optional(Strings()) : std::nullopt;
  });
}

Strings ParsedCommand::rewritten(
    const std::function<std::optional<Strings>(const Argument&)>& replace) const {
  std::vector<std::optional<Strings>> replacements(arguments.size());
  std::ranges::transform(arguments, replacements.begin(), replace);
  const auto replacementOf = [&](const Argument& one) -> const std::optional<Strings>& {
    return replacements[&one - arguments.data()];
  };
  std::vector<bool> touched(words.size());
  const auto touches = [&](const Argument& one) {
    return std::any_of(touched.begin() + one.first, touched.begin() + one.last + 1,
                       std::identity());
  };
  for (std::vector<bool> before; before != touched;) {
    before = touched;
    for (const Argument& one : arguments) {
      if (replacementOf(one) || touches(one))
        std::fill(touched.begin() + one.first, touched.begin() + one.last + 1, true);
    }
  }
  Strings kept;
  auto next = arguments.begin();
  for (size_t position = 0; position < words.size(); ++position) {
    if (!touched[position]) kept.push_back(words[position]);
    for (; next != arguments.end() && next->first <= position; ++next) {
      const bool isOpened = next->holdsArguments() && !next->isUnreadFile();
      if (touched[next->first] && !isOpened)
        extend(kept, respelt(*next, replacementOf(*next).value_or(next->words), tool));
    }
  }
  return kept;
}

void settleFamily(Argument& argument, Family family) {
  const OptionFacts* parsed = argument.facts;
  if (parsed->family == Family::kGccAndClang || parsed->family == family) return;
  const Family other = parsed->family == Family::kGcc ? Family::kClang : Family::kGcc;
  const OptionFacts* row = lookUpOption(Tool::kGcc, argument.words[0], other).facts;
  // The command was split into arguments by the first row.
  const auto takesNext = [](const OptionFacts* one) { return one->arity >= Arity::kNext; };
  if (row == nullptr || row->role != parsed->role || takesNext(row) != takesNext(parsed))
    row = &kUnknownOption;
  if (family == other) argument.effects &= ~parsed->effects;
  argument.effects |= row->effects;
  argument.facts = row;
}

const Argument* findEffect(const std::vector<Argument>& arguments, Effects effects) {
  for (const Argument& argument : arguments) {
    if ((argument.effects & effects) != 0) return &argument;
  }
  return nullptr;
}

Strings valuesOf(const std::vector<Argument>& arguments, Role role) {
  Strings values;
  for (const Argument& argument : arguments) {
    if (argument.role() != role) continue;
    for (const std::string& value : argument.values) values.emplace_back(trim(value));
  }
  return values;
}

Strings splitCommandLine(std::string_view line, Quoting quoting) {
  return quoting == Quoting::kPosix ? shellSplit(line) : windowsSplit(line);
}

}  // namespace kflags
