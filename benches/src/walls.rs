//! Square maps of open and blocked cells.

use fastrand::Rng;

use crate::noise::{blurred, quantile};

/// Smooth blobs of rock on 30% of the map.
pub fn caves(side: usize, rng: &mut Rng) -> Vec<bool> {
    let noise = blurred(side, rng);
    let level = quantile(noise.iter().copied(), 0.3);
    noise.iter().map(|&value| value > level).collect()
}

/// Rooms 32 cells apart, with a door of one cell in four walls out of five.
pub fn rooms(side: usize, rng: &mut Rng) -> Vec<bool> {
    const ROOM: usize = 32;
    let is_floor =
        |at: usize| !(at / side).is_multiple_of(ROOM) && !(at % side).is_multiple_of(ROOM);
    let mut open: Vec<bool> = (0..side * side).map(is_floor).collect();
    for row in (0..side / ROOM).map(|room| room * ROOM) {
        for col in (0..side / ROOM).map(|room| room * ROOM) {
            for stride in [1, side] {
                open[row * side + col + stride * rng.usize(1..ROOM)] |= rng.f32() < 0.8;
            }
        }
    }
    open
}

/// A perfect maze, by Kruskal's algorithm, with walls one cell thick.
pub fn maze(side: usize, corridor: usize, rng: &mut Rng) -> Vec<bool> {
    let pitch = corridor + 1;
    let rooms = (side - 1) / pitch;
    let mut open = vec![false; side * side];
    let mut carve = |room: usize, rows: usize, cols: usize| {
        let corner = (room / rooms * pitch + 1) * side + room % rooms * pitch + 1;
        (0..rows).for_each(|row| open[corner + row * side..][..cols].fill(true));
    };
    let mut doors: Vec<u32> = (0..2 * (rooms * rooms) as u32).collect();
    rng.shuffle(&mut doors);
    let mut parents: Vec<u32> = (0..(rooms * rooms) as u32).collect();
    for door in doors {
        let (room, is_south) = (door as usize / 2, door % 2 == 1);
        if (if is_south { room / rooms } else { room % rooms }) + 1 == rooms {
            continue;
        }
        let other = room + if is_south { rooms } else { 1 };
        let (a, b) = (root(&mut parents, room), root(&mut parents, other));
        if a != b {
            parents[a.max(b)] = a.min(b) as u32;
            carve(room, corridor + usize::from(is_south), corridor + usize::from(!is_south));
            carve(other, corridor, corridor);
        }
    }
    open
}

fn root(parents: &mut [u32], mut room: usize) -> usize {
    while parents[room] as usize != room {
        parents[room] = parents[parents[room] as usize];
        room = parents[room] as usize;
    }
    room
}

/// One lane that runs along every other row, turning at the ends.
pub fn snake(side: usize) -> Vec<bool> {
    let is_lane =
        |row: usize, col: usize| row.is_multiple_of(2) || col == [side - 1, 0][row / 2 % 2];
    (0..side * side).map(|at| is_lane(at / side, at % side)).collect()
}

/// One lane that winds from the first cell to the middle.
pub fn spiral(side: usize) -> Vec<bool> {
    let is_lane = |row: usize, col: usize| {
        let ring = row.min(col).min(side - 1 - row).min(side - 1 - col);
        ring.is_multiple_of(2) != (row == ring + 1 && col == ring)
    };
    (0..side * side).map(|at| is_lane(at / side, at % side)).collect()
}

/// The open cell nearest to the middle from which a tenth of the map can be reached.
pub fn central_source(open: &[bool], side: usize) -> usize {
    let mut seen = vec![false; open.len()];
    let middle = side / 2 * side + side / 2;
    let is_well_connected = |&source: &usize| {
        let (mut stack, mut count) = (vec![source], 0);
        while let Some(at) = stack.pop().filter(|_| count < open.len() / 10) {
            if open.get(at) == Some(&true) && !std::mem::replace(&mut seen[at], true) {
                count += 1;
                stack.extend([at.wrapping_sub(side), at + side]);
                stack.extend((at % side > 0).then(|| at - 1));
                stack.extend((at % side + 1 < side).then(|| at + 1));
            }
        }
        count >= open.len() / 10
    };
    (middle..open.len()).find(is_well_connected).expect("the map has a large region")
}
