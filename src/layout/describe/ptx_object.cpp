#include "describe/ptx_object.h"

#include <charconv>
#include <map>
#include <set>
#include <utility>

#include "kflags/support/elf.h"
#include "kflags/support/files.h"
#include "kflags/support/record.h"

namespace kflags {
namespace {

// 0 if the text starts with no number.
int64_t leadingNumber(std::string_view text) {
  text = trim(text);
  int64_t value = 0;
  const bool isHex = text.starts_with("0x");
  std::from_chars(text.data() + (isHex ? 2 : 0), text.data() + text.size(), value, isHex ? 16 : 10);
  return value;
}

// DWARF's signed number of variable length. For a positive one it serves as the unsigned form too.
void appendLeb128(std::string& out, int64_t value) {
  for (; value < -64 || value > 63; value >>= 7) out += static_cast<char>(0x80 | (value & 0x7f));
  out += static_cast<char>(value & 0x7f);
}

class PtxReader {
 public:
  explicit PtxReader(std::string_view ptx) {
    while (!ptx.empty()) {
      const std::string_view whole = takeLine(ptx);
      const std::string_view line = trim(whole);
      const std::string_view operands =
          trim(line.substr(std::min(line.find_first_of(" \t"), line.size())));
      if (line.starts_with(".section"))
        section_ = &sections_[std::string(operands.substr(0, operands.find_first_of(" \t{")))];
      else if (section_ != nullptr)
        readData(line, operands);
      else if (line.starts_with(".file"))
        files_[leadingNumber(operands)] = fileOf(operands);
      else if (line.starts_with(".loc\t") || line.starts_with(".loc "))
        lines_.emplace(leadingNumber(operands),
                       leadingNumber(operands.substr(operands.find(' ') + 1)));
      else if (whole.starts_with('.'))
        readSymbol(line);
    }
    for (const auto& [section, at, label] : references_)
      setLittleEndianAt(*section, at, 4, labels_[label]);
  }

  std::string object() && {
    sections_[".debug_line"] = lineTable();
    std::vector<ElfFile::Symbol> symbols;
    symbols.reserve(symbols_.size());
    for (const auto& [name, symbol] : symbols_) symbols.push_back(symbol);
    std::vector<std::pair<std::string, std::string>> sections = {{".rodata", std::move(data_)}};
    sections.insert(sections.end(), sections_.begin(), sections_.end());
    return elfObject(kCudaMachine, sections, symbols);
  }

 private:
  struct Reference {
    std::string* section;
    size_t at;
    std::string_view label;
  };

  static std::string fileOf(std::string_view operands) {
    std::string path;
    for (size_t at = operands.find('"') + 1; at < operands.size() && operands[at] != '"'; ++at) {
      const bool isOctal =
          operands[at] == '\\' && at + 3 < operands.size() && isDigit(operands[at + 1]);
      path +=
          isOctal
              ? static_cast<char>(std::stoi(std::string(operands.substr(at + 1, 3)), nullptr, 8))
              : operands[at += operands[at] == '\\' ? 1 : 0];
      if (isOctal) at += 3;
    }
    return path;
  }

  // `.b8 1,2`, `.b32 label` or `label:`. Each section has one unit, so a section's name stands for
  // 0.
  void readData(std::string_view line, std::string_view operands) {
    if (line == "}")
      section_ = nullptr;
    else if (line.ends_with(':'))
      labels_[line.substr(0, line.size() - 1)] = section_->size();
    if (!line.starts_with(".b")) return;
    const size_t size = leadingNumber(line.substr(2)) / 8;
    for (const std::string_view item : split(operands, ',')) {
      if (size == 4 && item.starts_with('$'))
        references_.push_back({section_, section_->size(), item});
      *section_ += encode(leadingNumber(item)).substr(0, size);
    }
  }

  // `.visible .entry NAME(`, `.func (.param .b32 result) NAME(`, or `.global .align 8 .b8 NAME[2] =
  // {1, 2};`
  void readSymbol(std::string_view line) {
    const size_t equals = line.find(" = ");
    std::string_view head = line.substr(0, equals);
    const Strings kinds = {".entry ", ".func ", ".global ", ".const "};
    if (std::ranges::none_of(kinds, [&](const std::string& kind) { return has(head, kind); }))
      return;
    if (head.ends_with("()")) head.remove_suffix(2);
    const std::string_view declarator = head.substr(head.rfind(' ') + 1);
    const std::string_view name = declarator.substr(0, declarator.find_first_of("([;"));
    ElfFile::Symbol symbol{name, line.starts_with(".extern") ? 0U : 1U, data_.size(), 0, {}};
    symbol.binding = line.starts_with(".weak")                                     ? 2
                     : line.starts_with(".visible") || line.starts_with(".extern") ? 1
                                                                                   : 0;
    // Only short arrays are ever read. Their zeros at the end are left out.
    constexpr int64_t kLongestArray = 64;
    const int64_t size =
        has(head, ".b8 ") ? leadingNumber(declarator.substr(declarator.find('[') + 1)) : 0;
    if (size > 0 && size <= kLongestArray) {
      symbol.size = size;
      if (equals != std::string_view::npos) {
        for (const std::string_view item : split(line.substr(equals + 4), ','))
          data_ += static_cast<char>(leadingNumber(item));
      }
      data_.resize(symbol.value + symbol.size);
    }
    if (symbol.isDefined() || !symbols_.contains(name)) symbols_.insert_or_assign(name, symbol);
  }

  // In the form of DWARF 2, with one row for each line that has code.
  [[nodiscard]] std::string lineTable() const {
    constexpr char kCopy = 1;
    constexpr char kAdvanceLine = 3;
    constexpr char kSetFile = 4;
    // The smallest instruction, is_stmt, line_base, line_range, and the operands of nine opcodes.
    std::string header = {1, 1, 0, 1, 10, 0, 1, 1, 1, 1, 0, 0, 0, 1};
    header += '\0';  // No folders.
    for (int64_t number = 1; !files_.empty() && number <= files_.rbegin()->first; ++number)
      header += (files_.contains(number) ? files_.at(number) : "<none>") + std::string(4, '\0');
    header += '\0';
    std::string rows;
    int64_t last = 1;
    for (const auto& [file, line] : lines_) {
      appendLeb128(rows += kSetFile, file);
      appendLeb128(rows += kAdvanceLine, line - std::exchange(last, line));
      rows += kCopy;
    }
    rows += {0, 1, 1};  // The end of the sequence.
    const std::string rest =
        encode(uint16_t{2}, static_cast<uint32_t>(header.size())) + header + rows;
    return encode(static_cast<uint32_t>(rest.size())) + rest;
  }

  std::map<std::string, std::string> sections_;
  std::string* section_ = nullptr;
  std::map<std::string_view, uint64_t> labels_;
  std::vector<Reference> references_;
  std::map<int64_t, std::string> files_;
  std::set<std::pair<int64_t, int64_t>> lines_;
  std::map<std::string_view, ElfFile::Symbol> symbols_;
  std::string data_;
};

}  // namespace

std::string readPassObject(const std::string& path) {
  const std::string bytes = readFile(path);
  return path.ends_with(".ptx") ? PtxReader(bytes).object() : bytes;
}

}  // namespace kflags
