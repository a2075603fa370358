#include "twins/code_listing.h"

#include "kflags/support/text.h"

namespace kflags {
namespace {

bool isLabelChar(char c) { return isWordChar(c) || c == '.' || c == '$'; }

// Takes a word, a quoted string or one other character from the text.
std::string_view takePiece(std::string_view& text) {
  size_t size = 1;
  if (text[0] == '"') {
    while (size < text.size() && text[size] != '"') size += text[size] == '\\' ? 2 : 1;
    size = std::min(size + 1, text.size());
  } else if (isLabelChar(text[0])) {
    size = std::ranges::find_if_not(text, isLabelChar) - text.begin();
  }
  const std::string_view piece = text.substr(0, size);
  text.remove_prefix(size);
  return piece;
}

Strings wordsOf(std::string_view line) {
  Strings words;
  while (!line.empty()) {
    const std::string_view piece = takePiece(line);
    if (isLabelChar(piece[0])) words.emplace_back(piece);
  }
  return words;
}

bool isDataLine(std::string_view line) {
  return startsWithAny(line,
                       ".byte .short .value .hword .word .long .quad .xword .2byte .4byte .8byte "
                       ".ascii .asciz .string .base64 .zero .space .uleb128 .sleb128");
}

// Such a line tells where code came from or goes, and nothing of what it does.
bool isPlacement(std::string_view line) {
  return line.empty() ||
         startsWithAny(line, "# // ; .loc\t .file .section .text .align .p2align .ident") ||
         line.starts_with(".loc ") || (line.starts_with(".cfi_") && !line.starts_with(".cfi_lsda"));
}

// The name that a line at the top level of PTX declares; empty if there is none.
std::string declaredInPtx(std::string_view line) {
  if (!startsWithAny(line, ".visible .weak .func .entry .global .const .shared .common")) return {};
  for (std::string& word : wordsOf(line)) {
    if (word[0] != '.' && !isDigit(word[0]) && !word.starts_with("func_retval")) return word;
  }
  return {};
}

// clang's host stub of `_Z1kv` is `_Z16__device_stub__kv`.
std::string kernelOfStub(std::string name) {
  constexpr std::string_view kMark = "__device_stub__";
  const size_t mark = name.find(kMark);
  if (mark == std::string::npos) return name;
  size_t digits = mark;
  while (digits > 0 && mark - digits < 3 && isDigit(name[digits - 1])) --digits;
  const size_t length = std::strtoul(name.c_str() + digits, nullptr, 10);
  return name.replace(digits, mark + kMark.size() - digits,
                      length > kMark.size() ? std::to_string(length - kMark.size()) : "");
}

}  // namespace

void CodeListing::addHostCode(std::string_view assembly) {
  readAssembly(assembly, "");
  attachInitialisers();
  attachOwnersOfStatics();
}

void CodeListing::addDeviceCode(std::string_view text) {
  if (has(text, "\n.version ")) {
    readPtx(text);
  } else {
    readAssembly(text, std::string(kDevice));
  }
  attachKernels();
}

// A function lasts until its size is given, and so has its jump tables. Data lasts while its lines
// are data.
void CodeListing::readAssembly(std::string_view text, const std::string& prefix) {
  Block* open = nullptr;
  bool isInFunction = false;
  while (!text.empty()) {
    const std::string_view line = trim(takeLine(text));
    if (isPlacement(line)) continue;
    const size_t wordEnd = std::ranges::find_if_not(line, isLabelChar) - line.begin();
    if (line.substr(wordEnd, 1) == ":") {
      const std::string label = joined(prefix, line.substr(0, wordEnd));
      labels_.insert(label);
      if (isInFunction) {
        open->lines.emplace_back(line.substr(0, wordEnd));
      } else {
        open = &(blocks_[label] = {prefix, {}, {}});
        isInFunction = functions_.contains(label);
      }
    } else if (startsWithAny(line, ".size .seh_endproc")) {
      isInFunction = false;
      open = nullptr;
    } else if (open != nullptr && (isInFunction || isDataLine(line))) {
      open->lines.emplace_back(line);
      if (line.starts_with(".amdhsa_kernel")) readDirective(line, prefix);
    } else {
      open = nullptr;
      readDirective(line, prefix);
    }
  }
  std::erase_if(globals_, [&](const auto& entry) { return !blocks_.contains(entry.first); });
  for (auto& [name, symbol] : globals_) symbol.isVisible = !hidden_.contains(name);
}

void CodeListing::readDirective(std::string_view line, const std::string& prefix) {
  const Strings words = wordsOf(line);
  if (words.size() < 2) return;
  const std::string& directive = words[0];
  const std::string name = prefix + words[1];
  if (directive == ".weak") globals_[name].isWeak = true;
  if (directive == ".globl" || directive == ".global") globals_.try_emplace(name);
  if (directive == ".hidden") hidden_.insert(name);
  if (directive == ".amdhsa_kernel") kernels_.insert(words[1]);
  if ((directive == ".type" && words.back() == "function") || directive == ".def")
    functions_.insert(name);
  if (directive == ".set" || directive == ".comm" || directive == ".lcomm") {
    labels_.insert(name);
    blocks_[name] = {prefix, {std::string(line)}, {}};
  }
}

// The code of several architectures adds up in one block.
void CodeListing::readPtx(std::string_view text) {
  const std::string prefix(kDevice);
  Block* open = nullptr;
  std::string name;
  bool isInBody = false;
  int depth = 0;
  while (!text.empty()) {
    std::string_view line = takeLine(text);
    line = trim(line.substr(0, line.find("//")));
    if (line != ";" && isPlacement(line)) continue;
    if (open == nullptr) {
      name = declaredInPtx(line);
      if (name.empty()) continue;
      open = &blocks_.try_emplace(prefix + name, Block{prefix, {}, {}}).first->second;
      labels_.insert(prefix + name);
      if (startsWithAny(line, ".visible .weak")) globals_[prefix + name].isWeak = line[1] == 'w';
      if (has(line, ".entry ")) kernels_.insert(name);
      isInBody = false;
    }
    // These are numbered through the whole unit.
    for (const std::string& word : wordsOf(line)) {
      if (word.starts_with("$L__") || word.starts_with("__local_depot") ||
          word.starts_with("prototype_") || word.starts_with(name + "_param_"))
        labels_.insert(prefix + word);
    }
    open->lines.emplace_back(line);
    depth += static_cast<int>(std::ranges::count(line, '{') - std::ranges::count(line, '}'));
    isInBody = isInBody || depth > 0;
    if (depth == 0 && (isInBody || line.ends_with(';'))) open = nullptr;
  }
}

bool CodeListing::isKernel(const std::string& symbol) const {
  return kernels_.contains(kernelOfStub(symbol));
}

// What a function's static variable holds depends on that function, even where it is inlined.
void CodeListing::attachOwnersOfStatics() {
  for (const auto& [name, block] : blocks_) {
    if (!functions_.contains(name)) continue;
    for (const std::string& line : block.lines) {
      for (const std::string& word : has(line, "_ZZ") ? wordsOf(line) : Strings()) {
        if (word.starts_with("_ZZ") && globals_.contains(word) && !functions_.contains(word))
          addOnce(blocks_.at(word).further, name);
      }
    }
  }
}

// The host launches a kernel by the address of its stub.
void CodeListing::attachKernels() {
  for (auto& [name, block] : blocks_) {
    const std::string kernel = kernelOfStub(name);
    if (block.prefix.empty() && kernels_.contains(kernel))
      addOnce(block.further, joined(kDevice, kernel));
  }
}

// The code that initialises an inline variable as the program starts is a part of a local function:
// from the test of the variable's guard to the last line that names the variable.
void CodeListing::attachInitialisers() {
  for (const auto& entry : globals_) {
    const std::string& guard = entry.first;
    if (!guard.starts_with("_ZGV") || guard.starts_with("_ZGVZ")) continue;
    std::string variable = "_Z" + guard.substr(4);
    if (!globals_.contains(variable))
      variable = guard.substr(std::min(guard.find_first_not_of("0123456789", 4), guard.size()));
    const auto naming = [](const std::string& word) {
      return [&word](const std::string& line) {
        return has(line, word) && contains(wordsOf(line), word);
      };
    };
    for (const std::string& function : functions_) {
      const auto found = blocks_.find(function);
      if (globals_.contains(function) || found == blocks_.end()) continue;
      const Strings& lines = found->second.lines;
      const auto first = std::ranges::find_if(lines, naming(guard));
      if (first == lines.end()) continue;
      const auto last = std::find_if(lines.rbegin(), lines.rend(), naming(variable)).base();
      if (first < last) extend(blocks_[guard].lines, Strings(first, last));
    }
  }
}

// Local names differ between units, so each is replaced by the order of its first use.
std::string CodeListing::textOf(const std::string& symbol, Strings& referred) const {
  std::string text;
  std::map<std::string, size_t> locals;
  Strings pending = {symbol};
  const auto numberOf = [&](const std::string& name) {
    const auto [entry, added] = locals.try_emplace(name, locals.size());
    if (added && blocks_.contains(name)) pending.push_back(name);
    return strf("<{}>", entry->second);
  };
  for (size_t next = 0; next < pending.size();) {
    const Block& block = blocks_.at(pending[next++]);
    for (std::string_view line : block.lines) {
      while (!line.empty()) {
        const std::string_view piece = takePiece(line);
        const std::string name = isLabelChar(piece[0]) ? joined(block.prefix, piece) : "";
        const bool isGlobal =
            globals_.contains(name) && (name != pending[next - 1] || name == symbol);
        if (isGlobal) referred.push_back(name);
        text += !isGlobal && labels_.contains(name) ? numberOf(name) : std::string(piece);
      }
      text += '\n';
    }
    for (const std::string& name : block.further) text += numberOf(name);
  }
  return text;
}

bool CodeListing::differsFrom(const CodeListing& other, const std::string& symbol) const {
  std::set<std::string> seen;
  for (Strings pending = {symbol}; !pending.empty();) {
    const std::string name = std::move(pending.back());
    pending.pop_back();
    if (!seen.insert(name).second || !globals_.contains(name) || !other.globals_.contains(name))
      continue;
    if (Strings unused; textOf(name, pending) != other.textOf(name, unused)) return true;
  }
  return false;
}

}  // namespace kflags
