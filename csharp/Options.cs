#nullable enable
using System;
using static Wayfield.Library;
using static Wayfield.Native;

namespace Wayfield
{
    /// <summary>Options for queries, by their names in the manual. A query refuses one that it does not take.</summary>
    public sealed unsafe class Options : Handle
    {
        /// <summary>Options that are all at their defaults.</summary>
        public Options() : base(wayfield_options_new()) { }

        private protected override void Free(void* pointer) => wayfield_options_free((wayfield_options*)pointer);

        /// <summary>Sets an option to a word, or to numbers with commas between them.</summary>
        public Options Set(string name, string value)
        {
            using var self = new Lease<wayfield_options>(this);
            fixed (byte* key = Utf8(name, stackalloc byte[TextBytes]))
            fixed (byte* text = Utf8(value, stackalloc byte[TextBytes]))
                Check(wayfield_options_set(self, key, text));
            return this;
        }

        /// <summary>Sets an option to a number.</summary>
        public Options Set(string name, double value) => Set(name, stackalloc[] { value });

        /// <summary>Sets an option to several numbers. A table is its pairs, one after the other.</summary>
        public Options Set(string name, ReadOnlySpan<double> values)
        {
            using var self = new Lease<wayfield_options>(this);
            fixed (byte* key = Utf8(name, stackalloc byte[TextBytes]))
            fixed (double* first = values)
                Check(wayfield_options_set_numbers(self, key, first, (nuint)values.Length));
            return this;
        }

        /// <summary>Sets an option that is true or false.</summary>
        public Options Set(string name, bool value) => Set(name, value ? "true" : "false");

        /// <summary>Sets "via", "avoid" or "stop_at", in place of any cells that it had.</summary>
        public Options Set(string name, ReadOnlySpan<Cell> cells)
        {
            using var self = new Lease<wayfield_options>(this);
            fixed (byte* key = Utf8(name, stackalloc byte[TextBytes]))
            fixed (Cell* first = cells)
                Check(wayfield_options_set_cells(self, key, (wayfield_cell*)first, (nuint)cells.Length));
            return this;
        }

        /// <summary>Puts every option back to its default. Options that are cancelled stay so.</summary>
        public Options Clear()
        {
            using var self = new Lease<wayfield_options>(this);
            Check(wayfield_options_clear(self));
            return this;
        }

        /// <summary>While this is true, queries with these options throw <see cref="OperationCanceledException"/>, even those under way.</summary>
        public void SetCancelled(bool cancelled)
        {
            using var self = new Lease<wayfield_options>(this);
            Check(wayfield_options_set_cancelled(self, cancelled));
        }
    }
}
