# Part of Curvecast's build, and also a project of its own that shows how to depend on it:
#
#   cmake -S examples -B out                        uses an installed Curvecast
#   cmake -S examples -B out -DCURVECAST_GIT=URL    fetches and builds it
cmake_minimum_required(VERSION 3.25)
project(curvecast_examples LANGUAGES CXX)

if(CURVECAST_GIT)
  include(FetchContent)
  FetchContent_Declare(curvecast GIT_REPOSITORY ${CURVECAST_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(curvecast)
elseif(PROJECT_IS_TOP_LEVEL)
  find_package(curvecast 0.2 REQUIRED)
endif()

add_executable(curvecast-example-curves curves.cc)
target_link_libraries(curvecast-example-curves PRIVATE curvecast::core)

# Curvecast has no client if it was built with -DCURVECAST_SERVICE=OFF.
if(TARGET curvecast::client)
  add_executable(curvecast-example-tool tool.cc)
  target_link_libraries(curvecast-example-tool PRIVATE curvecast::client)

  add_executable(curvecast-example-game game_server.cc)
  target_link_libraries(curvecast-example-game PRIVATE curvecast::client)
endif()
