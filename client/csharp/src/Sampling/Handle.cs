using System;
using Curvecast.Native;

namespace Curvecast
{
    /// <summary>
    /// A hold on an asset by its name, or on an instance. It survives every reload, and may be made
    /// before its asset exists. For one thread at a time.
    /// </summary>
    public sealed unsafe class Handle : IDisposable
    {
        [ThreadStatic] private static uint[]? t_ids;

        /// <summary>A hold on the asset of this name.</summary>
        public Handle(string name) : this(Create(name), name) { }

        internal Handle(uint id, string name) =>
            (Native, Name) = (new NativeObject(id, nameof(Handle)), name);

        /// <summary>The name of its asset.</summary>
        public string Name { get; }

        internal NativeObject Native { get; }

        /// <summary>Plays what <see cref="View.SaveInstance"/> gave, or any such message.</summary>
        public static Handle LoadInstance(V1.Instance instance)
        {
            if (instance == null) throw new ArgumentNullException(nameof(instance));
            byte[] bytes = instance.ToBytes();
            NativeRuntime.Load();
            uint id;
            fixed (byte* message = bytes)
                Status.Check(Calls.curvecast_load_instance(message, bytes.Length, &id));
            return new Handle(id, instance.Target?.Name ?? instance.Target?.Asset?.Name ?? "");
        }

        /// <summary>Frees its native memory.</summary>
        public void Dispose() => Native.Dispose();

        /// <summary>Its name.</summary>
        public override string ToString() => Name;

        /// <summary>Good until this thread's next such call.</summary>
        internal static Span<uint> IdsOf(ReadOnlySpan<Handle> handles)
        {
            if (t_ids == null || t_ids.Length < handles.Length)
                t_ids = new uint[2 * handles.Length];
            Span<uint> ids = t_ids.AsSpan(0, handles.Length);
            for (int i = 0; i < ids.Length; ++i)
                ids[i] = (handles[i] ?? throw new ArgumentNullException(nameof(handles))).Native.Id;
            return ids;
        }

        /// <summary>A span that is still in use keeps its whole array alive.</summary>
        internal static void KeepAlive(ReadOnlySpan<Handle> handles)
        {
            if (!handles.IsEmpty) GC.KeepAlive(handles[0]);
        }

        private static uint Create(string name)
        {
            if (name == null) throw new ArgumentNullException(nameof(name));
            NativeRuntime.Load();
            uint id;
            fixed (byte* text = Utf8.Encode(name, nameof(name), stackalloc byte[Utf8.NameBytes]))
                Status.Check(Calls.curvecast_create_target(text, &id));
            return id;
        }
    }
}
