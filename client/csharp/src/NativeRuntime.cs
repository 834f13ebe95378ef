using System;
using Curvecast.Native;

namespace Curvecast
{
    /// <summary>The native library.</summary>
    public static class NativeRuntime
    {
        private const uint AbiVersion = 2;
        private static volatile bool s_checked;

        /// <summary>Programs with the same number give the same bits for the same query.</summary>
        public static uint EvaluatorVersion
        {
            get
            {
                Load();
                return Calls.curvecast_evaluator_version();
            }
        }

        /// <summary>Comes before any other call. In a static constructor, its error would be
        /// hidden inside a TypeInitializationException.</summary>
        internal static void Load()
        {
            if (s_checked) return;
            uint found;
            try
            {
                found = Calls.curvecast_abi_version();
            }
            catch (Exception e) when (e is DllNotFoundException or BadImageFormatException)
            {
                throw new DllNotFoundException(
                    "Cannot load libcurvecast.so or curvecast.dll. The package has them for " +
                    "x86-64 Linux and Windows only. " + e.Message, e);
            }
            if (found != AbiVersion)
            {
                throw new CurvecastException(StatusCode.FailedPrecondition,
                    $"the native library has ABI version {found}, and this package needs " +
                    $"{AbiVersion}; use the library that came with it");
            }
            s_checked = true;
        }
    }
}
