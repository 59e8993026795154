// Has libc++'s string streams compiled with the program, as they are for a
// shared library that is too old to hold them.
#pragma GCC system_header
#include_next <__configuration/availability.h>
#undef _LIBCPP_AVAILABILITY_HAS_ADDITIONAL_IOSTREAM_EXPLICIT_INSTANTIATIONS_1
#define _LIBCPP_AVAILABILITY_HAS_ADDITIONAL_IOSTREAM_EXPLICIT_INSTANTIATIONS_1 0
