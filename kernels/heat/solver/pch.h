// What this includes reads the switches, so the config header has to come before it.
#pragma once

#include <heat/rod.h>
