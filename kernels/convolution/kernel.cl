// CUDA's words, in OpenCL C.
#define KERNEL_SOURCE(...) __VA_ARGS__
#define GLOBAL __global
#define __global__ __kernel
#define __device__
#define __shared__ __local
#define __syncthreads() barrier(CLK_LOCAL_MEM_FENCE)
#define threadIdx ((int3)(get_local_id(0), get_local_id(1), get_local_id(2)))
#define blockIdx ((int3)(get_group_id(0), get_group_id(1), get_group_id(2)))
#include "kernel.inc"
