using System;
using Curvecast.Native;

namespace Curvecast
{
    // 2D cameras and dollies. None of these allocates.
    public readonly unsafe partial struct View
    {
        /// <summary>Moves a camera on to where it is once its subject has moved.</summary>
        public void StepCamera(HandleOrName rig, CameraSubject subject, ref FollowCamera camera) =>
            StepCamera(rig.Native, new(&subject, 1), ref camera, default, null);

        /// <summary>
        /// The same, and returns how many triggers fired. If they do not fit in the span, it throws
        /// an ArgumentException and leaves the camera as it was.
        /// </summary>
        public int StepCamera(HandleOrName rig, CameraSubject subject, ref FollowCamera camera,
            Span<FiredTrigger> fired) =>
            StepCamera(rig, new ReadOnlySpan<CameraSubject>(&subject, 1), ref camera, fired);

        /// <summary>
        /// Follows the box around a group, at the time of its first. A rig with a framing zooms to
        /// hold it.
        /// </summary>
        public void StepCamera(
            HandleOrName rig, ReadOnlySpan<CameraSubject> group, ref FollowCamera camera) =>
            StepCamera(rig.Native, group, ref camera, default, null);

        /// <summary>The same, and returns how many triggers fired.</summary>
        public int StepCamera(HandleOrName rig, ReadOnlySpan<CameraSubject> group,
            ref FollowCamera camera, Span<FiredTrigger> fired)
        {
            int count;
            StepCamera(rig.Native, group, ref camera, fired, &count);
            return count;
        }

        /// <summary>What a dolly shows.</summary>
        /// <param name="dolly">The dolly, or an instance of one.</param>
        /// <param name="lookAt">A point to look at in place of its own subject.</param>
        public Shot Shot(HandleOrName dolly, Double4? lookAt = null)
        {
            NativeObject held = dolly.Native;
            Double4 point = lookAt ?? default;
            Shot shot;
            Finish(Calls.curvecast_get_shot(
                Id, held.Id, lookAt != null ? (double*)&point : null, &shot), held);
            return shot;
        }

        private void StepCamera(NativeObject held, ReadOnlySpan<CameraSubject> group,
            ref FollowCamera camera, Span<FiredTrigger> fired, int* count)
        {
            fixed (CameraSubject* subjects = group)
            fixed (FollowCamera* state = &camera)
            fixed (FiredTrigger* room = fired)
            {
                Finish(Calls.curvecast_step_camera_on_group(
                    Id, held.Id, subjects, group.Length, state, room, fired.Length, count), held);
            }
        }
    }
}
