#include "kflags/cache/link_cache.h"

#include "kflags/cache/description.h"
#include "kflags/cache/remote_cache.h"
#include "kflags/cache/reuse_limits.h"
#include "kflags/scan/depfile.h"
#include "kflags/support/stopwatch.h"
#include "link_index.h"

namespace kflags {
namespace {

class LinkAttempt {
 public:
  LinkAttempt(const LinkRequest& request, Store& store, RemoteCache* remote, FileTable& files,
              InputChecker& inputs)
      : request_(request),
        command_(request.command),
        store_(store),
        files_(files),
        inputs_(inputs),
        limits_(command_.userArguments, {}, files_),
        remote_(limits_.isInPlaceOnly ? nullptr : remote),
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
    key = ShareableKey<LinkIndex>::of("link", description.key());
  }

  std::optional<LinkResult> reuse() {
    if (limits_.isForbidden) return std::nullopt;
    std::optional<LinkResult> result = reuseFrom(store_.load(key), RecordSource::kLocalCache);
    if (result || remote_ == nullptr) return result;
    return reuseFrom(remote_->index(key), RecordSource::kServer);
  }

  LinkResult run(const Runner& runner) {
    const Stopwatch watch;
    const TempFolder scratch{scratchParent()};
    const LibrarySearch search = command_.searcher != nullptr
                                     ? command_.searcher->librarySearch(command_, files_.folder())
                                     : LibrarySearch();
    for (const std::string& folder : search.folders) files_.pin(folder);
    Command command = commandIn(scratch, command_.listInputs);
    ProcessResult process = runner(command, {});
    // An old linker refuses the option that lists its inputs, and names it.
    if (!process.ok() && !command_.listInputs.empty() && has(process.output, "dependency-file")) {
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
    result.isProven = !limits_.isForbidden && inputs_.complete(inputs, {}) &&
                      inputs_.areSettled(inputs, {}) && files_.areSettled(programs_);
    const auto took = watch.milliseconds();
    if (result.isProven)
      remember(recordOf(std::move(inputs), result, took), RecordSource::kJustMade);
    result.reason = withNote(changedInput_, limits_.note);
    return result;
  }

  ShareableKey<LinkIndex> key;

 private:
  std::optional<LinkResult> reuseFrom(const std::optional<LinkIndex>& index, RecordSource source) {
    if (!index) return std::nullopt;
    for (const LinkRecord& record : index->records) {
      if (std::optional<std::string> change = inputs_.whatChanged(record.inputs, {})) {
        if (changedInput_.empty()) changedInput_ = *change;
      } else if (std::optional<LinkResult> result = restore(record)) {
        remember(record, source);
        return result;
      }
    }
    return std::nullopt;
  }

  // The caller writes each file under its name, and the record may have come from anywhere.
  [[nodiscard]] bool namesOnlyOwnOutputs(const LinkRecord& record) const {
    const auto isCompanion = [&](const LinkRecord::File& file) {
      return contains(command_.companions, file.name);
    };
    return !record.files.empty() && record.files[0].name == request_.output &&
           std::all_of(record.files.begin() + 1, record.files.end(), isCompanion);
  }

  std::optional<LinkResult> restore(const LinkRecord& record) {
    if (!namesOnlyOwnOutputs(record)) return std::nullopt;
    LinkResult result{LinkResult::State::kReused, {}, record.messages, "", true};
    for (const LinkRecord::File& kept : record.files) {
      LinkResult::File& file =
          result.files.emplace_back(LinkResult::File{kept.name, kept.content, {}});
      if (request_.present && request_.present(file.name) == file.content) {
        store_.touch(kept.entry);
        continue;
      }
      if (!limits_.isInPlaceOnly) file.bytes = store_.load(kept.entry);
      if (!file.bytes && remote_ != nullptr)
        file.bytes = remote_->output(kept.entry, record.milliseconds);
      if (!file.bytes) return std::nullopt;
    }
    return result;
  }

  LinkRecord recordOf(Inputs inputs, const LinkResult& result, uint64_t milliseconds) {
    LinkRecord record{std::move(inputs), {}, result.messages, milliseconds};
    for (const LinkResult::File& file : result.files) {
      record.files.push_back({file.name, file.content, {}});
      if (!limits_.isInPlaceOnly && file.bytes) record.files.back().entry = store_.add(*file.bytes);
    }
    return record;
  }

  void remember(const LinkRecord& record, RecordSource source) {
    const LinkIndex addition{{record}};
    if (source != RecordSource::kLocalCache) {
      LinkIndex index = store_.load(key).value_or(LinkIndex());
      index.add(addition);
      store_.save(key, index);
    }
    if (remote_ != nullptr) remote_->share(key, addition, source);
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
    Strings paths = limits_.namedFiles;
    if (command_.listInputs.empty()) {
      for (const std::string& file : search.candidates) {
        if (files_.status(file).kind != FileStatus::Kind::kMissing) addOnce(paths, file);
      }
    } else {
      const Strings listed = parseLinkerDepfile(tryReadFile(scratch / kLinkDepfile).value_or(""));
      if (listed.empty()) limits_.forbid("the linker does not say what it read");
      std::unordered_set<std::string_view> ours;
      for (const LinkRequest::Input& input : request_.inputs) ours.insert(input.path);
      for (const std::string& file : listed) {
        if (!ours.contains(file) && !pathWithin(file, scratch.path())) addOnce(paths, file);
      }
    }
    for (const std::string& file : Strings(paths)) addMembers(file, paths);
    Inputs inputs;
    for (const std::string& path : paths) inputs.files.push_back({path});
    inputs.searchPath.unordered = search.folders;
    for (const std::string& name : search.names) inputs.lookups.push_back({{name}});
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
  Store& store_;
  FileTable& files_;
  InputChecker& inputs_;
  ReuseLimits limits_;
  RemoteCache* remote_;
  Strings programs_;
  std::string changedInput_;
};

}  // namespace

LinkResult LinkCache::link(const LinkRequest& request, const Runner& runner) {
  LinkAttempt job(request, store_, remote_, files_, inputs_);
  const std::shared_ptr<void> claim = claims_.claim(job.key.digest);
  if (std::optional<LinkResult> result = job.reuse()) return std::move(*result);
  return request.isDryRun ? LinkResult{LinkResult::State::kLinked} : job.run(runner);
}

}  // namespace kflags
