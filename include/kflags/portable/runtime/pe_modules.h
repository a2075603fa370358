// The program and the DLLs of a Windows process, behind the same functions as in elf_modules.h. A
// note is here a pointer in a section of its own, and the section's name gives its type.
#include "kflags/portable/runtime/c_dialect.h"

#if !defined(KFLAGS_PE_MODULES) && defined(_WIN32)
#define KFLAGS_PE_MODULES
#ifdef __cplusplus
extern "C" {
#endif
// NOLINTBEGIN(performance-no-int-to-ptr): the loader's tables hold addresses as numbers.

// The second halves of the names ".kflagsr" and ".kflagsg", as numbers.
#define KFLAGS_STORE_NOTE 0x72736761U
#define KFLAGS_GUARD_NOTE 0x67736761U
#define KFLAGS_MOST_MODULES 2048

// A function of kernel32 is called through its import slot, as sources declare such functions by
// hand, with types of their own. On a 32-bit system that slot's name is no identifier.
#ifdef _WIN64
#define KFLAGS_KERNEL(kflags_name) (*__imp_##kflags_name)
#define KFLAGS_KERNEL_GIVES(kflags_result) extern kflags_result
#else
#define KFLAGS_KERNEL(kflags_name) kflags_name
#define KFLAGS_KERNEL_GIVES(kflags_result) __declspec(dllimport) kflags_result __stdcall
#endif
struct HINSTANCE__;
struct _OVERLAPPED;
KFLAGS_KERNEL_GIVES(void*) KFLAGS_KERNEL(GetCurrentProcess)(void);
KFLAGS_KERNEL_GIVES(int)
KFLAGS_KERNEL(K32EnumProcessModules)(void*, struct HINSTANCE__**, unsigned long, unsigned long*);
KFLAGS_KERNEL_GIVES(unsigned long)
KFLAGS_KERNEL(GetModuleFileNameA)(struct HINSTANCE__*, char*, unsigned long);
KFLAGS_KERNEL_GIVES(struct HINSTANCE__*) KFLAGS_KERNEL(GetModuleHandleA)(const char*);
KFLAGS_KERNEL_GIVES(void*) KFLAGS_KERNEL(GetStdHandle)(unsigned long);
KFLAGS_KERNEL_GIVES(int)
KFLAGS_KERNEL(WriteFile)(void*, const void*, unsigned long, unsigned long*, struct _OVERLAPPED*);
KFLAGS_KERNEL_GIVES(void) KFLAGS_KERNEL(OutputDebugStringA)(const char*);
KFLAGS_KERNEL_GIVES(int) KFLAGS_KERNEL(TerminateProcess)(void*, unsigned);

// The program's own path is empty.
struct kflags_module {
  kflags_address kflags_base;
  const char* kflags_path;
};

// Fills `kflags_all` with the modules, of which the program is the first, and returns their number.
KFLAGS_FUNCTION unsigned kflags_list_modules(struct HINSTANCE__** kflags_all) {
  const unsigned long kflags_room = KFLAGS_MOST_MODULES * sizeof(void*);
  unsigned long kflags_bytes = 0;
  unsigned kflags_count = 0;
  KFLAGS_KERNEL(K32EnumProcessModules)
  (KFLAGS_KERNEL(GetCurrentProcess)(), kflags_all, kflags_room, &kflags_bytes);
  while (kflags_count < KFLAGS_MOST_MODULES && kflags_count * sizeof(void*) < kflags_bytes)
    ++kflags_count;
  return kflags_count;
}

// As dl_iterate_phdr.
KFLAGS_FUNCTION int kflags_each_module(int (*kflags_visit)(struct kflags_module*, kflags_address,
                                                           void*),
                                       void* kflags_state) {
  struct HINSTANCE__* kflags_all[KFLAGS_MOST_MODULES];
  const unsigned kflags_count = kflags_list_modules(kflags_all);
  char kflags_path[1024];
  int kflags_result = 0;
  unsigned kflags_i;
  for (kflags_i = 0; kflags_i < kflags_count && !kflags_result; ++kflags_i) {
    struct kflags_module kflags_one;
    kflags_one.kflags_base = KFLAGS_ADDRESS(kflags_all[kflags_i]);
    kflags_one.kflags_path = kflags_i ? kflags_path : "";
    // That fails for a module that has been unloaded since.
    if (KFLAGS_KERNEL(GetModuleFileNameA)(kflags_all[kflags_i], kflags_path, sizeof kflags_path))
      kflags_result = kflags_visit(&kflags_one, sizeof kflags_one, kflags_state);
  }
  return kflags_result;
}

// The address of IMAGE_NT_HEADERS.
KFLAGS_FUNCTION kflags_address kflags_headers_of(kflags_address kflags_base) {
  return kflags_base + KFLAGS_READ(unsigned, kflags_base + 60);
}

// The address of the next note of a type. 0 stands before the first note and after the last.
KFLAGS_FUNCTION kflags_address kflags_note_after(const struct kflags_module* kflags_in,
                                                 unsigned kflags_type, kflags_address kflags_last) {
  const kflags_address kflags_pe = kflags_headers_of(kflags_in->kflags_base);
  kflags_address kflags_row = kflags_pe + 24 + KFLAGS_READ(unsigned short, kflags_pe + 20);
  unsigned kflags_rows = KFLAGS_READ(unsigned short, kflags_pe + 6);
  // A row of the table of sections has 8 bytes of the name, the size, and the place.
  for (; kflags_rows > 0; --kflags_rows, kflags_row += 40) {
    const unsigned* const kflags_section = KFLAGS_POINTER(const unsigned, kflags_row);
    kflags_address kflags_at = kflags_in->kflags_base + kflags_section[3];
    const kflags_address kflags_end = kflags_at + kflags_section[2];
    if (kflags_section[0] != 0x6c666b2eU || kflags_section[1] != kflags_type) continue;
    if (kflags_last >= kflags_at) kflags_at = kflags_last + sizeof(void*);
    for (; kflags_at + sizeof(void*) <= kflags_end; kflags_at += sizeof(void*)) {
      if (KFLAGS_READ(kflags_address, kflags_at)) return kflags_at;  // Linkers pad with zeros.
    }
  }
  return 0;
}

KFLAGS_FUNCTION const char* kflags_noted(kflags_address kflags_note) {
  return KFLAGS_READ(const char*, kflags_note);
}

KFLAGS_FUNCTION int kflags_image_holds(kflags_address kflags_base, const void* kflags_byte) {
  const unsigned kflags_size = KFLAGS_READ(unsigned, kflags_headers_of(kflags_base) + 80);
  return KFLAGS_ADDRESS(kflags_byte) - kflags_base < kflags_size;
}

KFLAGS_FUNCTION int kflags_module_holds(const struct kflags_module* kflags_in,
                                        const void* kflags_byte) {
  return kflags_image_holds(kflags_in->kflags_base, kflags_byte);
}

// The name of a DLL that a module imports; null past the last. The ordinary imports are in data
// directory 1, and the delay-loaded ones in directory 13, whose rows are longer.
KFLAGS_FUNCTION const char* kflags_import_name(kflags_address kflags_base, unsigned kflags_index) {
  const unsigned* const kflags_directories = KFLAGS_POINTER(
      const unsigned, kflags_headers_of(kflags_base) + (sizeof(void*) == 8 ? 136 : 120));
  int kflags_is_delayed;
  for (kflags_is_delayed = 0; kflags_is_delayed < 2; ++kflags_is_delayed) {
    const unsigned kflags_table = kflags_directories[kflags_is_delayed ? 2 * 13 : 2 * 1];
    const unsigned* kflags_name =
        KFLAGS_POINTER(const unsigned, kflags_base + kflags_table) + (kflags_is_delayed ? 1 : 3);
    for (; kflags_table && *kflags_name; kflags_name += kflags_is_delayed ? 8 : 5) {
      if (kflags_index-- == 0) return KFLAGS_POINTER(const char, kflags_base + *kflags_name);
    }
  }
  return KFLAGS_NULL;
}

// Whether one link brought the modules that hold two bytes together: one imports the other, or a
// third imports both, however indirectly.
KFLAGS_FUNCTION int kflags_are_linked(const void* kflags_a, const void* kflags_b) {
  struct HINSTANCE__* kflags_all[KFLAGS_MOST_MODULES];
  int kflags_needs[KFLAGS_MOST_MODULES];  // A bit for each of the two that a module is, or needs.
  const unsigned kflags_count = kflags_list_modules(kflags_all);
  int kflags_has_grown = 1;
  unsigned kflags_i;
  for (kflags_i = 0; kflags_i < kflags_count; ++kflags_i) {
    const kflags_address kflags_base = KFLAGS_ADDRESS(kflags_all[kflags_i]);
    kflags_needs[kflags_i] =
        kflags_image_holds(kflags_base, kflags_a) | kflags_image_holds(kflags_base, kflags_b) * 2;
  }
  while (kflags_has_grown) {
    kflags_has_grown = 0;
    for (kflags_i = 0; kflags_i < kflags_count; ++kflags_i) {
      const kflags_address kflags_user = KFLAGS_ADDRESS(kflags_all[kflags_i]);
      const int kflags_before = kflags_needs[kflags_i];
      const char* kflags_name;
      unsigned kflags_entry = 0;
      while ((kflags_name = kflags_import_name(kflags_user, kflags_entry++)) != KFLAGS_NULL) {
        const void* const kflags_needed = KFLAGS_KERNEL(GetModuleHandleA)(kflags_name);
        unsigned kflags_k;
        for (kflags_k = 0; kflags_k < kflags_count; ++kflags_k) {
          if (kflags_all[kflags_k] == kflags_needed)
            kflags_needs[kflags_i] |= kflags_needs[kflags_k];
        }
      }
      if (kflags_needs[kflags_i] == 3) return 1;
      kflags_has_grown |= kflags_needs[kflags_i] != kflags_before;
    }
  }
  return 0;
}

// No printf can be named without the C library's headers. A program with a window has no standard
// error, so a debugger gets the text too. ExitProcess would run the DLLs' own code for unloading.
KFLAGS_FUNCTION void kflags_end_process(const char* kflags_format, const int* kflags_lengths,
                                        const char* const* kflags_texts) {
  void* const kflags_errors = KFLAGS_KERNEL(GetStdHandle)(0xfffffff4UL);  // STD_ERROR_HANDLE
  char kflags_line[4096];
  unsigned long kflags_size = 0;
  while (*kflags_format) {
    const int kflags_is_field = *kflags_format == '%';
    const char* kflags_from = kflags_is_field ? *kflags_texts++ : kflags_format;
    int kflags_left = kflags_is_field ? *kflags_lengths++ : 1;
    while (*kflags_from && kflags_left-- != 0 && kflags_size < sizeof kflags_line - 1)
      kflags_line[kflags_size++] = *kflags_from++;
    kflags_format += kflags_is_field ? 4 : 1;
  }
  kflags_line[kflags_size] = 0;
  KFLAGS_KERNEL(OutputDebugStringA)(kflags_line);
  KFLAGS_KERNEL(WriteFile)(kflags_errors, kflags_line, kflags_size, &kflags_size, KFLAGS_NULL);
  KFLAGS_KERNEL(TerminateProcess)(KFLAGS_KERNEL(GetCurrentProcess)(), 127);
}

// NOLINTEND(performance-no-int-to-ptr)
#ifdef __cplusplus
}
#endif
#endif
