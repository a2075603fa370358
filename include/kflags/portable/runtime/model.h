// What a program knows of its manifest and variant, and the text in which its header carries that.
#pragma once

#include "kflags/portable/manifest_names.h"
#include "kflags/portable/shape.h"
#include "kflags/portable/tree.h"

namespace kflags::runtime {

struct Tree : TreeOf<Tree> {};

struct Formula {
  std::string text;  // Empty if there is none.
  Tree root;
  std::vector<size_t> reads;
};

struct State {
  bool isActive = true;
  Value value;  // False if it is inactive.
};

struct KnownSwitch : SwitchShape {
  State state;  // In the variant.
  bool isRunTime = false;
  std::string valueChecksum;  // If not empty, a checksum that stands for the value in `state`.
};

// What decides a run-time switch's value, where the program does not.
struct RunTimeSwitch {
  size_t index = 0;
  Formula when;
  std::optional<Value> held;
  Formula formula;  // Where there is no such value.
};

struct Requirement {
  Formula when;
  Formula require;
  std::string message;
};

struct JitCompiler {
  Strings options;    // Without the switches.
  std::string fault;  // Why it cannot be used.
};

// A runtime header embeds two models. `wholeModel()` serves run-time compilers and Values::text.
// `model()` serves all else, and omits docs, options and secret values, so that those reach no
// program that does not ask for them.
struct Model : ManifestNames {
  std::vector<KnownSwitch> switches;
  std::vector<RunTimeSwitch> runTime;     // Each after those that it reads.
  std::vector<Requirement> requirements;  // Those that read a run-time switch.
  JitCompiler nvrtc;
  JitCompiler hiprtc;
  JitCompiler opencl;
  std::string preambleStart;
};

// Writes a model as text, or reads it back, by one list of its fields. A number ends in a comma,
// and a string follows its length. Header and reader are generated together, so it is no stored
// format.
class ModelText {
 public:
  static std::string write(Model& model) {
    ModelText text;
    text.pass(model);
    return std::move(text.out_);
  }

  static Model read(const char* const* first, const char* const* last) {
    std::string written;
    for (; first != last; ++first) written += *first;
    ModelText text;
    text.in_ = written;
    text.isReading_ = true;
    Model model;
    text.pass(model);
    return model;
  }

 private:
  template <typename... Fields>
  void each(Fields&... fields) {
    (pass(fields), ...);
  }

  void pass(Model& it) {
    each(it.name, it.cxxNamespace, it.guard, it.switches, it.runTime, it.requirements,
         it.nvrtc.options, it.nvrtc.fault, it.hiprtc.options, it.hiprtc.fault, it.opencl.options,
         it.opencl.fault, it.preambleStart);
  }
  void pass(KnownSwitch& it) {
    each(it.name, it.type, it.doc, it.derived, it.min, it.max, it.values, it.choices,
         it.choiceMacros, it.style, it.macro, it.macroParameters, it.constant, it.enumClass,
         it.openclKeyword, it.audience.nvrtc, it.audience.opencl, it.namesOpencl, it.jitOnly,
         it.sourceMayChange, it.early, it.isGuarded, it.state.isActive, it.state.value,
         it.isRunTime, it.valueChecksum);
  }
  void pass(RunTimeSwitch& it) { each(it.index, it.when, it.held, it.formula); }
  void pass(Requirement& it) { each(it.when, it.require, it.message); }
  void pass(Formula& it) { each(it.text, it.root, it.reads); }
  void pass(Tree& it) { each(it.kind, it.word, it.operands, it.value, it.type, it.index); }

  template <typename Whole, typename = std::enable_if_t<std::is_scalar_v<Whole>>>
  void pass(Whole& whole) {
    auto number = static_cast<uint64_t>(whole);
    if (!isReading_)
      return number == 0 ? append(out_, ',') : append(out_, std::to_string(number), ',');
    number = 0;
    std::from_chars(in_.data(), in_.data() + in_.size(), number);
    in_.remove_prefix(in_.find(',') + 1);
    whole = static_cast<Whole>(number);
  }

  void pass(std::string& text) {
    size_t size = text.size();
    pass(size);
    if (!isReading_) return append(out_, text);
    text = in_.substr(0, size);
    in_.remove_prefix(size);
  }

  void pass(Value& value) {
    Value::Kind kind = value.kind();
    bool mark = value.holdsInteger() ? value.integer().isNegative() : value == Value(true);
    uint64_t bits = value.holdsInteger() ? value.integer().magnitude()
                    : value.holdsReal()  ? bitsOf(value.real())
                                         : 0;
    std::string text = value.holdsText() ? value.text() : "";
    each(kind, mark, bits, text);
    value = kind == Value::Kind::kBool      ? Value(mark)
            : kind == Value::Kind::kInteger ? Value(Integer::withSign(mark, bits))
            : kind == Value::Kind::kReal    ? Value(fromBits(bits))
                                            : Value(text);
  }

  void pass(std::optional<Value>& maybe) {
    bool isThere = maybe.has_value();
    pass(isThere);
    if (isThere) pass(maybe ? *maybe : maybe.emplace());
  }

  template <typename Item>
  void pass(std::vector<Item>& list) {
    size_t size = list.size();
    pass(size);
    if (isReading_) list = std::vector<Item>(size);
    for (Item& item : list) pass(item);
  }

  bool isReading_ = false;
  std::string_view in_;
  std::string out_;
};

}  // namespace kflags::runtime
