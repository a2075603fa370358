#include "report/macro_trail.h"

#include "kflags/scan/namespace_constants.h"

namespace kflags {
namespace {

// The words of a line, with those of the lines that continue it.
Strings wordsOnLine(const Document& file, uint32_t line) {
  if (line < 1 || static_cast<int>(line) > file.lineOf(file.text().size())) return {};
  Lexer lexer(std::string_view(file.text()).substr(file.lineStart(static_cast<int>(line))));
  Strings words;
  for (Token token = lexer.next(); !token.endsLine(); token = lexer.next()) {
    if (token.isWord()) words.emplace_back(token.text);
  }
  return words;
}

class MacroTrail {
 public:
  MacroTrail(BothSides<const PassMacros*> passes, SourceIndex& sources)
      : passes_(passes), sources_(sources) {}

  // The causes, by their number of steps from the suspect. One on the suspect's own lines is the
  // only one.
  std::vector<MacroCause> follow(const Suspect& start) {
    std::vector<MacroCause> causes;
    open_ = {start};
    for (bool isStart = true; !open_.empty(); open_.pop_front(), isStart = false) {
      const Suspect suspect = open_.front();
      const SourceFile& file = sources_.file(suspect.where.file);
      std::vector<uint32_t> lines =
          suspect.isOnBothSides ? std::vector<uint32_t>() : testsAround(file, suspect.where.line);
      lines.push_back(suspect.where.line);
      for (const uint32_t line : lines) {
        for (const std::string& word : wordsOnLine(file.document, line)) {
          if (std::optional<MacroCause> cause = visit({file.path, line, word}))
            causes.push_back(*cause);
          if (isStart && !causes.empty()) return causes;
        }
      }
    }
    if (causes.empty() && fromSource_) causes.push_back(*fromSource_);
    return causes;
  }

 private:
  // The lines of the tests that decide whether this line is compiled, innermost first.
  static std::vector<uint32_t> testsAround(const SourceFile& file, uint32_t line) {
    std::vector<std::vector<uint32_t>> groups;
    for (const SourceFile::Directive& directive : file.directives) {
      if (directive.line >= line) break;
      if (directive.opens()) groups.emplace_back();
      if (groups.empty()) continue;
      if (directive.tests()) groups.back().push_back(directive.line);
      if (directive.name == "endif") groups.pop_back();
    }
    std::vector<uint32_t> lines;
    for (; !groups.empty(); groups.pop_back()) extend(lines, groups.back());
    return lines;
  }

  // Returns the cause if this word is one, and else queues the lines that define the word.
  std::optional<MacroCause> visit(const AnnotatedLine& read) {
    const std::string& name = read.word;
    if (isOneOf(name, "__host__ __device__ __global__ __forceinline__") ||
        !seen_.insert(name).second)
      return std::nullopt;
    MacroCause cause{name, {}, read, {}};
    BothSides<std::vector<AnnotatedLine>> definitions;
    for (const size_t side : {0, 1}) {
      const PassMacros& pass = *passes_[side];
      if (const auto constant = pass.constants.find(name); constant != pass.constants.end())
        definitions[side].push_back(constant->second);
      const auto macro = pass.macros.find(name);
      if (macro == pass.macros.end()) continue;
      for (const Directive& directive : macro->second) {
        if (directive.body) cause.values[side] = directive.body;
        if (!directive.file.empty())
          definitions[side].push_back(
              {directive.file, static_cast<uint32_t>(directive.line), name});
      }
    }
    // clang's headers define __CUDA_ARCH__ for a while in the host pass too.
    const BothSides<std::optional<std::string>> given = {passes_[0]->predefined(name),
                                                         passes_[1]->predefined(name)};
    const bool differs = cause.values[0] != cause.values[1];
    if (differs && given[0] != given[1])
      return MacroCause{name, name.starts_with("__") ? given : cause.values, read, {}};
    for (const size_t side : {0, 1}) {
      for (const AnnotatedLine& line : definitions[side]) {
        const auto isSame = [&](const AnnotatedLine& other) {
          return other.file == line.file && other.line == line.line;
        };
        const bool isOnBothSides = std::ranges::any_of(definitions[1 - side], isSame);
        open_.push_back({line, isOnBothSides});
        cause.definition = line;
        // A definition outside any condition is the user's own choice, and explains more than one
        // inside.
        if (differs && !isOnBothSides &&
            (!fromSource_ || testsAround(sources_.file(line.file), line.line).empty()))
          fromSource_ = cause;
      }
    }
    return std::nullopt;
  }

  BothSides<const PassMacros*> passes_;
  SourceIndex& sources_;
  std::deque<Suspect> open_;
  std::set<std::string> seen_;
  // A macro that a source defines on one side only. It is the cause if the search finds no other.
  std::optional<MacroCause> fromSource_;
};

}  // namespace

PassMacros::PassMacros(std::string_view listing, const std::string& folder) {
  const auto pathOf = [&](const std::string& file) {
    return file.empty() || file.starts_with('<') ? "" : normalPath(joinPath(folder, file));
  };
  for (Directive& directive :
       findDirectives(listing, {}, [](std::string_view /*name*/) { return true; })) {
    directive.file = pathOf(directive.file);
    macros[directive.name].push_back(std::move(directive));
  }
  const PassCode code(listing, {});
  for (const NamespaceConstant& constant : findNamespaceConstants(code.tokens).constants) {
    const PassCode::Line& line = code.lineOf(constant.token);
    const std::string word(code.tokens[constant.token].text);
    constants[word] = {pathOf(code.files[line.file]), static_cast<uint32_t>(line.number), word};
  }
}

std::optional<std::string> PassMacros::predefined(const std::string& name) const {
  std::optional<std::string> body;
  if (const auto found = macros.find(name); found != macros.end()) {
    for (const Directive& directive : found->second) {
      if (directive.file.empty()) body = directive.body;
    }
  }
  return body;
}

std::vector<MacroCause> followMacros(std::vector<Suspect> suspects,
                                     BothSides<const PassMacros*> passes, SourceIndex& sources) {
  // A `#pragma pack` before a class is on none of its lines.
  for (const Suspect& suspect : std::vector(suspects)) {
    for (const SourceFile::Directive& directive : sources.file(suspect.where.file).directives) {
      if (directive.name == "pragma" && !directive.words.empty() &&
          directive.words[0].text == "pack" && directive.line < suspect.where.line)
        suspects.push_back({{suspect.where.file, directive.line}, false});
    }
  }
  MacroTrail trail(passes, sources);
  for (const Suspect& suspect : suspects) {
    if (std::vector<MacroCause> causes = trail.follow(suspect); !causes.empty()) return causes;
  }
  return {};
}

}  // namespace kflags
