// Servers on 127.0.0.1 for the remote cache, and machines that use them.
#pragma once

#include <thread>

#include "launcher.h"

namespace kflags {

// A process that listens on a free port. It is killed at the end of the scope.
class TestServer {
 public:
  TestServer();
  ~TestServer() { kill(); }

  void start(const Strings& command);  // Returns once the port is open.
  void kill();

  const Sandbox box;
  const int port;

 private:
  std::jthread runner_;
};

// nginx with TLS, as the manual sets it up.
struct NginxServer : TestServer {
  NginxServer();
  void restart();

  [[nodiscard]] std::string url() const { return strf("https://127.0.0.1:{}/team", port); }
  [[nodiscard]] Strings reader() const;  // The variables of a machine.
  [[nodiscard]] Strings writer() const;
  [[nodiscard]] Strings entries() const;  // The paths of its files.
};

// Keeps entries in memory, and misbehaves on request. See tests/remote/faulty_server.py.
struct FaultyServer : TestServer {
  FaultyServer();

  void behave(const std::string& mode) const;  // Also forgets the requests so far.
  [[nodiscard]] std::string requests() const { return box.read("requests"); }  // One a line.
  [[nodiscard]] Strings reader() const;
  [[nodiscard]] Strings writer() const;
};

// A checkout with a path, a cache, a home and a helper of its own.
struct TeamMachine : Launcher {
  TeamMachine(const Files& files, const Strings& variables);

  [[nodiscard]] Json remoteCounts() const;  // It waits for the uploads.
  [[nodiscard]] int count(const std::string& key) const {
    return std::stoi(remoteCounts()[key].text);
  }
};

}  // namespace kflags
