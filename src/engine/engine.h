// Sets up the session in which the steps of some variants of one project run.
#pragma once

#include "variant_build.h"

namespace kflags {

class Engine {
 public:
  // Probes the compilers. The variants' generated files are written by now.
  Engine(const Project& project, std::vector<VariantBuild*> variants, const BuildRequest& request,
         Toolbox& toolbox, Console& console);

  // Takes what the cache has, then compiles the rest, longest first.
  void compile();
  void link();

  // Records what was done, for the next build.
  void finish();

  [[nodiscard]] Session& session() { return session_; }
  [[nodiscard]] unsigned jobs() const { return jobs_; }

 private:
  int64_t probe(Toolbox& toolbox);

  std::vector<VariantBuild*> variants_;
  unsigned jobs_;
  uint64_t cacheLimit_ = cacheLimit();
  Console& console_;
  Cache cache_;
  FileTable files_;
  Session session_;
};

}  // namespace kflags
