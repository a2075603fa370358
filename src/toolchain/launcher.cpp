// What a compiler cache must be told, so that it never answers with a stale object.
#include "kflags/support/files.h"
#include "kflags/toolchain/driver.h"

namespace kflags {

Command launched(Command command, const Launch& launch) {
  command.args.insert(command.args.begin(), launch.program);
  // The launcher may start a server, which outlives this job's scratch folder.
  command.environment.clear();
  if (!lowered(fileName(launch.program)).starts_with("ccache")) return command;
  // Outside depend mode, ccache goes by `nvcc -E`, which hides the host pass. It knows neither
  // nvcc's own programs nor all its variables, and the key covers those.
  command.environment = {"CCACHE_DEPEND=1", "CCACHE_DIRECT=1",
                         "CCACHE_COMPILERCHECK=string:" + launch.setupKey};
  // In depend mode it does not notice a new header that shadows an old one.
  if (launch.mustCompile) command.environment.emplace_back("CCACHE_RECACHE=1");
  return command;
}

}  // namespace kflags
