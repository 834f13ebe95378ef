using System;
using Curvecast.Native;

namespace Curvecast
{
    // Starting, steering and saving instances.
    public readonly unsafe partial struct View
    {
        /// <summary>
        /// One playing of a mover, track, frame track, dolly or sequence, which sets off at the
        /// view's instant and by the view's clock. It keeps its place across later edits.
        /// </summary>
        public Handle StartInstance(string name, InstanceOptions options = default)
        {
            if (name == null) throw new ArgumentNullException(nameof(name));
            var raw = new RawInstanceOptions
            {
                DelayMs = options.DelayMs,
                Rate = options.Rate ?? 1,
                Paused = options.Rate == 0 ? 1 : 0,
                Scale = options.Scale,
                Rotation = options.Rotation,
                Translation = options.Translation,
                Start = options.StartDistance ?? options.FromMs ?? 0,
                From = (options.StartDistance, options.StartMarker, options.FromMs) switch
                {
                    (null, null, null) => 0,
                    (_, null, null) => RawInstanceOptions.FromDistance,
                    (null, _, null) => RawInstanceOptions.FromMarker,
                    (null, null, _) => RawInstanceOptions.FromTime,
                    _ => throw new ArgumentException(
                        "Give only one of StartDistance, StartMarker and FromMs.", nameof(options)),
                },
            };
            uint id;
            fixed (byte* text = Utf8.Encode(name, nameof(name), stackalloc byte[Utf8.NameBytes]))
            fixed (byte* marker = Utf8.Encode(options.StartMarker, nameof(options)))
            {
                raw.Marker = marker;
                Finish(Calls.curvecast_start_instance(Id, text, &raw, &id));
            }
            return new Handle(id, name);
        }

        /// <summary>
        /// Changes how an instance plays on. A failure leaves it as it was. Steer on one machine,
        /// and send the others what <see cref="SaveInstance"/> gives.
        /// </summary>
        public void Steer(Handle instance, Steering steering)
        {
            NativeObject held = ((HandleOrName)instance).Native;
            byte[]? legs = steering.Route?.ToBytes();
            // An empty array pins as NULL, which would mean no route.
            fixed (byte* route = legs is { Length: 0 } ? new byte[1] : legs)
            fixed (byte* spline = Utf8.Encode(steering.Spline, nameof(steering)))
            {
                var raw = new RawSteering
                {
                    Rate = steering.Rate ?? 0,
                    RampMs = steering.RampMs,
                    TimeMs = steering.TimeMs ?? 0,
                    KeepMs = steering.KeepMs ?? 0,
                    Given = (steering.Rate != null ? RawSteering.HasRate : 0) |
                        (steering.TimeMs != null ? RawSteering.HasTime : 0) |
                        (steering.KeepMs != null ? RawSteering.HasKeep : 0),
                    RouteSize = legs?.Length ?? 0,
                    Route = route,
                    Spline = spline,
                };
                Finish(Calls.curvecast_steer_instance(Id, held.Id, &raw), held);
            }
        }

        /// <summary>
        /// An instance to send or save, for <see cref="Handle.LoadInstance"/>. It plays the same
        /// from the view's revision on.
        /// </summary>
        public V1.Instance SaveInstance(Handle instance)
        {
            NativeObject held = ((HandleOrName)instance).Native;
            int size;
            int status = Calls.curvecast_save_instance(Id, held.Id, null, 0, &size);
            if (status != Status.ShortBuffer) Finish(status, held);
            var bytes = new byte[size];
            fixed (byte* buffer = bytes)
                Finish(Calls.curvecast_save_instance(Id, held.Id, buffer, size, &size), held);
            return V1.Instance.FromBytes(bytes);
        }
    }
}
