#nullable enable
using System;
using System.Linq;
using static Wayfield.Library;
using static Wayfield.Native;

namespace Wayfield
{
    /// <summary>The layers and rules of a <see cref="Grid"/> or a <see cref="Volume"/>, by their names in the manual.</summary>
    public sealed unsafe class Builder : Handle
    {
        /// <summary>How many cells lie along each axis.</summary>
        private readonly int[] shape;

        /// <summary>Starts a grid.</summary>
        public Builder(int rows, int cols) : base(null)
        {
            shape = new[] { rows, cols };
            wayfield_builder* made;
            Check(wayfield_builder_for_grid(Size(rows), Size(cols), &made));
            SetHandle((IntPtr)made);
        }

        /// <summary>Starts a volume, whose arrays are like array[sizeI, sizeJ, sizeK].</summary>
        public Builder(int sizeI, int sizeJ, int sizeK) : base(null)
        {
            shape = new[] { sizeI, sizeJ, sizeK };
            wayfield_builder* made;
            Check(wayfield_builder_for_volume(Size(sizeI), Size(sizeJ), Size(sizeK), &made));
            SetHandle((IntPtr)made);
        }

        private protected override void Free(void* pointer) => wayfield_builder_free((wayfield_builder*)pointer);

        /// <summary>Sets a layer, such as "passable" or "cost", to a copy of a value for each cell, row after row.</summary>
        public Builder Layer<T>(string name, ReadOnlySpan<T> values) where T : unmanaged
        {
            using var self = new Lease<wayfield_builder>(this);
            fixed (byte* key = Utf8(name, stackalloc byte[TextBytes]))
            fixed (T* first = values)
                Check(wayfield_builder_layer(self, key, first, TypeOf<T>(), (nuint)values.Length));
            return this;
        }

        /// <inheritdoc cref="Layer{T}(string, ReadOnlySpan{T})"/>
        public Builder Layer<T>(string name, T[] values) where T : unmanaged => Layer(name, new ReadOnlySpan<T>(values));

        /// <summary>Sets a grid's layer to a copy of values[row, col].</summary>
        public Builder Layer<T>(string name, T[,] values) where T : unmanaged
        {
            CheckShape(name, values);
            fixed (T* first = values) return Layer(name, new ReadOnlySpan<T>(first, values.Length));
        }

        /// <summary>Sets a volume's layer to a copy of values[i, j, k].</summary>
        public Builder Layer<T>(string name, T[,,] values) where T : unmanaged
        {
            CheckShape(name, values);
            fixed (T* first = values) return Layer(name, new ReadOnlySpan<T>(first, values.Length));
        }

        /// <summary>An array that is indexed [x, y] has as many values, but in another order.</summary>
        private void CheckShape(string name, Array values)
        {
            if (values is null) throw new ArgumentNullException(nameof(values));
            int[] given = Enumerable.Range(0, values.Rank).Select(values.GetLength).ToArray();
            if (given.SequenceEqual(shape)) return;
            throw new WayfieldException($"{name} is {string.Join(" × ", given)}, but the map is {string.Join(" × ", shape)}");
        }

        /// <summary>Sets the layer of a step or of a current to one value for all cells. Infinity forbids a step.</summary>
        public Builder UniformLayer(string name, double value)
        {
            using var self = new Lease<wayfield_builder>(this);
            fixed (byte* key = Utf8(name, stackalloc byte[TextBytes]))
                Check(wayfield_builder_uniform_layer(self, key, value));
            return this;
        }

        /// <summary>Blocks the cells that hold a value, in a layer that has been set. A layer has only one such value.</summary>
        public Builder Nodata(string name, double value)
        {
            using var self = new Lease<wayfield_builder>(this);
            fixed (byte* key = Utf8(name, stackalloc byte[TextBytes]))
                Check(wayfield_builder_nodata(self, key, value));
            return this;
        }

        /// <summary>Sets a grid's links, in place of any that it had.</summary>
        public Builder Links(ReadOnlySpan<Link> links)
        {
            using var self = new Lease<wayfield_builder>(this);
            fixed (Link* first = links) Check(wayfield_builder_links(self, (wayfield_link*)first, (nuint)links.Length));
            return this;
        }

        /// <summary>Sets a rule to a word, or to numbers with commas between them.</summary>
        public Builder Set(string name, string value)
        {
            using var self = new Lease<wayfield_builder>(this);
            fixed (byte* key = Utf8(name, stackalloc byte[TextBytes]))
            fixed (byte* text = Utf8(value, stackalloc byte[TextBytes]))
                Check(wayfield_builder_set(self, key, text));
            return this;
        }

        /// <summary>Sets a rule to a number.</summary>
        public Builder Set(string name, double value) => Set(name, stackalloc[] { value });

        /// <summary>Sets a rule to several numbers. A table is its pairs, one after the other.</summary>
        public Builder Set(string name, ReadOnlySpan<double> values)
        {
            using var self = new Lease<wayfield_builder>(this);
            fixed (byte* key = Utf8(name, stackalloc byte[TextBytes]))
            fixed (double* first = values)
                Check(wayfield_builder_set_numbers(self, key, first, (nuint)values.Length));
            return this;
        }
    }
}
