using System;
using System.Collections.Generic;
using Curvecast.Native;

namespace Curvecast
{
    /// <summary>
    /// Lets a view take a <see cref="Handle"/> or a string. A string costs a look-up in a table
    /// that each thread has, and allocates on its first use there.
    /// </summary>
    public readonly ref struct HandleOrName
    {
        private const int MostNames = 16384;
        [ThreadStatic] private static Dictionary<string, Handle>? t_handles;
        private readonly Handle? _handle;

        private HandleOrName(Handle? handle) => _handle = handle;

        internal NativeObject Native => (_handle ?? ThrowNull()).Native;

        /// <summary>This asset or instance.</summary>
        public static implicit operator HandleOrName(Handle handle) => new(handle);

        /// <summary>The asset of this name.</summary>
        public static implicit operator HandleOrName(string name)
        {
            if (name == null) return default;
            Dictionary<string, Handle> handles = t_handles ??= new();
            if (handles.TryGetValue(name, out Handle? handle)) return new(handle);
            // They are left to the collector, since a caller may still hold one.
            if (handles.Count == MostNames) handles.Clear();
            return new(handles[name] = new Handle(name));
        }

        private static Handle ThrowNull() =>
            throw new ArgumentNullException(null, "A handle or a name is needed.");
    }
}
