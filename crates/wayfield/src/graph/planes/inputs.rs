//! Copying a tile's part of the layers, whatever their types, into scratch space.

use fearless_simd::Level;

use crate::base::vectorized;
use crate::graph::formula::cell_cost;
use crate::graph::layer::{Number, PerCellReader, Reader, Scale, Typed, with_type};
use crate::graph::optional_layers::OptionalLayers;
use crate::graph::stepper::Stepper;
use crate::tile::{Lane, TileBuffer, Window, transpose_all};

/// What the layers say of one tile's cells. A buffer is unused if the grid lacks its layer.
pub(super) struct TileInputs<T, const N: usize> {
    /// It is `NEVER` where anything blocks the cell, and off the grid.
    pub cost: TileBuffer<T, N>,
    /// 0 where `cost` is finite, and `NEVER` elsewhere. Only formed costs fill it.
    pub uncharged: TileBuffer<T, N>,
    pub height: TileBuffer<f64, N>,
    /// The cost of the cells that are crossed on foot, with 0 for the others.
    pub on_foot: TileBuffer<T, N>,
    /// The cost of the cells that are not crossed on foot, with 0 for the others.
    pub not_on_foot: TileBuffer<T, N>,
    /// The cost of the cells that are crossed by bicycle, with 0 for the others.
    pub by_bicycle: TileBuffer<T, N>,
    /// Whether the tile has any such cell.
    pub has_bicycles: bool,
    pub current: [TileBuffer<f64, N>; 2],
    /// By the step's name.
    pub factors: [TileBuffer<f64, N>; 16],
    /// The row and the column of each of the query's stops.
    pub stops: Vec<[u8; 2]>,
}

impl<T: Lane, const N: usize> TileInputs<T, N> {
    pub const fn new() -> Self {
        Self {
            cost: TileBuffer::new(),
            uncharged: TileBuffer::new(),
            height: TileBuffer::new(),
            on_foot: TileBuffer::new(),
            not_on_foot: TileBuffer::new(),
            by_bicycle: TileBuffer::new(),
            has_bicycles: false,
            current: [const { TileBuffer::new() }; 2],
            factors: [const { TileBuffer::new() }; 16],
            stops: Vec::new(),
        }
    }

    pub fn load(&mut self, stepper: &Stepper, window: &Window) {
        let level = stepper.graph.tuning.level;
        let source = Rows { window, level };
        let cost = self.cost.rows_mut();
        match &stepper.cost {
            Some(layer) => with_type!(layer.view, typed => source.costs(typed, layer.scale, cost)),
            None if stepper.walls.is_some() => {}
            None => {
                let cells = cost.as_flattened_mut();
                vectorized!(level, cells.fill(T::from(1)));
            }
        }
        if let Some(layer) = &stepper.walls {
            with_type!(layer.view, typed => source.walls(typed, stepper.cost.is_some(), cost));
        }
        if let Some(layer) = &stepper.height {
            let height = self.height.rows_mut();
            with_type!(layer.view, typed => source.values(typed, layer.scale, height));
            if stepper.graph.properties.has_height_gaps {
                block_gaps(level, cost.as_flattened_mut(), height.as_flattened());
            }
        }
        window.pad(cost, T::NEVER);
        let shape = stepper.graph.shape;
        if let Some(avoided) = stepper.avoided {
            avoided.for_each_in(window, shape, &mut |row, col| cost[row][col] = T::NEVER);
        }
        if let Some(overlay) = stepper.stops {
            self.stops.clear();
            let add = &mut |row, col| self.stops.push([row as u8, col as u8]);
            overlay.stops.for_each_in(window, shape, add);
        }
        self.has_bicycles = false;
        if let Some(optional_layers) = &stepper.optional_layers {
            self.load_optional_layers(optional_layers, &source);
        }
    }

    fn load_optional_layers(&mut self, optional_layers: &OptionalLayers, source: &Rows) {
        let OptionalLayers { on_foot, by_bicycle, .. } = optional_layers;
        if T::DOUBLE && (on_foot.is_some() || by_bicycle.is_some()) {
            source.part(on_foot, true, (&self.cost, &mut self.on_foot), T::NEVER);
            source.part(on_foot, false, (&self.cost, &mut self.not_on_foot), T::NEVER);
        }
        if T::DOUBLE && by_bicycle.is_some() {
            source.part(by_bicycle, true, (&self.not_on_foot, &mut self.by_bicycle), T::from(0));
            self.has_bicycles = self.by_bicycle.cells().iter().any(|&cost| cost > T::from(0));
        }
        for (part, tile) in optional_layers.current.iter().flatten().zip(&mut self.current) {
            source.quantity(part, tile);
        }
        for (factor, tile) in optional_layers.factors.iter().zip(&mut self.factors) {
            factor.iter().for_each(|factor| source.quantity(factor, tile));
        }
    }

    /// The factors on steps are not transposed. Planes that need those are transposed themselves.
    pub fn load_transposed(&mut self, stepper: &Stepper, upright: &Self) {
        let (level, layers) = (stepper.graph.tuning.level, &stepper.graph.layers);
        transpose_all(level, upright.cost.rows(), self.cost.rows_mut());
        self.stops.clear();
        self.stops.extend(upright.stops.iter().map(|&[row, col]| [col, row]));
        if layers.height.is_some() {
            transpose_all(level, upright.height.rows(), self.height.rows_mut());
        }
        if layers.on_foot.is_some() || layers.by_bicycle.is_some() {
            transpose_all(level, upright.on_foot.rows(), self.on_foot.rows_mut());
        }
        self.has_bicycles = upright.has_bicycles;
        if self.has_bicycles {
            transpose_all(level, upright.by_bicycle.rows(), self.by_bicycle.rows_mut());
        }
        for (from, to) in
            upright.current.iter().zip(&mut self.current).filter(|_| layers.current.is_some())
        {
            transpose_all(level, from.rows(), to.rows_mut());
        }
    }
}

/// Blocks the cells that have no height.
fn block_gaps<T: Lane>(level: Level, cost: &mut [T], height: &[f64]) {
    vectorized!(level, {
        for (cost, height) in cost.iter_mut().zip(height) {
            *cost = cost.only_if(!height.is_nan());
        }
    });
}

/// Reads the rows of a layer that a window covers.
struct Rows<'w> {
    window: &'w Window,
    level: Level,
}

impl Rows<'_> {
    fn costs<S: Number, T: Lane, const N: usize>(
        &self,
        layer: Typed<S>,
        scale: Scale,
        tile: &mut [[T; N]; N],
    ) {
        if T::WHOLE && S::INTEGER && scale == Scale::IDENTITY {
            let narrowed = |sample: S| T::from(sample.to_u16());
            self.map(layer, tile, move |sample, _| {
                narrowed(sample).only_if(!layer.is_nodata(sample))
            });
        } else if !T::WHOLE && !S::INTEGER && scale == Scale::IDENTITY {
            self.map(layer, tile, move |sample, _| {
                let is_open = sample.to_f64() >= 0.0 && !layer.is_nodata(sample);
                if is_open { T::from_f64(sample.to_f64().abs()) } else { T::NEVER }
            });
        } else {
            self.map(layer, tile, move |sample, _| {
                T::from_f64(cell_cost(scale.apply(layer.raw(sample))))
            });
        }
    }

    fn walls<S: Number, T: Lane, const N: usize>(
        &self,
        layer: Typed<S>,
        has_costs: bool,
        tile: &mut [[T; N]; N],
    ) {
        self.map(layer, tile, move |sample, cost| {
            let open = if has_costs { cost } else { T::from(1) };
            open.only_if(layer.is_true(sample))
        });
    }

    /// Copies to `part` the `costs` of the cells where `mask` is as `wanted`, with 0 for the others. A
    /// mask that is missing is false.
    fn part<T: Lane, const N: usize>(
        &self,
        mask: &Option<Reader>,
        wanted: bool,
        (costs, part): (&TileBuffer<T, N>, &mut TileBuffer<T, N>),
        off_grid: T,
    ) {
        let part = part.rows_mut();
        *part = *costs.rows();
        match mask {
            Some(mask) => {
                with_type!(mask.view, typed => self.map(typed, part, move |sample, cost| {
                    if typed.is_true(sample) == wanted { cost } else { T::from(0) }
                }))
            }
            None if wanted => part.as_flattened_mut().fill(T::from(0)),
            None => {}
        }
        self.window.pad(part, off_grid);
    }

    fn quantity<const N: usize>(&self, quantity: &PerCellReader, tile: &mut TileBuffer<f64, N>) {
        match *quantity {
            PerCellReader::Uniform(value) => {
                let cells = tile.cells_mut();
                vectorized!(self.level, cells.fill(value));
            }
            PerCellReader::Layer(layer) => {
                with_type!(layer.view, typed => self.values(typed, layer.scale, tile.rows_mut()));
            }
        }
    }

    fn values<S: Number, const N: usize>(
        &self,
        layer: Typed<S>,
        scale: Scale,
        tile: &mut [[f64; N]; N],
    ) {
        self.map(layer, tile, move |sample, _| scale.apply(layer.raw(sample)));
    }

    /// Replaces each value of `tile` by `convert(sample, value)`.
    #[inline(never)]
    fn map<S: Number, T: Copy, const N: usize>(
        &self,
        layer: Typed<S>,
        tile: &mut [[T; N]; N],
        convert: impl Fn(S, T) -> T + Copy,
    ) {
        vectorized!(self.level, self.window.read(layer.values, tile, convert));
    }
}
