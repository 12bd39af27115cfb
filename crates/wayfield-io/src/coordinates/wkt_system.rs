//! What a tree of WKT means: its unit, its datum, and the whole system as PROJ text.
//!
//! WKT 1, WKT 2 and Esri's dialect all come out as the same PROJ text, so that is what is compared.

use super::proj_text::{self, Refusal, parameter};
use super::units::{self, Unit};
use super::wkt::{Node, plain};
use super::wkt_projection;
use crate::error::quoted;

const PROJECTED: &str = "PROJCS PROJCRS PROJECTEDCRS";
const GEOGRAPHIC: &str = "GEOGCS GEOGCRS GEOGRAPHICCRS GEODCRS GEODETICCRS";
const BASE: &str = "GEOGCS BASEGEOGCRS BASEGEODCRS";
const LOCAL: &str = "LOCAL_CS ENGCRS ENGINEERINGCRS";
const VERTICAL: &str = "VERT_CS VERTCS VERTCRS VERTICALCRS";
const DATUM: &str = "DATUM GEODETICDATUM TRF ENSEMBLE";
/// The meridian of Paris, as the few programs that follow the standard write it in WKT 1.
const PARIS_IN_GRADS: f64 = 2.596_921_3;

/// The part of a definition that gives x and y.
#[derive(Clone, Copy)]
pub(super) struct System<'a> {
    /// The system with any shift to WGS 84 that is bound to it.
    pub whole: &'a Node<'a>,
    pub node: &'a Node<'a>,
}

impl<'a> System<'a> {
    pub fn of(root: &'a Node<'a>) -> Self {
        let first = |node: &'a Node<'a>| match node.is("COMPD_CS COMPOUNDCRS") {
            true => node.children().next().unwrap_or(node),
            false => node,
        };
        let whole = first(root);
        let source = whole.child("SOURCECRS").and_then(|source| source.children().next());
        Self { whole, node: source.map_or(whole, first) }
    }

    fn is_geographic(self) -> bool {
        let is_cartesian = self.node.child("CS").is_some_and(|it| plain(it.name()) == "cartesian");
        self.node.is(GEOGRAPHIC) && !is_cartesian
    }

    /// The node that holds the datum.
    fn base(self) -> &'a Node<'a> {
        self.node.child(BASE).unwrap_or(self.node)
    }

    pub fn datum_node(self) -> Option<&'a Node<'a>> {
        self.base().child(DATUM)
    }

    /// The datum's name, as all dialects spell it.
    pub fn datum_name(self) -> String {
        plain(self.datum_node().map_or("", Node::name).trim_start_matches("D_"))
    }

    /// The unit of x and y.
    pub fn unit(self) -> Unit {
        match self.node.unit_size() {
            radians if self.is_geographic() => Unit::Angle(radians.map_or(1.0, units::degrees)),
            Some(metres) if self.node.is(PROJECTED) || self.node.is(LOCAL) => Unit::Length(metres),
            _ => Unit::Unknown,
        }
    }

    /// The EPSG code of the datum, which may go by its name. It must have that datum's ellipsoid.
    pub fn datum(self) -> Option<u32> {
        let (node, (major, minor)) = (self.datum_node()?, self.semi_axes()?);
        let by_system = || proj_core::lookup_datum_code_for_crs(self.base().code()?);
        // Esri gives a datum one name whatever its meridian, and EPSG adds the meridian's to it.
        let meridian = self.base().child("PRIMEM").filter(|it| it.number(1) != Some(0.0));
        let in_full = meridian.map(|it| format!("{} {}", self.datum_name(), it.name()));
        let names = [in_full.as_deref(), Some(node.name())];
        let by_name =
            || names.into_iter().flatten().find_map(proj_core::lookup_datum_code_for_name);
        let code = node.code().or_else(by_name).or_else(by_system)?;
        let listed = proj_core::lookup_datum_epsg(code).map(|datum| datum.ellipsoid());
        let fits = |it: proj_core::Ellipsoid| {
            (it.semi_major_axis() - major).abs() + (it.b() - minor).abs() < 1.0
        };
        listed.is_none_or(fits).then_some(code)
    }

    pub fn semi_axes(self) -> Option<(f64, f64)> {
        semi_axes(self.datum_node()?.child("SPHEROID ELLIPSOID")?)
    }

    /// The system as PROJ text.
    pub fn to_proj(self) -> Result<String, Refusal> {
        let is_projected = self.node.is(PROJECTED);
        if !is_projected && !self.is_geographic() || self.node.child("DERIVINGCONVERSION").is_some()
        {
            return Err("it is neither a geographic nor a projected system".into());
        }
        let spelt_out = self.projection().and_then(|it| Ok(format!("{it} {}", self.earth()?)));
        // GDAL adds PROJ text where WKT 1 cannot say it all, and that text then rules.
        let is_proj_text = |node: &&Node| node.is("EXTENSION") && node.name() == "PROJ4";
        let Some(text) = self.node.children().find(is_proj_text).and_then(|it| it.value(1)) else {
            return spelt_out;
        };
        if !is_projected || !wkt_projection::is_known(self.node) {
            return Ok(text.into());
        }
        let spelt_out = spelt_out?;
        let is_contradicted = |name: &&str| {
            parameter(text, "zone").is_none() && !proj_text::agree_on(name, text, &spelt_out)
        };
        match ["lat_0", "lon_0", "k", "x_0", "y_0"].into_iter().find(is_contradicted) {
            Some(name) => Err(format!("its parameters and its PROJ text differ in {name}")),
            None => Ok(text.into()),
        }
    }

    fn projection(self) -> Result<String, Refusal> {
        let Unit::Length(metres) = self.unit() else {
            let is_plain = self.is_geographic() && self.axes().is_none();
            return is_plain.then(|| "+proj=longlat".into()).ok_or("its axes are not known".into());
        };
        let degrees = self.base().unit_size().map_or(1.0, units::degrees);
        let text = wkt_projection::to_proj(self.node, metres, degrees)?;
        Ok(format!("{} +to_meter={metres}", self.with_axes(text)))
    }

    /// The ellipsoid, the prime meridian and any shift, as PROJ text.
    fn earth(self) -> Result<String, Refusal> {
        let (major, minor) = self.semi_axes().ok_or("it has no ellipsoid")?;
        let mut text = format!("+a={major} +b={minor}");
        if let Some(node) = self.base().child("PRIMEM PRIMEMERIDIAN") {
            let value = node.number(1).ok_or("its prime meridian is not a number")?;
            // In WKT 1, GDAL and Esri give it in degrees, even where the unit is the grad.
            let in_degrees = self.base().is("GEOGCS") && (value - PARIS_IN_GRADS).abs() > 1e-6;
            let radians = node.unit_size().or(self.base().unit_size().filter(|_| !in_degrees));
            text += &format!(" +pm={}", value * radians.map_or(1.0, units::degrees));
        }
        if let Some(terms) = self.shift()? {
            if terms != [0.0; 7] && self.datum() == Some(6326) {
                return Err("its datum is WGS 84, but has a shift to WGS 84".into());
            }
            text += &format!(" +towgs84={}", terms.map(|term| term.to_string()).join(","));
        }
        Ok(text)
    }

    /// The seven terms of the shift to WGS 84 that the text gives itself.
    pub fn shift(self) -> Result<Option<[f64; 7]>, Refusal> {
        const TERMS: [&str; 7] = [
            "xaxistranslation",
            "yaxistranslation",
            "zaxistranslation",
            "xaxisrotation",
            "yaxisrotation",
            "zaxisrotation",
            "scaledifference",
        ];
        let (mut terms, unknown) = ([0.0; 7], || "its shift to WGS 84 is not understood");
        if let Some(node) = self.datum_node().and_then(|datum| datum.child("TOWGS84")) {
            for at in 0..node.values().count().max(3) {
                *terms.get_mut(at).ok_or_else(unknown)? = node.number(at).ok_or_else(unknown)?;
            }
            return Ok(Some(terms));
        }
        let Some(node) = self.whole.child("ABRIDGEDTRANSFORMATION") else { return Ok(None) };
        let target = self.whole.child("TARGETCRS").ok_or_else(unknown)?;
        let method = plain(node.child("METHOD").ok_or_else(unknown)?.name());
        if node.child("PARAMETERFILE").is_some() && self.datum().is_some() {
            // Grid files are never read, so the datum's other shifts stand in.
            return Ok(None);
        }
        let is_helmert = ["geocentrictranslations", "positionvector", "coordinateframe"]
            .iter()
            .any(|start| method.starts_with(start));
        if !is_helmert
            || System::of(target.children().next().unwrap_or(target)).datum() != Some(6326)
        {
            return Err(unknown().into());
        }
        for term in node.children().filter(|child| child.is("PARAMETER")) {
            let at = TERMS.iter().position(|&name| name == plain(term.name()));
            let (at, value) = at.zip(term.number(1)).ok_or_else(|| {
                format!("the parameter {} of its shift is not understood", quoted(term.name()))
            })?;
            terms[at] = match at {
                3..6 if method.starts_with("coordinateframe") => -value,
                6 => (value - 1.0) * 1e6,
                _ => value,
            };
        }
        Ok(Some(terms))
    }

    /// PROJ text with the directions of the system's axes, if it gives none of its own.
    pub fn with_axes(self, text: String) -> String {
        match self.axes().filter(|_| parameter(&text, "axis").is_none()) {
            Some(axes) => format!("{text} +axis={axes}"),
            None => text,
        }
    }

    /// PROJ's letters for the axes, if one of them runs west or south.
    ///
    /// As in GDAL, x is the easting where the axes are north and east in either order. The axes of
    /// a polar system both run north or both south, and are the usual ones too.
    pub fn axes(self) -> Option<String> {
        let axes = self.node.children().filter(|child| child.is("AXIS"));
        let mut ways = axes.map(|axis| plain(axis.value(1)?).chars().next());
        let (first, second) = (ways.next()??, ways.next()??);
        let is_unusual = first != second && [first, second].iter().any(|c| "ws".contains(*c));
        is_unusual.then(|| format!("{first}{second}u"))
    }
}

/// The semi-axes of an ellipsoid, in metres.
pub(super) fn semi_axes(node: &Node) -> Option<(f64, f64)> {
    let (major, inverse) = (node.number(1)? * node.unit_size().unwrap_or(1.0), node.number(2)?);
    Some((major, if inverse == 0.0 { major } else { major - major / inverse }))
}

/// The unit of heights in metres, if a definition has a vertical system.
pub(super) fn height_unit(root: &Node) -> Option<f64> {
    root.find(&|node| node.is(VERTICAL))?.unit_size()
}
