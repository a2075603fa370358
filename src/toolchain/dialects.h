// One file for each compiler implements one of these.
#pragma once

#include "kflags/toolchain/dialect.h"

namespace kflags {

const Dialect& nvccDialect();
const Dialect& gccDialect();
const Dialect& msvcDialect();
const Dialect& nvrtcDialect();
const Dialect& openclDialect();

// Those of linkArguments that a device link can use. Throws if nvcc cannot take one.
Strings nvccLibraryArguments(Options options, const Site& site);

}  // namespace kflags
