/* As much of a C library as NVIDIA's headers and the tests need. The other headers here only
   include this one. */
#pragma once

#define _CRTIMP
#define _ACRTIMP
#define __CRTDECL __cdecl
#define NULL 0
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 0xffffffffU
#define LLONG_MAX 9223372036854775807LL
#define ULLONG_MAX 0xffffffffffffffffULL

/* Microsoft's C++ library does the same, so that objects of two runtimes fail to link. */
#if defined(_DLL) && defined(_DEBUG)
#pragma detect_mismatch("RuntimeLibrary", "MDd_DynamicDebug")
#elif defined(_DLL)
#pragma detect_mismatch("RuntimeLibrary", "MD_DynamicRelease")
#elif defined(_DEBUG)
#pragma detect_mismatch("RuntimeLibrary", "MTd_StaticDebug")
#else
#pragma detect_mismatch("RuntimeLibrary", "MT_StaticRelease")
#endif

typedef unsigned long long size_t;
typedef long long ptrdiff_t;
typedef long clock_t;
typedef char* va_list;

#ifdef __cplusplus
extern "C" {
#endif
int printf(const char*, ...);
int puts(const char*);
int atexit(void (*)(void));
void exit(int);
double _j0(double), _j1(double), _jn(int, double), _y0(double), _y1(double), _yn(int, double);
void* memcpy(void*, const void*, size_t);
unsigned short _byteswap_ushort(unsigned short);
unsigned long _byteswap_ulong(unsigned long);
unsigned long long _byteswap_uint64(unsigned long long);
#ifdef __cplusplus
}

template <class _Ty>
bool isinf(_Ty) throw();
template <class _Ty>
bool isnan(_Ty) throw();
template <class _Ty>
bool isfinite(_Ty) throw();

namespace std {
template <class _Ty>
_Ty&& forward(_Ty&);
template <bool, class _Ty>
using enable_if_t = _Ty;
template <class>
constexpr bool is_arithmetic_v = false;
template <class, class>
using _Common_float_type_t = double;
}  // namespace std
#endif
