namespace Curvecast
{
    /// <summary>What to do to an instance: a new rate, a switch, or both.</summary>
    public struct Steering
    {
        /// <summary>From -1e6 to 1e6. 0 pauses. Negative plays backwards.</summary>
        public double? Rate { get; set; }

        /// <summary>How long it takes to get to the rate evenly. 0 means at once.</summary>
        public double RampMs { get; set; }

        /// <summary>
        /// A mover switches to it at the next junction with it, if one is left.
        /// </summary>
        public V1.Route? Route { get; set; }

        /// <summary>The same for the spline or route of this name.</summary>
        public string? Spline { get; set; }

        /// <summary>
        /// What the instance's clock reads when it takes effect. Null means the view's instant.
        /// </summary>
        public double? TimeMs { get; set; }

        /// <summary>
        /// Changes older than this are folded into a few, and the instance then knows nothing of
        /// the time before that. Null means 2,000.
        /// </summary>
        public double? KeepMs { get; set; }
    }
}
