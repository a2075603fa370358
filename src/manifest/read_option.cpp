// Reads one member of an "options" object.
#include "reading.h"

namespace kflags {
namespace {

using Shape = OptionSpec::Shape;

std::vector<OptionItem> readItem(const OptionSpec& spec, const Json& json) {
  const bool numberWillDo = spec.shape == Shape::kArch || spec.id == Option::kOpenclStd;
  const bool isStandard = spec.id == Option::kStd || spec.id == Option::kCStd;
  if (spec.shape == Shape::kBool) {
    json.expect(Json::Kind::kBool);
  } else if (spec.shape == Shape::kNumber) {
    if (!isStandard || !json.is(Json::Kind::kString)) json.expect(Json::Kind::kNumber);
  } else if (!numberWillDo || !json.is(Json::Kind::kNumber)) {
    json.expect(Json::Kind::kString);
  }
  return checkedItems(spec, {json.text, json.where});
}

}  // namespace

OptionEdit readOption(const Json& member, Problems& problems) {
  const OptionSpec& spec = findOption(member.key, member.keyWhere);
  OptionEdit edit{spec.id};
  const auto readList = [&](const Json& list) {
    for (const Json& item : list.expect(Json::Kind::kArray).items) {
      problems.attempt([&] { extend(edit.items, readItem(spec, item)); });
    }
  };
  const bool isObject = member.is(Json::Kind::kObject);
  if (member.is(Json::Kind::kNull)) {
    edit.action = OptionEdit::Action::kReset;
  } else if (isObject && (spec.shape == Shape::kList ||
                          (spec.shape == Shape::kArch && member.find("remove") != nullptr))) {
    edit.action = OptionEdit::Action::kRemove;
    const Fields fields(member, {"remove"}, problems);
    readList(member["remove"]);
  } else if (isObject) {
    const Fields fields(member, {"expr"}, problems);
    edit.expression = readExpression(member["expr"]);
  } else if (spec.shape == Shape::kList ||
             (spec.shape == Shape::kArch && member.is(Json::Kind::kArray))) {
    readList(member);
  } else {
    edit.items = readItem(spec, member);
  }
  return edit;
}

}  // namespace kflags
