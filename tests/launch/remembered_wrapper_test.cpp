// What a compiler has said behind MPI's wrapper, or of this machine's processor, is remembered.
#include "launcher.h"

namespace kflags {
namespace {

struct MpiProject : Launcher {
  MpiProject() : Launcher({{"a.cpp", "#ifndef V\n#define V 0\n#endif\nint a = V;\n"}}) {}

  // Whether a hit needs no process. kflags makes a temporary folder for each question to a
  // compiler, which would change the time of the folder above.
  [[nodiscard]] bool hitsWithoutAsking(const std::string& command) const {
    const std::string temporaries = root / "temporaries";
    makeFolders(temporaries);
    for (int tries = 0; tries < 4; ++tries) {  // An answer is not kept while its files are new.
      shellOk(strf("touch -d 2001-01-01 {}", shellQuote(temporaries)));
      const int64_t before = statusOf(temporaries).modified;
      shellOk(strf("TMPDIR={} kflags launch {}", shellQuote(temporaries), command));
      if (statusOf(temporaries).modified == before) return true;
    }
    return false;
  }
};

TEST_CASE("remembered: Open MPI's wrapper is asked again only when its settings change") {
  MpiProject box;
  const std::string data = "data/mpicxx.openmpi-wrapper-data.txt";
  box.write(data, readFile("/usr/share/openmpi/mpicxx.openmpi-wrapper-data.txt"));
  box.environment.push_back("OPAL_PKGDATADIR=" + box / "data");
  const std::string command = "mpicxx.openmpi -c a.cpp";
  CHECK(box.hitsWithoutAsking(command));
  box.edit(data, "\ncompiler_flags=", "\ncompiler_flags=-DV=1");
  CHECK(box.checked(command) == "compiled");
  CHECK(box.hitsWithoutAsking(command));
  box.environment.emplace_back("OMPI_MPICXXFLAGS=-DV=2");
  CHECK(box.checked(command) == "compiled");

  // Neither a response file nor a further wrapper is watched.
  box.write("more", "-DV=3");
  box.environment.back() = "OMPI_CXXFLAGS=@more";
  CHECK(!box.hitsWithoutAsking(command));
  box.environment.back() = "PATH=" + box / "bin:" + environmentVariable("PATH").value_or("");
  CHECK(box.hitsWithoutAsking(command));
  box.script("bin/g++", "exec /usr/bin/g++ -DV=4 \"$@\"");
  CHECK(box.checked(command) == "compiled");
  CHECK(!box.hitsWithoutAsking(command));
}

TEST_CASE("remembered: MPICH's wrapper is asked again only when its settings change") {
  MpiProject box;
  const std::string script = replaceAll(readFile("/usr/bin/mpicxx.mpich"), "sysconfdir=/etc/mpich",
                                        "sysconfdir=" + box / "etc");
  writeFile(box / "bin/mpicxx", script, FileMode::kExecutable);
  box.environment.emplace_back("MPICH_CXX=g++");
  const std::string command = "bin/mpicxx -c a.cpp";
  CHECK(box.hitsWithoutAsking(command));
  box.environment.emplace_back("PROFILE_INCPATHS=-DV=1");
  CHECK(box.checked(command) == "compiled");
  box.write("etc/mpicxx-g++.conf", "PROFILE_INCPATHS=-DV=2");
  CHECK(box.checked(command) == "compiled");

  // A site's own line may read any file.
  removeAll(box / "etc");
  box.write("site", "-DV=3");
  writeFile(box / "bin/mpicxx",
            replaceAll(script, "\nShow=\n", "\nShow=\nPROFILE_INCPATHS=`cat site`\n"),
            FileMode::kExecutable);
  CHECK(box.checked(command) == "compiled");
  box.write("site", "-DV=4");
  CHECK(box.checked(command) == "compiled");
}

TEST_CASE("remembered: -march=native and a response file cost a hit no process") {
  const MpiProject box;
  box.write("options", "-DV=1");
  CHECK(box.hitsWithoutAsking("g++ -march=native @options -c a.cpp"));
  box.write("options", "-DV=2");
  CHECK(box.checked("g++ -march=native @options -c a.cpp") == "compiled");
}

TEST_CASE("a wrapper that has other options for -E leaves no stale object") {
  for (const std::string compiler : {"mpicc.openmpi", "./cc"}) {
    Launcher box({{"a.c", "#ifdef _OPENMP\nint a = N + FORCED;\n#endif\n"}});
    box.environment.emplace_back("OMPI_CFLAGS=-fopenmp -include forced.h");
    writeFile(box / "cc",
              "#!/bin/sh\ncase \" $* \" in *' -E '*) exec gcc \"$@\" ;; esac\nexec gcc "
              "$OMPI_CFLAGS \"$@\"\n",
              FileMode::kExecutable);
    for (const auto& [value, forced] : {std::pair(1, 1), {2, 1}, {2, 2}}) {
      box.write("forced.h", strf("#define FORCED {}\n", forced));
      CHECK(box.checked(strf("{} -MD -DN={} -c a.c", compiler, value), "a.o a.d") == "compiled");
    }
  }
}

}  // namespace
}  // namespace kflags
