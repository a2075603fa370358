#include "round_trip.h"

#include <bit>
#include <cfloat>
#include <cmath>
#include <random>

namespace kflags {
namespace {

template <typename T>
Sample number(const std::string& type, T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return {type, strf("{:.20e}", static_cast<double>(value)), bytesOf(value)};
  } else {
    return {type, std::to_string(value), bytesOf(value)};
  }
}

Sample text(const std::string& type, const std::string& value) {
  return {type, jsonQuote(value), type == "token" ? replaceAll(value, " ", "") : value};
}

class Generator {
 public:
  explicit Generator(uint64_t seed) : random_(seed) {}

  Sample sample(size_t kind) {
    const uint64_t bits = random_() >> (random_() % 2 == 0 ? 0 : random_() % 64);
    const int truth = static_cast<int>(bits % 2);
    switch (kind % 11) {
      case 0: return {"flag", truth != 0 ? "true" : "false", bytesOf(truth)};
      case 1: return {"bool", truth != 0 ? "true" : "false", bytesOf(truth)};
      case 2: return number("int", static_cast<int32_t>(bits));
      case 3: return number("uint", static_cast<uint32_t>(bits));
      case 4: return number("int64", static_cast<int64_t>(bits));
      case 5: return number("uint64", bits);
      case 6: return real("float", std::bit_cast<float>(static_cast<uint32_t>(bits)));
      case 7: return real("double", std::bit_cast<double>(bits));
      case 8:
        return {"enum", strf("\"{}\"", "ABC"[bits % 3]), bytesOf(static_cast<int>(bits % 3) + 1)};
      case 9:
        return text("string",
                    pieces({" ",  ",",  "\"", "'", "\\", "$",    "`",    "?",           "/", "*",
                            "\n", "\t", "#",  "%", "(",  ")",    ";",    "&",           "=", "-D",
                            "0",  "x",  "V1", "é", "☃",  "\x01", "\x7f", "$(touch ran)"},
                           ""));
      default:
        return text("token", pieces({"unsigned", "x1", "<", ">", ",", "::", "/", "*", "(a, b)",
                                     "[3]", "-", "=", "&", ";", "1.5f"},
                                    " "));
    }
  }

 private:
  template <typename T>
  static Sample real(const std::string& type, T value) {
    return number(type, std::isfinite(value) ? value : T{1});
  }

  std::string pieces(const Strings& alphabet, std::string_view separator) {
    Strings chosen(random_() % 10);
    for (std::string& piece : chosen) piece = alphabet[random_() % alphabet.size()];
    return join(chosen, separator);
  }

  std::mt19937_64 random_;
};

TEST_CASE("random values of every type arrive bit for bit", "[slow]") {
  const std::string chosen = environmentVariable("KFLAGS_TEST_SEED").value_or("1,2");
  for (const std::string& seed : splitList(chosen)) {
    INFO("KFLAGS_TEST_SEED=" << seed);
    Generator generator(std::stoull(seed));
    std::vector<Sample> samples;
    for (size_t i = 0; i < 330; ++i) samples.push_back(generator.sample(i));
    checkRoundTrip(samples);
  }
}

std::vector<Sample> awkwardTexts() {
  std::vector<Sample> samples;
  for (const Sample& awkward :
       {text("token", "Pair<int, float>"), text("token", "unsigned int"), text("token", "a / *b"),
        text("string", "a,b"), text("string", "say \"hi\""), text("string", "C:\\dir\\"),
        text("string", "$HOME"), text("string", "é☃"), text("string", ""), text("string", "?\?/"),
        text("string", "`touch ran`"), text("string", std::string(9000, 'x'))}) {
    samples.push_back(awkward);
    for (int i = 0; i < 30; ++i) samples.push_back(number("int", i));
  }
  return samples;
}

TEST_CASE("awkward text arrives, and so does what follows it") { checkRoundTrip(awkwardTexts()); }

std::vector<Sample> numericEnds() {
  return {{"float", "1", bytesOf(1.0F)},
          {"float", "1e20", bytesOf(1e20F)},
          {"float", "1e-8", bytesOf(1e-8F)},
          {"float", "0.1", bytesOf(0.1F)},
          {"float", "-0.0", bytesOf(-0.0F)},
          {"float", "1.00000005960464477539062500001", bytesOf(1.00000005960464477539062500001F)},
          number("float", FLT_MAX),
          number("float", FLT_TRUE_MIN),
          number("float", 16777216.0F),
          number("double", DBL_MAX),
          number("double", DBL_TRUE_MIN),
          number("double", -0.0),
          number("int", INT32_MIN),
          number("int", INT32_MAX),
          number("uint", UINT32_MAX),
          number("uint", 0U),
          number("int64", INT64_MIN),
          number("int64", INT64_MAX),
          number("int64", int64_t{0}),
          number("uint64", UINT64_MAX),
          number("uint64", uint64_t{1})};
}

TEST_CASE("the ends of each numeric type arrive with their size") { checkRoundTrip(numericEnds()); }

TEST_CASE("values of every type arrive in both passes bit for bit", "[.offload]") {
  std::vector<Sample> samples = awkwardTexts();
  extend(samples, numericEnds());
  // hipcc would take these for archives, and give them to a shell.
  extend(samples, {text("token", "x; touch ran; x.a"), text("token", "range.lo")});
  const std::string seed = splitList(environmentVariable("KFLAGS_TEST_SEED").value_or("1"))[0];
  INFO("KFLAGS_TEST_SEED=" << seed);
  Generator generator(std::stoull(seed));
  for (size_t i = 0; i < 330; ++i) samples.push_back(generator.sample(i));
  checkOffloadRoundTrip(samples);
}

TEST_CASE("the last of 2000 switches reaches every back end", "[slow]") {
  std::vector<Sample> samples;
  samples.reserve(2000);
  for (int i = 0; i < 2000; ++i) samples.push_back(number("int", i));
  checkRoundTrip(samples);
}

}  // namespace
}  // namespace kflags
