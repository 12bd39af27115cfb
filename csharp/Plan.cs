#nullable enable
using System;
using static Wayfield.Library;
using static Wayfield.Native;

namespace Wayfield
{
    /// <summary>Holds a path for each unit, on which none collide. Its lists are written as a route's are.</summary>
    public sealed unsafe class Plan : Handle
    {
        /// <summary>An empty plan.</summary>
        public Plan() : base(wayfield_plan_new()) { }

        private protected override void Free(void* pointer) => wayfield_plan_free((wayfield_plan*)pointer);

        private wayfield_plan_summary Summary
        {
            get
            {
                using var self = new Lease<wayfield_plan>(this);
                wayfield_plan_summary summary;
                return IsFound(wayfield_plan_summarise(self, &summary)) ? summary : default;
            }
        }

        /// <summary>How many units it has.</summary>
        public int UnitCount => (int)Summary.unit_count;

        /// <summary>The tick at which the last unit arrives.</summary>
        public int Ticks => (int)Summary.ticks;

        /// <summary>The sum of the units' arrivals.</summary>
        public long Cost => (long)Summary.cost;

        /// <summary>The sum of the fewest ticks that each unit would take alone.</summary>
        public long LowerBound => (long)Summary.lower_bound;

        /// <summary>Where each unit is at a tick. They are on their starts at 0, and stay on their goals.</summary>
        public Span<Cell> Cells(int tick, Span<Cell> buffer = default) => List(buffer, static (self, tick, values, capacity, count) =>
            wayfield_plan_cells((wayfield_plan*)self, tick, (wayfield_cell*)values, capacity, count), Size(tick));

        /// <summary>The tick from which each unit stays on its goal.</summary>
        public Span<long> Arrivals(Span<long> buffer = default) => List(buffer, static (self, _, values, capacity, count) =>
            wayfield_plan_arrivals((wayfield_plan*)self, values, capacity, count));
    }
}
