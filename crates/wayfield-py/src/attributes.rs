//! The attributes of places, to and from Python's own values.

use std::sync::Arc;

use pyo3::prelude::*;
use wayfield_io::Attribute;

/// The attributes of one place, each with its name.
pub(crate) type Attributes = Vec<(String, Value)>;

/// An attribute that is not null. Python's `bool` is also an `int`, so it is tried first.
#[derive(Clone, FromPyObject, IntoPyObject)]
pub(crate) enum Value {
    Bool(bool),
    Integer(i64),
    Real(f64),
    Text(String),
}

pub(crate) fn to_python(attributes: &[(Arc<str>, Attribute)]) -> Attributes {
    let value = |attribute: &Attribute| match *attribute {
        Attribute::Bool(value) => Value::Bool(value),
        Attribute::Integer(value) => Value::Integer(value),
        Attribute::Real(value) => Value::Real(value),
        _ => Value::Text(attribute.to_string()),
    };
    attributes.iter().map(|(name, attribute)| (name.to_string(), value(attribute))).collect()
}

pub(crate) fn from_python(attributes: &Attributes) -> Vec<(Arc<str>, Attribute)> {
    let attribute = |value| match value {
        Value::Bool(value) => Attribute::Bool(value),
        Value::Integer(value) => Attribute::Integer(value),
        Value::Real(value) => Attribute::Real(value),
        Value::Text(text) => Attribute::Text(text),
    };
    attributes
        .iter()
        .map(|(name, value)| (name.as_str().into(), attribute(value.clone())))
        .collect()
}
