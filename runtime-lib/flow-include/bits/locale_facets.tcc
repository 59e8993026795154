// The facets stay in libstdc++.so, as a second copy of a facet's `id` would
// make use_facet fail.
#pragma GCC system_header
#include <lstrace-flow/numbers.h>
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE 1
#include_next <bits/locale_facets.tcc>
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE 0
