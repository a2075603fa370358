// Reads kernel figures from the metadata notes of AMD's code objects.
#include "code_objects.h"

#include "kflags/support/elf.h"
#include "kflags/support/json.h"

namespace kflags {
namespace {

// A vector register holds four bytes for each thread. A kernel's arguments are its constant memory.
std::string kernelFigures(const Json& kernel, std::string_view arch) {
  const auto number = [&](std::string_view key) {
    const Json* member = kernel.find(key);
    return member != nullptr ? std::strtoll(member->text.c_str(), nullptr, 10) : 0;
  };
  return strf(
      "ptxas info    : Compiling entry function '{0}' for '{1}'\n"
      "ptxas info    : Function properties for {0}\n"
      "    {2} bytes stack frame, {3} bytes spill stores, {3} bytes spill loads\n"
      "ptxas info    : Used {4} registers, {5} bytes smem, {6} bytes cmem[0]\n",
      kernel[".name"].text, arch, number(".private_segment_fixed_size"),
      4 * number(".vgpr_spill_count"), number(".vgpr_count"), number(".group_segment_fixed_size"),
      number(".kernarg_segment_size"));
}

}  // namespace

// An ELF note: the size of its text, its type, its owner, and the text in MessagePack.
std::string codeObjectFigures(std::string_view bytes) {
  constexpr std::string_view kTypeAndOwner("\x20\0\0\0AMDGPU\0\0", 12);
  std::string figures;
  for (size_t at = 0; (at = bytes.find(kTypeAndOwner, at + 4)) != std::string_view::npos;) {
    const Document text("", jsonOfMessagePack(bytes.substr(at + kTypeAndOwner.size(),
                                                           littleEndianAt(bytes, at - 4, 4))));
    Problems().attempt([&] {
      const Json note = parseJson(text);
      const std::string& target = note["amdhsa.target"].text;
      for (const Json& kernel : note["amdhsa.kernels"].items)
        figures += kernelFigures(kernel, target.substr(target.find("--") + 2));
    });
  }
  return figures;
}

}  // namespace kflags
