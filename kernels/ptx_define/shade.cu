extern "C" __global__ void shade(float* colors, const bool* occluded) {
  float brightness = 1.0f;
#ifdef SHADOWS
  if (occluded[threadIdx.x]) brightness = 0.25f;  // 0f3E800000 in the PTX.
#endif
  colors[threadIdx.x] *= brightness;
}
