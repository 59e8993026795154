// libc++ keeps these members of std::string in its shared library, which has no
// flow. With the lists empty, they are compiled with the program.
#pragma GCC system_header
#define _LIBCPP_STRING_V1_EXTERN_TEMPLATE_LIST(Declare, Character)
#define _LIBCPP_STRING_UNSTABLE_EXTERN_TEMPLATE_LIST(Declare, Character)
