#include "drawn_structs.h"

namespace kflags {
namespace {

class StructDrawer {
 public:
  // The places that an #if could change are counted as they are drawn.
  StructDrawer(RandomLines& draw, size_t number, size_t variedPlace)
      : draw_(draw), name_(strf("S{}", number)), variedPlace_(variedPlace) {}

  DrawnStruct outermost() {
    Class drawn = drawClass(name_, 0, oneIn(12) ? Role::kUnion : Role::kStruct);
    return {drawn.type, text_, std::move(drawn.members), bases_, drawn.statesAlignment};
  }

  [[nodiscard]] size_t places() const { return places_; }

 private:
  enum class Role { kStruct, kUnion, kBase };

  struct Class {
    std::string type;
    bool isUnion = false;
    std::string body = {};
    std::vector<DrawnMember> members = {};
    bool statesAlignment = false;

    DrawnMember& add(const std::string& path) {
      return members.emplace_back(DrawnMember{.path = path, .isInUnion = isUnion});
    }
  };

  bool oneIn(size_t count) { return draw_.below(count) == 0; }
  bool varies() { return places_++ == variedPlace_; }
  std::string memberName() { return strf("m{}", names_++); }
  std::string typeName() { return strf("{}_{}", name_, names_++); }

  std::string condition() {
    const std::string tested =
        draw_.pick({"defined(__CUDACC__)", "defined(__CUDACC__)", "defined(__CUDA_ARCH__)",
                    "defined(__CUDA_ARCH__)", "(__CUDA_ARCH__ >= 860)", "defined(__AVX__)",
                    strf("defined({})", kDrawnMacro)});
    return oneIn(3) ? "!" + tested : tested;
  }

  std::string either(const std::string& one, const std::string& other) {
    return strf("\n#if {}\n{}\n#else\n{}\n#endif\n", condition(), one, other);
  }

  std::string integer() {
    return draw_.pick({"char", "signed char", "unsigned char", "short", "unsigned short", "int",
                       "unsigned", "long", "long long", "unsigned long long"});
  }

  std::string number() {
    if (oneIn(120)) {
      mostAligned_ = std::max<size_t>(mostAligned_, 16);
      return "long double";
    }
    return oneIn(3) ? draw_.pick({"float", "float", "double", "double", "bool"}) : integer();
  }

  std::string variedNumber() {
    const std::string type = number();
    return varies() ? either(number(), type) : type;
  }

  std::string enumType() {
    std::string name = typeName();
    const bool isFixed = oneIn(2);
    const std::string kind = isFixed && oneIn(2) ? "enum class" : "enum";
    std::string base = isFixed ? " : " + integer() : "";
    std::string value = isFixed ? "1" : draw_.pick({"1", "-1", "300", "70000"});
    if (varies()) {
      if (isFixed) base = either(": " + integer(), base);
      if (!isFixed) value = either(draw_.pick({"2", "-2", "0x100000000"}), value);
    }
    text_ += strf("{} {}{} {{ {}_value = {} }};\n", kind, name, base, name, value);
    return name;
  }

  // clang refuses an alignas that asks for less than the type has anyway.
  std::string alignasFor(Class& owner) {
    if (mostAligned_ < 64 && oneIn(2)) mostAligned_ *= 2;
    owner.statesAlignment = true;
    return strf("alignas({}) ", mostAligned_);
  }

  std::string alignment(Class& owner) {
    const std::string usual = oneIn(12) ? alignasFor(owner) : "";
    return oneIn(2) && varies() ? either(alignasFor(owner), usual) : usual;
  }

  std::string packing() {
    const auto pragma = [&] { return strf("#pragma pack({})\n", draw_.pick({"1", "2", "4"})); };
    const std::string usual = oneIn(6) ? pragma() : "";
    return varies() ? either(pragma(), usual) : usual;
  }

  std::string bounds() {
    if (!oneIn(4)) return "";
    const size_t count = 1 + draw_.below(5);
    const std::string rest = oneIn(5) ? "[2]" : "";
    const std::string usual = strf("[{}]", count);
    return (varies() ? either(strf("[{}]", count + 1), usual) : usual) + rest;
  }

  // A declaration of one member that is no class and no bit-field.
  std::string plainMember(Class& owner) {
    const std::string name = memberName();
    owner.add(name);
    if (oneIn(10)) return strf("{} {};", draw_.pick({"void*", "const float*"}), name);
    const std::string type = oneIn(7) ? enumType() : variedNumber();
    const std::string array = bounds();
    return strf("{}{} {}{};", oneIn(3) ? alignment(owner) : "", type, name, array);
  }

  void addPlainMembers(Class& owner) {
    const std::string first = plainMember(owner);
    if (oneIn(2)) {
      owner.body += first;
    } else {
      const std::string second = plainMember(owner);
      owner.body += varies() ? either(second + first, first + second) : first + " " + second;
    }
  }

  void addBitFields(Class& owner) {
    for (size_t left = 1 + draw_.below(4); left > 0; --left) {
      const size_t width = 1 + draw_.below(oneIn(2) ? 7 : 31);
      const auto drawType = [&] {
        return width < 8 ? integer() : draw_.pick({"int", "unsigned", "unsigned long long"});
      };
      const std::string name = memberName();
      owner.add(name).isBitField = true;
      std::string type = drawType();
      std::string bits = std::to_string(width);
      if (varies()) {
        if (oneIn(2)) {
          type = either(drawType(), type);
        } else {
          bits = either(std::to_string(width + 1), bits);
        }
      }
      owner.body += strf("{} {} : {}; ", type, name, bits);
      if (!owner.isUnion && oneIn(8)) owner.body += strf("int : {}; ", draw_.pick({"0", "3"}));
    }
  }

  void addClassMember(Class& owner, size_t depth) {
    const bool isArray = oneIn(4);
    const Class inner = drawClass(typeName(), depth + 1, oneIn(3) ? Role::kUnion : Role::kStruct);
    const std::string name = memberName();
    owner.body += strf("{} {}{};", inner.type, name, isArray ? "[2]" : "");
    owner.add(name).statesAlignment = inner.statesAlignment;
    owner.statesAlignment |= inner.statesAlignment;
    for (DrawnMember member : inner.members) {
      member.path = strf("{}{}.{}", name, isArray ? "[1]" : "", member.path);
      owner.members.push_back(std::move(member));
    }
  }

  void perhapsAddOneSidedMember(Class& owner) {
    if (!varies()) return;
    DrawnMember& member = owner.add(memberName());
    member.condition = condition();
    member.isBitField = oneIn(6);
    const std::string type = member.isBitField ? integer() : oneIn(5) ? "char" : number();
    const std::string suffix = member.isBitField ? " : 2" : oneIn(3) ? "[3]" : "";
    owner.body += strf("\n#if {}\n{} {}{};\n#endif\n", member.condition, type, member.path, suffix);
  }

  void addMembers(Class& owner, size_t depth) {
    for (size_t left = 1 + draw_.below(depth == 0 ? 4 : 2); left > 0; --left) {
      if (depth < 2 && oneIn(5)) {
        addClassMember(owner, depth);
      } else if (oneIn(6)) {
        addBitFields(owner);
      } else {
        addPlainMembers(owner);
      }
      owner.body += "\n";
      perhapsAddOneSidedMember(owner);
    }
  }

  std::string baseList(Class& derived, size_t depth) {
    if (derived.isUnion || depth >= 2 || !oneIn(3)) return "";
    Strings types;
    for (size_t left = 1 + draw_.below(2); left > 0; --left) {
      Class base = drawClass(typeName(), depth + 1, Role::kBase);
      extend(derived.members, std::move(base.members));
      derived.statesAlignment |= base.statesAlignment;
      types.push_back(base.type);
    }
    extend(bases_, types);
    return " : " + join(types, ", ");
  }

  // Other arguments for the outermost struct would rename its functions, so a link would fail.
  std::string templateHead(Class& owner, size_t depth) {
    if (!oneIn(5)) return "";
    const std::string name = memberName();
    owner.add(name);
    owner.body += strf("T {}[N];\n", name);
    std::string argument = depth == 0 ? number() : typeName();
    if (depth > 0) text_ += strf("using {} = {};\n", argument, variedNumber());
    owner.type += strf("<{}, {}>", argument, 1 + draw_.below(3));
    return "template <class T, int N> ";
  }

  Class drawClass(const std::string& name, size_t depth, Role role) {
    Class drawn{name, role == Role::kUnion};
    const std::string bases = baseList(drawn, depth);
    std::string head;
    if (role == Role::kBase && oneIn(4)) {
      perhapsAddOneSidedMember(drawn);
    } else {
      addMembers(drawn, depth);
      head = templateHead(drawn, depth);
    }
    // With this operator the base is no POD, so a derived class may use its tail padding.
    if (role == Role::kBase && oneIn(2)) {
      const std::string assignment = strf("void operator=(const {}&);\n", name);
      drawn.body += varies() ? either(assignment, "") : assignment;
    }
    const std::string aligned = alignment(drawn);
    const std::string packed = packing();
    text_ += strf("{}{}{} {}{}{} {{\n{}}};\n{}", packed, head, drawn.isUnion ? "union" : "struct",
                  aligned, name, bases, drawn.body, packed.empty() ? "" : "#pragma pack()\n");
    return drawn;
  }

  RandomLines& draw_;
  std::string name_;
  size_t variedPlace_;
  size_t places_ = 0;
  size_t names_ = 0;
  size_t mostAligned_ = 8;  // No type so far has a larger alignment.
  std::string text_;
  Strings bases_;
};

}  // namespace

DrawnStruct drawStruct(RandomLines& draw, size_t number, DrawnVariation variation) {
  RandomLines replay = draw;
  StructDrawer plain(draw, number, SIZE_MAX);
  DrawnStruct drawn = plain.outermost();
  if (variation == DrawnVariation::kNone) return drawn;
  // The same random numbers lead to the chosen place again.
  drawn = StructDrawer(replay, number, draw.below(plain.places())).outermost();
  draw = replay;
  return drawn;
}

}  // namespace kflags
