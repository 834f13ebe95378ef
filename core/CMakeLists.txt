find_package(fmt REQUIRED)
find_package(tl-expected REQUIRED)
find_package(hwy REQUIRED)

curvecast_library(core core HEADERS
  result.h version.h
  math/box.h math/elementary.h math/even_step.h math/quaternion.h math/vec.h
  curves/bezier.h curves/hermite_segment.h curves/nearest.h curves/spline.h curves/spline_spec.h
  tracks/ease.h tracks/frame_track.h tracks/key.h tracks/track.h tracks/wrap.h
  motion/camera.h motion/shot.h motion/event_schedule.h motion/mover.h motion/mover_sample.h motion/path.h
  motion/pose.h motion/sequence.h
  bake/reduce.h bake/ribbon.h bake/simplify.h

  internal/pile.h internal/small_code.h internal/stages.h internal/unset_vector.h
  math/internal/arc.h math/internal/bucket_index.h math/internal/pairs.h
  curves/internal/arc_table.h curves/internal/batch.h curves/internal/bezier_range.h
  curves/internal/leg_table.h curves/internal/route_impl.h curves/internal/spline_joins.h
  curves/internal/de_casteljau.h curves/internal/inverse_fit.h curves/internal/nearest_tree.h
  curves/internal/span_lanes.h curves/internal/spline_impl.h
  curves/internal/spline_layout.h curves/internal/spline_segments.h curves/internal/velocity_curve.h
  tracks/internal/key_checks.h tracks/internal/piece.h tracks/internal/track_cursor.h
  tracks/internal/weights.h
  motion/internal/framing.h motion/internal/itinerary.h motion/internal/pacing.h
  motion/internal/cornering.h motion/internal/corners.h motion/internal/inversions.h
  motion/internal/clock_line.h motion/internal/track_groups.h motion/internal/vertical_passages.h
  motion/internal/profile.h motion/internal/drive_table.h motion/internal/mover_layout.h)
curvecast_sources(curvecast_core internal math math/internal curves curves/internal tracks tracks/internal
  motion motion/internal bake bake/internal ${edit_folder})
# Highway includes each of these again for every instruction set.
set_source_files_properties(
  curves/internal/batch.cc curves/internal/batch_bake.cc curves/internal/span_lanes.cc
  tracks/internal/shaped_lanes.cc tracks/internal/track_batch.cc motion/internal/mover_lanes.cc
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(curvecast_core PUBLIC fmt::fmt tl::expected PRIVATE hwy::hwy)
