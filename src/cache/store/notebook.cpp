#include "kflags/cache/notebook.h"

#include <utility>

namespace kflags {

Notebook::Notebook(Store& store, const std::string& name)
    : store_(store),
      key_(decltype(key_)::of("notebook", name)),
      pages_(store.load(key_).value_or(std::vector<Page>())) {}

void Notebook::writePage(Page page) {
  constexpr size_t kMostPages = 24;
  if (contains(pages_, page)) return;
  std::erase_if(pages_, [&](const Page& old) { return old.key == page.key; });
  pages_.insert(pages_.begin(), std::move(page));
  pages_.resize(std::min(pages_.size(), kMostPages));
  hasChanged_ = true;
}

void Notebook::save() {
  if (std::exchange(hasChanged_, false)) store_.save(key_, pages_);
}

}  // namespace kflags
