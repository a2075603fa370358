// Copies a git revision into a folder, with each submodule at the commit that the revision records.
#pragma once

#include "kflags/diff/git_repository.h"
#include "kflags/support/diagnostics.h"
#include "kflags/support/files.h"

namespace kflags {

class RevisionTree {
 public:
  // Throws if the revision itself cannot be read.
  RevisionTree(const GitRepository& checkout, const std::string& revision,
               const TempFolder& scratch);

  // The copy of the checkout's top folder.
  [[nodiscard]] const std::string& top() const { return copies_[0].workTree; }

  // The error for each submodule whose commit this clone lacks, by the path of its empty copy.
  [[nodiscard]] const std::map<std::string, Diagnostic>& missing() const { return missing_; }

  // Adds what git ignores in the checkout and in its submodules.
  void addIgnored() const;

  // Whether a tracked file at or below this absolute path of the checkout differs in the revision.
  [[nodiscard]] bool differsAt(const std::string& path) const;

 private:
  struct Submodule {
    std::string path;  // From the top folder.
    std::string name;  // Where git stores its repository: "/modules/lib/modules/inner".
    std::string commit;
  };

  static std::vector<Submodule> submodulesOf(const GitRepository& repository,
                                             const std::string& top, const std::string& outerName);
  void surveyCheckout(const GitRepository& repository, const std::string& name);
  void findStoredRepositories(const std::string& folder);
  void copy(GitRepository repository, const std::string& revision, const std::string& folder);
  void copySubmodules(const GitRepository& outer, const std::string& outerName);
  bool copySubmodule(const Submodule& submodule);

  const TempFolder& scratch_;
  std::string revision_;
  std::vector<GitRepository> checkouts_;  // The user's, the top one first.
  std::vector<GitRepository> copies_;     // Likewise, each with an index of its own.
  std::vector<Submodule> uninitialised_;  // In the checkout.
  Strings gitFolders_;                    // Of all repositories that may have a submodule's commit.
  std::map<std::string, Diagnostic> missing_;
};

}  // namespace kflags
