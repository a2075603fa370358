// Reads the top level of a manifest, and its constraints, rules, configurations and targets.
#include "kflags/support/glob.h"
#include "reading.h"

namespace kflags {
namespace {

using Kind = Json::Kind;

void checkName(std::string_view name, Location where, std::string_view role) {
  if (isPlainName(name)) return;
  throw Error(where, strf("'{}' cannot be the name of {}", name, role),
              "use letters, digits, '_', '.' and '-', with no dot first");
}

void readPatterns(const Fields& fields, std::string_view key, std::vector<Word>& out) {
  fields.read(key, out);
  for (Word& pattern : out) pattern.text = tidyPattern(pattern.text);
}

Binding readBinding(const Json& json) {
  return static_cast<Binding>(readChoice(json, kBindingNames));
}

class ManifestReader {
 public:
  ManifestReader(Manifest& manifest, Includer* includer, Problems& problems)
      : manifest_(manifest), includer_(includer), problems_(problems) {}

  void read(const Json& root) {
    checkVersion(root);
    checkSizes(root);
    const Fields fields(root,
                        {"$schema", "version", "name", "namespace", "doc", "jit", "switches",
                         "constraints", "options", "rules", "configs", "default_config", "targets",
                         "guard", "stamp", "ignore", "include", "replaces"},
                        problems_);
    std::string unused;
    fields.read("$schema", unused);
    fields.with("name", [&](const Json& json) {
      checkName(json.expect(Kind::kString).text, json.where, "a manifest");
      manifest_.name = json.text;
    });
    fields.with("namespace", [&](const Json& json) { readNamespace(json); });
    fields.with("jit", [&](const Json& json) { readJit(json, switchDefaults_); });
    problems_.attempt([&] { manifest_.switches.reserve(root["switches"].items.size()); });
    manifest_.switchIndex.reserve(manifest_.switches.capacity());
    fields.each("switches", Kind::kObject, [&](const Json& json) { addSwitch(json); });
    fields.each("constraints", Kind::kArray, [&](const Json& json) { addConstraint(json); });
    fields.read("options", manifest_.options);
    fields.each("rules", Kind::kArray, [&](const Json& json) {
      manifest_.rules.push_back(readRule(json, {"when", "files", "options", "doc"}));
    });
    addConfigs(fields, *manifest_.document);
    fields.with("default_config", [&](const Json& json) {
      if (lowered(json.expect(Kind::kString).text) == kDefaultConfig) return;
      manifest_.defaultConfig = manifest_.configs[manifest_.findConfig(json.text, json.where)].name;
    });
    fields.each("targets", Kind::kObject, [&](const Json& json) { addTarget(json); });
    fields.read("guard", manifest_.guard);
    fields.with("stamp", [&](const Json& json) {
      manifest_.stamp = static_cast<StampDetail>(readChoice(json, kStampDetailNames));
    });
    fields.each("ignore", Kind::kArray, [&](const Json& json) { addIgnore(json); });
    readPatterns(fields, "replaces", manifest_.replacedHeaders);
    crossCheck(manifest_, broken_, problems_);
  }

 private:
  // Runs before all other checks: a later format's other keys would only give misleading errors.
  static void checkVersion(const Json& root) {
    const Json* version = root.find("version");
    if (version == nullptr || version->expect(Kind::kNumber).text == "1") return;
    throw Error(version->where, strf("this kflags reads manifest version 1, not {}", version->text),
                "upgrade kflags, or correct the version");
  }

  void readNamespace(const Json& json) {
    const std::string path = replaceAll(json.expect(Kind::kString).text, "::", ":");
    const std::vector<std::string_view> parts = split(path, ':');
    const auto valid = [](std::string_view part) {
      return isIdentifier(part) && !isCxxKeyword(part);
    };
    if (!std::all_of(parts.begin(), parts.end(), valid) ||
        replaceAll(path, ":", "::") != json.text) {
      throw Error(json.where, strf("'{}' is not a C++ namespace", json.text));
    }
    manifest_.cxxNamespace = json.text;
  }

  void addSwitch(const Json& json) {
    const size_t index = manifest_.switches.size();
    manifest_.switchIndex.emplace(json.key, index);
    Switch& spec = manifest_.switches.emplace_back();
    spec.name = json.key;
    spec.where = json.keyWhere;
    spec.audience = switchDefaults_.audience;
    spec.namesOpencl = switchDefaults_.namesOpencl;
    if (!problems_.attempt([&] { readSwitch(json, spec, problems_); })) broken_.push_back(index);
    if (const Json* bind = json.is(Kind::kObject) ? json.find("bind") : nullptr)
      manifest_.binds.push_back({index, readBinding(*bind), bind->where});
  }

  void addConstraint(const Json& json) {
    Constraint constraint;
    if (json.is(Kind::kString)) {
      constraint.require = readExpression(json);
    } else {
      const Fields fields(json, {"require", "when", "message"}, problems_);
      fields.read("when", constraint.when);
      fields.read("message", constraint.message);
      constraint.require = readExpression(json["require"]);
    }
    manifest_.constraints.push_back(std::move(constraint));
  }

  void addIgnore(const Json& json) {
    std::vector<std::string_view> codes(kFindingCodes.begin(), kFindingCodes.end());
    extend(codes, {kLayoutDiffers, kConstantDiffers});
    const size_t code = readChoice(json["code"], codes);
    // A layout's finding is about a type or a constant, and any other about a switch.
    const Fields fields(
        json, {"code", code < kFindingCodes.size() ? "switch" : "name", "files", "doc"}, problems_);
    Ignore& ignore = manifest_.ignores.emplace_back();
    ignore.code = codes[code];
    fields.with("name",
                [&](const Json& name) { ignore.subjectName = name.expect(Kind::kString).text; });
    readPatterns(fields, "files", ignore.files);
    fields.with("switch", [&](const Json& name) {
      ignore.subjectName =
          manifest_.switches[manifest_.findSwitch(name.expect(Kind::kString).text, name.where)]
              .name;
    });
  }

  Rule readRule(const Json& json, std::initializer_list<std::string_view> keys) {
    const Fields fields(json, keys, problems_);
    Rule rule;
    fields.read("when", rule.when);
    readPatterns(fields, "files", rule.files);
    readPatterns(fields, "sources", rule.sources);
    readPatterns(fields, "exclude", rule.exclude);
    fields.read("options", rule.options);
    return rule;
  }

  void readSet(const Fields& fields, std::vector<Assignment>& set) const {
    fields.each("set", Kind::kObject, [&](const Json& member) {
      const size_t index = manifest_.findSwitch(member.key, member.keyWhere);
      if (contains(broken_, index)) return;
      const Switch& spec = manifest_.switches[index];
      spec.checkSettable(member.keyWhere);
      set.push_back({index, readValue(spec, member), member.where});
      spec.checkAllowed(set.back().value, member.where);
    });
  }

  // Adds the configurations of one file, and then of the files that it includes.
  void addConfigs(const Fields& fields, const Document& document) {
    fields.each("configs", Kind::kObject, [&](const Json& json) { addConfig(json); });
    std::vector<Word> patterns;
    fields.read("include", patterns);
    for (const Word& pattern : patterns) {
      if (includer_ == nullptr) throw Error(pattern.where, "no file can be included here");
      const std::string identity = includer_->identity(document.name());
      includeStack_.emplace_back(identity, pattern.where);
      problems_.attempt([&] {
        for (const std::string& path : includer_->find(pattern)) include(path, pattern.where);
      });
      includeStack_.pop_back();
    }
  }

  void include(const std::string& path, Location where) {
    const std::string identity = includer_->identity(path);
    const auto start = std::ranges::find(includeStack_, identity, &IncludeStack::value_type::first);
    if (start != includeStack_.end()) {
      Strings names;
      for (auto link = start; link != includeStack_.end(); ++link)
        names.emplace_back(link->second.document->label());
      throw Error(where, strf("a cycle of includes: {} -> {}", join(names, " -> "), names[0]));
    }
    if (!included_.insert(identity).second) return;
    if (included_.size() > kMostIncludedFiles)
      throw Error(where, strf("more than {} files are included", kMostIncludedFiles));
    const Document& document = *manifest_.included.emplace_back(includer_->read(path));
    if ((includedBytes_ += document.text().size()) > kLargestManifest)
      throw Error(where,
                  strf("with {}, the included files are larger than 16 MiB", document.label()));
    const Json root = parseJson(document, problems_, kMostJsonValues);
    checkVersion(root);
    checkSizes(root);
    addConfigs(Fields(root, {"$schema", "version", "doc", "include", "configs"}, problems_),
               document);
  }

  void addConfig(const Json& json) {
    checkName(json.key, json.keyWhere, "a configuration");
    if (lowered(json.key) == kDefaultConfig) {
      throw Error(json.keyWhere, "the name 'default' stands for the manifest's own defaults",
                  R"(rename this configuration, and name it in "default_config")");
    }
    const auto [other, added] =
        manifest_.configIndex.emplace(lowered(json.key), manifest_.configs.size());
    if (!added) {
      const Config& first = manifest_.configs[other->second];
      throw Error(
          Diagnostic(json.keyWhere,
                     first.name == json.key
                         ? strf("there is a configuration '{}' already", json.key)
                         : strf("'{}' and '{}' differ only in letter case", json.key, first.name))
              .note(first.where, "the other is here"));
    }
    Config& config = manifest_.configs.emplace_back();
    config.name = json.key;
    config.where = json.keyWhere;
    const Fields fields(json, {"extends", "set", "bind", "options", "replaces", "doc"}, problems_);
    config.doc = fields.doc();
    readPatterns(fields, "replaces", config.replacedHeaders);
    fields.read("extends", config.extends);
    fields.read("options", config.options);
    readSet(fields, config.set);
    fields.each("bind", Kind::kObject, [&](const Json& member) {
      const Binding binding = readBinding(member);
      for (const size_t index : manifest_.findSwitches(member.key, member.keyWhere))
        config.binds.push_back({index, binding, member.where});
    });
  }

  void addTarget(const Json& json) {
    checkName(json.key, json.keyWhere, "a target");
    manifest_.targetIndex.emplace(json.key, manifest_.targets.size());
    Target& target = manifest_.targets.emplace_back();
    target.name = json.key;
    target.where = json.keyWhere;
    const Fields fields(json,
                        {"kind", "compiler", "sources", "exclude", "deps", "options", "rules",
                         "when", "doc", "set", "whole_archive", "resolve_device_symbols"},
                        problems_);
    fields.with("kind", [&](const Json& kind) {
      target.kind = static_cast<TargetKind>(readChoice(kind, kTargetKindNames));
    });
    fields.with("compiler", [&](const Json& compiler) {
      target.usesNvrtc =
          readChoice(compiler, std::array<std::string_view, 2>{"nvcc", "nvrtc"}) == 1;
      if (target.usesNvrtc && target.kind != TargetKind::kPtx &&
          target.kind != TargetKind::kCubin) {
        throw Error(compiler.where, "NVRTC compiles only targets of the kinds ptx and cubin",
                    R"(set "kind" to one of those, or leave "compiler" out)");
      }
    });
    fields.read("when", target.when);
    readPatterns(fields, "sources", target.sources);
    readPatterns(fields, "exclude", target.exclude);
    fields.read("deps", target.depNames);
    fields.read("whole_archive", target.wholeArchiveNames);
    fields.with("resolve_device_symbols", [&](const Json& wanted) {
      target.resolvesDeviceSymbols = wanted.expect(Kind::kBool).isTrue();
      if (target.resolvesDeviceSymbols && target.kind != TargetKind::kStatic) {
        throw Error(wanted.where, "resolve_device_symbols is only for a static library",
                    "a program or a shared library always has its device link");
      }
    });
    readSet(fields, target.set);
    fields.read("options", target.options);
    fields.each("rules", Kind::kArray, [&](const Json& rule) {
      target.rules.push_back(
          readRule(rule, {"when", "files", "sources", "exclude", "options", "doc"}));
    });
  }

  using IncludeStack = std::vector<std::pair<std::string, Location>>;

  Manifest& manifest_;
  Includer* includer_;
  Problems& problems_;
  IncludeStack includeStack_;  // Each file's identity, and its include's location.
  std::set<std::string> included_;
  size_t includedBytes_ = 0;
  Switch switchDefaults_;       // Holds the top-level `jit`, which each switch starts with.
  std::vector<size_t> broken_;  // The switches that could not be read.
};

}  // namespace

Manifest readManifest(std::string path, std::string text, Includer* includer) {
  if (text.size() > kLargestManifest)
    throw Error(path + " is larger than a manifest may be, 16 MiB");
  Manifest manifest;
  manifest.document = std::make_unique<Document>(std::move(path), std::move(text));
  Problems problems;
  problems.attempt([&] {
    ManifestReader(manifest, includer, problems)
        .read(parseJson(*manifest.document, problems, kMostJsonValues));
  });
  manifest.warnings = problems.finish();
  return manifest;
}

}  // namespace kflags
