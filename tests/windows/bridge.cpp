// As cl.exe or link.exe under wine, runs the stand-in of that name in tests/msvc, on Linux.
#include <windows.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

namespace {

namespace fs = std::filesystem;

std::string utf8(const fs::path& text) {
  const std::u8string bytes = text.u8string();
  return {bytes.begin(), bytes.end()};
}

template <typename Function>
Function* ofWine(const char* library, const char* name) {
  return reinterpret_cast<Function*>(
      reinterpret_cast<void*>(GetProcAddress(GetModuleHandleA(library), name)));
}

std::string unixPath(const fs::path& path) {
  return ofWine<char*(const wchar_t*)>("kernel32", "wine_get_unix_file_name")(path.c_str());
}

// With no console, cl.exe prints in the system's code page.
std::string pageName(UINT page) { return "cp" + std::to_string(page != 0 ? page : GetACP()); }

// A Linux process cannot write to the handles of this one.
void passOn(const fs::path& file, DWORD stream) {
  const std::string bytes(
      std::istreambuf_iterator<char>(std::ifstream(file, std::ios::binary).rdbuf()), {});
  DWORD written = 0;
  WriteFile(GetStdHandle(stream), bytes.data(), bytes.size(), &written, nullptr);
  fs::remove(file);
}

}  // namespace

int wmain(int count, wchar_t** values) {  // NOLINT(bugprone-exception-escape)
  const std::wstring stem = fs::temp_directory_path() / std::to_wstring(GetCurrentProcessId());
  std::vector<std::string> words = {"/bin/sh",
                                    "-c",
                                    R"(cd -P "$1" && shift && exec env "$@" >"$0.out" 2>"$0.err")",
                                    unixPath(stem),
                                    unixPath(fs::current_path()),
                                    "LC_ALL=C.UTF-8",
                                    "CONSOLE_PAGE=" + pageName(GetConsoleOutputCP()),
                                    "SYSTEM_PAGE=" + pageName(GetACP())};
  for (const wchar_t* name : {L"INCLUDE", L"CL", L"_CL_", L"LINK", L"_LINK_"}) {
    const wchar_t* value = _wgetenv(name);
    words.push_back(utf8(name) + "=" + utf8(value != nullptr ? value : L""));
  }
  words.push_back(KFLAGS_SOURCE_DIR "/tests/msvc/" + utf8(fs::path(values[0]).stem()) + ".py");
  for (int i = 1; i < count; ++i) words.push_back(utf8(values[i]));

  std::vector<char*> args;
  args.reserve(words.size() + 1);
  for (std::string& word : words) args.push_back(word.data());
  args.push_back(nullptr);
  const int status = ofWine<int(char**, int)>("ntdll", "__wine_unix_spawnvp")(args.data(), 1);
  passOn(stem + L".err", STD_ERROR_HANDLE);
  passOn(stem + L".out", STD_OUTPUT_HANDLE);
  return status;
}
