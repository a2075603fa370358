// Macros for the headers of this folder that are part of the config header. Every unit reads those,
// so they are C89 and C++11, include nothing, and use no name that a switch's macro could have.
#ifndef KFLAGS_C_DIALECT
#define KFLAGS_C_DIALECT

#if defined(__GNUC__) || defined(__clang__)
__extension__ typedef __UINTPTR_TYPE__ kflags_address;
#elif defined(_WIN64)
typedef unsigned long long kflags_address;
#else
typedef unsigned kflags_address;
#endif

#ifdef __cplusplus
#define KFLAGS_NULL nullptr
// NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot stand in them.
#define KFLAGS_POINTER(kflags_type, kflags_from) reinterpret_cast<kflags_type*>(kflags_from)
#define KFLAGS_ADDRESS(kflags_from) reinterpret_cast<kflags_address>(kflags_from)
#else
#define KFLAGS_NULL 0
#define KFLAGS_POINTER(kflags_type, kflags_from) ((kflags_type*)(kflags_from))
#define KFLAGS_ADDRESS(kflags_from) ((kflags_address)(kflags_from))
#endif
#define KFLAGS_READ(kflags_type, kflags_at) (*KFLAGS_POINTER(kflags_type const, kflags_at))

#ifdef _MSC_VER
#define KFLAGS_SET_FLAG(kflags_flag) (*KFLAGS_POINTER(volatile int, &(kflags_flag)) = 1)
#else
#define KFLAGS_SET_FLAG(kflags_flag) __atomic_store_n(&(kflags_flag), 1, __ATOMIC_RELAXED)
#endif

// KFLAGS_HIDDEN keeps a symbol within its program or shared library, and KFLAGS_MERGED lets every
// unit define it.
#ifdef _WIN32
#define KFLAGS_HIDDEN
#define KFLAGS_MERGED __declspec(selectany)
#else
#define KFLAGS_HIDDEN __attribute__((__visibility__("hidden")))
#define KFLAGS_MERGED __attribute__((__weak__, __used__))
#endif
// Declares such a variable. In C, MinGW's GCC merges one only if its first declaration says so.
#if defined(_WIN32) && defined(__GNUC__) && !defined(__clang__) && !defined(__cplusplus)
#define KFLAGS_EXTERN extern KFLAGS_MERGED
#else
#define KFLAGS_EXTERN extern KFLAGS_HIDDEN
#endif

// For a function that every unit compiles and that seldom runs. Optimising it would only slow the
// build, and counting it would put the config header into coverage reports.
#if defined(__ELF__) && defined(__clang__)
#define KFLAGS_SELDOM __attribute__((__optnone__, __no_profile_instrument_function__))
#elif defined(__ELF__)
#define KFLAGS_SELDOM __attribute__((__optimize__("O0"), __no_profile_instrument_function__))
#else
#define KFLAGS_SELDOM
#endif
#ifdef __cplusplus
#define KFLAGS_FUNCTION KFLAGS_HIDDEN KFLAGS_SELDOM inline
#else
#define KFLAGS_FUNCTION KFLAGS_SELDOM static __inline
#endif
#endif
