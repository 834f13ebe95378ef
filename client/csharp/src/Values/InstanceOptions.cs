using System.Runtime.InteropServices;

namespace Curvecast
{
    /// <summary>When and where an instance plays. It is scaled, then turned, then moved.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct InstanceOptions
    {
        private double _delayMs, _rate, _scale;
        private Double4 _rotation, _translation;

        /// <summary>How long after the view's instant it sets off. May be negative.</summary>
        public double DelayMs { readonly get => _delayMs; set => _delayMs = value; }

        /// <summary>How fast it plays, up to 1e6. 0 means 1.</summary>
        public double Rate { readonly get => _rate; set => _rate = value; }

        /// <summary>The factor on every axis. 0 means 1.</summary>
        public double Scale { readonly get => _scale; set => _scale = value; }

        /// <summary>In 2D, X is an angle in radians. In 3D it is a quaternion.</summary>
        public Double4 Rotation { readonly get => _rotation; set => _rotation = value; }

        /// <summary>Where its origin goes.</summary>
        public Double4 Translation { readonly get => _translation; set => _translation = value; }
    }
}
