// What machines take from each other, through real servers.
#include <deque>

#include "kflags/support/compression.h"
#include "kflags/support/parallel.h"
#include "team_project.h"

namespace kflags {
namespace {

TEST_CASE("a fresh machine takes every object and link from nginx", "[threads]") {
  const NginxServer server;
  fillFrom(TeamMachine(teamProject(), server.writer()));
  const Strings stored = server.entries();
  for (const std::string& path : stored) {
    CHECK(path.ends_with(hexOf("kflags-entry-001")));
    const std::string entry = readFile(path);
    CHECK(!has(decompressed(entry.substr(0, entry.size() - 8)).value(), "return TENS"));
  }

  const TeamMachine fresh(teamProject(), server.reader());
  CHECK_HAS(fresh.ok("build -n"), "would compile 0");
  const Run built = fresh.kflags("build");
  CHECK_HAS(built.errors, "remote cache: fetched 8 outputs");
  CHECK_HAS(built.errors, "up to date, reused 6");
  CHECK(fresh.ok("run app") == "12");
  CHECK(fresh.count("requests") == 2 * 8);

  SECTION("and keeps them") {
    fresh.shellOk("rm -r kflags-out");
    CHECK(fresh.compiled().empty());
    CHECK(fresh.count("requests") == 2 * 8);
  }
  SECTION("and compiles only what a variant that nobody has built changes") {
    const TeamMachine other(teamProject(), server.reader());
    CHECK_HAS(other.ok("build -n -D A=3"),
              "u0.c: the remote cache has no object of it with these values");
    CHECK(other.compiled("-D A=3") == "u0.c");
    CHECK(other.ok("run app -D A=3") == "32");
    CHECK(server.entries() == stored);
  }
}

TEST_CASE("a variant takes its objects from several that others have built, also for CUDA",
          "[slow]") {
  const NginxServer server;
  Files files = teamProject();
  files.erase("u1.c");
  files["flags.json"] = appManifest(R"("A": 1, "B": 2)", R"("options": {"rdc": true})");
  files["u1.cu"] =
      "#include \"all.h\"\n__global__ void k(int* p) { *p = ONES; }\n"
      "extern \"C\" int u1() { return ONES; }\n";
  for (const char* values : {"-D A=3", "-D B=4"}) {
    const TeamMachine writer(files, server.writer());
    writer.ok(strf("build {}", values));
    CHECK(writer.count("errors") == 0);
  }
  const TeamMachine fresh(files, server.reader());
  CHECK(fresh.compiled("-D A=3 -D B=4").empty());
  CHECK(fresh.shellOk("KFLAGS_VERIFY_REUSE=1 kflags run app -D A=3 -D B=4") == "34");
}

TEST_CASE("each tier of the launcher works across machines, with absolute paths") {
  const NginxServer server;
  const Files files = {
      {"Makefile", ""},
      {"inc/a.h", "#define NAMED SPARE\n#define DROP(x) 1\n"},
      {"a.c", "#include \"a.h\"\nint f(void) { return VALUE + DROP(IGNORED); }\n"}};
  const auto command = [](const std::string& values) {
    return strf("gcc -I$PWD/inc {} -c $PWD/a.c -o a.o", values);
  };
  const TeamMachine writer(files, server.writer());
  CHECK(writer.checked(command("-DVALUE=1 -DSPARE=1 -DIGNORED=1 -DOTHER=1")) == "compiled");
  CHECK(writer.count("uploads") == 1);
  for (const auto& [values, tier] :
       Files{{"-DVALUE=1 -DSPARE=1 -DIGNORED=1 -DOTHER=2", "names"},
             {"-DVALUE=1 -DSPARE=2 -DIGNORED=1 -DOTHER=1", "directives"},
             {"-DVALUE=1 -DSPARE=1 -DIGNORED=2 -DOTHER=1", "text"},
             {"-DVALUE=2 -DSPARE=1 -DIGNORED=1 -DOTHER=1", "compiled"}}) {
    CHECK(TeamMachine(files, server.reader()).checked(command(values)) == tier);
  }
}

TEST_CASE("machines share nothing if a compiler's program or a system header differs") {
  const NginxServer server;
  const Sandbox system({{"include/size.h", "#define SIZE 1\n"}});
  system.shellOk("mkdir bin && cp $(realpath $(which as)) bin/as");
  const auto outcome = [&] {
    TeamMachine machine({{"a.c", "#include <size.h>\nint size = SIZE;\n"}}, server.writer());
    machine.environment.push_back(
        strf("PATH={}:{}", system / "bin", environmentVariable("PATH").value_or("")));
    std::string result = machine.checked(strf("gcc -isystem {} -c a.c", system / "include"));
    CHECK(machine.count("errors") == 0);
    return result;
  };
  CHECK(outcome() == "compiled");
  CHECK(outcome() == "names");
  system.shellOk("echo >> bin/as");
  CHECK(outcome() == "compiled");
  system.write("include/size.h", "#define SIZE 2\n");
  CHECK(outcome() == "compiled");
}

TEST_CASE("a machine that starts to write shares what it has built before, once") {
  const NginxServer server;
  TeamMachine machine(teamProject(), {});
  machine.ok("build");
  extend(machine.environment, server.writer());
  fillFrom(machine);
  const int requests = machine.count("requests");
  machine.shellOk("rm -r kflags-out && kflags build");
  CHECK(machine.count("requests") == requests);
  CHECK(TeamMachine(teamProject(), server.reader()).compiled().empty());
}

TEST_CASE("sweep and cover write to the remote cache and read from it", "[slow]") {
  const NginxServer server;
  Files files = teamProject();
  files["u2.c"] += "#if B == 7\nint seven;\n#endif\n";
  for (const char* command : {"sweep A=1,2,3", "cover"}) {
    INFO(command);
    const TeamMachine writer(files, server.writer());
    writer.ok(command);
    CHECK(writer.count("uploads") > 0);
    const TeamMachine fresh(files, server.reader());
    fresh.ok(command);
    CHECK(fresh.count("hits") > 0);
    CHECK(fresh.count("misses") == 0);
  }
}

TEST_CASE("an S3 server serves as the remote cache, for those with its keys") {
  TestServer server;
  makeFolders(server.box / "files/bucket");
  server.start({"rclone", "serve", "s3", "--config=", "--auth-key=made-up,not/a+secret",
                strf("--addr=127.0.0.1:{}", server.port), "files"});
  const Strings variables = {"KFLAGS_REMOTE_CACHE=s3://bucket/our+team/",
                             strf("AWS_ENDPOINT_URL=http://127.0.0.1:{}", server.port),
                             "AWS_ACCESS_KEY_ID=made-up", "AWS_SECRET_ACCESS_KEY=not/a+secret",
                             "KFLAGS_REMOTE_WRITE=1"};
  fillFrom(TeamMachine(teamProject(), variables));
  const TeamMachine fresh(teamProject(), variables);
  CHECK(fresh.compiled().empty());
  CHECK(fresh.ok("run app") == "12");
  CHECK_HAS(fresh.ok("cache check"), "writing  works");
  for (const auto& [setting, problem] :
       Files{{"AWS_SECRET_ACCESS_KEY=wrong", "403 SignatureDoesNotMatch"},
             {"AWS_SECRET_ACCESS_KEY=", "only one of"},
             {"KFLAGS_REMOTE_CACHE=s3://missing", "NoSuchBucket"}})
    CHECK_HAS(fresh.shell(setting + " kflags cache check").errors, problem);
}

TEST_CASE("eight builds write while the server is killed and restarted", "[slow]") {
  NginxServer server;
  constexpr int kMachines = 8;
  std::deque<TeamMachine> machines;
  for (int i = 0; i < kMachines; ++i) machines.emplace_back(teamProject(), server.writer());
  const auto values = [](size_t machine, int round) {
    return strf("run app -D A={} -D B={}", 1 + machine % 4, round);
  };
  constexpr int kRounds = 4;
  std::vector<std::string> printed(kMachines);
  std::atomic<bool> areDone = false;
  std::jthread builds([&] {
    parallelFor(kMachines, kMachines, [&](size_t i) {
      for (int round = 0; round < kRounds; ++round)
        printed[i] += machines[i].kflags(values(i, round)).output;
    });
    areDone = true;
  });
  while (!areDone) {
    std::this_thread::sleep_for(std::chrono::milliseconds(400));
    server.restart();
  }
  for (size_t i = 0; i < kMachines; ++i) CHECK(printed[i] == strf("{0}0{0}1{0}2{0}3", 1 + i % 4));

  const TeamMachine fresh(teamProject(), server.reader());
  for (int round = 0; round < kRounds; ++round)
    CHECK(fresh.shellOk("KFLAGS_VERIFY_REUSE=1 kflags " + values(round, round)) ==
          strf("{}{}", 1 + round, round));
  CHECK(fresh.count("hits") > 0);
  CHECK(fresh.count("errors") == 0);
}

TEST_CASE("the manual's workflow writes on the main branch alone, and its entries can expire") {
  const NginxServer server;
  const std::string workflow = docBlock("docs/remote-cache.md", "cache-writer");
  CHECK_HAS(workflow, "KFLAGS_REMOTE_WRITE: ${{ github.ref == 'refs/heads/main' && '1' || '0' }}");
  const auto runSteps = [&](Strings variables, const char* writes) {
    variables.resize(3);
    variables.push_back(strf("KFLAGS_REMOTE_WRITE={}", writes));
    const TeamMachine runner(teamProject(), variables);
    runner.write("cache.yml", workflow);
    return runner.shellOk("actionlint cache.yml && sed -n 's/^ *- run: //p' cache.yml | sh -e");
  };
  CHECK_HAS(runSteps(server.reader(), "1"), "PUT with 403: it does not allow writing");
  CHECK(server.entries().empty());
  CHECK_HAS(runSteps(server.writer(), "1"), "uploads  8");
  CHECK_HAS(runSteps(server.reader(), "0"), "hits     8");

  server.box.shellOk(
      "ls -S files/team/* | head -n 5 | xargs touch -a -d '40 days ago'; " +
      replaceAll(docBlock("docs/remote-cache.md", "-atime"), "/srv/kflags", "files"));
  CHECK(server.entries().size() == 16 - 5);
  CHECK(TeamMachine(teamProject(), server.reader()).ok("run app") == "12");
}

}  // namespace
}  // namespace kflags
