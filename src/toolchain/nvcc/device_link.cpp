// The link of relocatable device code, which must agree with the compiles that made it.
#include "dialects.h"
#include "gpu_drivers.h"
#include "kflags/toolchain/argument_meaning.h"
#include "nvcc_quoting.h"

namespace kflags {
namespace {

// nvcc takes one -arch, but any number of -gencode.
Strings asGencodes(const std::vector<Argument>& arguments) {
  Strings gencodes;
  std::string arch;
  Strings codes;
  for (const Argument& argument : arguments) {
    if (has(argument.value, "code=")) {
      gencodes.push_back("-gencode=" + argument.value);
    } else if (argument.tool == Tool::kGcc) {  // clang makes machine code for each.
      for (const std::string_view name : split(argument.value, ','))
        gencodes.push_back(
            strf("-gencode=arch={},code={}", replaceAll(name, "sm_", "compute_"), name));
    } else if (has(argument.name, "arch")) {
      arch = argument.value;
    } else {
      extend(codes, argument.values);
    }
  }
  if (arch.empty()) return gencodes;
  if (!has(arch, "_")) return {"-arch=" + arch};  // "all" and its like.
  const std::string ptx = "compute" + arch.substr(arch.find('_'));
  if (codes.empty()) codes = {arch, ptx};
  for (const std::string& code : codes)
    addOnce(gencodes, strf("-gencode=arch={},code={}", ptx, code));
  return gencodes;
}

// The compiles' arguments that the device link needs too. nvcc reads those in the environment by
// itself.
Strings agreedArguments(const std::vector<const CompileCommand*>& compiles) {
  std::vector<Strings> others;
  Strings gencodes;
  for (const CompileCommand* compile : compiles) {
    std::vector<Argument> architectures;
    for (const Argument& argument : compile->parsed.arguments) {
      const std::optional<Option> owner = ownerOf(argument);
      if ((argument.effects & kForDeviceLink) == 0 || owner == Option::kCudaHost) continue;
      if (owner == Option::kArch) {
        architectures.push_back(argument);
      } else {
        addOnce(others, argument.words);
      }
    }
    for (const std::string& gencode : asGencodes(architectures)) {
      // The link makes machine code of what was compiled for link-time optimisation.
      if (has(gencode, "lto_")) addOnce(others, Strings{"-dlto"});
      addOnce(gencodes, replaceAll(gencode, "lto_", "sm_"));
    }
  }
  const auto whole = std::find_if(gencodes.begin(), gencodes.end(),
                                  [](const std::string& arg) { return arg.starts_with("-arch="); });
  Strings args = whole != gencodes.end() ? Strings{*whole} : gencodes;
  for (const Strings& words : others) extend(args, words);
  return args;
}

}  // namespace

LinkCommand nvccDeviceLink(Strings start, const LinkJob& job, const std::string& inputFolder,
                           const std::vector<const CompileCommand*>& compiles) {
  nvccPath(inputFolder);
  const Toolkit& toolkit = *compiles[0]->toolkit;
  LinkCommand command{std::move(start)};
  Strings& args = command.args;
  args.emplace_back("-dlink");
  extend(args, agreedArguments(compiles));
  const std::string_view independence =
      hostDriver(Language::kCuda, job.options, job.site).positionIndependence();
  if (job.kind != Binary::kExecutable && !independence.empty())
    args.push_back(strf("-Xcompiler={}", independence));
  Strings own = job.site.texts(job.options[Option::kDeviceLink]);
  extend(args, own);
  for (const std::string& input : job.inputs) args.push_back(nvccPath(input));
  const Strings libraries = nvccLibraryArguments(job.options, job.site);
  extend(args, libraries);
  extend(args, {"-o", joinPath(job.folder, job.name)});

  extend(own, libraries);
  command.userArguments = parseCommand(Tool::kNvcc, own, {filesIn(compiles[0]->folder)}).arguments;
  command.searcher = &gccDriver();  // nvcc takes GCC's -L and -l on every system.
  command.messageEncoding = compiles[0]->facts.messageEncoding;
  command.environment = compileEnvironment(Language::kCuda);
  command.facts = {{args[2], toolkit.program("nvlink")}, compiles[0]->facts.description};
  return command;
}

Strings cudaRuntime(const LinkJob& job) {
  const std::string_view runtime = job.options.text(Option::kCudart);
  Strings args;
  if (job.deviceLinked) args.emplace_back("-lcudadevrt");
  if (runtime == "shared") args.emplace_back("-lcudart");
  if (runtime == "static") extend(args, {"-lcudart_static", "-lrt", "-lpthread", "-ldl"});
  return args;
}

Options withRawRuntime(Options link, const std::vector<const CompileCommand*>& compiles) {
  if (link[Option::kCudart].empty() || link[Option::kCudart][0].where.document != nullptr)
    return link;
  for (const CompileCommand* compile : compiles) {
    for (const Argument& argument : compile->allArguments()) {
      if (ownerOf(argument) == Option::kCudart && argument.value != "static")
        link[Option::kCudart] = {{argument.value, {}}};
    }
  }
  return link;
}

}  // namespace kflags
