# The C interface over the ordinary build, for its tests. `./dev runtime` builds what is shipped.
find_package(Boost REQUIRED)
add_library(curvecast_c STATIC EXCLUDE_FROM_ALL)
curvecast_sources(curvecast_c . native)
target_compile_definitions(curvecast_c PRIVATE CURVECAST_BUILDING)
target_link_libraries(curvecast_c PUBLIC curvecast::world PRIVATE Boost::headers)
