#include "servers.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

namespace kflags {
namespace {

// Binds to the port, or to any for 0, or connects to it. Returns the socket's own port, or -1.
template <typename Call>
int tryLoopback(Call call, int port) {
  sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  auto* const general = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  const int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const bool isDone =
      call(descriptor, general, size) == 0 && getsockname(descriptor, general, &size) == 0;
  close(descriptor);
  return isDone ? ntohs(address.sin_port) : -1;
}

}  // namespace

TestServer::TestServer() : port(tryLoopback(bind, 0)) {}

void TestServer::start(const Strings& command) {
  const auto hasEnded = std::make_shared<std::atomic<bool>>();
  runner_ = std::jthread([this, command, hasEnded](const std::stop_token& stop) {
    Problems().attempt([&] {
      const auto isStopped = [&](const std::string&) { return stop.stop_requested(); };
      box.write("output", runProcess({command, box.folder}, isStopped).output);
    });
    *hasEnded = true;
  });
  while (tryLoopback(connect, port) < 0 && !*hasEnded)
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  if (*hasEnded) FAIL(command[0] << " has ended: " << tryReadFile(box / "output").value_or(""));
}

void TestServer::kill() { runner_ = {}; }

NginxServer::NginxServer() {
  box.shellOk(
      "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
      "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem");
  std::string server = docBlock("docs/remote-cache.md", "dav_methods");
  for (const auto& [from, to] : Files{{"listen 443", strf("listen 127.0.0.1:{}", port)},
                                      {"/etc/kflags", box.folder},
                                      {"/srv/kflags", box / "files"}})
    server = replaceAll(server, from, to);
  std::string temporaries;
  for (const char* kind : {"client_body", "proxy", "fastcgi", "uwsgi", "scgi"})
    temporaries += strf("{}_temp_path temporary; ", kind);
  box.write("nginx.conf", strf("daemon off; master_process off; pid pid; events {{}}\n"
                               "http {{ access_log requests; {}\n{} }}",
                               temporaries, server));
  restart();
}

void NginxServer::restart() {
  kill();
  start({"nginx", "-e", "stderr", "-p", box.folder, "-c", "nginx.conf"});
}

Strings NginxServer::reader() const {
  return {"KFLAGS_REMOTE_CACHE=" + url(), "KFLAGS_REMOTE_CA_FILE=" + box / "certificate.pem",
          "KFLAGS_REMOTE_TOKEN=READ-TOKEN"};
}

Strings NginxServer::writer() const {
  return {reader()[0], reader()[1], "KFLAGS_REMOTE_TOKEN=WRITE-TOKEN", "KFLAGS_REMOTE_WRITE=1"};
}

Strings NginxServer::entries() const {
  Strings paths;
  for (const FolderEntry& file : listFolder(box / "files/team"))
    paths.push_back(box / ("files/team/" + file.name));
  return paths;
}

FaultyServer::FaultyServer() {
  behave("well");
  start({KFLAGS_PYTHON, KFLAGS_SOURCE_DIR "/tests/remote/faulty_server.py", std::to_string(port)});
}

void FaultyServer::behave(const std::string& mode) const {
  box.write("mode", mode);
  box.write("requests", "");
}

Strings FaultyServer::reader() const {
  return {strf("KFLAGS_REMOTE_CACHE=http://127.0.0.1:{}/team", port)};
}

Strings FaultyServer::writer() const { return {reader()[0], "KFLAGS_REMOTE_WRITE=1"}; }

// The helper ends once its socket is removed with the sandbox.
TeamMachine::TeamMachine(const Files& files, const Strings& variables) : Launcher(files) {
  extend(environment, {"XDG_RUNTIME_DIR=" + root.path(), "HOME=" + root.path(), "http_proxy=",
                       "https_proxy=", "HTTPS_PROXY=", "all_proxy=", "ALL_PROXY=", "no_proxy=",
                       "NO_PROXY=", "NETRC=", "AWS_SESSION_TOKEN=", "AWS_ENDPOINT_URL_S3="});
  extend(environment, variables);
}

Json TeamMachine::remoteCounts() const { return kflags("cache --json").json()["remote"]; }

}  // namespace kflags
