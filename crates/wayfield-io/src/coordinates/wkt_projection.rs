//! The projections and the parameters of WKT, by their names in WKT 1, WKT 2 and Esri's dialect.
//!
//! Names are written as [`plain`] makes them. A parameter that its projection does not take is
//! refused, unless it has the value that changes nothing.

use std::collections::BTreeMap;

use super::proj_text::{Refusal, default_value, is_close};
use super::units;
use super::wkt::{Node, plain};
use crate::error::quoted;

/// A key for each parameter, which is mostly PROJ's name for it, and its names in WKT.
#[rustfmt::skip]
const PARAMETERS: [(&str, &str); 18] = [
    ("lat_0", "latitudeoforigin latitudeofcenter latitudeofnaturalorigin latitudeofprojectioncentre latitudeoftopocentricorigin"),
    ("lat_f", "latitudeoffalseorigin"),
    ("lon_0", "centralmeridian longitudeofcenter longitudeoforigin longitudeofnaturalorigin longitudeoffalseorigin longitudeofprojectioncentre longitudeoftopocentricorigin"),
    ("lat_1", "standardparallel1 latitudeof1ststandardparallel latitudeofstandardparallel pseudostandardparallel1 latitudeofpseudostandardparallel latitudeofpoint1 latitudeof1stpoint"),
    ("lat_2", "standardparallel2 latitudeof2ndstandardparallel latitudeofpoint2 latitudeof2ndpoint"),
    ("lon_1", "longitudeofpoint1 longitudeof1stpoint"),
    ("lon_2", "longitudeofpoint2 longitudeof2ndpoint"),
    ("alpha", "azimuth azimuthofinitialline azimuthatprojectioncentre colatitudeofconeaxis"),
    ("gamma", "rectifiedgridangle anglefromrectifiedtoskewgrid xyplanerotation"),
    ("k", "scalefactor scalefactoratnaturalorigin scalefactoroninitialline scalefactoratprojectioncentre scalefactoronpseudostandardparallel ellipsoidscalingfactor"),
    ("k_x", "xscale"),
    ("k_y", "yscale"),
    ("x_0", "falseeasting eastingatfalseorigin eastingatprojectioncentre"),
    ("y_0", "falsenorthing northingatfalseorigin northingatprojectioncentre"),
    ("h", "height satelliteheight viewpointheight projectionplaneoriginheight"),
    ("h_0", "ellipsoidalheightoftopocentricorigin"),
    ("sphere", "auxiliaryspheretype"),
    ("option", "option"),
];

const OBLIQUE: &str = "lat_0 lonc=lon_0 alpha gamma k";
const CONIC: &str = "lat_0 lat_0=lat_f lon_0 lat_1 lat_2";

/// PROJ's words for a projection, its parameters beyond the false origin, and its names in WKT.
/// A parameter is a key, or `name=key` where PROJ has another name for it here.
#[rustfmt::skip]
const METHODS: [(&str, &str, &str); 46] = [
    ("tmerc", "lat_0 lon_0 k", "transversemercator transversemercator3d transversemercatorcomplex gausskruger"),
    ("tmerc +axis=wsu", "lat_0 lon_0 k", "transversemercatorsouthorientated"),
    ("lcc", "lat_0 lat_1=lat_0 lon_0 k", "lambertconformalconic1sp lambertconicconformal1sp"),
    ("lcc", "lat_0=lat_f lat_1=lat_0 lon_0 k", "lambertconicconformal1spvariantb"),
    ("lcc", "lat_0 lat_0=lat_f lon_0 lat_1 lat_2 k", "lambertconformalconic lambertconformalconic2sp lambertconicconformal2sp lambertconicconformal2spmichigan"),
    ("lcc", CONIC, "lambertconformalconic2spbelgium lambertconicconformal2spbelgium"),
    ("aea", CONIC, "albers albersconicequalarea albersequalarea"),
    ("eqdc", CONIC, "equidistantconic"),
    ("laea", "lat_0 lon_0", "lambertazimuthalequalarea"),
    ("laea +R_A", "lat_0 lon_0", "lambertazimuthalequalareaspherical"),
    ("aeqd", "lat_0 lon_0", "azimuthalequidistant modifiedazimuthalequidistant"),
    ("aeqd +guam", "lat_0 lon_0", "guamprojection"),
    ("merc", "lon_0 k", "mercator1sp mercatorvarianta"),
    ("merc", "lon_0 lat_ts=lat_1", "mercator mercator2sp mercatorvariantb"),
    ("webmerc", "lon_0", "popularvisualisationpseudomercator mercatorauxiliarysphere"),
    ("omerc +no_uoff", OBLIQUE, "hotineobliquemercator hotineobliquemercatorvarianta hotineobliquemercatorazimuthnaturalorigin rectifiedskeworthomorphicnaturalorigin"),
    ("omerc", OBLIQUE, "hotineobliquemercatorazimuthcenter hotineobliquemercatorvariantb rectifiedskeworthomorphiccenter obliquemercator"),
    ("omerc", "lat_0 lat_1 lon_1 lat_2 lon_2 k", "hotineobliquemercatortwopointnaturalorigin"),
    ("somerc", "lat_0 lon_0 k", "swissobliquecylindrical"),
    ("labrd", "lat_0 lon_0 azi=alpha k", "labordeobliquemercator"),
    ("stere", "lat_0 lon_0 k", "stereographic polarstereographicvarianta"),
    ("stere", "lat_ts=lat_0 lon_0 k", "polarstereographic"),
    ("stere", "lat_ts=lat_1 lon_0", "polarstereographicvariantb stereographicnorthpole stereographicsouthpole"),
    ("sterea", "lat_0 lon_0 k", "obliquestereographic doublestereographic"),
    ("krovak", "lat_0 lon_0 alpha lat_ts=lat_1 k", "krovak krovaknorthorientated"),
    ("mod_krovak", "lat_0 lon_0 alpha lat_ts=lat_1 k", "krovakmodifiednorthorientated"),
    ("cass", "lat_0 lon_0", "cassini cassinisoldner"),
    ("cass +hyperbolic", "lat_0 lon_0", "hyperboliccassinisoldner"),
    ("poly", "lat_0 lon_0", "polyconic americanpolyconic"),
    ("col_urban", "lat_0 lon_0 h_0=h", "colombiaurban igacplanocartesiano"),
    ("eqc", "lat_0 lon_0 lat_ts=lat_1", "equirectangular platecarree equidistantcylindrical equidistantcylindricalspherical equidistantcylindricalellipsoidal"),
    ("cea", "lon_0 lat_ts=lat_1", "cylindricalequalarea lambertcylindricalequalarea behrmann"),
    ("cea +R_A", "lon_0 lat_ts=lat_1", "lambertcylindricalequalareaspherical"),
    ("mill +R_A", "lon_0", "millercylindrical"),
    ("ortho", "lat_0 lon_0 alpha k", "orthographic localorthographic local"),
    ("ortho +f=0", "lat_0 lon_0", "orthographicspherical"),
    ("geos +sweep=x", "lon_0 h", "geostationarysatellitesweepx"),
    ("wag4", "lon_0", "wagneriv"),
    ("wag5", "lon_0", "wagnerv"),
    ("gnom", "lat_0 lon_0", "gnomonic"),
    ("geos", "lon_0 h", "geostationarysatellite geostationarysatellitesweepy"),
    ("nsper", "lat_0 lon_0 h", "verticalperspective verticalnearsideperspective"),
    ("moll", "lon_0", "mollweide"),
    ("robin", "lon_0", "robinson"),
    ("sinu", "lon_0", "sinusoidal"),
    ("eqearth", "lon_0", "equalearth"),
];

/// The values of parameters in metres and degrees, each with its name in the text.
type Values<'a> = BTreeMap<&'static str, (f64, &'a str)>;

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|it| it == name)
}

/// The node that holds a projected system's method and parameters.
fn conversion<'a>(system: &'a Node<'a>) -> &'a Node<'a> {
    system.child("CONVERSION").unwrap_or(system)
}

fn method_name<'a>(system: &'a Node<'a>) -> &'a str {
    conversion(system).child("PROJECTION METHOD").map_or("", Node::name)
}

/// Whether a projected system's method is in the table.
pub(super) fn is_known(system: &Node) -> bool {
    let name = plain(method_name(system));
    METHODS.iter().any(|method| is_among(&name, method.2))
}

/// A system's projection as PROJ text. Its parameters are by default in units of these sizes.
pub(super) fn to_proj(system: &Node, metres: f64, degrees: f64) -> Result<String, Refusal> {
    let name = plain(method_name(system));
    let &(words, taken, _) = METHODS
        .iter()
        .find(|method| is_among(&name, method.2))
        .ok_or_else(|| format!("its projection {} is not known", quoted(method_name(system))))?;
    let mut values = values(conversion(system), metres, degrees)?;
    let mut text = format!("+proj={words}{}", implied(&name, words, &mut values)?);
    let pairs = || {
        let all = taken.split(' ').chain(["x_0", "y_0"]);
        all.map(|it| it.split_once('=').unwrap_or((it, it)))
    };
    for (&key, &(value, name)) in &values {
        let names: Vec<_> = pairs().filter(|pair| pair.1 == key).collect();
        if names.is_empty() && !is_close(key, value, default_value(key)) {
            return Err(format!("its projection has no use for the parameter {}", quoted(name)));
        }
        text.extend(names.iter().map(|(name, _)| format!(" +{name}={value}")));
    }
    Ok(text)
}

fn values<'a>(conversion: &Node<'a>, metres: f64, degrees: f64) -> Result<Values<'a>, Refusal> {
    let mut values = Values::new();
    for node in conversion.children().filter(|child| child.is("PARAMETER PARAMETERFILE")) {
        let (name, size) = (plain(node.name()), node.unit_size());
        let refusal = |why| format!("its parameter {} {why}", quoted(node.name()));
        let found = PARAMETERS.iter().find(|parameter| is_among(&name, parameter.1));
        let &(key, _) = found.ok_or_else(|| refusal("is not understood"))?;
        let factor = match key {
            "x_0" | "y_0" | "h" | "h_0" => size.unwrap_or(metres),
            "k" | "k_x" | "k_y" | "sphere" | "option" => size.unwrap_or(1.0),
            _ => size.map_or(degrees, units::degrees),
        };
        let value = node.number(1).ok_or_else(|| refusal("is not a number"))? * factor;
        if values.insert(key, (value, node.name())).is_some_and(|old| old.0 != value) {
            return Err(refusal("has two values"));
        }
    }
    Ok(values)
}

/// PROJ text for what a method implies and no parameter states. It takes the values that it uses.
fn implied(name: &str, words: &str, values: &mut Values) -> Result<String, Refusal> {
    let get = |key| values.get(key).map(|value| value.0);
    let is_esri = values.values().any(|value| value.1 == "False_Easting");
    Ok(match (name, get("lat_0"), get("lat_1")) {
        (_, Some(_), _) if get("lat_f").is_some() && !name.ends_with("variantb") => {
            return Err("it has two latitudes of origin".into());
        }
        ("polarstereographic", Some(latitude), _)
            if latitude.abs() != 90.0 && get("k").is_some_and(|scale| scale != 1.0) =>
        {
            return Err("it has both a scale factor and a latitude of true scale".into());
        }
        ("polarstereographic", Some(latitude), _)
        | (
            "polarstereographicvariantb" | "stereographicnorthpole" | "stereographicsouthpole",
            _,
            Some(latitude),
        ) => format!(" +lat_0={}", 90f64.copysign(latitude)),
        ("polarstereographicvarianta" | "stereographic", Some(pole @ (90.0 | -90.0)), _) => {
            format!(" +lat_ts={pole}")
        }
        // Some writers repeat the one standard parallel.
        ("lambertconformalconic1sp", Some(origin), _) => {
            values.retain(|key, value| !matches!(*key, "lat_1" | "lat_2") || value.0 != origin);
            String::new()
        }
        ("behrmann", _, None) => " +lat_ts=30".into(),
        // Esri's is on a sphere, unless it is called "Local".
        ("orthographic", ..) if is_esri => " +f=0".into(),
        // Esri turns and mirrors the axes by parameters, and the others by `AXIS`.
        ("krovak", ..) if get("k_x").is_some() => {
            let turn = ["k_x", "k_y", "gamma"].map(|key| values.remove(key).map(|value| value.0));
            match turn {
                [Some(1.0), Some(1.0), Some(0.0)] => " +axis=swu".into(),
                [Some(-1.0), Some(1.0), Some(90.0)] => String::new(),
                _ => return Err("its axes are turned in a way that is not understood".into()),
            }
        }
        _ => match (get("alpha"), get("gamma")) {
            (Some(azimuth), None) if words.starts_with("omerc") => format!(" +gamma={azimuth}"),
            _ => String::new(),
        },
    })
}
