// Draws a project of many structs and its options, and compares what `audit --layouts` says of each
// struct with what the compilers measure. KFLAGS_TEST_SEED=3,4,5 runs one round for each seed, and
// KFLAGS_TEST_CASES sets the number of structs in a round.
#include <cstdio>

#include "drawn_oracle.h"

namespace kflags {
namespace {

DrawnCommands drawCommands(RandomLines& draw) {
  DrawnCommands commands;
  commands.host = draw.pick({"g++", "clang++"}) + " -std=c++17";
  commands.cuda = "nvcc -std=c++17 -ccbin " + draw.pick({"g++", "g++", "clang++"});
  // Gives the option to one unit or to both, in one round of so many.
  const auto perhaps = [&](size_t rounds, const std::string& option, const std::string& prefix) {
    if (draw.below(rounds) != 0) return;
    const std::string units = draw.pick({"host", "host", "cuda", "both"});
    if (units != "cuda") commands.host += " " + option;
    if (units != "host") commands.cuda += strf(" {}{}", prefix, option);
  };
  perhaps(1, "-mavx", "-Xcompiler ");
  perhaps(1, strf("-D{}", kDrawnMacro), "");
  perhaps(3, "-fshort-enums", "-Xcompiler ");
  perhaps(5, draw.pick({"-fpack-struct", "-fpack-struct=4"}), "-Xcompiler ");
  perhaps(3, "-O2", "");
  if (draw.below(3) == 0) commands.cuda += " -rdc=true";
  commands.architectures = splitList(draw.pick({"80", "86", "80,86"}));
  for (const std::string& architecture : commands.architectures)
    commands.cuda += strf(" -gencode arch=compute_{0},code=sm_{0}", architecture);
  return commands;
}

// The struct's number in a name such as "S12_3<int, 2>" or "kernel_S12".
size_t drawnNumberIn(const std::string& name) {
  return std::stoul(name.substr(name.find('S') + 1));
}

class DrawnRound {
 public:
  DrawnRound(unsigned seed, size_t structCount)
      : draw_(seed, RandomLines::Theme::kMacros), commands_(drawCommands(draw_)) {
    box_.program = environmentVariable("KFLAGS_TEST_EXECUTABLE").value_or(box_.program);
    // Packing a whole unit makes about half of the structs differ by itself.
    const size_t variedOfTen = has(commands_.host + commands_.cuda, "-fpack-struct") ? 1 : 6;
    for (size_t number = 0; number < structCount; ++number)
      addStruct(draw_.below(10) < variedOfTen ? DrawnVariation::kOnePlace : DrawnVariation::kNone);
    box_.write("drawn.h", header_);
    box_.write("main.cpp", strf("#include \"drawn.h\"\n{}int main() {{\n{}}}\n", host_, calls_));
    box_.write("kernels.cu", "#include \"drawn.h\"\n" + cuda_);
    box_.writeDatabase("compile_commands.json",
                       {commands_.host + " -c main.cpp", commands_.cuda + " -c kernels.cu"});
  }

  void check() {
    INFO(commands_.host << "\n" << commands_.cuda);
    sides_ = measureSides(box_, structs_, commands_);
    const Run run = box_.kflags("audit --layouts compile_commands.json --json");
    const Json report = run.json();
    CHECK(run.exitCode == 1);
    for (const Json& gap : report["uncompared"].items)
      FAIL_CHECK("Not compared: " << gap["name"].text << ": " << gap["reason"].text);
    for (size_t number = 0; number < structs_.size(); ++number) checkStruct(number, report);
    std::puts(strf("{} structs: {} equal, {} with a harmless difference, {} differ without "
                   "crossing, {} differ and cross",
                   structs_.size(), equal_, harmless_, uncrossed_, crossed_)
                  .c_str());
  }

 private:
  struct Crossings {
    bool byFunction;  // Between main.cpp and the host pass of kernels.cu.
    bool byKernel;    // Between that host pass and the device passes.
  };

  // Every side uses every struct, so each can describe it.
  void addStruct(DrawnVariation variation) {
    const size_t number = structs_.size();
    const DrawnStruct& drawn = structs_.emplace_back(drawStruct(draw_, number, variation));
    const std::string way =
        draw_.pick({"both", "both", "both", "both", "both", "function", "kernel", "neither"});
    const Crossings crossings = {way == "both" || way == "function",
                                 way == "both" || way == "kernel"};
    crossings_.push_back(crossings);
    header_ += drawn.text + "\n";
    host_ += strf("{} inMain{};\n", drawn.type, number);
    cuda_ += strf("{} inHostPass{};\n", drawn.type, number);
    if (crossings.byFunction) {
      const std::string passing = draw_.pick({"", "&", "*"});
      const std::string function = strf("void function_S{}({}{})", number, drawn.type, passing);
      host_ += function + ";\n";
      cuda_ += function + " {}\n";
      calls_ += strf("function_S{0}({1}inMain{0});\n", number, passing == "*" ? "&" : "");
    }
    const bool isPointer = draw_.below(2) == 0;
    const std::string parameter = strf("{}{} given", drawn.type, isPointer ? "*" : "");
    const std::string value = isPointer ? "*given" : "given";
    cuda_ +=
        strf("__global__ void kernel_S{}({}) {{ {} local = {}; }}\n", number,
             crossings.byKernel ? parameter : "", drawn.type, crossings.byKernel ? value : "{}");
  }

  // The entries of a report's list that are about this struct or its inner types.
  static std::vector<const Json*> entriesOf(size_t number, const Json& list) {
    std::vector<const Json*> entries;
    for (const Json& entry : list.items) {
      if (drawnNumberIn(entry["name"].text) == number) entries.push_back(&entry);
    }
    return entries;
  }

  void checkStruct(size_t number, const Json& report) {
    using Level = MeasuredDifference::Level;
    Level anywhere = Level::kNone;
    Level crossing = Level::kNone;
    std::string measured;
    for (size_t second = 1; second < sides_.size(); ++second) {
      const bool isHost = second == 1;
      const MeasuredDifference found =
          measuredDifference(structs_[number], number, sides_[isHost ? 0 : 1], sides_[second]);
      const bool crosses = isHost ? crossings_[number].byFunction : crossings_[number].byKernel;
      anywhere = std::max(anywhere, found.level);
      if (crosses) crossing = std::max(crossing, found.level);
      measured += strf("{} ({}): {}\n", isHost ? "The two host sides" : sides_[second].architecture,
                       crosses ? "crosses" : "does not cross", found.what);
    }
    const std::vector<const Json*> findings = entriesOf(number, report["findings"]);
    const std::vector<const Json*> notes = entriesOf(number, report["notes"]);
    std::string reported;
    for (const Json* entry : findings) reported += "Finding: " + (*entry)["message"].text + "\n";
    for (const Json* entry : notes) reported += "Note: " + (*entry)["message"].text + "\n";
    INFO(structs_[number].text << measured << reported);

    if (crossing == Level::kHarmful) {
      ++crossed_;
      CHECK(!findings.empty());
      for (const Json* finding : findings) checkFinding(number, *finding);
      return;
    }
    CHECK(findings.empty());
    if (anywhere == Level::kHarmful) {
      ++uncrossed_;
      CHECK(!notes.empty());
    } else if (anywhere == Level::kNone) {
      ++equal_;
      CHECK(notes.empty());
    } else {
      ++harmless_;
    }
  }

  void checkFinding(size_t number, const Json& finding) const {
    CHECK(finding["code"].text == "layout-differs");
    CHECK(drawnNumberIn(finding["through"].text) == number);
    if (has(finding["name"].text, "_")) return;  // The sizes are those of an inner type.
    for (const Json& named : finding["sides"].items) {
      const std::string& pass = named["pass"].text;
      // The only device pass of a unit may be named without its architecture.
      const bool isOnlyDevice = pass == "the device" && commands_.architectures.size() == 1;
      const auto side = std::ranges::find_if(sides_, [&](const MeasuredSide& one) {
        return one.unit == named["unit"].text &&
               (one.architecture.empty() ? pass == "host"
                                         : isOnlyDevice || pass == one.architecture);
      });
      INFO(named["unit"].text << ", " << pass);
      REQUIRE(side != sides_.end());
      CHECK(std::stoull(named["size"].text) == side->structs[number].at(0).size / 8);
    }
  }

  RandomLines draw_;
  DrawnCommands commands_;
  Sandbox box_;
  std::vector<DrawnStruct> structs_;
  std::vector<Crossings> crossings_;  // By struct.
  std::vector<MeasuredSide> sides_;
  std::string header_, host_, calls_, cuda_;
  size_t equal_ = 0, harmless_ = 0, uncrossed_ = 0, crossed_ = 0;
};

TEST_CASE("layouts of drawn structs: the verdicts agree with sizeof and offsetof", "[slow]") {
  const size_t structCount = std::stoul(environmentVariable("KFLAGS_TEST_CASES").value_or("50"));
  for (const std::string& seed : splitList(environmentVariable("KFLAGS_TEST_SEED").value_or("2"))) {
    INFO("KFLAGS_TEST_SEED=" << seed);
    DrawnRound(static_cast<unsigned>(std::stoul(seed)), structCount).check();
  }
}

}  // namespace
}  // namespace kflags
