// A line for each row. There may be millions, so each value's text is made once.
#include "wording.h"

namespace kflags {
namespace {

constexpr size_t kPieceSize = 1 << 16;

// Joins the texts of a row's values. The leading values that equal those of the previous row are
// not written again.
class RowText {
 public:
  RowText(Space& space, std::string_view separator,
          const std::function<std::string(const Switch&, const std::string&)>& spell)
      : space_(space), separatorSize_(separator.size()), starts_(space.axes().size() + 1) {
    size_t longest = 0;
    for (const Axis& axis : space.axes()) {
      Strings& texts = texts_.emplace_back();
      size_t widest = 0;
      for (const std::string& text : axis.texts) {
        texts.push_back(strf("{}{}", separator, spell(*axis.spec, text)));
        widest = std::max(widest, texts.back().size());
      }
      longest += widest;
    }
    line_.resize(longest);
    last_.assign(texts_.size(), UINT32_MAX);
  }

  std::string_view of(const Row& row) {
    size_t axis = 0;
    while (axis < row.size() && row[axis] == last_[axis]) ++axis;
    for (; axis < row.size(); ++axis) {
      const std::string_view text =
          space_.isActive(axis, row) ? std::string_view(texts_[axis][row[axis]]) : "";
      std::copy(text.begin(), text.end(), line_.data() + starts_[axis]);
      starts_[axis + 1] = starts_[axis] + text.size();
      // A later axis may decide whether this one is active.
      if (!space_.axes()[axis].spec->when) last_[axis] = row[axis];
    }
    return std::string_view(line_)
        .substr(0, starts_.back())
        .substr(std::min(separatorSize_, starts_.back()));
  }

 private:
  Space& space_;
  size_t separatorSize_;
  std::vector<Strings> texts_;
  std::string line_;
  std::vector<size_t> starts_;  // Of each axis's text in the line, and then its end.
  Row last_;
};

}  // namespace

Census listRows(Space& space, const Choice& choice, ListFormat format,
                const std::function<void(std::string_view)>& write) {
  RowText words(space, " ", [](const Switch& spec, const std::string& text) {
    return spec.name + "=" + (shellQuote(text) == text ? text : jsonQuote(text));
  });
  RowText members(space, ", ", [](const Switch& spec, const std::string& text) {
    return jsonQuote(spec.name) + ": " + jsonValue(spec.type, text);
  });
  RowText args(space, ", ", [](const Switch& spec, const std::string& text) {
    return jsonQuote(strf("-D{}={}", spec.name, text));
  });

  const bool json = format == ListFormat::kJson;
  std::string out = json ? "{\n  \"version\": 1,\n  \"variants\": [" : "";
  bool first = true;
  Census census = chooseRows(space, choice, [&](const Row& row) {
    if (json) {
      append(out, first ? "" : ",", "\n    {\"name\": \"", space.nameOf(row), "\", \"set\": {",
             members.of(row), "}, \"args\": [", args.of(row), "]}");
    } else {
      out.append(words.of(row)) += '\n';
    }
    first = false;
    if (out.size() < kPieceSize) return;
    write(out);
    out.clear();
  });
  if (json) {
    JsonWriter rest;
    census.write(rest.object());
    append(out, first ? "]," : "\n  ],", rest.finish().substr(1));
  }
  write(out);
  return census;
}

}  // namespace kflags
