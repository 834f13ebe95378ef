using System;

namespace Curvecast.Native
{
    /// <summary>Turns the runtime's statuses into exceptions.</summary>
    internal static class Status
    {
        public const int Ok = 0;
        public const int ShortBuffer = 100;

        public static void Check(int status)
        {
            if (status != Ok) Throw(status);
        }

        /// <summary>Call it on the thread that failed, before any other call.</summary>
        public static unsafe CurvecastException Failure(int status) =>
            new((StatusCode)status, Utf8.Decode(Calls.curvecast_error()));

        private static void Throw(int status)
        {
            CurvecastException failure = Failure(status);
            throw status == ShortBuffer ? new ArgumentException(failure.Message) : failure;
        }
    }
}
