//! The encoding of a Shapefile's text, as its `.cpg` file or its `.dbf` header names it.

use encoding_rs::Encoding;
use oem_cp::code_table::DECODING_TABLE_CP_MAP;
use oem_cp::code_table_type::TableType;

/// The marks in a `.dbf` header that GDAL knows, by their code page.
const MARKS: [(u16, &[u8]); 22] = [
    (437, &[1, 11, 13, 15, 17, 21, 24, 25, 27]),
    (737, &[106, 134]),
    (850, &[2, 10, 14, 16, 18, 20, 22, 26, 29, 37, 55]),
    (852, &[31, 34, 35, 64, 100, 135]),
    (857, &[107, 136]),
    (860, &[36]),
    (861, &[103]),
    (863, &[28, 108]),
    (865, &[8, 23, 102]),
    (866, &[38, 101]),
    (874, &[80, 124]),
    (932, &[19, 123]),
    (936, &[77, 122]),
    (949, &[78, 121]),
    (950, &[79, 120]),
    (1250, &[200]),
    (1251, &[201]),
    (1252, &[3, 87, 88, 89]),
    (1253, &[203]),
    (1254, &[202]),
    (1257, &[204]),
    (10007, &[150]),
];

/// What a `.cpg` file says for "the code page of the machine that wrote this".
pub(super) const UNSTATED: [&str; 3] = ["ANSI", "OEM", "SYSTEM"];

#[derive(Clone, Copy)]
pub(super) enum CodePage {
    Standard(&'static Encoding),
    Dos(&'static TableType),
}

impl CodePage {
    /// Understands a name in capitals, such as `UTF-8`, `BIG5`, `1252`, `ANSI 1251`, `CP850`,
    /// `88591` or `LDID/2`.
    pub fn named(name: &str) -> Option<Self> {
        let standard = |name: &str| Encoding::for_label_no_replacement(name.as_bytes());
        let number = name.trim_start_matches(|c: char| !c.is_ascii_digit());
        if let Some(part) = number.strip_prefix("8859") {
            let part = part.trim_start_matches(['-', '_', ' ']);
            return standard(&format!("ISO-8859-{part}")).map(Self::Standard);
        }
        if let Some(mark) = name.strip_prefix("LDID/") {
            return Self::marked(mark.parse().ok()?);
        }
        standard(name).map(Self::Standard).or_else(|| Self::numbered(number.parse().ok()?))
    }

    pub fn marked(mark: u8) -> Option<Self> {
        Self::numbered(MARKS.iter().find(|(_, marks)| marks.contains(&mark))?.0)
    }

    fn numbered(number: u16) -> Option<Self> {
        let standard = codepage::to_encoding_no_replacement(number).map(Self::Standard);
        standard.or_else(|| DECODING_TABLE_CP_MAP.get(&number).map(Self::Dos))
    }

    pub fn decode(self, bytes: &[u8]) -> String {
        match self {
            Self::Standard(encoding) => encoding.decode_without_bom_handling(bytes).0.into_owned(),
            Self::Dos(table) => table.decode_string_lossy(bytes),
        }
    }
}
