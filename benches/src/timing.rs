//! A stopwatch for a noisy machine.

use std::time::Instant;

/// The seconds that `work` takes.
pub fn seconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64()
}

/// The least time of several runs: at least `runs`, and more while they are short.
pub fn best_of(runs: usize, mut work: impl FnMut()) -> f64 {
    let (began, mut best) = (Instant::now(), f64::INFINITY);
    for run in 0.. {
        if run >= runs && began.elapsed().as_secs_f64() > 0.05 * runs as f64 {
            break;
        }
        best = best.min(seconds(&mut work));
    }
    best
}

/// The CPU's name, and the settings that bear on speed.
pub fn machine() -> String {
    let read = |path| std::fs::read_to_string(path).unwrap_or_default();
    let cpu_info = read("/proc/cpuinfo");
    let field = |name: &str| {
        let line = cpu_info.lines().find(|line| line.starts_with(name));
        line.and_then(|line| line.split_once(": ")).map_or("unknown", |(_, value)| value)
    };
    format!(
        "CPU: {} (family {}); cores: {}; SIMD: {}; huge pages: {}",
        field("model name"),
        field("cpu family"),
        std::thread::available_parallelism().map_or(1, usize::from),
        std::env::var("WAYFIELD_SIMD").unwrap_or_else(|_| "best".into()),
        read("/sys/kernel/mm/transparent_hugepage/enabled").trim(),
    )
}

/// Prints the title and the head of a Markdown table.
pub fn heading(title: &str, columns: &[&str]) {
    println!(
        "\n{title}\n\n| {} |\n| --- |{}",
        columns.join(" | "),
        " ---: |".repeat(columns.len() - 1)
    );
}
