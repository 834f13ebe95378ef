namespace Curvecast.V1
{
    public sealed partial class Target
    {
        /// <summary>The published asset of this name.</summary>
        public static implicit operator Target(string name) => new() { Name = name };

        /// <summary>An asset that need not be published.</summary>
        public static implicit operator Target(Asset asset) => new() { Asset = asset };
    }
}
