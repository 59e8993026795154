// libstdc++ keeps the code of std::string and the streams in its shared
// library, which has no flow. This has them compiled with the program instead.
#pragma GCC system_header
#if __has_include_next(<bits/c++config.h>)
#include_next <bits/c++config.h>
#endif
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE 0
