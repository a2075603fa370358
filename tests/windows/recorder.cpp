// A child process that writes down its arguments, as the C library splits them: one a line in
// record.txt. It writes the files that cl.exe and link.exe would, so that a build goes on.
#include <windows.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>

namespace {

namespace fs = std::filesystem;

std::string utf8(const std::wstring& text) {
  const std::u8string bytes = fs::path(text).u8string();
  return {bytes.begin(), bytes.end()};
}

// Holds `held.txt` open, shared with nobody, for as long as it lives.
void hold() {
  CreateFileW(L"held.txt", GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS, 0, nullptr);
  Sleep(60'000);
}

void startHolder(const wchar_t* program) {
  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  PROCESS_INFORMATION started{};
  std::wstring line = L"recorder --hold";
  CreateProcessW(program, line.data(), nullptr, nullptr, FALSE, 0, nullptr, nullptr, &startup,
                 &started);
  Sleep(60'000);
}

// The paths are absolute, with backslashes, in the code page, after words that are not English.
void showIncludes(const std::wstring& arg) {
  const auto show = [](const fs::path& path) {
    std::array<char, MAX_PATH> bytes{};
    WideCharToMultiByte(GetConsoleOutputCP(), 0, fs::absolute(path).make_preferred().c_str(), -1,
                        bytes.data(), bytes.size(), nullptr, nullptr);
    std::cout << "Hinweis: Einlesen der Datei: " << bytes.data() << "\n";
  };
  if (arg.starts_with(L"/FI")) show(arg.substr(3));
  if (!arg.starts_with(L"/Tp")) return;
  std::ifstream source{fs::path(arg.substr(3))};
  for (std::string line; std::getline(source, line);) {
    if (line.starts_with("#include \""))
      show(fs::path(arg.substr(3)).parent_path() / line.substr(10, line.size() - 11));
  }
}

}  // namespace

int wmain(int count, wchar_t** values) {  // NOLINT(bugprone-exception-escape)
  std::string record;
  for (int i = 1; i < count; ++i) {
    const std::wstring arg = values[i];
    record += utf8(arg) + "\n";
    if (arg == L"--hold") hold();
    if (arg == L"--start-holder") startHolder(values[0]);
    if (arg == L"--variable") std::cout << utf8(_wgetenv(L"RECORDED"));
    if (arg == L"--fail") return 42;
    showIncludes(arg);
    if (arg.starts_with(L"/Fo")) std::ofstream(fs::path(arg.substr(3))) << GetCurrentProcessId();
    if (!arg.starts_with(L"@")) continue;
    std::string line;
    std::getline(std::ifstream(fs::path(arg.substr(1))), line);
    record += line + "\n";
    const size_t start = line.find("/out:") + 5;
    const std::string output = line.substr(start, line.find_first_of(" \"", start) - start);
    fs::copy_file(values[0], std::u8string(output.begin(), output.end()));
  }
  std::ofstream("record.txt", std::ios::app | std::ios::binary) << record;
  return 0;
}
