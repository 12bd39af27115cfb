//! Turns places into a request, and runs it.

use wayfield::support::{collect, try_collect};
use wayfield::{Source, TurnCost};
use wayfield_io::{Amount, Place, Result, Wording};
use wayfield_request::{Query, Request};

use super::Job;
use crate::args::TurnAmounts;

impl Job {
    /// The request for these starts and stops, and for any goals.
    pub fn request(&self, [from, via, to]: [&[Place]; 3]) -> Result<Request> {
        let goals = (!to.is_empty()).then(|| sources(to)).transpose()?;
        let (mut request, options) = (Request::new(sources(from)?, goals), self.map.options());
        (request.via, request.threads) = (sources(via)?, options.threads.unwrap_or(0));
        request.has_chosen_corners = options.corners.is_some();
        request.avoid = collect(self.avoid.iter().copied())?;
        request.stop_at = collect(self.stop_at.iter().copied())?;
        request.snap = self.snap_in_search().unwrap_or(request.snap);
        Ok(request)
    }

    /// Sets an `option` to an amount in the grid's own unit, if one is given.
    pub fn set_amount(&self, option: &mut f64, amount: Option<Amount>) -> Result<()> {
        *option = amount.map_or(Ok(*option), |amount| self.map.distance(amount))?;
        Ok(())
    }

    /// The cost of turns in the grid's own unit. They are free if none is given.
    pub fn turn_cost(&self, given: Option<&TurnAmounts>) -> Result<TurnCost> {
        given.map_or(Ok(TurnCost::default()), |amounts| amounts.on(&self.map))
    }

    /// Calls `solve` with a request that shows its progress.
    pub fn search<T>(&self, request: Request, solve: impl FnOnce(Request) -> T) -> T {
        let with_bar = |monitor| solve(Request { monitor: Some(monitor), ..request });
        self.terminal.with_progress("searching", with_bar)
    }

    /// See [`Request::hint`].
    pub fn corner_hint(&self, request: Request, query: Query, reached: usize) -> Option<String> {
        let hint = self.search(request, |it| it.hint(query, self.map.grid(), reached));
        Some(hint.ok()??.worded(Wording::default()))
    }

    /// Prints that hint as a note.
    pub fn note_corners(&self, request: Request, query: Query, reached: usize) {
        if !self.terminal.quiet {
            self.corner_hint(request, query, reached).inspect(|hint| self.terminal.note(hint));
        }
    }
}

fn sources(places: &[Place]) -> wayfield::Result<Vec<Source>> {
    try_collect(places.iter().map(Place::try_source))
}
