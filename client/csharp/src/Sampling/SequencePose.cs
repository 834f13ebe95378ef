using System;
using System.Collections.Generic;
using Curvecast.Native;

namespace Curvecast
{
    /// <summary>
    /// A sequence at one instant, as spans with a row for each node. Keep one for each sequence: it
    /// allocates only when the nodes or the properties change. For one thread at a time.
    /// </summary>
    /// <typeparam name="T">double for the server's bits, or float for those rounded.</typeparam>
    public sealed unsafe class SequencePose<T> where T : unmanaged
    {
        private readonly bool _world, _wantsMatrices;
        private readonly Dictionary<string, int> _rows = new();
        private PoseNode[] _nodes = Array.Empty<PoseNode>();
        private PoseProperty[] _properties = Array.Empty<PoseProperty>();
        private T[]? _translations, _rotations, _scales, _matrices, _values;
        private RawPose _pose = new() { Camera = -1 };

        /// <summary>It has no nodes until it is sampled.</summary>
        /// <param name="world">Gives places in the world, and not relative to each parent.</param>
        /// <param name="matrices">Fills <see cref="Matrices"/>.</param>
        public SequencePose(bool world = false, bool matrices = false)
        {
            _ = Columns<T>.Type;
            (_world, _wantsMatrices) = (world, matrices);
        }

        /// <summary>On the sequence's timeline.</summary>
        public double TimeMs => _pose.TimeMs;

        /// <summary>Whether it has finished.</summary>
        public bool Done => _pose.Done != 0;

        /// <summary>The row of the live camera, or -1. It looks along its own -Z.</summary>
        public int Camera => _pose.Camera;

        /// <summary>That camera's vertical field of view, in radians.</summary>
        public double Fov => _pose.Fov;

        /// <summary>Goes up whenever the rows stand for other things than before.</summary>
        public uint Version { get; private set; }

        /// <summary>What each row stands for.</summary>
        public IReadOnlyList<PoseNode> Nodes => _nodes;

        /// <summary>The properties that place no node, such as "opacity".</summary>
        public IReadOnlyList<PoseProperty> Properties => _properties;

        /// <summary>Three numbers a node.</summary>
        public Span<T> Translations => _translations;

        /// <summary>One quaternion (x, y, z, w) a node.</summary>
        public Span<T> Rotations => _rotations;

        /// <summary>Three numbers a node.</summary>
        public Span<T> Scales => _scales;

        /// <summary>
        /// Sixteen numbers a node, laid out as a Matrix4x4 is. Only these show a parent's shear.
        /// Empty unless asked for.
        /// </summary>
        public Span<T> Matrices => _matrices;

        /// <summary>The row of a node, or -1 if there is none.</summary>
        public int RowOf(string node) => _rows.TryGetValue(node, out int row) ? row : -1;

        /// <summary>The 1 to 4 numbers of one of <see cref="Properties"/>.</summary>
        public Span<T> Value(int property) =>
            _values.AsSpan(4 * property, _properties[property].Dimensions);

        /// <summary>The same by name. Throws a KeyNotFoundException if there is none.</summary>
        public Span<T> Value(string node, string property)
        {
            int row = RowOf(node);
            for (int i = 0; i < _properties.Length; ++i)
            {
                if (_properties[i].Node == row && _properties[i].Name == property) return Value(i);
            }
            throw new KeyNotFoundException($"No node \"{node}\" has a property \"{property}\".");
        }

        /// <summary>
        /// Samples a sequence, or an instance of one, at the view's instant. Take the spans afresh
        /// after it.
        /// </summary>
        public void Sample(View view, HandleOrName sequence)
        {
            NativeObject held = sequence.Native;
            RawPose pose;
            int status = Fill(view.Id, held.Id, &pose);
            if (status is Status.Ok or Status.ShortBuffer && pose.Layout != _pose.Layout)
            {
                TakeLayout(view.Id, held.Id, pose);
                status = Fill(view.Id, held.Id, &pose);
            }
            view.Finish(status, held);
            _pose = pose;
        }

        private int Fill(uint view, uint sequence, RawPose* pose)
        {
            fixed (T* translation = _translations, rotation = _rotations, scale = _scales,
                matrix = _matrices, values = _values)
            {
                var arrays = new RawPoseArrays
                {
                    Translation = translation,
                    Rotation = rotation,
                    Scale = scale,
                    Matrix = matrix,
                    Properties = values,
                    Type = Columns<T>.Type,
                    World = _world ? 1 : 0,
                    NodeCapacity = _nodes.Length,
                    PropertyCapacity = _properties.Length,
                };
                return Calls.curvecast_get_pose(view, sequence, &arrays, pose);
            }
        }

        private void TakeLayout(uint view, uint sequence, in RawPose pose)
        {
            int count = pose.NodeCount;
            (_translations, _rotations) = (new T[3 * count], new T[4 * count]);
            (_scales, _matrices) = (new T[3 * count], _wantsMatrices ? new T[16 * count] : null);
            _values = new T[4 * pose.PropertyCount];
            (_nodes, _properties) = (new PoseNode[count], new PoseProperty[pose.PropertyCount]);
            _rows.Clear();
            for (int row = 0; row < count; ++row)
            {
                RawNode node;
                Status.Check(Calls.curvecast_get_node(view, sequence, row, &node));
                _nodes[row] = new(node);
                _rows[_nodes[row].Name] = row;
            }
            for (int row = 0; row < _properties.Length; ++row)
            {
                RawProperty property;
                Status.Check(Calls.curvecast_get_property(view, sequence, row, &property));
                _properties[row] = new(property);
            }
            ++Version;
        }
    }
}
