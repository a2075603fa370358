#include "pch.h"

int heat::sizeInHostCode() { return sizeof(Rod); }
