// Generates the man page from the built-in help.
#include "catalogue.h"

namespace kflags {
namespace {

constexpr std::string_view kDescription = R"(.SH SYNOPSIS
.B kflags
.I command
[\fIoptions\fR]
.SH DESCRIPTION
kflags reads the compile-time switches of a project from \fBflags.json\fR. It writes a config header and
the matching options for nvcc, the host compiler, NVRTC and OpenCL, and builds the sources.
Host and device code see the same values, or kflags stops with an error.
)";

constexpr std::string_view kEnding = R"(.SH EXIT STATUS
.TP
.B 0
Success.
.TP
.B 1
The answer is no: the code did not build, or there is a finding or a difference.
.TP
.B 2
kflags could not do the job.
.TP
.B 130
Interrupted.
.SH ENVIRONMENT
.TP
.BR KFLAGS_CACHE_DIR ", " KFLAGS_CACHE_SIZE
The folder of the object cache, and its cap.
.TP
.BR KFLAGS_REMOTE_CACHE ", " KFLAGS_REMOTE_TOKEN
The URL of a cache that several machines share, and a bearer token for it.
.TP
.B KFLAGS_REMOTE_WRITE
If it is 1, kflags also uploads to that cache.
.TP
.B KFLAGS_DISABLE
If it is 1, the launcher runs each compiler unchanged.
.TP
.B KFLAGS_LOG
A file to which the launcher appends one line of JSON for each command.
.TP
.BR CUDACXX ", " CUDA_PATH ", " CUDAHOSTCXX ", " CXX ", " CC
The compilers, where neither an option nor the manifest names them.
.TP
.B NO_COLOR
Turns colour off.
.SH SEE ALSO
The manual, in \fBshare/doc/kflags\fR of the installation.
)";

std::string roff(std::string_view text) { return "\\&" + backslashed(text, "-"); }

void describe(const std::vector<ArgumentEntry>& arguments, std::string& out) {
  for (const ArgumentEntry& argument : arguments) {
    append(out, ".TP\n", argument.isPositional() ? "\\fI" : "\\fB",
           roff(join(argument.names, ", ")), argument.kind.empty() ? "" : " \\fI", argument.kind,
           "\\fR\n", roff(argument.help), ".\n");
  }
}

}  // namespace

std::string manPage() {
  std::string out =
      strf(".TH KFLAGS 1 \"\" \"kflags {}\"\n.SH NAME\nkflags \\- {}\n{}.SH COMMANDS\n",
           KFLAGS_VERSION, kTagline, kDescription);
  for (const CommandEntry& command : allCommands()) {
    const std::vector<ArgumentEntry> arguments = argumentsOf(command);
    append(out, ".SS kflags ", command.name);
    for (const ArgumentEntry& argument : arguments) {
      if (!argument.isPositional()) continue;
      const std::string word = argument.names[0] + (argument.repeats ? "..." : "");
      append(out, ' ', argument.required ? word : "[" + word + "]");
    }
    append(out, '\n', roff(command.help), ".\n");
    describe(arguments, out);
  }
  out += ".SH COMMON OPTIONS\n";
  describe(commonArguments(), out);
  return out += kEnding;
}

}  // namespace kflags
