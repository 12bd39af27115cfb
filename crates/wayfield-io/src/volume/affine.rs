//! Where a NIfTI header puts its cells.

use nifti::NiftiHeader;

/// Two affines agree if they put no cell further apart than this share of its size.
const MOST_SHIFT: f64 = 0.05;

/// The first three rows of the matrix from indexes to positions. A header that places nothing
/// gives only the sizes of the cells.
pub(super) fn affine(header: &NiftiHeader) -> [[f64; 4]; 3] {
    if header.sform_code > 0 {
        return [header.srow_x, header.srow_y, header.srow_z].map(|row| row.map(f64::from));
    }
    let mut sizes = [1, 2, 3].map(|axis| f64::from(header.pixdim[axis].abs()));
    let [mut turn, mut origin] = [[0.0; 3]; 2];
    if header.qform_code > 0 {
        turn = [header.quatern_b, header.quatern_c, header.quatern_d].map(f64::from);
        origin = [header.quatern_x, header.quatern_y, header.quatern_z].map(f64::from);
        sizes[2] *= if header.pixdim[0] < 0.0 { -1.0 } else { 1.0 };
    }
    let [b, c, d] = turn;
    let a = (1.0 - b * b - c * c - d * d).max(0.0).sqrt();
    let rotation = [
        [a * a + b * b - c * c - d * d, 2.0 * (b * c - a * d), 2.0 * (b * d + a * c)],
        [2.0 * (b * c + a * d), a * a + c * c - b * b - d * d, 2.0 * (c * d - a * b)],
        [2.0 * (b * d - a * c), 2.0 * (c * d + a * b), a * a + d * d - b * b - c * c],
    ];
    [0, 1, 2].map(|row| {
        std::array::from_fn(
            |col| if col < 3 { rotation[row][col] * sizes[col] } else { origin[row] },
        )
    })
}

/// Whether two headers put their cells in the same places.
pub(super) fn lie_alike(one: &NiftiHeader, other: &NiftiHeader) -> bool {
    let least_size =
        one.pixdim[1..4].iter().map(|size| f64::from(size.abs())).fold(f64::MAX, f64::min);
    // A difference between the two grows along each axis.
    let [i, j, k] = [1, 2, 3].map(|axis| f64::from(one.dim[axis]));
    let (last_cell, one, other) = ([i, j, k, 1.0], affine(one), affine(other));
    one.iter().zip(other).all(|(one, other)| {
        let gaps = (0..4).map(|col| (one[col] - other[col]).abs() * last_cell[col]);
        gaps.sum::<f64>() <= MOST_SHIFT * least_size
    })
}
