#include "units/source_groups.h"

#include "kflags/project/plan.h"
#include "kflags/support/parallel.h"
#include "kflags/support/record.h"
#include "units/switch_macros.h"

namespace kflags {

SourceGrouper::SourceGrouper(const Project& project, const MapRequest& request, SwitchSlots& slots,
                             Comparisons& comparisons, Vocabulary& words, HeaderFinder& finder,
                             BranchWalk& walk)
    : project_(project),
      request_(request),
      slots_(slots),
      comparisons_(comparisons),
      words_(words),
      finder_(finder),
      walk_(walk) {}

size_t SourceGrouper::queryFor(const ListedSource& source, const Options& options) {
  constexpr size_t kMostQueries = 256;
  const CompilerQuery query{profileOf(project_, *source.target, source.source, options),
                            source.target->kind == TargetKind::kOpencl};
  const auto [entry, isNew] =
      queryIndex_.try_emplace(query.key(project_, *request_.toolchain), queries_.size());
  if (isNew) queries_.push_back(query);
  if (queries_.size() > kMostQueries) throw TooHard();
  return entry->second;
}

Cases<size_t> SourceGrouper::draftsFor(const ListedSource& source) {
  Cases<size_t> drafts;
  const bool asks = request_.toolchain != nullptr;
  for (OptionCase& one :
       asks ? optionCasesOf(source, slots_, comparisons_)
            : std::vector{includeFoldersOf(source, slots_, comparisons_, words_)}) {
    Draft draft{source.valueSet, {}, {}, std::move(one.includeFolders), {}};
    if (asks) draft.unsetVariables = unsetVariablesOf(source, slots_, comparisons_);
    if (asks) draft.query = queryFor(source, one.options);
    std::string key = encode(draft.valueSet, draft.query.value_or(0));
    for (const OptionCase::Addition& addition : one.additions) {
      const size_t query = queryFor(source, addition.options);
      if (query == draft.query) continue;
      draft.additions.push_back({query, addition.when});
      key += encode(query, addition.when.id());
    }
    for (const auto& [folder, when] : draft.includeFolders) key += encode(folder.text, when.id());
    for (const auto& [error, when] : draft.unsetVariables) key += encode(error.message, when.id());
    const auto [entry, isNew] = draftIndex_.try_emplace(key, drafts_.size());
    if (isNew) drafts_.push_back(std::move(draft));
    drafts.add(entry->second, one.when);
  }
  return drafts;
}

std::vector<SourceGroup> SourceGrouper::group(const std::vector<ListedSource>& sources) {
  using Kind = std::tuple<const Target*, size_t, std::vector<const Rule*>, std::string_view>;
  std::map<Kind, Cases<size_t>> draftsOf;
  for (size_t i = 0; i < sources.size(); ++i) {
    const ListedSource& source = sources[i];
    const auto [entry, isNew] = draftsOf.try_emplace(
        {source.target, source.valueSet, source.rules, extensionOf(source.source.text)});
    if (isNew) entry->second = draftsFor(source);
    for (const auto& [draft, when] : entry->second) {
      if (when.meets(source.when)) drafts_[draft].sources.push_back({i, when & source.when});
    }
  }
  answers_.resize(queries_.size());
  parallelFor(queries_.size(), request_.jobs, [&](size_t i) {
    answers_[i] = askForStart(queries_[i], project_, *request_.toolchain);
  });
  std::vector<SourceGroup> groups;
  for (const Draft& draft : drafts_) {
    if (!draft.sources.empty()) groups.push_back(finish(draft));
  }
  return groups;
}

SourceGroup SourceGrouper::finish(const Draft& draft) {
  SourceGroup group{{}, draft.sources, {}};
  const CompilerStart unasked;
  const CompilerStart& start = draft.query ? answers_[*draft.query] : unasked;
  for (const auto& [error, when] : draft.unsetVariables)
    group.failures.push_back({toolBlocker(Blocker::Kind::kMissingTool, error), when});
  if (start.failure) group.failures.push_back({*start.failure, always()});
  for (const auto& [query, when] : draft.additions) {
    if (const std::optional<Blocker>& failure = answers_[query].failure)
      group.failures.push_back({*failure, when});
  }
  const size_t search = finder_.addSearch(foldersOf(draft, start));
  for (size_t pass = 0; pass < start.passes.size(); ++pass)
    group.passes.push_back(
        {start.knowledge, search, macrosOf(draft, start, pass), start.forcedHeaders});
  return group;
}

std::vector<SearchFolder> SourceGrouper::foldersOf(const Draft& draft,
                                                   const CompilerStart& start) const {
  std::vector<SearchFolder> folders = start.folders;
  for (const auto& addition : draft.additions) {
    const std::vector<SearchFolder>& longer = answers_[addition.value].folders;
    for (auto added = longer.begin(); added != longer.end(); ++added) {
      if (contains(start.folders, *added)) continue;
      const auto next = std::find_first_of(folders.begin(), folders.end(), added, longer.end());
      folders.insert(next, *added)->when = addition.when;
    }
  }
  std::vector<SearchFolder> named;
  for (const auto& item : draft.includeFolders) {
    // A folder whose variable is not set is among the draft's failures.
    Problems().attempt([&] {
      const std::string path = project_.site(project_.folder).path(item.value);
      // A compiler ignores an -I that names one of its system folders.
      const std::string real = realPath(joinPath(project_.folder, path));
      const auto isSame = [&](const SearchFolder& one) {
        return one.isSystem && realPath(one.path) == real;
      };
      if (std::ranges::none_of(start.folders, isSame))
        named.push_back({path, false, false, item.when});
    });
  }
  folders.insert(std::ranges::find(folders, false, &SearchFolder::isOnlyForQuotes), named.begin(),
                 named.end());
  return folders;
}

const SourceGrouper::MacroTable& SourceGrouper::tableOf(const std::string& lines) {
  const auto [entry, isNew] = tables_.try_emplace(lines);
  if (!isNew) return entry->second;
  MacroHistories& histories = walk_.histories;
  for (const DirectiveStep& step : listings_.emplace_back(lines).steps) {
    if (step.operands.empty() || isUnlistedMacro(step.operands[0].text)) continue;
    entry->second[walk_.macros.idOf(step.operands[0].word)] =
        step.kind == DirectiveStep::Kind::kUndefine        ? histories.undefined
        : step.operands.back().is(Toolchain::kBuiltInBody) ? histories.opaque
                                                           : histories.defined(step.operands);
  }
  return entry->second;
}

MacroEntries SourceGrouper::macrosOf(const Draft& draft, const CompilerStart& start, size_t pass) {
  MacroHistories& histories = walk_.histories;
  const MacroTable& plain = tableOf(start.passes[pass]);
  MacroTable table = plain;
  const auto historyIn = [&](const MacroTable& one, MacroId macro) {
    const auto found = one.find(macro);
    return found == one.end() ? histories.untouched : found->second;
  };
  for (const auto& addition : draft.additions) {
    const CompilerStart& answer = answers_[addition.value];
    if (answer.failure || pass >= answer.passes.size()) continue;
    const MacroTable& changed = tableOf(answer.passes[pass]);
    for (const MacroTable* side : {&plain, &changed}) {
      for (const auto& entry : *side) {
        const MacroHistory* history = historyIn(changed, entry.first);
        if (history == historyIn(plain, entry.first)) continue;
        table[entry.first] =
            histories.choice(addition.when, history, historyIn(table, entry.first));
      }
    }
  }
  MacroEntries entries;
  for (const auto& [macro, history] : table) entries.push_back({macro, history});

  using Reader = SpeltSwitches::Reader;
  std::optional<Reader> reader;
  if (draft.query) {
    const CompilerQuery& query = queries_[*draft.query];
    reader = query.isOpencl            ? Reader::kOpencl
             : query.profile.usesNvrtc ? Reader::kNvrtc
                                       : Reader::kHost;
  }
  const auto [known, isNew] = switchMacros_.try_emplace({draft.valueSet, reader});
  if (isNew)
    known->second = switchMacros(slots_, draft.valueSet, reader, comparisons_.terms, walk_);
  extend(entries, known->second);
  return entries;
}

}  // namespace kflags
