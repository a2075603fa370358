// Interprets parsed arguments: which manifest keys express them, and which headers they force.
#include "kflags/toolchain/argument_meaning.h"

#include <utility>

namespace kflags {
namespace {

// Adds each `sm_90` and `compute_90` of a list to `archs`. Returns false, and adds none, if an
// entry is no architecture.
bool addCodes(std::string_view codes, Strings& archs) {
  Strings added = archs;
  for (const std::string_view piece : split(codes, ',')) {
    std::string code(piece.substr(piece.starts_with("code=") ? 5 : 0));
    std::erase_if(code, std::not_fn(isWordChar));
    const std::optional<Arch> arch = Arch::parse(code);
    if (!arch) return false;
    const auto other = std::find(added.begin(), added.end(),
                                 arch->number + (arch->machineCode ? "-virtual" : "-real"));
    if (other != added.end()) {
      *other = arch->number;
    } else {
      addOnce(added, arch->number + (arch->machineCode ? "-real" : "-virtual"));
    }
  }
  archs = std::move(added);
  return true;
}

bool addArchitectures(const Argument& argument, Strings& archs) {
  const std::string& value = argument.value;
  if (!has(argument.name, "arch")) {
    const size_t start = has(value, "code=") ? value.find("code=") : 0;
    const std::string codes = replaceAll(value.substr(start), "lto_", "sm_");
    // No key says that code for one architecture is made from the PTX of another.
    Strings own;
    const auto isOfItsPtx = [&](const std::string& arch) {
      return start == 0 || has(value, strf("compute_{},code=", arch.substr(0, arch.find('-'))));
    };
    return addCodes(codes, own) && std::ranges::all_of(own, isOfItsPtx) && addCodes(codes, archs);
  }
  const std::vector<std::string_view> names = split(value, ',');  // clang takes several.
  if (!std::ranges::all_of(names, [](auto name) { return Arch::parse(name).has_value(); }))
    return false;
  for (const std::string_view name : names)
    addOnce(archs, std::string(name.substr(name.starts_with("sm_") ? 3 : 0)));
  return true;
}

}  // namespace

std::string standardOf(const Argument& argument) {
  const std::string& value = argument.value;
  const std::string version =
      value.substr(std::min(value.size(), value.find_first_not_of("cgnu+")));
  const std::map<std::string, std::string> drafts = {{"0x", "11"}, {"1y", "14"}, {"1z", "17"},
                                                     {"2a", "20"}, {"2b", "23"}, {"2x", "23"}};
  return drafts.contains(version) ? drafts.at(version) : version;
}

std::optional<Product> productOf(const Argument& argument) {
  for (const Product product :
       {Product::kPtx, Product::kCubin, Product::kFatbin, Product::kOptixIr}) {
    if (argument.role() == Role::kProduct && argument.name.ends_with(productArgument(product)))
      return product;
  }
  return std::nullopt;
}

std::optional<Option> ownerOf(const Argument& argument) {
  const std::string_view key = argument.facts->key;
  if (key.empty() || argument.isForOnePass()) return std::nullopt;
  if (key == "arch" && argument.value.starts_with("gfx")) return Option::kHipArch;
  if (argument.role() == Role::kStandard && !has(argument.value, "++")) return Option::kCStd;
  return findOption(key.substr(0, key.find('=')), {}).id;
}

bool addOwnedValue(const Argument& argument, OptionValues& values) {
  const std::optional<Option> owner = ownerOf(argument);
  if (!owner) return false;
  if (owner == Option::kHipArch) {
    return Problems().attempt([&] {
      for (const OptionItem& item : hipArchList({argument.value, {}}))
        addOnce(values[*owner], item.text);
    });
  }
  if (owner == Option::kArch) {
    const bool isSaid = addArchitectures(argument, values[*owner]);
    if (isSaid && has(argument.value, "lto_")) values[Option::kDeviceLto] = {"true"};
    return isSaid;
  }
  const OptionSpec& spec = specOf(*owner);
  const std::string_view key = argument.facts->key;
  const std::string value = has(key, "=") ? std::string(key.substr(key.find('=') + 1))
                            : argument.role() == Role::kStandard ? standardOf(argument)
                                                                 : argument.value;
  const bool fits = spec.shape != OptionSpec::Shape::kBool || value == "true" || value == "false";
  if (!fits || !Problems().attempt([&] { checkedItems(spec, {value, {}}); })) return false;
  if (spec.shape != OptionSpec::Shape::kList) values[*owner].clear();
  values[*owner].push_back(value);
  return true;
}

OptionValues ownedValues(const std::vector<Argument>& arguments) {
  OptionValues values;
  for (const Argument& argument : arguments) addOwnedValue(argument, values);
  return values;
}

HeaderOrder separateForcedHeaders(const ParsedCommand& command) {
  HeaderOrder order;
  order.options =
      command.without([](const Argument& one) { return one.role() == Role::kForcedHeader; });
  order.forcedHeaders = valuesOf(command.arguments, Role::kForcedHeader);
  for (const Argument& argument : command.arguments) {
    order.hasUnreadFile = order.hasUnreadFile || argument.isUnreadFile();
    order.readsMacrosFirst = order.readsMacrosFirst || argument.role() == Role::kForcedMacros;
  }
  return order;
}

}  // namespace kflags
