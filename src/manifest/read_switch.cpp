// Reads one member of "switches".
#include "reading.h"

namespace kflags {
namespace {

using Kind = Json::Kind;

// The type of a switch that is written as a bare value.
Type typeBySpelling(const Json& json) {
  if (json.is(Kind::kBool)) return Type::kFlag;
  if (json.is(Kind::kString)) return Type::kString;
  if (json.is(Kind::kNumber)) {
    return json.text.find_first_of(".eE") == std::string::npos ? Type::kInt : Type::kDouble;
  }
  throw Error(json.where, strf("a switch is a value or an object, not {}", json.describe()),
              R"(list its choices as {"type": "enum", "values": [...]})");
}

void checkCxxName(const std::string& name, Location where, std::string_view role,
                  std::string_view key) {
  if (isIdentifier(name) && !isCxxKeyword(name) && name != "KFLAG" &&
      !name.starts_with("KFLAGS_")) {
    return;
  }
  const std::string_view reserved = isCxxKeyword(name) ? "a C++ keyword" : "kflags's own name";
  throw Error(where,
              strf("'{}' cannot be the name of {}: it is {}", name, role,
                   isIdentifier(name) ? reserved : "no identifier"),
              strf(R"(give it another name with "{}")", key));
}

class SwitchReader {
 public:
  SwitchReader(const Json& json, Switch& spec, Problems& problems)
      : json_(json), spec_(spec), problems_(problems), macroWhere_(spec.where) {}

  void read() {
    spec_.macro = spec_.name;
    spec_.constant = "k" + camelCase(spec_.name);
    spec_.defaultWhere = spec_.where;
    if (json_.is(Kind::kObject)) {
      readObject();
    } else {
      spec_.type = typeBySpelling(json_);
      problems_.attempt([&] { readDefault(json_); });
    }
    if (isBoolean(spec_.type) && !spec_.defaultValue) spec_.defaultValue = false;
    problems_.attempt([&] { checkNames(); });
    if (spec_.style == EnumStyle::kFlags) spec_.macro.clear();
    if (spec_.type == Type::kToken || spec_.sourceMayChange) spec_.constant.clear();
    for (const std::string& macro : spec_.macros()) {
      spec_.early = spec_.early || macro == "NDEBUG" || macro == "NOMINMAX" ||
                    macro.starts_with('_') || macro.starts_with("CUDA_");
      if (spec_.audience.opencl && dialectOf(Backend::kOpencl).reserves(macro))
        spec_.openclKeyword = macro;
    }
  }

 private:
  void readObject() {
    const Fields fields(
        json_,
        {"type",     "default",  "expr",     "min",     "max",   "values",   "when",
         "macro",    "constant", "emit",     "prefix",  "jit",   "jit_only", "source_may_change",
         "volatile", "early",    "external", "private", "guard", "bind",     "doc"},
        problems_);
    if (json_.find("type") == nullptr) {
      throw Error(spec_.where, strf("{} has no \"type\"", spec_.name),
                  "expected one of: " + join(Strings(kTypeNames.begin(), kTypeNames.end()), ", "));
    }
    spec_.type = static_cast<Type>(readChoice(json_["type"], kTypeNames));
    spec_.doc = fields.doc();
    fields.read("when", spec_.when);
    fields.read("jit_only", spec_.jitOnly);
    fields.read("source_may_change", spec_.sourceMayChange);
    fields.read("volatile", spec_.isVolatile);
    fields.read("early", spec_.early);
    fields.read("external", spec_.external);
    fields.read("private", spec_.isPrivate);
    fields.read("guard", spec_.isGuarded);
    fields.with("jit", [&](const Json& json) { readJit(json, spec_); });
    fields.with("macro", [&](const Json& json) { readMacro(json); });
    fields.with("constant", [&](const Json& json) {
      refuseKeyUnless(spec_.type != Type::kToken, json);
      spec_.constant = json.is(Kind::kNull) ? "" : json.expect(Kind::kString).text;
      if (json.is(Kind::kString)) checkCxxName(json.text, json.where, "a constant", "constant");
    });
    readAllowedValues(fields);
    fields.with("default", [&](const Json& json) { readDefault(json); });
    fields.with("expr", [&](const Json& json) {
      if (json_.find("default") != nullptr) {
        throw Error(json.keyWhere, strf(R"({} has both "expr" and "default")", spec_.name),
                    R"(for a computed value that can be set, write "default": {"expr": ...})");
      }
      spec_.derived = true;
      spec_.defaultWhere = json.where;
      spec_.expression = readExpression(json);
    });
  }

  void refuseKeyUnless(bool applies, const Json& member) const {
    if (applies) return;
    throw Error(member.keyWhere,
                strf("\"{}\" does not apply to type {}", member.key, typeName(spec_.type)));
  }

  void readMacro(const Json& json) {
    spec_.macro = json.is(Kind::kNull) ? "" : json.expect(Kind::kString).text;
    macroWhere_ = json.where;
    const size_t open = spec_.macro.find('(');
    if (open == std::string::npos || !spec_.macro.ends_with(')')) return;
    const std::string inside = spec_.macro.substr(open + 1, spec_.macro.size() - open - 2);
    spec_.macro.erase(open);
    if (spec_.type != Type::kToken) throw Error(json.where, "only a token can take parameters");
    Strings parameters;
    for (const std::string_view parameter : split(inside, ',')) {
      const std::string& name = parameters.emplace_back(trim(parameter));
      if (!isIdentifier(name) && name != "..." && !trim(inside).empty()) {
        throw Error(json.where, strf("the parameter '{}' is no identifier", name));
      }
    }
    spec_.macroParameters = strf("({})", join(parameters, ","));
  }

  void readAllowedValues(const Fields& fields) {
    const auto readBound = [&](std::string_view key, std::optional<Value>& bound) {
      fields.with(key, [&](const Json& json) {
        refuseKeyUnless(isNumber(spec_.type), json);
        bound = readValue(spec_, json);
        if (spec_.min && spec_.max && *spec_.max < *spec_.min) {
          bound.reset();
          throw Error(json.where, strf("the maximum of {} is below its minimum", spec_.name));
        }
      });
    };
    readBound("min", spec_.min);
    readBound("max", spec_.max);

    const bool isEnum = spec_.type == Type::kEnum;
    fields.with("emit", [&](const Json& json) {
      if (spec_.type == Type::kFlag && json.text == "empty") {
        spec_.style = EnumStyle::kEmpty;
        return;
      }
      refuseKeyUnless(isEnum, json);
      constexpr std::array<std::string_view, 3> kStyles = {"index", "token", "flags"};
      spec_.style = static_cast<EnumStyle>(readChoice(json, kStyles));
    });
    if (spec_.style == EnumStyle::kIndex) prefix_ = spec_.macro + "_";
    fields.with("prefix", [&](const Json& json) {
      refuseKeyUnless(isEnum, json);
      prefix_ = json.expect(Kind::kString).text;
    });

    const Json* values = json_.find("values");
    if (values != nullptr ? values->is(Kind::kArray) && values->items.empty() : isEnum) {
      throw Error(spec_.where, strf("{} has no values", spec_.name), R"(list them in "values")");
    }
    if (isEnum && values->items.size() > kMostEnumValues)
      throw Error(values->keyWhere, strf("an enum has at most {} values", kMostEnumValues));
    std::vector<Value> allowed;
    std::set<Value> seen;
    fields.each("values", Kind::kArray, [&](const Json& json) {
      const bool named = isEnum && json.is(Kind::kObject);
      Value value = readValue(spec_, named ? json["name"] : json);
      spec_.checkAllowed(value, json.where);
      if (!seen.insert(value).second) {
        throw Error(json.where, strf("{} is listed twice", shownValue(spec_.type, value)));
      }
      allowed.push_back(value);
      if (isEnum) readEnumValue(value.text(), json);
    });
    spec_.values = std::move(allowed);
    spec_.valueSet = std::move(seen);
  }

  void readEnumValue(const std::string& name, const Json& json) {
    spec_.choices.push_back(name);
    std::string& macro = spec_.choiceMacros.emplace_back(spec_.macro.empty() ? "" : prefix_ + name);
    if (json.is(Kind::kObject)) {
      Fields(json, {"name", "macro", "doc"}, problems_).with("macro", [&](const Json& own) {
        macro = own.is(Kind::kNull) ? "" : own.expect(Kind::kString).text;
      });
    }
    if (!isPlainName(name)) {
      throw Error(json.where, strf("'{}' cannot be an enum value", name),
                  "use letters, digits and '_'");
    }
    if (!enumerators_.insert(camelCase(name)).second) {
      throw Error(json.where, strf("two values give the enumerator k{}", camelCase(name)));
    }
    if (macro.empty()) return;
    // An enum that emits tokens defines no macro for a value, so `macro` may be any token,
    // such as `float` or `Scheme::Upwind`.
    if (spec_.style == EnumStyle::kToken) {
      parseValue(Type::kToken, macro, json.where, spec_.name);
    } else {
      checkCxxName(macro, json.where, "a macro", "prefix");
    }
  }

  void readDefault(const Json& json) {
    spec_.defaultWhere = json.where;
    if (!json.is(Kind::kObject)) {
      spec_.defaultValue = readValue(spec_, json);
      spec_.checkAllowed(*spec_.defaultValue, json.where);
    } else if (json.find("env") == nullptr || json.key == "else") {
      const Fields fields(json, {"expr"}, problems_);
      spec_.expression = readExpression(json["expr"]);
    } else {
      const Fields fields(json, {"env", "else"}, problems_);
      spec_.environmentVariable = json["env"].expect(Kind::kString).text;
      if (!isIdentifier(spec_.environmentVariable)) {
        throw Error(json["env"].where, "this is not the name of an environment variable");
      }
      fields.with("else", [&](const Json& fallback) { readDefault(fallback); });
    }
  }

  void checkNames() {
    if (!isPlainName(spec_.name)) {
      throw Error(
          spec_.where, strf("'{}' cannot be the name of a switch", spec_.name),
          R"(use letters, digits and '_'; with "macro" to name its macro, also '.' and '-')");
    }
    const Json* macro = json_.find("macro");
    if (macro != nullptr ? macro->is(Kind::kString) : spec_.style != EnumStyle::kFlags) {
      checkCxxName(spec_.macro, macroWhere_, "a macro", "macro");
    }
    if (spec_.type != Type::kEnum) return;
    spec_.enumClass = camelCase(spec_.name);
    if (!isIdentifier(spec_.enumClass)) spec_.enumClass.insert(0, "Enum");
  }

  const Json& json_;
  Switch& spec_;
  Problems& problems_;
  Location macroWhere_;
  std::string prefix_;
  std::set<std::string> enumerators_;
};

}  // namespace

void readJit(const Json& json, Switch& spec) {
  constexpr std::array<std::string_view, 2> kNames = {"nvrtc", "opencl"};
  spec.audience = {true, false, false};
  for (const Json& item : json.expect(Kind::kArray).items) {
    (readChoice(item, kNames) == 0 ? spec.audience.nvrtc : spec.audience.opencl) = true;
  }
  spec.namesOpencl = spec.audience.opencl;
}

void readSwitch(const Json& json, Switch& spec, Problems& problems) {
  SwitchReader(json, spec, problems).read();
}

}  // namespace kflags
