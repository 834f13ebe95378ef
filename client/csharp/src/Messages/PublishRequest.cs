using System;

namespace Curvecast.V1
{
    public sealed partial class PublishRequest
    {
        /// <summary>
        /// A shallow copy, so that the caller's request can be changed and reused.
        /// </summary>
        internal PublishRequest WithNewRequestId()
        {
            var copy = (PublishRequest)MemberwiseClone();
            copy.RequestId = Guid.NewGuid().ToString("N");
            return copy;
        }
    }
}
