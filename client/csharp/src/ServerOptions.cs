using System.Security.Cryptography.X509Certificates;

namespace Curvecast
{
    /// <summary>How to reach a server.</summary>
    public class ServerOptions
    {
        /// <summary>
        /// Its HTTP address, or https:// for TLS. List several nodes with commas.
        /// </summary>
        public string Url { get; set; } = "http://127.0.0.1:7421";

        /// <summary>Null for none.</summary>
        public string? Token { get; set; }

        /// <summary>
        /// With TLS, trust only this root, or this self-signed certificate. Null means the system's
        /// authorities. The certificate must list the host of the address either way.
        /// </summary>
        public X509Certificate2? TrustedAuthority { get; set; }

        /// <summary>For a server with --tls-client-ca: a certificate with its key.</summary>
        public X509Certificate2? ClientCertificate { get; set; }
    }
}
