#include "metric.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#define PCRE2_STATIC
#include <pcre2.h>

#include <array>
#include <cmath>

#include "batch.h"

namespace kflags {
namespace {

// These make PCRE2 read \u, \x, [], [^], $ and references to unset groups as ECMAScript does.
constexpr uint32_t kEcmaScriptSyntax =
    PCRE2_ALT_BSUX | PCRE2_ALLOW_EMPTY_CLASS | PCRE2_DOLLAR_ENDONLY | PCRE2_MATCH_UNSET_BACKREF;

PCRE2_SPTR pcreText(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

std::string pcreMessage(int code) {
  std::array<PCRE2_UCHAR, 256> text{};
  pcre2_get_error_message(code, text.data(), text.size());
  return reinterpret_cast<const char*>(text.data());
}

}  // namespace

struct Metric::Compiled {
  std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> code{nullptr, pcre2_code_free};
};

Metric::Metric(std::string_view pattern) {
  int failure = 0;
  size_t offset = 0;
  const auto compiled = std::make_shared<Compiled>();
  compiled->code.reset(pcre2_compile(pcreText(pattern), pattern.size(), kEcmaScriptSyntax, &failure,
                                     &offset, nullptr));
  if (!compiled->code) {
    throw Error("--metric is no regular expression: " + pcreMessage(failure),
                "write it like 'time: ([0-9.]+)'");
  }
  compiled_ = compiled;
}

std::optional<double> Metric::findIn(std::string_view output) const {
  const pcre2_code* code = compiled_->code.get();
  const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
      pcre2_match_data_create_from_pattern(code, nullptr), pcre2_match_data_free);
  if (!match) throw std::bad_alloc();
  // Pairs of start and end: the whole match, and then each group.
  const size_t* whole = pcre2_get_ovector_pointer(match.get());
  const size_t* number = pcre2_get_ovector_count(match.get()) > 1 ? whole + 2 : whole;

  std::string_view found;
  while (!output.empty()) {
    const std::string_view line = trim(takeLine(output));
    for (size_t from = 0; from < line.size(); from = whole[1]) {
      const int status = pcre2_match(code, pcreText(line), line.size(), from, PCRE2_NOTEMPTY,
                                     match.get(), nullptr);
      if (status == PCRE2_ERROR_NOMATCH) break;
      if (status < 0) {
        throw Error("--metric cannot be matched: " + pcreMessage(status),
                    "avoid a repetition inside another, such as (a+)+");
      }
      found = number[0] == PCRE2_UNSET ? "" : line.substr(number[0], number[1] - number[0]);
    }
  }
  double value = NAN;
  Problems().attempt([&] { value = parseValue(Type::kDouble, std::string(found), {}, "").real(); });
  return std::isnan(value) ? std::nullopt : std::optional(value);
}

}  // namespace kflags
