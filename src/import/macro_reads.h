// Where the units of compile databases read a macro, leaving out branches that are not for them.
#pragma once

#include "file_reads.h"
#include "unit_macros.h"

namespace kflags {

// A #define in a header that a command includes by force, or in one that such a header includes.
struct ForcedDefinition {
  const SourceFile* file;
  std::string value;
};

class MacroReads {
 public:
  explicit MacroReads(const std::vector<const DatabaseUnit*>& units);

  // The weightiest in each file. A unit is taken to read what toolchain headers do, and one that is
  // missing to read everything.
  const std::vector<MacroRead>& of(const DatabaseUnit& unit, const std::string& name);

  // Those of its reads that may come out otherwise if the unit had the `other` values.
  std::vector<MacroRead> changedBy(const DatabaseUnit& unit, const MacroValues& other,
                                   const std::string& name);
  const MacroValues& valuesOf(const DatabaseUnit& unit) { return readerOf(unit).values; }

  // Whether the unit's sources give the macro this value, and no other, where no -D does.
  bool definesItself(const DatabaseUnit& unit, const std::string& name, const std::string& value);

  // The macros that `unit` tests, and that `peer` has from forced headers that `unit` lacks.
  std::map<std::string, ForcedDefinition> forcedOnlyOn(const DatabaseUnit& peer,
                                                       const DatabaseUnit& unit);

  // Whether both include a header that `fits`, or a source is not here to tell.
  bool shareHeader(const DatabaseUnit& first, const DatabaseUnit& second,
                   const std::function<bool(const SourceFile&)>& fits);

  // False if all that it includes are `.h` files. nvcc includes the library in every CUDA unit.
  bool mayUseCxxLibrary(const DatabaseUnit& unit);

  // A file of both units with a test whose result differs for the two values of __cplusplus; null
  // if there is none.
  const SourceFile* standardTest(const DatabaseUnit& first, const DatabaseUnit& second,
                                 const std::array<std::string, 2>& cplusplus);

  // The units and every header that they could include, in any branch.
  [[nodiscard]] const std::set<const SourceFile*>& files() const { return files_; }
  // Their lines that would change the macro from this definition, or with null from none.
  [[nodiscard]] std::vector<const SourceFile::Directive*> changesOf(const std::string& name,
                                                                    const MacroOption* given) const;
  // What holds for the macro on every line of the unit.
  [[nodiscard]] MacroFact factOf(const DatabaseUnit& unit, const std::string& name) const;
  SourceIndex& sources() { return sources_; }

 private:
  // Units with equal options see equal branches.
  struct View {
    const DatabaseUnit* sample;
    std::map<const SourceFile*, LiveParts> parts = {};
    std::map<std::pair<const SourceFile*, std::string>, std::optional<MacroRead>> reads = {};
  };
  struct Reader {
    View* view;
    std::vector<const SourceFile*> files;
    MacroValues values;
    std::map<std::string, std::vector<MacroRead>> reads = {};
  };

  [[nodiscard]] MacroFacts factsFor(const DatabaseUnit& unit) const;
  const LiveParts& partsOf(View& view, const SourceFile& file);
  std::vector<const SourceFile*> liveFiles(const DatabaseUnit& unit, View& view, Strings roots);
  Reader& readerOf(const DatabaseUnit& unit);
  // Whether the unit reaches the #define at this index, unless it has that macro already.
  [[nodiscard]] bool surelyDefines(const DatabaseUnit& unit, const SourceFile& file,
                                   size_t index) const;
  // The words in the unit's tests, without the macros that its files change other than by a
  // default.
  std::set<std::string> namesLeftOpenBy(const DatabaseUnit& unit);

  SourceIndex sources_;
  std::set<const SourceFile*> files_;
  using Lines = std::map<std::string, std::vector<const SourceFile::Directive*>>;
  Lines defined_;                 // By a source, in any way.
  Lines changed_;                 // Other than as a default.
  std::set<std::string> valued_;  // A test takes them for numbers.
  std::map<std::string, View> views_;
  std::map<const DatabaseUnit*, Reader> readers_;
};

}  // namespace kflags
