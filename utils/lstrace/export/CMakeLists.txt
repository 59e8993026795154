find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)

# The page's style and scripts go into its HTML, and that into a string literal.
set(scripts model.js paths.js order.js wording.js search.js dom.js list.js tree.js source.js values.js
  plot.js details.js lanes.js layout.js address.js main.js)
list(TRANSFORM scripts PREPEND page/)
set_directory_properties(PROPERTIES CMAKE_CONFIGURE_DEPENDS "page/page.html;page/page.css;${scripts}")
file(READ page/page.css PAGE_STYLE)
foreach(script ${scripts})
  file(READ ${script} text)
  string(APPEND PAGE_SCRIPT "${text}")
endforeach()
file(READ page/page.html page)
file(CONFIGURE OUTPUT Page.inc CONTENT "R\"page(${page})page\"" @ONLY)

add_library(lstrace-export STATIC
  Html.cpp
  PageCauses.cpp
  PageStates.cpp
  PageTables.cpp
  Perfetto.cpp
  TrackWriter.cpp
)
target_include_directories(lstrace-export PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(lstrace-export SYSTEM PUBLIC ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(lstrace-export PUBLIC lstrace-explain)
