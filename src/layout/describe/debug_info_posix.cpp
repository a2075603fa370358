// Turns DWARF into TypeLayouts, and evens out what the compilers describe differently.
#include "describe/debug_info.h"

#include <deque>

#include "describe/dwarf_posix.h"
#include "describe/type_names.h"
#include "kflags/support/elf.h"

namespace kflags {
namespace {

bool isClassTag(int tag) {
  return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

TypeLayout::Kind kindOfNumber(const DwarfEntry& entry) {
  using Kind = TypeLayout::Kind;
  switch (entry.number(DW_AT_encoding).value_or(0)) {
    case DW_ATE_boolean: return Kind::kBool;
    case DW_ATE_signed:
    case DW_ATE_signed_char: return Kind::kSigned;
    case DW_ATE_unsigned:
    case DW_ATE_unsigned_char:
    case DW_ATE_UTF: return Kind::kUnsigned;
    case DW_ATE_float:
      return entry.text(DW_AT_name) == "double" && entry.number(DW_AT_byte_size) > 8
                 ? Kind::kPaddedDouble
                 : Kind::kFloat;
    default: return Kind::kOpaque;
  }
}

uint64_t bitOffsetOf(const DwarfEntry& member) {
  if (const std::optional<uint64_t> bits = member.number(DW_AT_data_bit_offset)) return *bits;
  const uint64_t start = 8 * member.operand(DW_AT_data_member_location).value_or(0);
  // Before DWARF 4, a bit-field is counted from the top bit of its storage. In a packed struct that
  // number may be negative.
  const std::optional<uint64_t> fromTop = member.number(DW_AT_bit_offset);
  if (!fromTop) return start;
  return start + 8 * member.number(DW_AT_byte_size).value_or(0) -
         member.number(DW_AT_bit_size).value_or(0) -
         static_cast<uint64_t>(int64_t{static_cast<int8_t>(*fromTop)});
}

class DwarfUnitReader {
 public:
  DwarfUnitReader(const DwarfEntry& unit, PassLayouts& pass, PassFiles& files)
      : unit_(unit),
        pass_(pass),
        files_(files),
        paths_(unit.files()),
        fileIndices_(paths_.size()),
        isFromClang_(has(unit.text(DW_AT_producer), "clang")),
        isFromNvcc_(has(unit.text(DW_AT_producer), "EDG")) {
    pass.hasScopes = !isFromNvcc_;
  }

  void read(const std::function<bool(const DescribedEntity&)>& isWanted, DebugInfo& info) {
    survey(unit_, &scopes_.emplace_back());
    for (const DwarfEntry& entry : entities_) {
      const bool isFunction = entry.tag() == DW_TAG_subprogram;
      std::string_view symbol = entry.text(DW_AT_linkage_name);
      if (symbol.empty()) symbol = entry.text(DW_AT_MIPS_linkage_name);
      const std::string_view name = entry.text(DW_AT_name);
      DescribedEntity entity{std::string(symbol.empty() ? name : symbol),
                             "",
                             isFunction,
                             entry.has(DW_AT_external),
                             !entry.isDeclaration(),
                             kNoType,
                             placeOf(entry)};
      if (!isWanted(entity)) continue;
      entity.name = scopeOf(entry) + std::string(name);
      entity.type = isFunction ? idOf(entry) : typeOf(entry);
      info.entities.push_back(std::move(entity));
    }
    for (const DwarfEntry& entry : namedTypes_) {
      if ((isFromClang_ && entry.tag() != DW_TAG_typedef) || pass_.files[placeOf(entry).file].isOwn)
        idOf(entry);
    }
    // Reading a type adds those that it names.
    while (!unread_.empty()) {
      const auto [entry, id] = unread_.back();
      unread_.pop_back();
      TypeLayout type = readType(entry);
      pass_.types[id] = std::move(type);
    }
    std::unordered_map<const char*, uint32_t> lineFiles;
    unit_.forEachLine([&](const char* path, int line) {
      const auto [file, isNew] = lineFiles.try_emplace(path);
      if (isNew) file->second = files_.indexOf(path);
      if (pass_.files[file->second].isOwn) info.linesWithCode.emplace(file->second, line);
    });
  }

 private:
  // Notes the scope of each name, and lists the functions, the variables and the classes.
  void survey(const DwarfEntry& parent, const std::string* scope, bool isInFunction = false) {
    for (const DwarfEntry& entry : parent.children()) {
      const int tag = entry.tag();
      const bool isFunction = tag == DW_TAG_subprogram;
      if (tag == DW_TAG_lexical_block) survey(entry, scope, true);
      if (isFunction || (tag == DW_TAG_variable && (!isInFunction || entry.has(DW_AT_external) ||
                                                    entry.has(DW_AT_linkage_name))))
        entities_.push_back(entry);
      if (tag == DW_TAG_typedef || (isClassTag(tag) && !entry.isDeclaration()))
        namedTypes_.push_back(entry);
      const bool opensScope =
          isClassTag(tag) || tag == DW_TAG_namespace || (isFunction && !entry.isDeclaration());
      if (opensScope || isFunction || tag == DW_TAG_variable || tag == DW_TAG_member ||
          tag == DW_TAG_typedef || tag == DW_TAG_enumeration_type)
        scopeOf_[entry.id()] = scope;
      const std::string_view name = entry.text(DW_AT_name);
      if (const auto named = tag == DW_TAG_typedef ? entry.reference(DW_AT_type) : std::nullopt)
        typedefNames_.try_emplace(named->id(), name);
      if (opensScope)
        survey(entry,
               name.empty() ? scope : &scopes_.emplace_back(joined(scopeOf(entry), name, "::")),
               isFunction);
    }
  }

  // A definition outside its class or namespace has the scope of its declaration.
  [[nodiscard]] std::string scopeOf(const DwarfEntry& entry) const {
    const DwarfEntry declared = entry.reference(DW_AT_specification).value_or(entry);
    const auto found = scopeOf_.find(declared.id());
    return found != scopeOf_.end() ? *found->second : "";
  }

  CodePlace placeOf(const DwarfEntry& entry) {
    const uint64_t file = entry.number(DW_AT_decl_file).value_or(UINT64_MAX);
    if (file >= paths_.size()) return {};
    std::optional<uint32_t>& index = fileIndices_[file];
    if (!index) index = files_.indexOf(paths_[file]);
    return {*index,
            *index == 0 ? 0 : static_cast<uint32_t>(entry.number(DW_AT_decl_line).value_or(0))};
  }

  TypeId idOf(const DwarfEntry& entry) {
    const auto [known, isNew] = ids_.try_emplace(entry.id(), pass_.types.size());
    if (isNew) {
      pass_.types.emplace_back();
      unread_.emplace_back(entry, known->second);
    }
    return known->second;
  }

  // Of the entry's DW_AT_type, without qualifiers.
  TypeId typeOf(const DwarfEntry& entry) {
    constexpr std::array kQualifiers = {DW_TAG_const_type, DW_TAG_volatile_type,
                                        DW_TAG_restrict_type, DW_TAG_atomic_type};
    std::optional<DwarfEntry> type = entry.reference(DW_AT_type);
    while (type && contains(kQualifiers, type->tag())) type = type->reference(DW_AT_type);
    return type && type->tag() != DW_TAG_unspecified_type ? idOf(*type) : kNoType;
  }

  void setName(TypeLayout& type, const DwarfEntry& entry) const {
    std::string name(entry.text(DW_AT_name));
    // nvcc numbers the classes that have no name, and gives an enum or a lambda a mangled one.
    if (isFromNvcc_ && name.starts_with("__C") && name.size() > 3 && isDigit(name[3])) name.clear();
    if (isFromNvcc_ && name.starts_with("_Z")) name = demangled(name);
    if (const auto alias = typedefNames_.find(entry.id());
        name.empty() && alias != typedefNames_.end())
      name = alias->second;
    if (name.empty()) return;
    // A base class without its padding at the end.
    if (constexpr std::string_view kBase = "__SO__"; isFromNvcc_ && name.starts_with(kBase)) {
      name = replaceAll(demangled("_ZTS" + name.substr(kBase.size())), "typeinfo name for ", "");
      type.size = 0;
    }
    name.insert(0, scopeOf(entry));
    type.name = shownName(name);
    if (type.kind == TypeLayout::Kind::kAlias && !pass_.files[type.place.file].isOwn) return;
    type.fullKey = typeKey(name, Scopes::kKeep);
    type.shortKey = typeKey(name, Scopes::kDrop);
  }

  TypeLayout readType(const DwarfEntry& entry) {
    using Kind = TypeLayout::Kind;
    TypeLayout type;
    type.size = entry.number(DW_AT_byte_size).value_or(0);
    type.alignment = entry.number(DW_AT_alignment).value_or(0);
    type.place = placeOf(entry);
    switch (const int tag = entry.tag()) {
      case DW_TAG_base_type: type.kind = kindOfNumber(entry); break;
      case DW_TAG_enumeration_type:
        type.kind = type.size > 0 ? Kind::kEnum : Kind::kUndefined;
        break;
      case DW_TAG_typedef:
        type.kind = Kind::kAlias;
        type.target = typeOf(entry);
        break;
      case DW_TAG_pointer_type:
      case DW_TAG_reference_type:
      case DW_TAG_rvalue_reference_type:
        type.kind = Kind::kPointer;
        type.size = unit_.addressSize();
        type.target = typeOf(entry);
        return type;
      case DW_TAG_array_type: return readArray(entry);
      case DW_TAG_subprogram:
      case DW_TAG_subroutine_type:
        type.kind = Kind::kFunction;
        type.target = typeOf(entry);
        readParameters(entry, type);
        if (!pass_.isHost() && type.members.empty() && has(entry.text(DW_AT_name), "<"))
          readBoundArguments(entry, type);
        return type;
      case DW_TAG_ptr_to_member_type: {
        const std::optional<DwarfEntry> member = entry.reference(DW_AT_type);
        type.kind = Kind::kOpaque;
        type.name = "pointer to member";
        type.size =
            unit_.addressSize() * (member && member->tag() == DW_TAG_subroutine_type ? 2 : 1);
        return type;
      }
      default:
        // A cubin gives the size 0 to a class that its code only points to.
        type.kind = !isClassTag(tag)                          ? Kind::kOpaque
                    : entry.isDeclaration() || type.size == 0 ? Kind::kUndefined
                    : tag == DW_TAG_union_type                ? Kind::kUnion
                                                              : Kind::kClass;
        if (type.isRecord()) readMembers(entry, type);
    }
    setName(type, entry);
    return type;
  }

  // An array of several dimensions becomes arrays of arrays.
  TypeLayout readArray(const DwarfEntry& entry) {
    TypeLayout array;
    array.kind = TypeLayout::Kind::kArray;
    array.isVector = entry.has(DW_AT_GNU_vector);
    array.target = typeOf(entry);
    const std::vector<DwarfEntry> ranges = entry.children();
    for (size_t i = ranges.size(); i-- > 0;) {
      const std::optional<uint64_t> last = ranges[i].number(DW_AT_upper_bound);
      array.count = ranges[i].number(DW_AT_count).value_or(last ? *last + 1 : 0);
      if (i == 0) break;
      pass_.types.push_back(array);
      array.target = static_cast<TypeId>(pass_.types.size() - 1);
    }
    return array;
  }

  void readParameters(const DwarfEntry& parent, TypeLayout& function) {
    for (const DwarfEntry& child : parent.children()) {
      if (child.tag() == DW_TAG_GNU_formal_parameter_pack) readParameters(child, function);
      if (child.tag() != DW_TAG_formal_parameter) continue;
      TypeMember& parameter = function.members.emplace_back();
      parameter.kind = TypeMember::Kind::kParameter;
      parameter.type = typeOf(child);
    }
  }

  // A kernel template with no parameters may get its argument as bytes in constant memory, as
  // Kokkos passes a large functor. It then binds a constant reference to those bytes.
  void readBoundArguments(const DwarfEntry& parent, TypeLayout& function) {
    for (const DwarfEntry& child : parent.children()) {
      if (child.tag() == DW_TAG_lexical_block) readBoundArguments(child, function);
      const std::optional<DwarfEntry> type =
          child.tag() == DW_TAG_variable ? child.reference(DW_AT_type) : std::nullopt;
      const std::optional<DwarfEntry> bound =
          type && type->tag() == DW_TAG_reference_type ? type->reference(DW_AT_type) : std::nullopt;
      if (!bound || bound->tag() != DW_TAG_const_type) continue;
      TypeMember& argument = function.members.emplace_back();
      argument.kind = TypeMember::Kind::kParameter;
      argument.type = typeOf(child);
    }
  }

  void readMembers(const DwarfEntry& parent, TypeLayout& type) {
    using MemberKind = TypeMember::Kind;
    for (const DwarfEntry& child : parent.children()) {
      const int tag = child.tag();
      if (const auto slot =
              tag == DW_TAG_subprogram ? child.operand(DW_AT_vtable_elem_location) : std::nullopt) {
        type.members.push_back({MemberKind::kVirtualFunction,
                                std::string(child.text(DW_AT_linkage_name)), idOf(child), *slot, 0,
                                0, placeOf(child)});
        continue;
      }
      if (tag != DW_TAG_inheritance && (tag != DW_TAG_member || child.isDeclaration())) continue;
      TypeMember member{MemberKind::kField,
                        std::string(child.text(DW_AT_name)),
                        kNoType,
                        bitOffsetOf(child),
                        child.number(DW_AT_bit_size).value_or(0),
                        child.number(DW_AT_alignment).value_or(0),
                        placeOf(child)};
      // Only nvcc lists bit-fields with no name. It also has each base as a member, and puts the
      // virtual bases of all bases into the derived class.
      if ((member.name.empty() && child.has(DW_AT_bit_size)) ||
          (isFromNvcc_ && member.name.starts_with("__v_")))
        continue;
      if (tag == DW_TAG_inheritance || (isFromNvcc_ && member.name.starts_with("__b_"))) {
        member.kind = child.has(DW_AT_virtuality) ? MemberKind::kVirtualBase : MemberKind::kBase;
        member.name.clear();
      }
      const bool isVtablePointer = member.name == "__vptr" || (member.name.starts_with("_vptr") &&
                                                               child.has(DW_AT_artificial));
      member.type = isVtablePointer ? vtablePointer() : typeOf(child);
      if (isVtablePointer) member.name = "(vtable)";
      type.members.push_back(std::move(member));
    }
  }

  TypeId vtablePointer() {
    TypeLayout& pointer = pass_.types.emplace_back();
    pointer.kind = TypeLayout::Kind::kPointer;
    pointer.size = unit_.addressSize();
    return static_cast<TypeId>(pass_.types.size() - 1);
  }

  DwarfEntry unit_;
  PassLayouts& pass_;
  PassFiles& files_;
  Strings paths_;
  std::vector<std::optional<uint32_t>> fileIndices_;
  bool isFromClang_;
  bool isFromNvcc_;  // Its device code.
  std::deque<std::string> scopes_;
  std::unordered_map<const void*, const std::string*> scopeOf_;
  std::unordered_map<const void*, std::string_view> typedefNames_;
  std::vector<DwarfEntry> entities_;
  std::vector<DwarfEntry> namedTypes_;
  std::unordered_map<const void*, TypeId> ids_;
  std::vector<std::pair<DwarfEntry, TypeId>> unread_;
};

}  // namespace

DebugInfo readDebugInfo(const std::string& elf, PassLayouts& pass, PassFiles& files,
                        const std::function<bool(const DescribedEntity&)>& isWanted) {
  pass.statesAlignment = littleEndianAt(elf, offsetof(Elf64_Ehdr, e_machine), 2) != kCudaMachine;
  const DwarfFile dwarf(elf);
  DebugInfo info;
  for (const DwarfEntry& unit : dwarf.units())
    DwarfUnitReader(unit, pass, files).read(isWanted, info);
  return info;
}

}  // namespace kflags
