//! Reads well-known text (WKT): what `proj4wkt` makes of it, and the parts that it leaves out.

use super::proj_text::{parameter, without};
use super::units::{self, Unit};

/// No real definition nests deeper. The parsers recurse, so their depth must be bounded.
const MAX_DEPTH: usize = 16;
/// The meridian of Paris, as the few programs that follow the standard write it.
const PARIS_IN_GRADS: f64 = 2.596_921_3;

/// Whether the text is safe to give to a parser.
pub(super) fn is_shallow(wkt: &str) -> bool {
    let mut depth = 0usize;
    wkt.bytes().all(|byte| {
        depth += usize::from(b"[({".contains(&byte));
        depth = depth.saturating_sub(usize::from(b"])}".contains(&byte)));
        depth <= MAX_DEPTH
    })
}

/// The same text with no space outside quotes, with keywords in upper case, and square brackets.
pub(super) fn normalised(wkt: &str) -> String {
    let mut in_quotes = false;
    let normal = |c: char| {
        in_quotes ^= c == '"';
        match c {
            _ if in_quotes => Some(c),
            '(' => Some('['),
            ')' => Some(']'),
            _ => (!c.is_whitespace()).then(|| c.to_ascii_uppercase()),
        }
    };
    wkt.chars().filter_map(normal).collect()
}

/// The first node with one of these keywords, from the keyword to its closing bracket.
pub(super) fn node<'a>(wkt: &'a str, keywords: &[&str]) -> Option<&'a str> {
    let starts = wkt.match_indices('[').filter_map(|(at, _)| {
        let start = wkt[..at].trim_end_matches(|c: char| c.is_ascii_uppercase() || c == '_').len();
        keywords.contains(&&wkt[start..at]).then_some(start)
    });
    let rest = &wkt[starts.into_iter().next()?..];
    let (mut depth, mut in_quotes) = (0, false);
    let end = rest.find(|c| {
        in_quotes ^= c == '"';
        depth += i32::from(!in_quotes && c == '[') - i32::from(!in_quotes && c == ']');
        depth == 0 && c == ']'
    })?;
    Some(&rest[..=end])
}

/// The part of a compound system that gives x and y, or else the whole text.
pub(super) fn horizontal(wkt: &str) -> &str {
    let systems = ["PROJCS", "GEOGCS", "PROJCRS", "GEOGCRS", "GEODCRS", "BOUNDCRS", "LOCAL_CS"];
    node(wkt, &systems).unwrap_or(wkt)
}

/// The unit of heights in metres, if the text has a vertical system.
pub(super) fn height_unit(wkt: &str) -> Option<f64> {
    last_unit(node(wkt, &["VERT_CS", "VERTCS", "VERTCRS", "VERTICALCRS"])?, "UNIT[")
}

/// The name of the outermost node.
pub(super) fn name(wkt: &str) -> Option<&str> {
    wkt.split_once('[')?.1.split('"').nth(1)
}

/// The EPSG code that the outermost node gives itself.
pub(super) fn code(wkt: &str) -> Option<u32> {
    ["AUTHORITY[\"EPSG\",", "ID[\"EPSG\","].into_iter().find_map(|marker| {
        wkt.rsplit_once(marker)?.1.strip_suffix("]]")?.trim_matches('"').parse().ok()
    })
}

/// The number in `"name",1.5]`.
pub(super) fn value(node: &str) -> Option<f64> {
    node.splitn(3, '"').nth(2)?.split([',', ']']).nth(1)?.trim().parse().ok()
}

/// The unit of x and y in a horizontal system.
pub(super) fn unit(wkt: &str) -> Unit {
    let wkt = node(wkt, &["SOURCECRS"]).map_or(wkt, |source| &source["SOURCECRS[".len()..]);
    if wkt.starts_with("GEOG") || wkt.starts_with("GEODCRS") && wkt.contains("CS[ELLIPSOIDAL") {
        let radians = last_unit(wkt, "ANGLEUNIT[").or_else(|| last_unit(wkt, ",UNIT["));
        return Unit::Angle(radians.map_or(1.0, units::degrees));
    }
    let is_flat = ["PROJ", "LOCAL_CS", "ENGCRS"].iter().any(|keyword| wkt.starts_with(keyword));
    last_unit(wkt, "UNIT[").filter(|_| is_flat).map_or(Unit::Unknown, Unit::Length)
}

fn last_unit(wkt: &str, keyword: &str) -> Option<f64> {
    value(wkt.rsplit_once(keyword)?.1).filter(|size| size.is_normal() && *size > 0.0)
}

/// A horizontal system as PROJ text.
pub(super) fn to_proj(wkt: &str) -> Option<String> {
    // GDAL adds PROJ text where WKT 1 cannot say it all, and that text then rules.
    if let Some(text) =
        node(wkt, &["EXTENSION"]).and_then(|it| it.strip_prefix("EXTENSION[\"PROJ4\",\""))
    {
        return Some(text.trim_end_matches(['"', ']']).into());
    }
    let mut text = proj4wkt::wkt_to_projstring(wkt).ok()?;
    // In WKT 1, GDAL and Esri give the prime meridian in degrees, even where the unit is the grad.
    let meridian = node(wkt, &["PRIMEM"]).filter(|_| wkt.contains("GEOGCS[")).and_then(value);
    if let Some(degrees) = meridian.filter(|&it| it != 0.0 && (it - PARIS_IN_GRADS).abs() > 1e-6) {
        text = format!("{} +pm={degrees}", without(&text, &["pm"]));
    }
    Some(with_axes(text, wkt))
}

/// PROJ text with the directions of the axes in `wkt`, if it gives none of its own.
pub(super) fn with_axes(proj_text: String, wkt: &str) -> String {
    match axes(wkt).filter(|_| parameter(&proj_text, "axis").is_none()) {
        Some(axes) => format!("{proj_text} +axis={axes}"),
        None => proj_text,
    }
}

/// PROJ's letters for the axes, if one of them runs west or south.
///
/// As in GDAL, x is the easting where the axes are north and east in either order. The axes of a
/// polar system both run north or both south, and are the usual ones too.
pub(super) fn axes(wkt: &str) -> Option<String> {
    let direction = |axis: &str| axis.split_once("\",")?.1.chars().next();
    let mut directions = wkt.rsplit("AXIS[").take(wkt.matches("AXIS[").count()).map(direction);
    let (second, first) = (directions.next()??, directions.next()??);
    let is_unusual = first != second && [first, second].iter().any(|c| "WS".contains(*c));
    is_unusual.then(|| format!("{first}{second}u").to_lowercase())
}

/// Whether two projections have the same parameters, in any order.
pub(super) fn same_numbers(wkt: &str, other: &str) -> bool {
    let numbers = |wkt: &str| {
        wkt.split("PARAMETER[").skip(1).filter_map(value).filter(|&v| v != 0.0).collect::<Vec<_>>()
    };
    let (own, other) = (numbers(wkt), numbers(other));
    let within = |these: &[f64], those: &[f64]| {
        these.iter().all(|a| those.iter().any(|b| (a / b - 1.0).abs() < 1e-9))
    };
    within(&own, &other) && within(&other, &own)
}
