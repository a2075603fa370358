#include "round_trip.h"

#include "kflags/toolchain/compilers.h"
#include "kflags/toolchain/jit.h"
#include "offload.h"

namespace kflags {
namespace {

// One expression to read back.
struct Probe {
  std::string expression;
  std::string expected;
  bool isText;
  bool isToken = false;
};

const char* const kPrelude = "#define SPELL_(...) #__VA_ARGS__\n#define SPELL(x) SPELL_(x)\n";

std::vector<Probe> macroProbes(const std::vector<Sample>& samples) {
  std::vector<Probe> probes;
  for (size_t i = 0; i < samples.size(); ++i) {
    const Sample& sample = samples[i];
    const std::string name = strf("V{}", i);
    if (sample.type == "token") {
      probes.push_back({strf("SPELL(({}))", name), strf("({})", sample.bytes) + '\0', true, true});
    } else if (sample.type == "flag") {
      probes.push_back({strf("\n#ifdef {0}\n{0}\n#else\n0\n#endif\n", name), sample.bytes, false});
    } else {
      probes.push_back({name, sample.type == "string" ? sample.bytes + '\0' : sample.bytes,
                        sample.type == "string"});
    }
  }
  return probes;
}

std::vector<Probe> withConstants(const std::vector<Sample>& samples) {
  std::vector<Probe> probes = macroProbes(samples);
  for (size_t i = 0; i < samples.size(); ++i) {
    const Sample& sample = samples[i];
    const bool isBoolean = sample.type == "flag" || sample.type == "bool";
    if (sample.type == "string") {
      probes.push_back({strf("same(kflags::kV{0}, V{0})", i), "\1", false});
    } else if (sample.type != "token") {
      probes.push_back({strf("kflags::kV{}", i), sample.bytes.substr(0, isBoolean ? 1 : 8), false});
    }
  }
  return probes;
}

// Each value is the one member of a global struct, which PTX lists as bytes.
std::string cxxSource(const std::vector<Probe>& probes) {
  std::string device;
  std::string host;
  std::string prints;
  for (size_t i = 0; i < probes.size(); ++i) {
    const std::string& value = probes[i].expression;
    const std::string type =
        strf(probes[i].isText ? fmt::format_string<const std::string&>("Text<sizeof({})>")
                              : fmt::format_string<const std::string&>("Box<decltype({})>"),
             value);
    device += strf("__device__ {} p{} = {{{}}};\n", type, i, value);
    host += strf("{} h{} = {{{}}};\n", type, i, value);
    prints += strf("{{&h{0}, sizeof h{0}}},", i);
  }
  return strf(R"({}
template <class T> struct Box {{ T value; }};
template <class T> struct Box<const T> {{ T value; }};
template <int N> struct Text {{ char value[N]; }};
#if defined(__CUDACC__) || defined(__HIP__)
__host__ __device__
#endif
constexpr bool same(const char* a, const char* b) {{ while (*a && *a == *b) ++a, ++b; return *a == *b; }}
#if defined(__CUDACC__) || defined(__HIP__)
{}#endif
#if !defined(__CUDACC_RTC__) && !defined(__HIPCC_RTC__)
#include <cstdio>
{}struct {{ const void* start; size_t size; }} every[] = {{{}}};
int main() {{ for (auto one : every) {{ fwrite(&one.size, 4, 1, stdout); fwrite(one.start, 1, one.size, stdout); }} }}
#endif
)",
              kPrelude, device, host, prints);
}

std::string openclSource(const std::vector<Probe>& probes) {
  std::string source = strf(R"({}
__attribute__((noinline)) global uchar* put(global uchar* out, constant void* value, int size) {{
  for (int i = 0; i < 4; ++i) *out++ = size >> (8 * i);
  for (int i = 0; i < size; ++i) *out++ = ((constant uchar*)value)[i];
  return out;
}}
)",
                            kPrelude);
  std::string table;
  for (size_t i = 0; i < probes.size(); ++i) {
    const std::string& value = probes[i].expression;
    source += probes[i].isText ? strf("constant char p{}[] = {};\n", i, value)
                               : strf("constant __typeof__({1}) p{0} = {1};\n", i, value);
    table += strf("out = put(out, &p{0}, sizeof p{0});\n", i);
  }
  return source + "kernel void probe(global uchar* out) {\n" + table + "}\n";
}

Strings readStream(std::string_view stream, size_t count) {
  Strings values;
  while (values.size() < count && stream.size() >= 4) {
    uint32_t size = 0;
    std::copy_n(stream.data(), 4, reinterpret_cast<char*>(&size));
    values.emplace_back(stream.substr(4, size));
    stream.remove_prefix(4 + values.back().size());
  }
  return values;
}

// Lines like `.global .align 4 .b8 p3[4] = {0, 0, 128, 63};`, with any zeros at the end left out.
Strings readPtx(std::string_view ptx, size_t count) {
  Strings values(count);
  while (!ptx.empty()) {
    const std::string line(takeLine(ptx));
    const size_t name = line.find(".b8 p");
    if (name == std::string::npos || !has(line, ".global")) continue;
    std::string& value = values.at(std::stoul(line.substr(name + 5)));
    if (const size_t brace = line.find('{'); brace != std::string::npos) {
      for (const std::string_view byte : split(std::string_view(line).substr(brace + 1), ',')) {
        value += static_cast<char>(std::stoi(std::string(byte)));
      }
    }
    value.resize(std::stoul(line.substr(line.find('[') + 1)));
  }
  return values;
}

void compare(const std::string& route, const std::vector<Probe>& probes, const Strings& seen) {
  INFO(route);
  REQUIRE(seen.size() == probes.size());
  for (size_t i = 0; i < probes.size(); ++i) {
    INFO(probes[i].expression);
    CHECK((probes[i].isToken ? replaceAll(seen[i], " ", "") : seen[i]) == probes[i].expected);
  }
}

void checkOffline(const Sandbox& box, const std::string& route, const std::vector<Probe>& probes,
                  const std::string& host, const std::string& nvcc) {
  box.write("probe.cu", cxxSource(probes));
  compare("host " + route, probes,
          readStream(box.shellOk(strf("eval g++ \"{}\" -x c++ probe.cu && ./a.out", host)),
                     probes.size()));
  const std::string output =
      box.shellOk(strf("eval nvcc \"{}\" --keep probe.cu >&2 && ./a.out", nvcc));
  compare("nvcc's host pass " + route, probes, readStream(output, probes.size()));
  compare("nvcc's device pass " + route, probes, readPtx(box.read("probe.ptx"), probes.size()));
}

// What a program gets from the JIT header: two preambles, OpenCL's options, then each of NVRTC's.
Strings readJitHeader(const Sandbox& box) {
  box.write("jit.cpp", R"(#include <cstdio>
#include "gen/kflags_jit.h"
using namespace kflags::jit;
int main() {
  for (const char* text : {kNvrtcPreamble, kOpenclPreamble, kOpenclOptions}) printf("%s%c", text, 0);
  for (int i = 0; i < kNvrtcOptionCount; ++i) printf("%s%c", kNvrtcOptions[i], 0);
})");
  const std::string output =
      box.shellOk("g++ -std=c++11 -include initializer_list jit.cpp && ./a.out");
  const std::vector<std::string_view> parts = split(output, '\0');
  return {parts.begin(), parts.end() - 1};
}

void checkJit(const Sandbox& box, const std::vector<Probe>& macros, const std::vector<Probe>& all) {
  const Strings jit = readJitHeader(box);
  const Strings options(jit.begin() + 3, jit.end());
  CHECK(box.ok("flags nvrtc") == join(options, "\n") + "\n");
  CHECK(box.read("gen/nvrtc.txt") == join(options, "\n") + "\n");
  CHECK(box.ok("flags opencl") == jit[2] + "\n");
  CHECK(box.read("gen/opencl.txt") == jit[2]);

  const std::optional<Nvrtc> nvrtc =
      Nvrtc::load(probeToolkit(findNvcc("").value_or(""), "g++").libraryFolders, {});
  REQUIRE(nvrtc);
  const auto checkNvrtc = [&](const std::string& route, const std::string& preamble,
                              const Strings& args, const std::vector<Probe>& probes) {
    const JitResult result = nvrtc->compile({preamble + cxxSource(probes), args});
    INFO(result.log);
    compare("NVRTC " + route, probes, readPtx(result.output, probes.size()));
  };
  checkNvrtc("by options", "", options, macros);
  checkNvrtc("by the preamble", jit[0], {}, all);
  checkNvrtc("by both", jit[0], options, all);

  const std::vector<OpenclDevice> devices = OpenclDevice::all();
  REQUIRE(!devices.empty());
  for (const OpenclDevice& device : devices) {
    for (const auto& [preamble, args] :
         {std::pair(std::string(), jit[2]), {jit[1], ""}, {jit[1], jit[2]}}) {
      const JitResult result = device.run(preamble + openclSource(macros), args, 1 << 16);
      INFO(result.log);
      compare(device.description() + (preamble.empty() ? " by options" : " with the preamble"),
              macros, readStream(result.output, macros.size()));
    }
  }
}

Strings readImage(const std::string& path, size_t count) {
  Strings values;
  for (size_t i = 0; i < count; ++i) extend(values, deviceBytes(path, strf("p{}", i)));
  return values;
}

// As a user's program calls it: with options, with the preamble, or with both.
const char* const kHiprtcProgram = R"(#include <hip/hiprtc.h>
#include <fstream>
#include <iostream>
#include <sstream>
#include "gen/kflags_jit.h"
using namespace kflags::jit;
int main(int, char** words) {
  const std::string route = words[1];
  std::ostringstream source;
  source << (route == "options" ? "" : kNvrtcPreamble) << std::cin.rdbuf();
  const char* plain[] = {"-std=c++17", "--gpu-architecture=gfx90a"};
  hiprtcProgram program;
  hiprtcCreateProgram(&program, source.str().c_str(), "probe.cu", 0, nullptr, nullptr);
  const bool failed = route == "preamble" ? hiprtcCompileProgram(program, 2, plain)
      : hiprtcCompileProgram(program, kHiprtcOptionCount, const_cast<const char**>(kHiprtcOptions));
  size_t size = 0;
  failed ? hiprtcGetProgramLogSize(program, &size) : hiprtcGetCodeSize(program, &size);
  std::string out(size, 0);
  failed ? hiprtcGetProgramLog(program, &out[0]) : hiprtcGetCode(program, &out[0]);
  (failed ? std::cerr : std::cout) << out;
  return failed;
})";

void checkHiprtcRoutes(const Sandbox& box, const std::vector<Probe>& macros,
                       const std::vector<Probe>& all) {
  CHECK(box.ok("flags hiprtc") == box.read("gen/hiprtc.txt"));
  box.write("jit.cpp", kHiprtcProgram);
  box.shellOk("g++ -D__HIP_PLATFORM_AMD__ jit.cpp -lamdhip64 -o jit");
  for (const std::string route : {"options", "preamble", "both"}) {
    const std::vector<Probe>& probes = route == "options" ? macros : all;
    box.write("probe.cu", cxxSource(probes));
    box.shellOk(strf("./jit {} < probe.cu > image", route));
    compare("hiprtc by " + route, probes, readImage(box / "image", probes.size()));
  }
}

std::string switchesOf(const std::vector<Sample>& samples) {
  Strings switches;
  for (size_t i = 0; i < samples.size(); ++i) {
    switches.push_back(strf(R"("V{}": {{"type": "{}", "default": {}{}}})", i, samples[i].type,
                            samples[i].json,
                            samples[i].type == "enum" ? R"(, "values": ["A", "B", "C"])" : ""));
  }
  return strf(R"("switches": {{{}}})", join(switches, ",\n"));
}

}  // namespace

void checkOffloadRoundTrip(const std::vector<Sample>& samples) {
  const Offload gpu;
  const Sandbox box(
      {{"flags.json", strf(R"({{{}, "options": {{{}}}}})", switchesOf(samples), gpu.options)}});
  box.ok("generate --out gen");
  const std::vector<Probe> macros = macroProbes(samples);
  const std::vector<Probe> all = withConstants(samples);
  for (const bool byHeader : {true, false}) {
    const std::vector<Probe>& probes = byHeader ? all : macros;
    const std::string route = byHeader ? " pass by the header" : " pass by -D";
    box.write("probe.cu", cxxSource(probes));
    const std::string output = box.shellOk(
        strf("eval {} \"{}\" -c probe.cu >&2 && {} probe.o {} && ./a.out", gpu.compiler,
             strf(byHeader ? fmt::format_string<const std::string&>("@gen/{}.rsp")
                           : fmt::format_string<const std::string&>("$(kflags flags {} --defines)"),
                  gpu.backend),
             gpu.linker, gpu.libraries));
    compare("the host" + route, probes, readStream(output, probes.size()));
    compare("the device" + route, probes, readImage(box / "probe.o", probes.size()));
  }
  if (gpu.isHip()) checkHiprtcRoutes(box, macros, all);
  CHECK(!statusOf(box / "ran").exists());
}

void checkRoundTrip(const std::vector<Sample>& samples) {
  const Sandbox box({{"flags.json", strf("{{{}}}", switchesOf(samples))}});
  box.ok("generate --out gen");
  const std::vector<Probe> macros = macroProbes(samples);
  const std::vector<Probe> all = withConstants(samples);
  checkOffline(box, "by the header", all, "@gen/host.rsp", "--options-file gen/nvcc.rsp");
  checkOffline(box, "by -D", macros, "$(kflags flags host --defines)",
               "$(kflags flags nvcc --defines)");
  checkJit(box, macros, all);
  CHECK(
      !statusOf(box / "ran").exists());  // Some samples would make this file, if a shell ran them.
}

}  // namespace kflags
