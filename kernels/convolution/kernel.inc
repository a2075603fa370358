// The kernel, for all three compilers. KERNEL_SOURCE makes either code or a string of it.
KERNEL_SOURCE(

    __device__ int inside(int at, int size) {
      return BORDER == BORDER_WRAP ? (at % size + size) % size : min(max(at, 0), size - 1);
    }

    __global__ void convolve(GLOBAL const REAL* in, GLOBAL const REAL* taps, GLOBAL REAL* out) {
      __shared__ REAL tile[TILE_Z * TILE_Y * TILE_X];
      __shared__ REAL rows[TILE_Z * TILE_Y * BLOCK_X];
      const int thread = (threadIdx.z * BLOCK_Y + threadIdx.y) * BLOCK_X + threadIdx.x;
      const int x0 = blockIdx.x * BLOCK_X, y0 = blockIdx.y * BLOCK_Y, z0 = blockIdx.z * BLOCK_Z;

      for (int i = thread; i < TILE_Z * TILE_Y * TILE_X; i += THREADS) {
        const int x = inside(x0 + i % TILE_X - RADIUS, SIZE_X);
        const int y = inside(y0 + i / TILE_X % TILE_Y - RADIUS, SIZE_Y);
        const int z = inside(z0 + i / TILE_X / TILE_Y - RADIUS, SIZE_Z);
        tile[i] = in[(z * SIZE_Y + y) * SIZE_X + x];
      }
      __syncthreads();
      for (int i = thread; i < TILE_Z * TILE_Y * BLOCK_X; i += THREADS) {  // Along x.
        REAL sum = 0;
        for (int t = 0; t < TAPS; ++t)
          sum += taps[t] * tile[i / BLOCK_X * TILE_X + i % BLOCK_X + t];
        rows[i] = sum;
      }
      __syncthreads();
      for (int i = thread; i < TILE_Z * BLOCK_Y * BLOCK_X; i += THREADS) {  // Along y.
        const int first = i + i / (BLOCK_Y * BLOCK_X) * 2 * RADIUS * BLOCK_X;
        REAL sum = 0;
        for (int t = 0; t < TAPS; ++t) sum += taps[t] * rows[first + t * BLOCK_X];
        tile[i] = sum;
      }
      __syncthreads();
      REAL sum = 0;  // Along z.
      for (int t = 0; t < TAPS; ++t) sum += taps[t] * tile[thread + t * BLOCK_Y * BLOCK_X];
      const int x = x0 + threadIdx.x, y = y0 + threadIdx.y, z = z0 + threadIdx.z;
      if (x < SIZE_X && y < SIZE_Y && z < SIZE_Z) out[(z * SIZE_Y + y) * SIZE_X + x] = sum;
    }

)
