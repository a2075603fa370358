#include "describe/unit_reader.h"

#include <unordered_set>

#include "describe/debug_info.h"
#include "describe/ptx_object.h"
#include "describe/type_names.h"
#include "kflags/scan/namespace_constants.h"
#include "kflags/support/elf.h"
#include "kflags/toolchain/debug_output.h"

namespace kflags {
namespace {

constexpr std::string_view kStubPrefix = "__device_stub_";

// A constructor or a destructor has several symbols, which differ in one digit. The debug
// information has only one of them, or another digit for them all.
std::string anyVariantOf(std::string_view symbol) {
  std::string unified(symbol);
  for (size_t at = 1; symbol.starts_with("_Z") && at + 1 < symbol.size(); ++at) {
    if ((symbol[at - 1] == 'C' || symbol[at - 1] == 'D') && isDigit(symbol[at]) &&
        contains(std::string_view("EIB"), symbol[at + 1]))
      unified[at] = '0';
  }
  return unified;
}

// clang's host pass registers each kernel and variable by its symbol, so it has those as strings.
std::map<std::string, std::string> clangRegisteredSymbols(const ElfFile& object) {
  std::map<std::string, std::string> symbols;
  for (const ElfFile::Section& section : object.sections()) {
    if (!section.name.starts_with(".rodata.str")) continue;
    for (const std::string_view text : split(section.bytes, '\0'))
      symbols.try_emplace(std::string(text));
  }
  return symbols;
}

// One pass, with what is needed only while the unit is read.
struct PassReading {
  PassReading(const CompileSetup& setup, const KeptPass& kept, PassLayouts& layouts)
      : pass(layouts), bytes(readPassObject(kept.object)), elf(bytes), symbols(elf.symbols()) {
    pass.architecture = kept.architecture;
    const GeneratedPaths generated = setup.generatedPaths();
    // The generated files have other places in other variants, and the same text on both sides.
    const std::string generatedFolder =
        normalPath(joinPath(setup.command.folder, setup.switches.folder));
    PassFiles files(pass, setup.command.folder, [&](const std::string& path) {
      return path.starts_with(parentOf(kept.text)) || has(path, ".cudafe1.") ||
             (!generated.header.empty() && pathWithin(path, generatedFolder));
    });
    const std::string text = readFile(kept.text);
    const PassCode code(text, generated, [&](const std::string& path) {
      return files.indexOf(path) == 0 || setup.folders.ownerOf(path) == Owner::kInstalled;
    });
    std::vector<uint32_t> fileIndices;
    for (const std::string& path : code.files) fileIndices.push_back(files.indexOf(path));
    for (const PassCode::Line& line : code.lines) {
      if (!line.isInSystemHeader) pass.files[fileIndices[line.file]].isOwn = true;
    }
    pass.usesPacking = has(text, "#pragma pack") ||
                       std::ranges::any_of(code.tokens,
                                           [](const Token& token) {
                                             return token.is("packed") || token.is("__packed__");
                                           }) ||
                       std::ranges::any_of(setup.command.allArguments(), [](const Argument& one) {
                         return one.name.starts_with("-fpack-struct");
                       });
    readEntities(files, setup.command.language == Language::kCuda);
    addLinkedSymbols();
    addConstantsAndAlignments(findNamespaceConstants(code.tokens), [&](size_t token) {
      const PassCode::Line& line = code.lineOf(token);
      return CodePlace{fileIndices[line.file], static_cast<uint32_t>(line.number)};
    });
  }

  [[nodiscard]] const DescribedEntity* entityOf(std::string_view symbol) const {
    auto found = bySymbol.find(std::string(symbol));
    if (found == bySymbol.end()) found = bySymbol.find(anyVariantOf(symbol));
    return found != bySymbol.end() ? found->second : nullptr;
  }

  PassLayouts& pass;
  std::string bytes;
  ElfFile elf;
  std::vector<ElfFile::Symbol> symbols;
  DebugInfo info;
  std::unordered_map<std::string, const DescribedEntity*> bySymbol;

 private:
  // In a CUDA unit, a static kernel or variable joins the passes too.
  void readEntities(PassFiles& files, bool isCuda) {
    std::unordered_set<std::string> linked;
    for (const ElfFile::Symbol& symbol : symbols) {
      if (!symbol.isLocal()) linked.insert(anyVariantOf(symbol.name));
    }
    info = readDebugInfo(bytes, pass, files, [&](const DescribedEntity& entity) {
      const bool mayJoinPasses =
          isCuda && entity.isDefinition &&
          (!entity.isFunction || !pass.isHost() || has(entity.symbol, kStubPrefix));
      return mayJoinPasses || linked.contains(anyVariantOf(entity.symbol));
    });
    // A static variable or function may have no symbol, and the name of another unit's.
    std::ranges::stable_sort(info.entities, {}, [](const DescribedEntity& one) {
      return std::pair(!one.isExternal, !one.isDefinition);
    });
    for (const DescribedEntity& entity : info.entities)
      bySymbol.try_emplace(entity.symbol, &entity);
    for (const DescribedEntity& entity : info.entities)
      bySymbol.try_emplace(anyVariantOf(entity.symbol), &entity);
  }

  void addLinkedSymbols() {
    using Use = LinkedSymbol::Use;
    for (const ElfFile::Symbol& symbol : symbols) {
      if (symbol.isLocal()) continue;
      const Use use = !symbol.isDefined() ? Use::kNeeds
                      : symbol.isWeak()   ? Use::kDefinesInline
                                          : Use::kDefines;
      if (symbol.name.starts_with("_ZTI")) {
        addTypeInfo(symbol.name);
        continue;
      }
      const DescribedEntity* entity = entityOf(symbol.name);
      if (entity == nullptr && use != Use::kNeeds) continue;
      // nvcc's generated code has weak arrays of one name and any size, as lists for the device
      // link.
      if (use == Use::kDefinesInline && !entity->isFunction && entity->place.file == 0) continue;
      LinkedSymbol& linked =
          pass.symbols.emplace_back(LinkedSymbol{hash64(symbol.name), use, "", kNoType, {}});
      if (entity == nullptr) continue;
      linked.name = shownName(replaceAll(entity->name, "__device_stub__", ""), 80);
      linked.isHidden = !symbol.isVisible();
      linked.type = entity->type;
      linked.place = entity->place;
    }
  }

  // An exception takes a class from one unit to another, and both then have its type_info.
  void addTypeInfo(std::string_view symbol) {
    const std::string name = demangled(symbol);
    const uint64_t key = typeKey(replaceAll(name, "typeinfo for ", ""), Scopes::kKeep);
    const auto type = std::ranges::find_if(
        pass.types, [&](const TypeLayout& one) { return one.fullKey == key && one.isRecord(); });
    if (type == pass.types.end())
      return pass.symbols.push_back({hash64(symbol), LinkedSymbol::Use::kNeeds, "", kNoType, {}});
    if (pass.files[type->place.file].isOwn)
      pass.symbols.push_back({hash64(symbol), LinkedSymbol::Use::kDefinesInline, shownName(name),
                              static_cast<TypeId>(type - pass.types.begin()), type->place});
  }

  // A mention counts in a function of the project for which this pass has made code. nvcc's host
  // pass has some for each kernel and device function too.
  void addConstantsAndAlignments(const NamespaceConstants& found,
                                 const std::function<CodePlace(size_t)>& placeOf) {
    const auto isUse = [&](size_t index) {
      const ConstantMention& mention = found.mentions[index];
      const CodePlace start = placeOf(mention.functionStart);
      const auto next = info.linesWithCode.lower_bound({start.file, start.line});
      const bool hasCode =
          mention.isInitialiser
              ? pass.files[start.file].isOwn
              : next != info.linesWithCode.end() &&
                    *next <= std::pair(start.file, placeOf(mention.functionEnd).line);
      return hasCode && (pass.isHost() ? mention.mayRunOnHost : mention.mayRunOnDevice);
    };
    const auto isInSourceOrKernel = [&](size_t index) {
      const ConstantMention& mention = found.mentions[index];
      return mention.isInKernel ||
             isOneOf(extensionOf(pass.files[placeOf(mention.token).file].path),
                     ".c .C .cc .cp .cpp .cxx .c++ .cu .hip");
    };
    pass.knowsConstants = found.isRead;
    for (const NamespaceConstant& constant : found.constants) {
      auto use = std::ranges::find_if(constant.mentions, [&](size_t index) {
        return isUse(index) && isInSourceOrKernel(index);
      });
      const bool isUsedOnlyInHeaders = use == constant.mentions.end();
      if (isUsedOnlyInHeaders) use = std::ranges::find_if(constant.mentions, isUse);
      if (use == constant.mentions.end()) continue;
      pass.constants.push_back({constant.name, constant.definition, constant.dependsOnLayout,
                                constant.isNumber, placeOf(constant.token),
                                placeOf(found.mentions[*use].token), isUsedOnlyInHeaders});
    }
    for (const AlignedClass& aligned : found.alignedClasses)
      pass.alignedClasses.push_back({hash64(aligned.word), aligned.specifiers});
  }
};

size_t pointerDepth(const PassLayouts& pass, TypeId id) {
  const TypeLayout& type = pass.types[id];
  if (type.kind == TypeLayout::Kind::kAlias) return pointerDepth(pass, type.target);
  return type.kind == TypeLayout::Kind::kPointer ? 1 + pointerDepth(pass, type.target) : 0;
}

// Pairs what the device defines with its counterpart in the host pass.
class PassJoiner {
 public:
  PassJoiner(PassReading& host, std::map<std::string, std::string> registered)
      : host_(host), registered_(std::move(registered)) {
    for (const DescribedEntity& entity : host.info.entities) {
      if (!entity.isFunction) byName_.try_emplace(variableName(entity), &entity);
      if (!entity.isFunction || !has(entity.symbol, kStubPrefix)) continue;
      byName_.try_emplace(entity.name, &entity);
      // clang mangles the prefix into the kernel's own name.
      byName_.try_emplace(replaceAll(demangled(entity.symbol), "__device_stub__", ""), &entity);
    }
  }

  void join(PassReading& device) {
    for (const ElfFile::Symbol& symbol : device.symbols) {
      const auto stub = registered_.find(std::string(symbol.name));
      if (!symbol.isDefined() || symbol.name.empty() || stub == registered_.end()) continue;
      // HIP adds to the symbol of a static or managed variable.
      const DescribedEntity* entity = device.entityOf(symbol.name.substr(0, symbol.name.find('.')));
      if (entity == nullptr) {
        // A kernel may be `nodebug`. Other symbols, such as those of sections, are no kernels.
        if (symbol.name.starts_with("_Z"))
          device.pass.registered.push_back(
              {hash64(symbol.name), shownName(demangled(symbol.name)), kNoType, kNoType, {}});
        continue;
      }
      const std::string name = demangled(entity->symbol);
      const auto found = byName_.find(!entity->isFunction     ? variableName(*entity)
                                      : !stub->second.empty() ? stub->second
                                                              : name);
      const TypeId hostType = found == byName_.end()
                                  ? kNoType
                                  : asOnDevice(found->second->type, device.pass, entity->type);
      device.pass.registered.push_back(
          {hash64(symbol.name), shownName(entity->isFunction ? name : variableName(*entity), 100),
           entity->type, hostType, entity->place});
    }
  }

 private:
  static std::string variableName(const DescribedEntity& variable) {
    return withoutHiddenScopes(has(variable.symbol, "_Z") ? demangled(variable.symbol)
                                                          : variable.name);
  }

  // The host has a pointer for a managed variable, and nvcc's stubs take classes by reference.
  TypeId asOnDevice(TypeId id, const PassLayouts& device, TypeId deviceId) {
    std::vector<TypeLayout>& types = host_.pass.types;
    TypeLayout type = types[id];
    if (type.kind == TypeLayout::Kind::kPointer &&
        pointerDepth(host_.pass, id) > pointerDepth(device, deviceId))
      return type.target;
    const std::vector<TypeMember>& parameters = device.types[deviceId].members;
    if (type.kind != TypeLayout::Kind::kFunction || type.members.size() != parameters.size())
      return id;
    for (size_t i = 0; i < parameters.size(); ++i)
      type.members[i].type = asOnDevice(type.members[i].type, device, parameters[i].type);
    types.push_back(std::move(type));
    return static_cast<TypeId>(types.size() - 1);
  }

  PassReading& host_;
  std::map<std::string, std::string> registered_;  // See nvccRegisteredSymbols.
  std::unordered_map<std::string, const DescribedEntity*> byName_;
};

}  // namespace

UnitLayouts readUnitLayouts(const CompileSetup& setup, const std::string& scratch,
                            const std::string& output) {
  const std::vector<KeptPass> kept = keptPasses(setup.command, scratch, output);
  UnitLayouts layouts(kept.size());
  PassReading host(setup, kept[0], layouts[0]);
  if (kept.size() == 1) return layouts;
  PassJoiner joiner(host, setup.command.backend == Backend::kNvcc
                              ? nvccRegisteredSymbols(scratch)
                              : clangRegisteredSymbols(host.elf));
  for (size_t i = 1; i < kept.size(); ++i) {
    PassReading device(setup, kept[i], layouts[i]);
    joiner.join(device);
  }
  return layouts;
}

}  // namespace kflags
