using System.Runtime.InteropServices;

namespace Curvecast
{
    /// <summary>A reading of server time.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct ServerTime
    {
        private readonly double _serverMs, _errorMs;

        /// <summary>It never goes back, and keeps running while the server is away.</summary>
        public double ServerMs => _serverMs;

        /// <summary>The true server time is within this of it.</summary>
        public double ErrorMs => _errorMs;
    }
}
