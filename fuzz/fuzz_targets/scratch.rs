use std::path::PathBuf;

use wayfield_io::Options;

/// Puts the input in a file of this process's own.
pub fn file(bytes: &[u8]) -> PathBuf {
    let path = std::env::temp_dir().join(format!("wayfield-fuzz-{}", std::process::id()));
    std::fs::write(&path, bytes).unwrap();
    path
}

pub fn options() -> Options {
    let mut options = Options::default();
    options.max_cells = Some(1 << 16);
    options
}

/// Showing an error slices the user's text, so it is part of the test.
pub fn show<T>(result: wayfield_io::Result<T>) -> Option<T> {
    result.map_err(|error| error.to_string()).ok()
}
