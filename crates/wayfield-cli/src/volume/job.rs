//! What the searching commands share on a volume: its map, its places and its outputs.

use std::io;
use std::path::{Path, PathBuf};

use wayfield::VolumeMoves;
use wayfield_io::{
    Amount, Error, Kind, Result, VolumeFormat, VolumeMap, VolumePlace, VolumeProduct, rounded,
};

use crate::args::JobArgs;
use crate::signals;
use crate::terminal::{self, Terminal};

pub struct Job<'j> {
    pub map: VolumeMap,
    pub threads: usize,
    args: &'j JobArgs,
    terminal: Terminal,
    /// The format in which standard output gets the result.
    printed: Option<VolumeFormat>,
}

impl<'j> Job<'j> {
    /// Reads the map, for a result of this kind.
    pub fn start(args: &'j JobArgs, kind: Kind, terminal: Terminal) -> Result<Self> {
        files(args).try_for_each(|path| VolumeFormat::of_path(kind, path).map(drop))?;
        let is_asked = args.format.is_some() || files(args).count() < args.output.len();
        let extension = args.format.map_or(".txt".into(), |format| format!(".{format}"));
        let is_printed = is_asked || (args.output.is_empty() && kind != Kind::Field);
        let printed =
            is_printed.then(|| VolumeFormat::of_path(kind, extension.as_ref())).transpose()?;
        let mut options = args.grid.volume_options();
        options.progress = terminal::steps();
        let map = terminal.while_busy("reading", || VolumeMap::read(&options))?;
        Ok(Self { map, threads: args.threads.map_or(0, usize::from), args, terminal, printed })
    }

    /// The places of a repeatable flag, in order.
    pub fn places(&self, arguments: &[String]) -> Result<Vec<VolumePlace>> {
        let mut all = Vec::new();
        for argument in arguments {
            all.append(&mut self.terminal.while_busy("reading", || self.map.places(argument))?);
        }
        Ok(all)
    }

    pub fn is_blocked(&self, place: &VolumePlace) -> bool {
        !place.cells.iter().any(|&cell| self.map.volume().is_open(cell))
    }

    /// Checks the outputs against the map, and prints the rules in force.
    pub fn announce(&self, kind: Kind, nearest: &[PathBuf]) -> Result<()> {
        let outputs = files(self.args).map(|path| (kind, path));
        self.map.check_outputs(&Vec::from_iter(
            outputs.chain(nearest.iter().map(|path| (Kind::Nearest, &**path))),
        ))?;
        let (volume, rules) = (self.map.volume(), self.map.volume().rules());
        let axes = (0..3).filter(|&axis| rules.wrap[axis]).map(|axis| axis.to_string());
        let listed = [
            ("moves", Some(rules.moves.to_string())),
            ("corners", (rules.moves != VolumeMoves::Six).then(|| rules.corners.to_string())),
            ("spacing", (rules.spacing != [1.0; 3]).then(|| rules.spacing.map(rounded).join(","))),
            ("diagonal", rules.diagonal.map(rounded)),
            ("wrap", rules.wrap.contains(&true).then(|| Vec::from_iter(axes).join(","))),
            ("charge", volume.cost().map(|_| rules.charge.to_string())),
            ("clearance", (rules.clearance > 0.0).then(|| rounded(rules.clearance))),
            ("contrast", rules.contrast.map(rounded)),
        ];
        let listed =
            listed.into_iter().filter_map(|(name, value)| Some(format!("{name} {}", value?)));
        let unit = self.map.distance_unit().map(|unit| format!("; distances in {unit}"));
        self.terminal
            .remark("rules", &(Vec::from_iter(listed).join(", ") + &unit.unwrap_or_default()));
        Ok(())
    }

    /// Writes the `product` to its destinations, along with some `others`.
    pub fn deliver(&self, product: VolumeProduct, others: &[(&Path, VolumeProduct)]) -> Result<()> {
        let outputs = Vec::from_iter(
            files(self.args).map(|path| (path, product)).chain(others.iter().copied()),
        );
        let write = || signals::writing(outputs.iter().map(|it| it.0), || self.map.save(&outputs));
        self.terminal.while_busy("writing", write)?;
        self.printed.map_or(Ok(()), |format| self.map.write(format, product, io::stdout().lock()))
    }
}

/// The `-o` files, but for standard output.
fn files(args: &JobArgs) -> impl Iterator<Item = &Path> {
    args.output.iter().map(PathBuf::as_path).filter(|path| *path != Path::new("-"))
}

/// The number of `--limit`, or infinity.
pub fn limit(given: Option<Amount>) -> Result<f64> {
    let bare = given.map_or(Some(f64::INFINITY), Amount::bare);
    bare.ok_or_else(|| {
        Error::invalid("--limit takes no unit in a volume: it is in that of the distances")
    })
}
