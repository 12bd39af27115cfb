//! Parses well-known text (WKT) into a tree. `wkt_system` says what the tree means.

use std::fmt;

/// No real definition nests deeper. Parsers recurse, so their depth must be bounded.
const MAX_DEPTH: usize = 16;

/// `KEYWORD[item, item, ...]`, with its keyword in upper case.
#[derive(Clone)]
pub(super) struct Node<'a> {
    pub keyword: String,
    items: Vec<Item<'a>>,
}

#[derive(Clone)]
enum Item<'a> {
    /// A number, a bare word, or text with its quotes.
    Value(&'a str),
    Node(Node<'a>),
}

impl<'a> Node<'a> {
    /// Parses the whole text. Esri lists the parts of a compound system with no node around them.
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut rest = text;
        let list = Self { keyword: "COMPD_CS".into(), items: items(&mut rest, 0)? };
        match &list.items[..] {
            _ if !rest.is_empty() || list.value(0).is_some() => None,
            [Item::Node(only)] => Some(only.clone()),
            _ => Some(list),
        }
    }

    /// Whether its keyword is one of these, which are separated by spaces.
    pub fn is(&self, keywords: &str) -> bool {
        keywords.split(' ').any(|keyword| keyword == self.keyword)
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(|it| if let Item::Node(node) = it { Some(node) } else { None })
    }

    /// The first child with one of these keywords.
    pub fn child(&self, keywords: &str) -> Option<&Self> {
        self.children().find(|child| child.is(keywords))
    }

    /// This node or the first below it that is wanted.
    pub fn find(&self, is_wanted: &impl Fn(&Self) -> bool) -> Option<&Self> {
        if is_wanted(self) { Some(self) } else { self.children().find_map(|it| it.find(is_wanted)) }
    }

    /// Its items that are not nodes, without quotes.
    pub fn values(&self) -> impl Iterator<Item = &'a str> {
        self.items.iter().filter_map(|item| match item {
            Item::Value(text) => Some(text.trim_matches('"')),
            Item::Node(_) => None,
        })
    }

    pub fn value(&self, index: usize) -> Option<&'a str> {
        self.values().nth(index)
    }

    pub fn name(&self) -> &'a str {
        self.value(0).unwrap_or_default()
    }

    pub fn number(&self, index: usize) -> Option<f64> {
        self.value(index)?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// The size of the unit that it or its first axis gives, in metres or radians.
    pub fn unit_size(&self) -> Option<f64> {
        const UNIT: &str = "UNIT LENGTHUNIT ANGLEUNIT SCALEUNIT";
        let unit = self.child(UNIT).or_else(|| self.child("AXIS")?.child(UNIT))?;
        unit.number(1).filter(|size| size.is_normal() && *size > 0.0)
    }

    /// The EPSG code that it gives itself.
    pub fn code(&self) -> Option<u32> {
        let is_epsg = |id: &&Self| id.is("AUTHORITY ID") && id.name().eq_ignore_ascii_case("EPSG");
        self.children().find(is_epsg)?.value(1)?.parse().ok()
    }

    /// Removes the nodes that have these keywords, at any depth.
    pub fn prune(&mut self, keywords: &str) {
        self.items.retain_mut(|item| {
            let Item::Node(node) = item else { return true };
            node.prune(keywords);
            !node.is(keywords)
        });
    }

    /// The same node without its children that have these keywords.
    pub fn without(mut self, keywords: &str) -> Self {
        self.items.retain(|item| !matches!(item, Item::Node(node) if node.is(keywords)));
        self
    }
}

/// Takes a list of items from the start of `rest`.
fn items<'a>(rest: &mut &'a str, depth: usize) -> Option<Vec<Item<'a>>> {
    let mut found = Vec::new();
    loop {
        let (mut in_quotes, text) = (false, *rest);
        let is_end = |c| {
            in_quotes ^= c == '"';
            !in_quotes && "[](),".contains(c)
        };
        let (word, after) = text.split_at(text.find(is_end).unwrap_or(text.len()));
        *rest = after;
        found.push(match after.strip_prefix(['[', '(']) {
            Some(_) if depth == MAX_DEPTH => return None,
            Some(inside) => {
                *rest = inside;
                let items = items(rest, depth + 1)?;
                *rest = rest.strip_prefix([']', ')'])?.trim_start();
                Item::Node(Node { keyword: word.trim().to_ascii_uppercase(), items })
            }
            None => Item::Value(word.trim()),
        });
        let Some(next) = rest.strip_prefix(',') else { return Some(found) };
        *rest = next;
    }
}

/// The node on one line.
impl fmt::Display for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.keyword)?;
        for (at, item) in self.items.iter().enumerate() {
            f.write_str(if at == 0 { "[" } else { "," })?;
            match item {
                Item::Value(text) => f.write_str(text)?,
                Item::Node(node) => node.fmt(f)?,
            }
        }
        f.write_str("]")
    }
}

/// The name of the outermost node, found without parsing.
pub(super) fn name(wkt: &str) -> Option<&str> {
    wkt.split_once('[')?.1.split('"').nth(1)
}

/// A name's letters and digits in lower case, which all dialects spell alike.
pub(super) fn plain(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}
