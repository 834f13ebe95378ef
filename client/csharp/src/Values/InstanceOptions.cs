namespace Curvecast
{
    /// <summary>When and where an instance plays. It is scaled, then turned, then moved.</summary>
    public struct InstanceOptions
    {
        /// <summary>How long after the view's instant it sets off. May be negative.</summary>
        public double DelayMs { get; set; }

        /// <summary>
        /// How fast it plays, from -1e6 to 1e6. Null means 1, and 0 waits to be steered. Negative
        /// plays backwards, from the end unless it is given a start.
        /// </summary>
        public double? Rate { get; set; }

        /// <summary>The factor on every axis. 0 means 1.</summary>
        public double Scale { get; set; }

        /// <summary>A quaternion. For a 2D mover or track, X is an angle in radians.</summary>
        public Double4 Rotation { get; set; }

        /// <summary>Where its origin goes.</summary>
        public Double4 Translation { get; set; }

        /// <summary>Where a mover starts, along its spline. Give at most one start.</summary>
        public double? StartDistance { get; set; }

        /// <summary>Where a mover starts, as a marker's name.</summary>
        public string? StartMarker { get; set; }

        /// <summary>Where it starts, as a time on the asset's own axis.</summary>
        public double? FromMs { get; set; }
    }
}
