#include "kflags/cache/link_cache.h"

#include "kflags/cache/description.h"
#include "kflags/cache/reuse_limits.h"
#include "kflags/scan/depfile.h"

namespace kflags {
namespace {

struct LinkRecord {
  Strings names;
  std::vector<Digest> contents;
  std::string messages;

  static auto fields(auto& self) { return std::tie(self.names, self.contents, self.messages); }
};

// Linkers have no one message for an option that they lack.
bool blamesAnOption(const std::string& messages) {
  return has(messages, "dependency-file") || has(messages, "option");
}

class ToolJob {
 public:
  ToolJob(const LinkRequest& request, InputStore& inputs)
      : request_(request),
        command_(request.command),
        inputs_(inputs),
        files_(inputs.files()),
        limits_(command_.userArguments, {}, files_),
        programs_(command_.facts.programs) {
    addOnce(programs_, command_.args[0]);
    Description description;
    for (const std::string& program : programs_) {
      const Digest content = files_.digest(program);
      if (content == Digest()) limits_.forbid(program + " could not be read");
      description.addDigest(program, content);
    }
    description.addWords("options", command_.args);
    description.addWords("environment", command_.environment);
    description.addWords("files", limits_.namedFiles);
    description.addDigest("what the linker makes of its options",
                          hashOf(command_.facts.description));
    for (const LinkRequest::Input& input : request.inputs)
      description.addDigest(input.standIn, input.content);
    key = digestOf("link", description.key());
  }

  std::optional<LinkResult> reuse() {
    if (limits_.isForbidden) return std::nullopt;
    for (const Digest& id : inputs_.index(key).ids) {
      const std::optional<Inputs> inputs = inputs_.load(id);
      const auto record = inputs_.store().load<LinkRecord>(digestOf("linked", id));
      if (!inputs || !record) continue;
      if (std::optional<std::string> change = inputs_.whatChanged(*inputs, "")) {
        if (changedInput_.empty()) changedInput_ = *change;
      } else if (std::optional<LinkResult> result = restore(*record)) {
        return result;
      }
    }
    return std::nullopt;
  }

  LinkResult run(const Runner& runner) {
    const TempFolder scratch{scratchParent()};
    const LibrarySearch search = command_.searcher != nullptr
                                     ? command_.searcher->librarySearch(command_, files_.folder())
                                     : LibrarySearch();
    for (const std::string& folder : search.folders) files_.pin(folder);
    Command command = commandIn(scratch, command_.listInputs);
    ProcessResult process = runner(command, {});
    if (!process.ok() && !command_.listInputs.empty() && blamesAnOption(process.output)) {
      command = commandIn(scratch, {});
      process = runner(command, {});
    }
    process.output =
        tidyMessages(std::move(process.output), command_.messageEncoding, command.args);

    LinkResult result{LinkResult::State::kLinked, {}, process.output};
    Strings names = command_.companions;
    names.insert(names.begin(), request_.output);
    for (const std::string& name : names) {
      const bool isWanted = name == request_.output || statusOf(scratch / name).exists();
      if (!isWanted) continue;
      std::optional<std::string> bytes = process.ok() ? tryReadFile(scratch / name) : std::nullopt;
      if (bytes && command_.unpack != nullptr) bytes = command_.unpack(*bytes);
      if (!bytes) return {LinkResult::State::kFailed, {}, failureMessages(command, process)};
      result.files.push_back({name, hashOf(*bytes), std::move(bytes)});
    }
    Inputs inputs = outsideInputs(search, scratch);
    result.isProven =
        !limits_.isForbidden && inputs_.complete(inputs, "") && files_.areSettled(programs_);
    if (result.isProven) remember(inputs, result);
    result.reason = withNote(changedInput_, limits_.note);
    return result;
  }

  Digest key;

 private:
  std::optional<LinkResult> restore(const LinkRecord& record) {
    LinkResult result{LinkResult::State::kReused, {}, record.messages, "", true};
    for (size_t i = 0; i < record.names.size(); ++i) {
      LinkResult::File file{record.names[i], record.contents[i], {}};
      if (request_.present && request_.present(file.name) == file.content) {
        inputs_.store().touch(file.content);
      } else if (limits_.isInPlaceOnly || !(file.bytes = inputs_.store().get(file.content))) {
        return std::nullopt;
      }
      result.files.push_back(std::move(file));
    }
    return result;
  }

  void remember(const Inputs& inputs, const LinkResult& result) {
    LinkRecord record{{}, {}, result.messages};
    for (const LinkResult::File& file : result.files) {
      record.names.push_back(file.name);
      record.contents.push_back(file.content);
      if (!limits_.isInPlaceOnly) inputs_.store().add(file.bytes.value_or(""));
    }
    inputs_.store().put(digestOf("linked", InputStore::idOf(key, inputs)), encode(record));
    inputs_.remember(key, inputs, 0);
  }

  [[nodiscard]] Command commandIn(const TempFolder& scratch, const Strings& more) const {
    std::unordered_map<std::string_view, std::string_view> places;
    for (const LinkRequest::Input& input : request_.inputs)
      places.emplace(input.standIn, input.path);
    Command command{command_.args, files_.folder(), temporariesIn(scratch.path())};
    extend(command.args, more);
    extend(command.environment, command_.variables);
    for (std::string& arg : command.args) {
      const size_t start = std::min(arg.find('<'), arg.size());
      const auto place = places.find(std::string_view(arg).substr(start));
      arg = place != places.end() ? strf("{}{}", arg.substr(0, start), place->second)
                                  : replaceAll(arg, LinkRequest::kScratch, scratch.path());
    }
    if (const size_t first = command_.responseFrom; first > 0) {
      // Without the byte order mark, link.exe would read it in the ANSI code page.
      writeFile(scratch / "link.rsp",
                "\xef\xbb\xbf" + windowsJoin({command.args.begin() + first, command.args.end()}));
      command.args.resize(first);
      command.args.push_back("@" + scratch / "link.rsp");
    }
    return command;
  }

  // The libraries and scripts from outside the build, and the places where others could turn up.
  Inputs outsideInputs(const LibrarySearch& search, const TempFolder& scratch) {
    Inputs inputs;
    inputs.files = limits_.namedFiles;
    inputs.folders = search.folders;
    inputs.names = search.names;
    if (command_.listInputs.empty()) {
      for (const std::string& file : search.candidates) {
        if (files_.status(file).kind != FileStatus::Kind::kMissing) addOnce(inputs.files, file);
      }
    } else {
      const Strings listed = parseLinkerDepfile(tryReadFile(scratch / kLinkDepfile).value_or(""));
      if (listed.empty()) limits_.forbid("the linker does not say what it read");
      std::unordered_set<std::string_view> ours;
      for (const LinkRequest::Input& input : request_.inputs) ours.insert(input.path);
      for (const std::string& file : listed) {
        if (!ours.contains(file) && !pathWithin(file, scratch.path())) addOnce(inputs.files, file);
      }
    }
    for (const std::string& file : Strings(inputs.files)) addMembers(file, inputs.files);
    return inputs;
  }

  void addMembers(const std::string& archive, Strings& files) {
    const std::string path = joinPath(files_.folder(), archive);
    std::optional<std::string> text = tryReadFile(path, kThinArchiveStart.size());
    if (text && text->starts_with(kThinArchiveStart)) text = tryReadFile(path);
    if (!text) return limits_.forbid(archive + " could not be read");
    for (const std::string& member : thinArchiveMembers(*text))
      addOnce(files, joinPath(parentOf(archive), member));
  }

  const LinkRequest& request_;
  const LinkCommand& command_;
  InputStore& inputs_;
  FileTable& files_;
  ReuseLimits limits_;
  Strings programs_;
  std::string changedInput_;
};

}  // namespace

LinkResult LinkCache::link(const LinkRequest& request, const Runner& runner) {
  ToolJob job(request, inputs_);
  const std::shared_ptr<void> claim = claims_.claim(job.key);
  if (std::optional<LinkResult> result = job.reuse()) return std::move(*result);
  return request.isDryRun ? LinkResult{LinkResult::State::kLinked} : job.run(runner);
}

}  // namespace kflags
