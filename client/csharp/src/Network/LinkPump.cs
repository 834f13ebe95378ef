using System;
using System.Collections.Generic;
using System.Threading;

namespace Curvecast.Network
{
    /// <summary>
    /// Carries out a link's steps over WebSockets, on a thread of its own. Each socket has another
    /// thread, so a probe never waits behind a compile.
    /// </summary>
    internal sealed class LinkPump : IDisposable
    {
        private const double LongestWaitMs = 1000;
        private readonly Link _link;
        private readonly Trust _trust;
        private readonly string _token;
        private readonly Dictionary<uint, PumpedSocket> _sockets = new();
        private readonly object _waking = new();
        private bool _woken;
        private volatile bool _stopped;

        public LinkPump(Link link, Trust trust, string token)
        {
            (_link, _trust, _token) = (link, trust, token);
            new Thread(Run) { Name = "Curvecast link", IsBackground = true }.Start();
        }

        public void Dispose()
        {
            _stopped = true;
            Wake();
        }

        private void Run()
        {
            try
            {
                while (!_stopped) TryStep();
            }
            catch (ObjectDisposedException)
            {
                // The replica was disposed of in the middle of a step.
            }
            finally
            {
                foreach (PumpedSocket socket in _sockets.Values) socket.Dispose();
            }
        }

        // An exception that left this thread would end the game.
        private void TryStep()
        {
            try
            {
                Take(_link.Step());
            }
            catch (Exception e) when (e is CurvecastException or OutOfMemoryException)
            {
                // Memory or threads have run out. The link gives up on a socket that never opens.
                Wait(LongestWaitMs);
            }
        }

        private void Take(LinkStep step)
        {
            switch (step.Action)
            {
                case LinkAction.Open:
                    _sockets[step.Socket] =
                        new PumpedSocket(_link, step, _trust, _token, Wake);
                    break;
                case LinkAction.Send when _sockets.TryGetValue(step.Socket, out var socket):
                    socket.Send(step.Message.ToArray());
                    break;
                case LinkAction.Close when _sockets.Remove(step.Socket, out var socket):
                    socket.Dispose();
                    break;
                case LinkAction.Wait:
                    ForgetEnded();
                    Wait(step.WakeMs - _link.LocalMs);
                    break;
            }
        }

        // The link asks for no Close of a socket that was reported closed.
        private void ForgetEnded()
        {
            foreach ((uint id, PumpedSocket socket) in _sockets)
            {
                if (!socket.HasEnded) continue;
                _sockets.Remove(id);
                socket.Dispose();
                ForgetEnded();
                return;
            }
        }

        private void Wait(double ms)
        {
            lock (_waking)
            {
                int wholeMs = (int)Math.Ceiling(Math.Clamp(ms, 0, LongestWaitMs));
                if (!_woken) Monitor.Wait(_waking, wholeMs);
                _woken = false;
            }
        }

        private void Wake()
        {
            lock (_waking)
            {
                _woken = true;
                Monitor.Pulse(_waking);
            }
        }
    }
}
