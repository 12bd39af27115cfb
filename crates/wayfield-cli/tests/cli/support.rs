use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_wayfield");

/// A 3 × 4 raster of costs 1, with 10 m cells from (100, 200) to (140, 230).
pub const ASC: &str =
    "ncols 4\nnrows 3\nxllcorner 100\nyllcorner 200\ncellsize 10\n1 1 1 1\n1 1 1 1\n1 1 1 1\n";

pub fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A scratch folder to run the command in.
pub struct Folder(TempDir);

/// What one run did.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn folder(files: &[(&str, &str)]) -> Folder {
    let folder = Folder(TempDir::new().unwrap());
    files.iter().for_each(|(name, content)| folder.write(name, content));
    folder
}

impl Folder {
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs the command with these arguments, which are split at spaces.
    pub fn run(&self, line: &str) -> Ran {
        self.pipe(line, b"")
    }

    pub fn pipe(&self, line: &str, input: &[u8]) -> Ran {
        finish(self.command(PROGRAM).args(line.split(' ')), input)
    }

    /// A field, with `/` between its rows and one space between its values.
    pub fn field(&self, line: &str) -> String {
        let out = self.run(line).ok();
        out.lines()
            .map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "))
            .collect::<Vec<_>>()
            .join(" / ")
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --format json")).ok()).unwrap()
    }
}

pub fn finish(command: &mut Command, input: &[u8]) -> Ran {
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

impl Ran {
    /// Standard output, of a run that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        self.ends(0, &[]).out
    }

    /// Asserts exit status 2, no result, and a message that has all these parts.
    #[track_caller]
    pub fn refused(self, parts: &[&str]) {
        assert_eq!(self.ends(2, parts).out, "");
    }

    #[track_caller]
    pub fn ends(self, status: i32, parts: &[&str]) -> Self {
        assert_eq!(self.status, status, "{}", self.err);
        for part in parts {
            assert!(self.err.contains(part), "{part:?} is not in:\n{}", self.err);
        }
        self
    }
}

/// The same text in each way that editors and shells save it.
pub fn saved_forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let lines = |edit: fn(&str) -> String| text.lines().map(edit).collect::<String>().into_bytes();
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        ("clean", text.into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("BOM", marked.clone().into()),
        ("UTF-16LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16BE", utf16(&marked, u16::to_be_bytes)),
        ("UTF-16 with no BOM", utf16(text, u16::to_le_bytes)),
        ("no final line end", text.trim_end().into()),
        ("blank lines", format!("\n \n{text}\n\n").into()),
        ("trailing spaces", lines(|line| format!("{line}  \n"))),
        ("indented", lines(|line| format!("    {line}\n"))),
        ("code fence", format!("```text\n{text}```\n").into()),
    ]
}

/// A version 1 `.npy` file.
pub fn npy(descr: &str, shape: &str, samples: &[u8]) -> Vec<u8> {
    let dict = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\x00", &(dict.len() as u16).to_le_bytes()[..], dict.as_bytes(), samples]
        .concat()
}

/// The samples of a float64 `.npy` file that the command wrote.
pub fn npy_floats(path: &Path) -> Vec<f64> {
    let bytes = fs::read(path).unwrap();
    let start = 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
    bytes[start..].as_chunks().0.iter().copied().map(f64::from_ne_bytes).collect()
}
