//! `wayfield network`: links between places, and the mosaic of their corridors.

use wayfield::Network;
use wayfield_io::{Error, Kind, Margin, Place, Product, Result, first_few};
use wayfield_request::{Query, is_split, network_summary};

use crate::Outcome;
use crate::args::NetworkArgs;
use crate::job::Job;
use crate::outputs::Outputs;
use crate::terminal::Terminal;

pub fn run(args: &NetworkArgs, terminal: Terminal) -> Result<Outcome> {
    let mut outputs = Outputs::main(Kind::Network, &args.job)?;
    let to_mosaic = Outputs::files(Kind::Corridor, &args.mosaic, args.job.format)?;
    if !args.mosaic.is_empty() {
        outputs.yield_printing();
    }
    let margin = args.within.map(Margin::of_mosaic).transpose()?;
    let mut job = Job::start(&args.job, terminal, |output| output.within = args.within)?;
    let places = job.places(&args.places)?;
    if places.len() < 2 {
        let help = "a mask raster needs a different whole number for each area";
        return Err(Error::invalid("a network needs two places or more").help(help));
    }
    job.uses_starts = false;
    job.announce(&[&outputs, &to_mosaic])?;
    job.note_blocked(&places, "has no links");

    let (mut request, mut within) = (job.request([&places, &[], &[]])?, f64::INFINITY);
    job.set_amount(&mut request.limit, args.limit)?;
    job.set_amount(&mut within, margin)?;
    let (threads, keep) = (request.threads, args.keep.map(usize::from));
    let network = job.search(request, |request| {
        Ok::<_, Error>(request.network(job.map.grid())?.join(args.join).keep(keep).solve()?)
    })?;
    if is_split(&network) {
        note_groups(&job, &network, &places);
        if args.limit.is_none() && keep.is_none() {
            let joined = places.len() - network.groups().len();
            job.note_corners(job.request([&places, &[], &[]])?, Query::Network, joined);
        }
    }
    let solve = |monitor| network.mosaic().within(within).threads(threads).monitor(monitor).solve();
    let mosaic = (!args.mosaic.is_empty()).then(|| terminal.with_progress("merging", solve));
    let mosaic = mosaic.transpose()?;

    let mut products = vec![(&outputs, Product::Network(&network, &places))];
    products.extend(mosaic.iter().map(|it| (&to_mosaic, Product::Mosaic(it, &places, within))));
    job.deliver_or_summarise(&products, || network_summary(&network))?;
    Ok(if network.pairs().is_empty() { Outcome::NotFound } else { Outcome::Success })
}

/// Prints a note on the open places that have no link to the largest group.
fn note_groups(job: &Job, network: &Network, places: &[Place]) {
    let blocked: Vec<usize> = network.blocked().collect();
    let open = || network.groups().iter().filter(|group| blocked.binary_search(&group[0]).is_err());
    let largest = open().rev().max_by_key(|group| group.len());
    let apart: Vec<&usize> = open().filter(|&group| Some(group) != largest).flatten().collect();
    let which = first_few(apart.len(), apart.iter().map(|&&place| job.describe(&places[place])));
    job.terminal.note(&format!("not linked to the largest group: {which}"));
}
