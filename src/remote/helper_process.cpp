#include "helper_process.h"

#include <thread>

#include "kflags/remote/helper_protocol.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

constexpr int kHelperIdleSeconds = 60;

std::string findHelper(const std::string& scheme) {
  const bool isOurs = isOneOf(scheme, "http https s3");
  const std::string name = isOurs ? "kflags-storage" : "ccache-storage-" + scheme;
  for (const std::string& place : {joinPath(parentOf(ownExecutable()), name), name}) {
    if (std::optional<std::string> path = findProgram(place)) return *path;
  }
  throw Error(strf("{} is neither beside kflags nor on PATH", name),
              isOurs ? "kflags's packages for Linux have it"
                     : "kflags's own helper takes http, https and s3");
}

// Other users can list the names of sockets. A bare hash would let them test guesses at a password.
std::string saltIn(const std::string& folder) {
  const std::string path = joinPath(folder, "salt");
  if (!statusOf(path).isFile()) {
    const FileLock lock(path + ".lock", [] {});
    if (!statusOf(path).isFile()) writeFile(path, encode(randomDigest()));
  }
  return readFile(path);
}

std::string endpointFor(const RemoteSettings& settings, const std::string& program) {
  const std::string folder = privateFolder();
  std::string identity = encode(saltIn(folder), settings.url, settings.token, statusOf(program));
  for (const std::string_view name : split(kHelperVariables, ' '))
    encodeTo(identity, environmentVariable(std::string(name)).value_or(""));
  return joinPath(folder, hashOf(identity).hex());
}

// Any user can read a process's arguments, so all goes through the environment.
Strings helperEnvironment(const RemoteSettings& settings, const std::string& endpoint) {
  Strings variables = {"CRSH_IPC_ENDPOINT=" + endpoint, "CRSH_URL=" + settings.url,
                       strf("CRSH_IDLE_TIMEOUT={}", kHelperIdleSeconds),
                       strf("CRSH_NUM_ATTR={}", settings.token.empty() ? 0 : 1)};
  if (!settings.token.empty()) {
    extend(variables,
           {joined("CRSH_ATTR_KEY_0=", kTokenAttribute), "CRSH_ATTR_VALUE_0=" + settings.token});
  }
  return variables;
}

}  // namespace

HelperProcess::HelperProcess(const RemoteSettings& settings)
    : program(findHelper(settings.scheme())),
      endpoint(endpointFor(settings, program)),
      command_{{program}, "", helperEnvironment(settings, endpoint)} {}

// Of the processes that find no helper, the one that gets the lock starts it.
std::unique_ptr<LocalSocket> HelperProcess::connect(Deadline deadline) const {
  std::optional<FileLock> lock;
  std::optional<DetachedProcess> started;
  while (true) {
    if (std::unique_ptr<LocalSocket> socket = LocalSocket::connect(endpoint)) return socket;
    if (!lock && (lock = FileLock::ifFree(endpoint + ".starting"))) continue;
    if (lock && !started) {
      removeEmpty(endpoint);
      started.emplace(command_);
    }
    if (const std::optional<int> code = started ? started->exitCode() : std::nullopt)
      throw Error(strf("{} ended with code {} as it started", fileName(program), *code),
                  "run it by itself to see why");
    if (hasPassed(deadline)) throw Error(strf("{} does not start in time", fileName(program)));
    throwIfInterrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace kflags
