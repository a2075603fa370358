// The guard for the users of a shared library that `install(EXPORT)` alone has given its macros.
// They have no config header and so no table. Instead their link defines two symbols for each
// switch, of which one has the value's hash in its name, and the library looks for them in each
// module as it loads.
#pragma once

#include "kflags/emit/definitions.h"

namespace kflags {

struct UsersCheck {
  Strings symbols;     // For the user's link to define.
  std::string source;  // C for the library's stamp source.
};

UsersCheck usersCheckOf(const Variant& variant);

}  // namespace kflags
