// The arguments that several commands have in common.
#pragma once

#include "command.h"
#include "kflags/project/scope.h"

namespace kflags {

void declareTargetAndFile(Arguments& arguments, ScopeRequest& request);
void declareNvcc(Arguments& arguments, std::string& nvcc);
void declareOutputRoot(Arguments& arguments, std::string& outputRoot);
void declareShard(Arguments& arguments, std::string& shard);

// --target, --file, --relative-to and --omit.
void declareScope(Arguments& arguments, ScopeRequest& request);

// -j and --nvcc.
void declareJobs(Arguments& arguments, BuildRequest& request);

// The arguments of declareJobs, and -v, --launcher, --remote-jobs and --out.
void declareCompiles(Arguments& arguments, BuildRequest& request, std::string& outputRoot);

// The arguments of declareCompiles, and -k and --explain.
void declareBuild(Arguments& arguments, BuildRequest& request, std::string& outputRoot);

// --layouts, with its -j and -v.
void declareLayouts(Arguments& arguments, bool& isWanted, BuildRequest& request);

}  // namespace kflags
