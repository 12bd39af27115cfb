use std::io::{Cursor, Write};

use wayfield_io::Options;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// Returns options with a limit that keeps each run small.
pub fn options() -> Options {
    let mut options = Options::default();
    options.max_cells = Some(1 << 16);
    options
}

/// Formats any error. That slices the user's text, so it is part of the test.
pub fn show<T>(result: wayfield_io::Result<T>) -> Option<T> {
    result.map_err(|error| error.to_string()).ok()
}

/// In the input, this starts a file beside the first. That file's extension follows, on its own line.
const NEXT_FILE: &[u8] = b"\n>>>";

/// Returns the files of an input. If it starts with `zip`, they are packed into the archive `a`,
/// since a fuzzer cannot guess checksums.
pub fn files(bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let files = split(bytes).into_iter();
    if !bytes.starts_with(b"zip") {
        return files.map(|(name, bytes)| (name, bytes.into())).collect();
    }
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files.skip(1) {
        let name = name.strip_prefix("a./").unwrap_or(&name);
        // A name that is there already is refused.
        if archive.start_file(name, SimpleFileOptions::default()).is_ok() {
            archive.write_all(bytes).unwrap();
        }
    }
    vec![("a".into(), archive.finish().unwrap().into_inner())]
}

/// Splits the input into the file `a`, and any others such as `a.prj`.
fn split(bytes: &[u8]) -> Vec<(String, &[u8])> {
    let (mut files, mut name, mut start) = (Vec::new(), String::from("a"), 0);
    while let Some(len) = bytes[start..].windows(NEXT_FILE.len()).position(|it| it == NEXT_FILE) {
        files.push((name, &bytes[start..start + len]));
        start += len + NEXT_FILE.len();
        let line = bytes[start..].split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        name = format!("a.{}", String::from_utf8_lossy(line).trim());
        start += line.len();
    }
    files.push((name, &bytes[start..]));
    files
}
