//! Where results go. Every destination is checked before the work, and no file is put in place
//! until all are written.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use wayfield_io::{Format, Kind, Map, OutputOptions, Product, Result, Staged};

use crate::args::JobArgs;
use crate::signals;
use crate::terminal::{self, Terminal};

/// How many screens of rows are printed before a summary takes their place.
const SCREENS: usize = 4;

/// The destinations of one product.
pub struct Outputs {
    kind: Kind,
    files: Vec<(PathBuf, Format)>,
    printed: Option<Format>,
    /// Whether printing is only the default, so that a summary may stand in for it.
    by_default: bool,
}

impl Outputs {
    /// The `-o` files. Standard output gets the product if there are none, if one is `-`, or if
    /// `--format` has no other use.
    pub fn main(kind: Kind, args: &JobArgs) -> Result<Self> {
        let mut outputs = Self::files(kind, &args.output, args.format)?;
        let all_named = args.output.iter().all(|path| Format::of_path(path).is_some());
        if args.output.is_empty() || (args.format.is_some() && all_named) {
            outputs.printed = Some(args.format.unwrap_or(Format::Txt));
            outputs.by_default = args.format.is_none();
        }
        Ok(outputs)
    }

    pub fn files(kind: Kind, paths: &[PathBuf], format: Option<Format>) -> Result<Self> {
        let mut outputs = Self { kind, files: Vec::new(), printed: None, by_default: false };
        for path in paths {
            if path == Path::new("-") {
                outputs.printed = Some(format.unwrap_or(Format::Txt));
            } else {
                outputs.files.push((path.clone(), kind.format(path, format)?));
                Staged::check(path)?;
            }
        }
        Ok(outputs)
    }

    pub fn is_printed(&self) -> bool {
        self.printed.is_some()
    }

    /// Gives up standard output to another product, unless it was asked for.
    pub fn yield_printing(&mut self) {
        self.printed.take_if(|_| self.by_default);
    }

    /// A note on each output option that was given, but bears on none of `all` the outputs.
    pub fn unused_options(all: &[&Self], given: &OutputOptions) -> Vec<String> {
        let any = |takes: fn(Kind, Format) -> bool| {
            all.iter().any(|outputs| {
                let mut formats = outputs.files.iter().map(|file| file.1).chain(outputs.printed);
                formats.any(|format| takes(outputs.kind, format))
            })
        };
        let has_picture = any(|_, format| format == Format::Png);
        let takes_dtype = any(|kind, format| {
            matches!((kind, format), (Kind::Field | Kind::Corridor, Format::Tif | Format::Npy))
        });
        let takes_bands = any(|kind, format| {
            kind == Kind::Coverage || matches!(format, Format::Png | Format::Gpkg | Format::GeoJson)
        });
        let rasters = "a field, a corridor or a mosaic in a .tif or .npy file";
        let options = [
            ("dtype", given.float32 && !takes_dtype, rasters),
            ("title", given.title.is_some() && !has_picture, "a .png file"),
            ("overlay", !given.overlays.is_empty() && !has_picture, "a .png file"),
            ("bands", !given.bands.is_empty() && !takes_bands, "a .png file, polygons or --table"),
        ];
        let unused = options.into_iter().filter(|option| option.1);
        unused
            .map(|(flag, _, what)| format!("--{flag} changes nothing here: it is for {what}"))
            .collect()
    }

    /// Refuses a format that does not suit the map, and a file that is an input or is named twice.
    pub fn check(all: &[&Self], map: &Map) -> Result<()> {
        for outputs in all {
            outputs.printed.map(|format| map.check_format(outputs.kind, format)).transpose()?;
        }
        map.check_outputs(all.iter().flat_map(|outputs| {
            outputs.files.iter().map(|(path, format)| (&**path, outputs.kind, *format))
        }))
    }

    /// Writes each product to its destinations. `summary` stands in for what a terminal cannot show.
    pub fn deliver(
        all: &[(&Self, Product)],
        map: &Map,
        terminal: Terminal,
        summary: impl Fn() -> String,
    ) -> Result<()> {
        let files = all
            .iter()
            .flat_map(|(outputs, product)| outputs.files.iter().map(move |file| (file, *product)));
        let notes = files.clone().flat_map(|((path, format), _)| map.output_notes(path, *format));
        notes.for_each(|note| terminal.note(&note));
        let has_transaction = files.clone().any(|((_, format), _)| *format == Format::Gpkg);
        let paths = files.clone().map(|((path, _), _)| path.as_path());
        let stage = files.map(|((path, format), product)| map.stage(path, *format, product));
        let write = || {
            let staged: Staged = stage.collect::<Result<_>>()?;
            let commit = || staged.commit_with(&terminal::steps());
            if has_transaction { signals::cancelling(commit) } else { commit() }
        };
        terminal.while_busy("writing", || signals::writing(paths, write))?;
        all.iter()
            .try_for_each(|(outputs, product)| outputs.print(map, *product, terminal, &summary))
    }

    fn print(
        &self,
        map: &Map,
        product: Product,
        terminal: Terminal,
        summary: impl Fn() -> String,
    ) -> Result<()> {
        let Some(format) = self.printed else { return Ok(()) };
        let Some((rows, cols)) = terminal::size().filter(|_| self.by_default) else {
            return map.write(format, product, io::stdout().lock());
        };
        let shape = map.file_shape();
        let mut text = Vec::new();
        let is_table = matches!(self.kind, Kind::Matrix | Kind::Network);
        if is_table || (shape.cols <= cols && shape.rows <= SCREENS * rows) {
            map.write(format, product, &mut text)?;
        }
        if !text.is_empty()
            && String::from_utf8_lossy(&text).lines().all(|line| line.chars().count() <= cols)
        {
            return Ok(io::stdout().write_all(&text)?);
        }
        writeln!(io::stdout(), "{}", summary())?;
        let example = if is_table { "csv" } else { "png" };
        terminal.note(&format!(
            "the rest would not fit the terminal; write it to a file, as with -o result.{example}"
        ));
        Ok(())
    }
}
