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
