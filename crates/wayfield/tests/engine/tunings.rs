//! The settings that steer the engine down each of its paths, even on a small grid.

use wayfield::Tuning;

/// For fields: sweeps alone on every SIMD level, then a queue taking over at once or at a
/// moment that changes with the seed, then threads.
pub fn for_fields(seed: u64) -> Vec<(&'static str, Tuning)> {
    let sweeps = Tuning { budget_scale: 1e9, ..Tuning::default() };
    let levels =
        Tuning::levels().into_iter().map(|(name, level)| (name, Tuning { level, ..sweeps }));
    let soon = Tuning { budget_scale: 0.5_f64.powi(1 + (seed % 7) as i32), ..sweeps };
    let others = [
        ("queues at once", Tuning { budget_scale: 0.0, ..sweeps }),
        ("queues soon", soon),
        ("threads", Tuning { eager_threads: true, ..sweeps }),
        ("threads and queues", Tuning { eager_threads: true, ..soon }),
    ];
    levels.chain(others).collect()
}

/// For routes: the default; then A* alone, or jumps that never learn of dead ends; then tiles
/// alone on a SIMD level that changes with the seed, or jumps that learn of dead ends at once.
pub fn for_routes(seed: u64) -> [Tuning; 3] {
    let (usual, levels) = (Tuning::default(), Tuning::levels());
    let level = levels[seed as usize % levels.len()].1;
    let tiles = Tuning { budget_scale: 1e-6, level, eager_threads: true };
    [usual, Tuning { budget_scale: 1e9, ..usual }, tiles]
}

#[cfg(target_arch = "aarch64")]
#[test]
fn neon_is_among_the_levels() {
    let tunings = for_fields(0);
    assert!(tunings.iter().any(|(_, tuning)| tuning.level.as_neon().is_some()));
    assert!(tunings.iter().any(|(_, tuning)| tuning.level.is_fallback()));
}
