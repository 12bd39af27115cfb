//! The choices that change a search's speed, and never its result.

use std::sync::OnceLock;

use fearless_simd::Level;

/// How the engine runs. Tests vary it to reach every path on small grids.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The vector instructions to use.
    pub level: Level,
    /// Scales the work that a search may spend before it hands over to another method.
    pub budget_scale: f64,
    /// Whether threads start even when there is too little work for them.
    pub eager_threads: bool,
}

impl Default for Tuning {
    /// The best level of this CPU, or the one that `WAYFIELD_SIMD` names if the CPU has it.
    fn default() -> Self {
        static LEVEL: OnceLock<Level> = OnceLock::new();
        let level = *LEVEL.get_or_init(|| {
            let wanted = std::env::var("WAYFIELD_SIMD").unwrap_or_default();
            let named = Self::levels().into_iter().find(|(name, _)| *name == wanted);
            named.map_or_else(Level::new, |(_, level)| level)
        });
        Self { level, budget_scale: 1.0, eager_threads: false }
    }
}

impl Tuning {
    /// How many of `threads` are worth starting for a pass over so many `cells`. A grid of under
    /// 2¹⁸ cells is done before a thread has earned its start.
    pub(crate) fn useful_threads(&self, threads: usize, cells: usize) -> usize {
        threads.min(if self.eager_threads { 8 } else { cells >> 18 }).max(1)
    }

    /// The levels that this CPU has, with their names.
    pub fn levels() -> Vec<(&'static str, Level)> {
        #[allow(unused_imports, reason = "only some targets have a choice")]
        use fearless_simd::Simd;
        let best = Level::new();
        let levels = [
            ("best", Some(best)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx2", best.as_avx2().map(Simd::level)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("sse4.2", best.as_sse4_2().map(Simd::level)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("sse2", best.as_sse2().map(Simd::level)),
            #[cfg(feature = "testing")]
            ("scalar", Some(Level::fallback())),
        ];
        levels.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
    }
}

/// Evaluates `$work`, compiled for the SIMD level `$level` so that its loops can be vectorised.
/// All that it calls must be `#[inline(always)]`: the rest is compiled for the baseline CPU.
macro_rules! vectorized {
    ($level:expr, $work:expr) => {
        $crate::base::with_level(
            $level,
            #[inline(always)]
            move || $work,
        )
    };
}
pub(crate) use vectorized;

#[inline(always)]
pub(crate) fn with_level<R>(level: Level, work: impl FnOnce() -> R) -> R {
    fearless_simd::dispatch!(level, _simd => work())
}

/// How many threads `wanted` means, where 0 is one for each core.
pub fn thread_count(wanted: usize) -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    match wanted {
        0 => *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from)),
        _ => wanted.min(1024),
    }
}
