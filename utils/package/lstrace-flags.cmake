# What clang needs besides the plugin. The wrappers, `lstrace flags`, the CMake package and the
# pkg-config file all take it from here.
string(JOIN " " LSTRACE_CODEGEN_FLAGS
  -g
  # Otherwise std::string and its like have no layout.
  -fstandalone-debug
  # Without these, the events would depend on the -O level.
  -Xclang -mno-constructor-aliases
  -Xclang -fexperimental-assignment-tracking=disabled
  # Alone, this only marks where lifetimes end at -O0, as the other levels do. Those marks decide
  # which line a return has.
  -Xclang -fsanitize-address-use-after-scope)
