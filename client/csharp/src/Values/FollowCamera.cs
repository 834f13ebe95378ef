using System.Runtime.InteropServices;

namespace Curvecast
{
    /// <summary>
    /// All that a camera remembers. It stays good when the rig is edited. Use `default` to start,
    /// or to cut, as on a respawn: the next step then puts it at rest on its subject.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct FollowCamera
    {
        private readonly Double2 _corner, _subjectOnScreen, _box, _smoothCorner, _lastDirection;
        private readonly CameraSubject _subject;
        private V1.CameraRigMode _mode;
        private readonly int _started;
        private readonly double _scale;

        /// <summary>The view's corner of least x and y: subtract it to draw.</summary>
        public readonly Double2 Corner => _corner;

        /// <summary>Where to draw the subject's centre, from the corner.</summary>
        public readonly Double2 SubjectOnScreen => _subjectOnScreen;

        /// <summary>The centre of the box.</summary>
        public readonly Double2 Box => _box;

        /// <summary>The corner before snapping.</summary>
        public readonly Double2 SmoothCorner => _smoothCorner;

        /// <summary>For each axis, 1 or -1 for the way that the subject last moved, or 0.</summary>
        public readonly Double2 LastDirection => _lastDirection;

        /// <summary>The subject of the last step, or the box around the group.</summary>
        public readonly CameraSubject Subject => _subject;

        /// <summary>The view's size, as a multiple of the rig's. 1 without a framing.</summary>
        public readonly double Scale => Started ? _scale : 1;

        /// <summary>You may set this between steps.</summary>
        public V1.CameraRigMode Mode { readonly get => _mode; set => _mode = value; }

        /// <summary>Whether it has had a step.</summary>
        public readonly bool Started => _started != 0;
    }
}
