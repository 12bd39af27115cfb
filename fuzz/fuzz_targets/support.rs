use wayfield_io::Options;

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

/// Splits the input into the file `a`, and any others such as `a.prj`.
pub fn split(bytes: &[u8]) -> Vec<(String, &[u8])> {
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
