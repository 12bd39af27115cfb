#nullable enable
using System;
using static Wayfield.Library;
using static Wayfield.Native;

namespace Wayfield
{
    /// <summary>
    /// Units that step toward their goals, and never meet, swap cells or cross. They are numbered from 0, in
    /// the order in which they were added. Its lists are written as a route's are.
    /// </summary>
    public sealed unsafe class Crowd : Handle
    {
        /// <summary>A crowd with no units, which follows the grid's edits.</summary>
        public Crowd(Grid grid) : base(null)
        {
            using var map = new Lease<wayfield_grid>(grid);
            wayfield_crowd* made;
            Check(wayfield_crowd_new(map, &made));
            SetHandle((IntPtr)made);
        }

        private protected override void Free(void* pointer) => wayfield_crowd_free((wayfield_crowd*)pointer);

        /// <summary>Puts a unit on each cell. They all head for the nearest of the cells of the goal.</summary>
        public void Add(ReadOnlySpan<Cell> cells, ReadOnlySpan<Cell> goal)
        {
            using var self = new Lease<wayfield_crowd>(this);
            fixed (Cell* from = cells, to = goal)
                Check(wayfield_crowd_add(self, (wayfield_cell*)from, (nuint)cells.Length, (wayfield_cell*)to, (nuint)goal.Length));
        }

        /// <summary>Puts a unit on each cell, with its own one of the goals.</summary>
        public void AddEach(ReadOnlySpan<Cell> cells, ReadOnlySpan<Cell> goals)
        {
            using var self = new Lease<wayfield_crowd>(this);
            fixed (Cell* from = cells, to = goals)
                Check(wayfield_crowd_add_each(self, (wayfield_cell*)from, (nuint)cells.Length, (wayfield_cell*)to, (nuint)goals.Length));
        }

        /// <summary>Sends some units to the nearest of the cells of the goal.</summary>
        public void SetGoal(ReadOnlySpan<int> units, ReadOnlySpan<Cell> goal)
        {
            using var self = new Lease<wayfield_crowd>(this);
            fixed (int* numbers = units)
            fixed (Cell* to = goal)
                Check(wayfield_crowd_set_goal(self, numbers, (nuint)units.Length, (wayfield_cell*)to, (nuint)goal.Length));
        }

        /// <summary>Takes units off the map. The others keep their order, and are numbered anew from 0.</summary>
        public void Remove(ReadOnlySpan<int> units)
        {
            using var self = new Lease<wayfield_crowd>(this);
            fixed (int* numbers = units) Check(wayfield_crowd_remove(self, numbers, (nuint)units.Length));
        }

        /// <summary>Moves all units one tick.</summary>
        public void Step()
        {
            using var self = new Lease<wayfield_crowd>(this);
            Check(wayfield_crowd_step(self));
        }

        /// <summary>Where each unit is.</summary>
        public Span<Cell> Cells(Span<Cell> buffer = default) => List(buffer, static (self, _, values, capacity, count) =>
            wayfield_crowd_cells((wayfield_crowd*)self, (wayfield_cell*)values, capacity, count));

        /// <summary>Whether each unit has been on its goal since that was set.</summary>
        public Span<bool> Arrived(Span<bool> buffer = default) => List(buffer, static (self, _, values, capacity, count) =>
            wayfield_crowd_arrived((wayfield_crowd*)self, values, capacity, count));
    }
}
