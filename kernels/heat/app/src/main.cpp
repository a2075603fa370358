#include "pch.h"

int main() {
  static heat::Rod rod = {{100}};
  printf("%d cells: %d bytes in the program, %d in the library, %d in its CUDA code\n",
         kflags::kCells, static_cast<int>(sizeof rod), heat::sizeInHostCode(),
         heat::sizeInCudaCode());
  if (heat::step(rod)) {
    printf("After one step, the second cell is at %g\n", static_cast<double>(rod.temperatures[1]));
  } else {
    puts("There is no GPU to take a step on");
  }
}
