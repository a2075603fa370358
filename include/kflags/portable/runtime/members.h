// Between a switch's value and the typed member that stands for it.
#pragma once

#include "kflags/portable/runtime/resolver.h"

namespace kflags::runtime {

// A setting whose default is computed, or that may be inactive. It shows the variant's value, but
// follows the other switches until it is assigned to.
template <typename Held>
class Following {
 public:
  Following& operator=(Held value) {
    held = std::move(value);
    isSet = isFirm = true;
    return *this;
  }
  operator const Held&() const { return held; }

  Held held{};
  bool isSet = false;
  bool isFirm = false;
};

template <typename Member>
void store(const SwitchShape& spec, const State& state, Member& member) {
  const Value& value = state.value;
  if (!state.isActive) {
    member = Member();
  } else if constexpr (std::is_same_v<Member, bool>) {
    member = value.truth();
  } else if constexpr (std::is_same_v<Member, std::string>) {
    member = value.text();
  } else if constexpr (std::is_enum_v<Member>) {
    member = static_cast<Member>(spec.placeOf(value) + 1);
  } else if constexpr (std::is_integral_v<Member>) {
    member = static_cast<Member>(value.integer().bits());
  } else {
    member = static_cast<Member>(value.real());
  }
}

template <typename Held>
void store(const SwitchShape& spec, const State& state, std::optional<Held>& member) {
  state.isActive ? store(spec, state, member.emplace()) : member.reset();
}

template <typename Held>
void store(const SwitchShape& spec, const State& state, Following<Held>& member) {
  store(spec, state, member.held);
}

// As -D takes it.
template <typename Member>
std::string textOf(const SwitchShape& spec, const Member& member) {
  if constexpr (std::is_same_v<Member, std::string>) {
    return member;
  } else if constexpr (std::is_same_v<Member, bool>) {
    return valueText(spec.type, member);
  } else if constexpr (std::is_enum_v<Member>) {
    const size_t place = static_cast<size_t>(member) - 1;
    return place < spec.choices.size() ? spec.choices[place]
                                       : "number " + std::to_string(static_cast<int>(member));
  } else if constexpr (std::is_integral_v<Member>) {
    return Integer(member).text();
  } else {
    return realText(member);
  }
}

template <typename Held>
std::string textOf(const SwitchShape& spec, const std::optional<Held>& member) {
  return member ? textOf(spec, *member) : valueText(Type::kBool, false);
}

template <typename Member>
Wish wishOf(const SwitchShape& spec, const Member& member) {
  return {allowedText(spec, textOf(spec, member)), false};
}

template <typename Held>
Wish wishOf(const SwitchShape& spec, const Following<Held>& member) {
  return {member.isSet ? wishOf(spec, member.held).value : std::nullopt, member.isFirm};
}

template <typename Member>
void markSet(Member& /*member*/, bool /*isFirm*/) {}

template <typename Held>
void markSet(Following<Held>& member, bool isFirm) {
  member.isSet = true;
  member.isFirm = isFirm;
}

}  // namespace kflags::runtime
