// What a compiler cache must be told, so that it never answers with a stale object.
#include "kflags/support/files.h"
#include "kflags/toolchain/driver.h"

namespace kflags {

Command launched(Command command, const Launch& launch) {
  command.args.insert(command.args.begin(), launch.program);
  // The launcher may start a server, which outlives this job's scratch folder.
  command.environment.clear();
  const std::string name = lowered(fileName(launch.program));
  // sccache would otherwise skip its own run of the preprocessor, and so miss a new header.
  if (name.starts_with("sccache")) command.environment = {"SCCACHE_DIRECT=false"};
  // Outside depend mode, ccache goes by `nvcc -E`, which hides the host pass. In that mode it does
  // not notice a new header, and it knows neither nvcc's own programs nor all its variables. The
  // key covers all of those.
  if (name.starts_with("ccache")) {
    command.environment = {"CCACHE_DEPEND=1", "CCACHE_DIRECT=1",
                           "CCACHE_COMPILERCHECK=string:" + launch.key};
  }
  return command;
}

}  // namespace kflags
