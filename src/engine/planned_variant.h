// A variant that is about to be built: its plan, and its folder with the generated files in it.
#pragma once

#include "kflags/cache/file_table.h"
#include "kflags/engine/build.h"
#include "kflags/project/opencl_source.h"
#include "kflags/toolchain/toolchain.h"

namespace kflags {

// Where a variant's generated files go. A dry run must leave the variant's folder alone.
enum class GenerateIn { kVariantFolder, kScratchFolder };

struct PlannedVariant {
  // Writes the generated files. With kVariantFolder, first locks that folder. A scratch folder is
  // made in `scratchIn`, if that is given.
  PlannedVariant(const Project& owner, const Variant& resolved, Plan steps, GenerateIn place,
                 Console& console, const std::string& scratchIn = {});

  // A path as it is given to a tool, which runs in the project's folder.
  [[nodiscard]] std::string forTools(const std::string& path) const;

  // One set of values, and the absolute path of the files that are generated for it.
  struct Generated {
    Generated(const Variant& values, std::string path)
        : definitions(values), folder(std::move(path)) {}

    Definitions definitions;
    std::string folder;
  };
  [[nodiscard]] const Generated& generated(size_t values) const { return generated_.at(values); }

  // Hash of the values of all the manifest's targets, also those that the plan lacks.
  [[nodiscard]] Digest valuesDigest() const;

  const Project& project;
  const Variant& variant;
  Plan plan;
  std::string folder;                    // Absolute.
  std::vector<EmbeddedSource> embedded;  // For each OpenCL unit.
  std::vector<WatchedFile> generatedFiles;

 private:
  std::map<size_t, Generated> generated_;  // By the index of a set of values in the plan.
  std::unique_ptr<FileLock> lock_;
  std::shared_ptr<const TempFolder> scratch_;
};

// The plan with `native` replaced by this machine's GPUs.
Plan forThisMachine(Plan plan, Toolchain& toolchain);

// The GPU toolkit for host code: the first that works with one of the plan's host compilers. Null
// if there is none.
const Toolkit* findToolkit(const Plan& plan, Toolchain& toolchain);

}  // namespace kflags
