#nullable enable
using System;
using System.Collections.Concurrent;
using System.Runtime.InteropServices;
using static Wayfield.Native;

namespace Wayfield
{
    /// <summary>
    /// Holds a route, which queries may fill again and again. Each list is written to the buffer if it
    /// fits, and otherwise to a new array. Those of an empty route are empty.
    /// </summary>
    public abstract unsafe class RouteHandle : Handle
    {
        private protected RouteHandle(void* pointer) : base(pointer) { }

        private protected abstract wayfield_status Summarise(void* self, wayfield_route_summary* summary);

        private protected wayfield_route_summary Summary
        {
            get
            {
                using var self = new Lease<byte>(this);
                wayfield_route_summary summary;
                return Library.IsFound(Summarise(self.Pointer, &summary)) ? summary : new() { cost = double.PositiveInfinity };
            }
        }

        /// <summary>Whether it holds a route.</summary>
        public bool IsFound => Summary.cell_count > 0;

        /// <summary>The sum of the costs of its steps, links and turns, or infinity.</summary>
        public double Cost => Summary.cost;

        /// <summary>Its length on the map.</summary>
        public double Length => Summary.length;

        /// <summary>How many cells it has, with both ends.</summary>
        public int CellCount => (int)Summary.cell_count;
    }

    /// <summary>Holds a route on a grid.</summary>
    public sealed unsafe class Route : RouteHandle
    {
        /// <summary>The library's names of headings, each of which is decoded once.</summary>
        private static readonly ConcurrentDictionary<IntPtr, string> Headings = new();

        /// <summary>An empty route.</summary>
        public Route() : base(wayfield_route_new()) { }

        private protected override void Free(void* pointer) => wayfield_route_free((wayfield_route*)pointer);

        private protected override wayfield_status Summarise(void* self, wayfield_route_summary* summary) =>
            wayfield_route_summarise((wayfield_route*)self, summary);

        /// <summary>Whether it ends at its goal, and not merely at the "closest" cell.</summary>
        public bool Arrived => Summary.arrived != 0;

        /// <summary>Which start it leaves from, for FindBestRoute or the option "each". Otherwise 0.</summary>
        public int StartIndex => (int)Summary.start_index;

        /// <summary>Which goal it leads to, likewise.</summary>
        public int GoalIndex => (int)Summary.goal_index;

        /// <summary>The heading that it ends with, such as "NE", for the next route's "facing". It may have none.</summary>
        public string? Facing
        {
            get
            {
                using var self = new Lease<wayfield_route>(this);
                byte* name = null;
                if (!Library.IsFound(wayfield_route_facing(self, &name)) || name == null) return null;
                return Headings.GetOrAdd((IntPtr)name, static text => Marshal.PtrToStringUTF8(text));
            }
        }

        /// <summary>Its cells in the order of travel.</summary>
        public Span<Cell> Cells(Span<Cell> buffer = default) => List(buffer, static (self, _, values, capacity, count) =>
            wayfield_route_cells((wayfield_route*)self, (wayfield_cell*)values, capacity, count));

        /// <summary>The cost so far at each of its cells.</summary>
        public Span<double> Costs(Span<double> buffer = default) => List(buffer, static (self, _, values, capacity, count) =>
            wayfield_route_costs((wayfield_route*)self, values, capacity, count));

        /// <summary>Only its ends, its bends, and both ends of each link.</summary>
        public Span<Cell> Turns(Span<Cell> buffer = default) => List(buffer, static (self, _, values, capacity, count) =>
            wayfield_route_turns((wayfield_route*)self, (wayfield_cell*)values, capacity, count));

        /// <summary>Where it takes a link: each n such that it jumps from its cell n to the next.</summary>
        public Span<long> Jumps(Span<long> buffer = default) => List(buffer, static (self, _, values, capacity, count) =>
            wayfield_route_jumps((wayfield_route*)self, values, capacity, count));

        /// <summary>The line of an any-angle route, or else the centres of its cells.</summary>
        public Span<Point> Points(Span<Point> buffer = default) => List(buffer, static (self, _, values, capacity, count) =>
            wayfield_route_points((wayfield_route*)self, (wayfield_point*)values, capacity, count));

        /// <summary>Few points to travel straight between. After an edit of the grid, it throws <see cref="InvalidOperationException"/>.</summary>
        public Span<Point> Waypoints(Grid grid, Span<Point> buffer = default)
        {
            using var map = new Lease<wayfield_grid>(grid);
            return List(buffer, static (self, map, values, capacity, count) =>
                wayfield_route_waypoints((wayfield_route*)self, (wayfield_grid*)map, (wayfield_point*)values, capacity, count),
                (nuint)map.Pointer);
        }
    }
}
