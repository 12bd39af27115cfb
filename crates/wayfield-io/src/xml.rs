//! Walks through XML one element at a time, and builds no tree. Elements go by their names without
//! a prefix, since real files often leave their namespaces undeclared.

use std::borrow::Cow;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::error::{Error, Result};
use crate::text::Text;

/// How deep elements may lie. It bounds the recursion of every reader.
const MAX_DEPTH: usize = 100;

pub(crate) struct Xml<'t> {
    text: &'t Text,
    reader: Reader<&'t [u8]>,
    /// How many elements are open.
    depth: usize,
}

pub(crate) struct Element<'t> {
    start: BytesStart<'t>,
    /// It is 1 for the root.
    depth: usize,
    text: &'t Text,
    /// The text from its start tag on.
    source: &'t str,
}

pub(crate) enum Node<'t> {
    Element(Element<'t>),
    Text(Cow<'t, str>),
}

impl<'t> Xml<'t> {
    /// Has `read` take the root element, and then checks the rest of the document.
    pub fn read<T>(
        text: &'t Text,
        read: impl FnOnce(&mut Self, &Element<'t>) -> Result<T>,
    ) -> Result<T> {
        let mut reader = Reader::from_str(text.as_str());
        let config = reader.config_mut();
        (config.expand_empty_elements, config.allow_dangling_amp) = (true, true);
        let mut xml = Self { text, reader, depth: 0 };
        let root = xml.child_at(0)?.ok_or_else(|| text.error("this is not XML"))?;
        let result = read(&mut xml, &root)?;
        match xml.child_at(0)? {
            Some(other) => Err(other.error("a second document starts here")),
            None => Ok(result),
        }
    }

    /// Returns the next child of `parent`. What was left unread of the last one is passed over.
    pub fn child(&mut self, parent: &Element) -> Result<Option<Element<'t>>> {
        self.child_at(parent.depth)
    }

    /// Does the same, for children and the text between them.
    pub fn node(&mut self, parent: &Element) -> Result<Option<Node<'t>>> {
        self.node_at(parent.depth)
    }

    /// Returns the text in an element that has just begun, without blanks around it.
    pub fn text(&mut self, element: &Element) -> Result<String> {
        let mut text = String::new();
        self.append_text(element, &mut text)?;
        Ok(text.trim().into())
    }

    fn append_text(&mut self, element: &Element, text: &mut String) -> Result<()> {
        while let Some(node) = self.node(element)? {
            match node {
                Node::Element(inner) => self.append_text(&inner, text)?,
                Node::Text(part) => text.push_str(&part),
            }
        }
        Ok(())
    }

    fn child_at(&mut self, depth: usize) -> Result<Option<Element<'t>>> {
        while let Some(node) = self.node_at(depth)? {
            if let Node::Element(element) = node {
                return Ok(Some(element));
            }
        }
        Ok(None)
    }

    fn node_at(&mut self, depth: usize) -> Result<Option<Node<'t>>> {
        let text = self.text;
        let from = |at: u64| &text.as_str()[text.as_str().floor_char_boundary(at as usize)..];
        while self.depth >= depth {
            let (source, is_child) = (from(self.reader.buffer_position()), self.depth == depth);
            let event = self.reader.read_event().map_err(|cause| {
                let place = from(self.reader.error_position());
                text.error_at(place, format!("this is not valid XML: {cause}"))
            })?;
            let node = match event {
                Event::Start(_) if self.depth == MAX_DEPTH => {
                    let why = format!("the elements are nested over {MAX_DEPTH} deep");
                    return Err(text.error_at(source, why));
                }
                Event::Start(start) => {
                    self.depth += 1;
                    Node::Element(Element { start, depth: self.depth, text, source })
                }
                Event::End(_) => {
                    self.depth -= 1;
                    continue;
                }
                Event::Text(part) => Node::Text(part.xml10_content()),
                Event::CData(part) => Node::Text(part.xml10_content()),
                Event::GeneralRef(name) => {
                    // An entity that XML lacks, such as HTML's `&nbsp;`, stays as it is.
                    let entity = format!("&{};", &*name);
                    Node::Text(unescape(&entity).map_or(entity.clone(), Cow::into_owned).into())
                }
                Event::Eof if self.depth == 0 => break,
                Event::Eof => return Err(text.error_at(source, "the file is cut short")),
                _ => continue,
            };
            if is_child {
                return Ok(Some(node));
            }
        }
        Ok(None)
    }
}

impl Element<'_> {
    pub fn name(&self) -> &str {
        self.start.local_name().into_inner()
    }

    /// Returns the attribute of this name, which includes any prefix.
    pub fn attribute(&self, name: &str) -> Result<Option<String>> {
        let invalid =
            |cause: &dyn std::fmt::Display| self.error(format!("this is not valid XML: {cause}"));
        let found = self.start.try_get_attribute(name).map_err(|cause| invalid(&cause))?;
        let value =
            found.map(|it| it.normalized_value(XmlVersion::Implicit1_0).map(Cow::into_owned));
        value.transpose().map_err(|cause| invalid(&cause))
    }

    /// Makes an error that points at the start tag.
    pub fn error(&self, message: impl Into<String>) -> Error {
        self.text.error_at(self.source, message)
    }
}
