using System.Runtime.InteropServices;

namespace Curvecast.Native
{
    /// <summary>
    /// The functions of curvecast.h. Every argument is blittable, so nothing is marshalled. A
    /// handle's struct of one uint32_t is passed as that number.
    /// </summary>
    internal static unsafe class Calls
    {
        private const string Library = "curvecast";
        private const CallingConvention C = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = C)]
        public static extern byte* curvecast_error();
        [DllImport(Library, CallingConvention = C)]
        public static extern uint curvecast_abi_version();
        [DllImport(Library, CallingConvention = C)]
        public static extern uint curvecast_evaluator_version();
        [DllImport(Library, CallingConvention = C)]
        public static extern double curvecast_local_ms();
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_destroy(uint id);

        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_open_pack(
            byte* bytes, int size, double localMs, uint* replica);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_open_link(RawOptions* options, uint* replica);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_get_time(uint replica, double localMs, ServerTime* time);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_get_state(uint replica, ReplicaState* state);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_check_connection(uint replica);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_next_update(uint replica, RawUpdate* update);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_set_clock(
            uint replica, RawClockChange* change, double serverMs);

        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_link_step(
            uint replica, double localMs, byte* buffer, int capacity, RawStep* step);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_link_opened(uint replica, uint socket, double localMs);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_link_received(
            uint replica, uint socket, byte* bytes, int size, double localMs);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_link_closed(
            uint replica, uint socket, byte* reason, double localMs);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_work(uint replica, double localMs, int* more);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_open_relay(uint replica, uint* relay);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_relay_received(
            uint relay, byte* bytes, int size, double localMs);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_relay_next(
            uint relay, double localMs, byte* buffer, int capacity, int* size);

        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_create_view(uint* view);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_set_view(
            uint view, uint replica, double serverMs, byte* clock, uint pinned);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_get_stamp(uint view, RawStamp* stamp);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_create_target(byte* name, uint* target);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_start_instance(
            uint view, byte* name, RawInstanceOptions* options, uint* instance);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_steer_instance(
            uint view, uint instance, RawSteering* steering);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_save_instance(
            uint view, uint instance, byte* buffer, int capacity, int* size);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_load_instance(byte* bytes, int size, uint* instance);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_describe(
            uint view, uint target, RawDescription* description);

        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_get_value(
            uint view, uint target, double* value, int dimensions);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_get_frame(uint view, uint target, ShownFrame* frame);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_get_motion(uint view, uint target, MoverState* motion);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_get_value_at(
            uint view, uint target, double at, double* value, int dimensions);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_find_nearest(
            uint view, uint spline, double* point, int dimensions, double* window,
            NearestPlace* nearest);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_get_time_at(
            uint view, uint mover, double distance, double* timeMs);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_get_channel(
            uint view, uint mover, byte* channel, double* value);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_get_channel_at(
            uint view, uint spline, byte* channel, int axis, double at, double* value);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_sample_at(
            uint view, uint target, double* at, int count, RawColumns* columns);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_sample_targets(
            uint view, uint* targets, int count, RawColumns* columns, StatusCode* statuses);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_create_movers(
            byte* prefix, int dimensions, uint* movers);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_sample_movers(
            uint view, uint movers, RawColumns* columns, RawRows* rows);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_get_mover_name(uint movers, int row, byte** name);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_get_events(
            uint view, RawEventQuery* query, RawEvent* events, int capacity, int* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_step_camera_on_group(
            uint view, uint rig, CameraSubject* subjects, int subjectCount, FollowCamera* camera,
            FiredTrigger* switches, int capacity, int* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_get_shot(
            uint view, uint dolly, double* lookAt, Shot* shot);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_get_pose(
            uint view, uint sequence, RawPoseArrays* arrays, RawPose* pose);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_get_node(
            uint view, uint sequence, int row, RawNode* node);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_get_property(
            uint view, uint sequence, int row, RawProperty* property);

        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_query(
            uint view, byte* method, byte* request, int size, uint* reply);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_count_reply(uint reply, int* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern int curvecast_read_reply(
            uint reply, int index, byte* buffer, int capacity, int* size);
    }
}
