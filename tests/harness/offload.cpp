#include "offload.h"

#include "kflags/support/elf.h"
#include "kflags/toolchain/compilers.h"

namespace kflags {

Offload::Offload() : name(environmentVariable("KFLAGS_TEST_GPU_COMPILER").value_or("")) {
  INFO("run these tests with scripts/test-hip-clang");
  REQUIRE((name == "hip" || name == "clang"));
  backend = isHip() ? "hip" : "clang-cuda";
  options = strf(R"("gpu_compiler": "{}", {})", name,
                 isHip() ? R"("hip_arch": "gfx90a")" : R"("arch": "80-real")");
  compiler = isHip() ? "hipcc --offload-arch=gfx90a" : "$CUDACXX --offload-arch=sm_80";
  linker = isHip() ? "g++" : "$CUDACXX";
  libraries = isHip() ? "-lamdhip64"
                      : strf("-L{} -lcudart_static -ldl -lrt -lpthread",
                             toolkitFor(Backend::kClangCuda, findNvcc("")).libraryFolders[0]);
}

Strings deviceBytes(const std::string& path, std::string_view symbol) {
  const std::string whole = readFile(path);
  Strings values;
  for (size_t at = 0; (at = whole.find("\177ELF", at)) != std::string::npos; ++at) {
    const std::string_view bytes = std::string_view(whole).substr(at);
    const uint64_t machine = littleEndianAt(bytes, 18, 2);
    if (machine != 190 && machine != 224) continue;  // NVIDIA's and AMD's.
    const ElfFile image(bytes);
    for (const ElfFile::Symbol& one : image.symbols()) {
      if (one.name != symbol) continue;
      const ElfFile::Section& section = image.sections().at(one.section);
      std::string& value = values.emplace_back();
      if (!section.bytes.empty())
        value = section.bytes.substr(one.value - section.address, one.size);
      value.resize(one.size);
      break;
    }
  }
  return values;
}

std::string deviceInts(const std::string& path, std::string_view symbol) {
  Strings numbers;
  for (const std::string& bytes : deviceBytes(path, symbol))
    numbers.push_back(std::to_string(static_cast<int32_t>(littleEndianAt(bytes, 0, 4))));
  return join(numbers, " ");
}

}  // namespace kflags
