#include "toy_project.h"

namespace kflags {

ToyProject::ToyProject(const Files& files) : Sandbox(files) { write("cxx", "version 1"); }

std::string ToyProject::build() {
  std::vector<Symbol> symbols;
  std::string header;
  for (const auto& [name, value] : values) {
    symbols.push_back({name, value, "", name, value});
    append(header, "#define ", name, ' ', value, '\n');
  }
  write("gen/config.h", header);
  makeFolders(*this / "out");
  const SwitchSet switches{SymbolTable(symbols), "gen", "config.h", header};

  Strings words = {*this / "cxx"};
  extend(words, options);
  CompileCommand compiler({Options(), Language::kCxx, Product::kObject, &gccDriver()}, words,
                          folder);
  CompilerFacts facts{{words[0]}, "toy", {}, {}, ""};
  facts.driverWords = wrapperWords;
  compiler.learn(facts, !wrapperWords.empty());

  Console console(ErrorFormat::kGcc, Color::kOff);
  Store store(root / "cache", Store::Access::kReadWrite, console);
  Cache cache(folder, store);
  const CompileSetup setup(compilerForBuild(compiler, switches, {}), cache.files);
  CompileRequest request{setup, "a.cpp", *this / output};
  if (const std::optional<std::string> present = tryReadFile(request.output)) {
    request.present = hashOf(*present);
    request.last = traces_[output];
  }
  calls_.clear();
  result = cache.units.compile(
      request, [&](const Command& asked, const Watcher& /*watcher*/) { return compile(asked); });
  traces_[output] = result.trace;
  cache.save();
  return std::string(trim(calls_));
}

bool ToyProject::expand(const std::string& file, const std::string& header, std::string& text,
                        Strings& read) {
  const auto valueOf = [&](std::string_view word) {
    for (const std::string_view line : split(header, '\n')) {
      if (const std::string start = strf("#define {} ", word); line.starts_with(start))
        return line.substr(start.size());
    }
    return word;
  };
  read.push_back(file);
  const std::string source = this->read(file);
  bool isActive = true;
  int number = 0;
  for (const std::string_view line : split(source, '\n')) {
    const std::vector<std::string_view> words = split(line, ' ');
    ++number;
    if (words[0] == "#if" || words[0] == "#endif") {
      isActive = words[0] == "#endif" || valueOf(words[1]) != "0";
    } else if (isActive && words[0] == "#include") {
      const std::string name(words[1].substr(1, words[1].size() - 2));
      if (!expand(statusOf(*this / name).exists() ? name : "inc/" + name, header, text, read))
        return false;
    } else if (isActive && !line.empty()) {
      if (words[0] == "#error") return false;
      text += strf("# {} \"{}\"\n", number, file);
      for (const std::string_view word : words) append(text, valueOf(word), ' ');
      text += '\n';
    }
  }
  return true;
}

ProcessResult ToyProject::compile(const Command& asked) {
  command = asked.args;
  const auto after = [&](const char* option) {
    return joinPath(folder, *(std::find(command.begin(), command.end(), option) + 1));
  };
  const bool compiles = contains(command, "-c");
  calls_ += compiles ? "compile " : contains(command, "-dD") ? "list " : "preprocess ";
  std::string text = contains(command, "-dD") ? "#define __TOY__ 1\n" : "";
  Strings read;
  ProcessResult answer;
  answer.exitCode = expand(command.back(), readFile(after("-include")), text, read) ? 0 : 1;
  if (compiles) duringCompile();
  if (!answer.ok()) return answer;
  writeFile(after("-o"), text);
  if (listsHeaders) writeFile(after("-MF"), "unit: " + join(read, " "));
  return answer;
}

}  // namespace kflags
