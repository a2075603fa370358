#define KERNEL_SOURCE(...) __VA_ARGS__
#define GLOBAL
#include "kernel.inc"
