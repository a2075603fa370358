#include "macro_reads.h"

#include "kflags/support/files.h"
#include "kflags/support/record.h"

namespace kflags {
namespace {

using Directive = SourceFile::Directive;
using Weight = MacroRead::Weight;

bool isAmong(std::string_view word, std::string_view words) {
  return has(strf(" {} ", words), strf(" {} ", word));
}

std::vector<const SourceFile*> filesOf(
    SourceIndex& sources, const DatabaseUnit& unit,
    const std::function<bool(const SourceFile&, size_t)>& follows) {
  Strings folders = unit.includeFolders;
  extend(folders, unit.systemFolders);
  std::erase_if(folders, isToolkitFolder);
  Strings roots = unit.forcedIncludes;
  roots.insert(roots.begin(), unit.path);
  return sources.withHeaders(roots, folders, follows);
}

std::optional<bool> isPredefined(const DatabaseUnit& unit, const std::string& name) {
  if (isAmong(name, "_WIN32 _MSC_VER")) return unit.isOnWindows;
  if (isAmong(name, "__linux__ __linux __unix__ __GNUC__")) return !unit.isOnWindows;
  const bool isHip = unit.backend == Backend::kHip;
  if (name == "__CUDACC__") return unit.isCuda() && !isHip;
  if (isAmong(name, "__HIPCC__ __HIP__")) return isHip;
  if (name == "__cplusplus") return unit.language != Language::kC;
  if (unit.impliedMacros.contains(name)) return true;
  const bool isForOthers = isAmong(name,
                                   "__APPLE__ __MACH__ __CYGWIN__ __MINGW32__ __MINGW64__ "
                                   "__FreeBSD__ __NetBSD__ __OpenBSD__ "
                                   "__ANDROID__ __EMSCRIPTEN__ __HAIKU__ __sun _AIX __HIPCC_RTC__ "
                                   "__SYCL_DEVICE_ONLY__ __CUDACC_RTC__ _OPENMP _OPENACC") ||
                           (name == "_WIN64" && !unit.isOnWindows) ||
                           (name == "__HIP_DEVICE_COMPILE__" && !isHip) ||
                           (name == "__CUDA_ARCH__" && (!unit.isCuda() || isHip));
  return isForOthers ? std::optional(false) : std::nullopt;
}

// The headers of the system and of the toolkit are not read, and may define such a name.
bool mayBeForeign(std::string_view name) {
  const auto starts = [&](std::string_view start) { return name.starts_with(start); };
  return name.ends_with("_MAX") || name.ends_with("_H") || name.ends_with("_VERSION") ||
         std::ranges::any_of(split("_ CUDA CUB_ THRUST_ NV H5 MPI OMPI_ M_ linux unix", ' '),
                             starts);
}

bool definesOnlyLinkage(const Directive& directive) {
  return std::all_of(
      directive.words.begin() + 1, directive.words.end(), [](const SourceFile::Word& word) {
        return isAmong(
                   word.text,
                   R"(__declspec dllexport dllimport __attribute__ visibility __visibility__ "default" "hidden" extern "C" ( ))") ||
               has(word.text, "_EXPORT") || has(word.text, "_IMPORT");
      });
}

// Whether a test of the name decides on a member of a type.
bool decidesLayout(const SourceFile& file, const std::string& name) {
  for (size_t i = 0; i < file.directives.size(); ++i) {
    const auto names = [&](const SourceFile::Word& word) { return word.text == name; };
    if (!file.directives[i].tests() || std::ranges::none_of(file.directives[i].words, names))
      continue;
    for (size_t inside = i + 1, end = endOfTest(file, i); inside <= end; ++inside) {
      if (file.stretches[inside].shapesTypes) return true;
    }
  }
  return false;
}

Weight weightOfTest(const SourceFile& file, size_t test) {
  Weight weight = Weight::kNothing;
  bool namesLinkage = false;
  for (size_t i = test + 1, end = endOfTest(file, test); i <= end; ++i) {
    if (file.stretches[i].shapesTypes) return Weight::kLayout;
    if (!file.stretches[i].wordHashes.empty()) weight = Weight::kCode;
    if (i == end) break;
    const Directive& inner = file.directives[i];
    if (inner.tests() || inner.name == "else" || inner.name == "endif") continue;
    const bool defines = inner.name == "define" && !inner.words.empty();
    if (defines && decidesLayout(file, inner.words[0].text)) return Weight::kLayout;
    const bool isLinkage = defines && definesOnlyLinkage(inner);
    namesLinkage = namesLinkage || (isLinkage && inner.words.size() > 1);
    weight = std::max(weight, isLinkage ? Weight::kExports : Weight::kCode);
  }
  return weight == Weight::kExports && !namesLinkage ? Weight::kCode : weight;
}

std::optional<MacroRead> readIn(const SourceFile& file, const LiveParts& parts,
                                const std::string& name, const MacroFacts& facts) {
  if (file.warning) return MacroRead{&file, Weight::kCode};
  std::optional<MacroRead> read;
  const auto take = [&](Weight weight, Location where) {
    if (!read || weight > read->weight) read = {&file, weight, where};
  };
  for (size_t i = 0; i < file.directives.size(); ++i) {
    const Directive& directive = file.directives[i];
    const bool changes = directive.name == "define" || directive.name == "undef";
    // As in `defined(USE_CUDA) || defined(__CUDACC__)`, the rest of a test may decide it.
    const auto isMoot = [&] {
      return directive.tests() && truthOf(directive, [&](const std::string& other) {
                                    return other.starts_with("_") && other != name ? facts(other)
                                                                                   : MacroFact();
                                  }).has_value();
    };
    for (size_t at = changes ? 1 : 0; parts.directives[i] && at < directive.words.size(); ++at) {
      if (directive.words[at].text == name && !isMoot())
        take(directive.tests() ? weightOfTest(file, i) : Weight::kCode, directive.words[at].where);
    }
  }
  const uint64_t hash = hash64(name);
  for (size_t i = 0; i < file.stretches.size(); ++i) {
    if (parts.stretches[i] && std::ranges::binary_search(file.stretches[i].wordHashes, hash))
      take(Weight::kCode, {});
  }
  return read;
}

}  // namespace

MacroReads::MacroReads(const std::vector<const DatabaseUnit*>& units) {
  for (const DatabaseUnit* unit : units) {
    for (const SourceFile* file : filesOf(sources_, *unit, {})) files_.insert(file);
  }
  for (const SourceFile* file : files_) {
    for (const auto& [directive, isDefault] : file->changes()) {
      defined_[directive->words[0].text].push_back(directive);
      if (!isDefault) changed_[directive->words[0].text].push_back(directive);
    }
    for (const Directive& directive : file->directives) {
      for (size_t i = 1; directive.tests() && i < directive.words.size(); ++i) {
        if (isAmong(directive.words[i].text, "< > <= >="))
          valued_.insert(directive.words[i - 1].text);
      }
    }
  }
}

MacroFact MacroReads::factOf(const DatabaseUnit& unit, const std::string& name) const {
  if (const std::optional<bool> known = isPredefined(unit, name);
      known && !unit.macros.contains(name))
    return {known};
  if (changed_.contains(name)) return {};
  if (const auto given = unit.macros.find(name); given != unit.macros.end())
    return {true, given->second.value()};
  // What is compared as a number, and has no definition in sight, is some library's version.
  return defined_.contains(name) || valued_.contains(name) || mayBeForeign(name) ? MacroFact()
                                                                                 : MacroFact{false};
}

const LiveParts& MacroReads::partsOf(View& view, const SourceFile& file) {
  return view.parts.try_emplace(&file, file, factsFor(*view.sample)).first->second;
}

MacroFacts MacroReads::factsFor(const DatabaseUnit& unit) const {
  return [this, &unit](const std::string& name) { return factOf(unit, name); };
}

std::vector<const Directive*> MacroReads::changesOf(const std::string& name,
                                                    const MacroOption* given) const {
  const auto& known = given != nullptr ? changed_ : defined_;
  std::vector<const Directive*> changes =
      known.contains(name) ? known.at(name) : std::vector<const Directive*>();
  std::erase_if(changes, [&](const Directive* one) {
    if (given == nullptr) return one->name == "undef";
    return one->name == "define" && one->words.size() == 2 && one->words[1].text == given->value();
  });
  return changes;
}

MacroReads::Reader& MacroReads::readerOf(const DatabaseUnit& unit) {
  if (const auto known = readers_.find(&unit); known != readers_.end()) return known->second;
  std::string key = encode(unit.language, unit.isOnWindows);
  for (const auto& [name, macro] : unit.macros) key += encode(name, macro.value());
  for (const std::string& name : unit.impliedMacros) key += encode(name);
  View& view = views_.try_emplace(key, View{&unit}).first->second;
  const auto isLive = [&](const SourceFile& file, size_t index) -> bool {
    return partsOf(view, file).directives[index];
  };
  return readers_.emplace(&unit, Reader{&view, filesOf(sources_, unit, isLive)}).first->second;
}

const std::vector<MacroRead>& MacroReads::of(const DatabaseUnit& unit, const std::string& name) {
  Reader& reader = readerOf(unit);
  const auto [entry, added] = reader.reads.try_emplace(name);
  std::vector<MacroRead>& reads = entry->second;
  if (!added) return reads;
  for (const SourceFile* file : reader.files) {
    for (const std::string& word : name == "NDEBUG" ? Strings{name, "assert"} : Strings{name}) {
      if (!file->mentions(word)) continue;
      const auto [known, isNew] = reader.view->reads.try_emplace({file, word});
      if (isNew) known->second = readIn(*file, partsOf(*reader.view, *file), word, factsFor(unit));
      if (const std::optional<MacroRead>& read = known->second) reads.push_back(*read);
    }
  }
  const bool toolchainReadsIt = name.starts_with("_GLIBCXX_") ||
                                isAmong(name, "_FILE_OFFSET_BITS _ITERATOR_DEBUG_LEVEL") ||
                                (name == "CUDA_API_PER_THREAD_DEFAULT_STREAM" && unit.isCuda());
  if (toolchainReadsIt || !statusOf(unit.path).isFile())
    reads.push_back({nullptr, Weight::kLayout});
  return reads;
}

const SourceFile* MacroReads::standardTest(const DatabaseUnit& first, const DatabaseUnit& second) {
  const auto factsUnder = [&](const DatabaseUnit& unit) -> MacroFacts {
    static const std::map<std::string, std::string> kValues = {
        {"98", "199711"}, {"03", "199711"}, {"11", "201103"}, {"14", "201402"},
        {"17", "201703"}, {"20", "202002"}, {"23", "202302"}};
    const auto found = kValues.find(effectiveStandard(unit));
    const std::string value = found != kValues.end() ? found->second : "202400";
    return [this, &first, value](const std::string& name) {
      return name == "__cplusplus" || name == "_MSVC_LANG" ? MacroFact{true, value}
                                                           : factOf(first, name);
    };
  };
  const std::array facts = {factsUnder(first), factsUnder(second)};
  Reader& reader = readerOf(first);
  for (const SourceFile* file : reader.files) {
    if (!contains(readerOf(second).files, file)) continue;
    for (size_t i = 0; i < file->directives.size(); ++i) {
      const Directive& test = file->directives[i];
      const auto isFeature = [](const SourceFile::Word& word) {
        return word.text.starts_with("__cpp_");
      };
      if (!test.tests() || !partsOf(*reader.view, *file).directives[i]) continue;
      if (truthOf(test, facts[0]) != truthOf(test, facts[1]) ||
          (std::ranges::any_of(test.words, isFeature) &&
           weightOfTest(*file, i) == Weight::kLayout)) {
        return file;
      }
    }
  }
  return nullptr;
}

}  // namespace kflags
