//! Writes `wayfield.h` and C#'s declarations. With `--check`, it fails if either is stale.

use std::error::Error;
use std::path::Path;
use std::{env, fs, process};

use cbindgen::{Config, DocumentationStyle, Language, Style};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn header(source: &Path) -> Result<String> {
    let mut config = Config::default();
    config.language = Language::C;
    config.header = Some(include_str!("preamble.h").trim_end().into());
    config.include_guard = Some("WAYFIELD_H".into());
    config.sys_includes = ["stdbool.h", "stddef.h", "stdint.h"].map(Into::into).into();
    (config.no_includes, config.cpp_compat, config.usize_is_size_t) = (true, true, true);
    (config.style, config.documentation_style) = (Style::Type, DocumentationStyle::C99);
    // No function names this type, since they take it as a number.
    config.export.include = vec!["wayfield_type".into()];
    let builder = cbindgen::Builder::new().with_config(config).with_src(source.join("lib.rs"));
    let mut text = Vec::new();
    builder.generate()?.write(&mut text);
    Ok(String::from_utf8(text)?)
}

fn declarations(source: &Path) -> Result<String> {
    let mut files = fs::read_dir(source)?.map(|it| Ok(it?.path())).collect::<Result<Vec<_>>>()?;
    files.sort();
    // It writes only to a file.
    let scratch = env::temp_dir().join(format!("wayfield-{}.cs", process::id()));
    (files.iter())
        .fold(csbindgen::Builder::default(), csbindgen::Builder::input_extern_file)
        .always_included_types(["wayfield_type"])
        .csharp_dll_name("wayfield")
        .csharp_namespace("Wayfield")
        .csharp_class_name("Native")
        .generate_csharp_file(&scratch)?;
    let text = fs::read_to_string(&scratch)?;
    fs::remove_file(scratch)?;
    Ok(text)
}

fn main() -> Result<()> {
    env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../.."))?;
    let is_check = env::args().any(|argument| argument == "--check");
    let source = Path::new("crates/wayfield-c/src");
    for (path, text) in [
        ("crates/wayfield-c/include/wayfield.h", header(source)?),
        ("csharp/Native.g.cs", declarations(source)?),
    ] {
        if !is_check {
            fs::write(path, text)?;
        } else if fs::read_to_string(path)?.lines().ne(text.lines()) {
            return Err(format!("{path} is stale; run scripts/bindings").into());
        }
    }
    Ok(())
}
