// Takes values from the command line and from a sweep. The manifest's constraints check them, and
// the host's macros and the kernel's options then both follow.
#include <convolution_runtime.h>

#include "convolution.h"

static kflags::Values values;

void takeArguments(const Words& arguments) {
  kflags::Settings settings;
  settings.readEnvironment();
  for (const std::string& assignment : arguments) settings.set(assignment);
  values = settings.resolve();
  kflags::apply(values);
}

Words nvrtcOptions() { return values.nvrtcOptions(); }
std::string openclOptions(const char* own) { return values.openclOptions(own); }
