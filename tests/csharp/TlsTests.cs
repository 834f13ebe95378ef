using System.Net;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;

namespace Curvecast.Tests;

/// <summary>wss:// and https://, with certificates that are made here.</summary>
internal static class TlsTests
{
    private static readonly X509Certificate2 s_authority =
        Make("authority", null, isAuthority: true);

    public static async Task AnEditArrivesOverTls(Server server)
    {
        X509Certificate2 middle = Make("middle", s_authority, isAuthority: true);
        await Secure(server, [Make("server", middle), middle]);
        await Exchange(Trusting(server, s_authority));
    }

    public static async Task ASelfSignedCertificateCanBeTrusted(Server server)
    {
        X509Certificate2 own = Make("server", null);
        await Secure(server, [own]);
        await Exchange(Trusting(server, own));
    }

    public static async Task AClientCertificateIsShown(Server server)
    {
        string file = Path.Join(server.Folder, "clients.pem");
        await File.WriteAllTextAsync(file, s_authority.ExportCertificatePem());
        await Secure(server, [Make("server", s_authority)], "--tls-client-ca", file);
        ReplicaOptions options = Trusting(server, s_authority);
        await IsRefused(options, "");
        options.ClientCertificate = Make("player", s_authority);
        await Exchange(options);
    }

    public static async Task ACertificateThatIsNotTrustedIsRefused(Server server)
    {
        await Secure(server, [Make("server", s_authority), s_authority]);
        await IsRefused(Trusting(server, null));
        await IsRefused(Trusting(server, Make("authority", null, isAuthority: true)));
        await Secure(server, [Make("server", s_authority, listsLoopback: false)]);
        await IsRefused(Trusting(server, s_authority));
        await Secure(server, [Make("server", s_authority, daysLeft: -1)]);
        await IsRefused(Trusting(server, s_authority));
    }

    private static ReplicaOptions Trusting(Server server, X509Certificate2? authority) => new()
    {
        Url = $"https://{new Uri(server.Url).Authority}",
        TrustedAuthority = authority == null ? null : new(authority.RawData),
    };

    private static async Task Exchange(ReplicaOptions options)
    {
        using Replica replica = await Replica.ConnectAsync(options, Patience);
        using var client = new Client(options);
        PublishResponse reply = await client.PublishAsync(
            new() { Puts = { Asset.FromJson(Level.Constant("safe", 8)) }, LeadMs = 0 });
        await Level.Shows(replica, reply.Stamp!.Revision);
        Equal(Level.ValueNow(replica, "safe"), 8);
    }

    private static async Task IsRefused(ReplicaOptions options, string part = "certificate")
    {
        using Replica replica = Replica.Start(options);
        await Eventually(() => replica.ConnectionError?.Message is { } message &&
            message.Contains("cannot connect to wss://") && message.Contains(part));
        True(!replica.State.Ready);
        using var client = new Client(options);
        await FailsAsync(StatusCode.Unavailable, part, () => client.GetStatusAsync(new()));
    }

    private static async Task Secure(Server server, X509Certificate2[] chain, params string[] flags)
    {
        string pem = Path.Join(server.Folder, "server.pem"), key = Path.ChangeExtension(pem, "key");
        await File.WriteAllLinesAsync(pem, chain.Select(one => one.ExportCertificatePem()));
        await File.WriteAllTextAsync(key,
            chain[0].GetECDsaPrivateKey()!.ExportPkcs8PrivateKeyPem());
        await server.Restart(["--tls-cert", pem, "--tls-key", key, .. flags]);
    }

    private static X509Certificate2 Make(string name, X509Certificate2? issuer,
        bool isAuthority = false, bool listsLoopback = true, int daysLeft = 2)
    {
        using var key = ECDsa.Create(ECCurve.NamedCurves.nistP256);
        var request = new CertificateRequest($"CN={name}", key, HashAlgorithmName.SHA256);
        var names = new SubjectAlternativeNameBuilder();
        names.AddDnsName($"{name}.invalid");
        if (listsLoopback) names.AddIpAddress(IPAddress.Loopback);
        request.CertificateExtensions.Add(names.Build());
        request.CertificateExtensions.Add(
            new X509BasicConstraintsExtension(isAuthority, false, 0, true));
        DateTimeOffset now = DateTimeOffset.UtcNow;
        if (issuer == null) return request.CreateSelfSigned(now.AddDays(-9), now.AddDays(9));
        return request.Create(issuer, issuer.NotBefore, now.AddDays(isAuthority ? 5 : daysLeft),
            RandomNumberGenerator.GetBytes(8)).CopyWithPrivateKey(key);
    }
}
