using System.Runtime.InteropServices;

namespace Curvecast
{
    /// <summary>A camera rig's trigger that the subject crossed.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct FiredTrigger
    {
        private readonly double _timeMs;
        private readonly int _trigger;
        private readonly V1.CameraRigMode _mode;

        /// <summary>When it crossed.</summary>
        public double TimeMs => _timeMs;

        /// <summary>Its index in the rig.</summary>
        public int Trigger => _trigger;

        /// <summary>The mode that it set.</summary>
        public V1.CameraRigMode Mode => _mode;
    }
}
