#include "kflags/project/opencl_source.h"

#include "kflags/portable/landmarks.h"
#include "kflags/project/variant_symbols.h"
#include "kflags/scan/change_traps.h"
#include "kflags/scan/header_search.h"
#include "kflags/scan/outline.h"

namespace kflags {
namespace {

class Inliner {
 public:
  Inliner(const Project& project, Strings folders, EmbeddedSource& result)
      : project_(project),
        search_(project.folder),
        path_{.angled = std::move(folders)},
        result_(result) {}

  // `path` is relative to the manifest, unless it is absolute.
  void add(const std::string& path) {
    constexpr size_t kLargest = size_t{64} << 20;
    const std::string real = realPath(joinPath(project_.folder, path));
    // A file may be open twice, since its include guard may skip the inner copy.
    if (std::ranges::count(open_, real) == 2) return refuse(path + " includes itself");
    const std::string bytes = readFile(real);
    if (isUtf16(bytes)) throw utf16Error(path);
    if (contains(bytes, '\0')) throw Error(path + " holds a NUL, so it cannot be embedded");
    if (result_.text.size() > kLargest)
      throw Error(strf("with its headers, {} is larger than 64 MiB", result_.source));

    open_.push_back(real);
    const Document file(path, withLineFeeds(std::string(withoutByteOrderMark(bytes))));
    const size_t start = result_.text.size();
    if (copy(file)) {
      addOnce(once_, real);
      const auto number = std::ranges::find(once_, real) - once_.begin();
      result_.text.insert(start,
                          strf("#ifndef KFLAGS_ONCE_{0}\n#define KFLAGS_ONCE_{0}\n", number));
      result_.text += "#endif\n";
    }
    open_.pop_back();
  }

 private:
  void refuse(const std::string& cause) {
    append(result_.text, "#error ", stringLiteral("kflags: " + cause), '\n');
  }

  // Returns whether the file has #pragma once.
  bool copy(const Document& file) {
    const std::string_view text = file.text();
    size_t copied = 0;
    const auto copyUpTo = [&](size_t end) { result_.text += text.substr(copied, end - copied); };
    const auto resumeAt = [&](size_t offset) {
      copied = std::min(offset, text.size());
      result_.text += strf("#line {} {}\n", file.lineOf(copied), stringLiteral(file.name()));
    };
    resumeAt(0);
    bool isOnce = false;
    bool hasInlined = false;
    const Outline outline = outlineOf(text, Layout::kDrop);
    for (const Outline::Line& line : outline.lines) {
      if (outline.nameOf(line).empty()) continue;
      const Tokens tokens = outline.tokensOf(line);
      const size_t start = tokens[0].offset;
      const Token& name = tokens[1];
      const Token operand = tokens.size() > 2 ? tokens[2] : Token();
      const bool namesHeader = name.is("include") && operand.kind == Token::Kind::kHeaderName;
      const std::string header(namesHeader ? operand.text.substr(1, operand.text.size() - 2) : "");
      const bool isQuoted = !header.empty() && operand.text[0] == '"';

      if (name.text.starts_with("include") && header.empty())
        result_.computedInclude = strf("{}:{}", file.name(), file.lineOf(start));
      const bool saysOnce = name.is("pragma") && operand.is("once");
      const std::string found = header.empty() ? "" : find(header, isQuoted, file.name());
      if (saysOnce || isQuoted || !found.empty()) {
        copyUpTo(start);
        if (!saysOnce) found.empty() ? refuse("cannot find " + header) : add(found);
        isOnce = isOnce || saysOnce;
        hasInlined = true;
        resumeAt(line.end);
      } else if (hasInlined && (name.is("endif") || name.text.starts_with("el"))) {
        // A skipped branch has more lines now, and its #line is skipped too.
        copyUpTo(line.end);
        result_.text += '\n';
        resumeAt(line.end);
      }
    }
    copyUpTo(text.size());
    result_.text += "\n\n";  // The last line may end in a backslash.
    return isOnce;
  }

  // Empty if there is no such header.
  std::string find(const std::string& name, bool isQuoted, const std::string& includer) {
    HeaderSearch::Trail trail;
    const std::vector<HeaderMatch> matches =
        search_.find(path_, {name, std::string(isQuoted ? parentOf(includer) : "")}, trail);
    if (trail.hasFault)
      throw Error(strf("cannot tell where {} is, which {} includes", name, includer));
    return matches.empty() ? "" : matches[0].path;
  }

  const Project& project_;
  HeaderSearch search_;
  SearchPath path_;
  EmbeddedSource& result_;
  Strings open_;  // The real paths of the files that are being copied.
  Strings once_;  // The real paths of copied files with #pragma once.
};

// The program chooses the value of a run-time switch, so no line of a source can restate it.
SymbolTable fixedOpenclMacros(const Variant& values) {
  const SymbolTable all = symbolsOf(Definitions(values), Backend::kOpencl);
  std::vector<FixedMacro> fixed;
  for (const Symbol& symbol : all.symbols()) {
    const FixedMacro* macro = all.fixedMacro(hash64(symbol.name));
    if (macro == nullptr) continue;
    fixed.push_back(*macro);
    if (!values.settings[values.manifest->switchIndex.at(macro->owner)].isRunTime()) continue;
    fixed.back().body = "a run-time value";
    fixed.back().kind = FixedMacro::Kind::kTokens;
  }
  return SymbolTable({}, {}, std::move(fixed));
}

}  // namespace

EmbeddedSource embedSource(const Project& project, const OpenclUnit& unit, const Variant& values) {
  const Site near = project.site(project.folder);
  Strings folders;
  for (const OptionItem& item : unit.options[Option::kIncludeDirs])
    folders.push_back(near.path(item));
  extend(folders,
         valuesOf(parseCommand(Tool::kOpencl, near.texts(unit.options[Option::kOpencl])).arguments,
                  Role::kIncludeFolder));
  EmbeddedSource result{unit.source};
  result.options = join(dialectOf(Backend::kOpencl).options({unit.options, project.site()}), " ");
  // The preamble has only what the variant's options say.
  result.text = preambleStart(unit.options);
  Inliner(project, std::move(folders), result).add(unit.source);
  // The program carries the traps, so they also hold for values and devices that no build has seen.
  const SymbolTable macros = fixedOpenclMacros(values);
  ChangeTraps traps({macros, {}, project.folder});
  result.text = traps.addTo(result.text, unit.source);
  result.switchChanges = traps.errors();
  return result;
}

std::vector<Diagnostic> switchChangesIn(const EmbeddedSource& source, std::string_view log) {
  return sprungTraps(source.switchChanges, log);
}

std::vector<GeneratedFile> generateOpenclHeaders(const Manifest& manifest, const Plan& plan,
                                                 size_t values,
                                                 const std::vector<EmbeddedSource>& sources,
                                                 const std::string& folder) {
  std::map<const Target*, std::vector<const EmbeddedSource*>> targets;
  std::map<const Target*, size_t> instances;
  for (const TargetPlan& user : plan.targets) {
    for (const size_t i : user.values == values ? user.openclUnits : std::vector<size_t>()) {
      const OpenclUnit& unit = plan.openclUnits[i];
      if (instances.try_emplace(unit.target, unit.values).first->second == unit.values)
        addOnce(targets[unit.target], &sources[i]);
    }
  }
  std::vector<GeneratedFile> files;
  Strings names;
  for (const auto& [target, own] : targets) {
    names.push_back(target->name + std::string(kOpenclHeaderEnding));
    files.push_back(generateFile(folder, names.back(), openclHeader(manifest, *target, own)));
  }
  // A source that includes one without depending on its target must not get an old text.
  for (const FolderEntry& entry : listFolder(folder)) {
    const std::string path = joinPath(folder, entry.name);
    if (entry.name.ends_with(kOpenclHeaderEnding) && !contains(names, entry.name) &&
        tryReadFile(path, kHeaderOpening.size()).value_or("").starts_with(kHeaderOpening)) {
      removeEmpty(path);
    }
  }
  return files;
}

}  // namespace kflags
