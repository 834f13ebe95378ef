using System.Runtime.InteropServices;

namespace Curvecast
{
    /// <summary>What a frame track shows.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct ShownFrame
    {
        private readonly int _index;
        private readonly int _done;

        /// <summary>The cell of the sprite sheet.</summary>
        public int Index => _index;

        /// <summary>Whether the track has finished.</summary>
        public bool Done => _done != 0;
    }
}
