//! Exact shortest-path distance fields and routes on grids.
