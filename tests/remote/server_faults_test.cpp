// A server that fails, or sends what it should not.
#include "kflags/support/compression.h"
#include "kflags/support/record.h"
#include "team_project.h"

namespace kflags {
namespace {

// Launches one compile after another, and checks that none prints or fails.
void launchEach(const TeamMachine& machine) {
  const Run run =
      machine.shell("for u in u?.c; do kflags launch gcc -DA=1 -DB=2 -c $u || exit; done");
  CHECK(run.ok());
  CHECK(run.errors.empty());
}

std::string firstReason(const TeamMachine& machine) {
  return machine.remoteCounts()["reasons"].items.at(0)["reason"].text;
}

TEST_CASE("a server that hangs costs a whole build one time-out", "[slow]") {
  const FaultyServer server;
  server.behave("hangs");
  const TeamMachine builder(teamProject(), server.reader());
  const Run built = builder.kflags("run app");
  CHECK(built.output == "12");
  CHECK(occurrences(built.errors, "warning: the remote cache has a problem") == 1);
  CHECK(builder.count("errors") == 1);

  const TeamMachine launcher(teamProject(), server.reader());
  launchEach(launcher);
  CHECK(launcher.count("errors") == 1);
  CHECK(launcher.count("skipped") == kTeamUnits - 2);
  CHECK_HAS(launcher.ok("cache"), "1  the server does not answer in time");

  // The background process notices that the server is back.
  server.behave("well");
  launcher.shellOk(
      "n=0; while KFLAGS_EXPLAIN=1 kflags launch gcc -DA=1$n -c u0.c 2>&1 | "
      "grep -q problem; do sleep 0.2; n=$((n + 1)); test $n -lt 200 || exit; done");
  CHECK(launcher.count("errors") == 1);
}

TEST_CASE("launchers stop asking a server that is slow", "[slow]") {
  const FaultyServer server;
  server.behave("slow");
  const TeamMachine launcher(teamProject(), server.reader());
  launchEach(launcher);
  CHECK(launcher.count("skipped") >= kTeamUnits - 3);
  CHECK(firstReason(launcher) == "the server answers too slowly");
}

TEST_CASE("a server that is down or refuses fails no build, and is named as the cause") {
  FaultyServer server;
  for (const auto& [mode, reason] : Files{{"refuses", "GET with 403"},
                                          {"redirects", "does not follow"},
                                          {"login page", "damaged"},
                                          {"stopped", "onnect to server"}}) {
    INFO(mode);
    server.behave(mode);
    if (mode == "stopped") server.kill();
    const TeamMachine machine(teamProject(), server.reader());
    CHECK(machine.ok("run app") == "12");
    CHECK_HAS(firstReason(machine), reason);
    CHECK(!has(server.requests(), "elsewhere"));
    CHECK(machine.kflags("cache check").exitCode == 1);
  }
}

TEST_CASE("a full server is still read, and gets its uploads from the next build") {
  const FaultyServer server;
  fillFrom(TeamMachine(teamProject(), server.writer()));
  server.behave("full");
  const TeamMachine writer(teamProject(), server.writer());
  CHECK(writer.compiled("-D A=3") == "u0.c");
  CHECK_HAS(writer.ok("cache"), "507: it is full");
  server.behave("well");
  CHECK(writer.compiled("-D A=3").empty());
  CHECK(writer.count("queued") == 0);
  CHECK(TeamMachine(teamProject(), server.reader()).compiled("-D A=3").empty());
}

TEST_CASE("a launcher ends before its upload does") {
  const FaultyServer server;
  server.behave("hangs on writes");
  const TeamMachine writer(teamProject(), server.writer());
  launchEach(writer);
  CHECK(TeamMachine(teamProject(), server.reader()).outcome("gcc -DA=1 -DB=2 -c u0.c") ==
        "compiled");
  server.behave("well");
  CHECK(writer.count("uploads") == kTeamUnits - 1);
  CHECK(TeamMachine(teamProject(), server.reader()).outcome("gcc -DA=1 -DB=2 -c u0.c") == "names");
}

TEST_CASE("uploads outlast a server that is down") {
  NginxServer server;
  server.kill();
  const TeamMachine writer(teamProject(), server.writer());
  CHECK_HAS(writer.kflags("build").errors, "remote cache: 8 queued for upload");
  server.restart();
  // The first call may still see an attempt from before the restart fail.
  writer.ok("cache");
  CHECK(writer.count("uploads") == 8);
}

TEST_CASE("uploads that were left under other credentials are sent later") {
  const NginxServer server;
  const TeamMachine writer(teamProject(), server.writer());
  writer.shellOk(
      "KFLAGS_REMOTE_TOKEN=EXPIRED kflags build && touch -d yesterday ../cache/*-uploads/*/*");
  CHECK(writer.count("uploads") == 8);
}

TEST_CASE("one entry that the server fails on costs only its own hit") {
  const FaultyServer server;
  fillFrom(TeamMachine(teamProject(), server.writer()));
  server.behave("fails on the first entry");
  const TeamMachine fresh(teamProject(), server.reader());
  CHECK(fresh.ok("run app") == "12");
  CHECK(fresh.count("hits") == 7);
}

TEST_CASE("a writer leaves an index alone that it cannot read whole") {
  const FaultyServer server;
  fillFrom(TeamMachine(teamProject(), server.writer()));
  server.behave("cuts off");
  const TeamMachine writer(teamProject(), server.writer());
  writer.ok("build -D A=3");
  CHECK(writer.count("errors") > 0);
  server.behave("well");
  CHECK(TeamMachine(teamProject(), server.reader()).compiled().empty());
}

TEST_CASE("an entry that is damaged, cut off, misplaced or oversized is a miss") {
  const FaultyServer server;
  fillFrom(TeamMachine(teamProject(), server.writer()));
  for (const char* mode : {"damages", "cuts off", "mixes up", "oversized"}) {
    INFO(mode);
    server.behave(mode);
    const TeamMachine fresh(teamProject(), server.reader());
    CHECK(fresh.ok("run app") == "12");
    CHECK(fresh.count("hits") == 0);
    CHECK(fresh.count("errors") > 0);
  }
}

// Changes the content of each entry, and gives it the checksum that goes with that.
void forgeEntries(const NginxServer& server,
                  const std::function<std::string(std::string)>& change) {
  for (const std::string& path : server.entries()) {
    const std::string entry = readFile(path);
    const std::string frame =
        compressed(change(decompressed(entry.substr(0, entry.size() - 8)).value()));
    const std::string lowHalf(fileName(path).substr(16, 16));
    const uint64_t key = __builtin_bswap64(std::stoull(lowHalf, nullptr, 16));
    writeFile(path, frame + encode(hashPair(key, hash64(frame))));
  }
}

TEST_CASE("a forged entry cannot name another file for a link to write") {
  const NginxServer server;
  fillFrom(TeamMachine(teamProject(), server.writer()));
  const TeamMachine fresh(teamProject(), server.reader());
  forgeEntries(server, [&](const std::string& bytes) {
    return replaceAll(bytes, encode("app"), encode(fresh / "planted"));
  });
  CHECK_HAS(fresh.kflags("build").errors, "compiled 0, reused 6, linked 1");
  CHECK(fresh.count("errors") == 0);
  CHECK(!statusOf(fresh / "planted").exists());
  CHECK(fresh.ok("run app") == "12");
}

TEST_CASE("an object that is not what its key says is a miss, which a writer mends") {
  const NginxServer server;
  fillFrom(TeamMachine(teamProject(), server.writer()));
  forgeEntries(server,
               [](const std::string& bytes) { return replaceAll(bytes, "\177ELF", "\177OLF"); });
  const TeamMachine writer(teamProject(), server.writer());
  SECTION("as it compiles") {}
  SECTION("from its local cache") { writer.shellOk("KFLAGS_REMOTE_WRITE=0 kflags build"); }
  CHECK(writer.ok("run app") == "12");
  CHECK(writer.count("hits") == 0);
  CHECK(TeamMachine(teamProject(), server.reader()).compiled().empty());
}

TEST_CASE("bad settings or a broken helper fail `cache check`, but no build") {
  const TeamMachine machine({{"flags.json", appManifest("")}, {"main.cpp", "int main() {}"}}, {});
  machine.script("ccache-storage-dies", "exit 3");
  CHECK_HAS(machine.refused("cache check"), "KFLAGS_REMOTE_CACHE");
  for (const auto& [settings, problem] :
       Files{{"KFLAGS_REMOTE_CACHE=user:made-up@127.0.0.1", "is no URL"},
             {"KFLAGS_REMOTE_CACHE=dies://x KFLAGS_REMOTE_WRITE=true", "neither 1 nor 0"},
             {"KFLAGS_REMOTE_CACHE=absent://x", "ccache-storage-absent is neither"},
             {"KFLAGS_REMOTE_CACHE=dies://x", "ccache-storage-dies ended with code 3"}}) {
    const std::string start =
        strf("kflags cache clear; rm -rf kflags-out; PATH=$PATH:$PWD {} kflags ", settings);
    const Run check = machine.shell(start + "cache check");
    const Run build = machine.shell(start + "build");
    CHECK(!check.ok());
    CHECK(build.ok());
    for (const std::string& errors : {check.errors, build.errors}) {
      CHECK_HAS(errors, problem);
      CHECK(!has(errors, "made-up"));
    }
  }
}

}  // namespace
}  // namespace kflags
