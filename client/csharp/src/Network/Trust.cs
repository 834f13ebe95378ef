using System;
using System.Diagnostics.CodeAnalysis;
using System.Linq;
using System.Net.Http;
using System.Net.Security;
using System.Net.WebSockets;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;

namespace Curvecast.Network
{
    /// <summary>Which servers to believe, and which certificate to show them.</summary>
    [SuppressMessage("Design", "CA1001",
        Justification = "A handshake may outlive its replica. The collector frees the copies.")]
    internal sealed class Trust
    {
        private const string ServerAuthentication = "1.3.6.1.5.5.7.3.1";
        private readonly X509Certificate2? _authority;
        private readonly X509Certificate2? _own;

        // They are copied, so that the caller may dispose of theirs.
        public Trust(ServerOptions options)
        {
            if (options.TrustedAuthority is { } authority) _authority = new(authority);
            if (options.ClientCertificate is { } own) _own = new(own);
        }

        public void Apply(ClientWebSocketOptions options, Uri address)
        {
            if (address.IsLoopback) options.Proxy = null;
            if (_own != null) options.ClientCertificates.Add(_own);
            if (_authority == null) return;
            options.RemoteCertificateValidationCallback =
                (_, certificate, chain, errors) => Accepts(certificate, chain, errors);
        }

        public void Apply(HttpClientHandler handler, Uri address)
        {
            if (address.IsLoopback) handler.UseProxy = false;
            if (_own != null) handler.ClientCertificates.Add(_own);
            if (_authority == null) return;
            handler.ServerCertificateCustomValidationCallback =
                (_, certificate, chain, errors) => Accepts(certificate, chain, errors);
        }

        // netstandard2.1 has no custom trust store. So the chain is built with any root allowed,
        // and must then have no other fault, and end at the authority.
        private bool Accepts(X509Certificate? certificate, X509Chain? shown, SslPolicyErrors errors)
        {
            if (certificate == null) return false;
            if ((errors & ~SslPolicyErrors.RemoteCertificateChainErrors) != 0) return false;
            using var leaf = new X509Certificate2(certificate);
            using var chain = new X509Chain();
            X509ChainPolicy policy = chain.ChainPolicy;
            policy.RevocationMode = X509RevocationMode.NoCheck;
            policy.VerificationFlags = X509VerificationFlags.AllowUnknownCertificateAuthority;
            policy.ApplicationPolicy.Add(new Oid(ServerAuthentication));
            policy.ExtraStore.Add(_authority!);
            if (shown != null)
            {
                foreach (X509ChainElement link in shown.ChainElements)
                    policy.ExtraStore.Add(link.Certificate);
            }
            if (!chain.Build(leaf)) return false;
            X509Certificate2 root = chain.ChainElements[chain.ChainElements.Count - 1].Certificate;
            return root.RawData.SequenceEqual(_authority!.RawData) && chain.ChainStatus.All(
                fault => (fault.Status & ~X509ChainStatusFlags.UntrustedRoot) == 0);
        }
    }
}
