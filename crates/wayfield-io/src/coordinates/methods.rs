//! Spells out a projection that has no EPSG code: from GeoKeys to PROJ text, and from that to WKT.

use std::fmt::Write;

use geotiff_core::geokeys::{GEODETIC_DATUM, GEOGRAPHIC_TYPE, PROJ_COORD_TRANS, PROJECTION};

use super::keys::GeoKeys;
use super::proj_text::{number, parameter, without};
use super::projection::Projection;
use super::units::Unit;
use super::wkt::Node;
use super::{epsg, wkt_system};

const PRIME_MERIDIAN: u16 = 2051;
const ELLIPSOID: u16 = 2056;
const SEMI_MAJOR: u16 = 2057;
const SEMI_MINOR: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const AZIMUTH_UNIT: u16 = 2060;
const PRIME_MERIDIAN_LONGITUDE: u16 = 2061;
const TO_WGS84: u16 = 2062;
const GREENWICH: u16 = 8901;
const POLAR_STEREOGRAPHIC: u16 = 15;

/// A parameter's PROJ name, its WKT name, and the keys that may hold it.
type Parameter = (&'static str, &'static str, &'static [u16]);

const LAT_0: Parameter = ("lat_0", "latitude_of_origin", &[3081, 3085, 3089]);
const LON_0: Parameter = ("lon_0", "central_meridian", &[3080, 3084, 3088, 3095]);
const LAT_1: Parameter = ("lat_1", "standard_parallel_1", &[3078]);
const LAT_2: Parameter = ("lat_2", "standard_parallel_2", &[3079]);
const LAT_TS: Parameter = ("lat_ts", "standard_parallel_1", &[3078]);
const SCALE: Parameter = ("k", "scale_factor", &[3092, 3093]);
const X_0: Parameter = ("x_0", "false_easting", &[3082, 3086, 3090]);
const Y_0: Parameter = ("y_0", "false_northing", &[3083, 3087, 3091]);
const OBLIQUE: [Parameter; 5] = [
    ("lat_0", "latitude_of_center", LAT_0.2),
    ("lonc", "longitude_of_center", LON_0.2),
    ("alpha", "azimuth", &[3094]),
    ("gamma", "rectified_grid_angle", &[3096]),
    SCALE,
];

/// GeoTIFF's code, PROJ's words and WKT's name, and the parameters beyond the false origin.
const METHODS: [(u16, &str, &str, &[Parameter]); 23] = [
    (1, "tmerc", "Transverse_Mercator", &[LAT_0, LON_0, SCALE]),
    (3, "omerc +no_uoff", "Hotine_Oblique_Mercator", &OBLIQUE),
    (7, "merc", "Mercator_1SP", &[LON_0, SCALE]),
    (7, "merc", "Mercator_2SP", &[LON_0, LAT_TS]),
    (9, "lcc", "Lambert_Conformal_Conic_1SP", &[LAT_0, ("lat_1", "", LAT_0.2), LON_0, SCALE]),
    (8, "lcc", "Lambert_Conformal_Conic_2SP", &[LAT_0, LON_0, LAT_1, LAT_2]),
    (10, "laea", "Lambert_Azimuthal_Equal_Area", &[LAT_0, LON_0]),
    (11, "aea", "Albers_Conic_Equal_Area", &[LAT_0, LON_0, LAT_1, LAT_2]),
    (12, "aeqd", "Azimuthal_Equidistant", &[LAT_0, LON_0]),
    (13, "eqdc", "Equidistant_Conic", &[LAT_0, LON_0, LAT_1, LAT_2]),
    (14, "stere", "Stereographic", &[LAT_0, LON_0, SCALE]),
    (
        15,
        "stere",
        "Polar_Stereographic",
        &[("lat_ts", LAT_0.1, LAT_0.2), ("lat_0", "", &[]), LON_0, SCALE],
    ),
    (16, "sterea", "Oblique_Stereographic", &[LAT_0, LON_0, SCALE]),
    (17, "eqc", "Equirectangular", &[LAT_0, LON_0, LAT_TS]),
    (18, "cass", "Cassini_Soldner", &[LAT_0, LON_0]),
    (19, "gnom", "Gnomonic", &[LAT_0, LON_0]),
    (21, "ortho", "Orthographic", &[LAT_0, LON_0]),
    (22, "poly", "Polyconic", &[LAT_0, LON_0]),
    (23, "robin", "Robinson", &[LON_0]),
    (24, "sinu", "Sinusoidal", &[LON_0]),
    (27, "tmerc +axis=wsu", "Transverse_Mercator_South_Orientated", &[LAT_0, LON_0, SCALE]),
    (28, "cea", "Cylindrical_Equal_Area", &[LON_0, LAT_TS]),
    (9815, "omerc", "Hotine_Oblique_Mercator_Azimuth_Center", &OBLIQUE),
];

/// PROJ text for the system that a GeoTIFF spells out in its keys.
pub(super) fn from_keys(keys: &GeoKeys) -> Option<String> {
    let datum = datum_text(keys)?;
    let metres = match keys.unit() {
        Unit::Angle(_) => return Some(format!("+proj=longlat {datum}")),
        Unit::Length(metres) => metres,
        _ if keys.code(geotiff_core::geokeys::PROJ_LINEAR_UNITS).is_some() => return None,
        _ => 1.0,
    };
    let text = match (keys.code(PROJ_COORD_TRANS), keys.code(PROJECTION)) {
        (None, Some(code @ 16001..=16060)) => format!("+proj=utm +zone={}", code - 16000),
        (None, Some(code @ 16101..=16160)) => format!("+proj=utm +zone={} +south", code - 16100),
        (code, _) => projection_text(keys, code?, metres)?,
    };
    Some(format!("{text} {datum} +to_meter={metres}"))
}

fn projection_text(keys: &GeoKeys, code: u16, metres: f64) -> Option<String> {
    let value = |parameter: &Parameter| parameter.2.iter().find_map(|&id| keys.number(id));
    // Mercator has two forms under one code, which the standard parallel tells apart.
    let mut forms = METHODS.iter().filter(|method| method.0 == code);
    let (_, name, _, parameters) =
        if value(&LAT_TS).is_some() { forms.next_back() } else { forms.next() }?;
    let mut text = format!("+proj={name}");
    if code == POLAR_STEREOGRAPHIC {
        write!(text, " +lat_0={}", 90f64.copysign(value(&LAT_0)?)).ok()?;
    }
    for parameter in parameters.iter().chain([&X_0, &Y_0]) {
        // PROJ takes metres and degrees, whatever the units.
        let factor = match parameter.0 {
            "x_0" | "y_0" => metres,
            "k" => 1.0,
            "alpha" => keys.code(AZIMUTH_UNIT).map_or(1.0, epsg::degrees),
            _ => keys.degrees(),
        };
        if let Some(value) = value(parameter) {
            write!(text, " +{}={}", parameter.0, value * factor).ok()?;
        }
    }
    Some(text)
}

/// The EPSG code of the datum that the keys name, unless they bring a shift of their own.
pub(super) fn datum(keys: &GeoKeys) -> Option<u32> {
    let by_system = || match keys.code(GEOGRAPHIC_TYPE)? {
        4326 => Some(6326),
        code => proj_core::lookup_datum_code_for_crs(code.into()).or(Some(u32::from(code) + 2000)),
    };
    let cited = || proj_core::lookup_datum_code_for_name(keys.cited("Datum")?);
    let has_own_shift = keys.code(GEOGRAPHIC_TYPE).is_none() && keys.number(TO_WGS84).is_some();
    let code = by_system().or_else(|| keys.code(GEODETIC_DATUM).map(u32::from)).or_else(cited);
    code.filter(|_| !has_own_shift)
}

/// The ellipsoid, shift and prime meridian that the keys give, as PROJ text.
fn datum_text(keys: &GeoKeys) -> Option<String> {
    if let Some(listed) = keys.code(GEOGRAPHIC_TYPE).and_then(|code| epsg::listed(code.into())) {
        return Some(epsg::datum_text(listed));
    }
    let listed = datum(keys).and_then(epsg::geographic_on).map(epsg::datum_text);
    let mut text = listed.or_else(|| ellipsoid_text(keys))?;
    let meridian = match keys.code(PRIME_MERIDIAN) {
        Some(GREENWICH) => Some(0.0),
        Some(code) => Some(epsg::listed_node("PRIMEM", code)?.number(1)?),
        None => keys.number(PRIME_MERIDIAN_LONGITUDE).map(|longitude| longitude * keys.degrees()),
    };
    if let Some(degrees) = meridian.filter(|&degrees| degrees != 0.0 && !text.contains("+pm=")) {
        write!(text, " +pm={degrees}").ok()?;
    }
    Some(text)
}

fn ellipsoid_text(keys: &GeoKeys) -> Option<String> {
    let (major, minor) = if let Some(major) = keys.number(SEMI_MAJOR) {
        let flattened =
            || Some(major - major / keys.number(INVERSE_FLATTENING).filter(|&f| f != 0.0)?);
        (major, keys.number(SEMI_MINOR).or_else(flattened).unwrap_or(major))
    } else if let Some(datum) = datum(keys).and_then(proj_core::lookup_datum_epsg) {
        (datum.ellipsoid().semi_major_axis(), datum.ellipsoid().b())
    } else {
        wkt_system::semi_axes(&epsg::listed_node("SPHEROID", keys.code(ELLIPSOID)?)?)?
    };
    let shift = keys.0.get_double(TO_WGS84).map_or(String::new(), |terms| {
        format!(" +towgs84={}", terms.iter().map(f64::to_string).collect::<Vec<_>>().join(","))
    });
    Some(format!("+a={major} +b={minor}{shift}"))
}

/// WKT for a system that is known only as PROJ text.
pub(super) fn to_wkt(text: &str, projection: &Projection, datum: Option<u32>) -> Option<String> {
    let (major, minor) = projection.axes;
    let flattening = if major == minor { 0.0 } else { major / (major - minor) };
    let shift = parameter(text, "towgs84").map_or(String::new(), |it| format!(",TOWGS84[{it}]"));
    let listed = datum.and_then(epsg::geographic_on).and_then(|it| Node::parse(it.wkt));
    let own = format!("DATUM[\"unknown\",SPHEROID[\"unknown\",{major},{flattening}]{shift}]");
    let datum = listed.as_ref().and_then(|it| it.child("DATUM")).map_or(own, Node::to_string);
    let meridian = projection.prime_meridian;
    let meridian_name = if meridian == 0.0 { "Greenwich" } else { "unknown" };
    let geographic = |degrees: f64| {
        let unit = if degrees == 1.0 { "degree" } else { "unknown" };
        format!(
            "GEOGCS[\"unknown\",{datum},PRIMEM[\"{meridian_name}\",{meridian}],UNIT[\"{unit}\",{:.16}]]",
            degrees.to_radians()
        )
    };
    let metres = match projection.unit {
        Unit::Angle(degrees) => return Some(geographic(degrees)),
        Unit::Length(metres) => metres,
        _ => 1.0,
    };
    let unit = format!("UNIT[\"{}\",{metres}]", if metres == 1.0 { "metre" } else { "unknown" });
    let body = match projection_wkt(text, metres) {
        Some(projection) => format!("{projection},{unit}"),
        // This is how GDAL writes a projection that WKT has no name for.
        None => format!(
            "PROJECTION[\"custom_proj4\"],{unit},EXTENSION[\"PROJ4\",\"{}\"]",
            text.replace('"', "")
        ),
    };
    Some(format!("PROJCS[\"unknown\",{},{body}]", geographic(1.0)))
}

/// The nodes of a projection and its parameters, if one of our methods says all that `text` does.
fn projection_wkt(text: &str, metres: f64) -> Option<String> {
    const BESIDE: [&str; 16] = [
        "datum", "ellps", "a", "b", "rf", "f", "R", "towgs84", "nadgrids", "pm", "units",
        "to_meter", "vunits", "type", "no_defs", "wktext",
    ];
    let mut text = without(text, &BESIDE).replace("+k_0=", "+k=");
    if let Some(zone) = number(&text, "zone") {
        let (lon, north) = (6.0 * zone - 183.0, if text.contains("+south") { 1e7 } else { 0.0 });
        text = format!("+proj=tmerc +lat_0=0 +lon_0={lon} +k=0.9996 +x_0=500000 +y_0={north}");
    }
    // A cone with one standard parallel has its origin there by default, and WKT wants all three.
    if let (Some("lcc"), Some(first), None) =
        (parameter(&text, "proj"), number(&text, "lat_1"), number(&text, "lat_2"))
    {
        match number(&text, "lat_0") {
            None => write!(text, " +lat_0={first}").ok()?,
            Some(origin) if origin != first => write!(text, " +lat_2={first}").ok()?,
            _ => {}
        }
    }
    METHODS.iter().find_map(|&(code, words, method, parameters)| {
        let all = || parameters.iter().chain([&X_0, &Y_0]);
        let rest = without(&text, &all().map(|parameter| parameter.0).collect::<Vec<_>>());
        let is_tangent = number(&text, "lat_1") == number(&text, "lat_0");
        if rest != format!("+proj={words}") || code == 9 && !is_tangent {
            return None;
        }
        let mut wkt = format!("PROJECTION[\"{method}\"]");
        for parameter in all().filter(|parameter| !parameter.1.is_empty()) {
            let divisor = if [X_0, Y_0].contains(parameter) { metres } else { 1.0 };
            if let Some(value) = super::proj_text::parameter(&text, parameter.0) {
                let value = value.parse::<f64>().ok()? / divisor;
                write!(wkt, ",PARAMETER[\"{}\",{value}]", parameter.1).ok()?;
            }
        }
        Some(wkt)
    })
}
