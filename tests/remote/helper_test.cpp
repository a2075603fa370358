// kflags-storage: its credentials, its socket, and its other client.
#include "team_project.h"

namespace kflags {
namespace {

TEST_CASE("the helper refuses a certificate that is not trusted, or is for another name") {
  const NginxServer server;
  const TeamMachine machine({}, server.writer());
  const Json check = machine.kflags("cache check --json").json();
  CHECK(check["ok"].isTrue());
  CHECK(check["written"].isTrue());
  CHECK(server.entries().empty());
  for (const std::string& setting :
       {std::string("KFLAGS_REMOTE_CA_FILE="),
        "KFLAGS_REMOTE_CACHE=" + replaceAll(server.url(), "127.0.0.1", "localhost")})
    CHECK_HAS(machine.shell(setting + " kflags cache check").errors, "certificate is not trusted");
}

TEST_CASE(
    "credentials come from the token, the URL, .netrc or the AWS variables, and show nowhere") {
  const FaultyServer server;
  server.behave("refuses");
  const std::string place = strf("127.0.0.1:{}", server.port);
  const TeamMachine machine({{"flags.json", appManifest("")}, {"main.cpp", "int main() {}"}},
                            {server.reader()[0], "KFLAGS_LOG=log", "KFLAGS_EXPLAIN=1"});
  machine.write("../.netrc", "machine 127.0.0.1 login netrc password hush1");
  machine.write("../.aws/credentials",
                "[default]\naws_access_key_id=FILED\naws_secret_access_key=x");
  const std::string s3 = strf("KFLAGS_REMOTE_CACHE=s3://b AWS_ENDPOINT_URL=http://{} ", place);
  for (const auto& [settings, sent] :
       Files{{"UNUSED=1", "Basic bmV0cmM6aHVzaDE="},
             {"KFLAGS_REMOTE_TOKEN=hush2", "Bearer hush2"},
             {strf("KFLAGS_REMOTE_CACHE=http://me:hush3@{}/x?key=hush4", place),
              "?key=hush4 Basic bWU6aHVzaDM="},
             {s3 + "AWS_ACCESS_KEY_ID=ID AWS_SECRET_ACCESS_KEY=hush5 AWS_SESSION_TOKEN=hush6",
              " hush6\n"},
             {s3 + "AWS_ACCESS_KEY_ID= AWS_SECRET_ACCESS_KEY=", "  None\n"}}) {
    INFO(settings);
    machine.write("../settings", "export " + settings);
    const std::string shown = machine.shellOk(
        ". ../settings; rm -rf kflags-out ../cache; exec 2>&1; kflags build -v; kflags cache "
        "check; "
        "kflags launch g++ -c main.cpp; kflags cache --json; kflags cache; "
        "cat /proc/[0-9]*/cmdline | tr '\\0' '\\n' | grep -A3 'kflags-storage$'; "
        "grep -rao 'h[u]sh[0-9]' . ../cache ../kflags; true");
    CHECK_HAS(shown, "403");
    CHECK_HAS(server.requests(), sent);
    CHECK(!has(shown, "hush"));
    CHECK(!has(server.requests(), "FILED"));
  }
}

TEST_CASE("the helper goes through the proxy that the variables name") {
  const NginxServer server;
  TestServer proxy;
  proxy.box.write("proxy.conf",
                  strf("Listen 127.0.0.1\nPort {}\nBasicAuth me madeup\n", proxy.port));
  proxy.start({"tinyproxy", "-d", "-c", "proxy.conf"});
  const TeamMachine machine({}, server.writer());
  const auto check = [&](const char* password, const char* more = "") {
    return machine.shell(strf("https_proxy=http://me:{}@127.0.0.1:{} {} kflags cache check",
                              password, proxy.port, more));
  };
  CHECK(check("madeup").ok());
  CHECK_HAS(check("wrong").errors, "credentials");
  CHECK(check("wrong", "no_proxy=127.0.0.1").ok());
}

TEST_CASE("the helper's socket is private, and the helper ends when it is idle") {
  const FaultyServer server;
  const TeamMachine machine({}, server.reader());
  machine.ok("cache check");
  CHECK(machine.shellOk("stat -c %a ../kflags $(find ../kflags -type s) | xargs") == "700 600\n");
  machine.shellOk(
      "CRSH_IPC_ENDPOINT=socket CRSH_URL=$KFLAGS_REMOTE_CACHE CRSH_IDLE_TIMEOUT=1 timeout 60 "
      "kflags-storage && test ! -e socket");
  CHECK_HAS(machine.shell("kflags-storage --help").errors, "kflags cache check");
}

TEST_CASE("another scheme starts the helper of that name") {
  const FaultyServer server;
  const TeamMachine machine({}, {"KFLAGS_REMOTE_CACHE=other://x", "KFLAGS_REMOTE_WRITE=1"});
  machine.script(
      "ccache-storage-other",
      strf("CRSH_URL=http://127.0.0.1:{}/${{CRSH_URL#*//}} exec kflags-storage", server.port));
  machine.shellOk("PATH=$PATH:$PWD kflags cache check");
  CHECK_HAS(server.requests(), "PUT /x/");
}

TEST_CASE("ccache shares an object through kflags's helper, as the manual says") {
  const NginxServer server;
  const std::string setting =
      replaceAll(docBlock("docs/remote-cache.md", "CCACHE_REMOTE_STORAGE"),
                 "https://cache.example.com/ccache", server.url() + " @bearer-token=WRITE-TOKEN");
  for (const char* counter : {"remote_storage_write\t2", "remote_storage_hit\t1"}) {
    const TeamMachine machine({{"a.c", "int a = 1;"}}, server.reader());
    CHECK_HAS(machine.shellOk(setting + "export CCACHE_DIR=$HOME/ccache; touch -d yesterday a.c; "
                                        "ccache gcc -c a.c && nm a.o && ccache --print-stats"),
              counter);
  }
}

}  // namespace
}  // namespace kflags
