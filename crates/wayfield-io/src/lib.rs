//! Files into [`wayfield`] grids, and fields and routes back into files.
//!
//! A [`Map`] is a grid with its [`Coordinates`]. It finds the cells of a [`Place`], and saves a
//! [`Product`] in the format that a file's extension names.
//!
//! ```
//! use wayfield_io::{Map, Options, Product, Values};
//!
//! # let folder = tempfile::tempdir()?;
//! # let (dungeon, picture) = (folder.path().join("dungeon.txt"), folder.path().join("field.png"));
//! # std::fs::write(&dungeon, "S.#\n...\n")?;
//! let mut options = Options::default();
//! options.map = Some(dungeon);
//! let map = Map::read(&options)?;
//! let places = map.places("S")?.found;
//! let field = map.grid().field_from(places.iter().map(|place| place.source())).solve()?;
//! assert_eq!(field.distances()[5], 3.0);
//! map.save(picture, Product::Field(Values::Distance(field.distances()), &places))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod coordinates;
mod error;
mod input;
mod map;
mod message;
mod number;
mod options;
mod parallel;
mod picture;
mod places;
mod read;
mod rule_value;
mod text;
mod write;

pub use coordinates::{Coordinates, Seam};
pub use error::{Error, ErrorKind, Result, printable};
pub use map::Map;
#[cfg(feature = "bindings")]
pub use map::bindings;
pub use message::{Hint, Message, Wording};
pub use number::rounded;
pub use options::Options;
pub use places::{Place, Places};
pub use read::{Info, Query, Scenario, TextGrid};
pub use rule_value::RuleValue;
pub use write::{Format, Kind, Product, Staged, Trip, Values};
