//! Draws a plan as an animated PNG. A viewer that cannot animate shows the starts and the goals.

use std::io::Write;

use png::{BlendOp, ColorType, DeflateCompression, Encoder, EncodingError, Filter};
use wayfield::Plan;

use super::canvas::{Canvas, Colour, INK, WHITE, mix};
use super::figure::Figure;
use super::ground::BLUE;
use super::key::Symbol;
use super::routes::terrain;
use super::view::View;
use crate::{Error, Map, Result, memory};

/// Units glide through up to so many frames in a tick, as long as the plan has few ticks.
const MOST_FRAMES_PER_TICK: usize = 3;
/// A plan of more ticks than this shows only some of them.
const MOST_FRAMES: usize = 400;
const FRAME_MILLISECONDS: u16 = 60;
/// How long the first and the last frame stay.
const PAUSE_MILLISECONDS: u16 = 1200;

pub(crate) fn plan(map: &Map, plan: &Plan, out: &mut dyn Write) -> Result<()> {
    let (view, caption) = (View::new(map), plan.to_string());
    let symbols =
        vec![(Symbol::Dot(BLUE), "unit".into()), (Symbol::Area(pale(BLUE)), "goal".into())];
    let mut figure = terrain(map, &view, Some(&caption), symbols)?;
    let zoom = view.zoom();
    for unit in 0..plan.units() {
        let ((x, y), half) = (figure.centre(plan.cell(unit, plan.ticks())), (0.4 * zoom).max(0.5));
        let corner = ((x - half).round(), (y - half).round());
        figure.canvas.rectangle(
            corner,
            ((2.0 * half).round(), (2.0 * half).round()),
            pale(colour(unit)),
            1.0,
        );
    }

    let per_tick = (MOST_FRAMES / plan.ticks().max(1)).clamp(1, MOST_FRAMES_PER_TICK);
    let last = (per_tick * plan.ticks()).min(MOST_FRAMES);
    let (width, height) = (figure.canvas.width, figure.canvas.pixels.len() / figure.canvas.width);
    memory::check(24 * width * height)?;
    let mut encoder = Encoder::new(out, width as u32, height as u32);
    encoder.set_color(ColorType::Rgba);
    encoder.set_deflate_compression(DeflateCompression::Level(3));
    encoder.set_filter(Filter::NoFilter);
    encoder.set_animated(last as u32 + 1, 0).map_err(failure)?;
    let mut writer = encoder.write_header().map_err(failure)?;
    let (mut canvas, mut shown) = (Canvas::new(width, height)?, Canvas::new(width, height)?);
    let mut changes = vec![[0; 4]; width * height];
    for frame in 0..=last {
        map.options.progress.written(frame, last + 1)?;
        let parts = frame * per_tick * plan.ticks() / last.max(1);
        canvas.pixels.copy_from_slice(&figure.canvas.pixels);
        draw_units(
            &mut canvas,
            (&figure, zoom),
            plan,
            parts / per_tick,
            (parts % per_tick) as f32 / per_tick as f32,
        );
        canvas.rectangle(
            (0.0, height as f32 - 3.0),
            ((width * frame / last.max(1)) as f32, 3.0),
            BLUE,
            1.0,
        );
        mark_changes(&canvas, (frame > 0).then_some(&shown), &mut changes);
        let delay =
            if frame == 0 || frame == last { PAUSE_MILLISECONDS } else { FRAME_MILLISECONDS };
        writer.set_frame_delay(delay, 1000).map_err(failure)?;
        writer.set_blend_op(BlendOp::Over).map_err(failure)?;
        writer.write_image_data(changes.as_flattened()).map_err(failure)?;
        std::mem::swap(&mut canvas, &mut shown);
    }
    writer.finish().map_err(failure)
}

/// Makes `changes` the pixels of a frame. Those that are `shown` already stay clear, which takes next
/// to no room.
fn mark_changes(frame: &Canvas, shown: Option<&Canvas>, changes: &mut [[u8; 4]]) {
    /// Most runs of so many pixels are the same, and are compared at once.
    const RUN: usize = 64;
    changes.as_flattened_mut().fill(0);
    for (index, (changes, new)) in changes.chunks_mut(RUN).zip(frame.pixels.chunks(RUN)).enumerate()
    {
        let old = shown.map(|it| &it.pixels[index * RUN..][..new.len()]);
        if old == Some(new) {
            continue;
        }
        for (at, (change, &[red, green, blue])) in changes.iter_mut().zip(new).enumerate() {
            if old.is_none_or(|old| old[at] != new[at]) {
                *change = [red, green, blue, 255];
            }
        }
    }
}

/// Draws the units a `share` of the way from one tick to the next.
fn draw_units(
    canvas: &mut Canvas,
    (figure, zoom): (&Figure, f32),
    plan: &Plan,
    tick: usize,
    share: f32,
) {
    let radius = (0.34 * zoom).max(1.5);
    for unit in 0..plan.units() {
        let [from, to] = [tick, tick + 1].map(|tick| plan.cell(unit, tick));
        // A link, or a step across a seam, is a jump.
        let is_step = from.row.abs_diff(to.row).max(from.col.abs_diff(to.col)) <= 1;
        let (share, from, to) =
            (if is_step { share } else { share.round() }, figure.centre(from), figure.centre(to));
        let at = (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1));
        if radius > 3.0 {
            canvas.dot(at, radius + 1.0, INK);
        }
        canvas.dot(at, radius, colour(unit));
    }
}

/// Each unit's hue is a golden share of the circle from that of the one before.
fn colour(unit: usize) -> Colour {
    let hue = colorous::RAINBOW.eval_continuous((unit as f64 * 0.618_034).fract());
    hue.into_array().map(|level| 0.9 * f32::from(level))
}

fn pale(colour: Colour) -> Colour {
    mix(colour, WHITE, 0.55)
}

fn failure(cause: EncodingError) -> Error {
    match cause {
        EncodingError::IoError(cause) => cause.into(),
        other => Error::invalid(format!("cannot write the PNG: {other}")),
    }
}
