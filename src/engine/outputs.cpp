#include "outputs.h"

namespace kflags {
namespace {

// The names carry the formats' version.
constexpr std::string_view kCertificateFile = ".build/.certificate-1";
constexpr std::string_view kHistoryFile = ".build/.history-1";

struct Certificate {
  Digest signature;
  std::vector<WatchedFile> files;

  static auto fields(auto& self) { return std::tie(self.signature, self.files); }
};

struct History {
  std::vector<HashedFile> files;
  std::vector<UnitHistory> units;

  static auto fields(auto& self) { return std::tie(self.files, self.units); }
};

template <typename T>
T loadOrEmpty(const std::string& path) {
  const std::string bytes = tryReadFile(path).value_or("");
  std::string_view rest = bytes;
  Digest checksum;
  if (!decodeFrom(rest, checksum) || checksum != hashOf(rest)) return {};
  return decode<T>(rest).value_or(T());
}

template <typename T>
void store(const std::string& path, const T& value) {
  const std::string bytes = encode(value);
  writeFileIfChanged(path, encode(hashOf(bytes)) + bytes);
}

}  // namespace

bool isUpToDate(const std::string& folder, const Digest& signature) {
  const auto certificate = loadOrEmpty<Certificate>(joinPath(folder, kCertificateFile));
  return certificate.signature == signature &&
         std::all_of(certificate.files.begin(), certificate.files.end(),
                     [](const WatchedFile& file) { return statusOf(file.path) == file.status; });
}

Outputs::Outputs(std::string folder) : folder_(std::move(folder)) {
  auto history = loadOrEmpty<History>(joinPath(folder_, kHistoryFile));
  for (const HashedFile& file : history.files) entries_[file.path].file = file;
  for (const UnitHistory& unit : history.units) units_[unit.output] = unit;
}

bool Outputs::holds(const std::string& name, const Digest& digest) {
  const std::string path = joinPath(folder_, name);
  const FileStatus status = statusOf(path);
  if (!status.isFile()) return false;
  const std::lock_guard lock(mutex_);
  Entry& entry = entries_[name];
  if (entry.file.status != status) {
    entry.file = {name, status, {}};
    viewFile(path, [&](std::string_view bytes) { entry.file.digest = hashOf(bytes); });
  }
  return entry.current = entry.file.digest == digest;
}

void Outputs::write(const std::string& name, std::string_view bytes, FileMode mode) {
  const Digest digest = hashOf(bytes);
  if (holds(name, digest)) return;
  const std::string path = joinPath(folder_, name);
  writeFile(path, bytes, mode);
  const std::lock_guard lock(mutex_);
  entries_[name] = {{name, statusOf(path), digest}, true};
}

std::optional<UnitHistory> Outputs::historyOf(const std::string& output) {
  const std::lock_guard lock(mutex_);
  const auto found = units_.find(output);
  return found != units_.end() ? std::optional(found->second) : std::nullopt;
}

void Outputs::record(UnitHistory history) {
  const std::lock_guard lock(mutex_);
  UnitHistory& slot = units_[history.output];
  slot = std::move(history);
}

void Outputs::removeLeftovers() {
  std::erase_if(entries_, [&](const auto& named) {
    const auto& [name, entry] = named;
    if (entry.current) return false;
    const std::string path = joinPath(folder_, name);
    if (statusOf(path) == entry.file.status) removeEmpty(path);
    units_.erase(name);
    return true;
  });
}

void Outputs::save() {
  History history;
  for (const auto& [name, entry] : entries_) history.files.push_back(entry.file);
  for (const auto& [name, unit] : units_) history.units.push_back(unit);
  store(joinPath(folder_, kHistoryFile), history);
}

void Outputs::certify(const Digest& signature, std::vector<WatchedFile> inputs) {
  for (const auto& [name, entry] : entries_) {
    if (entry.current) inputs.push_back({joinPath(folder_, name), entry.file.status});
  }
  store(joinPath(folder_, kCertificateFile), Certificate{signature, std::move(inputs)});
}

}  // namespace kflags
