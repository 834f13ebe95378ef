namespace Curvecast
{
    /// <summary>Why a call failed. These are gRPC's codes, as service.proto uses them.</summary>
    public enum StatusCode
    {
        /// <summary>It did not.</summary>
        Ok = 0,
        /// <summary>The caller gave up.</summary>
        Cancelled = 1,
        /// <summary>The reply had no code, or could not be read.</summary>
        Unknown = 2,
        /// <summary>The message names the field, the rule and the value.</summary>
        InvalidArgument = 3,
        /// <summary>It took too long.</summary>
        DeadlineExceeded = 4,
        /// <summary>There is no such asset or clock.</summary>
        NotFound = 5,
        /// <summary>A request id was used for something else.</summary>
        AlreadyExists = 6,
        /// <summary>The token does not allow it.</summary>
        PermissionDenied = 7,
        /// <summary>It is past a limit.</summary>
        ResourceExhausted = 8,
        /// <summary>It cannot be done in the present state.</summary>
        FailedPrecondition = 9,
        /// <summary>An asset is not at its expected revision.</summary>
        Aborted = 10,
        /// <summary>The revision or the instant is not kept.</summary>
        OutOfRange = 11,
        /// <summary>There is no such call.</summary>
        Unimplemented = 12,
        /// <summary>A fault of Curvecast's own.</summary>
        Internal = 13,
        /// <summary>The server is away. Try again.</summary>
        Unavailable = 14,
        /// <summary>A store, a pack or a message is damaged.</summary>
        DataLoss = 15,
        /// <summary>The token is missing or unknown.</summary>
        Unauthenticated = 16,
    }
}
