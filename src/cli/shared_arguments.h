// Arguments and output that two commands have in common.
#pragma once

#include "command.h"
#include "kflags/layout/layouts.h"
#include "kflags/lint/findings.h"
#include "kflags/project/scope.h"

namespace kflags {

void declareTargetAndFile(Arguments& arguments, ScopeRequest& request);
void declareNvcc(Arguments& arguments, std::string& nvcc);
void declareJobs(Arguments& arguments, BuildRequest& request);  // With --nvcc.

// For `flags` and `generate`.
void declareScope(Arguments& arguments, ScopeRequest& request);

// For `build` and `sweep`.
void declareShard(Arguments& arguments, std::string& shard);
int exitCodeOf(const BuildReport& report);

// For those and `run`.
void declareBuild(Arguments& arguments, BuildRequest& request, std::string& outputRoot);

// For those and `cover`: -j, -v, --nvcc, --launcher and --out.
void declareCompiles(Arguments& arguments, BuildRequest& request, std::string& outputRoot);

// For `check` and `audit`. Returns the exit code. `json` may have further members already.
int reportFindings(const Context& context, const std::vector<Finding>& findings,
                   std::string_view subjectKey, JsonWriter json = jsonDocument());

// For `verify` and `audit`.
void declareLayouts(Arguments& arguments, bool& isWanted, BuildRequest& request);
int reportLayouts(const Context& context, const LayoutReport& report);

}  // namespace kflags
