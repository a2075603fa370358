// Declares the arguments that several commands take, so that each has one help text.
#include "shared_arguments.h"

namespace kflags {

void declareTargetAndFile(Arguments& arguments, ScopeRequest& request) {
  arguments.text("--target", request.target, "NAME", "Include this target's options and rules");
  arguments.text("--file", request.file, "SOURCE", "Include the rules for this source");
}

void declareScope(Arguments& arguments, ScopeRequest& request) {
  declareTargetAndFile(arguments, request);
  arguments.text("--relative-to", request.relativeTo, "DIR", "Write paths relative to this folder");
  arguments.list("--omit", request.omit, "KEY,KEY",
                 "Leave out options that your build system sets, or file_rules");
}

void declareNvcc(Arguments& arguments, std::string& nvcc) {
  arguments.text("--nvcc", nvcc, "PROGRAM",
                 "The nvcc to run; default: from CUDACXX, CUDA_PATH or PATH");
}

void declareOutputRoot(Arguments& arguments, std::string& outputRoot) {
  arguments.text("--out", outputRoot, "DIR",
                 "The output folder; default: kflags-out beside the manifest");
}

void declareJobs(Arguments& arguments, BuildRequest& request) {
  arguments.number("-j,--jobs", request.jobs,
                   "Run this many jobs at once; default: the usable cores, plus one");
  declareNvcc(arguments, request.nvcc);
}

void declareShard(Arguments& arguments, std::string& shard) {
  arguments.text("--shard", shard, "I/N", "Take only the I-th of N parts of the variants");
}

void declareBuild(Arguments& arguments, BuildRequest& request, std::string& outputRoot) {
  declareCompiles(arguments, request, outputRoot);
  arguments.flag("-k,--keep-going", request.keepGoing,
                 "After a failure, build all that does not need it");
  arguments.flag("--explain", request.explain, "Say why each source is compiled");
}

void declareCompiles(Arguments& arguments, BuildRequest& request, std::string& outputRoot) {
  declareJobs(arguments, request);
  arguments.flag("-v,--verbose", request.verbose, "Print each command");
  arguments.text("--launcher", request.launcherText, "COMMAND",
                 "Compile through ccache, sccache, or a prefix such as 'srun -c1'");
  arguments.number(
      "--remote-jobs", request.remoteJobs,
      "The launcher compiles on other machines, this many at once; default for srun: -j, or 16");
  declareOutputRoot(arguments, outputRoot);
}

void declareLayouts(Arguments& arguments, bool& isWanted, BuildRequest& request) {
  arguments.flag(
      "--layouts", isWanted,
      "Instead, compile every unit, and compare the layouts of types and the values of constants");
  arguments.number(
      "-j,--jobs", request.jobs,
      "With --layouts: run this many jobs at once; default: the usable cores, plus one");
  arguments.flag("-v,--verbose", request.verbose, "With --layouts: print each command");
}

}  // namespace kflags
