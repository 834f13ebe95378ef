using System.Runtime.InteropServices;

namespace Curvecast
{
    /// <summary>Three numbers in a struct of the runtime.</summary>
    [StructLayout(LayoutKind.Sequential)]
    internal readonly struct Double3
    {
        private readonly double _x, _y, _z;

        public Double4 Widened => new(_x, _y, _z);
    }
}
