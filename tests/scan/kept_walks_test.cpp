// A walk that comes from the store must give the fingerprint that walking again would.
#include "kflags/emit/config_header.h"
#include "kflags/project/variant_symbols.h"
#include "kflags/scan/walker.h"
#include "random_headers.h"

namespace kflags {
namespace {

// As by a new process. `reads` counts the headers whose lines were needed.
Fingerprint fingerprintOf(const RandomHeaders& project, std::optional<KeptWalks> kept,
                          size_t& reads) {
  const Variant variant =
      resolve(std::make_shared<Manifest>(readManifest("flags.json", project.manifest())), {},
              environmentVariable);
  const Definitions definitions(variant);
  const SymbolTable symbols = symbolsOf(definitions, Backend::kHost);
  std::map<std::string, Outline> outlines;
  std::string toolchainText;
  for (const auto& [path, text] : project.files()) {
    if (path.starts_with("sys/")) toolchainText += text + "\n";
    if (!path.starts_with("sys/")) outlines.emplace(fileName(path), outlineOf(text));
  }
  const FileScan installed = scanText(toolchainText, Owner::kInstalled);
  const InstalledWords toolchain(joinInstalledScans({&installed}));
  const auto find = [&](const std::string& /*includer*/, const std::string& header) {
    const auto own = outlines.find(header.substr(1, header.size() - 2));
    return own == outlines.end()
               ? FoundHeader{FoundHeader::Kind::kInstalled}
               : FoundHeader{FoundHeader::Kind::kProject, own->second.content, own->first};
  };
  const auto read = [&](const std::string& path) -> const Outline& {
    ++reads;
    return outlines.at(path);
  };
  const Walker walker({"#define __cplusplus 201703L\n",
                       definitionLines({RandomHeaders::kPassMacro}),
                       {},
                       "",
                       literalPart(definitions),
                       {}},
                      symbols);
  return walker.fingerprint(
      {outlines.at("a.cpp"), "a.cpp", toolchain, false, find, read, std::move(kept)});
}

TEST_CASE("a kept walk gives the fingerprint of a fresh one") {
  size_t freshReads = 0;
  size_t laterReads = 0;
  for (unsigned seed = 1; seed <= 30; ++seed) {
    std::map<std::string, std::string> store;
    const KeptWalks kept{
        [&](const Digest& key) {
          const auto found = store.find(key.hex());
          return found != store.end() ? std::optional(found->second) : std::nullopt;
        },
        [&](const Digest& key, std::string_view bytes) { store[key.hex()] = bytes; }, 0};
    RandomHeaders project(seed);
    for (int change = 0; change < 8; ++change) {
      INFO("seed " << seed << ": " << project.change());
      const Fingerprint fresh = fingerprintOf(project, std::nullopt, freshReads);
      size_t firstReads = 0;
      for (size_t* reads : {&firstReads, &laterReads}) {
        const Fingerprint replayed = fingerprintOf(project, kept, *reads);
        REQUIRE(replayed.obstacle == fresh.obstacle);
        REQUIRE(replayed.whole == fresh.whole);
        REQUIRE(replayed.places == fresh.places);
        REQUIRE(replayed.mayChangeSwitch == fresh.mayChangeSwitch);
      }
    }
  }
  CHECK(laterReads < freshReads / 2);
}

}  // namespace
}  // namespace kflags
