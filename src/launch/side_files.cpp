#include "side_files.h"

namespace kflags {
namespace {

// The last one counts. Empty if there is none.
std::string valueOfOption(const std::vector<Argument>& arguments, std::string_view name) {
  std::string value;
  for (const Argument& one : arguments) {
    if (one.name == name) value = one.value;
  }
  return value;
}

}  // namespace

SideFiles::SideFiles(const Invocation& invocation, const PrecompiledHeader& precompiledHeader,
                     const std::string& dependencyFile, CompileCommand& command, FileTable& files)
    : precompiled(precompiledHeader),
      modules(ModuleFolder::of(invocation, command, files)),
      invocation_(invocation),
      files_(files) {
  const bool isClang = command.facts.clangVersion > 0;
  const bool isKnownCompiler = isClang || command.facts.gccVersion > 0;
  if (invocation.sourceKind != SourceKind::kCode && !isKnownCompiler)
    throw Uncacheable{Launched::kOtherLanguage, "its compiler is neither GCC nor clang"};
  // GCC runs another program for this language, which the probe has not seen.
  if (invocation.sourceKind == SourceKind::kObjectiveC && !isClang)
    throw Uncacheable{Launched::kOtherLanguage, "Objective-C is cached only with clang"};
  // GCC refuses this option without a dependency file, and the cache always asks for one.
  if (dependencyFile.empty() &&
      !valueOfOption(invocation.parsed.arguments, "-fdeps-format=").empty())
    throw Uncacheable{Launched::kOption, "-fdeps-format needs a dependency file"};

  for (const Argument& one : invocation.parsed.arguments) {
    const bool isMode = one.role() == Role::kMode && contains(invocation.modeWords, one.name);
    const bool hasFiles =
        invocation.isKeptFromProbe(one) && one.role() == Role::kPlain && one.tool != Tool::kLinker;
    if (isMode || hasFiles) command.hiddenArguments.push_back(one);
    // Such a source may put lines and paths into its output as an option would.
    if (invocation.sourceKind != SourceKind::kCode && one.role() == Role::kInput)
      command.hiddenArguments.emplace_back(one).effects = kRecordsLines;
  }
  removesCounts_ = !isClang && !valueOfOption(command.parsed.arguments, "-frandom-seed=").empty();
  const NamedCompile compile{invocation.source, invocation.output,
                             isClang ? Family::kClang : Family::kGcc,
                             valueOfOption(command.hiddenArguments, "-iplugindir=")};
  // The device passes of clang name their files otherwise.
  const bool knowsOptionFiles =
      isKnownCompiler && invocation.writesOutput &&
      (command.backend == Backend::kHost || command.backend == Backend::kNvcc);
  for (std::vector<Argument>* arguments : {&command.parsed.arguments, &command.hiddenArguments}) {
    for (Argument& one : *arguments) trackFilesOf(one, compile, knowsOptionFiles);
  }
  // GCC then looks for a profile in that folder, under a name of its own making.
  if (!read_.empty() && !valueOfOption(command.parsed.arguments, "-fprofile-dir=").empty())
    throw Uncacheable{Launched::kUnknownInputs, "-fprofile-dir decides which profile it reads"};

  if (recordsCommand() && command.backend != Backend::kHost)
    throw Uncacheable{Launched::kOption, "its object records the host compiler's command"};

  if (invocation.sourceKind == SourceKind::kPreprocessed && !dependencyFile.empty()) {
    written_.push_back(dependencyFile);
    outputPath_ = std::max(outputPath_, OutputPathUse::kAsGiven);
  }
  // clang's precompiled header holds the absolute path of each of its files.
  if (invocation.sourceKind == SourceKind::kHeader && invocation.writesOutput)
    outputPath_ =
        std::max(outputPath_, isClang ? OutputPathUse::kAbsolute : OutputPathUse::kAsGiven);
  for (const std::string& path : written_) {
    const FileStatus there = linkStatusOf(path);
    if (path == "-" || (there.exists() && !there.isFile()) ||
        !statusOf(std::string(parentOf(path))).isFolder())
      throw Uncacheable{Launched::kOption, path + " is no place for a plain file"};
  }
}

void SideFiles::trackFilesOf(Argument& argument, const NamedCompile& compile,
                             bool knowsOptionFiles) {
  // The probe shows which programs, specs and headers a compile takes from such a folder.
  if (argument.name == "-B" && argument.tool == Tool::kGcc) argument.effects &= ~kReadsPath;
  if ((argument.effects & (kWritesMore | kReadsUnseen)) == 0) return;
  std::optional<OptionFiles> files =
      knowsOptionFiles ? filesOfOption(argument, compile) : std::nullopt;
  if (modules && ModuleFolder::isModuleOption(argument)) {
    files.emplace();
    if (!argument.value.empty()) files->read = {argument.value};
  }
  if (precompiled.accountsFor(argument)) files.emplace();
  if (!files) return;
  argument.effects &= ~(kWritesMore | kReadsUnseen);
  for (const std::string& path : files->written) addOnce(written_, path);
  for (const std::string& path : files->read) addOnce(read_, path);
  outputPath_ = std::max(outputPath_, files->outputPath);
}

void SideFiles::restrictReuse(ReuseLimits& limits) const {
  for (const std::string& path : read_) addOnce(limits.namedFiles, path);
  limits.requireReadable(read_, files_);
  precompiled.restrictReuse(limits);
}

void SideFiles::describe(Description& description) const {
  const std::string& output = invocation_.output;
  if (compilesInPlace()) {
    description.addDigest("its output's path", hashOf(outputPath_ >= OutputPathUse::kAbsolute
                                                          ? joinPath(files_.folder(), output)
                                                          : output));
  }
  if (recordsCommand())
    description.addDigest("the command", digestOf(invocation_.compilerPath, invocation_.compiler,
                                                  invocation_.parsed.words));
  precompiled.describe(description);
}

void SideFiles::collect(CompileOutput& output) const {
  // A file from before the start of the clock is that of an earlier compile.
  const auto wasWritten = [&](const std::string& path) {
    const FileStatus status = statusOf(path);
    return status.isFile() && status.changedSince(files_.start());
  };
  if (compilesInPlace() && !wasWritten(invocation_.output))
    throw Uncacheable{Launched::kFailed, "it wrote no object"};
  for (const std::string& path : written_) {
    FurtherOutput& file = output.furtherOutputs.emplace_back();
    if (wasWritten(path)) file = {true, readFile(path)};
    if (modules && file.bytes.starts_with('{')) ModuleFolder::refuseIfUsed(file.bytes);
  }
  output.recordedTimes = precompiled.timesInOutput(output.dependencies);
}

bool SideFiles::canUse(const CompileOutput& output) const {
  return output.furtherOutputs.size() == written_.size() &&
         output.recordedTimes == precompiled.timesInOutput(output.dependencies) &&
         !(modules && modules->hasUnitOfAny(output.dependencies));
}

void SideFiles::write(const CompileOutput& reused) const {
  for (size_t i = 0; i < written_.size(); ++i) {
    const FurtherOutput& file = reused.furtherOutputs.at(i);
    if (!file.wasWritten) continue;
    writeFileAnew(written_[i], file.bytes);
    // With a fixed seed, GCC cannot tell the counts of an older object apart, and removes them.
    if (removesCounts_ && written_[i].ends_with(".gcno"))
      removeEmpty(written_[i].substr(0, written_[i].size() - 2) + "da");
  }
}

}  // namespace kflags
