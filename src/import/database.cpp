#include "database.h"

#include "kflags/resolve/variant.h"
#include "kflags/support/files.h"
#include "kflags/support/json.h"
#include "kflags/toolchain/compilers.h"

namespace kflags {
namespace {

constexpr int kMostResponseFiles = 50;

bool isOneOf(std::string_view word, std::string_view names) {
  return contains(split(names, ' '), word);
}

std::string slashed(std::string_view path) { return replaceAll(path, "\\", "/"); }

std::string programName(const std::string& word) {
  const std::string name = lowered(fileName(slashed(word)));
  return name.ends_with(".exe") ? name.substr(0, name.size() - 4) : name;
}

// On Windows a backslash escapes only a double quote, and a single quote is an ordinary character.
Strings splitCommand(std::string_view line, bool windows) {
  if (!windows) return shellSplit(line);
  std::string posix;
  bool quoted = false;
  for (size_t i = 0; i < line.size(); ++i) {
    if (line.substr(i, 2) == "\\\"") {
      posix += line.substr(i++, 2);
      continue;
    }
    if (line[i] == '"') quoted = !quoted;
    if (line[i] == '\\' || (line[i] == '\'' && !quoted)) posix += '\\';
    posix += line[i];
  }
  return shellSplit(posix);
}

void dropLaunchers(Strings& args) {
  const auto isLauncher = [&] {
    const bool assignment = isIdentifier(args[0].substr(0, args[0].find('='))) && has(args[0], "=");
    return assignment || args[0] == "-E" || args[0] == "--" ||
           isOneOf(programName(args[0]),
                   "ccache sccache distcc icecc buildcache env cmake time nice");
  };
  while (args.size() > 1 && isLauncher()) args.erase(args.begin());
}

std::string targetOf(const std::string& object) {
  const std::string path = slashed(object);
  for (const std::string_view part : split(path, '/')) {
    for (const std::string_view mark : {".dir", ".p"}) {  // CMake's and Meson's.
      if (part.ends_with(mark)) return std::string(part.substr(0, part.size() - mark.size()));
    }
  }
  return "";
}

class CommandReader {
 public:
  CommandReader(DatabaseUnit& unit, std::string folder, bool windows, const FileReader& reader,
                Console& console)
      : unit_(unit),
        folder_(std::move(folder)),
        windows_(windows),
        reader_(reader),
        console_(console) {}

  // `forHost` is true for what nvcc hands on as it is.
  void read(Strings args, bool forHost = false) {
    std::reverse(args.begin(), args.end());
    while (!args.empty()) {
      const std::string arg = std::move(args.back());
      args.pop_back();
      const bool slashOption =
          (unit_.isMsvc || (windows_ && forHost)) && arg.starts_with('/') && arg != unit_.file;
      arg_ = slashOption ? "-" + arg.substr(1) : arg;
      rest_ = &args;
      readOne(unit_.isNvcc && !forHost, forHost);
    }
  }

 private:
  // Matches `-Xvalue` only for a joined option, and `-X value` and `-X=value` for all.
  bool option(std::string_view names, bool joined = false) {
    for (const std::string_view name : split(names, ' ')) {
      if (!arg_.starts_with(name)) continue;
      const std::string tail = arg_.substr(name.size());
      if (tail.empty() && !rest_->empty()) {
        value_ = std::move(rest_->back());
        rest_->pop_back();
        return true;
      }
      if (tail.starts_with('=') || (joined && !tail.empty())) {
        value_ = tail.starts_with('=') ? tail.substr(1) : tail;
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] std::string pathOf(std::string_view text) const {
    return normalPath(joinPath(folder_, slashed(text)));
  }

  void addPaths(Strings& list, bool nvcc) {
    for (const std::string& item : nvcc && !windows_ ? nvccListItems(value_) : Strings{value_}) {
      addOnce(list, pathOf(replaceAll(item, "\"", "")));
    }
  }

  void readOne(bool nvcc, bool forHost) {
    if (arg_.starts_with('@') || option("--options-file -optf")) {
      readResponseFile(arg_.starts_with('@') ? arg_.substr(1) : value_, forHost);
    } else if (option("-Xcompiler --compiler-options")) {
      Strings passed;
      for (const std::string& item : nvccListItems(value_))
        extend(passed,
               splitCommand(replaceAll(item, "\"", windows_ || item.starts_with('"') ? "" : "\""),
                            windows_));
      read(passed, true);
    } else if (arg_.starts_with("-Wp,")) {
      const std::vector<std::string_view> parts = split(arg_, ',');
      read({parts.begin() + 1, parts.end()}, true);
    } else if (option("--define-macro") || option("-D", true)) {
      define(nvcc && !windows_);
    } else if (option("--undefine-macro") || option("-U", true)) {
      for (const std::string_view name : split(value_, ',')) unit_.macros.erase(std::string(name));
    } else if (option("--include-path") || option("-I -iquote", true)) {
      addPaths(unit_.includeFolders, nvcc);
    } else if (option("--system-include") || option("-isystem -external:I -imsvc", true)) {
      addPaths(unit_.systemFolders, nvcc);
    } else if (option("-include --pre-include") || (windows_ && option("-FI", true))) {
      addPaths(unit_.forcedIncludes, nvcc);
    } else {
      readSetting(forHost);
    }
  }

  void readSetting(bool forHost) {
    if (option("-std --std") || option("-std:", true)) {
      const std::string version =
          value_.substr(std::min(value_.size(), value_.find_first_not_of("cgnu+")));
      const std::map<std::string, std::string> drafts = {{"0x", "11"}, {"1y", "14"}, {"1z", "17"},
                                                         {"2a", "20"}, {"2b", "23"}, {"2x", "23"}};
      unit_.standard = drafts.contains(version) ? drafts.at(version) : version;
    } else if (option("-o --output-file") || (windows_ && option("-Fo", true))) {
      unit_.target = targetOf(value_);
    } else if (option("-x --x") || arg_ == "-xcuda") {
      if (arg_ == "-xcuda" || value_.starts_with("cu")) unit_.language = Language::kCuda;
      if (value_ == "c++" && !unit_.isNvcc) unit_.language = Language::kCxx;
    } else if (isOneOf(arg_, "-ptx --ptx -cubin --cubin -fatbin --fatbin -optix-ir --optix-ir")) {
      for (const Product product :
           {Product::kPtx, Product::kCubin, Product::kFatbin, Product::kOptixIr}) {
        if (arg_.ends_with(productArgument(product))) unit_.product = product;
      }
    } else if (option("-arch --gpu-architecture -code --gpu-code -gencode --generate-code -ccbin "
                      "--compiler-bindir "
                      "-maxrregcount --maxrregcount -rdc --relocatable-device-code -fmad --fmad "
                      "-ftz --ftz -prec-div --prec-div "
                      "-prec-sqrt --prec-sqrt -cudart --cudart -Xptxas --ptxas-options -Xcudafe "
                      "-Xfatbin -Xlinker -diag-suppress "
                      "--diag-suppress --default-stream -default-stream --threads --sysroot "
                      "--param")) {
      (forHost ? unit_.hostOthers : unit_.others)
          .push_back(strf("{}={}", arg_.substr(0, arg_.find('=')), value_));
    } else if (!option("-MF -MT -MQ") &&
               !isOneOf(arg_, "-c -MD -MMD -MP -- -forward-unknown-to-host-compiler") &&
               (arg_.starts_with('-') || pathOf(arg_) != unit_.path)) {
      (forHost ? unit_.hostOthers : unit_.others).push_back(arg_);
    }
  }

  void define(bool throughNvcc) {
    Strings items = throughNvcc ? nvccListItems(value_) : Strings{value_};
    // `-DA=1,B=2` and `-DA,B` are lists on purpose; `-DA=x,y` has lost a part of its value.
    const auto isDefinition = [&](const std::string& item) {
      return isIdentifier(item.substr(0, item.find('='))) && has(item, "=") == has(items[0], "=");
    };
    const bool isList = std::all_of(items.begin(), items.end(), isDefinition);
    if (!isList) items.resize(1);
    for (const std::string& item : items) {
      const std::optional<std::string> received = throughNvcc ? afterNvccShell(item) : item;
      const std::string& text = received ? *received : item;
      const size_t equals = text.find(windows_ && !has(text, "=") ? '#' : '=');
      const std::string head = text.substr(0, equals);
      const std::string name = head.substr(0, head.find('('));
      DatabaseUnit::Macro& macro =
          unit_.macros[name] = {head.substr(name.size()), std::nullopt, ""};
      if (equals != std::string::npos) macro.body = text.substr(equals + 1);
      if (!received || (items.size() == 1 && text != value_)) macro.written = value_;
    }
  }

  void readResponseFile(const std::string& name, bool forHost) {
    const std::optional<std::string> text =
        ++responseFiles_ <= kMostResponseFiles ? reader_(pathOf(name)) : std::nullopt;
    if (text) return read(splitCommand(*text, windows_), forHost);
    if (name.ends_with(".modmap")) return;  // CMake writes these only when it builds.
    console_.report(
        {unit_.where,
         strf("cannot read the options in {}, so the result may be wrong", pathOf(name)), "",
         Severity::kWarning});
  }

  DatabaseUnit& unit_;
  std::string folder_;
  bool windows_;
  const FileReader& reader_;
  Console& console_;
  std::string arg_;
  std::string value_;
  Strings* rest_ = nullptr;  // In reverse.
  int responseFiles_ = 0;
};

std::optional<DatabaseUnit> readEntry(const Json& entry, const std::string& base,
                                      const FileReader& reader, Console& console) {
  const Json* list = entry.find("arguments");
  const std::string line = list != nullptr ? join(list->strings(), " ")
                                           : entry["command"].expect(Json::Kind::kString).text;
  Strings probe = splitCommand(line, true);
  dropLaunchers(probe);
  if (probe.empty()) throw Error(entry.where, "this entry has an empty command");
  const bool windows =
      lowered(probe[0]).ends_with(".exe") || isOneOf(programName(probe[0]), "cl clang-cl");
  Strings args = list != nullptr ? list->strings() : splitCommand(line, windows);
  dropLaunchers(args);

  DatabaseUnit unit;
  const std::string folder = joinPath(base, slashed(entry["directory"].text));
  unit.where = entry["file"].where;
  unit.file = entry["file"].text;
  unit.path = normalPath(joinPath(folder, slashed(unit.file)));
  unit.compiler = args[0];
  unit.isNvcc = programName(args[0]).starts_with("nvcc");
  unit.isMsvc = isOneOf(programName(args[0]), "cl clang-cl");
  const std::optional<Language> language = languageOf(Options(), unit.path);
  unit.language = language.value_or(Language::kCxx);
  if (const Json* output = entry.find("output")) unit.target = targetOf(output->text);
  CommandReader(unit, folder, windows, reader, console).read({args.begin() + 1, args.end()});
  return language || unit.language == Language::kCuda ? std::optional(std::move(unit))
                                                      : std::nullopt;
}

}  // namespace

bool isToolkitFolder(const std::string& folder) {
  return statusOf(joinPath(folder, "cuda_runtime.h")).exists() || fileName(folder) == "cccl";
}

std::vector<DatabaseUnit> readUnits(const Document& document, const std::string& base,
                                    const FileReader& reader, Console& console) {
  std::vector<DatabaseUnit> units;
  const Json entries = parseJson(document);
  for (const Json& entry : entries.expect(Json::Kind::kArray).items) {
    if (std::optional<DatabaseUnit> unit = readEntry(entry, base, reader, console))
      units.push_back(std::move(*unit));
  }
  return units;
}

Database::Database(const std::string& path, Console& console) {
  const std::string file =
      statusOf(path).isFolder() ? joinPath(path, "compile_commands.json") : path;
  document = std::make_unique<Document>(file, readFile(file));
  const FileReader reader = [](const std::string& name) {
    return statusOf(name).isFile() ? tryReadFile(name) : std::nullopt;  // A device may never end.
  };
  units = readUnits(*document, absolutePath(parentOf(file)), reader, console);
  if (units.empty()) throw Error(file + " has no C, C++ or CUDA unit");
}

}  // namespace kflags
