extern "C" __global__ void dot(const float* a, const float* b, float* result) {
  float sum = 0;
#pragma unroll FACTOR
  for (int i = 0; i < 1024; ++i) sum += a[i] * b[i];
  *result = sum;
}
