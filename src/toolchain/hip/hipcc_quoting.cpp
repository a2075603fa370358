// Refuses the words that hipcc's script would misread.
#include "hipcc_quoting.h"

#include "kflags/support/diagnostics.h"

namespace kflags {

bool looksLikeArchive(std::string_view word) {
  return word.ends_with(".a") || word.ends_with(".lo");
}

std::string hipccWord(std::string word) {
  for (const char* option : {"--genco", "--amdhsa-code-object-version="}) {
    if (has(word, option)) throw Error(strf("hipcc would take {} for {}", word, option));
  }
  if (looksLikeArchive(word)) throw Error(strf("hipcc would take {} for an archive", word));
  return word;
}

}  // namespace kflags
