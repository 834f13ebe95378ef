namespace Curvecast
{
    /// <summary>One pass of a marker.</summary>
    public readonly struct MarkerEvent
    {
        internal MarkerEvent(
            string name, string asset, Handle? handle, double serverMs, double timeMs) =>
            (Name, Asset, Handle, ServerMs, TimeMs) = (name, asset, handle, serverMs, timeMs);

        /// <summary>The marker's name.</summary>
        public string Name { get; }

        /// <summary>The name of the asset that played.</summary>
        public string Asset { get; }

        /// <summary>
        /// Which of the feed's handles played it, or null if its prefix found it.
        /// </summary>
        public Handle? Handle { get; }

        /// <summary>When it fired.</summary>
        public double ServerMs { get; }

        /// <summary>What its clock read then.</summary>
        public double TimeMs { get; }
    }
}
