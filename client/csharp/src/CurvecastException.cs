using System;

namespace Curvecast
{
    /// <summary>A failure that the runtime or the server reported.</summary>
    public sealed class CurvecastException : Exception
    {
        /// <summary>A failure with this code and reason.</summary>
        public CurvecastException(StatusCode code, string message, Exception? cause = null)
            : base(message, cause) => Code = code;

        /// <summary>What kind of failure it is.</summary>
        public StatusCode Code { get; }
    }
}
